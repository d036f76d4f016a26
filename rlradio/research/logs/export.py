"""The listener's own log, from the database to a file."""

from collections.abc import Iterator
from datetime import date
from pathlib import Path

from rlradio.errors import RadioError
from rlradio.model import Play
from rlradio.paths import Paths
from rlradio.research.logs.privacy import own_pseudonym_key
from rlradio.research.logs.writing import write_log


def export_log(
    paths: Paths,
    file: Path,
    *,
    listener: str | None = None,
    since: date | None = None,
    until: date | None = None,
    pseudonyms: bool = False,
) -> int:
    """Write the plays of one listener (by name or id) or all. Returns the number of rows.

    `since` and `until` are days on the listener's own clock, and both count.
    """
    if since and until and since > until:
        raise RadioError(f"The first day, {since}, is after the last, {until}.")
    key = own_pseudonym_key(paths) if pseudonyms else None
    return write_log(file, stored_plays(paths, listener, since, until), pseudonym_key=key)


def stored_plays(
    paths: Paths, listener: str | None = None, since: date | None = None, until: date | None = None
) -> Iterator[Play]:
    from rlradio.store import Store  # SQLAlchemy is slow to import, and reading logs needs none.

    paths.create()
    with Store(paths.database) as store:
        whose = store.listeners.find(listener).id if listener else None
        yield from store.log.plays(whose, since, until)
