"""Following an HLS playlist, and fetching its segments in order."""

import threading
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate

from rlradio.errors import RadioError
from rlradio.sources import http
from rlradio.sources.http import Cancelled, Client, HttpError, NetworkError, read_all
from rlradio.sources.stream.events import Event, Frame, Metadata
from rlradio.sources.stream.titles.metadata import from_text, title_text
from rlradio.sources.stream.transport.hls_playlist import (
    MAX_PLAYLIST_BYTES,
    Cue,
    Playlist,
    Resource,
    Segment,
    parse_playlist,
)
from rlradio.sources.stream.transport.segments import SegmentReader

MAX_SEGMENT_BYTES = 32 << 20

_MAX_MASTERS = 3
_BACKLOG_SECONDS = 120.0
_KEY_BYTES = 16


class HlsStream:
    """Owns the place in one HLS stream: the next segment, its key, and the title that is up."""

    def __init__(
        self, client: Client, stop: threading.Event, encoding: str | None, data: bytes, url: str
    ) -> None:
        """`data` is the playlist that was found at `url`."""
        self._client, self._stop, self._encoding = client, stop, encoding
        self._reader = SegmentReader()
        self._initialisation: tuple[Resource | None, bytes] = (None, b"")
        self._key = "", b""
        self._tagged: Metadata | None = None
        self._sent: Metadata | None = None
        self._master: Playlist | None = None
        self._loaded_at = time.monotonic()
        self._playlist = self._media_playlist(self._parse(data, url))

    @property
    def has_ended(self) -> bool:
        return self._playlist.ended

    def batches(self) -> Iterator[list[Event]]:
        """The events of each segment."""
        wanted, fresh_at, changed = None, time.monotonic(), True
        breaks = _Breaks(self._playlist.segments)
        while True:
            playlist = self._playlist
            first = _start(playlist) if wanted is None else wanted
            for index, segment in enumerate(playlist.segments):
                is_ad = breaks.includes(playlist.segments, index)
                if segment.number < first:
                    continue
                if wanted not in (None, segment.number):
                    raise NetworkError("The station's HLS stream ran ahead, and audio was missed.")
                try:
                    events = [] if segment.is_gap else self._events(segment, is_ad=is_ad)
                except HttpError:
                    if wanted is None and segment is not playlist.segments[-1]:
                        continue  # The oldest segments expire as we ask for them.
                    raise
                yield events
                wanted, fresh_at = segment.number + 1, time.monotonic()
            if playlist.ended:
                return
            patience = max(http.STALL_SECONDS, 3 * playlist.target_seconds)
            if time.monotonic() - fresh_at > patience:
                raise NetworkError(f"The station sent nothing new for {patience:.0f} seconds.")
            due = self._loaded_at + reload_seconds(playlist, changed=changed)
            if self._stop.wait(max(0.0, due - time.monotonic())):
                raise Cancelled
            self._playlist = self._load(playlist.url)
            changed = _numbers(self._playlist) != _numbers(playlist)

    def _media_playlist(self, playlist: Playlist) -> Playlist:
        for _ in range(_MAX_MASTERS):
            if not playlist.variants:
                return playlist
            self._master, (best, *others) = playlist, playlist.variants
            try:
                playlist = self._load(best)
            except HttpError:
                if not others:
                    raise
                playlist = self._load(others[0])
        if playlist.variants:
            raise RadioError("The station's HLS playlists name each other without end.")
        return playlist

    def _load(self, url: str) -> Playlist:
        self._loaded_at = time.monotonic()
        response = self._client.open(url)
        return self._parse(read_all(response.body, limit=MAX_PLAYLIST_BYTES), response.url)

    def _parse(self, data: bytes, url: str) -> Playlist:
        return parse_playlist(title_text(data, self._encoding).lstrip("\ufeff"), url, self._master)

    def _events(self, segment: Segment, *, is_ad: bool) -> list[Event]:
        if segment.initialisation and segment.initialisation != self._initialisation[0]:
            data = self._fetch(segment.initialisation, segment.number)
            self._initialisation = segment.initialisation, data
        data = self._fetch(segment.resource, segment.number)
        found = list(self._reader.read(data, self._initialisation[1]))
        if found and isinstance(found[0], Metadata):
            self._tagged = found[0]
        # Titles in the audio outrank those in the playlist, and an ad's cue outranks both.
        cue = Metadata(is_ad=True, exact=True)
        opening = cue if is_ad else self._tagged or from_text(segment.title)
        events: list[Event] = []
        for event in (opening, *found):
            if isinstance(event, Frame):
                events.append(event)
                continue
            if event is not opening:
                self._tagged = event
            if event != self._sent and (event is opening or not is_ad):
                events.append(replace(event, exact=True) if self._sent == cue else event)
                self._sent = event
        return events

    def _fetch(self, resource: Resource, number: int) -> bytes:
        if resource.key and resource.key.url != self._key[0]:
            body = self._client.open(resource.key.url).body
            self._key = resource.key.url, read_all(body, limit=MAX_PLAYLIST_BYTES)
        offset, length = resource.span or (0, 0)
        ranged = [f"Range: bytes={offset}-{offset + length - 1}"] if resource.span else []
        response = self._client.open(resource.url, *ranged)
        data = read_all(response.body, limit=MAX_SEGMENT_BYTES)
        if ranged and "content-range" not in response.headers:
            data = data[offset : offset + length]
        if resource.key:
            data = _decrypted(data, self._key[1], resource.key.iv or number.to_bytes(_KEY_BYTES))
        return data


