"""What an agent is taught from: the log, imported plays, and snapshots that spare rereading."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from msgspec.json import Decoder, decode
from sqlalchemy import Text, bindparam, select, type_coerce
from sqlalchemy.dialects.sqlite import insert

from rlradio.model import Lesson
from rlradio.store.database import Database
from rlradio.store.library import erase_library_plays
from rlradio.store.tables import decisions, imported_plays, plays, snapshots, weekly_totals

if TYPE_CHECKING:
    from rlradio.sources.history import History, PastPlay

SNAPSHOTS_KEPT = 2
"""Taking a verdict back can spoil the newest, and the one before then spares a whole rebuild."""


@dataclass(frozen=True, slots=True)
class Snapshot:
    last_play: int
    session: str
    learned: str
    """As JSON."""


class LessonBook:
    def __init__(self, database: Database) -> None:
        self._database = database

    def plays(self, listener: str, phase: str, after: int, last: int) -> Iterator[Lesson]:
        """Those not forgotten, whose numbers are above `after` and at most `last`."""
        texts = (type_coerce(column, Text) for column in decisions.c["sliders", "features"])
        query = select(*texts, *plays.c[Lesson._fields[2:]]).where(
            plays.c.id == decisions.c.play,
            plays.c.listener == listener,
            plays.c.phase == phase,
            plays.c.id.between(after + 1, last),
            ~plays.c.forgotten,
        )
        as_sliders = lru_cache(maxsize=1)(decode)  # They seldom change from one play to the next.
        as_features = Decoder(tuple[float, ...] | None).decode
        with self._database.reading() as connection:
            for sliders, features, *rest in connection.execute(query.order_by(plays.c.id)):
                yield Lesson._make((as_sliders(sliders), as_features(features or "null"), *rest))

    def imported(self, listener: str) -> Iterator[tuple[str, str, float]]:
        """Artist, title and fraction heard, oldest first."""
        query = (
            select(*imported_plays.c["artist", "title", "fraction"])
            .where(imported_plays.c.listener == listener, imported_plays.c.fraction.is_not(None))
            .order_by(imported_plays.c.ended_at, imported_plays.c.key)
        )
        with self._database.reading() as connection:
            yield from map(tuple, connection.execute(query))

    def import_history(self, listener: str, history: "History") -> int:
        """Store another player's history, and return how many plays were new."""
        with self._database.writing() as connection:
            twins = self._twins(listener, history)
            # Of two services' records of one play, the one that says how long it lasted is kept.
            vague = {new.key for new, _ in twins if new.seconds is None}
            replaced = [{"gone": old.key} for new, old in twins if new.key not in vague]
            if replaced:
                its = imported_plays.delete().filter_by(listener=listener, key=bindparam("gone"))
                connection.execute(its, replaced)
            wanted = [play for play in history.plays if play.key not in vague]
            return self._add(listener, wanted, history.interrupted) - len(replaced)

    def _twins(self, listener: str, history: "History") -> list[tuple["PastPlay", Any]]:
        """Each new play that is stored already from another service, with its row."""
        from rlradio.sources.history.overlap import same_plays

        columns = (
            *imported_plays.c["key", "artist", "title"],
            imported_plays.c.ended_at.label("ended"),
        )
        with self._database.reading() as connection:
            rows = connection.execute(select(*columns).filter_by(listener=listener)).all()
        stored, given = {row.key for row in rows}, {play.key for play in history.plays}
        others: Iterator[Any] = (row for row in rows if row.key not in given)
        return same_plays((play for play in history.plays if play.key not in stored), others)

    def _add(self, listener: str, past: Sequence["PastPlay"], interrupted: Collection[str]) -> int:
        rows = [
            {"key": p.key, "ended_at": p.ended}
            | {"listener": listener, "artist": p.artist, "title": p.title, "fraction": p.fraction}
            for p in past
        ]
        # Plays cut short by a logout or an error are kept blank, or a less detailed export of
        # the same plays would bring them in as skips.
        blank = {"listener": listener, "ended_at": 0, "artist": "", "title": "", "fraction": None}
        blanks = [blank | {"key": key} for key in interrupted]
        with self._database.writing() as connection:
            adding = insert(imported_plays)
            if blanks:
                connection.execute(adding.prefix_with("OR REPLACE"), blanks)
            added = (
                connection.execute(adding.on_conflict_do_nothing(), rows).rowcount if rows else 0
            )
            self.drop_snapshots(listener)
            return added

    def forget(self, listener: str, channel: str | None = None) -> None:
        """Stop learning from the plays so far of one channel, or of all. The log keeps them."""
        forgetting = plays.update().filter_by(listener=listener).values(forgotten=True)
        totals = weekly_totals.delete().filter_by(listener=listener)
        with self._database.writing() as connection:
            if channel is None:
                connection.execute(imported_plays.delete().filter_by(listener=listener))
                erase_library_plays(self._database, listener)
            else:
                forgetting = forgetting.filter_by(channel_id=channel)
                totals = totals.filter_by(channel=channel)
            connection.execute(forgetting)
            connection.execute(totals)
            self.drop_snapshots(listener)

    def drop_snapshots(self, listener: str) -> None:
        with self._database.writing() as connection:
            connection.execute(snapshots.delete().filter_by(listener=listener))

    def snapshot(self, listener: str, learner: str) -> Snapshot | None:
        query = select(snapshots).filter_by(listener=listener, learner=learner)
        with self._database.reading() as connection:
            row = connection.execute(query.order_by(snapshots.c.last_play.desc()).limit(1)).first()
        return None if row is None else Snapshot(row.last_play, row.session, row.learned)

    def keep_snapshot(self, listener: str, learner: str, snapshot: Snapshot) -> None:
        row = (listener, learner, snapshot.last_play, snapshot.session, snapshot.learned)
        its = {"listener": listener, "learner": learner}
        newest = (
            select(snapshots.c.last_play).filter_by(**its).order_by(snapshots.c.last_play.desc())
        )
        older = snapshots.c.last_play.not_in(newest.limit(SNAPSHOTS_KEPT))
        with self._database.writing() as connection:
            connection.execute(snapshots.insert().prefix_with("OR REPLACE").values(row))
            connection.execute(snapshots.delete().filter_by(**its).where(older))
