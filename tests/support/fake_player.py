"""The player's silent twin. It keeps time by whatever clock it is given."""

import time

from rlradio.playback.player import Device, Flow, Output, Progress


class FakePlayer:
    def __init__(self, clock=time.monotonic):
        self._clock = clock
        self.cue, self.cues = None, []
        self.volume, self.level, self.device = 100, 1.0, ""
        self.system = Output()
        self.unplayable, self.hanging = set(), set()
        """Files that cannot be decoded, and folders that do not answer."""

    def play(self, cue):
        self.cue, self._position, self._at = cue, cue.start, self._clock()
        self._opened = cue.path.exists()
        self.cues.append(cue)

    def adjust(self, cue):
        self.cue = cue

    def stop(self, fade):
        self.cue = None

    def progress(self):
        if self.cue.path in self.unplayable or not self._opened:
            return Progress(Flow.FAILED, self._position)
        if self.hanging & set(self.cue.path.parents):
            self._at, began = self._clock(), self._position > self.cue.start
            return Progress(Flow.STARVED if began else Flow.STARTING, self._position)
        recording, end = self.cue.recording, self.cue.end
        edge = recording.seconds if recording else end or float("inf")
        wanted, self._at = self._position + self._clock() - self._at, self._clock()
        self._position = max(self._position, min(wanted, edge))
        if wanted < edge:
            return Progress(Flow.PLAYING, self._position)
        arriving = recording and recording.outcome is None
        return Progress(Flow.STARVED if arriving else Flow.ENDED, self._position)

    def set_volume(self, percent):
        self.volume = percent

    def set_level(self, level):
        self.level = level

    def output(self):
        return self.system

    def output_is_back(self):
        return not self.system.lost

    def set_device(self, device):
        changed, self.device = device != self.device, device
        return changed

    def devices(self):
        return [Device("speakers", "Speakers"), Device("headphones", "Headphones")]

    def close(self):
        self.cue = None
