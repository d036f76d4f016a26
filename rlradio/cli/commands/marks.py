"""like and ban."""

import argparse

from rlradio.cli.text import say
from rlradio.cli.workspace import playing, store_at
from rlradio.errors import RadioError
from rlradio.model import Mark, MarkKind, fold
from rlradio.remote.client import ask
from rlradio.words import track_name


def configure(parser: argparse.ArgumentParser) -> None:
    if parser.prog.endswith("ban"):
        parser.add_argument("--artist", action="store_true", help="everything by this artist")
    either = parser.add_mutually_exclusive_group()
    either.add_argument("--list", action="store_true", help="show them all")
    either.add_argument("--undo", metavar="WORDS", help="lift the one that has these words")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    liking = args.command == "like"
    if not args.list and args.undo is None:
        kind = (
            MarkKind.LIKE if liking else MarkKind.BAN_ARTIST if args.artist else MarkKind.BAN_TRACK
        )
        mark = Mark(kind, *ask("mark", kind=kind))
        say(f"{'Liked' if liking else 'Banned'}: {_name(mark)}")
        return
    with store_at(playing(args), "reload") as store:
        listener = store.listeners.current().id
        marks = [m for m in store.marks.all(listener) if (m.kind is MarkKind.LIKE) == liking]
        if args.list:
            for name in sorted(map(_name, marks)):
                say(name)
            return
        words = fold(args.undo)
        found = [m for m in marks if fold(_name(m)) == words]
        found = found or [m for m in marks if words in fold(_name(m))]
        if len(found) != 1:
            raise RadioError(f"{len(found)} {args.command}s match {args.undo!r}. See --list.")
        store.marks.set(listener, found[0], on=False)
        say(f"Lifted: {_name(found[0])}")


def _name(mark: Mark) -> str:
    if mark.kind is MarkKind.BAN_ARTIST:
        return f"everything by {mark.artist}"
    return track_name(mark.artist, mark.title)
