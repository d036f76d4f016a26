"""The face of `--no-gui`: a line for each track and each trouble."""

from contextlib import suppress
from queue import Full, Queue
from threading import Thread

from rlradio.app.program import Program
from rlradio.cli.text import say
from rlradio.radio.commands import GetWelcome
from rlradio.radio.status import Status
from rlradio.words import track_name


def run(program: Program) -> None:
    # Printed on a thread of its own, so that a terminal that has stopped cannot stop the music.
    statuses: Queue[Status] = Queue(64)

    def keep(status: Status) -> None:
        with suppress(Full):
            statuses.put_nowait(status)

    if not (program.status.settings.welcomed or program.workspace.is_demo):
        notice = program.send(GetWelcome()).result()
        say(f"{notice} To use less: rlradio settings data_saver=on")
    keep(program.status)
    program.subscribe(keep)
    Thread(target=_narrate, args=(statuses,), daemon=True).start()
    from rlradio.gui.metered import run_without_window

    run_without_window(program)


def _narrate(statuses: Queue[Status]) -> None:
    said: set[str] = set()
    with suppress(OSError, ValueError):  # Nobody is reading any more.
        while True:
            status = statuses.get()
            troubles = [
                f"{c.channel.name}: {c.health}" for c in status.channels.values() if c.in_trouble
            ]
            troubles += status.notices.values()
            if status.offline:
                troubles.append("Try `rlradio --demo`, or `rlradio channels add NAME FOLDER`.")
            news = [status.summary]
            if playing := status.playing:
                where = playing.channel.name if playing.channel else playing.station
                news.append(
                    f"{where}: {track_name(playing.artist, playing.title) or playing.station}"
                )
            for line in filter(None, (*news, *troubles)):
                if line not in said:
                    say(line, error=line in troubles)
            said = {*news, *troubles}
