"""The loop: choose, play, observe, log. Every method runs on the scheduler's thread."""

from collections.abc import Callable

from rlradio.errors import RadioError
from rlradio.model import EndReason, Play
from rlradio.paths import Paths
from rlradio.playback.player import Output, Player
from rlradio.radio.deck import Deck
from rlradio.radio.hearing import Hearing
from rlradio.radio.memory import Memory
from rlradio.radio.notices import Notices
from rlradio.radio.programme import Programme
from rlradio.radio.rules import Rules
from rlradio.radio.setup import Setup
from rlradio.radio.stocking import Stocking
from rlradio.radio.writer import Writer
from rlradio.scheduler import Scheduler, Timer
from rlradio.shelf import refill
from rlradio.shelf.shelf import Shelf
from rlradio.shelf.sources import Sources
from rlradio.shelf.supply import Supply
from rlradio.shelf.track import Track
from rlradio.sources.reception import Condition
from rlradio.store import Store

GRACE_SECONDS = 0.7
"""How long silence may wait for a folder's first file to be measured, to start at its true gain."""


class Loop:
    def __init__(
        self,
        paths: Paths,
        store: Store,
        player: Player,
        scheduler: Scheduler,
        *,
        rules: Rules,
        sources: Sources,
        on_change: Callable[[], None],
    ) -> None:
        self.store, self.rules, self.scheduler, self._on_change = store, rules, scheduler, on_change
        self.paused = self.asks_for_sliders = self._closed = False
        self._started = self._settling = self._awaits_output = self._asks_each_session = False
        self._switched = False
        self.sleep_at_close: float | None = None
        self._tick: Timer | None = None
        self.skipped: tuple[Hearing, Play | None] | None = None
        self.notices = Notices(self._changed)
        writer = Writer(store.database, scheduler, self.notices)
        self.setup = Setup(paths, store, writer, scheduler, self.notices, rules)
        self.memory = Memory(store, writer, scheduler, self.notices, rules)
        self.shelf = Shelf(paths.shelf)
        self.shelf.load()
        self.notices.set("shelf", self.shelf.trouble)
        self.supply = Supply(self.shelf, scheduler, sources, self.setup.taboo, self._supplied)
        self.stocking = Stocking(self.supply, self.setup, store, writer, scheduler)
        self.programme = Programme(
            self.supply, self.setup, self.memory, scheduler, self.notices, rules
        )
        self.deck = Deck(
            player,
            scheduler,
            settings=lambda: self.setup.settings,
            usual_loudness=self.supply.notes.usual_loudness,
            on_end=self._ended,
            on_output=self._output_changed,
            on_sleep=self._hold,
        )
        self.setup.load_taboo()
        self._load()

    def start(self, *, ask_for_sliders: bool = False) -> None:
        self._started, self._asks_each_session = True, ask_for_sliders
        self.stocking.refill(None, paused=self.paused)
        self._settle()

    def close(self) -> None:
        self._leave(EndReason.QUIT)
        self._closed = True
        self.sleep_at_close = self.deck.sleep_at
        self.deck.set_sleep(None)
        self.setup.save()
        self.supply.lines.close()
        self.supply.notes.save()
        self.stocking.save()
        self.memory.close()

    def _hold(self) -> None:
        self.paused, self._awaits_output = True, False
        self.deck.halt(pausing=True)
        self._changed()

    def _play_on(self) -> None:
        self.paused = self._awaits_output = False
        self.notices.set("output", "")
        if (hearing := self.deck.hearing) and not self.deck.sounding:
            self.programme.note_sound()
            self.deck.play(hearing)

    def _ended(self, end: EndReason) -> None:
        hearing = self.deck.hearing
        assert hearing
        if end is EndReason.ERROR:
            name = hearing.track.title or hearing.track.station_name
            self.notices.set("track", f"“{name}” could not be played, and was passed over.")
            self.supply.reject(hearing.track)
            self.shelf.discard_missing()
        if hearing.by_hand and self.supply.lines.by_hand:
            self._switch(end, self._live)
        else:
            self._move_on(end)

    def _move_on(self, end: EndReason, *, stay_paused: bool = False) -> None:
        last = self.deck.hearing

        def following() -> Hearing | None:
            if last and end is EndReason.FINISHED and (after := self.programme.follow(last)):
                # One gain for a whole work, and for a stream that runs on.
                same = after.track.runs_on or not after.run
                after.loudness = self.deck.loudness(last) if same else None
                return after
            # The data saver's few whole tracks are kept for Next, and for the next launch.
            sparing = end is EndReason.FINISHED and self.stocking.saving_data
            chosen = self._choose(refill.SAVER_RESERVE if sparing else 0)
            return chosen or (self._stopgap(last) if end is EndReason.SKIPPED else None)

        if stay_paused and self.paused:
            self._leave(end)
        else:
            self._switch(end, following)

    def _choose(self, reserve: int = 0) -> Hearing | None:
        self.programme.end_stale_session()
        if self._asks_each_session and not self.programme.session:
            self.asks_for_sliders = True
        return None if self.asks_for_sliders else self.programme.choose(reserve)

    def _stopgap(self, last: Hearing | None) -> Hearing | None:
        """Rather than silence, go on with what was skipped, if something else is on its way."""
        coming = any(line.works for line in self.supply.lines.all())
        coming |= any(feed.busy for feed in self.supply.feeds.values())
        if not (last and coming and last.track in self.shelf) or self.asks_for_sliders:
            return None
        if last.track.channel not in self.setup.playable:
            return None
        hearing = self.programme.hearing(last.track, "")
        self.programme.rejoin(hearing)
        return hearing

    def _live(self) -> Hearing | None:
        if not self.supply.live:
            return None
        hearing = self.programme.hearing(self.supply.live.pop(0), "Live and uncut, until Next.")
        hearing.by_hand = True
        return hearing

    def _leave(self, end: EndReason) -> None:
        self._switch(end, lambda: None, unpause=False)

    def _switch(
        self, end: EndReason, following: Callable[[], Hearing | None], *, unpause: bool = True
    ) -> None:
        """End what is playing and start what follows. The disk waits until there is sound."""
        last, play = self.deck.hearing, None
        if last:
            self.deck.halt(ended=end is EndReason.FINISHED)
            last.track.catch_up()
            play = self.programme.conclude(last, end)
            if not (last.stopgap and end is EndReason.SWITCHED):
                self.skipped = (last, play) if end is EndReason.SKIPPED else None
        self.deck.hearing = hearing = following()
        if hearing:
            self._play_on()
            self.shelf.take(hearing.track, self.scheduler.now())
            self.setup.taboo.note(hearing.track.key, self.scheduler.now())
        elif unpause:
            self.paused = False
        self.shelf.use({each.track for each in (hearing, self.skipped and self.skipped[0]) if each})
        if play:
            self.memory.commit(play)
        if last or hearing:
            self._switched = True
            self._changed()

    def _untune(self) -> None:
        self.supply.lines.tune(None)
        while self.supply.live:
            self.shelf.discard(self.supply.live.pop())

    def _change_listener(self, guest: bool) -> None:
        self._leave(EndReason.SWITCHED)
        self._untune()
        self.setup.save()
        self.setup.guest, self.skipped = guest, None
        self._load()
        self.setup.load_taboo()
        self.programme.session = ""

    def _load(self) -> None:
        self.setup.load(self._channels_in_hand())
        try:
            self._serve(self.rules.agent or self.setup.settings.agent)
        except RadioError as error:
            if self.rules.agent:
                raise
            self._serve("adaptive")
            self.notices.set("agent", f"{error} The adaptive agent is choosing instead.")
        self._apply_settings()

    def _serve(self, agent: str) -> None:
        self.memory.serve(None if self.setup.guest else self.setup.listener.id, agent)

    def _channels_in_hand(self) -> set[str]:
        tuned = self.supply.lines.by_hand
        return {track.channel for track in self.shelf} | {tuned.channel if tuned else ""}

    def _apply_settings(self) -> None:
        self.stocking.use_channels()
        if self.deck.player.set_device(self.setup.settings.output_device) and self.deck.sounding:
            self.deck.halt(pausing=True)
            self._play_on()
        self.deck.retune()
        self._changed()

    def _output_changed(self, output: Output) -> None:
        if output.lost:
            self._hold()
            self._awaits_output = not output.unplugged
            self.notices.set("output", "The sound device is gone. Connect one, then press Play.")
        elif not self.deck.muted and self.deck.sleep_at is None:
            self.setup.change({"volume": output.volume})
            self._changed()

    def _supplied(self, track: Track | None) -> None:
        if self._closed:
            return
        if track:
            self.programme.review(track)
            hearing = self.deck.hearing
            if hearing and hearing.track is track:
                if track.not_music and not hearing.by_hand:
                    self._move_on(EndReason.NOT_MUSIC, stay_paused=True)
                else:
                    self.deck.retune()
        self._changed()

    def _changed(self) -> None:
        if not self._settling:
            self._settling = True
            self.scheduler.post(self._settle)

    def _settle(self) -> None:
        """Do whatever is due, tell the faces, and look again when something next could be."""
        if self._closed:
            return
        self._settling = True
        try:
            if self._started:
                self._keep_playing()
                if self._switched:
                    self._switched = False
                    self.stocking.note_wishes(self.programme.wishes())
                    self.stocking.save_places()
                self.stocking.refill(self.deck.track, paused=self.paused)
        finally:
            self._settling = False
            self._look_again()
        self._on_change()

    def _keep_playing(self) -> None:
        hearing, tuned = self.deck.hearing, self.supply.lines.by_hand
        if self._awaits_output and self.deck.player.output_is_back():
            self._play_on()
        if self.deck.sounding:
            self.programme.note_sound()
        if tuned and (
            self.stocking.capped or (tuned.trouble and tuned.trouble.condition is Condition.DEAD)
        ):
            cause = tuned.trouble.detail if tuned.trouble else "Today's data is used up."
            self.notices.set("tuning", f"{tuned.station.name} cannot be played. {cause}")
            self._untune()
            tuned = None
        if self.paused:
            if tuned and self.programme.is_stale:  # Nobody is coming back soon to what it sends.
                self.supply.lines.hang_up(tuned)
            return
        if tuned:
            if not tuned.receiver:
                self.supply.lines.tune(tuned.station, tuned.channel)
            live = self.supply.live
            on_it = hearing and hearing.by_hand and hearing.track.station_name == tuned.station.name
            if live and not on_it and live[0].available > 1:
                self._switch(EndReason.TUNED, self._live)
        elif hearing is None:
            if not self._is_measuring():
                self._switch(EndReason.SWITCHED, self._choose)
        elif (hearing.stopgap or hearing.track.sounds_spoken) and any(
            track.reached is None and not track.sounds_spoken for track in self.programme.offered()
        ):
            self._switch(
                EndReason.SWITCHED if hearing.stopgap else EndReason.NOT_MUSIC, self._choose
            )

    def _is_measuring(self) -> bool:
        offered, now = self.programme.offered(), self.scheduler.now()
        unmeasured = [t for t in offered if t.in_folder and not t.measurement]
        return bool(unmeasured) and all(0 <= now - t.arrived_at < GRACE_SECONDS for t in offered)

    def _look_again(self) -> None:
        """Most changes announce themselves. This is for audio arriving, and for time passing."""
        hearing, lines = self.deck.hearing, self.supply.lines
        is_tuned = lines.by_hand and lines.by_hand.receiver
        eager = not self.paused and (hearing is None or hearing.stopgap or bool(self.supply.live))
        if eager and any(t.recording or t.in_folder for t in (*self.shelf, *self.supply.live)):
            seconds = 0.1
        elif self._awaits_output or is_tuned or self.supply.is_sampling:
            seconds = 1.0
        else:
            seconds = 10.0 if self.deck.sounding or eager or lines.any_open else 60.0
        if self._tick:
            self._tick.cancel()
        self._tick = self.scheduler.later(seconds, self._settle)
