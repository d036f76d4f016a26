"""A song is one whole track, however the station's own texts alternate with its title."""

from functools import cache
from itertools import cycle

import numpy as np
import pytest

from tests.support.station import Stream, encode, song, titled, tone
from tests.support.station_listener import pitches

RATE = 8000
SLOGANS = ["Breakfast - Nina and Tom", "Feel Good", "Test FM - All Day", "Sunny - Days"]
LENGTHS = [70, 158, 131, 95, 172, 40]


def samples(seconds, hertz, gap=0.0):
    return np.concatenate([tone(hertz, seconds - gap, rate=RATE), tone(0, gap, rate=RATE)])


def pitch_of(number):
    return 400 + 150 * number


@cache
def broadcast(gap):
    parts = [samples(seconds, pitch_of(n), gap) for n, seconds in enumerate(LENGTHS)]
    return encode(np.concatenate(parts), rate=RATE, kbps=8)


def rotation(title_seconds, slogan_seconds, *, by_the_clock=False, slogans=SLOGANS):
    """Each time and text. `by_the_clock`, a new song's title waits until the slogan is over."""
    texts, slogans, at, start = [], cycle(slogans), 0, 0
    for number, seconds in enumerate(LENGTHS):
        at = max(at, start) if by_the_clock else start
        start += seconds
        while at < start:
            texts.append((at, f"Band {'ABCDEF'[number]} - Song {number}"))
            if (at := at + title_seconds) >= start:
                at = start
                break
            texts.append((at, next(slogans)))
            at += slogan_seconds
    return texts


def check_whole(heard, numbers=(1, 2, 3, 4)):
    tracks = [t for t in heard.tracks if t.title != "Song 5"]
    assert [(t.title, pitches(t)) for t in tracks] == [
        (f"Song {n}", (pitch_of(n), pitch_of(n))) for n in numbers
    ]
    assert [t.seconds for t in tracks] == pytest.approx([LENGTHS[n] for n in numbers], abs=0.5)


@pytest.mark.parametrize(
    ("seconds", "by_the_clock", "gap"),
    [
        ((60, 20), False, 1),
        ((60, 20), False, 0),
        ((30, 30), False, 1),
        ((10, 10), False, 1),
        ((20, 45), False, 1),
        ((100, 40), False, 1),
        ((45, 35), True, 1),
        ((60, 20), True, 0),
    ],
)
def test_rotating_texts_leave_songs_whole(hear, seconds, by_the_clock, gap):
    texts = rotation(*seconds, by_the_clock=by_the_clock)
    check_whole(hear(Stream(titled(broadcast(gap), sum(LENGTHS), *texts), metaint=500)))


def test_a_song_that_is_joined_during_a_slogan_is_no_track(hear):
    parts = titled(broadcast(1), sum(LENGTHS), *rotation(40, 30, slogans=["Sunny - Days"]))
    check_whole(hear(Stream(parts, start=115, metaint=500)), (2, 3, 4))


def test_a_slogan_for_the_rest_of_each_song(hear):
    texts = rotation(15, 500, slogans=["Test FM - All Day"])
    check_whole(hear(Stream(titled(broadcast(1), sum(LENGTHS), *texts), metaint=500)))


def test_slogans_in_links_of_their_own(hear):
    def link(number, seconds, title=None):
        gap = 1 if title else 0
        title = title or f"Band - Song {number}"
        return song(samples(seconds, pitch_of(number), gap), title, "vorbis", rate=RATE, kbps=16)

    def between(number, slogan):
        return song(samples(25, pitch_of(number)), slogan, "vorbis", rate=RATE, kbps=16)

    links = [
        part
        for n in range(3)
        for part in (link(n, 40), between(n, SLOGANS[n]), link(n, 40), link(n, 18, SLOGANS[0]))
    ]
    heard = hear([*links, link(3, 40)])
    assert [(t.title, round(t.seconds)) for t in heard.tracks[:3]] == [
        (f"Song {n}", 123) for n in range(3)
    ]


@pytest.mark.parametrize("title", ["Imaging - Short A", "Test FM"])
def test_a_jingle_that_fades_into_a_song_leaves_it_its_start(hear, title):
    """The song changes its note after 10 s, which must not be taken for its start."""
    fade = np.linspace(0, 1, 3 * RATE)
    mixed = samples(3, 1500) * (1 - fade) + samples(3, 700) * fade
    parts = [samples(40, 400, 1), samples(3, 1500), mixed, samples(7, 700), samples(40, 900, 1)]
    audio = encode(np.concatenate([*parts, samples(30, 500)]), rate=RATE, kbps=8)
    texts = (0, "A - 0"), (40, title), (44, "A - 1"), (93, "A - 2")
    (track, *_) = hear(Stream(titled(audio, 123, *texts), metaint=500)).tracks
    assert track.title == "1" and 47 <= track.seconds <= 50.5


def test_the_wording_is_remembered_and_names_a_song_that_is_under_way(hear):
    names = ["Vela - Dusk", "Noor - Rain", "Ivo - Tide", "Sanne - Go", "Kite - Key", "Luz - Sol"]
    texts = [(sum(LENGTHS[:n]), f"{name} (Feel Good)") for n, name in enumerate(names)]
    stream = Stream(titled(broadcast(1), sum(LENGTHS), *texts), metaint=500)
    first = hear(stream)
    assert [piece.title for piece in first.ended[:3]] == ["Dusk (Feel Good)", "Rain", "Tide"]
    assert hear(stream, habits=first.habits).ended[0].title == "Dusk"
