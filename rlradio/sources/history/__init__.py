"""Listening history from the exports of Spotify, ListenBrainz, Last.fm and YouTube Music."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from rlradio.errors import RadioError
from rlradio.sources.history.exports import export_texts
from rlradio.sources.history.lastfm import parse_scrobbles
from rlradio.sources.history.overlap import same_plays
from rlradio.sources.history.records import Ending, Record, parse_records
from rlradio.sources.history.verdicts import History, PastPlay, judge
from rlradio.sources.history.youtube import is_watch_history, parse_watches

__all__ = ["History", "PastPlay", "read_history"]

MAX_RECORDS = 2_000_000
SERVICES = ("spotify", "youtube", "listenbrainz", "lastfm")
"""Those that say the most about a play come first."""


def read_history(path: Path, dates: str | None = None) -> History:
    """The plays in an export: a zip, the folder it unpacks to, or one file. `dates` is "dmy" or
    "mdy", for a table that could be read either way."""
    records: dict[str, Record] = {}
    count = not_music = 0
    for name, text in export_texts(path):
        try:
            for record in _parse(name, text, dates):
                count += 1
                if count > MAX_RECORDS:
                    raise RadioError(f"The export has more than {MAX_RECORDS:,} records.")
                if record is None:
                    not_music += 1
                # Of one play in both of Spotify's exports, the extended one says how it ended.
                elif record.key not in records or record.ending is not Ending.UNTOLD:
                    records[record.key] = record
        except RadioError as error:
            raise RadioError(f"{name} cannot be imported. {error}") from None
    if not count:
        raise RadioError(
            f"{path.name} holds no listening history. Give the zip or JSON from Spotify or "
            "ListenBrainz, a CSV of Last.fm scrobbles with artist, track and date, or YouTube's "
            "history with JSON as its format."
        )
    return judge(_each_play_once(records.values()), not_music)


def _parse(name: str, text: str, dates: str | None) -> Iterator[Record | None]:
    if not re.match(r'[\s\ufeff]*(\{|\[\s*[\[\]{"\d])', text):
        return parse_scrobbles(name, text, dates)
    return parse_watches(text) if is_watch_history(text) else parse_records(text)


def _each_play_once(records: Iterable[Record]) -> list[Record]:
    by_service: defaultdict[str, list[Record]] = defaultdict(list)
    for record in records:
        by_service[record.service].append(record)
    kept: list[Record] = []
    for service in SERVICES:
        twins = {twin.key for twin, _ in same_plays(by_service[service], kept)}
        kept += (record for record in by_service[service] if record.key not in twins)
    return kept
