"""Titles that name their fields: XML, JSON, attributes, a query, or `Artist: A Title: T`."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple
from urllib.parse import parse_qsl

from rlradio.documents import DocumentError, parse_json

_Fields = list[tuple[str, str]]

# Servers cut long XML short, which no XML parser forgives, so its leaves are found by pattern.
_XML_LEAF = re.compile(
    r"<([\w:.-]{1,60})([^<>]{0,300})>(?:\s*<!\[CDATA\[([^\]]*+(?:\](?!\]>)[^\]]*+)*+)\]\]>\s*"
    r"|([^<]*+))</"
)
_XML_ATTRIBUTE = re.compile(r"""\b(\w{1,40})=(?:"([^"]*+)"|'([^']*+)')""")
_XML_PARENT = re.compile(r"<(artist|album|track|song)\b[^<>]{0,300}>\s*<(name|title)\b", re.I)
_ATTRIBUTE = re.compile(r'\b(\w{1,40})="(.{0,600}?)"(?=[\s,;]+\w{1,40}=|[\s,;]*\Z)')
_CAPTION = re.compile(
    r"\b(title|song|track|tit[er][le]|t[ií]tulo|titolo|tytuł|album"
    r"|artist[ae]?|artiest|interpret|int[eé]rpr[eè]te|künstler|wykonawca) ?[:=] ?",
    re.IGNORECASE,
)

# For each field of a Record, the names that stand for it, the surest first.
_ARTIST = ("artist|artiest|performer|int.rpr.t|singer|künstler|wykonawca", "author|band|composer")
_TITLE = ("t[ií]t(le|el|re|ulo|olo)|tytuł|^text$", "song|track|(^|_)name$")
_ALBUM = ("album",)
_ART = ("cover|artwork|image|picture|(^|_)art($|_)",)
_NOT_A_NAME = re.compile(
    r"id$|url|image|cover|artwork|picture|number|spot|type|length|duration|time|year|date|count"
    r"|station|radio_?name|show|program"
)
_NOT_NOW = re.compile(r"next|prev|last|history|upcoming")


class Record(NamedTuple):
    artist: str
    title: str
    album: str = ""
    art_url: str = ""


def read_record(text: str) -> Record | None:
    """None for plain text. A record with no title in it gives empty names."""
    text = text.strip()
    is_document = text.lower().startswith("<?xml") or re.match(r'\[?\s*\{\s*"', text)
    fields = [(name.lower(), value.strip()) for name, value in _fields(text)]
    fields = [(name, value) for name, value in fields if not _NOT_NOW.search(name)]
    names = [(name, value) for name, value in fields if not _NOT_A_NAME.search(name)]
    album = _pick([field for field in names if "artist" not in field[0]], _ALBUM)
    names = [field for field in names if "album" not in field[0]]
    artist = _pick(names, _ARTIST)
    title = _pick([f for f in names if not re.search("|".join(_ARTIST), f[0])], _TITLE)
    if title is None and not is_document:
        return None
    return Record(artist or "", title or "", album or "", _pick(fields, _ART) or "")


def _pick(fields: _Fields, patterns: tuple[str, ...]) -> str | None:
    """The first value that is not empty. None if no field has such a name."""
    values = [value for pattern in patterns for name, value in fields if re.search(pattern, name)]
    return next(filter(None, values), "") if values else None


def _fields(text: str) -> _Fields:
    if text.startswith("<"):
        return _xml_fields(text)
    if re.match(r'\[?\s*\{\s*"', text):
        try:
            return list(_json_fields(parse_json(text), ""))
        except DocumentError:
            return re.findall(r'"(\w{1,40})"\s*:\s*"([^"]*+)"', text)  # It was cut short.
    if first := _ATTRIBUTE.search(text):
        # In `A - text="T" song_spot="M"` the artist stands before the attributes.
        return [*_ATTRIBUTE.findall(text), ("artist", text[: first.start()].strip(" -–—"))]
    if re.fullmatch(r"[?&]?\w{1,40}=[^&]*+(&\w{1,40}=[^&]*+)++", text):
        return parse_qsl(text.lstrip("?"))
    _, *parts = _CAPTION.split(text)
    if len(parts) >= 4:
        values = (value.partition(" | ")[0].strip(" -–—|,;/") for value in parts[1::2])
        return list(zip(parts[::2], values, strict=True))
    return []


def _xml_fields(text: str) -> _Fields:
    text = _XML_PARENT.sub(r"<\1_\2", text)
    fields = []
    for tag, attributes, quoted, plain in _XML_LEAF.findall(text):
        named = re.search(r'\bname="([^"]*)"', attributes)  # As in <property name="cue_title">.
        fields.append((named[1] if named else tag, quoted or plain))
    pairs = [(name, a or b) for name, a, b in _XML_ATTRIBUTE.findall(text) if name != "name"]
    return fields + pairs


def _json_fields(value: Any, path: str) -> Iterator[tuple[str, str]]:
    """Each string under its own key. A `name` or `title` is under its parent's key too."""
    if isinstance(value, dict):
        for key, inner in value.items():
            if not _NOT_NOW.search(key.lower()):
                generic = key.lower() in ("name", "title", "url", "text")
                yield from _json_fields(inner, f"{path}_{key}" if generic and path else key)
    elif isinstance(value, list):
        for inner in value:
            yield from _json_fields(inner, path)
    elif isinstance(value, str):
        yield path, value
