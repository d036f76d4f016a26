import argparse
import json
from pathlib import Path

from rlradio.cli.text import say
from rlradio.cli.workspace import current, store_at
from rlradio.errors import RadioError
from rlradio.liked.songs import LikedSong, liked_songs, unliked_songs
from rlradio.model import fold
from rlradio.remote.client import ask
from rlradio.words import counted, track_name


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True)

    action = actions.add_parser("list", help="show them, the newest first")
    action.add_argument("--json", action="store_true", help="for programs")
    action.set_defaults(run=show)

    action = actions.add_parser("play", help="play one now")
    action.add_argument("words", nargs="+", help="of its artist or title")
    action.set_defaults(run=play)

    action = actions.add_parser("save", help="copy them to a folder, with tags; overwrites nothing")
    action.add_argument("folder", type=Path, metavar="DIR")
    action.set_defaults(run=save)

    action = actions.add_parser("export", help="write the list as .csv")
    action.add_argument("file", type=Path)
    action.set_defaults(run=export)

    action = actions.add_parser("restore", help="like again what was unliked in the last day")
    action.add_argument("words", nargs="*", help="of its artist or title; none for all")
    action.set_defaults(run=restore)


def show(args: argparse.Namespace) -> None:
    from rlradio.liked.saving import as_row

    songs = _songs(args)
    if args.json:
        print(json.dumps(list(map(as_row, songs))))
        return
    for song in songs:
        say(f"{track_name(song.artist, song.title)}{'' if song.file else '  (name only)'}")
    megabytes = sum(song.size for song in songs) / 1e6
    say(f"{counted(len(songs), 'liked song')}, in {megabytes:,.0f} MB.")


def play(args: argparse.Namespace) -> None:
    if not (found := _matching(_songs(args), args.words)):
        raise RadioError("No liked song has those words. See: rlradio liked list")
    ask("play-liked", key=found[0].key)


def save(args: argparse.Namespace) -> None:
    from rlradio.liked.saving import save_copies

    say(save_copies(_songs(args), args.folder))


def export(args: argparse.Namespace) -> None:
    from rlradio.liked.saving import export_list

    export_list(songs := _songs(args), args.file)
    say(f"Wrote {counted(len(songs), 'song')} to {args.file}.")


def restore(args: argparse.Namespace) -> None:
    with store_at(paths := current(args), "reload") as store:
        listener = store.listeners.current().id
        songs = _matching(unliked_songs(paths, listener, store.marks.all(listener)), args.words)
        for song in songs:
            store.marks.set(listener, song.mark, on=True)
    say(f"Restored {counted(len(songs), 'song')}.")


def _songs(args: argparse.Namespace) -> list[LikedSong]:
    with store_at(paths := current(args)) as store:
        listener = store.listeners.current().id
        return liked_songs(paths, listener, store.marks.all(listener))


def _matching(songs: list[LikedSong], words: list[str]) -> list[LikedSong]:
    wanted = fold(" ".join(words)).split()
    return [s for s in songs if all(word in fold(f"{s.artist} {s.title}") for word in wanted)]
