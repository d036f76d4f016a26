"""Listening out, at little cost, for dead air and for a quiet point at which to cut."""

from rlradio.sources.stream.frame_buffer import FrameBuffer

CHECK_SECONDS = 2.0
DEAD_AIR_SECONDS = 8.0

_PROBE_SECONDS = 0.08
_FIRST_DEPTH_DB = 36.0
_LAST_SAMPLES = 40
"""An MP3 encoder ends a file with at least this much silence."""
_DIED_AWAY_DB = 20.0


class SilenceDetector:
    """Decodes a few frames at each check, and more only when those are silent."""

    def __init__(self, buffer: FrameBuffer) -> None:
        self.heard_sound = False
        self.since: float | None = None
        """When the silence under way began."""
        self.returned_at = 0.0
        """When sound last came back."""
        self._buffer = buffer
        self._checked_to = 0.0

    @property
    def seconds(self) -> float:
        return 0.0 if self.since is None else self._buffer.now - self.since

    @property
    def dead(self) -> bool:
        return self.seconds >= (DEAD_AIR_SECONDS if self.heard_sound else DEAD_AIR_SECONDS / 2)

    def check(self) -> None:
        from rlradio.sources.stream.boundaries.waveform import decode_range

        now, start = self._buffer.now, self._checked_to
        self._checked_to = now
        if self.since is None:
            probe = decode_range(self._buffer, now - _PROBE_SECONDS, now)
            if probe is None or probe.audible():
                self.heard_sound = True
                return
        sound = decode_range(self._buffer, start, now)
        if audible := sound.audible() if sound else (start, now):
            if self.since is not None:
                self.returned_at = audible[0]
            self.heard_sound = True
            self.since = audible[1] if self.since is None else None
        elif self.since is None:
            self.since = start


class QuietPointSearch:
    """Takes only a real gap at `earliest`, and less and less until at `latest` any dip will do."""

    def __init__(self, earliest: float, latest: float) -> None:
        self._earliest, self._latest = earliest, latest
        self._usual: float | None = None

    def check(self, buffer: FrameBuffer) -> float | None:
        """A place to cut in the last few seconds, so that a listener is not yet far past it."""
        if buffer.now < self._earliest:
            return None
        from rlradio.sources.stream.boundaries.gaps import quietest, usual_level
        from rlradio.sources.stream.boundaries.waveform import decode_range

        patience = (self._latest - buffer.now) / (self._latest - self._earliest)
        sound = decode_range(buffer, buffer.now - CHECK_SECONDS - 0.3, buffer.now)
        if sound is None:
            return buffer.now if patience <= 0 else None
        usual = usual_level(sound)
        self._usual = usual if self._usual is None else max(usual, self._usual - 1)
        at, level = quietest(sound)
        if patience <= 0:
            return buffer.floor(at)
        still_falling = at > buffer.now - 0.15
        deep = self._usual - level >= _FIRST_DEPTH_DB * patience
        return buffer.floor(at) if deep and not still_falling else None


def ends_quietly(buffer: FrameBuffer) -> bool:
    """Whether the buffer ends as a song does, and not as one that is cut off."""
    from rlradio.sources.stream.boundaries.gaps import gaps
    from rlradio.sources.stream.boundaries.waveform import decode_range

    sound = decode_range(buffer, buffer.now - 10, buffer.now)
    return sound is not None and any(gap.sure and gap.at > buffer.now - 0.2 for gap in gaps(sound))


def ends_abruptly(buffer: FrameBuffer) -> bool:
    """Whether the sound is still going strong in the buffer's very last samples."""
    from rlradio.sources.stream.boundaries.gaps import usual_level
    from rlradio.sources.stream.boundaries.waveform import decode_range

    sound = decode_range(buffer, buffer.now - 10, buffer.now)
    if sound is None:
        return False
    last = float(abs(sound.hops[-1, -_LAST_SAMPLES:]).max())
    return bool(last > 10 ** ((usual_level(sound) - _DIED_AWAY_DB) / 20))
