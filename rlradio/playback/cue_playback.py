"""One cue on its way from the decoder to an output stream."""

import logging
import threading
import time
from dataclasses import replace

import numpy as np

from rlradio.playback.decoder import BLOCK_SECONDS, CueDecoder
from rlradio.playback.envelope import RAMP_SECONDS, Envelope
from rlradio.playback.output import AudioOutput
from rlradio.playback.player import Cue, Flow, Progress
from rlradio.playback.stream import OutputStream

TICK_SECONDS = 0.5
STARTING_TICK_SECONDS = 0.005
START_LIMIT_SECONDS = 2.5
AHEAD_SECONDS = 2.5
"""Decoded ahead of the sound. It plays on for most of this if Python or the drive is held up."""
FIRST_SECONDS, RESUME_SECONDS = 0.15, 0.6
"""Decoded before a stream is opened: at first, and after running dry."""
DRAIN_SECONDS = 0.06
"""A stream stays open this long after its end, for the device may be a little behind."""
PADDING_SECONDS = 0.65
"""Silence after the end, which keeps libVLC's reading ahead supplied."""

log = logging.getLogger(__name__)


class CuePlayback:
    """Owns a cue's decoder, its stream and its position, and feeds the stream on its own thread.

    If the sound stops, for want of samples or because the sound server stalls, it drops the stream
    and later opens another at the last frame that was heard. No method waits.
    """

    def __init__(self, cue: Cue, level: float, output: AudioOutput, *, after_silence: bool) -> None:
        self.primed = threading.Event()
        """Set once libVLC has enough to start."""
        self.done = threading.Event()
        """Set once its stream is closed for good."""
        self._cue, self._level, self._output = cue, level, output
        self._after_silence = after_silence
        self._wake = threading.Event()
        self._decoder = CueDecoder(cue, self._wake.set)
        self._lock = threading.Lock()
        """Held while the stream is written to, swapped or asked for its position."""
        self._stream: OutputStream | None = None
        self._first = 0
        """The frame at which the stream began, or the next one will."""
        self._starved = False
        self._stopped = False
        self._fade: float | None = None
        """The length of a fade that is asked for, until it is begun."""

    def start(self) -> None:
        self._decoder.start()
        threading.Thread(target=self._run, name="playback", daemon=True).start()

    def adjust(self, cue: Cue) -> None:
        self._cue = replace(self._cue, end=cue.end, fade_out=cue.fade_out, gain_db=cue.gain_db)
        self._wake.set()

    def set_level(self, level: float) -> None:
        self._level = level
        self._wake.set()

    def wake(self) -> None:
        """The volume or the sound server has changed."""
        self._wake.set()

    def stop(self, fade: float | None) -> None:
        if fade is None and self._cue.end is None:
            self._cue = replace(self._cue, end=self._time_of(self._decoder.frames))
        self._fade, self._stopped = fade, True
        self._wake.set()

    def progress(self) -> Progress:
        with self._lock:
            stream, heard = self._stream, self._heard()
            ran_dry = self._has_run_dry(stream) if stream else self._starved
        last = self._last_frame()
        if last is not None and heard >= last:
            cut_short = self._decoder.failed and last == self._decoder.frames
            flow, heard = Flow.FAILED if cut_short else Flow.ENDED, last
        elif self._output.server.is_stalled():
            flow = Flow.STARTING
        elif ran_dry:
            flow = Flow.STARVED
        else:
            flow = Flow.PLAYING if stream and stream.started_at else Flow.STARTING
        return Progress(flow, self._time_of(heard))

    def _time_of(self, frame: int) -> float:
        return self._cue.start + frame / self._decoder.rate

    def _last_frame(self) -> int | None:
        """Where the cue ends, once it is decoded that far."""
        decoder, cue = self._decoder, self._cue
        finished, decoded = decoder.finished, decoder.frames
        if cue.end is not None and decoded:
            end = max(round((cue.end - cue.start) * decoder.rate), 0)
            if end <= decoded:
                return end
        return decoded if finished else None

    def _heard(self) -> int:
        stream = self._stream
        if stream is None or stream.started_at is None:
            return self._first
        seconds = self._output.server.sounded_until(stream.started_at) - stream.started_at
        return self._first + min(max(round(seconds * self._decoder.rate), 0), stream.consumed())

    def _seconds_queued(self, stream: OutputStream, frames: int) -> float:
        """Until a stream has played so many frames, if nothing stops it."""
        played = time.monotonic() - stream.started_at if stream.started_at else 0.0
        return frames / self._decoder.rate - played

    def _has_run_dry(self, stream: OutputStream) -> bool:
        return self._seconds_queued(stream, stream.consumed()) < 0

    def _run(self) -> None:
        try:
            while self._wait_until_playable():
                stream = self._output.open_stream(after_silence=self._after_silence)
                try:
                    can_go_on = self._feed(stream)
                finally:
                    with self._lock:
                        if not stream.has_no_device():
                            self._first = self._heard()
                        self._stream = None
                    stream.close()
                if not can_go_on:
                    break
        except Exception:
            log.exception("Playback failed")
            self._output.report_lost()
        finally:
            self._decoder.close()
            self.primed.set()
            self.done.set()

    def _wait_until_playable(self) -> bool:
        """For samples and for the sound server. False if there will be nothing to play."""
        decoder, server = self._decoder, self._output.server
        while True:
            self._wake.clear()
            needed = RESUME_SECONDS if self._starved else FIRST_SECONDS
            needed += self._output.caching_ms / 1000
            decoder.keep(self._first, needed + BLOCK_SECONDS)
            last = self._last_frame()
            if self._stopped or (last is not None and self._first >= last):
                return False
            has_enough = last is not None or decoder.frames - self._first >= needed * decoder.rate
            if has_enough and server.has_looked.is_set() and not server.is_stalled():
                self._starved = False
                return True
            self._wake.wait(TICK_SECONDS if server.has_looked.is_set() else STARTING_TICK_SECONDS)

    def _feed(self, stream: OutputStream) -> bool:
        """Until the cue ends or the stream is of no more use. True if another should go on."""
        envelope = Envelope(self._cue, self._sample_level, self._time_of(self._first))
        self._output.apply_volume(stream, self._level)
        with self._lock:
            self._stream = stream
            stream.begin(self._decoder.rate, self._decoder.channels)
        while True:
            self._wake.clear()
            if self._fade is not None and not self._begin_fade(stream, self._fade):
                return False
            self._write(stream, envelope)
            self.primed.set()
            self._output.apply_volume(stream, self._level)
            if stream.started_at is None:
                if not self._await_start(stream):
                    return False
            elif self._output.is_outdated(stream):
                return True
            elif not (self._stopped or self._output.inspect(stream)):
                return False
            elif (left := self._seconds_left(stream)) <= 0 or self._has_run_dry(stream):
                self._starved = self._last_frame() is None
                return True
            else:
                self._decoder.keep(self._heard(), AHEAD_SECONDS)
                refill = max(self._seconds_queued(stream, stream.written) / 2, RAMP_SECONDS)
                self._wake.wait(min(left, refill, TICK_SECONDS))

    @property
    def _sample_level(self) -> float:
        return 1.0 if self._output.fade_volume else self._level

    def _write(self, stream: OutputStream, envelope: Envelope) -> None:
        """Fill the stream. What libVLC has not read yet is written anew if the gain has changed."""
        decoder, cue, level = self._decoder, self._cue, self._sample_level
        with self._lock:
            if not envelope.follows(cue, level):
                stream.rewind()
                envelope.follow(cue, level, self._time_of(self._first + stream.written))
            last = self._last_frame()
            until = decoder.frames if last is None else last + int(PADDING_SECONDS * decoder.rate)
            while (frame := self._first + stream.written) < until:
                if last is None or frame < last:
                    block = envelope.apply(decoder.read(frame), self._time_of(frame), decoder.rate)
                else:
                    block = np.zeros((until - frame, decoder.channels), np.float32)
                if not stream.write(block):
                    break

    def _await_start(self, stream: OutputStream) -> bool:
        """Look again shortly. False if the stream is given up."""
        waited = time.monotonic() - stream.begun_at
        if self._stopped and waited > TICK_SECONDS:
            return False
        if waited > START_LIMIT_SECONDS and not self._output.server.is_stalled():
            stream.notice_start()
            if stream.started_at is None and not self._output.server.stalled_since(stream.begun_at):
                self._output.report_lost()
                return False
        self._wake.wait(min(STARTING_TICK_SECONDS + waited / 20, TICK_SECONDS))
        stream.notice_start()
        if stream.started_at is not None:
            stream.insist_on_volume()
            self._output.prepare_spare()
        return True

    def _begin_fade(self, stream: OutputStream, seconds: float) -> bool:
        """Bring the cue's end forward. False if the stream is to close now instead."""
        self._fade = None
        if seconds == 0 or self._output.fade_volume:
            stream.fade_volume(seconds)
            return False
        with self._lock:
            stream.rewind()
        # What libVLC has read already will sound as it is, and counts towards the fade's length.
        ramp = max(seconds - self._seconds_queued(stream, stream.written), RAMP_SECONDS)
        end = self._time_of(self._first + stream.written) + ramp
        if self._cue.end is None or end < self._cue.end:
            self._cue = replace(self._cue, end=end, fade_out=ramp)
        return True

    def _seconds_left(self, stream: OutputStream) -> float:
        """Until the stream has played the cue's end, or all that it has been given."""
        if (last := self._last_frame()) is None:
            return self._seconds_queued(stream, stream.written)
        drain = DRAIN_SECONDS + stream.caching_ms / 1000
        return self._seconds_queued(stream, last - self._first) + drain
