"""The radio as the window, MPRIS and the commands see it: all that a listener can ask for."""

from collections.abc import Mapping
from dataclasses import replace

from rlradio.errors import RadioError
from rlradio.model import EndReason, Mark, MarkKind, Station
from rlradio.radio.hearing import Hearing
from rlradio.radio.loop import Loop

UNHEARD_SECONDS = 15
"""A track that Back interrupts sooner than this goes back on the shelf."""


class Radio(Loop):
    """A refusal is a RadioError that says why."""

    # Transport

    def next(self) -> None:
        if self.deck.hearing and self.deck.sounding:
            self.deck.check_output()
        hearing, self.paused = self._touch(), False
        self._untune()
        self._move_on(EndReason.TUNED if hearing and hearing.by_hand else EndReason.SKIPPED)

    def back(self) -> None:
        """Return to the track just skipped, at the same place, and take the skip back."""
        if not self.rules.back:
            raise RadioError("Back is turned off in this study.")
        if not self.can_go_back:
            raise RadioError("There is no skip to take back.")
        assert self.skipped
        (skipped, play), interrupted = self.skipped, self._touch()
        fresh = self.programme.hearing(skipped.track, "Back where you left it.")
        again = replace(skipped, spans=list(skipped.spans), stopgap=False)
        again.play_id, again.started_at = fresh.play_id, fresh.started_at
        if fresh.decision.session == skipped.decision.session:
            again.decision = replace(skipped.decision, reason=fresh.decision.reason)
        else:
            again.decision = fresh.decision
        self._untune()
        self._switch(EndReason.BACK, lambda: again)
        if interrupted and interrupted.listened < UNHEARD_SECONDS and not interrupted.joined_midway:
            interrupted.track.reached = None
            self.setup.taboo.forget(interrupted.track.key)
            self.supply.keep(interrupted.track)
        if play:
            self.programme.retract(play, EndReason.UNDONE)

    @property
    def can_go_back(self) -> bool:
        return bool(self.rules.back and self.skipped and self.skipped[0].track in self.shelf)

    def pause(self) -> None:
        self._touch()
        self._hold()

    def resume(self) -> None:
        self._touch()
        self._play_on()

    def toggle(self) -> None:
        (self.resume if self.paused else self.pause)()

    def seek(self, seconds: float) -> None:
        if not self.rules.seek:
            raise RadioError("Seeking is turned off in this study.")
        if (hearing := self._touch()) and (reach := self.seekable(hearing)):
            self.deck.seek(hearing.origin + min(max(seconds, 0), reach))

    def seekable(self, hearing: Hearing) -> float:
        arrived = hearing.track.available - hearing.origin - 2
        return max(hearing.length or arrived, 0) if self.rules.seek and not hearing.by_hand else 0

    def replay(self, track_id: str) -> None:
        track = self.shelf.get(track_id)
        if not (self.rules.track_choice and track and track.is_whole):
            raise RadioError("That track is no longer on the shelf.")
        self._untune()
        self._switch(EndReason.SWITCHED, lambda: self.programme.hearing(track, "You asked for it."))

    def tune(self, station: Station, channel: str = "") -> None:
        """Play a station live and uncut until Next. What is playing goes on until it answers."""
        if station.is_folder or self.rules.blind:
            raise RadioError("Only a stream can be tuned by hand, and not during a study.")
        if self.stocking.capped:
            raise RadioError("Today's data is used up. Raise the daily cap to tune in.")
        self._untune()
        self.notices.set("tuning", "")
        self.supply.lines.tune(station, channel)
        self.resume()

    # Choices that are stored

    def set_mix(self, weights: Mapping[str, float]) -> None:
        """It counts from the next choice."""
        self._touch()
        self.setup.set_sliders(weights)
        if not self.setup.sliders.keys() <= self.setup.channels.keys():
            self.setup.load_channels(self._channels_in_hand())
            self.stocking.use_channels()

    def confirm_sliders(self) -> None:
        self.asks_for_sliders = False
        self.programme.begin_session()
        self._changed()

    def change_settings(self, **changes: object) -> None:
        self.deck.catch_up()
        if "agent" in changes and not self.rules.agent:
            self._serve(str(changes["agent"]))
        self.setup.change(changes)
        self._touch()
        self._apply_settings()

    def set_muted(self, muted: bool) -> None:
        self.deck.catch_up()
        self._touch()
        self.deck.muted = muted
        self.deck.apply_volume()

    def set_sleep(self, seconds: float | None) -> None:
        self._touch()
        self.deck.set_sleep(seconds)

    def set_metered(self, metered: bool) -> None:
        """No station is contacted until the first call says what kind of connection this is."""
        self.stocking.metered, self.stocking.may_connect = metered, True
        self._changed()

    def take_over_from(self, before: "Radio") -> None:
        """Keep what the listener had set for the moment, when the demo or a study comes or goes."""
        if before.stocking.may_connect:
            self.set_metered(before.stocking.metered)
        self.set_guest(before.setup.guest)
        self.set_muted(before.deck.muted)
        if before.sleep_at_close:
            self.set_sleep(before.sleep_at_close - self.scheduler.monotonic())
        self.paused = before.paused

    def set_guest(self, guest: bool) -> None:
        if guest != self.setup.guest:
            self._change_listener(guest)

    def mark(self, mark: Mark, on: bool) -> None:
        if mark.kind is not MarkKind.LIKE and not self.rules.bans:
            raise RadioError("Bans are turned off in this study.")
        self.setup.mark(mark, on)
        hearing = self._touch()
        if hearing and not hearing.by_hand and self.setup.taboo.is_banned(hearing.track):
            self._move_on(EndReason.BANNED, stay_paused=True)

    def reload(self) -> None:
        """Take up what was changed in the store or the settings file."""
        if self.store.listeners.current().id != self.setup.listener.id:
            self._change_listener(guest=False)
            return
        self.deck.catch_up()
        sliders = self.setup.sliders
        self._load()
        if self.setup.sliders != sliders:
            self._touch()
        track = self.deck.track
        tuned = self.supply.lines.by_hand
        if tuned and tuned.channel and tuned.channel not in self.setup.channels:
            self._untune()
        if track and track.channel and track.channel not in self.setup.channels:
            self._move_on(EndReason.REMOVED, stay_paused=True)

    def relearn(self) -> None:
        self.memory.relearn()
        self._changed()

    def _touch(self) -> Hearing | None:
        """Someone is there."""
        self._changed()
        if self.deck.hearing:
            self.deck.hearing.interacted = True
        return self.deck.hearing
