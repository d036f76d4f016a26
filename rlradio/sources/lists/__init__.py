"""Station lists and playlists: read in any usual format, told by content, and written."""

from rlradio.sources.lists.entries import Refused, StationList, address_key
from rlradio.sources.lists.reading import parse_list, playlist_addresses, read_list
from rlradio.sources.lists.writing import write_list

__all__ = [
    "Refused",
    "StationList",
    "address_key",
    "parse_list",
    "playlist_addresses",
    "read_list",
    "write_list",
]
