"""Audio for test stations: tones or given samples, encoded as stations encode them."""

import io
import subprocess
from dataclasses import dataclass
from functools import cache

import av
import numpy as np

RATE = 44100
CODECS = {
    # name: encoder, container, content type
    "mp3": ("libmp3lame", "mp3", "audio/mpeg"),
    "aac": ("aac", "adts", "audio/aac"),
    "he-aac": ("aac", "adts", "audio/aacp"),
    "vorbis": ("libvorbis", "ogg", "application/ogg"),
    "opus": ("libopus", "ogg", "application/ogg"),
    "flac": ("flac", "ogg", "application/ogg"),
}


@dataclass(frozen=True)
class Song:
    """Encoded audio and the title that goes with it."""

    audio: bytes
    seconds: float
    title: str | bytes | None = None
    """Text is sent as a StreamTitle in UTF-8, bytes as the whole block, None not at all."""
    codec: str = "mp3"


def tone(hertz, seconds, *, rate=RATE, level=0.3):
    """Samples of a sine, or at 0 Hz of digital silence."""
    return (level * np.sin(2 * np.pi * hertz / rate * np.arange(round(seconds * rate)))).astype(
        "f4"
    )


def encode(samples, codec="mp3", *, rate=RATE, kbps=64, artist="", title=""):
    """Float samples, mono or shaped (2, n), as bare MP3 or ADTS frames or as one Ogg link."""
    encoder, container, _ = CODECS[codec]
    samples = np.atleast_2d(samples).astype("f4")
    if codec == "he-aac":
        return _with_sbr(encode(samples[:, ::2], "aac", rate=rate // 2, kbps=kbps))
    options = {
        "mp3": ["-write_xing", "0", "-id3v2_version", "0", "-compression_level", "9"],
        "aac": ["-aac_coder", "fast"],
        "opus": ["-compression_level", "0"],
        "flac": ["-sample_fmt", "s16"],
    }.get(codec, [])
    tags = ["-metadata", f"artist={artist}", "-metadata", f"title={title}"] if title else []
    command = [
        *("ffmpeg", "-v", "error", "-f", "f32le", "-ar", str(rate), "-ac", str(len(samples))),
        *("-i", "-", "-c:a", encoder, "-b:a", f"{kbps}k", *options, *tags, "-f", container, "-"),
    ]
    return subprocess.run(
        command, input=samples.T.tobytes(), capture_output=True, check=True
    ).stdout


def _with_sbr(adts):
    """FFmpeg encodes no HE-AAC. An empty SBR element in each frame makes a decoder take it for
    that: twice the rate that the headers state, and stereo where they state mono."""
    frames, at = [], 0
    while at < len(adts):
        header = int.from_bytes(adts[at : at + 7])
        size = header >> 13 & 0x1FFF
        bits = "".join(f"{byte:08b}" for byte in adts[at + 7 : at + size])
        # A fill element of one byte, of type SBR, goes in before the frame's end mark.
        bits = bits.rstrip("0").removesuffix("111") + "110" + "0001" + "11010000" + "111"
        length = -(-len(bits) // 8)
        header += (7 + length - size) << 13
        frames.append(header.to_bytes(7) + int(bits.ljust(8 * length, "0"), 2).to_bytes(length))
        at += size
    return b"".join(frames)


def song(samples, title=None, codec="mp3", *, rate=RATE, kbps=64):
    """Ogg carries its title in its own tags, the others leave it to the station."""
    seconds = np.shape(samples)[-1] / rate
    if CODECS[codec][1] != "ogg":
        return Song(encode(samples, codec, rate=rate, kbps=kbps), seconds, title, codec)
    artist, _, name = (title or "").rpartition(" - ")
    audio = encode(samples, codec, rate=rate, kbps=kbps, artist=artist, title=name)
    return Song(audio, seconds, None, codec)


def tone_song(hertz, seconds, title=None, codec="mp3", *, gap=0.0, rate=RATE, kbps=64):
    """A tone, and then `gap` seconds of silence. Each is encoded only once."""
    in_tags = CODECS[codec][1] == "ogg"
    made = _tone_song(hertz, seconds, title if in_tags else None, codec, gap, rate, kbps)
    return Song(made.audio, made.seconds, None if in_tags else title, codec)


@cache
def _tone_song(hertz, seconds, title, codec, gap, rate, kbps):
    samples = np.concatenate([tone(hertz, seconds, rate=rate), tone(0, gap, rate=rate)])
    return song(samples, title, codec, rate=rate, kbps=kbps)


def decode(data):
    """The first channel of encoded audio as floats, and its rate."""
    with av.open(io.BytesIO(data)) as container:
        planar = av.AudioResampler("fltp")
        frames = [out for frame in container.decode(audio=0) for out in planar.resample(frame)]
    return np.concatenate([frame.to_ndarray()[0] for frame in frames]), frames[0].sample_rate


def pitch(samples, rate):
    """The strongest frequency, in Hz."""
    return float(np.abs(np.fft.rfft(samples)).argmax() * rate / len(samples))


def read_samples(path, *, trimmed=True):
    """Any audio file in mono at RATE. `trimmed` leaves out the near silence at its ends."""
    command = ["ffmpeg", "-v", "error", "-i", path, *f"-ac 1 -ar {RATE} -f f32le -".split()]
    samples = np.frombuffer(subprocess.run(command, capture_output=True, check=True).stdout, "f4")
    loud = np.flatnonzero(np.abs(samples) > 0.1 * samples.std()) if trimmed else []
    return samples[loud[0] : loud[-1] + 1] if len(loud) else samples
