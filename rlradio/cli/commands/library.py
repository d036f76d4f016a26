"""The listener's own music: scan it, search it, play from it, and make sliders of its genres."""

import argparse
import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from rlradio.cli.text import say
from rlradio.cli.workspace import current, is_running, store_at, store_of
from rlradio.errors import RadioError
from rlradio.library import search
from rlradio.library.channels import genre_channel, roots
from rlradio.library.index import Index
from rlradio.library.scan import keep_only, scan
from rlradio.library.songs import Song
from rlradio.remote.client import ask
from rlradio.sources.genres import spelling_key
from rlradio.words import clock, counted, track_name

OFFERED_GENRES, LEAST_SONGS = 12, 10
"""What `genres --add` takes when it is given no names."""


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True)

    action = actions.add_parser("scan", help="bring the index up to date, and say what it holds")
    action.set_defaults(run=rescan)

    action = actions.add_parser("search", help="find songs by artist, album, title or genre")
    action.add_argument("words", nargs="*", metavar="WORD")
    action.add_argument("--albums", action="store_true", help="list albums, not songs")
    action.add_argument("--limit", type=int, default=50)
    action.add_argument("--json", action="store_true", help="for programs")
    action.set_defaults(run=find)

    action = actions.add_parser("play", help="play the closest match now")
    action.add_argument("words", nargs="+", metavar="WORD")
    action.add_argument("--album", action="store_true", help="a whole album, in order")
    action.set_defaults(run=play)

    action = actions.add_parser("genres", help="list its genres, or give them sliders")
    action.add_argument("--add", nargs="*", metavar="GENRE", help="these, or else the largest")
    action.add_argument("--json", action="store_true", help="for programs")
    action.set_defaults(run=genres)


def rescan(args: argparse.Namespace) -> None:
    index, folders = _library(args, scan_new=False)
    faults = []
    for root in folders:
        try:
            changes = scan(index, root)
        except RadioError as error:
            faults.append(str(error))
            continue
        held = search.summary(index, root)
        say(f"{root}: {counted(held.songs, 'song')}, {clock(held.seconds)}")
        for number, what in (
            (changes.read, "new or changed"),
            (changes.missing, "no longer there"),
            (held.spoken, "of audiobooks or podcasts"),
            (held.unreadable, "not playable"),
        ):
            if number:
                say(f"    {counted(number, 'file')} {what}")
    if faults:
        raise RadioError(" ".join(faults))


def find(args: argparse.Namespace) -> None:
    (index, _), text = _library(args), " ".join(args.words)
    found: Sequence[Song | search.Album]
    found = (search.search_albums if args.albums else search.search_songs)(index, text, args.limit)
    if args.json:
        _print_json(found)
        return
    for each in found:
        about = each.album if isinstance(each, Song) else counted(each.songs, "song")
        details = ", ".join(filter(None, (about, clock(each.seconds))))
        say(f"{track_name(each.artist, each.title)}  ({details})")
    if not found:
        say("Nothing in the library matches.", error=True)


def play(args: argparse.Namespace) -> None:
    if not is_running(current(args)):
        raise RadioError("Your own radio is not running. Start it with: rlradio")
    (index, _), text = _library(args), " ".join(args.words)
    found: Sequence[Song | search.Album]
    found = (search.search_albums if args.album else search.search_songs)(index, text, 1)
    if not found:
        raise RadioError(f"Nothing in the library matches {text!r}.")
    if args.album:
        ask("play-album", album_id=found[0].id)
    else:
        ask("play-song", song_id=found[0].id)
    say(f"Playing {track_name(found[0].artist, found[0].title)}")


def genres(args: argparse.Namespace) -> None:
    found = search.genres(*_library(args))
    if args.add is not None:
        _add_sliders(args, found)
    elif args.json:
        _print_json(found)
    else:
        for genre in found:
            say(f"{genre.name}  ({counted(genre.songs, 'song')})")


def _add_sliders(args: argparse.Namespace, found: list[search.Genre]) -> None:
    by_key = {genre.key: genre for genre in found}
    if unknown := [name for name in args.add if spelling_key(name) not in by_key]:
        raise RadioError(f"The library has no genre {unknown[0]!r}. See: rlradio library genres")
    largest = [genre for genre in found if genre.songs >= LEAST_SONGS][:OFFERED_GENRES]
    if not (chosen := [by_key[spelling_key(name)] for name in args.add] or largest):
        raise RadioError(f"No genre has {LEAST_SONGS} songs. Name those that you want.")
    with store_of(args, then="reload") as store, store.database.writing():
        names = [store.channels.add(*genre_channel(genre)).name for genre in chosen]
    say(f"Added {', '.join(names)}.")


def _library(args: argparse.Namespace, *, scan_new: bool = True) -> tuple[Index, list[Path]]:
    paths = current(args)
    with store_at(paths) as store:
        folders = roots(store.channels.with_folders())
    if not folders:
        raise RadioError("There is no library yet. Add one: rlradio channels add NAME FOLDER")
    index = Index(paths.library)
    keep_only(index, folders)
    for root in search.unscanned(index, folders) if scan_new else ():
        if is_running(paths) and search.summary(index, root).songs:
            say(f"{root} is not yet read in full. To finish now: rlradio library scan", error=True)
            continue
        say(f"Reading {root} for the first time…", error=True)
        try:
            scan(index, root)
        except RadioError as error:
            say(str(error), error=True)
    return index, folders


def _print_json(rows: Sequence[Any]) -> None:
    print(json.dumps([asdict(row) for row in rows], default=str))
