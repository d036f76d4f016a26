"""How each genre is arranged."""

from collections.abc import Callable
from random import Random

from rlradio.audio.demo import instruments as i
from rlradio.audio.demo.score import (
    DORIAN,
    LYDIAN,
    MAJOR,
    MINOR,
    MIXOLYDIAN,
    PENTATONIC,
    PHRYGIAN,
    Score,
)

_SONG = ((1, 0.5, 0.5, 1, 1), (0.5, 0.5, 0.5, 1, 1.5), (1.5, 0.5, 1, -0.5, 0.5), (0.5, 1, 1, 1.5))
_LICKS = ((0.5, 0.5, 0.5, 1.5, -1), (-0.5, 0.5, 0.5, 0.5, 2), (1, 0.5, 0.5, 0.5, 1, -0.5))
_RUNS = ((0.25,) * 8 + (0.5, 0.5, 1), (0.5, 0.25, 0.25) * 3 + (1,), (1,) + (0.25,) * 12)
_CADENCES = ((0, 3, 4, 0, 5, 1, 4, 4), (0, 4, 4, 0, 3, 0, 1, 4), (0, 5, 3, 4, 0, 3, 1, 4))


def blues(random: Random) -> Score:
    """Twelve bars of shuffle: a boogie bass, sevenths, and a guitar that bends its notes."""
    forms = ((0, 0, 0, 0, 3, 3, 0, 0, 4, 3, 0, 4), (0, 3, 0, 0, 3, 3, 0, 0, 4, 3, 0, 4))
    s = Score(random, tempo=(80, 102), scale=MIXOLYDIAN, progressions=forms, room=0.8, swing=1 / 6)
    keys = random.choice((i.PIANO, i.ORGAN))
    walk = random.choice(((0, 4, 7, 9, 10, 9, 7, 4), (0, 0, 4, 4, 7, 7, 9, 7)))
    for beat, chord in s.hits("xxxxxxxx"):
        s.play(i.BASS, beat, [s.root(chord) + walk[int(beat * 2) % 8]], 0.4, 0.8)
    for beat, chord in s.hits(random.choice(("x..x..x.", "x.xx..x.", ".x.x.x.x"))):
        s.play(keys, beat, [s.root(chord) + 12 + n for n in (7, 10, 16)], 0.6, 0.22, -0.4)
    s.melody(i.BENT_GUITAR, _LICKS, 0.8, shift=0, scale=PENTATONIC, pan=0.2)
    _kit(s, "x...x...", "..x...x.", i.RIDE, "x.xxx.xx", 0.7)
    s.finish(keys, 0.25, (0, 2, 4, 6))
    return s


def jazz_fusion(random: Random) -> Score:
    """Ninth chords off the beat, a funk bass and quick lines."""
    vamps = ((0, 0, 3, 3, 2, 1, 4, 4), (0, 3, 6, 2), (0, 1, 2, 3, 0, 6, 3, 4))
    s = Score(random, tempo=(100, 124), scale=DORIAN, progressions=vamps, room=0.9)
    for beat, chord in s.hits(random.choice(("x..x..x...x..x..", "x.....x..x..x..."))):
        s.play(i.ELECTRIC_PIANO, beat, s.voicing(chord, (2, 4, 6, 8)), 0.7, 0.24, -0.4)
    line = [0, *random.choices((0, 0, 7, 12), k=15)]
    for beat, chord in s.hits(random.choice(("x..x..xx..x.x.xx", "x.xx...x.xx...x."))):
        s.play(i.BASS, beat, [s.root(chord) + line[int(beat * 4) % 16]], 0.3, 0.9)
    s.melody(random.choice((i.SAXOPHONE, i.SAXOPHONE, i.LEAD_GUITAR)), _RUNS, 0.5, shift=0, pan=0.2)
    _kit(s, "x..x......x..x..", "....x..x.x..x...", i.RIDE, "x.xxx.x.x.xxx.x.", 0.65)
    s.finish(i.ELECTRIC_PIANO, 0.3, (2, 4, 6, 8))
    return s


