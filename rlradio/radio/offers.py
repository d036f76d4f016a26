"""Which tracks the agent may choose from: the best kind there is, so Next is never silent."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping

from rlradio.radio.works import movement
from rlradio.shelf.track import Track
from rlradio.shelf.track_filter import TrackFilter

BUFFER_SECONDS = 1.5
"""Of audio in hand before an arriving track starts."""
JINGLE_SECONDS = 20.0
"""An arriving piece shorter than this may yet prove to be no song."""
SCRAP_SECONDS = 5.0
REJOIN_SECONDS = 60.0
"""For how long a talk station that was left is not offered again."""
HURRIED_REJOIN_SECONDS = 900.0
"""The same for all the talk of its channel, while songs too are being skipped within a minute."""


def offers(
    shelf: Collection[Track],
    allowed: TrackFilter,
    *,
    first_only: bool,
    talk_heard_at: Mapping[str, float],
    reserve: int = 0,
) -> list[Track]:
    """Unheard tracks if at all possible; else repeats; else a station that was just skipped.

    While no more than `reserve` tracks are whole, those still arriving go first.
    """
    playable = [track for track in shelf if _has_sound(track) and not allowed.is_banned(track)]
    unheard = [track for track in playable if track.reached is None and not track.traits.talk]
    # A talk station is ready whenever it is on the air, whatever the music has come to.
    on_air = [t for t in playable if t.traits.talk and t.recording]
    talk = [t for t in on_air if t.reached is None or allowed.now - t.played_at > REJOIN_SECONDS]
    fresh = _in_order([track for track in unheard if not allowed.is_recent(track)])
    music = [track for track in fresh if not track.sounds_spoken]
    started = [track for track in music if track.has_start and (track.recording or track.has_end)]

    def kinds() -> Iterator[list[Track]]:
        whole = [t for t in fresh if t.is_ready]
        songs = [t for t in started if t.has_end or t.available >= JINGLE_SECONDS]
        if len(whole) <= reserve:
            yield [t for t in songs if t.recording or not whole]
        yield whole
        yield songs
        yield started
        yield [t for t in music if t.recording]
        yield music
        if talk:
            return
        repeats = sorted((t for t in unheard if t.is_ready), key=allowed.played_at)
        latest = allowed.latest
        yield _one_each([t for t in repeats if t.key != latest], lambda t: t.channel)
        yield fresh
        yield _one_each(sorted(unheard, key=allowed.played_at), lambda t: t.channel)
        yield sorted((t for t in playable if t.recording), key=lambda t: t.played_at)[:1]

    best = next(filter(None, kinds()), [])
    passed = _talk_passed_over(shelf, talk_heard_at, allowed.now) if best and talk else set()
    best = best + [track for track in talk if track.channel not in passed]
    best = _one_each(best, lambda t: str(t.station) if t.traits.in_order else t.id)
    return _one_each(best, (lambda t: t.channel) if first_only else (lambda t: t.key or t.id))


def sequel(shelf: Iterable[Track], heard: Track, allowed: TrackFilter) -> Track | None:
    """The next movement of the work that `heard` belongs to."""
    if (this := movement(heard.artist, heard.title)) is None:
        return None
    later = [
        (its.number, track)
        for track in shelf
        if track.channel == heard.channel
        and track.reached is None
        and track.has_start
        and (track.has_end or track.recording)
        and _has_sound(track)
        and allowed.is_fresh(track)
        and (its := movement(track.artist, track.title))
        and its.work == this.work
        and its.number > this.number
    ]
    return min(later, key=lambda pair: pair[0])[1] if later else None


def continuation(shelf: Iterable[Track], heard: Track, allowed: TrackFilter) -> Track | None:
    """What the station sent straight after `heard`."""
    for track in shelf:
        if track.follows == heard.id and track.reached is None:
            return None if track.not_music or allowed.is_banned(track) else track
    return None


def _talk_passed_over(
    shelf: Collection[Track], heard_at: Mapping[str, float], now: float
) -> set[str]:
    """Channels whose talk was left by a listener who is still looking for a song. Talk is always
    ready, so it would otherwise come back at every other press while songs are short."""
    left = (t for t in shelf if t.reached is not None and not t.traits.talk)
    song = max(left, key=lambda t: t.played_at, default=None)
    if song is None or max(song.reached or 0, now - song.played_at) >= REJOIN_SECONDS:
        return set()
    return {channel for channel, at in heard_at.items() if now - at < HURRIED_REJOIN_SECONDS}


def _has_sound(track: Track) -> bool:
    left = track.available - (track.reached or 0)
    least = BUFFER_SECONDS if track.recording else 0 if track.is_whole else SCRAP_SECONDS
    return left > least and not track.not_music


def _in_order(tracks: list[Track]) -> list[Track]:
    """Without the movements that have an earlier one waiting."""
    movements = {t: its for t in tracks if (its := movement(t.artist, t.title))}
    earliest: dict[str, tuple[int, ...]] = {}
    for track, its in movements.items():
        if track.has_start:
            earliest[its.work] = min(its.number, earliest.get(its.work, its.number))
    return [
        track
        for track in tracks
        if not (own := movements.get(track)) or own.number <= earliest.get(own.work, own.number)
    ]


def _one_each(tracks: list[Track], of: Callable[[Track], str]) -> list[Track]:
    firsts: dict[str, Track] = {}
    for track in tracks:
        firsts.setdefault(of(track), track)
    return list(firsts.values())
