"""The log gains the station, likes, pauses and seeks, and no name or id holds an address."""

import sqlalchemy as sa
from alembic import op

from rlradio.store.migrations.opaque_ids import clean_names_and_ids

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("plays", sa.Column("station_id", sa.Text, nullable=False, server_default=""))
    # Null in older rows, since nobody counted.
    op.add_column("plays", sa.Column("liked", sa.Boolean))
    op.add_column("plays", sa.Column("pauses", sa.Integer))
    op.add_column("plays", sa.Column("seeks", sa.Integer))
    clean_names_and_ids(op.get_bind())
