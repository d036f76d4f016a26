"""Takes the radio from one track to the next."""

from collections.abc import Callable
from functools import partial

from rlradio.errors import RadioError
from rlradio.model import EndReason
from rlradio.radio.current_play import CurrentPlay
from rlradio.radio.live import LiveListening
from rlradio.radio.notices import Notices
from rlradio.radio.playback import Playback
from rlradio.radio.recorder import Recorder
from rlradio.radio.selector import TrackSelector
from rlradio.radio.session import Session
from rlradio.radio.skips import SkipHistory
from rlradio.radio.status import RadioState
from rlradio.radio.steering import Steering
from rlradio.shelf.refill import SAVER_RESERVE
from rlradio.shelf.shelf import Shelf
from rlradio.shelf.supply import Supply
from rlradio.shelf.track import Track

UNHEARD_SECONDS = 15
"""A track that Back interrupts sooner than this goes back on the shelf."""


class Sequencer:
    """Owns the `RadioState`."""

    def __init__(
        self,
        playback: Playback,
        selector: TrackSelector,
        recorder: Recorder,
        live: LiveListening,
        session: Session,
        shelf: Shelf,
        supply: Supply,
        notices: Notices,
        steering: Steering,
        *,
        is_saving_data: Callable[[], bool],
        asks_for_sliders: bool,
        on_switch: Callable[[], None],
    ) -> None:
        self._playback, self._selector, self._recorder = playback, selector, recorder
        self._live, self._session, self._shelf, self._supply = live, session, shelf, supply
        self._notices, self._is_saving_data = notices, is_saving_data
        self._asks_for_sliders, self._on_switch = asks_for_sliders, on_switch
        self.state = RadioState.WAITING
        self._skips, self._steering = SkipHistory(), steering

    @property
    def can_go_back(self) -> bool:
        return self._skips.latest is not None and self._skips.latest in self._shelf

    def next(self) -> None:
        self._playback.check_output()
        current = self._playback.current
        self._take_over()
        self.move_on(
            EndReason.TUNED if current and current.track.traits.live else EndReason.SKIPPED
        )

    def next_of(self, channel: str, *, pressed: bool) -> bool:
        """False if the channel has no song yet. A song that comes later makes no skip."""
        if (track := self._selector.first_of(channel)) is None:
            return False
        self._playback.check_output()
        current = self._playback.current
        is_skip = pressed and not (current and current.track.traits.live)
        self._take_over()
        end = EndReason.SKIPPED if is_skip else EndReason.SWITCHED
        self._switch(end, partial(self._selector.pick, track, "You asked for this channel."))
        return True

    def back(self) -> None:
        if not self.can_go_back:
            raise RadioError("There is no skip to take back.")
        (skipped, play), interrupted = self._skips.pop(), self._playback.current
        again = self._selector.again(skipped)
        self._take_over()
        self._switch(EndReason.BACK, lambda: again)
        was_new = interrupted and not interrupted.joined_midway
        if interrupted and was_new and interrupted.listened < UNHEARD_SECONDS:
            self._recorder.put_back(interrupted.track)
        if play:
            self._recorder.retract(play, EndReason.UNDONE)

    def replay(self, track_id: str) -> None:
        track, current = self._shelf.get(track_id), self._playback.current
        if not (track and track.is_whole):
            raise RadioError("That song is no longer kept, so it cannot be played again.")
        if not (current and current.track is track):
            self._take_over()
            self._switch(
                EndReason.SWITCHED, partial(self._selector.pick, track, "You asked for it.")
            )

    def play_requests(self) -> None:
        self._take_over()
        self._switch(EndReason.SWITCHED, partial(self._selector.requested, past_bans=True))

    def pause(self) -> None:
        if self.state is not RadioState.NEEDS_SLIDERS:
            self.state = RadioState.PAUSED
        self._playback.pause()

    def resume(self) -> None:
        self._unpause()
        if self._playback.current:
            self._session.note_sound()
            self._playback.resume()

    def lose_output(self, *, for_good: bool) -> None:
        self.state = RadioState.PAUSED if for_good else RadioState.NO_OUTPUT
        self._notices.set("output", "The sound device is gone. Connect one, then press Play.")

    def begin_session(self) -> None:
        self._session.open()
        if self.state is RadioState.NEEDS_SLIDERS:
            self.state = RadioState.WAITING

    def end_session(self) -> None:
        """Someone else is about to listen."""
        self._switch(EndReason.SWITCHED)
        self._shelf.drop_requests()
        self._steering.follow(None)
        self._live.stop()
        self._session.end()

    def close(self) -> None:
        self._switch(EndReason.QUIT)
        self.state = RadioState.CLOSED

    def move_on(self, end: EndReason) -> None:
        self._switch(end, partial(self._following, self._playback.current, end))

    def keep_playing(self) -> list[float]:
        """Start a track if there is none, or leave one that only stood in. Answers in how many
        seconds to look again, since audio arrives unannounced."""
        live, current = self._live, self._playback.current
        if self.state is RadioState.PLAYING:
            self._session.note_sound()
        live.keep(open_=not (self.state.is_paused and self._session.is_idle))
        if self.state not in (RadioState.PLAYING, RadioState.WAITING):
            return [1] if self.state is RadioState.NO_OUTPUT or live.is_open else []
        if live.station:
            if live.should_replace(current):
                self.move_on(EndReason.TUNED)
        elif current is None:
            if self._selector.is_nearly_ready():
                return [0.02]
            self.move_on(EndReason.REPLACED)
        elif (current.stopgap or current.track.sounds_spoken) and any(
            track.reached is None and not track.sounds_spoken for track in self._selector.offered()
        ):
            self.move_on(EndReason.REPLACED if current.stopgap else EndReason.NOT_MUSIC)
        current = self._playback.current
        is_eager = current is None or current.stopgap or live.next_piece()
        if is_eager and any(track.recording for track in self._shelf):
            return [0.1]
        return [1 if live.is_open else 10]

    def _unpause(self) -> None:
        self._notices.set("output", "")
        if self.state.is_paused:
            self.state = RadioState.PLAYING if self._playback.current else RadioState.WAITING

    def _take_over(self) -> None:
        """The listener has asked for a track, so neither a pause nor a tuned station holds."""
        self._live.stop()
        self._steering.wait_for("", 0)
        self._unpause()

    def _following(self, last: CurrentPlay | None, end: EndReason) -> CurrentPlay | None:
        selector, is_finished = self._selector, end is EndReason.FINISHED
        if self._live.station and (end is EndReason.TUNED or (last and last.track.traits.live)):
            piece = self._live.next_piece()
            return selector.pick(piece, "Live and uncut, until Next.") if piece else None
        if requested := selector.requested():
            return requested
        if last and is_finished and (after := selector.follow(last, self._playback.loudness(last))):
            return after
        if self._asks_for_sliders and not self._session.is_open:
            self.state = RadioState.NEEDS_SLIDERS
            return None
        if similar := selector.similar(self._steering):
            return similar
        # The data saver's few whole tracks are kept for Next, and for the next launch.
        if chosen := selector.choose(
            SAVER_RESERVE if is_finished and self._is_saving_data() else 0
        ):
            return chosen
        # Rather than silence, go on with what was skipped, if something else is on its way.
        if last and end is EndReason.SKIPPED and selector.may_play(last.track):
            is_coming = any(health.is_busy for health in self._supply.health().values())
            return selector.stopgap(last.track) if is_coming else None
        return None

    def _switch(
        self, end: EndReason, following: Callable[[], CurrentPlay | None] | None = None
    ) -> None:
        """End what is playing and, unless paused, start what follows. The play that ended is
        taught before the choice, and logged after the new track has started or has failed to."""
        last, play = self._playback.end(end), None
        if self.state is RadioState.PLAYING:
            self.state = RadioState.WAITING
        if last:
            self._shelf.refresh()
            play = self._recorder.conclude(last, end, self._supply.notes.usual_seconds(last.track))
            self._check_for_failure(last.track, end)
        if last and end is EndReason.SKIPPED:
            self._skips.push(last, play)
        elif end not in (EndReason.REPLACED, EndReason.SKIPPED, EndReason.BACK):
            self._skips.clear()
        try:
            may_play = not (self.state.is_paused or self.state is RadioState.CLOSED)
            if following and may_play and (new := following()):
                self.state = RadioState.PLAYING
                self._playback.start(new)
                self._recorder.begin(new.track)
                if not new.track.traits.requested:
                    self._shelf.drop_requests()
        finally:
            current = self._playback.current
            self._shelf.use(
                {t for t in (current.track if current else None, self._skips.latest) if t}
            )
            if play:
                self._recorder.commit(play)
            if last or current:
                self._on_switch()

    def _check_for_failure(self, track: Track, end: EndReason) -> None:
        if end is EndReason.ERROR:
            name = track.title or track.station_name
            self._notices.set("track", f"“{name}” could not be played, and was passed over.")
            self._shelf.reject(track)
        elif end is EndReason.STALLED and track.has_end:  # It is all there, so its drive hangs.
            self._shelf.check_drive(track)
