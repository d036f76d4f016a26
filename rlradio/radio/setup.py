"""Who is listening, and to what: the stored choices that the radio plays by."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from rlradio.errors import RadioError
from rlradio.model import Channel, Mark, shares
from rlradio.paths import Paths
from rlradio.radio.notices import Notices
from rlradio.radio.rules import Rules
from rlradio.radio.taboo import REMEMBERED, Taboo
from rlradio.radio.writer import Writer
from rlradio.scheduler import Scheduler, Timer
from rlradio.settings import Settings, change_settings, checked, load_settings
from rlradio.store import Store

SAVE_AFTER_SECONDS = 0.4
"""A slider that is being dragged is stored once it rests."""


class Setup:
    def __init__(
        self,
        paths: Paths,
        store: Store,
        writer: Writer,
        scheduler: Scheduler,
        notices: Notices,
        rules: Rules,
    ) -> None:
        self._paths, self._store, self._writer = paths, store, writer
        self._scheduler, self._notices, self._rules = scheduler, notices, rules
        self.settings = Settings()
        self.listener = store.listeners.current()
        self.guest = False
        self.sliders: dict[str, float] = {}
        self.channels: dict[str, Channel] = {}
        """Those in use. A long imported list at zero costs nothing."""
        self.taboo = Taboo(scheduler.now)
        self.revision = 0
        self._unsaved_settings: dict[str, object] = {}
        self._unsaved_sliders = False
        self._saving: Timer | None = None

    @property
    def playable(self) -> Collection[str]:
        return self.channels if self._rules.explore_all else self.sliders

    def load(self, also: Collection[str]) -> None:
        """Read everything again, with the channels `also` even if they are at zero."""
        self.save()
        settings, fault = load_settings(self._paths.settings)
        self.settings = replace(settings, **self._unsaved_settings)  # type: ignore[arg-type]
        self._notices.set("settings", fault)
        before, self.listener = self.listener, self._store.listeners.current()
        if self._writer.is_behind and before.id == self.listener.id:
            self.listener = replace(self.listener, sliders=before.sliders)  # Not yet stored.
        if not self.guest:
            self.sliders = self.listener.sliders
        self.load_channels(also)
        if not self.guest and not self._writer.is_behind:
            self.taboo.set_marks(self._store.marks.all(self.listener.id))
        self.revision += 1

    def load_channels(self, also: Collection[str]) -> None:
        channels = self._store.channels
        found = channels.all() if self._rules.explore_all else channels.some({*self.sliders, *also})
        self.channels = {channel.id: channel for channel in found}
        if not self.sliders.keys() <= self.channels.keys():
            self.sliders = shares({c: s for c, s in self.sliders.items() if c in self.channels})

    def load_taboo(self) -> None:
        past = [] if self.guest else self._store.history.page(self.listener.id, limit=REMEMBERED)
        self.taboo.set_played((row.artist, row.title, row.started_at) for row in reversed(past))
        self.taboo.set_marks([] if self.guest else self._store.marks.all(self.listener.id))

    def set_sliders(self, weights: Mapping[str, float]) -> None:
        self.sliders = shares(weights)
        self._unsaved_sliders = not self.guest
        self._save_soon()

    def change(self, changes: Mapping[str, object]) -> None:
        values = {name: checked(name, value) for name, value in changes.items()}
        self.settings = replace(self.settings, **values)
        self._unsaved_settings |= values
        self._save_soon()

    def mark(self, mark: Mark, on: bool) -> None:
        if not mark.key:
            raise RadioError("The station gave no name for it, so it cannot be marked.")
        others = {
            each for each in self.taboo.marks if (each.kind, each.key) != (mark.kind, mark.key)
        }
        self.taboo.set_marks(others | {mark} if on else others)
        if not self.guest:
            listener = self.listener.id
            self._writer.write(lambda: self._store.marks.set(listener, mark, on))

    def save(self) -> None:
        if self._saving:
            self._saving.cancel()
        if self._unsaved_sliders:
            self._unsaved_sliders, listener, sliders = False, self.listener.id, self.sliders
            self.listener = replace(self.listener, sliders=sliders)
            listeners = self._store.listeners
            self._writer.write(lambda: listeners.set_sliders(listener, sliders), ("mix", listener))
        if self._unsaved_settings:
            try:
                change_settings(self._paths.settings, **self._unsaved_settings)
            except OSError as error:
                self._notices.set("settings", f"The settings cannot be saved: {error.strerror}.")
            else:
                self._unsaved_settings = {}

    def _save_soon(self) -> None:
        if self._saving:
            self._saving.cancel()
        self._saving = self._scheduler.later(SAVE_AFTER_SECONDS, self.save)
