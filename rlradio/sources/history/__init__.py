"""Listening history from Spotify and ListenBrainz exports."""

from pathlib import Path

from rlradio.errors import RadioError
from rlradio.sources.history.exports import export_texts
from rlradio.sources.history.records import Ending, Record, parse_records
from rlradio.sources.history.verdicts import History, PastPlay, judge

__all__ = ["History", "PastPlay", "read_history"]

MAX_RECORDS = 2_000_000


def read_history(path: Path) -> History:
    """The plays in an export: a zip, the folder it unpacks to, or one JSON or JSONL file."""
    records: dict[str, Record] = {}
    count = not_music = 0
    for name, text in export_texts(path):
        try:
            for record in parse_records(text):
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
            f"{path.name} holds no listening history. Give the zip or JSON from Spotify "
            "(Account data, or Extended streaming history) or from ListenBrainz."
        )
    return judge(records.values(), not_music)
