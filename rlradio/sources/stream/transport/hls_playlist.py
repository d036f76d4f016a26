"""Reading an HLS playlist (RFC 8216 and its second edition) into what a radio needs of it."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import Enum, auto
from typing import Any
from urllib.parse import parse_qsl, urljoin, urlsplit

from rlradio.errors import RadioError

MAX_PLAYLIST_BYTES = 4 << 20

_ENOUGH_BITS_A_SECOND = 200_000
# Only these go to the m3u8 library, which would refuse a playlist for a fault in any other.
_LIBRARY_TAGS = re.compile(
    r"#EXTINF|#EXT-X-(BYTERANGE|TARGETDURATION|MEDIA-SEQUENCE|MEDIA|STREAM-INF|ENDLIST|GAP)(:|$)"
)
_ATTRIBUTE = re.compile(r'([A-Z0-9-]{1,40})=(?:"([^"]*+)"|([^,]*+))', re.IGNORECASE)
_VARIABLE = re.compile(r"\{\$([\w-]{1,100})\}")
_DRM_SYSTEMS = {
    "streamingkeydelivery": "FairPlay",
    "edef8ba9": "Widevine",
    "widevine": "Widevine",
    "playready": "PlayReady",
    "9a04f079": "PlayReady",
}


class Cue(Enum):
    """Where a segment stands in a commercial break."""

    OUT = auto()
    CONTINUED = auto()
    IN = auto()


@dataclass(frozen=True, slots=True)
class Key:
    """For AES-128."""

    url: str
    iv: bytes | None
    """None where the segment's number serves."""


@dataclass(frozen=True, slots=True)
class Resource:
    url: str
    span: tuple[int, int] | None
    """Offset and length."""
    key: Key | None


@dataclass(frozen=True, slots=True)
class Segment:
    number: int
    resource: Resource
    initialisation: Resource | None
    seconds: float
    title: str
    is_gap: bool
    """It has no audio, and must not be fetched."""
    cue: Cue | None
    cue_seconds: float | None
    """The stated length of the break that begins here."""


@dataclass(frozen=True, slots=True)
class Playlist:
    url: str
    variants: list[str]
    """Of a master playlist, the best first."""
    segments: list[Segment]
    target_seconds: float
    ended: bool
    start_offset: float | None
    """Where to start: from the first segment or, if negative, back from the end."""
    variables: Mapping[str, str]


def parse_playlist(text: str, url: str, master: Playlist | None = None) -> Playlist:
    import m3u8

    try:
        text, variables = _with_variables(text, url, master.variables if master else {})
        tags = _Tags(url)
        parsed = m3u8.parse(text, custom_tags_parser=tags.read)
        target = min(max(float(parsed.get("targetduration") or 6), 1.0), 30.0)
        start = master.start_offset if master and tags.start is None else tags.start
        variants = [urljoin(url, variant) for variant in _variants(parsed)]
        segments = _segments(parsed, tags, url)
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError):
        raise RadioError("The station's HLS playlist cannot be read.") from None
    return Playlist(url, variants, segments, target, parsed["is_endlist"], start, variables)


@dataclass(slots=True)
class _Before:
    """What the tags before a segment say of it."""

    keys: dict[str, dict[str, str]] = field(default_factory=dict)
    initialisation: Resource | None = None
    cue: Cue | None = None
    cue_seconds: float | None = None
    date: float | None = None


class _Tags:
    """Collects the tags that the m3u8 library drops or reads only in part."""

    def __init__(self, url: str) -> None:
        self.before = [_Before()]
        """One for each segment."""
        self.breaks: list[tuple[float, float]] = []
        """From and to, as timestamps."""
        self.start: float | None = None
        self._url = url

    def read(self, line: str, _number: int, data: dict[str, Any], _state: object) -> bool:
        """Returns whether the library is to pass over the line."""
        now = self.of_segment(len(data["segments"]))
        name, _, value = line.removeprefix("#EXT-X-").partition(":")
        if _LIBRARY_TAGS.match(line):
            return False
        values = _attributes(value)
        if name == "KEY":  # There may be one for each DRM system, and a plain one beside them.
            kept = now.keys | {values.get("KEYFORMAT", "identity"): values}
            now.keys = {} if values["METHOD"].upper() == "NONE" else dict([*kept.items()][-8:])
        elif name == "MAP":
            span = _span(values.get("BYTERANGE", ""), 0)
            key = _key(now.keys, self._url)
            now.initialisation = Resource(urljoin(self._url, values["URI"]), span, key)
        elif name == "CUE-OUT" or (name == "SCTE35" and values.get("CUE-OUT") == "YES"):
            now.cue, now.cue_seconds = Cue.OUT, _number_in(values.get("DURATION", value))
        elif name in ("CUE-OUT-CONT", "CUE-SPAN") or values.get("CUE-OUT") == "CONT":
            now.cue = now.cue or Cue.CONTINUED
        elif name == "CUE-IN" or values.get("CUE-IN") == "YES":
            now.cue = Cue.OUT if now.cue is Cue.OUT and now.cue_seconds else Cue.IN
        elif name == "PROGRAM-DATE-TIME":
            now.date = _timestamp(value)
        elif name == "DATERANGE":
            self._read_date_range(values, now)
        elif name == "START":
            self.start = _number_in(values.get("TIME-OFFSET", ""))
        return True

    def of_segment(self, index: int) -> _Before:
        while len(self.before) <= index:
            self.before.append(_Before(self.before[-1].keys, self.before[-1].initialisation))
        return self.before[index]

    def _read_date_range(self, values: dict[str, str], now: _Before) -> None:
        seconds = _number_in(values.get("DURATION") or values.get("PLANNED-DURATION", ""))
        start = _timestamp(values.get("START-DATE", ""))
        if "SCTE35-OUT" in values and start is not None and seconds:
            self.breaks = [*self.breaks[-20:], (start, start + seconds)]
        elif "SCTE35-OUT" in values:
            now.cue, now.cue_seconds = Cue.OUT, seconds
        elif "SCTE35-IN" in values and not self.breaks:
            now.cue = Cue.IN