class _Breaks:
    """Follows the ad cues from segment to segment, also once they have left the playlist."""

    def __init__(self, segments: Sequence[Segment]) -> None:
        self._seconds_left = float("inf") if _next_cue(segments) is Cue.IN else 0.0
        self._seen = -1
        self._in_break = False

    def includes(self, segments: Sequence[Segment], index: int) -> bool:
        """Whether this segment is an ad. They must be asked about in order."""
        segment = segments[index]
        if segment.number <= self._seen:
            return False
        if segment.cue is Cue.OUT:
            self._seconds_left = segment.cue_seconds or float("inf")
        elif segment.cue is Cue.IN:
            self._seconds_left, self._in_break = 0.0, False
        elif self._in_break and self._seconds_left <= segment.seconds / 2:
            # The stated length is over, but a cue further on knows better.
            self._seconds_left = float("inf") if _next_cue(segments[index:]) is Cue.IN else 0.0
        self._in_break = segment.cue is Cue.CONTINUED or self._seconds_left > segment.seconds / 2
        self._seconds_left -= segment.seconds
        self._seen = segment.number
        return self._in_break


def reload_seconds(playlist: Playlist, *, changed: bool) -> float:
    """From the start of one load to the next, by section 6.3.4 of RFC 8216.

    That is a target duration after a change, and half of one otherwise. The second edition allows
    the last segment's duration, which is taken if a target duration could let segments slip by.
    """
    target, lengths = playlist.target_seconds, [segment.seconds for segment in playlist.segments]
    if not changed:
        return target / 2
    return max(min(lengths[-1], target), 1.0) if 0 < sum(lengths) < 2 * target else target


def _next_cue(segments: Sequence[Segment]) -> Cue | None:
    return next((s.cue for s in segments if s.cue in (Cue.OUT, Cue.IN)), None)


def _numbers(playlist: Playlist) -> list[int]:
    return [segment.number for segment in playlist.segments]


def _start(playlist: Playlist) -> int:
    """The first segment to fetch. Audio that is already there fills the shelf sooner."""
    offset = playlist.start_offset
    if offset is None:
        offset = 0.0 if playlist.ended else -_BACKLOG_SECONDS
    ends = list(accumulate(segment.seconds for segment in playlist.segments))
    if not ends:
        return 0
    at = ends[-1] + offset if offset < 0 else offset
    later = (s for s, end in zip(playlist.segments, ends, strict=True) if end > at)
    return next(later, playlist.segments[-1]).number


def _decrypted(data: bytes, key: bytes, iv: bytes) -> bytes:
    from Cryptodome.Cipher import AES
    from Cryptodome.Util.Padding import unpad

    try:
        return unpad(AES.new(key, AES.MODE_CBC, iv).decrypt(data), AES.block_size)
    except ValueError:
        raise RadioError(
            "The station's HLS stream is encrypted, and its key does not fit."
        ) from None
