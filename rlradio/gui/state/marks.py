"""Liking and banning, for the playing track and for those in the history."""

from functools import partial

from rlradio.artists import artists_of, mark_key
from rlradio.gui.state.client import RadioClient
from rlradio.gui.words import shortened
from rlradio.model import Mark, MarkKind
from rlradio.radio import commands as cmd
from rlradio.words import track_name


class MarkEditor:
    """Looks up, gives and lifts marks. It owns an index of those in the status."""

    def __init__(self, client: RadioClient) -> None:
        self._client = client
        self._known: frozenset[Mark] = frozenset()
        self._keys: set[tuple[MarkKind, str]] = set()

    def has(self, mark: Mark) -> bool:
        if self._client.status.marks is not self._known:
            self._known = self._client.status.marks
            self._keys = set(map(mark_key, self._known))
        return bool(self._known) and mark_key(mark) in self._keys

    def bans(self, artist: str, title: str) -> bool:
        each = (Mark(MarkKind.BAN_ARTIST, name) for name in artists_of(artist, title))
        return any(map(self.has, (*possible_bans(artist, title), *each)))

    def set(self, mark: Mark, on: bool) -> None:
        def tell(_: None) -> None:
            if on and mark.kind is not MarkKind.LIKE:
                undo = partial(self.set, mark, False)
                self._client.tell(f"Never again: {shortened(mark_name(mark), 80)}", undo)

        self._client.send(cmd.SetMark(mark.kind, mark.artist, mark.title, on, mark.origin), tell)

    def toggle_like(self, artist: str, title: str) -> None:
        like = Mark(MarkKind.LIKE, artist, title)
        self.set(like, not self.has(like))


def mark_name(mark: Mark) -> str:
    if mark.kind is MarkKind.BAN_ARTIST:
        return f"anything by {mark.artist}"
    return track_name(mark.artist, mark.title) + f" ({mark.origin})" * bool(mark.origin)


def possible_bans(artist: str, title: str, origin: str = "") -> tuple[Mark, Mark]:
    return Mark(MarkKind.BAN_TRACK, artist, title, origin), Mark(MarkKind.BAN_ARTIST, artist)
