"""Channels as a list that other players open, and that reads back as the same stations."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import quote
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from rlradio.errors import RadioError
from rlradio.files import replacing
from rlradio.model import Channel, Station
from rlradio.sources.http import without_password
from rlradio.sources.lists.entries import plain_name
from rlradio.sources.lists.line_formats import ENCODING_TAG, MIRROR_TAG
from rlradio.sources.lists.tree_formats import ENCODING_REL


def write_list(path: Path, channels: Sequence[Channel]) -> None:
    """Write M3U or XSPF, as the suffix says, in UTF-8 and without passwords."""
    formats = {".m3u": _m3u, ".m3u8": _m3u, ".xspf": _xspf}
    if (render := formats.get(path.suffix.lower())) is None:
        raise RadioError(f"The name {path.name} must end in .m3u, .m3u8 or .xspf.")
    try:
        with replacing(path) as scratch:
            scratch.write_bytes(f"{render(channels)}\n".encode())
    except OSError as error:
        raise RadioError(f"{path} cannot be written: {error.strerror}.") from error


def _stations(channels: Sequence[Channel]) -> Iterator[tuple[str, str, str, list[str]]]:
    """The channel's name, the station's name, its encoding and its addresses, all safe to write."""
    for channel in channels:
        for station in channel.stations:
            name = plain_name(station.name or channel.name)
            encoding = plain_name(station.encoding or "")
            yield plain_name(channel.name), name, encoding, _addresses(station)


def _addresses(station: Station) -> list[str]:
    if station.is_folder:
        return [Path(station.mirrors[0]).absolute().as_uri()]
    return [
        "".join(
            letter if letter.isprintable() and letter != " " else quote(letter, errors="replace")
            for letter in without_password(mirror)
        )
        for mirror in station.mirrors
    ]


def _m3u(channels: Sequence[Channel]) -> str:
    lines = ["#EXTM3U"]
    for group, name, encoding, addresses in _stations(channels):
        if encoding:
            lines.append(ENCODING_TAG + encoding)
        for index, address in enumerate(addresses):
            if index:
                lines.append(MIRROR_TAG)
            lines += [f"#EXTINF:-1,{name}", f"#EXTGRP:{group}", address]
    return "\n".join(lines)


def _xspf(channels: Sequence[Channel]) -> str:
    playlist = Element("playlist", version="1", xmlns="http://xspf.org/ns/0/")
    tracks = SubElement(playlist, "trackList")
    for group, name, encoding, addresses in _stations(channels):
        track = SubElement(tracks, "track")
        for address in addresses:
            SubElement(track, "location").text = address
        SubElement(track, "title").text = name
        SubElement(track, "album").text = group
        if encoding:
            SubElement(track, "meta", rel=ENCODING_REL).text = encoding
    indent(playlist)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(playlist, encoding="unicode")}'
