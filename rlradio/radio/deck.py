"""Plays one hearing at a time: its gain, its fade, its position and the moment it ends."""

from collections.abc import Callable

from rlradio.model import EndReason
from rlradio.playback.player import Cue, Flow, Output, Player
from rlradio.radio.hearing import Hearing
from rlradio.scheduler import Scheduler, Timer
from rlradio.settings import Settings
from rlradio.shelf.track import Track

TARGET_LUFS = -20.0
"""Low enough that even dynamic classical music reaches it without clipping."""
CEILING_DB = -0.5
MOST_GAIN_DB = 24.0
POLL_SECONDS = 1.0
STALL_SECONDS = 1.5
ASLEEP_SECONDS = 2.0
"""This much time with no audio played between two looks, and the program was suspended."""
CUT_FADE_SECONDS, PAUSE_FADE_SECONDS = 0.15, 0.03
JOIN_SECONDS = 0.06
"""The least overlap of two tracks."""
START_SECONDS = 0.025
"""The second takes about this long to sound, and the first must not fade before it does."""
SLEEP_FADE_SECONDS = 20.0


class Deck:
    def __init__(
        self,
        player: Player,
        scheduler: Scheduler,
        *,
        settings: Callable[[], Settings],
        usual_loudness: Callable[[Track], float],
        on_end: Callable[[EndReason], None],
        on_output: Callable[[Output], None],
        on_sleep: Callable[[], None],
    ) -> None:
        self.player, self._scheduler, self._settings = player, scheduler, settings
        self._usual_loudness = usual_loudness
        self._on_end, self._on_output, self._on_sleep = on_end, on_output, on_sleep
        self.hearing: Hearing | None = None
        self.sounding = False
        self.muted = False
        self.sleep_at: float | None = None
        self._mixer_muted = False
        self._starved_at: float | None = None
        self._poll: Timer | None = None
        self._polled = (0.0, 0.0)
        """The time and the position at the last look."""
        self._sleep: Timer | None = None

    @property
    def track(self) -> Track | None:
        return self.hearing.track if self.hearing else None

    def play(self, hearing: Hearing) -> None:
        """From the hearing's position."""
        self.hearing, self.sounding, self._starved_at = hearing, True, None
        self.apply_volume()
        self.player.play(self._cue(hearing))
        self._poll_in(0.2)

    def halt(self, *, ended: bool = False, pausing: bool = False) -> None:
        """Stop the sound, or let a track that has `ended` die away. The hearing stays."""
        if self.sounding:
            self.catch_up()
            fade = min(self._settings().fade_ms / 1000, CUT_FADE_SECONDS)
            self.player.stop(None if ended else PAUSE_FADE_SECONDS if pausing else fade)
        self.sounding = False
        if self._poll:
            self._poll.cancel()

    def seek(self, position: float) -> None:
        assert self.hearing
        was_sounding = self.sounding
        self.halt(pausing=True)
        self.hearing.position = position
        if was_sounding:
            self.play(self.hearing)

    def catch_up(self) -> Flow:
        """Credit the hearing with what has been played."""
        if not (self.hearing and self.sounding):
            return Flow.ENDED
        progress = self.player.progress()
        silent = self.muted or self._mixer_muted or self._settings().volume == 0
        self.hearing.play_to(progress.position, audible=not silent)
        self.hearing.starved = progress.flow in (Flow.STARVED, Flow.FAILED)
        return progress.flow

    def check_output(self) -> bool:
        """Whether the sound still has somewhere to go."""
        output = self.player.output()
        self._mixer_muted = output.muted
        if output.lost and self.hearing:
            # It went some time since the last look, so nothing since then counts as heard.
            self.player.stop(0)
            self.sounding = False
            self.hearing.starved = True
        if output.lost or output.volume is not None:
            self._on_output(output)
        return not output.lost

    def retune(self) -> None:
        """Take up what is newly known of the track, or a change of settings."""
        self.apply_volume()
        if self.hearing and self.sounding:
            self.player.adjust(self._cue(self.hearing))
            self._poll_in(0.02)

    def apply_volume(self) -> None:
        level = 1.0
        if self.sleep_at is not None:
            left = self.sleep_at - self._scheduler.monotonic()
            level = min(max(left / SLEEP_FADE_SECONDS, 0), 1)
        self.player.set_volume(0 if self.muted else round(level * self._settings().volume))

    def set_sleep(self, seconds: float | None) -> None:
        if self._sleep:
            self._sleep.cancel()
        self.sleep_at = None if seconds is None else self._scheduler.monotonic() + seconds
        self._doze()

    def loudness(self, hearing: Hearing) -> float:
        sound = hearing.track.measurement
        measured = sound.loudness if sound else None
        return hearing.loudness or measured or self._usual_loudness(hearing.track)

    def _doze(self) -> None:
        if self.sleep_at is not None:
            left = self.sleep_at - self._scheduler.monotonic()
            if left <= 0:
                self.sleep_at = None
                self._on_sleep()
                return
            self._sleep = self._scheduler.later(max(left - SLEEP_FADE_SECONDS, 0.1), self._doze)
        self.apply_volume()

    def _cue(self, hearing: Hearing) -> Cue:
        track, gain = hearing.track, 0.0
        if self._settings().even_loudness:
            gain = min(TARGET_LUFS - self.loudness(hearing), MOST_GAIN_DB)
            if track.measurement:
                gain = min(gain, CEILING_DB - track.measurement.peak)
        fade = self._overlap(track) - START_SECONDS
        return Cue(track.path, track.recording, hearing.position, self._end(track), fade, gain)

    @staticmethod
    def _end(track: Track) -> float | None:
        """A file's own header may be wrong about its length, so only decoding settles it."""
        return None if track.in_folder and not track.measurement else track.last_note

    def _overlap(self, track: Track) -> float:
        # An untitled piece was cut at a quiet point, and may run on: a fade would be heard.
        fade = self._settings().fade_ms / 1000 if track.title else 0
        return max(min(fade, track.available / 4), JOIN_SECONDS)

    def _poll_in(self, seconds: float) -> None:
        if self._poll:
            self._poll.cancel()
        self._poll = self._scheduler.later(seconds, self._look)
        self._polled = self._scheduler.monotonic(), self.hearing.position if self.hearing else 0.0

    def _look(self) -> None:
        hearing = self.hearing
        if not (hearing and self.sounding and self.check_output()):
            return
        flow, track = self.catch_up(), hearing.track
        end, now = self._end(track), self._scheduler.monotonic()
        then, position_then = self._polled
        if now - then - (hearing.position - position_then) > ASLEEP_SECONDS:
            self.seek(hearing.position)  # Or libVLC would skip ahead by the time that it lost.
            return
        left = POLL_SECONDS if end is None else end - self._overlap(track) - hearing.position
        if flow is Flow.ENDED and end is None:
            left = track.available - hearing.position - 2
        self._starved_at = (self._starved_at or now) if hearing.starved else None
        if flow is Flow.FAILED:
            self._on_end(EndReason.ERROR)
        elif left < 0.005 or flow is Flow.ENDED:
            if left > 1:  # The file gave out early.
                self._on_end(EndReason.ERROR)
                return
            hearing.starved = False
            hearing.play_to(end or hearing.position, audible=not hearing.muted)
            self._on_end(EndReason.FINISHED if track.has_end else EndReason.STALLED)
        elif self._starved_at and now - self._starved_at > STALL_SECONDS and not hearing.by_hand:
            self._on_end(EndReason.STALLED)
        else:
            near_edge = end is None and track.available - hearing.position < 1.5 * POLL_SECONDS
            self._poll_in(min(left, 0.1 if near_edge else POLL_SECONDS))
