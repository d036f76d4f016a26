"""What `rlradio doctor` looks at, with the remedy for each fault."""

import platform
import tempfile
import time
import wave
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from pathlib import Path
from queue import Empty, SimpleQueue

from rlradio import __version__
from rlradio.errors import RadioError
from rlradio.library.scan import find_files
from rlradio.model import Channel, Station
from rlradio.paths import Paths
from rlradio.playback.libvlc import INSTALL, open_libvlc
from rlradio.playback.player import Cue, Flow
from rlradio.settings import load_settings
from rlradio.sources.reception import Began, Ended, Health
from rlradio.sources.stream.receiver import StreamReceiver
from rlradio.store import Store

STATION_SECONDS = 15


@dataclass(frozen=True, slots=True)
class Finding:
    subject: str
    ok: bool
    text: str
    serious: bool = True


def findings(paths: Paths, *, contact_stations: bool) -> Iterator[Finding]:
    yield _finding("System", _system)
    yield (libvlc := _finding("libVLC", _libvlc))
    if libvlc.ok:
        yield _finding("Sound output", _sound)
    fault = load_settings(paths.settings)[1]
    mend = "Changing any setting writes a good file, and keeps the old one beside it."
    yield Finding("Settings", not fault, f"{fault} {mend}" if fault else str(paths.settings))
    yield _finding("Cache", lambda: _cache(paths))
    channels: list[Channel] = []
    yield _finding("Database", lambda: _database(paths, channels))
    with ThreadPoolExecutor(8) as pool:
        for found in pool.map(lambda channel: _channel(channel, contact_stations), channels):
            yield from found


def _finding(subject: str, check: Callable[[], str]) -> Finding:
    try:
        return Finding(subject, True, check())
    except RadioError as error:
        return Finding(subject, False, str(error))


def _system() -> str:
    """What a report of a fault needs to say."""
    return (
        f"RLradio {__version__}, Python {platform.python_version()}, PyAV {version('av')}, "
        f"Qt {version('pyside6-essentials')}, {platform.platform()}"
    )


def _libvlc() -> str:
    open_libvlc().release()
    import vlc

    return f"version {vlc.libvlc_get_version().decode()}"


def _sound() -> str:
    """Plays a moment of silence, the way that tracks are played."""
    from rlradio.playback.vlc_player import VlcPlayer

    with tempfile.TemporaryDirectory() as scratch, closing(VlcPlayer(open_libvlc())) as player:
        with wave.open(f"{scratch}/silence.wav", "wb") as file:
            file.setparams((2, 2, 44_100, 0, "NONE", ""))
            file.writeframes(bytes(4 * 44_100 * 3))
        player.play(Cue(Path(scratch, "silence.wav")))
        time.sleep(1)
        if player.output().lost:
            raise RadioError(
                "No sound device takes the sound. Connect one, or start the sound server "
                "(on Linux: systemctl --user restart pipewire-pulse, or pulseaudio --start)."
            )
        if player.progress().flow is not Flow.PLAYING:
            raise RadioError(f"libVLC cannot play: its plug-ins are missing. Run: {INSTALL}")
        return ", ".join(device.name for device in player.devices()[:5]) or "it works"


def _cache(paths: Paths) -> str:
    try:
        paths.cache.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=paths.cache) as probe:
            probe.write(bytes(10**6))
    except OSError as error:
        raise RadioError(
            f"{paths.cache} cannot be written ({error.strerror}). Free space, or mend its rights."
        ) from error
    return str(paths.cache)


def _database(paths: Paths, in_use: list[Channel]) -> str:
    with Store(paths.database) as store:
        store.database.check()
        in_use += store.channels.some(store.listeners.current().sliders)
    if not in_use:
        raise RadioError("It is sound, but no channel is above zero. See: rlradio mix --help")
    return str(paths.database)


def _channel(channel: Channel, contact_stations: bool) -> list[Finding]:
    """One source that fails is a note; all of them failing is a fault."""
    if channel.tag and not channel.stations:
        text = "It has no station yet. The radio asks the directory when it plays."
        return [Finding(channel.name, False, text, serious=False)]
    checked = [
        _finding(f"{channel.name} · {station.name}", partial(_source, station))
        for station in channel.stations
        if station.is_folder or contact_stations
    ]
    none_work = len(checked) == len(channel.stations) and not any(each.ok for each in checked)
    mend = "Check the network, or find another source: rlradio channels search, then channels add."
    notes = [Finding(each.subject, each.ok, each.text, serious=False) for each in checked]
    return notes + [Finding(channel.name, False, f"No source works. {mend}")] * none_work


def _source(station: Station) -> str:
    if station.is_folder:
        if next(find_files(Path(station.mirrors[0])), None) is None:
            raise RadioError("The folder holds no music files.")
        return "it holds music"
    events: SimpleQueue[Began | Ended | Health] = SimpleQueue()
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
        closing(StreamReceiver(station, Path(scratch), events.put, habits={}, uncut=True)),
    ):
        try:
            while not isinstance(event := events.get(timeout=STATION_SECONDS), Began):
                if isinstance(event, Health) and event.tried_all:
                    raise RadioError(event.detail)
        except Empty:
            raise RadioError(f"It sent no sound within {STATION_SECONDS} seconds.") from None
    return "it plays"
