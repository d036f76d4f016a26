"""One file of an export as records. Only what was played, when and how long is taken from it."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from enum import Enum, auto
from functools import lru_cache
from hashlib import blake2b
from typing import Any

from rlradio.documents import json_records
from rlradio.errors import RadioError
from rlradio.model import track_key
from rlradio.sources.lists.entries import plain_name

MAX_PLAY_MS = 24 * 3_600_000

_HISTORY = re.compile(r'"(?:msPlayed|ms_played|listened_at)"\s*:')
_UNKNOWN = ("Unknown Artist", "Unknown Track")


class Ending(Enum):
    FINISHED = auto()
    SKIPPED = auto()
    LEFT = auto()
    """The listener either picked other music or stopped."""
    INTERRUPTED = auto()
    """By something that says nothing of taste: an error, a logout, another device, Back."""
    UNTOLD = auto()


_ENDINGS = {
    "trackdone": Ending.FINISHED,
    "fwdbtn": Ending.SKIPPED,
    "nextbtn": Ending.SKIPPED,
    "endplay": Ending.LEFT,
    "clickrow": Ending.LEFT,
    "": Ending.UNTOLD,
}


@dataclass(frozen=True, slots=True)
class Record:
    key: str
    ended: float
    """Seconds since 1970."""
    artist: str
    title: str
    track: str
    seconds: float | None
    ending: Ending
    service: str


def scrobble(service: str, began: float, artist: object, title: object) -> Record | None:
    """A play that its service records only if it was heard, and dates by its start."""
    if (names := _names(artist, title)) is None:
        return None
    key = _digest(f"{service}|{int(began)}|{names[2]}")
    return Record(key, began, *names, None, Ending.FINISHED, service)


def parse_records(text: str) -> Iterator[Record | None]:
    """The plays in a JSON array or in JSON lines; None for each that is no piece of music.

    An export's other files, such as the account's details, give nothing and are not parsed.
    """
    if not _HISTORY.search(text):
        return
    keys = _SpotifyKeys()
    for fields in _objects(text):
        if not isinstance(fields, dict):
            yield None
        elif "listened_at" in fields:
            yield _listenbrainz(fields)
        else:
            yield _spotify(fields, keys)


def _objects(text: str) -> Iterator[Any]:
    """One at a time, so that memory never holds a whole file's addresses and devices as objects."""
    for value in json_records(text):
        match value:
            case {"payload": {"listens": list(listens)}} | {"payload": list(listens)}:
                yield from listens  # As ListenBrainz's API wraps them.
            case _:
                yield value


class _SpotifyKeys:
    """Names a play by what both exports tell: the minute, the milliseconds and the track."""

    def __init__(self) -> None:
        self._counts: Counter[tuple[int, int, str]] = Counter()
        self._ordinals: dict[object, int] = {}

    def key(self, ended: float, played_ms: int, track: str, instant: str | None) -> str:
        """Look-alikes within a minute are numbered, unless one `instant` shows them to be one."""
        play = int(ended // 60), played_ms, track
        if instant is None or (ordinal := self._ordinals.get((play, instant))) is None:
            self._counts[play] += 1
            ordinal = self._ordinals[play, instant] = self._counts[play]
        return _digest(f"spotify|{play[0]}|{played_ms}|{ordinal}|{track}")


def _spotify(fields: dict[str, Any], keys: _SpotifyKeys) -> Record | None:
    names = _names(
        fields.get("master_metadata_album_artist_name") or fields.get("artistName"),
        fields.get("master_metadata_track_name") or fields.get("trackName"),
    )
    played_ms = _milliseconds(fields.get("ms_played", fields.get("msPlayed")))
    if names is None or played_ms is None or not (time := fields.get("ts", fields.get("endTime"))):
        return None
    ended = moment(time)
    ending = _ENDINGS.get(str(fields.get("reason_end") or "").lower(), Ending.INTERRUPTED)
    if ending is not Ending.FINISHED and fields.get("reason_start") == "appload":
        ending = Ending.INTERRUPTED  # Taken up mid-song, where the app was last closed.
    # Offline plays may all bear the time of their upload, and their own time in another field.
    instant = f"{ended} {fields.get('offline_timestamp')}" if "ts" in fields else None
    key = keys.key(ended, played_ms, names[2], instant)
    return Record(key, ended, *names, played_ms / 1000, ending, "spotify")


def _listenbrainz(fields: dict[str, Any]) -> Record | None:
    """Players send a listen only after half the track or four minutes, and date it by its start."""
    track = fields.get("track_metadata", fields)
    if not isinstance(track, dict) or not fields["listened_at"]:
        return None
    info = extra if isinstance(extra := track.get("additional_info"), dict) else {}
    if info.get("submission_client") == "RLradio":  # It is in the log already.
        return None
    length_ms = _milliseconds(info.get("duration_ms")) or _milliseconds(info.get("duration"), 1000)
    began = moment(fields["listened_at"])
    record = scrobble("listenbrainz", began, track.get("artist_name"), track.get("track_name"))
    return record and replace(record, ended=began + (length_ms or 0) / 1000)


def _names(artist: object, title: object) -> tuple[str, str, str] | None:
    if isinstance(artist, str) and isinstance(title, str) and (artist, title) != _UNKNOWN:
        return _cleaned(artist[:1000], title[:1000])
    return None


@lru_cache(maxsize=1 << 15)
def _cleaned(artist: str, title: str) -> tuple[str, str, str] | None:
    """Artist, title and track key. The cache lets a track's many plays share one copy."""
    artist, title = plain_name(artist), plain_name(title)
    return (artist, title, track_key(artist, title)) if artist and title else None


def _milliseconds(value: Any, scale: int = 1) -> int | None:
    try:
        number = float(value) * scale
    except (TypeError, ValueError, OverflowError):
        return None
    return round(number) if 0 <= number <= MAX_PLAY_MS else None


def moment(value: object) -> float:
    """ISO 8601, in UTC unless it says otherwise, or seconds since 1970."""
    text = str(value).strip()
    try:
        if re.fullmatch(r"[0-9]{1,10}(\.[0-9]+)?", text):
            return float(text)
        time = datetime.fromisoformat(text.removesuffix(" UTC"))
        if 1970 <= time.year < 3000:
            return time.replace(tzinfo=time.tzinfo or UTC).timestamp()
    except ValueError:
        pass
    raise RadioError(
        f"The time {text[:40]!r} is not of the form 2024-03-01 18:30. "
        "Import the export as it was downloaded."
    )


def _digest(text: str) -> str:
    return blake2b(text.encode(), digest_size=16).hexdigest()
