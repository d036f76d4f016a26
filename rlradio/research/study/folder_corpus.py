"""Makes a corpus of music that the researcher already has. Only a manifest is added to it."""

from pathlib import Path

from rlradio.errors import RadioError
from rlradio.library.tags import read_tags
from rlradio.model import channel_id, checked_name
from rlradio.research.study.corpus import (
    CorpusTrack,
    Playlist,
    Progress,
    check_plain,
    file_checksum,
    write_manifest,
)
from rlradio.sources.folders import walk


def make_corpus(corpus: Path, progress: Progress | None = None) -> list[Playlist]:
    """Each folder in `corpus` becomes a channel of that name, in the order that it plays in."""
    files, playlists = list(walk(corpus)), dict[str, Playlist]()
    if not files:
        raise RadioError(f"There is no music in {corpus}.")
    if loose := [file for file in files if file.parent == corpus]:
        raise RadioError(f"{loose[0]} is in no channel. Move it into a folder named after one.")
    for done, file in enumerate(files, 1):
        folder, *inside = file.relative_to(corpus).parts
        name = checked_name(folder, "channel")
        playlist = playlists.setdefault(channel_id(name), Playlist(name, check_plain(folder)))
        if playlist.folder != folder:
            raise RadioError(f"{playlist.folder} and {folder} would be one channel. Rename one.")
        tags = read_tags(file)
        about = tags.artist, tags.title, round(tags.seconds, 2), file_checksum(file)
        playlist.tracks.append(CorpusTrack(check_plain("/".join(inside)), *about))
        if progress:
            progress(done, len(files))
    write_manifest(corpus, playlists.values())
    return list(playlists.values())
