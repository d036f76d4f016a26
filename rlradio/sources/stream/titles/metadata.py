"""From the text that stations send to an artist and a title, an ad marker, or nothing."""

import html
import io
import re
from contextlib import suppress

from rlradio.model import fold
from rlradio.sources.stream.events import Kind, Label
from rlradio.text import decode_text

MAX_TITLE_CHARACTERS = 300
MAX_TEXT_CHARACTERS = 4096

# A value may hold any punctuation, so it ends only where another field or the block does.
_ICY_FIELD = re.compile(
    rb"""\b(\w{1,40})=(['"])(.*?)(?:\2;(?=\s*\w{1,40}=)|\2?;?\s*\Z)""", re.DOTALL
)
_ATTRIBUTE = re.compile(r'\b(\w{1,40})="(.*?)"(?=[\s,;]+\w{1,40}=|[\s,;]*\Z)')
_AD_SPOT = re.compile(r'song_spot=\\?"T', re.IGNORECASE)
_AD_TITLE = re.compile(
    r"adw ?tag\b.*|ad ?break( \w*\d\w*| start)?|advert(isements?|s)?|commercial ?break"
    r"|commercials|spot block( start| end)?|werbung|publicidad|publicite|pubblicita|reclame"
)
_NO_NAME = re.compile(r"(unknown|no)( artist| title| track| name)|unknown|n a|null|undefined|\W*")
_DASH = re.compile(r"(?:^| )[-–—](?: |$)")
_CLUTTER = re.compile(r"^now (playing|on air) ?: *|\.(mp3|m4a|aac|ogg|flac|wav)$", re.IGNORECASE)
_ENTITY = re.compile(r"&#?\w{1,10};")
_UNPRINTABLE = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufeff]+")


def icy_label(block: bytes, encoding: str | None = None) -> Label | None:
    """The label in a block of ICY metadata, if it holds one."""
    fields = {name.lower(): value for name, _, value in _ICY_FIELD.findall(block.strip(b"\0"))}
    if fields.get(b"adw_ad", b"").lower() in (b"true", b"1") or fields.get(
        b"insertiontype", b""
    ).lower() in (b"preroll", b"midroll", b"postroll"):
        length = fields.get(b"durationmilliseconds", b"")[:9]
        return Label(Kind.AD, seconds=int(length) / 1000 if length.isdigit() else None)
    if b"streamtitle" not in fields:
        return None
    return text_label(title_text(fields[b"streamtitle"], encoding))


def id3_label(tag: bytes) -> Label | None:
    """The label in an ID3v2 tag. Most tags in HLS hold only a timestamp."""
    if b"TIT2" not in tag and b"TT2" not in tag:
        return None
    from mutagen import MutagenError
    from mutagen.id3 import ID3

    try:
        frames = ID3(io.BytesIO(tag), load_v1=False)  # type: ignore[no-untyped-call]
    except MutagenError:
        return None
    artist, title = (
        ", ".join(frames[name].text) if name in frames else "" for name in ("TPE1", "TIT2")
    )
    return tagged_label(artist, title)


def tagged_label(artist: str, title: str) -> Label:
    """Many stations put both names in the title's tag."""
    return _label(_clean(artist), _clean(title)) if artist.strip() and title else text_label(title)


def text_label(text: str) -> Label:
    """`Artist - Title`, or a list of attributes such as `Artist - text="Title" song_spot="M"`."""
    text = _clean(text)
    if _AD_SPOT.search(text):
        return Label(Kind.AD)
    attributes = {name.lower(): value for name, value in _ATTRIBUTE.findall(text)}
    if (title := attributes.get("text", attributes.get("title"))) is not None:
        before = _ATTRIBUTE.split(text, maxsplit=1)[0].strip(" -–—")
        return _label(attributes.get("artist", before).strip(), title.strip())
    *artist, title = _DASH.split(text, maxsplit=1)
    return _label("".join(artist), title)


def title_text(data: bytes, encoding: str | None) -> str:
    with suppress(UnicodeError, LookupError):
        if encoding:
            return data.decode(encoding, "replace").encode(errors="replace").decode()
    return decode_text(data)


def _clean(text: str) -> str:
    text = text[:MAX_TEXT_CHARACTERS]
    for _ in range(2):  # Some stations escape twice.
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    return _CLUTTER.sub("", _UNPRINTABLE.sub(" ", text).strip())


def _label(artist: str, title: str) -> Label:
    artist, title = artist[:MAX_TITLE_CHARACTERS], title[:MAX_TITLE_CHARACTERS]
    # "The Adverts - One Chord Wonders" and "Vela - Advertisement" are songs.
    if all(_AD_TITLE.fullmatch(fold(name)) for name in (artist, title) if name) and (
        artist or title
    ):
        return Label(Kind.AD)
    if fold(artist) in ("advert", "advertisement", "ad break", "commercial"):
        return Label(Kind.AD)
    if _NO_NAME.fullmatch(fold(artist)):
        return Label() if _NO_NAME.fullmatch(fold(title)) else Label(Kind.SONG, "", title)
    return Label(Kind.SONG, artist, title) if title else Label(Kind.SONG, "", artist)
