"""Compose a piece, name it and encode it."""

from pathlib import Path
from random import Random

import av

from rlradio.audio.demo.instruments import RATE
from rlradio.audio.demo.styles import STYLES
from rlradio.files import replacing

_PART = 8192
_MOODS = ("Midnight", "Golden", "Restless", "Distant", "Winter", "Crooked", "Silver", "Early")
_THINGS = ("Road", "River", "Lantern", "Harbour", "Garden", "Mirror", "Tower", "Train", "Sky")


def record(genre: str, number: int, path: Path) -> None:
    compose, ensembles = STYLES[genre]
    samples = compose(Random(f"{genre} {number}")).mix()
    with replacing(path) as scratch, av.open(str(scratch), "w", format="mp3") as output:
        output.metadata.update(
            artist=f"Demo {ensembles[number % len(ensembles)]}",
            title=_title(genre, number),
            album="RLradio demo",
            genre=genre,
        )
        # LAME's fastest setting takes a third of the time of its default.
        stream = output.add_stream("libmp3lame", RATE, options={"compression_level": "9"})
        assert isinstance(stream, av.AudioStream)
        stream.codec_context.bit_rate = 80_000
        # In small parts: the encoder keeps a buffer of that size until the cycle collector runs.
        for start in range(0, samples.shape[1], _PART):
            part = samples[:, start : start + _PART].copy()
            frame = av.AudioFrame.from_ndarray(part, format="fltp", layout="stereo")
            frame.sample_rate, frame.pts = RATE, start
            output.mux(stream.encode(frame))
        output.mux(stream.encode(None))


def _title(genre: str, number: int) -> str:
    """Different for each number, and nothing like the movements of one work."""
    titles = [f"{mood} {thing}" for mood in _MOODS for thing in _THINGS]
    Random(genre).shuffle(titles)
    lap, place = divmod(number, len(titles))
    return f"{titles[place]} (take {lap + 1})" if lap else titles[place]
