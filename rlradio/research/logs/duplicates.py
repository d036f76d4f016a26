"""Makes a play count once, however many files hold it, for a few bytes of memory a play."""

import hashlib
from array import array
from collections import Counter
from dataclasses import replace

import numpy as np

from rlradio.model import Play

RECENT_IDS = 50_000


class Duplicates:
    """Owns what is remembered of the plays read so far.

    A play is known by its id. A copy that lost its ids may have lost its seconds too, so between
    files it is known by its likeness. One file may rightly hold several plays of one likeness,
    so these are counted.
    """

    def __init__(self, files: int) -> None:
        self._between_files = files > 1
        self._recent: set[int] = set()
        self._older = np.zeros(1, np.int64)
        """Hashes of ids. The older ones are sorted, and take an eighth of the room."""
        self._named = array("q")
        """The likeness of each play that was kept, and came with an id."""
        self._unnamed: Counter[int] = Counter()
        self.end_file()

    def end_file(self) -> None:
        self._earlier_unnamed, self._earlier_named = self._unnamed.copy(), len(self._named)
        self._earlier: Counter[int] | None = None
        self._here: Counter[int] = Counter()

    def removed(self, plays: list[Play]) -> list[Play]:
        """Those that are new, each with an id."""
        named = [p if p.play_id else replace(p, play_id=_made_up_id(p)) for p in plays]
        ids = [hash(play.play_id) for play in named]
        places = self._older.searchsorted(ids).clip(max=len(self._older) - 1)
        new = []
        for given, play, number, is_old in zip(
            plays, named, ids, (self._older[places] == ids).tolist(), strict=True
        ):
            is_seen = is_old or number in self._recent
            self._recent.add(number)
            if self._is_new(given, is_seen) if self._between_files else not is_seen:
                new.append(play)
        if len(self._recent) > RECENT_IDS:
            self._older = np.append(self._older, list(self._recent))
            self._older.sort(kind="stable")
            self._recent.clear()
        return new

    def _is_new(self, play: Play, is_seen: bool) -> bool:
        likeness = _likeness(play)
        if earlier := (self._earlier_unnamed if play.play_id else self._all_earlier())[likeness]:
            self._here[likeness] += 1
            is_seen |= self._here[likeness] <= earlier
        if not is_seen and play.play_id:
            self._named.append(likeness)
        elif not is_seen:
            self._unnamed[likeness] += 1
        return not is_seen

    def _all_earlier(self) -> Counter[int]:
        if self._earlier is None:
            self._earlier = self._earlier_unnamed.copy()
            self._earlier.update(self._named[: self._earlier_named])
        return self._earlier


def _likeness(play: Play) -> int:
    minute = int(play.started_at.timestamp() // 60)
    heard = round(play.listened_s)
    return hash((play.listener, play.session, minute, play.agent, play.channel, heard))


def _made_up_id(play: Play) -> str:
    what = play.agent, play.channel, play.artist, play.title, play.listened_s, play.fraction
    whole = repr((play.listener, play.session, play.started_at, play.end_reason, *what))
    return hashlib.blake2b(whole.encode(errors="replace"), digest_size=16).hexdigest()
