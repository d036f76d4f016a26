"""Fixed music for a study: one ordered folder a channel, and a manifest of checksums."""

import hashlib
import json
import re
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path, PureWindowsPath

from rlradio.documents import DocumentError, parse_json
from rlradio.errors import RadioError
from rlradio.files import replacing
from rlradio.model import Channel, Station, channel_id, checked_name
from rlradio.sources.folders import walk

MANIFEST = "manifest.json"
MAX_MANIFEST_BYTES = 50_000_000

Progress = Callable[[int, int], None]
"""Told how many steps are done, and of how many."""


@dataclass(frozen=True, slots=True)
class CorpusTrack:
    file: str
    artist: str
    title: str
    seconds: float
    sha256: str


@dataclass(frozen=True, slots=True)
class Playlist:
    """The tracks of one channel, in playing order."""

    name: str
    folder: str
    tracks: list[CorpusTrack] = field(default_factory=list)

    @property
    def seconds(self) -> float:
        return sum(track.seconds for track in self.tracks)


def file_checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def corpus_checksum(playlists: Iterable[Playlist]) -> str:
    """Of the music and its order, so that resaving the manifest does not change it."""
    music = [(playlist.name, [track.sha256 for track in playlist.tracks]) for playlist in playlists]
    return hashlib.sha256(json.dumps(music).encode()).hexdigest()


def write_manifest(corpus: Path, playlists: Iterable[Playlist]) -> None:
    with replacing(corpus / MANIFEST) as scratch:
        scratch.write_text(json.dumps({"channels": list(map(asdict, playlists))}, indent=1))


def read_manifest(corpus: Path) -> list[Playlist]:
    path = corpus / MANIFEST
    if not path.is_file():
        raise RadioError(f"There is no corpus in {corpus}: it has no {MANIFEST}.")
    if path.stat().st_size > MAX_MANIFEST_BYTES:
        raise RadioError(f"{path} is over the limit of {MAX_MANIFEST_BYTES // 10**6} MB.")
    try:
        return [
            Playlist(
                checked_name(playlist["name"], "channel"),
                check_plain(playlist["folder"]),
                [
                    CorpusTrack(
                        check_plain(t["file"]),
                        t["artist"],
                        t["title"],
                        0.0 + t["seconds"],
                        t["sha256"],
                    )
                    for t in playlist["tracks"]
                ],
            )
            for playlist in parse_json(path.read_bytes())["channels"]
        ]
    except (ValueError, KeyError, TypeError, AttributeError, DocumentError) as error:
        raise RadioError(f"{path} is not a corpus's manifest ({error!r:.80}).") from error


def check_plain(name: str) -> str:
    """A path, with slashes, that cannot lead out of its folder on any system."""
    leads_out = any(not part or part.startswith(".") for part in re.split(r"[/\\]", name))
    if leads_out or "\0" in name or any(PureWindowsPath(part).drive for part in name.split("/")):
        raise RadioError(f"{name!r} is not a plain name, so it cannot be part of a corpus.")
    return name


def checked_channels(
    corpus: Path, playlists: list[Playlist], progress: Progress | None = None
) -> list[Channel]:
    """The playlists as channels, once the player is sure to find exactly the manifest's music."""
    for playlist in playlists:
        listed = [corpus / playlist.folder / t.file for t in playlist.tracks]
        if not listed:
            raise RadioError(f"The corpus in {corpus} has no tracks for {playlist.name}.")
        found = list(walk(corpus / playlist.folder))
        if missing := set(listed).difference(found):
            raise RadioError(f"{min(missing)} is missing. Copy the corpus again.")
        if extra := set(found).difference(listed):
            raise RadioError(f"{min(extra)} is not part of the corpus. Move it away.")
    files = [
        (corpus / r.folder / track.file, track.sha256) for r in playlists for track in r.tracks
    ]
    for done, (path, expected) in enumerate(files, 1):
        if file_checksum(path) != expected:
            raise RadioError(f"{path} does not match its checksum. Copy the corpus again.")
        if progress:
            progress(done, len(files))
    return [
        Channel(channel_id(r.name), r.name, (Station(r.name, (str(corpus / r.folder),)),))
        for r in playlists
    ]
