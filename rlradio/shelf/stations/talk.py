"""Telling a talk station, by what it says of itself and by what it sends."""

from collections.abc import Callable, Iterable
from functools import partial
from weakref import WeakKeyDictionary

from rlradio.audio.measurement import Measurement
from rlradio.errors import RadioError
from rlradio.model import Standing, Station
from rlradio.scheduler import Scheduler
from rlradio.shelf.notes import StationNotes
from rlradio.shelf.shelf import Measure
from rlradio.shelf.track import Track

MEMORY_SECONDS = 4 * 3600
UNTITLED_SECONDS, TITLED_SECONDS = 40, 180
"""Of speech, before a station counts as talk. Under a song's title it may be only a presenter."""
NEARLY_ALL = 0.85
MUSIC_SECONDS, MUSIC_SHARE = 60, 0.4
"""So much music shows that a station is not talk, whatever it is said to be."""
SAMPLE_SECONDS = 20
TALK_SAMPLE_EVERY = 120


class TalkDetector:
    """The one writer of how much speech and music each station has sent, which the notes keep.

    A station is sampled as it arrives until it has shown itself to be music.
    """

    def __init__(
        self,
        notes: StationNotes,
        scheduler: Scheduler,
        measure: Measure,
        on_change: Callable[[], None],
    ) -> None:
        self._notes, self._scheduler = notes, scheduler
        self._measure, self._on_change = measure, on_change
        self._sampled_to: WeakKeyDictionary[Track, float] = WeakKeyDictionary()

    def is_talk(self, station: Station, *, in_talk_channel: bool) -> bool:
        sent = self._notes.sound(station.id)
        speech, music = sent.get("speech", 0), sent.get("music", 0)
        if self.is_file(station) or self._is_music(station.id):
            return False
        if in_talk_channel:
            return True
        # One that the radio chose for a genre of music is to be replaced, not played.
        return station.standing is Standing.PINNED and bool(
            station.talk
            or sent.get("says_talk")
            or speech >= max(sent.get("needed", TITLED_SECONDS), NEARLY_ALL * (speech + music))
        )

    def is_file(self, station: Station) -> bool:
        """One recording is a track, whatever is in it."""
        return bool(self._notes.sound(station.id).get("is_file"))

    def note_answer(self, station: Station, genre: str, *, is_file: bool) -> None:
        from rlradio.sources.genres import tags_say_talk

        says_talk = bool(genre) and tags_say_talk([genre])
        self._notes.sound(station.id).update(says_talk=says_talk, is_file=is_file)

    def note_sound(self, track: Track, seconds: float, *, is_speech: bool) -> None:
        sent = self._notes.sound(track.station)
        sums = {kind: sent.get(kind, 0) for kind in ("speech", "music")}
        sums["speech" if is_speech else "music"] += seconds
        kept = min(1, MEMORY_SECONDS / (sum(sums.values()) or 1))
        sent.update({kind: kept * total for kind, total in sums.items()})
        sent["needed"] = TITLED_SECONDS if track.artist else UNTITLED_SECONDS

    def note_whole(self, track: Track) -> None:
        """A track has been measured. What was sampled of it is counted already."""
        left = track.seconds - self._sampled_to.pop(track, 0)
        sound = track.measurement
        self.note_sound(track, max(left, 0), is_speech=sound is None or sound.is_speech)

    def sample(self, arriving: Iterable[Track]) -> None:
        """Measure the latest seconds of those tracks that are due."""
        for track in arriving:
            end, last = track.available, self._sampled_to.get(track, 0)
            every = TALK_SAMPLE_EVERY if track.traits.talk and last else SAMPLE_SECONDS
            if end - last >= every and not self._is_music(track.station):
                self._sampled_to[track] = end
                job = partial(self._measure, track.path, SAMPLE_SECONDS, end - SAMPLE_SECONDS)
                done = partial(self._sampled, track, min(end - last, 2 * every))
                self._scheduler.work(f"measure {track.traits.drive}", job, done)

    def _sampled(self, track: Track, seconds: float, sound: Measurement | RadioError) -> None:
        if isinstance(sound, Measurement) and sound.loudness is not None:
            self.note_sound(track, seconds, is_speech=sound.is_speech)
            self._on_change()

    def _is_music(self, station: int) -> bool:
        sent = self._notes.sound(station)
        speech, music = sent.get("speech", 0), sent.get("music", 0)
        return bool(music >= max(MUSIC_SECONDS, MUSIC_SHARE * (speech + music)))
