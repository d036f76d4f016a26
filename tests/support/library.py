"""Tagged music files and pictures, made without starting a program for each."""

import io
from fractions import Fraction
from functools import cache

import av
import numpy as np
from mutagen import id3

FRAMES = {"artist": id3.TPE1, "title": id3.TIT2, "album": id3.TALB, "album_artist": id3.TPE2}
FRAMES |= {"genre": id3.TCON, "track": id3.TRCK, "disc": id3.TPOS, "year": id3.TDRC}


@cache
def mp3_tone(seconds=1, hertz=440, level=0.3, rate=8000):
    samples = level * np.sin(2 * np.pi * hertz * np.arange(round(rate * seconds)) / rate)
    frame = av.AudioFrame.from_ndarray(samples[None].astype("f4"), "fltp", "mono")
    frame.sample_rate = rate
    encoder = av.CodecContext.create("libmp3lame", "w")
    encoder.sample_rate, encoder.layout, encoder.format = rate, "mono", "fltp"
    encoder.bit_rate = 16_000 if rate == 8000 else 32_000
    return b"".join(map(bytes, encoder.encode(frame) + encoder.encode(None)))


def song_file(path, audio=None, *, encoding=3, picture=None, **tags):
    """An MP3 file. With no tags given, it has no tag at all."""
    head = io.BytesIO()
    if tags or picture:
        tag = id3.ID3()
        for name, value in tags.items():
            tag.add(FRAMES[name](encoding, value if isinstance(value, list) else str(value)))
        if picture:
            tag.add(id3.APIC(3, "image/png", 3, "", picture))
        tag.save(head, padding=lambda _: 0)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(head.getvalue() + (audio or mp3_tone()))
    return path


def picture(colour, width=64, height=None, codec="png"):
    """Of one colour: red, green, blue and, if given, alpha."""
    pixels = np.full((height or width, width, len(colour)), colour, np.uint8)
    layout = "rgba" if len(colour) == 4 else "rgb24"
    encoder = av.CodecContext.create(codec, "w")
    encoder.width, encoder.height = width, height or width
    encoder.pix_fmt = {"png": layout, "mjpeg": "yuvj420p", "bmp": "bgr24"}[codec]
    encoder.time_base = Fraction(1)
    frame = av.VideoFrame.from_ndarray(pixels, layout)
    return b"".join(map(bytes, encoder.encode(frame) + encoder.encode(None)))


def seen(path):
    """A picture file's width, height and colour with alpha, to the nearest 51 of 255."""
    with av.open(str(path)) as container:
        pixels = next(container.decode(video=0)).to_ndarray(format="rgba")
    colour = tuple(51 * round(value / 51) for value in pixels.mean(axis=(0, 1)))
    return pixels.shape[1], pixels.shape[0], colour
