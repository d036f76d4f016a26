"""The log: one row a play, committed as it ends."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from typing import Any

from sqlalchemy import Connection, LargeBinary, Row, Select, cast, func, literal, select
from sqlalchemy.dialects.sqlite import insert

from rlradio.model import Alternative, Play, fold
from rlradio.store.database import Database, OwnerGone
from rlradio.store.held import HeldPlays
from rlradio.store.tables import channels, decisions, plays, snapshots, weekly_totals

_PLAIN = [name for name in plays.c.keys() if name in Play.__slots__ and name != "started_at"]  # noqa: SIM118
_TALLY = insert(weekly_totals)
_TALLY = _TALLY.on_conflict_do_update(
    list(weekly_totals.primary_key),
    set_={name: weekly_totals.c[name] + _TALLY.excluded[name] for name in ("plays", "heard")},
)


class Log:
    def __init__(self, database: Database) -> None:
        self._database, self._held = database, HeldPlays(database.path)

    def append(self, *ended: Play) -> int:
        """Store plays in one transaction, and return the number of the last."""
        rows = [
            {name: getattr(play, name) for name in _PLAIN}
            | {
                "started_at": play.started_at.timestamp(),
                "searchable": fold(f"{play.artist} {play.title}"),
                "forgotten": False,
            }
            for play in ended
        ]
        adding = plays.insert().returning(plays.c.id, sort_by_parameter_order=True)
        with self._database.writing() as connection:
            numbers: Sequence[int] = connection.scalars(adding, rows).all()
            connection.execute(decisions.insert(), list(map(_decision, numbers, ended)))
            _tally(connection, ended, 1)
            return numbers[-1]

    def save(self, play: Play) -> None:
        """Store a play that may be here already, with another reward, end or features."""
        with self._database.writing() as connection:
            if (row := _row_of(connection, play)) is None:
                self.append(play)
                return
            changing = plays.update().filter_by(id=row.id)
            connection.execute(changing.values(reward=play.reward, end_reason=play.end_reason))
            changing = decisions.update().filter_by(play=row.id)
            connection.execute(changing.values(features=play.features))
            if row.reward is not None and not row.forgotten:
                _tally(connection, [replace(play, reward=row.reward)], -1)
                _tally(connection, [play], 1)
                stale = (snapshots.c.listener == play.listener) & (snapshots.c.last_play >= row.id)
                connection.execute(snapshots.delete().where(stale))

    def save_held(self) -> None:
        """Log the plays that a radio had to leave in its file. Only while none is running."""
        if held := self._held.plays():
            for play in held:
                with suppress(OwnerGone):
                    self.save(play)
            self._held.keep([])

    def last_number(self) -> int:
        with self._database.reading() as connection:
            return connection.scalar(select(func.max(plays.c.id))) or 0

    def plays(
        self,
        listener: str | None = None,
        since: date | None = None,
        until: date | None = None,
        *,
        alternatives: bool = True,
    ) -> Iterator[Play]:
        """In the order played, with those that are held back. Both dates count, and are days on
        the listener's own clock. Without the bulky `alternatives` it is several times faster."""
        held = self.held(listener, since, until)
        query = _narrowed(select_plays(alternatives=alternatives), listener, since, until)
        with self._database.reading() as connection:
            for play in map(as_play, connection.execute(query)):
                yield held.pop(play.play_id, play)
        yield from held.values()

    def held(self, listener: str | None, since: date | None, until: date | None) -> dict[str, Play]:
        """By id. Each is missing from the database, or corrects the row there."""
        return {
            play.play_id: play
            for play in self._held.plays()
            if listener in (None, play.listener)
            and (since or date.min) <= _local_day(play) <= (until or date.max)
        }

    def columns(
        self, listener: str | None, since: date | None, until: date | None
    ) -> Iterator[dict[str, list[Any]]]:
        """The database's rows for an export: in batches, by the fields of `Play`, and as stored.
        Times are Unix seconds, flags are numbers, and what is nested is JSON in bytes."""
        nested = decisions.c["state", "sliders", "features", "alternatives"]
        query = select_plays().with_only_columns(
            channels.c.name.label("channel"),
            *decisions.c["freedom", "chosen"],
            *plays.c[("started_at", *_PLAIN)],
            *(cast(each, LargeBinary).label(each.name) for each in nested),
        )
        with self._database.reading() as connection:
            result = connection.execute(_narrowed(query, listener, since, until))
            # The driver's own rows: SQLAlchemy's would double the time that they take.
            while rows := result.cursor.fetchmany(200):
                yield dict(zip(result.keys(), map(list, zip(*rows, strict=True)), strict=True))


def _narrowed(
    query: Select[Any], listener: str | None, since: date | None, until: date | None
) -> Select[Any]:
    local_time = plays.c.started_at + 60 * plays.c.utc_offset
    if listener:
        query = query.where(plays.c.listener == listener)
    if since:
        query = query.where(local_time >= _midnight(since))
    if until:
        query = query.where(local_time < _midnight(until) + 86_400)
    return query


def select_plays(*, alternatives: bool = True) -> Select[Any]:
    """Rows for `as_play`, oldest first."""
    return (
        select(
            plays.c.id,
            plays.c.started_at,
            channels.c.name,
            *decisions.c["state", "sliders", "features", "freedom", "chosen"],
            decisions.c.alternatives if alternatives else literal(""),
            *(plays.c[name] for name in _PLAIN),
        )
        .select_from(plays.join(decisions).join(channels))
        .order_by(plays.c.id)
    )


def as_play(row: Sequence[Any]) -> Play:
    _, started_at, channel, state, sliders, features, freedom, chosen, offered, *plain = row
    return Play(
        started_at=datetime.fromtimestamp(started_at, UTC),
        channel=channel,
        state=tuple(map(tuple, state)),
        sliders=sliders,
        features=features and tuple(features),
        freedom=freedom,
        chosen=chosen,
        alternatives=tuple(
            Alternative(channel, chance, artist, title, sound and tuple(sound))
            for channel, chance, artist, title, sound in offered
        ),
        **dict(zip(_PLAIN, plain, strict=True)),
    )


def _decision(number: int, play: Play) -> dict[str, object]:
    return {
        "play": number,
        "state": play.state,
        "sliders": dict(play.sliders),
        "features": play.features,
        "freedom": play.freedom,
        "chosen": play.chosen,
        "alternatives": [
            (each.channel, each.probability, each.artist, each.title, each.features)
            for each in play.alternatives
        ],
    }


def _tally(connection: Connection, ended: Sequence[Play], sign: int) -> None:
    rows = []
    for play in ended:
        if play.reward is not None:
            day = _local_day(play)
            rows.append(
                {
                    "listener": play.listener,
                    "week": (day - timedelta(days=day.weekday())).isoformat(),
                    "channel": play.channel_id,
                    "after": play.state[0][0] if play.state else "",
                    "plays": sign,
                    "heard": sign * play.fraction,
                }
            )
    if rows:
        connection.execute(_TALLY, rows)


def _row_of(connection: Connection, play: Play) -> Row[Any] | None:
    """Searched from the end of the log, where a play that is corrected always is."""
    its = select(*plays.c["id", "reward", "forgotten"]).filter_by(play_id=play.play_id)
    return connection.execute(its.order_by(plays.c.id.desc()).limit(1)).first()


def _local_day(play: Play) -> date:
    return (play.started_at.astimezone(UTC) + timedelta(minutes=play.utc_offset)).date()


def _midnight(day: date) -> float:
    return datetime(day.year, day.month, day.day, tzinfo=UTC).timestamp()
