"""Short pieces of generated music, so that the radio can be tried without a network."""

from pathlib import Path

from rlradio.errors import RadioError

GENRES = (
    "blues",
    "jazz-fusion",
    "pop",
    "metal",
    "ambient",
    "classical",
    "rock",
    "opera",
    "baroque",
)


def write_piece(genre: str, number: int, folder: Path) -> Path:
    """Compose 25 to 40 s as a tagged MP3 in `folder`. A genre and number always give one piece."""
    if genre not in GENRES:
        raise RadioError(f"The demo has no genre {genre!r}. It has {', '.join(GENRES)}.")
    from rlradio.audio.demo.record import record  # numpy and PyAV are slow to import.

    path = folder / f"{genre}-{number:03}.mp3"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        record(genre, number, path)
    except OSError as error:
        raise RadioError(f"Cannot write a demo piece in {folder}: {error.strerror}.") from error
    return path
