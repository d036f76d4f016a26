"""Listen to a file once, and say how long and loud it is and what it sounds like."""

from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from rlradio.audio.decode import CHUNK_SECONDS, Chunk, Floats, read_chunks
from rlradio.audio.features import features_of, side_share_of
from rlradio.audio.levels import Levels
from rlradio.audio.measurement import Measurement
from rlradio.audio.presenters import WINDOW_SECONDS, talk_seconds
from rlradio.audio.spectra import Spectra, spectra_of
from rlradio.audio.speech import is_speech
from rlradio.errors import RadioError

MAX_EXCERPTS = 12
MAX_TALK_SECONDS = 360
"""At each end of a song. That is room for a news bulletin."""

_EDGE_CHUNKS = 2
_SONG_SECONDS, _SONG_SHARE = 20.0, 0.25
"""Less music than this amid talk is a jingle or a theme tune, and not a song."""


@dataclass(frozen=True, slots=True)
class Analysis:
    levels: Levels
    """Of all the audio."""
    excerpts: list[Spectra]
    """Spread evenly over it."""
    side_share: float
    head: Floats
    """The first seconds, at EXCERPT_RATE."""
    tail: Floats


def measure(path: Path, *, max_seconds: float | None = None, start: float = 0.0) -> Measurement:
    """Measure a local file, or a stretch of it. Raises RadioError if it holds no audio."""
    whole = music = analyse(path, max_seconds, start)
    seconds, spoken = whole.levels.seconds, is_speech(whole.excerpts)
    talk_in, talk_out = _talk_at_the_ends(whole, lambda: read_chunks(path, max_seconds, start))
    left = seconds - talk_in - talk_out
    if (talk_in or talk_out) and left >= max(_SONG_SECONDS, _SONG_SHARE * seconds * spoken):
        music = analyse(path, left, start + talk_in)  # The presenter is no part of its sound.
        spoken = is_speech(music.excerpts)
    if spoken or left < WINDOW_SECONDS:
        music, talk_in, talk_out = whole, 0.0, 0.0
    return Measurement(
        seconds=seconds,
        loudness=music.levels.loudness,
        peak=whole.levels.peak,
        features=features_of(music.excerpts, music.side_share),
        is_speech=spoken,
        lead_in=whole.levels.lead_in,
        lead_out=whole.levels.lead_out,
        talk_in=talk_in and talk_in + (music.levels.lead_in if music is not whole else 0.0),
        talk_out=talk_out and talk_out + (music.levels.lead_out if music is not whole else 0.0),
    )


def analyse(path: Path, max_seconds: float | None = None, start: float = 0.0) -> Analysis:
    levels = Levels()
    kept: list[tuple[Floats, float]] = []
    head: list[Floats] = []
    tail: deque[Chunk] = deque(maxlen=_EDGE_CHUNKS + 1)
    stride = 1
    for index, chunk in enumerate(read_chunks(path, max_seconds, start)):
        levels.add(chunk)
        tail.append(Chunk(chunk.samples.mean(axis=0, keepdims=True), chunk.rate))
        # The length is not known until the end, so thin the excerpts whenever they fill up.
        if index % stride == 0:
            kept.append((chunk.excerpt(), side_share_of(chunk)))
            head += [kept[-1][0]] * (index < _EDGE_CHUNKS)
            if len(kept) > MAX_EXCERPTS:
                kept, stride = kept[::2], stride * 2
    if not kept:
        raise RadioError(f"{path.name} holds no audio that can be decoded.")
    side_share = sum(share for _, share in kept) / len(kept)
    # Samples are let go as soon as they are used, since this is the player's peak in memory.
    edges = np.concatenate(head), np.concatenate([chunk.excerpt() for chunk in tail])
    tail.clear()
    excerpts: list[Spectra] = []
    while kept:
        samples, _ = kept.pop(0)
        if spectra := spectra_of(samples):
            excerpts.append(spectra)
    return Analysis(levels, excerpts, side_share, *edges)


def _talk_at_the_ends(
    analysis: Analysis, read_again: Callable[[], Iterable[Chunk]]
) -> tuple[float, float]:
    """The file is read again only if its first or last seconds have talk in them."""
    if not (talk_seconds(analysis.head, at_end=False) or talk_seconds(analysis.tail, at_end=True)):
        return 0.0, 0.0
    if all(is_speech([excerpt]) for excerpt in analysis.excerpts):
        return 0.0, 0.0  # There is no song to save.
    most = MAX_TALK_SECONDS // CHUNK_SECONDS
    head: list[Floats] = []
    tail: deque[Floats] = deque(maxlen=most)
    for chunk in read_again():
        tail.append(chunk.excerpt().astype(np.float16))
        head += [tail[-1]] * (len(head) < most)
    return (
        talk_seconds(np.concatenate(head), at_end=False),
        talk_seconds(np.concatenate(tail), at_end=True),
    )
