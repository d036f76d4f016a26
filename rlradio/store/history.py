"""Views of the log for people: pages of past plays, and totals for the Taste tab."""

from dataclasses import dataclass
from datetime import date

from sqlalchemy import func, or_, select

from rlradio.model import fold
from rlradio.store.database import Database
from rlradio.store.tables import channels, imported_plays, plays, weekly_totals

KNOWN_ARTISTS = 3000


@dataclass(frozen=True, slots=True)
class PastRow:
    number: int
    started_at: float
    """Seconds since 1970."""
    channel_id: str
    channel: str
    colour: int
    artist: str
    title: str
    track_id: str
    length_s: float
    listened_s: float
    fraction: float
    end_reason: str
    reward: int | None


@dataclass(frozen=True, slots=True)
class Total:
    """The verdicts of one week on one channel, that came after one other ("" if none)."""

    week: date
    channel: str
    after: str
    plays: int
    heard: float
    """The sum of their fractions."""


class PlayHistory:
    def __init__(self, database: Database) -> None:
        self._database = database

    def page(
        self, listener: str, *, search: str = "", before: int | None = None, limit: int = 200
    ) -> list[PastRow]:
        """The newest plays numbered below `before` that have every word of `search` in their
        artist, title or channel."""
        query = (
            select(
                *plays.c["id", "started_at", "channel_id"],
                *channels.c["name", "position"],
                *plays.c["artist", "title", "track_id", "length_s", "listened_s", "fraction"],
                *plays.c["end_reason", "reward"],
            )
            .join(channels)
            .where(plays.c.listener == listener)
        )
        if before is not None:
            query = query.where(plays.c.id < before)
        with self._database.reading() as connection:
            if words := fold(search).split()[:10]:
                played = select(weekly_totals.c.channel).filter_by(listener=listener)
                named = select(channels.c.id, channels.c.name).where(channels.c.id.in_(played))
                names = {id_: fold(name) for id_, name in connection.execute(named)}
            for word in words:
                matching = [id_ for id_, name in names.items() if word in name]
                in_track = func.instr(plays.c.searchable, word) > 0
                query = query.where(or_(in_track, plays.c.channel_id.in_(matching)))
            rows = connection.execute(query.order_by(plays.c.id.desc()).limit(limit))
            return [PastRow(*row) for row in rows]

    def known_songs(self) -> dict[str, set[str]]:
        """Up to two titles for each of the artists most heard here, by anyone, all folded. An
        artist from another player's history is beyond doubt, and has the title ""."""
        latest = select(plays.c.artist, plays.c.title).order_by(plays.c.id.desc())
        known: dict[str, set[str]] = {}
        with self._database.reading() as connection:
            for table in (latest.limit(4 * KNOWN_ARTISTS).subquery(), imported_plays):
                artist, title = table.c.artist, table.c.title
                query = select(artist, func.min(title), func.max(title)).group_by(artist)
                query = query.order_by(func.count().desc()).limit(KNOWN_ARTISTS)
                for name, *titles in connection.execute(query):
                    titles = [""] if table is imported_plays else titles
                    known.setdefault(fold(name), set()).update(map(fold, titles))
        return known

    def totals(self, listener: str, since: date) -> list[Total]:
        query = select(*weekly_totals.c["week", "channel", "after", "plays", "heard"]).where(
            weekly_totals.c.listener == listener,
            weekly_totals.c.week >= since.isoformat(),
            weekly_totals.c.plays > 0,
        )
        with self._database.reading() as connection:
            rows = connection.execute(query)
            return [Total(date.fromisoformat(week), *rest) for week, *rest in rows]
