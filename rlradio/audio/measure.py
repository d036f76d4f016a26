"""Listen to a file once, and say how long and loud it is and what it sounds like."""

from dataclasses import dataclass
from pathlib import Path

from rlradio.audio.decode import Floats, read_chunks
from rlradio.audio.features import features_of, side_share_of
from rlradio.audio.levels import Levels
from rlradio.audio.measurement import Measurement
from rlradio.audio.spectra import Spectra, spectra_of
from rlradio.audio.speech import is_speech
from rlradio.errors import RadioError

MAX_EXCERPTS = 12


@dataclass(frozen=True, slots=True)
class Analysis:
    levels: Levels
    """Of all the audio."""
    excerpts: list[Spectra]
    """Spread evenly over it."""
    side_share: float


def measure(path: Path, *, max_seconds: float | None = None, start: float = 0.0) -> Measurement:
    """Measure a local file, or a stretch of it. Raises RadioError if it holds no audio."""
    analysis = analyse(path, max_seconds, start)
    return Measurement(
        seconds=analysis.levels.seconds,
        loudness=analysis.levels.loudness,
        peak=analysis.levels.peak,
        features=features_of(analysis.excerpts, analysis.side_share),
        is_speech=is_speech(analysis.excerpts),
        lead_in=analysis.levels.lead_in,
        lead_out=analysis.levels.lead_out,
    )


def analyse(path: Path, max_seconds: float | None = None, start: float = 0.0) -> Analysis:
    levels = Levels()
    kept: list[tuple[Floats, float]] = []
    stride = 1
    for index, chunk in enumerate(read_chunks(path, max_seconds, start)):
        levels.add(chunk)
        # The length is not known until the end, so thin the excerpts whenever they fill up.
        if index % stride == 0:
            kept.append((chunk.excerpt(), side_share_of(chunk)))
            if len(kept) > MAX_EXCERPTS:
                kept, stride = kept[::2], stride * 2
    if not kept:
        raise RadioError(f"{path.name} holds no audio that can be decoded.")
    excerpts = [spectra for samples, _ in kept if (spectra := spectra_of(samples))]
    return Analysis(levels, excerpts, sum(share for _, share in kept) / len(kept))
