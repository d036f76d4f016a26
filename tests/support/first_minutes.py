"""A new listener who presses Next every 20 seconds, on simulated stations."""

import itertools
import random

from rlradio.radio.commands import Next
from tests.support.simulation import Piece, endless_songs

GENRES = ("hip-hop", "techno", "reggae", "news")


def listed_genres(seed):
    """Eight stations for each genre, of which two are dead. Those of news only talk."""
    draw, genres = random.Random(f"dead {seed}"), {}
    for genre in GENRES:
        programmes = [
            itertools.repeat(Piece("", f"News {n}", speech=True))
            if genre == "news"
            else endless_songs(f"{genre}{n}", seed)
            for n in range(8)
        ]
        dead = draw.sample(range(8), 2)
        genres[genre] = [None if n in dead else songs for n, songs in enumerate(programmes)]
    return genres


def press_often(world, presses=30):
    """How many presses began a new song at once, and how many returned to one that was skipped."""
    new, returns, skipped = set(), 0, set()
    for _ in range(presses):
        world.clock.run(20)
        if playing := world.status.playing:
            skipped.add(playing.title)
        world.send(Next())
        if playing := world.status.playing:
            returns += playing.title in skipped
            new |= set() if playing.title in skipped else {playing.play_id}
    world.hear_out()
    world.clock.run(1)
    return sum(play.play_id in new and not play.joined_midway for play in world.log), returns
