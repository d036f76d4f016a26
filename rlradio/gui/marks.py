"""Liking and banning, for the playing track and for those in the history."""

from functools import partial

from rlradio.gui.buttons import Menu
from rlradio.gui.link import Link
from rlradio.gui.words import shortened
from rlradio.model import Mark, MarkKind
from rlradio.radio import commands as cmd
from rlradio.words import track_name


class Marks:
    def __init__(self, link: Link) -> None:
        self._link = link
        self._known: frozenset[Mark] = frozenset()
        self._keys: set[tuple[MarkKind, str]] = set()

    def has(self, mark: Mark) -> bool:
        if self._link.status.marks is not self._known:
            self._known = self._link.status.marks
            self._keys = {(each.kind, each.key) for each in self._known}
        return bool(self._known) and (mark.kind, mark.key) in self._keys

    def bans(self, artist: str, title: str) -> bool:
        return any(map(self.has, _bans(artist, title)))

    def set(self, mark: Mark, on: bool) -> None:
        def tell(_: None) -> None:
            if on and mark.kind is not MarkKind.LIKE:
                undo = partial(self.set, mark, False)
                self._link.say(f"Never again: {shortened(mark_name(mark), 80)}", undo)

        self._link.send(cmd.SetMark(mark.kind, mark.artist, mark.title, on), tell)

    def toggle_like(self, artist: str, title: str) -> None:
        like = Mark(MarkKind.LIKE, artist, title)
        self.set(like, not self.has(like))

    def offer_bans(self, artist: str, title: str, menu: Menu) -> None:
        for mark, what in zip(_bans(artist, title), ("track", "artist"), strict=True):
            banned = self.has(mark)
            text = f"Allow this {what} again" if banned else f"Never this {what}"
            menu.item(text, partial(self.set, mark, not banned), enabled=bool(mark.key))


def mark_name(mark: Mark) -> str:
    if mark.kind is MarkKind.BAN_ARTIST:
        return f"anything by {mark.artist}"
    return track_name(mark.artist, mark.title)


def _bans(artist: str, title: str) -> tuple[Mark, Mark]:
    return Mark(MarkKind.BAN_TRACK, artist, title), Mark(MarkKind.BAN_ARTIST, artist)
