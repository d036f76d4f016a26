"""A library of 50,000 files beside one of ten: first sound, Next, scanning and searching.

    python -m benchmarks.player.library [--files 50000] [--presses 20]

The files are tagged MP3s of one tone each, in folders by artist and album. They are short, so
that they fit on the disk, and the system has them cached.
"""

import argparse
import random
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.player.rig import desktop, fresh_home, onset, spread
from rlradio.library.index import Index
from rlradio.library.scan import scan
from rlradio.library.search import search_albums, search_songs, unscanned
from rlradio.paths import Paths
from rlradio.remote.client import ask
from tests.support.library import mp3_tone, song_file
from tests.support.program import heard_for, rlradio, running, set_channels, status
from tests.support.sound import Recorder
from tests.support.waiting import wait_for

SYLLABLES = "la ve no ri sa to mu ka den lor bel fin gar hol is jun mor ne pa qui ros sil".split()  # noqa: SIM905
GENRES = ("Rock", "Pop", "Jazz", "Blues", "Classical", "Folk", "Metal", "Reggae", "Hip-Hop")
PITCHES = range(400, 2400, 200)


def words(draw, most):
    made = (draw.choices(SYLLABLES, k=draw.randint(1, 3)) for _ in range(draw.randint(1, most)))
    return " ".join("".join(word).title() for word in made)


def make_library(folder, files):
    """Each title ends in its tone's pitch."""
    draw = random.Random(files)
    for album in range(files // len(PITCHES)):
        if album % 3 == 0:
            artist, genre = words(draw, 2), draw.choice(GENRES)
        tags = {"artist": artist, "genre": genre, "album": words(draw, 3)}
        for track, hertz in enumerate(PITCHES, 1):
            title = f"{words(draw, 4)} {hertz}"
            path = folder / artist / tags["album"] / f"{track:02} {title}.mp3"
            song_file(path, mp3_tone(4, hertz, rate=44_100), title=title, track=track, **tags)
    return folder


def pitch():
    return int(status()["title"].split()[-1])


def press_times(recorder, more):
    times = []
    while more(times):
        heard_for(random.uniform(0.6, 0.8))
        before, mark, pressed = pitch(), recorder.mark(), time.monotonic()
        ask("next")
        time.sleep(0.25)
        if (hertz := pitch()) != before:
            times.append(onset(recorder, mark, hertz) - pressed)
    return times


def listening(desk, folder, presses):
    with fresh_home(), Recorder(desk.sound) as recorder:
        set_channels(none=[folder / "none"])
        index = Index(Paths.own().library)
        with running(until="waiting"):
            mark = recorder.mark()
            rlradio("channels", "add", "Mine", folder)
            added = time.monotonic()
            heard_for(0.3)
            print(f"  added, to first sound     {onset(recorder, mark, pitch()) - added:.2f} s")
            if during := press_times(recorder, lambda _: unscanned(index, [folder])):
                print(f"  first scan, while playing {time.monotonic() - added:.0f} s")
                print(f"  Next during it            {spread(during)}")
            after = press_times(recorder, lambda times: len(times) < presses)
            print(f"  Next                      {spread(after)}")
        mark, launched = recorder.mark(), time.monotonic()
        with running():
            wait_for(lambda: status()["position_s"])
            print(f"  launch, to first sound    {onset(recorder, mark, pitch()) - launched:.2f} s")
        began = time.perf_counter()
        scan(index, folder)
        print(f"  rescan with no change     {time.perf_counter() - began:.2f} s")
        searching(index)


def stalls(folder):
    """The window in this process, with a silent player, from adding the folder until it is read."""
    from PySide6.QtWidgets import QApplication

    from benchmarks.player.window import opened, press_next, rest, show, timed
    from rlradio.radio.commands import Reload
    from rlradio.sources.given import stations_from
    from tests.support.window import furnish

    sys.setswitchinterval(0.001)  # As the program does.
    application = QApplication([])
    with fresh_home():
        furnish([])
        with opened() as desk:
            rest(1)
            desk.program.store.channels.add("Mine", stations_from(str(folder)))
            added = timed(lambda: desk.program.send(Reload()), lambda: desk.status.playing)
            show("window: added", [added])
            presses = [press_next(desk)]
            while unscanned(Index(Paths.own().library), [folder]):
                presses.append(press_next(desk))
            show("window: Next while scanning", presses)
    application.shutdown()


def searching(index):
    """Each letter of what a listener might type, and words that match nothing."""
    songs = random.Random(1).choices(search_songs(index, "", 100_000), k=6)
    typed = [f"{song.artist} {song.title}"[:16] for song in songs] + ["zebra"]
    for search in (search_songs, search_albums):
        times = []
        for text in (whole[:length] for whole in typed for length in range(1, len(whole) + 1)):
            began = time.perf_counter()
            search(index, text)
            times.append(time.perf_counter() - began)
        print(f"  {search.__name__:25} {spread(times)}, most {1000 * max(times):.0f} ms")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=50_000)
    parser.add_argument("--presses", type=int, default=20)
    args = parser.parse_args()
    with desktop() as desk, tempfile.TemporaryDirectory() as scratch:
        for files in (10, args.files):
            print(f"{files:,} files", flush=True)
            folder = make_library(Path(scratch, str(files)), files)
            listening(desk, folder, args.presses)
        stalls(folder)
