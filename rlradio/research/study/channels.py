"""Finds the music that a protocol's channels stand for."""

from collections.abc import Mapping
from typing import TypeVar

from rlradio.defaults import default_channels
from rlradio.errors import RadioError
from rlradio.model import Channel, channel_id
from rlradio.research.study.corpus import Progress, checked_channels, corpus_checksum, read_manifest
from rlradio.research.study.protocol import Protocol

Found = TypeVar("Found")


def live_channels(protocol: Protocol | None) -> list[Channel]:
    """With their stations: the protocol's own, else the default channel's of that name."""
    defaults = {channel.id: channel for channel in default_channels()}
    if protocol is None or not protocol.channels:
        return list(defaults.values())
    return [
        channel if channel.stations else _named(channel, defaults, "RLradio's default channels")
        for channel in protocol.channels
    ]


def named_channels(protocol: Protocol) -> list[Channel]:
    """For a rehearsal, which needs no music."""
    if protocol.corpus and not protocol.channels:
        return [Channel(channel_id(r.name), r.name) for r in read_manifest(protocol.corpus)]
    return list(protocol.channels) or default_channels()


def study_channels(protocol: Protocol, progress: Progress | None) -> tuple[list[Channel], str]:
    """What a participant will hear, and the checksum of the corpus if there is one."""
    if protocol.corpus is None:
        return live_channels(protocol), ""
    playlists = read_manifest(protocol.corpus)
    checksum = corpus_checksum(playlists)
    if protocol.corpus_checksum not in ("", checksum):
        raise RadioError(f"{protocol.corpus} is not the corpus that this study was made with.")
    recorded = {channel_id(playlist.name): playlist for playlist in playlists}
    wanted = [_named(channel, recorded, "the corpus") for channel in protocol.channels]
    return checked_channels(protocol.corpus, wanted or playlists, progress), checksum


def _named(channel: Channel, among: Mapping[str, Found], where: str) -> Found:
    if channel.id not in among:
        raise RadioError(f"The channel {channel.name!r} is not in {where}: {', '.join(among)}.")
    return among[channel.id]
