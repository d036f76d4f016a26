"""Likes and bans."""

from sqlalchemy import select

from rlradio.model import Mark, MarkKind
from rlradio.store.database import Database
from rlradio.store.tables import marks


class Marks:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self, listener: str) -> list[Mark]:
        query = select(*marks.c["kind", "artist", "title", "origin"]).filter_by(listener=listener)
        with self._database.reading() as connection:
            rows = connection.execute(query)
            return [Mark(MarkKind(kind), *names) for kind, *names in rows]

    def set(self, listener: str, mark: Mark, on: bool) -> None:
        its = {"listener": listener, "kind": mark.kind.value, "key": mark.key}
        with self._database.writing() as connection:
            connection.execute(marks.delete().filter_by(**its))
            if on:
                connection.execute(
                    marks.insert(),
                    its | {"artist": mark.artist, "title": mark.title, "origin": mark.origin},
                )
