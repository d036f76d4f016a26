"""From ICY blocks, ID3 tags and Vorbis comments to clean `Metadata`."""
# mypy: allow-untyped-calls

import base64
import html
import io
import re
import struct
from contextlib import suppress
from dataclasses import replace
from urllib.parse import parse_qsl

from rlradio.sources.stream.events import TAG_SEPARATOR, Metadata
from rlradio.sources.stream.titles.records import Record, read_record
from rlradio.text import decode_text, repair_text
from rlradio.words import one_line

MAX_TEXT_CHARACTERS = 4096
"""As much as an ICY block can hold."""
MAX_URL_CHARACTERS = 2000

_MAX_COMMENTS = 200
# A value may hold any punctuation, so it ends only where another field or the block does.
_ICY_FIELD = re.compile(
    rb"""\b(\w{1,40})=(['"])(.*?)(?:\2;(?=\s*\w{1,40}=)|\2?;?\s*\Z)""", re.DOTALL
)
_AD_SPOT = re.compile(r'song_spot=\\?"T', re.IGNORECASE)
_ENTITY = re.compile(r"&#?\w{1,10};")
_PICTURE_URL = re.compile(
    r"https?://[^/\s]+/\S*?(?:\.(?:jpe?g|png|webp|gif)\b|cover|artwork|image|picture)\S*",
    re.IGNORECASE,
)


def from_icy(block: bytes, encoding: str | None = None) -> Metadata | None:
    """None if the block has neither a title nor an ad's marker."""
    fields = {name.lower(): value for name, _, value in _ICY_FIELD.findall(block.strip(b"\0"))}
    marked = fields.get(b"adw_ad", b"").lower() in (b"true", b"1")
    if marked or fields.get(b"insertiontype", b"").lower() in (b"preroll", b"midroll", b"postroll"):
        length = fields.get(b"durationmilliseconds", b"")[:9]
        return Metadata(is_ad=True, seconds=int(length) / 1000 if length.isdigit() else None)
    if b"streamtitle" not in fields:
        return None
    metadata = from_text(title_text(fields[b"streamtitle"], encoding))
    # StreamUrl is a cover's address, the station's web site, or a query that names the album.
    url = title_text(fields.get(b"streamartwork") or fields.get(b"streamurl", b""), encoding)
    query = dict(parse_qsl(url.rpartition("?")[2]))
    art_url = _picture_url(query.get("picture", "")) or _picture_url(url)
    album = metadata.album or one_line(query.get("album", ""))
    return replace(metadata, album=album, art_url=metadata.art_url or art_url)


def from_id3(tag: bytes) -> Metadata | None:
    """None for a tag with no title. Most tags in HLS hold only a timestamp."""
    if b"TIT2" not in tag and b"TT2" not in tag:
        return None
    from mutagen import MutagenError
    from mutagen.id3 import ID3

    try:
        frames = ID3(io.BytesIO(tag), load_v1=False)
    except MutagenError:
        return None
    artist, title, album = (
        ", ".join(frames[name].text) if name in frames else "" for name in ("TPE1", "TIT2", "TALB")
    )
    links = [frame.url for frame in frames.getall("WXXX")]
    links += [str(frame) for frame in frames.getall("TXXX")]
    data = b""
    for picture in frames.getall("APIC"):
        if picture.mime == "-->":  # ID3's mark for an address in place of the picture.
            links.insert(0, picture.data.decode("latin-1"))
        else:
            data = data or picture.data
    url = next(filter(_picture_url, links), "")
    return replace(_from_record(Record(artist, title, album, url)), art_data=data)


def from_vorbis_comments(comments: bytes, encoding: str | None) -> Metadata:
    """After the vendor's name and a count, each comment is a length and then NAME=value."""
    tags: dict[bytes, list[bytes]] = {}
    at = 8 + int.from_bytes(comments[:4], "little")
    for _index in range(min(int.from_bytes(comments[at - 4 : at], "little"), _MAX_COMMENTS)):
        end = at + 4 + int.from_bytes(comments[at : at + 4], "little")
        name, _, value = comments[at + 4 : end].partition(b"=")
        tags.setdefault(name.lower(), []).append(value)
        at = end
    artist, title, album, url = (
        title_text(b", ".join(tags.get(name, []))[:MAX_TEXT_CHARACTERS], encoding)
        for name in (b"artist", b"title", b"album", b"coverarturl")
    )
    metadata = _from_record(Record(artist, title, album, url))
    with suppress(KeyError, ValueError):
        picture = base64.b64decode(tags[b"metadata_block_picture"][0])
        metadata = replace(metadata, art_data=flac_picture(picture))
    return metadata


def flac_picture(block: bytes) -> bytes:
    """The image in a FLAC PICTURE block, which Vorbis and Opus use too. Empty if damaged."""
    from mutagen import MutagenError
    from mutagen.flac import Picture

    try:
        return bytes(Picture(block).data)
    except (MutagenError, struct.error):
        return b""


def from_text(text: str) -> Metadata:
    """A title in any wording, or a record with named fields such as XML."""
    text = repair_text(text[:MAX_TEXT_CHARACTERS])
    if _AD_SPOT.search(text):
        return Metadata(is_ad=True)
    record = read_record(text)
    return _from_record(record) if record else Metadata(_clean(text))


def title_text(data: bytes, encoding: str | None) -> str:
    with suppress(UnicodeError, LookupError):
        if encoding:
            return data.decode(encoding, "replace").encode(errors="replace").decode()
    return decode_text(data)


def _from_record(record: Record) -> Metadata:
    artist, title, album = (_clean(repair_text(text[:MAX_TEXT_CHARACTERS])) for text in record[:3])
    # Many stations put both names in one tag, or in each of them.
    if not artist or not title or (artist == title and " - " in title):
        text = title or artist
        inner = read_record(text)
        text = TAG_SEPARATOR.join(filter(None, map(_clean, inner[:2]))) if inner else text
    else:
        text = artist + TAG_SEPARATOR + title
    return Metadata(text, one_line(album), _picture_url(record.art_url))


def _clean(text: str) -> str:
    for _ in range(2):  # Some stations escape twice.
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    return one_line(text, MAX_TEXT_CHARACTERS)


def _picture_url(text: str) -> str:
    url = one_line(text, MAX_URL_CHARACTERS + 1).replace(" ", "%20")
    return url if len(url) <= MAX_URL_CHARACTERS and _PICTURE_URL.fullmatch(url) else ""