def pop(random: Random) -> Score:
    """Four chords, four on the floor, and a hook."""
    loops = ((0, 4, 5, 3), (5, 3, 0, 4), (0, 5, 3, 4), (0, 3, 5, 4))
    s = Score(random, tempo=(108, 128), scale=MAJOR, progressions=loops, room=1.2)
    for beat, chord in s.hits(random.choice(("x..x..x.", "x..x.x.."))):
        s.play(i.PIANO, beat, s.voicing(chord), 1.2, 0.25, -0.3)
    for beat, chord in s.hits("x" * 16):
        s.play(i.PLUCK, beat, [s.voicing(chord)[int(beat * 4) % 3] + 12], 0.25, 0.15, 0.6)
    for beat, chord in s.hits(random.choice((".x.x.x.x", "xx.xxx.x"))):
        s.play(i.BASS, beat, [s.root(chord)], 0.45, 0.9)
    s.melody(i.SYNTH, _SONG, 0.5)
    _kit(s, "xxxx", ".x.x", i.HAT, ".x.x.x.x", 1)
    s.finish(i.PIANO, 0.3)
    return s


def rock(random: Random) -> Score:
    """Power chords in eighths over a backbeat."""
    loops = ((0, 6, 3, 0), (0, 0, 3, 4), (0, 3, 6, 3), (0, 4, 6, 3))
    s = Score(random, tempo=(116, 142), scale=MIXOLYDIAN, progressions=loops, room=0.9)
    for beat, chord in s.hits(random.choice(("x.xx.xxx", "xxxxxxxx", "x..x.xx."))):
        s.play(i.CRUNCH_GUITAR, beat, [s.root(chord) + 12], 0.55, 0.55, -0.5)
    for beat, chord in s.hits("x"):
        s.play(i.ORGAN, beat, s.voicing(chord, (0, 4)), 3.9, 0.12, 0.6)
    for beat, chord in s.hits("xxxxxxxx"):
        s.play(i.BASS, beat, [s.root(chord)], 0.45, 0.7)
    s.melody(i.LEAD_GUITAR, _SONG + _LICKS, 0.5, shift=0, scale=PENTATONIC, pan=0.3)
    _kit(s, random.choice(("x...xx..", "x..xx...")), "..x...x.", i.HAT, "xxxxxxxx", 1)
    s.play(i.CRUNCH_GUITAR, s.end, [s.root(0) + 12], 4, 0.7)
    return s


def metal(random: Random) -> Score:
    """A palm-muted gallop on the lowest string, open chords on the accents, double kick."""
    loops = ((0, 0, 1, 0), (0, 0, 5, 6), (0, 2, 0, 1), (0, 5, 3, 1))
    s = Score(random, tempo=(150, 184), scale=PHRYGIAN, progressions=loops, room=0.7)
    gallop = random.choice(("..xxx.xxx.xx....", "..xxxxxxxxxx....", "..x.x.xxx.xx...."))
    for beat, _ in s.hits(gallop):
        s.play(i.MUTED_GUITAR, beat, [s.root(0) + 12], 0.25, 0.9, -0.4)
    for beat, chord in s.hits("x.....xx"):
        step = chord + (beat % 4 == 3.5)
        s.play(i.HEAVY_GUITAR, beat, [s.root(step) + 12], 0.5, 0.9, -0.4)
    for beat, chord in s.hits("x"):
        s.play(i.HEAVY_GUITAR, beat, [s.root(chord)], 3, 0.6, 0.6)
        s.play(i.BASS, beat, [s.root(chord)], 4, 0.6)
    s.melody(i.LEAD_GUITAR, (*_RUNS, (2, 1, 1)), 0.4)
    _kit(s, random.choice(("x" * 16, "x.xx" * 4)), ".x.x", i.CRASH, "xxxx", 0.8)
    s.play(i.HEAVY_GUITAR, s.end, [s.root(0), s.root(0) + 12], 5, 0.7)
    return s


def ambient(random: Random) -> Score:
    """Slow pads over a drone, a few bells, a very large room."""
    drifts = ((0, 1, 0, 4), (0, 5, 2, 1), (0, 2, 5, 4))
    s = Score(random, tempo=(54, 70), scale=LYDIAN, progressions=drifts, room=4)
    s.play(i.BELL, 0, [s.root(0) + 12, *s.voicing(0)], 4, 0.2)  # The pads take a second to rise.
    for beat, chord in s.hits("x"):
        s.play(i.PAD, beat, [s.root(0) + 12], 4, 0.35)
        for pitch in s.voicing(chord, (0, 2, 4, 8)):
            s.play(i.PAD, beat, [pitch], 4, 0.2, random.uniform(-0.7, 0.7))
    s.melody(i.BELL, ((1.5, 1.5, -1), (-1, 1, 2), (3, 1)), 0.22, pan=0.3)
    return s


