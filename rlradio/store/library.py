"""The library's index lies beside the database, and holds a little of each listener's data."""

from rlradio.paths import LIBRARY_FILE
from rlradio.store.database import Database


def erase_library_plays(database: Database, listener: str) -> None:
    from rlradio.library.index import Index
    from rlradio.library.records import erase_plays

    erase_plays(Index(database.path.with_name(LIBRARY_FILE)), listener)
