import argparse
from dataclasses import asdict

from rlradio.cli.workspace import playing, store_at
from rlradio.errors import RadioError
from rlradio.remote.client import ask


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("station", help="a station's name, a channel's name or an address")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    from rlradio.sources.given import station_at

    if "://" in args.station:
        channel, station = "", station_at(args.station)
    else:
        with store_at(playing(args)) as store:
            matches = [
                (each.id, station)
                for each in store.channels.all()
                for station in each.stations
                if not station.is_folder
                and args.station.casefold() in (station.name.casefold(), each.name.casefold())
            ]
        if not matches:
            raise RadioError(f"No stream is named {args.station!r}. See: rlradio channels list")
        channel, station = matches[0]
    ask("tune", station=asdict(station), channel=channel)
