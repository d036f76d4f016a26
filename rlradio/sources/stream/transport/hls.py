"""Following an HLS playlist, and fetching its segments in order."""

import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any
from urllib.parse import urljoin

from rlradio.errors import RadioError
from rlradio.sources import http
from rlradio.sources.http import Cancelled, Client, HttpError, NetworkError, read_all
from rlradio.sources.stream.events import Event, Frame, Kind, Label
from rlradio.sources.stream.titles.metadata import text_label, title_text
from rlradio.sources.stream.transport.segments import SegmentReader

MAX_PLAYLIST_BYTES = 4 << 20
MAX_SEGMENT_BYTES = 32 << 20

_MAX_MASTERS = 3
_BACKLOG_SECONDS = 120.0
_ENOUGH_BITS_A_SECOND = 200_000
_QUICKEST_RELOAD_SECONDS = 0.05


@dataclass(frozen=True, slots=True)
class _Part:
    url: str
    span: tuple[int, int] | None
    """Offset and length."""


@dataclass(frozen=True, slots=True)
class _Segment:
    number: int
    part: _Part
    initialisation: _Part | None
    seconds: float
    title: str
    ad: bool


@dataclass(frozen=True, slots=True)
class _Playlist:
    variants: list[str]
    """Of a master playlist, the best first."""
    segments: list[_Segment]
    target_seconds: float
    ended: bool


class HlsStream:
    def __init__(self, client: Client, stop: threading.Event, encoding: str | None) -> None:
        self._client, self._stop, self._encoding = client, stop, encoding
        self._reader = SegmentReader()
        self._initialisation: tuple[_Part | None, bytes] = (None, b"")
        self._tagged: Label | None = None
        self._sent: Label | None = None

    def batches(self, data: bytes, url: str) -> Iterator[list[Event]]:
        """The events of each segment, from the playlist `data` that was found at `url`."""
        playlist, url = self._choose(self._parse(data, url), url, _MAX_MASTERS)
        wanted, pause, fresh_at = None, 0.2, time.monotonic()
        while True:
            fresh = _backlog(playlist)
            if wanted is not None:
                fresh = [segment for segment in playlist.segments if segment.number >= wanted]
            for segment in fresh:
                if wanted not in (None, segment.number):
                    raise NetworkError("The station's HLS stream ran ahead, and audio was missed.")
                try:
                    events = self._events(segment)
                except HttpError:
                    if wanted is None and segment is not fresh[-1]:
                        continue  # The oldest segments expire as we ask for them.
                    raise
                yield events
                wanted, fresh_at = segment.number + 1, time.monotonic()
            if playlist.ended:
                return
            patience = max(http.STALL_SECONDS, 3 * playlist.target_seconds)
            if time.monotonic() - fresh_at > patience:
                raise NetworkError(f"The station sent nothing new for {patience:.0f} seconds.")
            # Reloads settle at the pace at which segments really come.
            pause *= 1.6 if not fresh else 0.5 if len(fresh) > 1 else 1
            pause = max(_QUICKEST_RELOAD_SECONDS, min(pause, playlist.target_seconds))
            if self._stop.wait(pause):
                raise Cancelled
            playlist, _ = self._load(url)

    def _choose(self, playlist: _Playlist, url: str, masters_left: int) -> tuple[_Playlist, str]:
        if not playlist.variants:
            return playlist, url
        if not masters_left:
            raise RadioError("The station's HLS playlists name each other without end.")
        best, *others = playlist.variants
        try:
            found = self._load(best)
        except HttpError:
            if not others:
                raise
            found = self._load(others[0])
        return self._choose(*found, masters_left - 1)

    def _load(self, url: str) -> tuple[_Playlist, str]:
        response = self._client.open(url)
        data = read_all(response.body, limit=MAX_PLAYLIST_BYTES)
        return self._parse(data, response.url), response.url

    def _parse(self, data: bytes, url: str) -> _Playlist:
        import m3u8

        try:
            return _playlist(m3u8.parse(title_text(data, self._encoding).lstrip("\ufeff")), url)
        except (ValueError, LookupError, TypeError, AttributeError, OverflowError):
            raise RadioError("The station's HLS playlist cannot be read.") from None

    def _events(self, segment: _Segment) -> list[Event]:
        if segment.initialisation and segment.initialisation != self._initialisation[0]:
            self._initialisation = segment.initialisation, self._fetch(segment.initialisation)
        found = list(self._reader.read(self._fetch(segment.part), self._initialisation[1]))
        if found and isinstance(found[0], Label):
            self._tagged = found[0]
        # Titles in the audio outrank those in the playlist, and an ad's cue outranks both.
        opening = Label(Kind.AD) if segment.ad else self._tagged or text_label(segment.title)
        events: list[Event] = []
        for event in (opening, *found):
            if isinstance(event, Frame):
                events.append(event)
                continue
            if event is not opening:
                self._tagged = event
            if event != self._sent and (event is opening or not segment.ad):
                events.append(event)
                self._sent = event
        return events

    def _fetch(self, part: _Part) -> bytes:
        if part.span is None:
            return read_all(self._client.open(part.url).body, limit=MAX_SEGMENT_BYTES)
        offset, length = part.span
        response = self._client.open(part.url, f"Range: bytes={offset}-{offset + length - 1}")
        data = read_all(response.body, limit=MAX_SEGMENT_BYTES)
        return data if "content-range" in response.headers else data[offset : offset + length]


