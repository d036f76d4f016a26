"""Which song of a folder or playlist goes on the shelf next.

A picker belongs to the thread that reads its drive.
"""

from collections.abc import Callable, Iterator, Mapping, Set
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from rlradio.artists import main_artist
from rlradio.errors import RadioError
from rlradio.library.order import Walk, in_order
from rlradio.library.scan import check_root, sample_songs
from rlradio.library.search import summary
from rlradio.library.shortlist import Scope, shortlist
from rlradio.library.songs import Song
from rlradio.shelf.cache import readable
from rlradio.shelf.library import Library, track_of
from rlradio.shelf.track import Track
from rlradio.shelf.track_filter import TrackFilter

LOOK_AHEAD = 30
"""Songs to look through, in order, for one that was not heard lately."""
LISTING_SECONDS = 30
"""How long a folder's listing is trusted."""
SAMPLED_FILES = 12
LIKED_LIFT = 0.06
"""What a like adds to its artist's lift."""


class Place(NamedTuple):
    """How far a folder has been drawn in order."""

    file: Path
    offset: float | None
    """Of the last song drawn, if the file holds more."""


@dataclass(frozen=True, slots=True)
class Wanted:
    """The radio's state at one moment, for one pick."""

    after: Place | None
    waiting: Set[tuple[Path, float]]
    """The file and the offset of each of the station's tracks on the shelf."""
    nearby: Set[str]
    """The keys of those tracks, their main artists, and the artists just heard."""
    unplayable: Set[tuple[Path, float]]
    filter: TrackFilter
    listener: str
    lifts: Mapping[str, float]
    artist: str = ""
    """A song by this main artist comes before all others."""

    def allows(self, track: Track) -> bool:
        song = track.path, track.offset
        return not (song in self.waiting or song in self.unplayable or self.filter.is_banned(track))


class Pick(NamedTuple):
    track: Track
    album: tuple[Song, ...] = ()
    """What it shares its gain with."""
    place: Place | None = None


Picker = Callable[[Wanted], Pick | None]
"""Answers None if it has nothing more, and raises RadioError if the folder cannot be read."""


class InOrderPicker:
    """Goes round a folder. It owns a walk under way, so a run of skips lists each folder once."""

    def __init__(self, blank: Track, walk: Walk) -> None:
        self._blank, self._walk = blank, walk
        self._walking: tuple[Place | None, float, Iterator[Pick]] | None = None

    def __call__(self, wanted: Wanted) -> Pick | None:
        walking, self._walking, now = self._walking, None, wanted.filter.now
        if walking and walking[0] == wanted.after and 0 <= now - walking[1] < LISTING_SECONDS:
            _, began, picks = walking
            pick = next(picks, None)
            if pick and wanted.allows(pick.track) and not wanted.filter.is_recent(pick.track):
                self._walking = pick.place, began, picks
                return pick
        picks, repeat = self._once_round(wanted.after), None
        for pick in islice((each for each in picks if wanted.allows(each.track)), LOOK_AHEAD):
            if not wanted.filter.is_recent(pick.track):
                self._walking = pick.place, now, picks
                return pick
            repeat = repeat or pick
        return repeat

    def _once_round(self, after: Place | None) -> Iterator[Pick]:
        first = None
        for pick in chain(self._onward(after), self._onward(None) if after else ()):
            if pick.place == first:
                return
            first = first or pick.place
            yield pick

    def _onward(self, after: Place | None) -> Iterator[Pick]:
        file, offset = after or (None, None)
        for step in in_order(self._blank.path, file, again=offset is not None, walk=self._walk):
            for song in step.songs:
                if offset is None or step.place != file or song.start > offset:
                    place = Place(step.place, song.start if song.end else None)
                    yield Pick(track_of(song, self._blank), step.album, place)


class ShufflePicker:
    """Draws from the index, and owns what is left of the last shortlist."""

    def __init__(self, blank: Track, scope: Scope, library: Library, spoken: Picker) -> None:
        """`spoken` picks if the folder holds nothing but audiobooks and podcasts."""
        self._blank, self._scope, self._library, self._spoken = blank, scope, library, spoken
        self._listed: list[tuple[Track, float]] = []
        self._listed_for: object = None

    def __call__(self, wanted: Wanted) -> Pick | None:
        check_root(self._scope.root)
        is_partial = self._library.scanner.is_scanning(self._scope.root)
        # A shortlist may have only one song of an artist, so it is not used again for them.
        taste = None if wanted.artist else (wanted.listener, wanted.lifts, wanted.filter.marks)
        if (
            is_partial
            or not taste
            or taste != self._listed_for
            or not (track := self._best(wanted, fresh=True))
        ):
            songs, has_spoken = self._shortlist(wanted, is_partial)
            if has_spoken and not songs and not self._scope.genre:
                return None if is_partial else self._spoken(wanted)
            self._listed = [(track_of(song, self._blank), when) for song, when in songs]
            self._listed_for = None if is_partial else taste
            track = self._best(wanted, fresh=True) or self._best(wanted, fresh=False)
        self._listed = [pair for pair in self._listed if pair[0] is not track]
        return Pick(track) if track else None

    def _best(self, wanted: Wanted, *, fresh: bool) -> Track | None:
        """The first by an artist who is not nearby; or, of repeats, the one heard longest ago."""
        allowed, listed = wanted.filter, [p for p in self._listed if wanted.allows(p[0])]
        heard = {track: max(when, allowed.played_at(track)) for track, when in listed}
        if fresh:
            since = allowed.now - self._blank.traits.repeat_seconds
            tracks = [t for t in heard if heard[t] <= since and t.key not in wanted.nearby]
            tracks.sort(key=lambda track: main_artist(track.artist) in wanted.nearby)
            tracks.sort(key=lambda track: main_artist(track.artist) != (wanted.artist or None))
        else:
            tracks = sorted(heard, key=heard.__getitem__)
        return next((track for track in tracks if readable([track.path])), None)

    def _shortlist(self, wanted: Wanted, is_partial: bool) -> tuple[list[tuple[Song, float]], bool]:
        """And whether any song was left out for being spoken."""
        scope, lifts = self._scope, dict(wanted.lifts)
        for artist in wanted.filter.liked_artists:
            lifts[artist] = lifts.get(artist, 0) + LIKED_LIFT
        if wanted.artist:  # As the only favourite, the artist is sure of a place on the list.
            lifts = {wanted.artist: 1}
        with suppress(RadioError):
            index, now = self._library.index, wanted.filter.now
            if songs := shortlist(index, scope, wanted.listener, lifts, now):
                return songs, False
            if not is_partial and (known := summary(index, scope.root)).scanned_at:
                return [], bool(known.spoken)
        # The index is not there yet, or cannot be used.
        sample = sample_songs(scope.root, SAMPLED_FILES)
        return [(song, 0.0) for song in sample if scope.has(song)], any(s.spoken for s in sample)
