"""The channels that a new listener starts with."""

import tomllib
from importlib.resources import files

from rlradio.model import Channel, Station, channel_id


def default_channels() -> list[Channel]:
    genres = [
        tomllib.loads(file.read_text("utf-8"))
        for file in files("rlradio_channels").iterdir()
        if file.name.endswith(".toml")
    ]
    return [
        Channel(
            id=channel_id(genre["name"]),
            name=genre["name"],
            tag=genre["tag"],
            stations=tuple(Station(s["name"], tuple(s["mirrors"])) for s in genre["stations"]),
        )
        for genre in sorted(genres, key=lambda genre: genre["position"])
    ]