def _playlist(parsed: dict[str, Any], url: str) -> _Playlist:
    segments, offset = [], 0
    for number, entry in enumerate(parsed["segments"], parsed.get("media_sequence") or 0):
        if "uri" not in entry:
            break
        if (entry.get("key") or {}).get("method", "NONE").upper() != "NONE":
            raise RadioError("The station's HLS stream is encrypted, which RLradio cannot play.")
        part, header = _part(url, entry, offset), entry.get("init_section")
        offset = sum(part.span or ())
        title = entry.get("title") or ""
        segments.append(
            _Segment(
                number,
                part,
                _part(url, header, 0) if header else None,
                float(entry.get("duration", 0)),
                title if " - " in title or '="' in title else "",  # Else it is such as "no desc".
                bool(entry.get("cue_out")),
            )
        )
    variants = [
        media["uri"] for media in parsed["media"] if media.get("type") == "AUDIO" and "uri" in media
    ] or [variant["uri"] for variant in sorted(parsed["playlists"], key=_rank)]
    target = min(max(float(parsed.get("targetduration") or 6), 1.0), 30.0)
    return _Playlist([urljoin(url, v) for v in variants], segments, target, parsed["is_endlist"])


def _part(base: str, entry: dict[str, Any], next_offset: int) -> _Part:
    length, _, offset = entry.get("byterange", "").strip('"').partition("@")
    span = (int(offset or next_offset), int(length)) if length else None
    return _Part(urljoin(base, entry["uri"]), span)


def _rank(variant: dict[str, Any]) -> tuple[bool, bool, float]:
    """Plain AAC or MP3 first, and of those the bit rate that is nearest to enough."""
    info = variant["stream_info"]
    codecs = [codec.strip() for codec in info.get("codecs", "mp4a").strip('"').split(",")]
    playable = [codec.startswith("mp4a") and codec != "mp4a.40.42" for codec in codecs]
    distance = abs(float(info.get("bandwidth", 0)) - _ENOUGH_BITS_A_SECOND)
    return not any(playable), not all(playable), distance


def _backlog(playlist: _Playlist) -> list[_Segment]:
    """Where to begin. Audio that is already there fills the shelf sooner than the live edge."""
    if playlist.ended:
        return playlist.segments
    seconds, count = 0.0, 0
    while count < len(playlist.segments) and seconds < _BACKLOG_SECONDS:
        count += 1
        seconds += playlist.segments[-count].seconds
    return playlist.segments[-count:]
