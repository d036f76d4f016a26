import argparse
import json
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from rlradio.cli.text import say
from rlradio.cli.workspace import current, store_at, store_of, stored
from rlradio.errors import RadioError
from rlradio.model import FIRST_STATIONS, Channel, Standing, Station
from rlradio.words import counted

if TYPE_CHECKING:
    from rlradio.sources.directory import Directory, Listing


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True)

    action = actions.add_parser("list", help="show the channels, their shares and their sources")
    action.add_argument("--json", action="store_true", help="for programs")
    action.set_defaults(run=show)

    action = actions.add_parser("add", help="add a channel, or more sources to one")
    action.add_argument("name")
    action.add_argument("sources", nargs="*", metavar="SOURCE", help="stream, playlist or folder")
    action.add_argument("--genre", nargs="+", metavar="WORDS", help="find and keep its stations")
    action.add_argument("--mirrors", action="store_true", help="the sources are all one station")
    action.add_argument("--in-order", action="store_true", help="do not shuffle a folder")
    action.add_argument("--talk", action="store_true", help="speech is wanted on this channel")
    action.add_argument("--encoding", help="of the titles, such as cp1251, if they come out wrong")
    action.set_defaults(run=add)

    action = actions.add_parser("remove", help="remove channels; the log keeps their plays")
    action.add_argument("names", nargs="*", metavar="NAME")
    action.add_argument("--all", action="store_true")
    action.set_defaults(run=remove)

    action = actions.add_parser("edit", help="rename a channel, or change how it is received")
    action.add_argument("name")
    action.add_argument("--rename", metavar="NAME")
    action.add_argument("--talk", action=argparse.BooleanOptionalAction, help="keep speech")
    order = action.add_mutually_exclusive_group()
    order.add_argument("--shuffle", action="store_true", help="choose across its folders")
    order.add_argument("--in-order", action="store_true", help="play its folders in order")
    action.add_argument("--encoding", help="of its stations' titles; empty to guess")
    action.add_argument(
        "--swap-names",
        action=argparse.BooleanOptionalAction,
        help="its stations have artist and title the other way round",
    )
    action.add_argument("--drop", metavar="STATION", help="take out a station, by name or address")
    action.add_argument("--pin", metavar="STATION", help="never replace this station")
    action.add_argument("--unpin", metavar="STATION", help="let this station be replaced")
    action.add_argument("--refuse", metavar="STATION", help="never choose this station again")
    action.add_argument("--no-genre", action="store_true", help="stop finding stations for it")
    action.set_defaults(run=edit)

    action = actions.add_parser("import", help="add the stations of a list; contacts nobody")
    action.add_argument("file", type=Path)
    action.set_defaults(run=import_list)

    action = actions.add_parser("export", help="write the stations as .m3u or .xspf")
    action.add_argument("file", type=Path)
    action.set_defaults(run=export_list)

    action = actions.add_parser("search", help="look for stations in the Radio Browser directory")
    action.add_argument("text", nargs="?", default="", help="part of a name, a genre, or a place")
    action.add_argument("--genre", "--tag", default="")
    action.add_argument("--country", default="", help="a name or a two-letter code")
    action.add_argument("--limit", type=int, default=20)
    action.add_argument("--json", action="store_true", help="for programs")
    action.set_defaults(run=search)


def show(args: argparse.Namespace) -> None:
    from rlradio.sources.http import without_password

    with store_at(stored(args)) as store:
        sliders, channels = store.listeners.current().sliders, store.channels.all()
    rows = []
    for channel in channels:
        share = sliders.get(channel.id, 0)
        addresses = [without_password(url) for s in channel.stations for url in s.mirrors]
        rows.append({"name": channel.name, "share": round(100 * share, 4), "sources": addresses})
        if not args.json:
            about = ["talk"] * channel.talk + [f"genre: {channel.tag}"] * bool(channel.tag)
            say(f"{channel.name}  {share:.0%}" + (f"  ({', '.join(about)})" if about else ""))
            for station in (*channel.stations, *channel.left_out):
                usual = Standing.AUTOMATIC if channel.tag else Standing.PINNED
                standing = "" if station.standing is usual else f"  ({station.standing})"
                if station.is_folder:
                    standing = (
                        f"  ({station.genre or ('shuffled' if station.shuffle else 'in order')})"
                    )
                for url in station.mirrors:
                    say(f"    {station.name}  {without_password(url)}{standing}")
    if args.json:
        print(json.dumps(rows))


def add(args: argparse.Namespace) -> None:
    from rlradio.sources.given import Kind, kind_of, stations_from
    from rlradio.store.channels import checked_encoding

    genre = " ".join(args.genre) if args.genre else None
    if genre is None and not args.sources:
        raise RadioError("Give a stream, a playlist, a folder, or --genre WORDS.")
    for source in args.sources:
        if kind_of(source) is Kind.GENRE and not Path(source).exists():
            raise RadioError(f"There is no folder {source}. For the genre, put --genre before it.")
    encoding = checked_encoding(args.encoding)
    stations = [
        replace(station, encoding=encoding or station.encoding)
        for source in args.sources
        for station in stations_from(source, in_order=args.in_order)
    ]
    if args.mirrors and stations:
        if any(station.is_folder for station in stations):
            raise RadioError("A folder cannot be a mirror.")
        stations = [replace(stations[0], mirrors=tuple(m for s in stations for m in s.mirrors))]
    listed = [] if genre is None else _listed_for(genre, args)
    with store_of(args, then="reload") as store, store.database.writing():
        channel = store.channels.add(args.name, stations, talk=args.talk)
        if genre is not None:
            channel = store.channels.add_genre(genre, args.name)
            store.channels.replace_stations(channel.id, channel.tag, _first_of(listed, channel))
            [channel] = store.channels.some([channel.id])
        share = store.listeners.current().sliders.get(channel.id, 0)
    say(
        f"{channel.name} has {counted(len(channel.stations), 'source')} and {share:.0%} of the mix."
    )


