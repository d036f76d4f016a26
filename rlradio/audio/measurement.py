"""What is known of a track once it has been listened to. Light to import."""

from dataclasses import dataclass

FEATURE_NAMES = (
    "tempo",
    "beat_strength",
    "busyness",
    "percussiveness",
    "energy",
    "dynamics",
    "punch",
    "brightness",
    "bass",
    "warmth",
    "presence",
    "air",
    "noisiness",
    "timbre_change",
    "sustain",
    "key_clarity",
    "major",
    "harmony_change",
    "register",
    "width",
)


@dataclass(frozen=True, slots=True)
class Measurement:
    seconds: float
    """Of audio that could be decoded, whatever the file's header claims."""
    loudness: float | None
    """EBU R128 integrated LUFS as heard from a stereo output. None for silence."""
    peak: float
    """The highest sample in dBFS, and -120 for digital silence."""
    features: tuple[float, ...]
    """One number from 0 to 1 for each of FEATURE_NAMES."""
    is_speech: bool
    lead_in: float
    """Seconds of silence before the sound starts."""
    lead_out: float
    """Seconds of silence after it ends. Both leads are 0 when nothing but silence is there."""
    talk_in: float = 0.0
    """Seconds from the start to the end of a presenter's bare speech, or 0 if there is none."""
    talk_out: float = 0.0
    """Seconds from where such speech begins to the end, or 0."""
