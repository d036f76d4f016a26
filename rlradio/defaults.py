"""The channels that a new listener starts with."""

import tomllib
from importlib.resources import files
from typing import Any

from rlradio.model import Channel, Standing, Station, channel_id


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
            stations=tuple(map(_station, genre["stations"])),
        )
        for genre in sorted(genres, key=lambda genre: genre["position"])
    ]


def _station(listed: dict[str, Any]) -> Station:
    return Station(
        listed["name"],
        tuple(listed["mirrors"]),
        public_only=True,
        kbps=listed.get("kbps", 0),
        standing=Standing.AUTOMATIC,
    )