def _listed_for(words: str, args: argparse.Namespace) -> list["Listing"]:
    from rlradio.sources.genres import genre_of, known_genre

    genre = genre_of(words)
    try:
        listed = _directory(args).stations_for(genre)
    except RadioError as error:
        say(f"{error} The radio will ask again when it plays.")
        return []
    if not (listed or known_genre(words)):
        raise RadioError(
            f"The directory lists no station for {genre.tags[0]!r}. Check the spelling, "
            "or look for a station with: rlradio channels search"
        )
    return listed


def _first_of(listed: list["Listing"], channel: Channel) -> list[Station]:
    from rlradio.sources.directory import newcomers

    room = max(FIRST_STATIONS - len(channel.stations), 0)
    return newcomers(listed, (*channel.stations, *channel.left_out))[:room]


def remove(args: argparse.Namespace) -> None:
    if bool(args.names) == args.all:
        raise RadioError("Name the channels to remove, or give --all.")
    with store_of(args, then="reload") as store:
        channels = store.channels.all() if args.all else store.channels.find(*args.names)
        store.channels.remove(channel.id for channel in channels)
    say(f"Removed {counted(len(channels), 'channel')}.")


def edit(args: argparse.Namespace) -> None:
    with store_of(args, then="reload") as store, store.database.writing():
        [channel] = store.channels.find(args.name)
        if args.rename is not None:
            store.channels.rename(channel.id, args.rename)
        if args.talk is not None:
            store.channels.set_talk(channel.id, args.talk)
        for station in channel.stations if args.encoding is not None else ():
            store.channels.set_encoding(station.id, args.encoding)
        if args.shuffle or args.in_order:
            if not (folders := [s for s in channel.stations if s.is_folder and not s.genre]):
                raise RadioError(f"{channel.name} has no whole folder to put in order or shuffle.")
            for folder in folders:
                store.channels.set_shuffle(folder.id, args.shuffle)
        for station in channel.stations if args.swap_names is not None else ():
            store.channels.set_swap_names(station.id, args.swap_names)
        if args.drop:
            store.channels.remove_station(_station(channel, args.drop).id)
        for words, standing in (
            (args.pin, Standing.PINNED),
            (args.unpin, Standing.AUTOMATIC),
            (args.refuse, Standing.REFUSED),
        ):
            if words:
                store.channels.set_standing(_station(channel, words).id, standing)
        if args.no_genre:
            store.channels.clear_genre(*store.channels.some([channel.id]))


def _station(channel: Channel, words: str) -> Station:
    """By its name or address."""
    from rlradio.sources.lists import address_key

    for station in (*channel.stations, *channel.left_out):
        addresses = map(address_key, station.mirrors)
        if words.casefold() == station.name.casefold() or address_key(words) in addresses:
            return station
    raise RadioError(f"{channel.name} has no such station. See: rlradio channels list")


def import_list(args: argparse.Namespace) -> None:
    from rlradio.sources.given import sources_in

    listed = sources_in(args.file)
    for refused in listed.refused:
        say(f"Left out {refused.entry}: {refused.reason}")
    if not listed.stations:
        raise RadioError(f"{args.file} lists no station that can be played.")
    with store_of(args, then="reload") as store:
        say(store.channels.import_stations(listed.stations))


def export_list(args: argparse.Namespace) -> None:
    from rlradio.sources.lists import write_list

    with store_of(args) as store:
        channels = store.channels.all()
    write_list(args.file, channels)
    say(f"Wrote {counted(len(channels), 'channel')} to {args.file}.")


def search(args: argparse.Namespace) -> None:
    if not (args.text or args.genre or args.country):
        raise RadioError("Say what to look for: a name, --genre or --country.")
    if args.text and not args.genre:
        found = _directory(args).find(args.text, args.country, args.limit)
    else:
        found = _directory(args).search(args.text, args.genre, args.country, args.limit)
    if args.json:
        rows = [
            {"name": each.station.name, "sources": each.station.mirrors}
            | {
                name: getattr(each, name)
                for name in ("tags", "region", "country", "codec", "bitrate")
            }
            for each in found
        ]
        print(json.dumps(rows))
        return
    for each in found:
        quality = f"{each.codec} {each.bitrate or ''}".strip()
        place = ", ".join(filter(None, (each.region, each.country)))
        say(" · ".join(filter(None, (each.station.name, place, quality, *each.tags[:4]))))
        say(f"    {each.station.mirrors[0]}")
    hint = "Hear one: rlradio tune ADDRESS. Keep it: rlradio channels add NAME ADDRESS."
    say(hint if found else "No station matches.")


def _directory(args: argparse.Namespace) -> "Directory":
    from rlradio.settings import load_settings
    from rlradio.sources.directory import Directory

    paths = current(args)
    return Directory(load_settings(paths.settings)[0].directory_server, cache=paths.directory)
