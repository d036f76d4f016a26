"""What is taken out of a row before it leaves the listener's computer."""

import hmac
import re
import secrets
from functools import lru_cache, partial
from itertools import chain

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


def conceal(columns: Columns, key: bytes | None) -> Columns:
    """The rows cleared of secrets and, given a key, of artists and titles."""
    for each in chain.from_iterable(columns["alternatives"]):
        if key or _may_change(each.artist + each.title):
            each.artist, each.title = _renamed(key, each.artist, each.title)
    artists, titles, tracks = columns["artist"], columns["title"], columns["track_id"]
    if key or _may_change("".join(chain(artists, titles))):
        artists, titles = map(list, zip(*map(partial(_renamed, key), artists, titles), strict=True))
    tracks = list(map(without_secrets, tracks))
    return columns | {
        "channel": list(map(without_secrets, columns["channel"])),
        "artist": artists,
        "title": titles,
        "track_id": [_pseudonym(key, "track", track) for track in tracks] if key else tracks,
    }


def _may_change(text: str) -> bool:
    return "/" in text or "\\" in text or not (text.isascii() or text.isprintable())


@lru_cache(maxsize=1024)  # A track stays among the alternatives for many rows running.
def _renamed(key: bytes | None, artist: str, title: str) -> tuple[str, str]:
    artist, title = (without_secrets(t.encode(errors="replace").decode()) for t in (artist, title))
    if key is None:
        return artist, title
    return (
        _pseudonym(key, "artist", fold(artist)),
        _pseudonym(key, "title", track_key(artist, title)),
    )


def _pseudonym(key: bytes, kind: str, name: str) -> str:
    if not name:
        return ""
    digest = hmac.digest(key, f"{kind}:{name}".encode(errors="replace"), "sha256")
    return f"{kind}-{digest[:8].hex()}"
