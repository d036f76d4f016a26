"""What each command of the control socket does."""

from collections.abc import Callable
from typing import Any

from rlradio.errors import RadioError
from rlradio.model import Mark, MarkKind, Station
from rlradio.radio.describe import describe
from rlradio.remote.host import Host


def commands(host: Host) -> dict[str, Callable[..., Any]]:
    radio = host.radio
    return {
        "next": radio.next,
        "previous": radio.back,
        "pause": radio.pause,
        "resume": radio.resume,
        "quit": host.close,
        "reload": radio.reload,
        "relearn": radio.relearn,
        "reopen": host.reopen,
        "guest": radio.set_guest,
        "mix": radio.set_mix,
        "status": lambda: _status(host),
        "folders": lambda: [str(p) for p in (host.paths.config, host.paths.data, host.paths.cache)],
        "raise": lambda: _raise(host),
        "mark": lambda kind, on: _mark(host, MarkKind(kind), on),
        "tune": lambda name, mirrors, encoding, channel: radio.tune(
            Station(name, tuple(mirrors), encoding), channel
        ),
    }


def _status(host: Host) -> dict[str, object]:
    status = describe(host.radio)
    playing, channels = status.playing, status.channels.values()
    return {
        "state": status.state.value,
        "channel": playing and playing.channel and playing.channel.name,
        "station": playing and playing.station,
        "artist": playing and playing.artist,
        "title": playing and playing.title,
        "position_s": playing and round(playing.position_s, 2),
        "length_s": playing and playing.length_s and round(playing.length_s, 2),
        "reason": playing and playing.reason,
        "ready": {each.channel.name: each.ready for each in channels},
        "health": {each.channel.name: each.health for each in channels},
        "messages": [text for text in (status.summary, *status.notices.values()) if text],
        "agent": status.agent,
        "listener": None if status.guest else status.listener.name,
        "bytes_today": status.bytes_today,
    }


def _raise(host: Host) -> bool:
    if host.raise_window:
        host.raise_window()
    return host.raise_window is not None


def _mark(host: Host, kind: MarkKind, on: bool) -> list[str]:
    if (playing := describe(host.radio).playing) is None:
        raise RadioError("Nothing is playing.")
    host.radio.mark(Mark(kind, playing.artist, playing.title), on)
    return [playing.artist, playing.title]
