"""How long the window keeps a listener waiting, and what it costs.

    python -m benchmarks.player.window [cost] [pages] [stations]

`cost` runs the real program with libVLC, with and without its window. The others drive the window
on Xvfb with a silent player: `pages` with a million plays, 50,000 files and 1,000 likes, and
`stations` with 50,000 channels, all invented. A stall is the longest gap between the beats of a
2 ms timer; its CPU figure leaves out time given to other programs.
"""

import gc
import itertools
import multiprocessing
import os
import sqlite3
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path

import numpy as np
import psutil
from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication

from rlradio.library.index import Index
from rlradio.library.search import summary
from rlradio.model import MarkKind
from rlradio.paths import Paths
from rlradio.radio import commands as cmd
from rlradio.remote.client import ask
from rlradio.sources.given import stations_from
from tests.support.program import running, screen, xdotool
from tests.support.sound import SoundServer
from tests.support.station_audio import encode, tone
from tests.support.window import Desk, channel, furnish

PLAYS, FILES, LIKES, STATIONS, SEED_PLAYS = 1_000_000, 50_000, 1000, 50_000, 1000
GENRES = ("Blues", "Jazz", "Pop", "Metal", "Ambient", "Classical", "Rock", "Opera", "Baroque")
REPEATS = 7
PAGES = 7


def run_until(condition, seconds=300):
    """Returns the clock and the process's CPU time at each beat, in ms."""
    beats, loop = [now()], QEventLoop()

    def beat():
        done = condition()
        beats.append(now())
        if done or beats[-1][0] > beats[0][0] + 1000 * seconds:
            loop.exit(not done)

    timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(beat)
    timer.start()
    assert loop.exec() == 0, "it never happened"
    timer.stop()
    return np.array(beats)


def now():
    return 1000 * time.perf_counter(), 1000 * time.process_time()


def timed(action, condition):
    """From `action` until `condition` holds. The stall also covers the half second after."""
    steps = iter([action])

    def acted():
        next(steps, lambda: None)()
        return condition()

    beats = run_until(acted)
    gaps = np.diff(np.vstack([beats, rest(0.5)]), axis=0)
    return *(beats[-1] - beats[0]), gaps[:, 0].max(), gaps.min(axis=1).max()


def rest(seconds):
    end = time.monotonic() + seconds
    return run_until(lambda: time.monotonic() > end)


def settle():
    """Wait until the songs are measured and the agent has caught up."""
    while np.ptp(rest(0.7)[:, 1]) > 60:
        pass


def show(what, results):
    took, stall = np.median(results, axis=0)[:2], np.max(results, axis=0)[2:]
    print(
        f"  {what:28} {took[0]:6.0f} ms (CPU {took[1]:5.0f})   longest stall {stall[0]:4.0f} ms "
        f"(CPU {stall[1]:3.0f})",
        flush=True,
    )


@contextmanager
def home(music, plays=(), **settings):
    with tempfile.TemporaryDirectory() as folder:
        os.environ["RLRADIO_HOME"] = folder
        furnish([channel(name, music / name) for name in GENRES], plays, **settings)
        yield Path(folder)


@contextmanager
def opened():
    desk = Desk()
    gc.freeze()  # As the program does once it has started.
    try:
        yield desk
    finally:
        desk.close()


def seed_plays():
    today = datetime.now(UTC)
    for n in range(SEED_PLAYS):
        state = ((GENRES[n * n % 9].lower(), 2),)
        when = today - timedelta(hours=2 * (SEED_PLAYS - n))
        fields = {"channel_id": GENRES[n % 7].lower(), "state": state, "started_at": when}
        yield fields | {"fraction": n % 10 / 9, "title": f"Song {n}", "sliders": {"blues": 1}}


def has_snapshot(store):
    with store.database.reading() as connection:
        return connection.exec_driver_sql("SELECT count(*) FROM snapshots").scalar()


def add_library_and_likes(folder):
    from benchmarks.player.library import make_library

    make_library(folder, FILES)
    with opened() as desk:
        desk.program.store.channels.add("Mine", stations_from(str(folder)))
        desk.send(cmd.Reload())
        for n in range(LIKES):
            desk.program.send(cmd.SetMark(MarkKind.LIKE, f"Band {n % 90}", f"Song {n}", True))
        rest(2)
        while summary(Index(Paths.own().library), folder).scanned_at is None:
            rest(2)
        desk.send(cmd.Save())


def multiply_log():
    """As after years of use: a long log, and an agent whose snapshot is up to date."""
    with opened() as desk:
        store = desk.program.store
        run_until(lambda: has_snapshot(store))
    with closing(sqlite3.connect(Paths.own().database)) as database, database:
        for table, key in (("plays", "id"), ("decisions", "play")):
            names = [row[1] for row in database.execute(f"PRAGMA table_info({table})")]
            copied = ", ".join(f"{key} + ?" if name == key else f'"{name}"' for name in names)
            database.execute(f"DELETE FROM {table} WHERE {key} > {SEED_PLAYS}")
            database.executemany(
                f"INSERT INTO {table} SELECT {copied} FROM {table} WHERE {key} <= {SEED_PLAYS}",
                [(first,) for first in range(SEED_PLAYS, PLAYS, SEED_PLAYS)],
            )
        database.execute("UPDATE snapshots SET last_play = last_play + ?", [PLAYS - SEED_PLAYS])


