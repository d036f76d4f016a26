"""A receiver together with all that it reports."""

import json

from rlradio import model
from rlradio.sources.reception import Began, Condition, Ended, Health, Outcome
from rlradio.sources.stream.receiver import StreamReceiver
from tests.support.station_audio import decode, pitch
from tests.support.waiting import wait_for


class Listener:
    def __init__(self, folder, *mirrors, habits=None, encoding=None, **options):
        self.events, self.folder = [], folder
        self.habits = {} if habits is None else habits
        self.station = station = model.Station("My station", mirrors, encoding)
        self.receiver = StreamReceiver(
            station, folder, self.events.append, habits=self.habits, **options
        )

    @property
    def begun(self):
        return [event.recording for event in self.events if isinstance(event, Began)]

    @property
    def ended(self):
        return [event.recording for event in self.events if isinstance(event, Ended)]

    @property
    def tracks(self):
        """What the shelf would keep."""
        return [r for r in self.ended if r.has_start and r.outcome is Outcome.WHOLE]

    @property
    def titles(self):
        return [track.title for track in self.tracks]

    @property
    def healths(self):
        return [event for event in self.events if isinstance(event, Health)]

    @property
    def troubles(self):
        return [h for h in self.healths if h.condition in (Condition.RETRYING, Condition.DEAD)]

    def until(self, condition):
        wait_for(lambda: condition(self), seconds=90, step=0.005)
        return self

    def until_trouble(self, words=""):
        return self.until(lambda _: any(words in health.detail for health in self.troubles))

    def stop(self):
        """Also checks what the receiver promises of every run."""
        self.receiver.close()
        self.receiver.join(60)
        assert self.begun == self.ended
        assert not any("unexpectedly" in health.detail for health in self.healths)
        assert json.loads(json.dumps(self.habits)) == self.habits
        if self.folder.is_dir():
            assert set(self.folder.iterdir()) <= {recording.path for recording in self.ended}
        for recording in self.ended:
            assert not recording.path.exists() or recording.path.stat().st_size == recording.size
        return self


def pitches(recording):
    """In the first and in the last half second that are heard, to the nearest 10 Hz."""
    samples, rate = decode(recording.path.read_bytes())
    loud = (abs(samples) > 0.05).nonzero()[0]
    heard = samples[loud[0] : loud[-1]]
    return tuple(round(pitch(part, rate), -1) for part in (heard[: rate // 2], heard[-rate // 2 :]))


def lead_in(recording):
    """Seconds before the first note."""
    samples, rate = decode(recording.path.read_bytes())
    return (abs(samples) > 0.01).argmax() / rate
