"""The schema. Change it only together with a migration."""

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Float,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
)

metadata = MetaData()


def _owner(*, key: bool = True) -> Column[str]:
    """Deleting a listener deletes every row that has this column."""
    owner = ForeignKey("listeners.id", ondelete="CASCADE")
    return Column("listener", Text, owner, primary_key=key, nullable=False)


listeners = Table(
    "listeners",
    metadata,
    Column("id", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("sliders", JSON, nullable=False),
    Column("mixes", JSON, nullable=False),
    Column("current", Boolean, nullable=False),
)

# A removed channel keeps its row, so that the log stays readable.
channels = Table(
    "channels",
    metadata,
    Column("id", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("position", Integer, nullable=False),
    Column("talk", Boolean, nullable=False),
    Column("tag", Text, nullable=False),
    Column("removed", Boolean, nullable=False),
)

stations = Table(
    "stations",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("channel", Text, ForeignKey("channels.id"), nullable=False, index=True),
    Column("name", Text, nullable=False),
    Column("mirrors", JSON, nullable=False),
    Column("encoding", Text),
    Column("place", JSON),
    Column("logo", Text, nullable=False, server_default=""),
    Column("public_only", Boolean, nullable=False, server_default="0"),
    Column("kbps", Integer, nullable=False, server_default="0"),
    Column("standing", Text, nullable=False, server_default="pinned"),
    Column("talk", Boolean, nullable=False, server_default="0"),
    Column("swap_names", Boolean),
    Column("shuffle", Boolean, nullable=False, server_default="0"),
    Column("genre", Text, nullable=False, server_default=""),
    sqlite_autoincrement=True,
)

plays = Table(
    "plays",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("play_id", Text, nullable=False),
    _owner(key=False),
    Column("session", Text, nullable=False),
    Column("started_at", Float, nullable=False),
    Column("utc_offset", Integer, nullable=False),
    Column("agent", Text, nullable=False),
    Column("agent_version", Text, nullable=False),
    Column("phase", Text, nullable=False),
    Column("channel_id", Text, ForeignKey("channels.id"), nullable=False),
    Column("artist", Text, nullable=False),
    Column("title", Text, nullable=False),
    Column("searchable", Text, nullable=False),
    Column("track_id", Text, nullable=False),
    Column("length_s", Float, nullable=False),
    Column("listened_s", Float, nullable=False),
    Column("fraction", Float, nullable=False),
    Column("end_reason", Text, nullable=False),
    Column("reward", Integer),
    Column("probability", Float),
    Column("interacted", Boolean, nullable=False),
    Column("joined_midway", Boolean, nullable=False),
    Column("length_estimated", Boolean, nullable=False),
    Column("forgotten", Boolean, nullable=False),
    Column("station_id", Text, nullable=False, server_default=""),
    Column("liked", Boolean),
    Column("pauses", Integer),
    Column("seeks", Integer),
    Index("ix_plays_listener", "listener"),
    sqlite_autoincrement=True,
)

# The bulky half of a play, kept apart so that searching the history reads little.
decisions = Table(
    "decisions",
    metadata,
    Column("play", Integer, ForeignKey("plays.id", ondelete="CASCADE"), primary_key=True),
    Column("state", JSON, nullable=False),
    Column("sliders", JSON, nullable=False),
    Column("features", JSON),
    Column("freedom", Float),
    Column("chosen", Integer),
    Column("alternatives", JSON, nullable=False),
)

# Sums over the verdicts in `plays`, so that the Taste tab costs the same at any size of log.
weekly_totals = Table(
    "weekly_totals",
    metadata,
    _owner(),
    Column("week", Text, primary_key=True),
    Column("channel", Text, primary_key=True),
    Column("after", Text, primary_key=True),
    Column("plays", Integer, nullable=False),
    Column("heard", Float, nullable=False),
)

imported_plays = Table(
    "imported_plays",
    metadata,
    _owner(),
    Column("key", Text, primary_key=True),
    Column("ended_at", Float, nullable=False),
    Column("artist", Text, nullable=False),
    Column("title", Text, nullable=False),
    Column("fraction", Float),
)

marks = Table(
    "marks",
    metadata,
    _owner(),
    Column("kind", Text, primary_key=True),
    Column("key", Text, primary_key=True),
    Column("artist", Text, nullable=False),
    Column("title", Text, nullable=False),
    Column("origin", Text, nullable=False, server_default=""),
)

snapshots = Table(
    "snapshots",
    metadata,
    _owner(),
    Column("learner", Text, primary_key=True),
    Column("last_play", Integer, primary_key=True),
    Column("session", Text, nullable=False),
    Column("learned", Text, nullable=False),
)

data_usage = Table(
    "data_usage",
    metadata,
    Column("day", Text, primary_key=True),
    Column("bytes", Integer, nullable=False),
)
