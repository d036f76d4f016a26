"""Who is listening, and to what: the stored choices that the radio plays by."""

from collections.abc import Callable, Collection, Hashable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from rlradio.artists import mark_for, mark_key, song_key
from rlradio.errors import RadioError
from rlradio.model import LIKED_CHANNEL, Channel, Mark, MarkKind, shares
from rlradio.radio.notices import Notices
from rlradio.scheduler import Scheduler, Timer
from rlradio.settings import Settings, change_settings, checked, load_settings
from rlradio.shelf.track_filter import TrackFilter
from rlradio.store import Store
from rlradio.store.listeners import Listener
from rlradio.store.write_queue import WriteQueue

REMEMBERED = 300
"""Songs that are known to have been heard lately."""


@dataclass(frozen=True, slots=True)
class _Stored:
    settings: Settings
    settings_fault: str
    listener: Listener
    channels: dict[str, Channel]
    missing: set[str]
    """Channels that were asked for, and have been removed."""
    places: dict[int, Any]
    marks: list[Mark]
    played: dict[str, float]


class ListenerProfile:
    """Owns the radio's copy of the settings, channels, sliders, marks and recent songs. A change
    takes effect at once and is stored in the background; a guest's is never stored."""

    def __init__(
        self,
        settings_file: Path,
        store: Store,
        writes: WriteQueue,
        scheduler: Scheduler,
        notices: Notices,
        *,
        guest: bool,
        all_channels: bool,
        also: Collection[str],
    ) -> None:
        self._file, self._store, self._writes = settings_file, store, writes
        self._scheduler, self._notices, self._all_channels = scheduler, notices, all_channels
        self.guest, self.revision = guest, 0
        self.marks: frozenset[Mark] = frozenset()
        self._mark_keys: frozenset[tuple[MarkKind, str]] = frozenset()
        self._played: dict[str, float] = {}
        self._unsaved_settings: dict[str, object] = {}
        self._saving_settings: Timer | None = None
        self._unsaved = {"sliders": 0, "marks": 0}
        """The number of the latest change of each that the store lacks, or 0."""
        self._numbers = count(1)
        stored = _read(settings_file, store, also, all_channels)
        self.listener, self.sliders = stored.listener, stored.listener.sliders
        self._take(stored, afresh=True)

    @property
    def owner(self) -> str:
        """The id of the listener for whom things are kept. Empty for a guest."""
        return "" if self.guest else self.listener.id

    @property
    def playable(self) -> Collection[str]:
        return self.channels if self._all_channels else self.sliders

    @property
    def filter(self) -> TrackFilter:
        return TrackFilter(self._mark_keys, self._played, self._scheduler.now())

    def reload(
        self,
        also: Collection[str],
        *,
        guest: bool | None,
        on_leave: Callable[[], None],
        on_loaded: Callable[[], None],
    ) -> None:
        """Read everything again, with the channels `also` even if they are at zero. If someone
        else is now listening, `on_leave` is called while this is still the old profile."""

        def loaded(stored: _Stored | RadioError) -> None:
            if isinstance(stored, RadioError):
                self._notices.set("profile", str(stored))
                return
            is_another = stored.listener.id != self.listener.id
            is_guest = (self.guest and not is_another) if guest is None else guest
            if afresh := is_another or is_guest != self.guest:
                on_leave()
            self.guest = is_guest
            self._take(stored, afresh=afresh)
            on_loaded()

        wanted = {*also, *self.sliders}
        job = partial(_read, self._file, self._store, wanted, self._all_channels)
        self._writes.after(job, loaded)

    def set_sliders(self, weights: Mapping[str, float]) -> None:
        self.sliders = shares(weights)
        change = partial(self._store.listeners.set_sliders, self.listener.id, self.sliders)
        self._store_change("sliders", change, key=("sliders", self.listener.id))

    def change_settings(self, changes: Mapping[str, object]) -> None:
        values = {name: checked(name, value) for name, value in changes.items()}
        self.settings: Settings = replace(self.settings, **values)
        unsaved = self._unsaved_settings = self._unsaved_settings | values

        def saved(outcome: Settings | RadioError) -> None:
            if isinstance(outcome, RadioError):
                self._notices.set("settings", f"The settings cannot be saved: {outcome}")
            elif self._unsaved_settings is unsaved:
                self._unsaved_settings = {}

        if self._saving_settings:  # A slider that is being dragged must not queue up writes.
            self._saving_settings.cancel()
        job = partial(change_settings, self._file, **unsaved)
        self._saving_settings = self._writes.after(job, saved)

    def set_mark(self, mark: Mark, on: bool) -> None:
        if not mark.key:
            raise RadioError("The station gave no name for it, so it cannot be marked.")
        keys = {mark_key(mark), mark_key(replace(mark, origin=""))}
        replaced = {each for each in self.marks if mark_key(each) in keys}
        self._use_marks([*(self.marks - replaced), *[mark] * on])
        for each, is_on in [*((old, False) for old in replaced - {mark}), (mark, on)]:
            self._store_change(
                "marks", partial(self._store.marks.set, self.listener.id, each, is_on)
            )

    def rename_song(self, old: tuple[str, str], new: tuple[str, str], keep_like: bool) -> None:
        """Move the marks that were made on a song to its new artist and title."""
        for kind in MarkKind:
            was, now = (mark_for(Mark(kind, *names)) for names in (old, new))
            if was in self.marks and now.key and not (keep_like and kind is MarkKind.LIKE):
                self.set_mark(was, on=False)
                self.set_mark(now, on=True)
        old_key, new_key = song_key(*old), song_key(*new)
        self._played = {new_key if key == old_key else key: at for key, at in self._played.items()}

    def note_played(self, key: str, *, heard: bool = True) -> None:
        # A new dictionary each time, because filters that were handed out share the old one.
        played = [pair for pair in self._played.items() if pair[0] != key]
        played += [(key, self._scheduler.now())] if key and heard else []
        self._played = dict(played[-REMEMBERED:])

    def _store_change(self, of: str, change: Callable[[], None], key: Hashable = None) -> None:
        def stored(_: None) -> None:
            if self._unsaved[of] == number:
                self._unsaved[of] = 0

        if not self.guest:
            number = self._unsaved[of] = next(self._numbers)
            self._writes.put(change, key, stored)

    def _use_marks(self, marks: list[Mark]) -> None:
        self.marks = frozenset(marks)
        self._mark_keys = frozenset(map(mark_key, marks))

    def _take(self, stored: _Stored, *, afresh: bool) -> None:
        self.settings = replace(stored.settings, **self._unsaved_settings)  # type: ignore[arg-type]
        self._notices.set("settings", stored.settings_fault)
        self._notices.set("profile", "")
        self.listener, self.places = stored.listener, stored.places
        self.channels: dict[str, Channel] = stored.channels
        """Only those in use, so that a long imported list at zero costs nothing."""
        if afresh:
            self._unsaved = dict.fromkeys(self._unsaved, 0)
            self._played = {} if self.guest else stored.played
            self._use_marks([])
        # What was read may be older than a change that is still on its way to the store.
        if not (self.guest or self._unsaved["sliders"]):
            self.sliders = stored.listener.sliders
        if not (self.guest or self._unsaved["marks"]):
            self._use_marks(stored.marks)
        if stored.missing & self.sliders.keys():
            self.sliders = shares(
                {c: s for c, s in self.sliders.items() if c not in stored.missing}
            )
        self.revision += 1


def _read(settings: Path, store: Store, also: Collection[str], all_channels: bool) -> _Stored:
    listener = store.listeners.current()
    wanted = {*listener.sliders, *also, LIKED_CHANNEL}
    found = {
        c.id: c for c in (store.channels.all() if all_channels else store.channels.some(wanted))
    }
    past = reversed(store.history.page(listener.id, limit=REMEMBERED))
    played = {key: row.started_at for row in past if (key := song_key(row.artist, row.title))}
    return _Stored(
        *load_settings(settings),
        listener=listener,
        channels=found,
        missing=wanted - found.keys(),
        places=store.channels.places(found),
        marks=store.marks.all(listener.id),
        played=played,
    )