def _segments(parsed: dict[str, Any], tags: _Tags, url: str) -> list[Segment]:
    segments, offset, date = [], 0, None
    first = parsed.get("media_sequence") or 0
    if not 0 <= first < 2**64:
        raise ValueError(first)
    for index, entry in enumerate(parsed["segments"]):
        if "uri" not in entry:
            break
        before, seconds = tags.of_segment(index), float(entry.get("duration", 0))
        if not 0 <= seconds < 1e6:
            raise ValueError(seconds)
        span = _span(entry.get("byterange", ""), offset)
        offset = sum(span or ())
        cue, cue_seconds = before.cue, before.cue_seconds
        if (date := before.date or date) is not None:
            if not cue and any(start <= date + seconds / 2 < end for start, end in tags.breaks):
                cue, cue_seconds = Cue.OUT, seconds
            date += seconds
        resource = Resource(urljoin(url, entry["uri"]), span, _key(before.keys, url))
        about = _title(entry.get("title") or ""), bool(entry.get("gap_tag")), cue, cue_seconds
        segments.append(Segment(first + index, resource, before.initialisation, seconds, *about))
    return segments


def _title(text: str) -> str:
    """Encoders also put "no desc" here, or the segment's own name or time."""
    several_words = len(re.findall(r"[^\W\d]{2,}", text)) > 1 and re.search(r"[ ~|=]", text.strip())
    return text if " - " in text or (several_words and text.strip() != "no desc") else ""


def _key(keys: dict[str, dict[str, str]], base: str) -> Key | None:
    if not keys:
        return None
    plain = keys.get("identity", {})
    if plain.get("METHOD", "").upper() == "AES-128":
        iv = int(plain["IV"], 16).to_bytes(16) if "IV" in plain else None
        return Key(urljoin(base, plain["URI"]), iv)
    formats = " ".join(keys).lower()
    system = next((name for mark, name in _DRM_SYSTEMS.items() if mark in formats), "SAMPLE-AES")
    raise RadioError(
        f"The station's HLS stream is encrypted with DRM ({system}), which RLradio cannot play."
    )


def _variants(parsed: dict[str, Any]) -> list[str]:
    """For each variant, its default audio rendition if that has an address, or else its own."""
    audio = [media for media in parsed["media"] if media.get("type") == "AUDIO"]
    audio.sort(key=lambda media: (media.get("default") != "YES", media.get("autoselect") != "YES"))
    of_group = {media.get("group_id"): media for media in reversed(audio)}
    addresses = [
        of_group.get(variant["stream_info"].get("audio"), {}).get("uri", variant["uri"])
        for variant in sorted(parsed["playlists"], key=_rank)
    ]
    return list(dict.fromkeys([*addresses, *(media["uri"] for media in audio if "uri" in media)]))


def _rank(variant: dict[str, Any]) -> tuple[bool, bool, float]:
    """Plain AAC or MP3 first, and of those the bit rate that is nearest to enough."""
    info = variant["stream_info"]
    codecs = [codec.strip() for codec in info.get("codecs", "mp4a").strip('"').split(",")]
    playable = [codec.startswith("mp4a") and codec != "mp4a.40.42" for codec in codecs]
    distance = abs(float(info.get("bandwidth", 0)) - _ENOUGH_BITS_A_SECOND)
    return not any(playable), not all(playable), distance


def _with_variables(text: str, url: str, imported: Mapping[str, str]) -> tuple[str, dict[str, str]]:
    """The playlist with each `{$name}` replaced as its #EXT-X-DEFINE tags say."""
    variables, query = {}, dict(parse_qsl(urlsplit(url).query))
    for values in map(_attributes, re.findall(r"#EXT-X-DEFINE:(.*)", text)):
        if "NAME" in values:
            variables[values["NAME"]] = values["VALUE"]
        elif "IMPORT" in values:
            variables[values["IMPORT"]] = imported[values["IMPORT"]]
        else:
            variables[values["QUERYPARAM"]] = query[values["QUERYPARAM"]]
    if sum(len(variables.get(name, "")) for name in _VARIABLE.findall(text)) > MAX_PLAYLIST_BYTES:
        raise RadioError(f"The station's HLS playlist expands past {MAX_PLAYLIST_BYTES:,} bytes.")
    return _VARIABLE.sub(lambda use: variables.get(use[1], use[0]), text), variables


def _attributes(text: str) -> dict[str, str]:
    return {name.upper(): quoted or plain for name, quoted, plain in _ATTRIBUTE.findall(text)}


def _span(byterange: str, next_offset: int) -> tuple[int, int] | None:
    length, _, offset = byterange.partition("@")
    return (int(offset or next_offset), int(length)) if length else None


def _number_in(text: str) -> float | None:
    number = re.match(r'"?(-?[0-9]{1,6}(\.[0-9]+)?)', text)
    return float(number[1]) if number else None


def _timestamp(text: str) -> float | None:
    with suppress(ValueError, OverflowError):
        date = datetime.fromisoformat(text.strip())
        return date.replace(tzinfo=date.tzinfo or UTC).timestamp()
    return None
