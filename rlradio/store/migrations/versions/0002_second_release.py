"""The log gains the station, likes, pauses and seeks, and no name or id holds an address.
Stations gain what a channel needs to keep them by itself."""

import sqlalchemy as sa
from alembic import op

from rlradio.store.migrations.default_stations import mark_default_stations
from rlradio.store.migrations.marked_files import rename_marked_files
from rlradio.store.migrations.opaque_ids import clean_names_and_ids

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("plays", sa.Column("station_id", sa.Text, nullable=False, server_default=""))
    # Null in older rows, since nobody counted.
    op.add_column("plays", sa.Column("liked", sa.Boolean))
    op.add_column("plays", sa.Column("pauses", sa.Integer))
    op.add_column("plays", sa.Column("seeks", sa.Integer))
    for column in (
        sa.Column("logo", sa.Text, nullable=False, server_default=""),
        sa.Column("public_only", sa.Boolean, nullable=False, server_default="0"),
        sa.Column("kbps", sa.Integer, nullable=False, server_default="0"),
        sa.Column("standing", sa.Text, nullable=False, server_default="pinned"),
        sa.Column("talk", sa.Boolean, nullable=False, server_default="0"),
        sa.Column("swap_names", sa.Boolean),
    ):
        op.add_column("stations", column)
    # Folders that were added before stay in order.
    op.add_column("stations", sa.Column("shuffle", sa.Boolean, nullable=False, server_default="0"))
    op.add_column("stations", sa.Column("genre", sa.Text, nullable=False, server_default=""))
    op.add_column("marks", sa.Column("origin", sa.Text, nullable=False, server_default=""))
    rename_marked_files(op.get_bind())
    clean_names_and_ids(op.get_bind())
    mark_default_stations(op.get_bind())
