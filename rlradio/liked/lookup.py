"""Where to look a song up. Nothing is sent anywhere until the listener opens the address."""

from urllib.parse import urlencode

# The address of each site's search, the name of its text field, and its other fields.
SITES = {
    "Bandcamp": ("https://bandcamp.com/search", "q", {}),
    "MusicBrainz": ("https://musicbrainz.org/search", "query", {"type": "recording"}),
    "YouTube": ("https://www.youtube.com/results", "search_query", {}),
}


def lookup_url(site: str, artist: str, title: str) -> str:
    address, field, others = SITES[site]
    return f"{address}?{urlencode({field: f'{artist} {title}'.strip()} | others)}"