def open_page(desk, name):
    """Until it is painted with what it has to show. Covers may follow."""
    window = desk.window
    has_content = {
        "Liked": lambda page: page.table.content.rows,
        "History": lambda page: page.table.content.rows,
        "Library": lambda page: page.albums.content.rows,
        "Taste": lambda page: page.channels.rows,
    }.get(name, lambda page: True)

    def painted():
        return has_content(window.pages.page(name)) and (window.repaint() or True)

    return timed(lambda: window.open_page(name), painted)


def press_next(desk):
    before = desk.playing().play_id
    return timed(desk.find("Next").click, lambda: desk.status.playing.play_id != before)


def time_pages():
    """In a new process, so that the first opening of each page includes its imports."""
    with opened() as desk:
        rest(4)
        results = {"Next, until its title shows": press_next(desk)}
        for opening in ("first", "again"):
            for name in desk.window.pages.offered[::-1]:
                results[f"Open {name}, {opening}"] = open_page(desk, name)
        del results["Open Listen, first"]
    return results


def time_history():
    with opened() as desk:
        page = desk.page("History")
        table, search = page.table, page.search_field
        rest(4)
        far = timed(lambda: None, lambda: table.scrollToBottom() or table.content.rows[5000:])
        show("Scroll back 5,000 plays", [far])
        missing = timed(lambda: search.setText("zzz"), lambda: not table.content.rows)
        show("Search that finds nothing", [missing])


def time_stations(folder):
    lines = (f"#EXTINF:-1,Rádio {n} FM\nhttp://127.0.0.1:1/{n}\n" for n in range(STATIONS))
    (folder / "list.m3u").write_text("".join(lines), "utf-8")
    with opened() as desk:
        mixer = desk.window.listen.mixer
        settle()
        dropping = partial(desk.drop, folder / "list.m3u")
        show("Import the list", [timed(dropping, lambda: len(mixer.rows.entries) > STATIONS)])
    with opened() as desk:
        mixer = desk.window.listen.mixer
        show("List them at launch", [timed(lambda: None, lambda: mixer.rows.entries[STATIONS:])])
        settle()
        typing = [partial(mixer.finder.setText, "radio 4999"[:n]) for n in (*range(1, 11), 0)]
        show("Type a letter to find one", [timed(each, lambda: True) for each in typing])
        jumps = [partial(mixer.rows.bar.setValue, n) for n in (40_000, 123, 0)]
        show("Scroll", [timed(each, lambda: True) for each in jumps])
        slider = desk.find("Blues")
        moves = [partial(slider.setValue, n) for n in range(20, 50, 5)]
        show("Move a slider", [timed(each, lambda: True) for each in moves])
        show("Next, until its title shows", [press_next(desk) for _ in range(REPEATS)])
        entries, reload = mixer.rows.entries, partial(desk.program.send, cmd.Reload())
        show("Take up a change", [timed(reload, lambda: mixer.rows.entries is not entries)])


def with_qt(job, *arguments):
    sys.setswitchinterval(0.001)  # As the program does.
    application = QApplication([])
    result = job(*arguments)
    application.shutdown()
    return result


def in_new_process(job, *arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(with_qt, job, *arguments).result()


def pages(music):
    print(f"{PLAYS:,} plays, {FILES:,} files and {LIKES:,} likes", flush=True)
    with home(music, list(seed_plays())) as folder:
        in_new_process(add_library_and_likes, folder / "library")
        in_new_process(multiply_log)
        show_pages()


def show_pages():
    runs = [in_new_process(time_pages) for _ in range(REPEATS)]
    for what in runs[0]:
        show(what, [run[what] for run in runs])
    in_new_process(time_history)


def stations(music):
    print(f"{STATIONS:,} stations", flush=True)
    with home(music) as folder:
        in_new_process(time_stations, folder)


def usage(what, process, seconds=20):
    time.sleep(3)
    before = sum(process.cpu_times()[:2])
    time.sleep(seconds)
    share = (sum(process.cpu_times()[:2]) - before) / seconds
    print(f"  {what:34} {share:8.2%} of a core   {process.memory_info().rss / 1e6:4.0f} MB")


def cost(music):
    print("The real program, playing nine folders")
    with SoundServer() as sound, home(music):
        for what, arguments in (("Without the window", ["--no-gui"]), ("With it", [])):
            with running(*arguments, PULSE_SERVER=sound.address) as child:
                process = psutil.Process(child.pid)
                while process.cpu_percent(2) > 5:  # The songs are being measured.
                    pass
                usage(what, process)
                if not arguments:
                    [window] = xdotool({}, "search", "--onlyvisible", "--name", "RLradio").split()
                    xdotool({}, "windowfocus", window)
                    for page in range(PAGES, 0, -1):
                        xdotool({}, "key", f"ctrl+{page}", "sleep", 1)
                    ask("pause")
                    usage("Paused, every page opened", process)


def main():
    os.environ |= {"OPENBLAS_NUM_THREADS": "1", "DBUS_SESSION_BUS_ADDRESS": "unix:path=/none"}
    with screen() as display, tempfile.TemporaryDirectory() as folder:
        os.environ |= display
        sound = encode(tone(440, 120))
        for name, number in itertools.product(GENRES, range(8)):
            Path(folder, name).mkdir(exist_ok=True)
            Path(folder, name, f"{name} tune {'ABCDEFGH'[number]}.mp3").write_bytes(sound)
        for part in (cost, pages, stations):
            if part.__name__ in (sys.argv[1:] or [part.__name__]):
                part(Path(folder))


if __name__ == "__main__":
    main()
