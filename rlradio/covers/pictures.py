"""Turns a picture from anywhere into a small, plain one that any program can show safely."""

import io
from fractions import Fraction

MAX_BYTES = 16 << 20
MAX_PIXELS = 25_000_000
LEAST_SIDE = 16
"""Anything smaller is a placeholder or a tracking pixel."""

_FORMATS = "jpeg_pipe,png_pipe,webp_pipe,bmp_pipe,gif,gif_pipe,ico"


def thumbnail(data: bytes, side: int) -> tuple[bytes, str] | None:
    """A picture at most `side` pixels across, and its suffix. None if `data` is no good picture.

    It is always encoded anew, so the desktop never has to parse what a stranger wrote.
    """
    import av

    from rlradio.audio.container import open_container

    if len(data) > MAX_BYTES:
        return None
    limits = {"max_pixels": str(MAX_PIXELS), "threads": "1"}
    try:
        with open_container(
            io.BytesIO(data), options=limits | {"format_whitelist": _FORMATS}
        ) as container:
            streams = [stream for stream in container.streams.video if stream.codec_context]
            stream = max(streams, key=lambda stream: stream.codec_context.width)
            stream.codec_context.options = {**limits}
            frame = next(container.decode(stream))
        if min(frame.width, frame.height) < LEAST_SIDE:
            return None
        scale = min(side / max(frame.width, frame.height), 1)
        width, height = (max(1, round(scale * length)) for length in (frame.width, frame.height))
        see_through = frame.format.has_palette or any(c.is_alpha for c in frame.format.components)
        codec, pixels = ("png", "rgba") if see_through else ("mjpeg", "yuvj420p")
        encoder = av.VideoCodecContext.create(codec, "w")
        assert isinstance(encoder, av.VideoCodecContext)
        encoder.width, encoder.height, encoder.pix_fmt = width, height, pixels
        encoder.time_base, encoder.thread_count = Fraction(1), 1
        encoder.options = {"qmin": "3", "qmax": "3"}
        small = frame.reformat(width, height, pixels, interpolation="AREA")
        small.pts = None
        packets = encoder.encode(small) + encoder.encode(None)
    except (av.FFmpegError, OSError, ValueError, StopIteration):
        return None
    return b"".join(map(bytes, packets)), ".png" if see_through else ".jpg"
