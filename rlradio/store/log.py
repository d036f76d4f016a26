"""The log: one row a play, committed as it ends."""

from collections.abc import Iterator, Sequence
from datetime import UTC, date, datetime, timedelta
from typing import Any

from sqlalchemy import Connection, Select, literal, select
from sqlalchemy.dialects.sqlite import insert

from rlradio.model import Alternative, Play, fold
from rlradio.store.database import Database
from rlradio.store.tables import channels, decisions, plays, snapshots, weekly_totals

_PLAIN = [name for name in plays.c.keys() if name in Play.__slots__ and name != "started_at"]  # noqa: SIM118
_TALLY = insert(weekly_totals)
_TALLY = _TALLY.on_conflict_do_update(
    list(weekly_totals.primary_key),
    set_={name: weekly_totals.c[name] + _TALLY.excluded[name] for name in ("plays", "heard")},
)


class Log:
    def __init__(self, database: Database) -> None:
        self._database = database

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

    def has(self, play: Play) -> bool:
        """Among the latest thousand."""
        latest = select(plays.c.play_id).order_by(plays.c.id.desc()).limit(1000)
        with self._database.reading() as connection:
            return play.play_id in connection.scalars(latest).all()

    def retract(self, play: Play, end_reason: str) -> None:
        """Take a recent play's reward away, as if it had been no verdict."""
        its = select(plays.c.id, plays.c.reward, plays.c.forgotten).filter_by(play_id=play.play_id)
        with self._database.writing() as connection:
            row = connection.execute(its.order_by(plays.c.id.desc()).limit(1)).first()
            if row is None:
                return
            changing = plays.update().where(plays.c.id == row.id)
            connection.execute(changing.values(reward=None, end_reason=end_reason))
            if row.reward is not None and not row.forgotten:
                _tally(connection, [play], -1)
                stale = (snapshots.c.listener == play.listener) & (snapshots.c.last_play >= row.id)
                connection.execute(snapshots.delete().where(stale))

    def plays(
        self, listener: str | None = None, since: date | None = None, until: date | None = None
    ) -> Iterator[Play]:
        """In the order played. Both dates count, and are days on the listener's own clock."""
        query = select_plays(alternatives=True)
        local_time = plays.c.started_at + 60 * plays.c.utc_offset
        if listener:
            query = query.where(plays.c.listener == listener)
        if since:
            query = query.where(local_time >= _midnight(since))
        if until:
            query = query.where(local_time < _midnight(until) + 86_400)
        with self._database.reading() as connection:
            yield from map(as_play, connection.execute(query))


def select_plays(*, alternatives: bool) -> Select[Any]:
    """Rows for `as_play`, oldest first. Learning does without the bulky alternatives."""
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
            day = (play.started_at + timedelta(minutes=play.utc_offset)).date()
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


def _midnight(day: date) -> float:
    return datetime(day.year, day.month, day.day, tzinfo=UTC).timestamp()
