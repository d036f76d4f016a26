"""What is taken out of a row before it leaves the listener's computer."""

import hmac
import re
import secrets
from functools import lru_cache
from typing import Any

from rlradio.files import replacing
from rlradio.model import fold, track_key
from rlradio.paths import Paths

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


def conceal(row: dict[str, Any], key: bytes | None) -> dict[str, Any]:
    """Clear the row of secrets and, given a key, of artists and titles."""
    row["channel"] = without_secrets(row["channel"])
    for track in (row, *row["alternatives"]):
        artist, title = without_secrets(track["artist"]), without_secrets(track["title"])
        track["artist"], track["title"] = _renamed(key, artist, title) if key else (artist, title)
    track_id = without_secrets(row["track_id"])
    row["track_id"] = _pseudonym(key, "track", track_id) if key else track_id
    return row


@lru_cache(maxsize=1024)  # A track stays among the alternatives for many rows running.
def _renamed(key: bytes, artist: str, title: str) -> tuple[str, str]:
    return (
        _pseudonym(key, "artist", fold(artist)),
        _pseudonym(key, "title", track_key(artist, title)),
    )


def _pseudonym(key: bytes, kind: str, name: str) -> str:
    if not name:
        return ""
    digest = hmac.digest(key, f"{kind}:{name}".encode(errors="replace"), "sha256")
    return f"{kind}-{digest[:8].hex()}"