def classical(random: Random) -> Score:
    """A tune in even phrases over an Alberti bass, for piano or small orchestra."""
    s = Score(random, tempo=(104, 132), scale=MAJOR, progressions=_CADENCES, room=1.8)
    for beat, chord in s.hits("xxxxxxxx"):
        pitch = s.voicing(chord)[(0, 2, 1, 2)[int(beat * 2) % 4]]
        s.play(i.PIANO, beat, [pitch], 0.6, 0.3 + 0.12 * (beat % 16 > 8), -0.3)
    lead = random.choice((i.PIANO, i.VIOLIN, i.FLUTE))
    for beat, chord in s.hits("xx"):
        s.play(
            i.PIANO if lead is i.PIANO else i.STRINGS, beat, [s.root(chord) + 12], 1.6, 0.25, 0.3
        )
    s.melody(lead, ((2, 1, 1), (1.5, 0.25, 0.25, 1, 1), (1,) + (0.5,) * 6, (0.5,) * 8), 0.55)
    s.finish(i.PIANO, 0.3)
    return s


def opera(random: Random) -> Score:
    """An aria in three-four: long notes with a wide vibrato, over strings."""
    scale = random.choice((MAJOR, MINOR))
    s = Score(random, tempo=(72, 96), scale=scale, progressions=_CADENCES, room=2.2, meter=3)
    for beat, chord in s.hits("x.."):
        s.play(i.STRINGS, beat, [s.root(chord), s.root(chord) + 12], 2.8, 0.2, 0.4)
    for beat, chord in s.hits(".xx"):
        s.play(i.STRINGS, beat, s.voicing(chord), 0.6, 0.14, -0.4)
    s.melody(i.SINGER, ((2, 1), (1.5, 0.5, 1), (2, 0.5, 0.5)), 0.7, shift=random.choice((0, 12)))
    s.finish(i.STRINGS, 0.2)
    return s


def baroque(random: Random) -> Score:
    """A harpsichord round the circle of fifths: running sixteenths over a walking bass."""
    circles = ((0, 3, 6, 2, 5, 1, 4, 4), (0, 4, 5, 2, 3, 0, 3, 4), (0, 6, 5, 4))
    scale = random.choice((MAJOR, MINOR))
    s = Score(random, tempo=(84, 108), scale=scale, progressions=circles, room=1.6)
    walk = random.choice(((0, 2, 4, 2, 0, 1, 2, 4), (0, 7, 4, 2, 0, 2, 4, 7)))
    for beat, chord in s.hits("xxxxxxxx"):
        pitch = s.pitch(chord + walk[int(beat * 2) % 8]) - s.pitch(chord) + s.root(chord) + 12
        s.play(i.HARPSICHORD, beat, [pitch], 0.45, 0.4, -0.3)
    for beat, chord in s.hits("xx"):
        s.play(i.HARPSICHORD, beat, s.voicing(chord), 1.5, 0.18)
    s.melody(
        random.choice((i.HARPSICHORD, i.VIOLIN, i.FLUTE)), (*_RUNS, (0.25,) * 16), 0.45, pan=0.3
    )
    s.finish(i.HARPSICHORD, 0.3)
    return s


def _kit(s: Score, kick: str, snare: str, cymbal: i.Drum, ride: str, gain: float) -> None:
    """A groove, with a fill that leads into a crash every fourth bar."""
    s.drum(i.KICK, kick, 1.3 * gain)
    s.drum(i.SNARE, snare, 0.7 * gain)
    s.drum(cymbal, ride, 0.25 * gain, 0.4)
    for beat in range(0, s.end + 1, 4 * s.meter):
        s.play(i.CRASH, beat, [0], 0, 0.45 * gain, -0.3)
        for before in (0.5, 1.5) if beat else ():
            s.play(i.SNARE, beat - before, [0], 0, 0.5 * gain)


STYLES: dict[str, tuple[Callable[[Random], Score], tuple[str, ...]]] = {
    "blues": (blues, ("Blues Band", "Delta Trio", "Shuffle Club")),
    "jazz-fusion": (jazz_fusion, ("Fusion Quartet", "Electric Group", "Groove Unit")),
    "pop": (pop, ("Pop Group", "Synth Duo", "Dance Crew")),
    "metal": (metal, ("Metal Band", "Thrash Squad", "Riff Machine")),
    "ambient": (ambient, ("Ambient Project", "Drone Studio", "Drift Collective")),
    "classical": (classical, ("Chamber Orchestra", "Salon Players", "Sinfonietta")),
    "rock": (rock, ("Rock Band", "Garage Four", "Power Trio")),
    "opera": (opera, ("Opera Company", "Lyric Theatre", "Festival Singers")),
    "baroque": (baroque, ("Baroque Consort", "Continuo Ensemble", "Court Musicians")),
}
"""For each genre, what composes a piece and who is said to play it."""
