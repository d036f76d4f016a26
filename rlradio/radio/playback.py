"""Plays one track at a time: its gain, its fade, its position and the moment it ends."""

from collections.abc import Callable

from rlradio.model import EndReason
from rlradio.playback.player import Cue, Flow, Output, Player
from rlradio.radio.current_play import CurrentPlay
from rlradio.scheduler import Scheduler, Timer
from rlradio.settings import Settings
from rlradio.shelf.track import Track

TARGET_LUFS = -20.0
"""Low enough that even dynamic classical music reaches it without clipping."""
CEILING_DB = -0.5
MOST_GAIN_DB = 24.0
POLL_SECONDS, FIRST_POLL_SECONDS = 1.0, 0.1
STALL_SECONDS, OPENING_SECONDS = 1.5, 3.0
"""How long to wait for audio that has stopped coming, and for a file to open."""
CUT_FADE_SECONDS, PAUSE_FADE_SECONDS = 0.15, 0.03
JOIN_SECONDS = 0.06
"""The least overlap of two tracks."""
START_SECONDS = 0.025
"""The second takes about this long to sound, and the first must not fade before it does."""
SLEEP_FADE_SECONDS = 20.0


class Playback:
    """Owns the player, the current play, muting and the sleep timer."""

    def __init__(
        self,
        player: Player,
        scheduler: Scheduler,
        *,
        usual_loudness: Callable[[Track], float],
        on_end: Callable[[EndReason], None],
        on_output: Callable[[Output], None],
        on_sleep: Callable[[], None],
    ) -> None:
        self._player, self._scheduler, self._usual_loudness = player, scheduler, usual_loudness
        self._on_end, self._on_output, self._on_sleep = on_end, on_output, on_sleep
        self._settings = Settings()
        self.current: CurrentPlay | None = None
        self.muted = False
        self.sleep_at: float | None = None
        self._output_muted = False
        self._waiting_since: float | None = None
        self._poll_timer: Timer | None = None
        """Set exactly while the current play is sounding."""
        self._sleep_timer: Timer | None = None

    def start(self, play: CurrentPlay) -> None:
        """From the play's position."""
        self.current, self._waiting_since = play, None
        self._poll_in(FIRST_POLL_SECONDS)
        self._player.play(self._cue(play))

    def resume(self) -> None:
        if self.current and not self._poll_timer:
            self.start(self.current)

    def pause(self) -> None:
        if self.current and self._poll_timer:
            self.current.pauses += 1
        self._stop(PAUSE_FADE_SECONDS)

    def end(self, reason: EndReason) -> CurrentPlay | None:
        """Give up the current play. One that has finished dies away by itself."""
        fade = min(self._settings.fade_ms / 1000, CUT_FADE_SECONDS)
        self._stop(None if reason is EndReason.FINISHED else fade)
        ended, self.current = self.current, None
        return ended

    def seek(self, seconds: float) -> None:
        if (play := self.current) and play.seekable:
            play.seeks += 1
            self._restart(play.origin + min(max(seconds, 0), play.seekable))

    def note_interaction(self) -> None:
        if self.current:
            self.current.interacted = True

    def set_muted(self, muted: bool) -> None:
        self.catch_up()
        self.muted = muted
        self._apply_level()

    def set_sleep_timer(self, seconds: float | None) -> None:
        if self._sleep_timer:
            self._sleep_timer.cancel()
        self.sleep_at = None if seconds is None else self._scheduler.monotonic() + seconds
        self._tick_sleep_timer()

    def use_settings(self, settings: Settings) -> None:
        self.catch_up()
        self._settings = settings
        self._player.set_volume(settings.volume)
        if self._player.set_device(settings.output_device):
            self._restart()
        self.adjust()

    def adjust(self) -> None:
        """Take up what is newly known of the track, such as that it opens with a presenter."""
        play = self.current
        if play and (sound := play.track.measurement) and sound.talk_in > play.origin:
            self.catch_up()
            play.origin = sound.talk_in
            if play.position < play.origin:
                self._restart(play.origin)
        if self.current and self._poll_timer:
            self._player.adjust(self._cue(self.current))
            self._poll_in(0.02)

    def loudness(self, play: CurrentPlay) -> float:
        sound = play.track.measurement
        if level := play.track.album_level:
            return level.loudness
        return play.loudness or (sound and sound.loudness) or self._usual_loudness(play.track)

    def catch_up(self) -> Flow:
        """Credit the current play with the audio that has been played."""
        if not (self.current and self._poll_timer):
            return Flow.ENDED
        progress = self._player.progress()
        silent = self.muted or self._output_muted or self._settings.volume == 0
        self.current.play_to(progress.position - self.current.track.offset, audible=not silent)
        self.current.starved = progress.flow in (Flow.STARTING, Flow.STARVED, Flow.FAILED)
        return progress.flow

    def check_output(self) -> bool:
        """Whether a play is sounding, and has somewhere to go."""
        if not (self.current and self._poll_timer):
            return False
        output = self._player.output()
        self._output_muted = output.muted
        if output.lost:
            # It went some time since the last poll, so nothing since then counts as heard.
            self._poll_timer.cancel()
            self._poll_timer, self.current.starved = None, True
            self._player.stop(0)
        if output.lost or output.volume is not None:
            self._on_output(output)
        return not output.lost

    def _stop(self, fade: float | None) -> None:
        if self._poll_timer:
            self.catch_up()
            self._poll_timer.cancel()
            self._poll_timer = None
            self._player.stop(fade)

    def _restart(self, position: float | None = None) -> None:
        was_sounding = self._poll_timer is not None
        self._stop(PAUSE_FADE_SECONDS)
        if self.current and position is not None:
            self.current.position = position
        if was_sounding:
            self.resume()

    def _apply_level(self) -> None:
        left = (
            float("inf") if self.sleep_at is None else self.sleep_at - self._scheduler.monotonic()
        )
        fading = min(max(left / SLEEP_FADE_SECONDS, 0), 1)
        self._player.set_level(0 if self.muted else fading**3)  # Cubic, as a volume slider is.

    def _tick_sleep_timer(self) -> None:
        if self.sleep_at is not None:
            if (left := self.sleep_at - self._scheduler.monotonic()) > 0:
                wait = max(left - SLEEP_FADE_SECONDS, 0.1)
                self._sleep_timer = self._scheduler.later(wait, self._tick_sleep_timer)
            else:
                self.sleep_at = None
                self._stop(PAUSE_FADE_SECONDS)
                self._on_sleep()
        self._apply_level()

    def _cue(self, play: CurrentPlay) -> Cue:
        track, gain = play.track, 0.0
        if self._settings.even_loudness:
            gain = min(TARGET_LUFS - self.loudness(play), MOST_GAIN_DB)
            if level := track.album_level or track.measurement:
                gain = min(gain, CEILING_DB - level.peak)
        fade = self._overlap(track) - START_SECONDS
        start, end = track.offset + play.position, _end_of(track)
        return Cue(track.path, track.recording, start, end and track.offset + end, fade, gain)

    def _overlap(self, track: Track) -> float:
        # An untitled piece was cut at a quiet point, and may run on, as an album's song may.
        fade = self._settings.fade_ms / 1000 if track.title and not track.album_level else 0
        return max(min(fade, track.available / 4), JOIN_SECONDS)

    def _poll_in(self, seconds: float) -> None:
        if self._poll_timer:
            self._poll_timer.cancel()
        self._poll_timer = self._scheduler.later(seconds, self._poll)

    def _poll(self) -> None:
        if not (self.check_output() and (play := self.current)):
            return
        flow, track, now = self.catch_up(), play.track, self._scheduler.monotonic()
        end = _end_of(track)
        left = POLL_SECONDS if end is None else end - self._overlap(track) - play.position
        if flow is Flow.ENDED and end is None:
            left = track.available - play.position - 2
        is_waiting = flow in (Flow.STARTING, Flow.STARVED) and not track.traits.live
        self._waiting_since = (self._waiting_since or now) if is_waiting else None
        patience = OPENING_SECONDS if flow is Flow.STARTING else STALL_SECONDS
        if flow is Flow.FAILED or (flow is Flow.ENDED and left > 1):  # The file gave out early.
            self._on_end(EndReason.ERROR)
        elif left < 0.005 or flow is Flow.ENDED:
            play.starved = False
            play.play_to(end or play.position, audible=not play.muted)
            self._on_end(EndReason.FINISHED if track.has_end else EndReason.STALLED)
        elif self._waiting_since and now - self._waiting_since > patience:
            self._on_end(EndReason.STALLED)
        else:
            near_edge = end is None and track.available - play.position < 1.5 * POLL_SECONDS
            self._poll_in(min(left, 0.1 if near_edge or is_waiting else POLL_SECONDS))


def _end_of(track: Track) -> float | None:
    is_known = track.traits.exact_length or track.measurement or track.ends_early
    return track.last_note if is_known else None
