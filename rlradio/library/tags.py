"""What one audio file says of itself: by mediafile, or by FFmpeg where that knows more."""

import math
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from rlradio.errors import RadioError
from rlradio.text import decode_text
from rlradio.words import one_line

MAX_FIELD = 1000
MAX_CUE_SHEET = 100_000
"""Characters of a tag that are looked at."""

_MAY_BE_VIDEO = (".mp4", ".webm")
_ID3_FRAMES = {"artist": "TPE1", "title": "TIT2", "album": "TALB", "album_artist": "TPE2"}
_ID3_FRAMES |= {"genre": "TCON"}
_LATIN_1 = 0
_MP4_SPOKEN_KINDS = (2, 21)  # Audiobook and podcast.
_UNDECODED = re.compile("[\udc80-\udcff]")


@dataclass(frozen=True, slots=True)
class Tags:
    """Text is clean and bounded, and empty where the file has none. Values are joined by "; "."""

    seconds: float
    artist: str = ""
    title: str = ""
    album: str = ""
    album_artist: str = ""
    genre: str = ""
    year: int = 0
    disc: int = 0
    track: int = 0
    spoken: bool = False
    """It is flagged as an audiobook or a podcast."""
    cue_sheet: str = ""


def read_tags(path: Path) -> Tags:
    """Raises RadioError if the file holds no audio."""
    tags = None
    if path.suffix.lower() not in _MAY_BE_VIDEO:
        with suppress(Exception):  # Damaged files make mutagen raise more than its own errors.
            tags = _by_mediafile(path)
    tags = tags or _by_ffmpeg(path)
    if not 0 < tags.seconds < math.inf:
        raise RadioError(f"{name_text(path.name)} holds no audio.")
    return tags


def embedded_picture(path: Path) -> bytes | None:
    """The front cover, or else the first picture, in the file's tags."""
    with suppress(Exception):  # As in read_tags.
        return bytes(_media_file()(path).art)
    return None


def name_text(name: str) -> str:
    """The name of a file or folder as clean text, whatever its bytes."""
    return _texts({"name": name})["name"]


@cache
def _media_file() -> Any:
    import mediafile as m

    class MediaFile(m.MediaFile):  # type: ignore[misc]
        # Its own `artist` is only the first of a tag's values.
        all_artists = m.ListMediaField(
            m.MP3ListStorageStyle("TPE1"),
            m.MP4ListStorageStyle("©ART"),
            m.ListStorageStyle("ARTIST"),
            m.ASFStorageStyle("Author"),
        )
        cue_sheet = m.MediaField(m.StorageStyle("CUESHEET"))

    return MediaFile


def _by_mediafile(path: Path) -> Tags | None:
    media = _media_file()(path)
    raw = media.mgfile.tags
    if not media.length > 0 or (media.type == "wav" and not raw and _has_info_chunk(path)):
        return None
    fields = {
        "artist": "; ".join(dict.fromkeys(filter(None, media.all_artists or ()))),
        "title": media.title or "",
        "album": media.album or "",
        "album_artist": media.albumartist or "",
        "genre": "; ".join(media.genres or ()),
    }
    if is_id3 := hasattr(raw, "getall"):
        for name, frame in _ID3_FRAMES.items():
            # Old taggers wrote any code page there.
            if frame in raw and raw[frame].encoding == _LATIN_1:
                data = fields[name][:MAX_FIELD].encode("latin-1", "replace")
                fields[name] = data.decode("ascii", "surrogateescape")
    if media.type in ("aac", "alac"):
        spoken = raw.get("pcst") or (raw.get("stik") or [0])[0] in _MP4_SPOKEN_KINDS
    else:
        spoken = is_id3 and "PCST" in raw
    return Tags(
        float(media.length),
        **_texts(fields),
        year=_number(media.year),
        disc=_number(media.disc),
        track=_number(media.track),
        spoken=bool(spoken),
        cue_sheet=(media.cue_sheet or "")[:MAX_CUE_SHEET],
    )


def _has_info_chunk(path: Path) -> bool:
    """Most WAV files keep their tags there, and mutagen does not read it."""
    with path.open("rb") as file:
        head = file.read(4096)
        file.seek(max(file.seek(0, 2) - 65_536, 0))
        return b"INFO" in head + file.read()


def _by_ffmpeg(path: Path) -> Tags:
    from av.stream import Disposition

    from rlradio.audio.frames import open_audio

    with open_audio(path) as container:
        streams = container.streams
        if any(Disposition.attached_pic not in video.disposition for video in streams.video):
            raise RadioError(f"{name_text(path.name)} is a video.")
        codec = streams.audio[0].codec_context if streams.audio else None
        if not (codec and codec.sample_rate):
            return Tags(0.0)
        given = streams.audio[0].metadata | container.metadata
        raw = {name.lower(): value for name, value in given.items()}
        seconds = (container.duration or 0) / 1e6
    return Tags(
        seconds,
        **_texts({name: raw.get(name, "") for name in _ID3_FRAMES}),  # type: ignore[arg-type]
        year=_number(raw.get("date")),
        disc=_number(raw.get("disc")),
        track=_number(raw.get("track")),
    )


def _texts(fields: dict[str, str]) -> dict[str, str]:
    """Undecoded bytes are given as surrogate escapes. Decoded together, they give a surer guess."""
    fields = {name: text[:MAX_FIELD].replace("\n", " ") for name, text in fields.items()}
    if undecoded := [name for name, text in fields.items() if _UNDECODED.search(text)]:
        data = "".join(f"{fields[name]}\n" for name in undecoded).encode(errors="surrogateescape")
        fields.update(zip(undecoded, decode_text(data).split("\n"), strict=False))
    return {name: one_line(text) for name, text in fields.items()}


def _number(value: object) -> int:
    """The 3 of "3/12", or the year of a date."""
    digits = re.match(r"\s*([0-9]{1,4})", str(value))
    return int(digits[1]) if digits else 0
