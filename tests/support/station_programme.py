"""A programme whose songs are known, and the check of what a receiver makes of it."""

from typing import NamedTuple

import numpy as np

from rlradio.audio.measure import measure
from rlradio.sources.stream.titles.reader import remembered_style
from rlradio.sources.stream.titles.style import Kind
from tests.support.icecast import Icecast
from tests.support.music import write_wav
from tests.support.station import Station
from tests.support.station_audio import RATE, read_samples
from tests.support.station_listener import Listener
from tests.support.station_playout import Item, Playout

SLOGANS = (
    "Harbour FM - The Sound of the Coast",
    "Breakfast - Nina and Tom",
    "More music, less talk",
    "Studio line 0300 555 0142",
    "Up next - Your Requests",
)
JINGLES = (("Harbour FM", "Station ID"), ("Imaging", "Sweep 4"), ("Coastline", "Short A"))
TOLERANCE_SECONDS = 2.0
"""By how much a track's edge may lie outside the crossfade."""

_ARTISTS = (
    "Vela|Jörg Müß|The Salt Lamps|Mira Okafor|North Pier|Luz y Sombra|DJ Halden|Anouk Verre"
    "|Tom O'Dell|Kite & Key|Sanne|Blue Meridian|Ivo Petrak|Glass Orchard|Noor|Seven Tides"
)
_WORDS = (
    "Paper|Winter|Slow|Golden|Broken|Quiet|Electric|Last|Open|Distant",
    "Lanterns|Road|Hearts|Rain|Signal|Garden|Letters|Summer - Live at the Pier|Days by the Sea",
)
_LEVELS_A_SECOND = 50


class Offered(NamedTuple):
    artist: str
    title: str
    samples: np.ndarray
    """What would be played of it."""


class Programme:
    """Owns the files that are played, and knows each song's sound by its name."""

    def __init__(self, folder, random):
        self.folder, self.items, self._random = folder, [], random
        first, second = (words.split("|") for words in _WORDS)
        self._titles = list(random.permutation([f"{a} {b}" for a in first for b in second]))
        self._songs = {}

    @property
    def sent_whole(self):
        """The first may begin as a listener connects, and no title confirms the last's end."""
        return set(list(self._songs)[1:-1])

    def add_song(self, samples):
        artist = str(self._random.choice(_ARTISTS.split("|")))
        names = artist, str(self._titles.pop())
        self._songs[names] = len(self.items)
        self._add(samples, *names, overlap=round(self._random.uniform(2, 5), 1))

    def add_presenter(self, samples):
        self._add(samples, "", "", overlap=0.5)

    def add_jingle(self, samples, number):
        self._add(samples, *JINGLES[number], overlap=1.5)

    def fault_of(self, track, tolerance=TOLERANCE_SECONDS):
        """Why the track is not one whole song under its own name, or None if it is."""
        name = f"{track.artist} / {track.title}"
        if (index := self._songs.get((track.artist, track.title))) is None:
            return f"{name}: no such song"
        song = read_samples(self.items[index].path)
        late = _offset(track.samples, song)
        early = (len(song) - len(track.samples)) / RATE - late
        for edge, missing, item in ("start", late, index - 1), ("end", early, index):
            if missing > self.items[item].overlap + tolerance:
                return f"{name}: {missing:.1f} s of its {edge} are missing"
            if missing < -tolerance:
                return f"{name}: {-missing:.1f} s of something else at its {edge}"
        return None

    def _add(self, samples, artist, title, *, overlap):
        path = self.folder / "items" / f"{len(self.items)}.wav"
        write_wav(path, np.clip(samples * (0.1 / samples.std()), -1, 1), RATE)
        self.items.append(Item(path, artist, title, overlap))


def receive(programme, **options):
    """Play it through Liquidsoap, and return what each output would put on the shelf."""
    folder = programme.folder
    with (
        Icecast() as icecast,
        Station() as web,
        Playout(folder / "playout", programme.items, icecast, web, **options) as playout,
    ):
        listeners = {name: Listener(folder / name, url) for name, url in playout.addresses.items()}
        for listener in listeners.values():
            listener.until(lambda it: it.begun)
        playout.play()
        for listener in listeners.values():
            listener.stop()
    return {name: offered_by(listener) for name, listener in listeners.items()}


def offered_by(listener):
    """By the shelf's rules: whole, not talk, named as is known by now, without presenters."""
    style, offered = remembered_style(listener.habits, listener.station, {}), []
    for track in listener.tracks:
        sound, reading = measure(track.path), style.read(track.text)
        if not sound.is_speech and reading.kind in (Kind.SONG, Kind.BLANK):
            start = max(sound.lead_in, sound.talk_in)
            end = sound.seconds - max(sound.lead_out, sound.talk_out)
            samples = read_samples(track.path, trimmed=False)[int(start * RATE) : int(end * RATE)]
            offered.append(Offered(reading.artist, reading.title, samples))
    return offered


def _offset(track, song):
    """Where in the song the track begins, in seconds, by the rises and falls of their levels."""
    a, b = (np.clip(np.diff(_levels(samples)), -1, 1) for samples in (track, song))
    return float(np.correlate(b, a, "full").argmax() - len(a) + 1) / _LEVELS_A_SECOND


def _levels(samples):
    size = RATE // _LEVELS_A_SECOND
    blocks = samples[: len(samples) // size * size].reshape(-1, size)
    # Smoothed, or a repeat that happens to fall on the same blocks would match best.
    return np.log(np.convolve(np.square(blocks).mean(axis=1), np.hanning(9) / 4, "same") + 1e-6)
