"""Runs migrations on the radio's connection or, from the `alembic` command, on a scratch file."""

from alembic import context
from sqlalchemy import Connection, create_engine

from rlradio.store.tables import metadata


def migrate(connection: Connection) -> None:
    context.configure(connection=connection, target_metadata=metadata, render_as_batch=True)
    with context.begin_transaction():
        context.run_migrations()


if given := context.config.attributes.get("connection"):
    migrate(given)
else:
    path = context.get_x_argument(as_dictionary=True).get("db", "scratch.db")
    with create_engine(f"sqlite:///{path}").begin() as scratch:
        migrate(scratch)
