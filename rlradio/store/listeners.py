"""The people who share this radio, each with their own sliders and saved mixes."""

import shutil
import uuid
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

from sqlalchemy import select

from rlradio.errors import RadioError
from rlradio.model import checked_name, shares
from rlradio.paths import listener_folder
from rlradio.store.database import Database
from rlradio.store.held import HeldPlays
from rlradio.store.library import erase_library_plays
from rlradio.store.tables import listeners


@dataclass(frozen=True, slots=True)
class Listener:
    id: str
    name: str
    sliders: dict[str, float]
    """The shares above zero, by channel id."""
    mixes: dict[str, dict[str, float]]
    current: bool


class Listeners:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[Listener]:
        with self._database.reading() as connection:
            rows = connection.execute(select(listeners).order_by(listeners.c.name))
            return [Listener(*row) for row in rows]

    def current(self) -> Listener:
        return max(self.all(), key=lambda listener: listener.current)

    def find(self, name_or_id: str) -> Listener:
        everyone = self.all()
        for listener in everyone:
            if name_or_id.strip().casefold() in (listener.name.casefold(), listener.id):
                return listener
        names = ", ".join(listener.name for listener in everyone)
        raise RadioError(f"There is no listener {name_or_id!r}. The listeners are: {names}.")

    def add(self, name: str, sliders: Mapping[str, float] | None = None) -> Listener:
        """Without `sliders`, they start level on the channels now in use."""
        with self._database.writing() as connection:
            if sliders is None:
                sliders = dict.fromkeys(self.current().sliders, 1)
            new = str(uuid.uuid4())
            row: tuple[object, ...] = (new, self._unused(name), shares(sliders), {}, not self.all())
            connection.execute(listeners.insert().values(row))
            return self.find(new)

    def rename(self, listener: str, name: str) -> None:
        with self._database.writing():
            self._change(listener, name=self._unused(name, but=listener))

    def switch(self, listener: str) -> None:
        with self._database.writing() as connection:
            connection.execute(listeners.update().values(current=listeners.c.id == listener))

    def delete(self, listener: str) -> None:
        """Erase the listener and all their data. The last one leaves a blank successor."""
        with self._database.writing() as connection:
            HeldPlays(self._database.path).erase(listener)
            erase_library_plays(self._database, listener)
            sliders = dict.fromkeys(self.find(listener).sliders, 1)
            connection.execute(listeners.delete().where(listeners.c.id == listener))
            if not self.all():
                self.add("Me", sliders)
            self.switch(self.current().id)
        with suppress(FileNotFoundError):
            shutil.rmtree(listener_folder(self._database.path.parent, listener))
        self._database.erase_deleted()

    def set_sliders(self, listener: str, sliders: Mapping[str, float]) -> None:
        self._change(listener, sliders=shares(sliders))

    def save_mix(self, listener: str, name: str, sliders: Mapping[str, float]) -> None:
        name = checked_name(name, "mix")
        with self._database.writing():
            self._change(listener, mixes=self._mixes_but(listener, name) | {name: shares(sliders)})

    def delete_mix(self, listener: str, name: str) -> None:
        with self._database.writing():
            self.mix(listener, name)
            self._change(listener, mixes=self._mixes_but(listener, name))

    def mix(self, listener: str, name: str) -> dict[str, float]:
        mixes = self.find(listener).mixes
        for saved, sliders in mixes.items():
            if saved.casefold() == name.casefold():
                return sliders
        raise RadioError(f"There is no saved mix {name!r}. Saved: {', '.join(mixes) or 'none'}.")

    def _mixes_but(self, listener: str, name: str) -> dict[str, dict[str, float]]:
        mixes = self.find(listener).mixes
        return {saved: mix for saved, mix in mixes.items() if saved.casefold() != name.casefold()}

    def _unused(self, name: str, but: str = "") -> str:
        name = checked_name(name, "listener")
        if any(each.name.casefold() == name.casefold() and each.id != but for each in self.all()):
            raise RadioError(f"There is already a listener named {name!r}.")
        return name

    def _change(self, listener: str, **values: object) -> None:
        with self._database.writing() as connection:
            connection.execute(listeners.update().where(listeners.c.id == listener).values(values))
