"""Likes and bans of files follow the names that those files are now given."""

import re

from sqlalchemy import Connection, text

from rlradio.library.songs import known, names_in
from rlradio.model import Mark, MarkKind
from rlradio.text import decode_text, repair_text

_RENAME = text("""
    UPDATE OR REPLACE marks SET artist = :artist, title = :title, key = :new
    WHERE listener = :listener AND kind = :kind AND key = :old
""")
_OTHER_SCRIPT = re.compile("[\x80-\xff]{4}")
"""Words that are really Latin-1 do not have so many accented letters in a row."""


def rename_marked_files(connection: Connection) -> None:
    query = text("SELECT listener, kind, key, artist, title FROM marks")
    for listener, kind, old, *stored in connection.execute(query).all():
        artist, title = _decoded(*stored)
        if kind != MarkKind.BAN_ARTIST:
            artist, title = _split(artist, title)
        if (new := Mark(MarkKind(kind), artist, title).key) != old:
            names = {"artist": artist, "title": title, "new": new}
            connection.execute(_RENAME, names | {"listener": listener, "kind": kind, "old": old})


def _decoded(artist: str, title: str) -> tuple[str, str]:
    """Old ID3 tags were read as Latin-1, whatever their code page."""
    both = f"{artist}\n{title}"
    if max(both) > "\xff":
        return artist, title
    mended = repair_text(both)
    if mended == both and _OTHER_SCRIPT.search(both):
        mended = decode_text(both.encode("latin-1"))
    artist, _, title = mended.partition("\n")
    return artist, title


def _split(credit: str, name: str) -> tuple[str, str]:
    """`A - T.mp3` without tags was titled "A - T", by nobody. It is now T, by A."""
    artist, title = names_in(name)
    return (artist, title) if known(credit) in ("", artist) else (credit, name)
