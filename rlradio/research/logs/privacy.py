"""What is taken out of a row before it leaves the listener's computer."""

import hmac
import re
import secrets
from typing import Any

import msgspec

from rlradio.files import replacing
from rlradio.model import fold, track_key
from rlradio.paths import Paths
from rlradio.research.logs.columns import Columns

_ADDRESS = re.compile(r"://(?:[^\s/]*@)?([^\s/?#]*)\S*")
_FILE_PATH = re.compile(r"(?:~?/[^/\s][^/]*/|[A-Za-z]:[\\/]|\\\\).*\.\w{2,4}", re.DOTALL)


def own_pseudonym_key(paths: Paths) -> bytes:
    """This computer's secret, kept so that successive exports name a track alike."""
    file = paths.data / "pseudonym.key"
    if not file.exists():
        paths.create()
        with replacing(file) as scratch:
            scratch.write_bytes(secrets.token_bytes(32))
    return file.read_bytes()


def without_secrets(text: str) -> str:
    """Stations put their own address, or the path of a file, where a title belongs. Keep the
    host and the file's name: the rest may hold a password, a token or somebody's name."""
    if "/" not in text and "\\" not in text:
        return text
    if _FILE_PATH.fullmatch(text):
        return re.split(r"[\\/]", text)[-1]
    return _ADDRESS.sub(r"://\1", text)


class _Alternative(msgspec.Struct, gc=False):
    channel: str
    probability: float
    artist: str
    title: str
    features: Any


def conceal(columns: Columns, key: bytes | None) -> Columns:
    """The rows cleared of secrets and, given a key, of artists and titles."""
    names = _Names(key)
    artists, titles = zip(
        *map(names.__getitem__, zip(columns["artist"], columns["title"], strict=True)), strict=True
    )
    tracks = map(without_secrets, columns["track_id"])
    return columns | {
        "channel": list(map(without_secrets, columns["channel"])),
        "artist": list(artists),
        "title": list(titles),
        "track_id": [_pseudonym(key, "track", track) for track in tracks] if key else list(tracks),
        "alternatives": [
            [
                _Alternative(channel, chance, *names[artist, title], features)
                for channel, chance, artist, title, features in offered
            ]
            for offered in columns["alternatives"]
        ],
    }


class _Names(dict[tuple[str, str], tuple[str, str]]):
    """What each artist and title become. A track stays among the alternatives for many rows."""

    def __init__(self, key: bytes | None) -> None:
        self._key = key

    def __missing__(self, names: tuple[str, str]) -> tuple[str, str]:
        artist, title = (without_secrets(each.encode(errors="replace").decode()) for each in names)
        if key := self._key:
            artist, title = (
                _pseudonym(key, "artist", fold(artist)),
                _pseudonym(key, "title", track_key(artist, title)),
            )
        self[names] = artist, title
        return artist, title


def _pseudonym(key: bytes, kind: str, name: str) -> str:
    if not name:
        return ""
    digest = hmac.digest(key, f"{kind}:{name}".encode(errors="replace"), "sha256")
    return f"{kind}-{digest[:8].hex()}"
