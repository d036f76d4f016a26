"""Likes and bans of untagged files follow the names that such files are now given."""

from sqlalchemy import Connection, text

from rlradio.library.songs import known, names_in
from rlradio.model import track_key

_RENAME = text("""
    UPDATE OR REPLACE marks SET artist = :artist, title = :title, key = :new
    WHERE listener = :listener AND kind = :kind AND key = :old
""")


def rename_marked_files(connection: Connection) -> None:
    """`A - T.mp3` was titled "A - T", by nobody. It is now T, by A."""
    query = text("SELECT listener, kind, key, artist, title FROM marks WHERE kind != 'ban_artist'")
    for listener, kind, old, credit, name in connection.execute(query).all():
        artist, title = names_in(name)
        if known(credit) in ("", artist) and (new := track_key(artist, title)) != old:
            names = {"artist": artist, "title": title, "new": new}
            connection.execute(_RENAME, names | {"listener": listener, "kind": kind, "old": old})
