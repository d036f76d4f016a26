"""Follows the radio's events, and has each play that counts as a listen sent."""

from collections.abc import Callable
from functools import partial
from typing import Any

from rlradio import __version__
from rlradio.errors import RadioError
from rlradio.model import EndReason, Play
from rlradio.paths import Paths
from rlradio.radio.events import Event, PlayRetracted, StatusChanged, TrackEnded, TrackStarted
from rlradio.radio.status import NowPlaying
from rlradio.scheduler import Scheduler, Timer
from rlradio.scrobbling import outbox

ENOUGH_SECONDS = 240
FIRST_RETRY_SECONDS, LONGEST_RETRY_SECONDS = 30, 1800
DISK_LANE, CLOSE_SECONDS = "listens", 3


def is_listen(play: Play) -> bool:
    """ListenBrainz's rule: half the track or four minutes, whichever is less. Where the track's
    true length is not known, only the four minutes can be."""
    is_length_known = not (play.length_estimated or play.joined_midway)
    is_enough = play.listened_s >= ENOUGH_SECONDS or (is_length_known and play.fraction >= 0.5)
    return is_enough and bool(play.artist and play.title) and play.end_reason != EndReason.NOT_MUSIC


class Scrobbler:
    """Owns when the next attempt is made. Only the listener's own radio is given one."""

    def __init__(
        self, paths: Paths, scheduler: Scheduler, on_trouble: Callable[[str], object]
    ) -> None:
        self._paths, self._scheduler, self._on_trouble = paths, scheduler, on_trouble
        self._listener = ""
        self._playing: NowPlaying | None = None
        self._counted: set[str] = set()
        """Tracks that counted before Back returned to them, and must not count again."""
        self._sending: Timer | None = None
        """The attempt that is under way, or the wait for the next."""
        self._has_new, self._failures = False, 0

    def note(self, event: Event) -> None:
        match event:
            case TrackStarted(playing):
                self._playing = playing
            case StatusChanged(status) if not status.guest and status.listener.id != self._listener:
                self._listener = status.listener.id
                self._send_soon()
            case TrackEnded(play, logged):
                is_repeat = play.track_id in self._counted
                self._counted.discard(play.track_id)
                if logged and is_listen(play) and not is_repeat:
                    self._add(play)
            case PlayRetracted(play) if play.end_reason == EndReason.NOT_MUSIC:
                job = partial(outbox.withdraw, self._paths, play.listener, play.play_id)
                self._scheduler.work(DISK_LANE, job)
            case PlayRetracted(play) if is_listen(play):
                self._counted.add(play.track_id)

    def close(self) -> None:
        self._listener = ""
        self._scheduler.finish(DISK_LANE, CLOSE_SECONDS)

    def _add(self, play: Play) -> None:
        playing = self._playing if self._playing and self._playing.play_id == play.play_id else None
        if playing and playing.live:  # Uncut, so its title covers only a part of it.
            return
        listen = _as_listen(play, playing.album if playing else "")
        job = partial(outbox.add, self._paths, play.listener, play.play_id, listen)
        self._scheduler.work(DISK_LANE, job, self._added)

    def _added(self, is_kept: bool | RadioError) -> None:
        if is_kept is True:
            self._send_soon()

    def _send_soon(self) -> None:
        self._has_new = True
        if self._sending is None:
            self._send()

    def _send(self) -> None:
        self._sending = None
        if self._has_new and self._listener:
            self._has_new, job = False, partial(outbox.send, self._paths, self._listener)
            self._sending = self._scheduler.work("scrobble", job, self._sent)

    def _sent(self, outcome: outbox.Outcome | RadioError) -> None:
        if isinstance(outcome, RadioError):
            outcome = outbox.Outcome(more=True, failed=True)
        self._has_new |= outcome.more
        self._failures = min(self._failures + 1, 10) if outcome.failed else 0
        retry = FIRST_RETRY_SECONDS * 2 ** (self._failures - 1) if outcome.failed else 0
        wait = max(outcome.wait, min(retry, LONGEST_RETRY_SECONDS))
        self._sending = self._scheduler.later(wait, self._send)
        if self._listener:
            self._on_trouble(outcome.trouble)


def _as_listen(play: Play, album: str) -> dict[str, Any]:
    about: dict[str, object] = {
        "media_player": "RLradio",
        "submission_client": "RLradio",
        "submission_client_version": __version__,
    }
    if not (play.length_estimated or play.joined_midway):
        about["duration"] = round(play.length_s)
    track = {"artist_name": play.artist, "track_name": play.title, "additional_info": about}
    return {
        "listened_at": int(play.started_at.timestamp()),
        "track_metadata": track | ({"release_name": album} if album else {}),
    }
