"""MPRIS, through which Linux desktops send media keys and show what is playing."""

import logging
import os
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Annotated, Any

from dbus_fast import DBusError, NameFlag, PropertyAccess, RequestNameReply, Variant
from dbus_fast.aio import MessageBus
from dbus_fast.annotations import (
    DBusBool,
    DBusDict,
    DBusDouble,
    DBusInt64,
    DBusObjectPath,
    DBusSignature,
    DBusStr,
)
from dbus_fast.errors import DBusFastError
from dbus_fast.service import ServiceInterface, dbus_method, dbus_property, dbus_signal

from rlradio.errors import RadioError
from rlradio.radio import commands
from rlradio.radio.status import State, Status
from rlradio.remote.host import Host

NAME, PATH = "org.mpris.MediaPlayer2.rlradio", "/org/mpris/MediaPlayer2"
MICRO = 1_000_000
DBusStrings = Annotated[list[str], DBusSignature("as")]
read_only = dbus_property(PropertyAccess.READ)

log = logging.getLogger(__name__)


async def publish(host: Host) -> Callable[[], None]:
    """Join the session bus, if there is one, and return the call that leaves it."""
    try:
        bus = await MessageBus().connect()
        player = Player(host)
        bus.export(PATH, Root(host))
        bus.export(PATH, player)
        if await bus.request_name(NAME, NameFlag.DO_NOT_QUEUE) is RequestNameReply.EXISTS:
            await bus.request_name(f"{NAME}.instance{os.getpid()}")
    except (OSError, EOFError, DBusFastError) as error:
        log.info("No MPRIS: %s", error)
        return lambda: None
    host.subscribe(player.announce)
    return bus.disconnect


class Root(ServiceInterface):
    def __init__(self, host: Host) -> None:
        super().__init__("org.mpris.MediaPlayer2")
        self._host = host

    @dbus_method()
    def Raise(self) -> None:
        self._host.handle(commands.RaiseWindow())

    @dbus_method()
    def Quit(self) -> None:
        self._host.quit()

    @read_only
    def CanQuit(self) -> DBusBool:
        return True

    @read_only
    def CanRaise(self) -> DBusBool:
        return self._host.raise_window is not None

    @read_only
    def HasTrackList(self) -> DBusBool:
        return False

    @read_only
    def Identity(self) -> DBusStr:
        return "RLradio"

    @read_only
    def DesktopEntry(self) -> DBusStr:
        return "rlradio"

    @read_only
    def SupportedUriSchemes(self) -> DBusStrings:
        return ["http", "https"]

    @read_only
    def SupportedMimeTypes(self) -> DBusStrings:
        return ["audio/mpeg", "audio/aac", "audio/ogg"]


class Player(ServiceInterface):
    _CHANGING = ("PlaybackStatus", "Metadata", "Volume", "CanGoPrevious", "CanSeek")

    def __init__(self, host: Host) -> None:
        super().__init__("org.mpris.MediaPlayer2.Player")
        self._host, self._last = host, host.status
        self._is_behind = False
        """Whether a command has come since the radio last published its status."""
        self._told = self._properties()

    @property
    def _status(self) -> Status:
        """Calls can come together, and each must see what those before it did."""
        return self._host.handle(commands.GetStatus()) if self._is_behind else self._host.status

    def _do(self, command: commands.Command) -> None:
        self._is_behind = True
        self._host.handle(command)

    def announce(self, status: Status) -> None:
        self._is_behind = False
        now, before, self._last = self._properties(), self._last, status
        if changed := {name: value for name, value in now.items() if value != self._told[name]}:
            self._told = now
            self.emit_properties_changed(changed)
        if status.playing and before.playing and status.playing.play_id == before.playing.play_id:
            expected = before.position(status.playing.at)
            if abs(status.playing.position_s - expected) > 0.5 and status.state is before.state:
                self.Seeked()

    def _properties(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self._CHANGING}

    @dbus_method()
    def Next(self) -> None:
        self._do(commands.Next())

    @dbus_method()
    def Previous(self) -> None:
        with suppress(RadioError):  # The specification: what cannot be done has no effect.
            self._do(commands.Back())

    @dbus_method()
    def Pause(self) -> None:
        self._do(commands.Pause())

    @dbus_method()
    def Stop(self) -> None:
        self._do(commands.Pause())

    @dbus_method()
    def Play(self) -> None:
        self._do(commands.Resume())

    @dbus_method()
    def PlayPause(self) -> None:
        self._do(commands.TogglePause())

    @dbus_method()
    def Seek(self, offset: DBusInt64) -> None:
        if self.CanSeek:
            self._do(commands.Seek((self.Position + offset) / MICRO))

    @dbus_method()
    def SetPosition(self, track: DBusObjectPath, position: DBusInt64) -> None:
        playing = self._status.playing
        if playing and track == self._track_path() and 0 <= position <= playing.seekable_s * MICRO:
            with suppress(RadioError):
                self._do(commands.Seek(position / MICRO))

    @dbus_method()
    def OpenUri(self, uri: DBusStr) -> None:
        from rlradio.sources.given import station_at

        try:
            self._do(commands.Tune(station_at(uri)))
        except RadioError as error:
            raise DBusError("org.freedesktop.DBus.Error.InvalidArgs", str(error)) from None

    @dbus_signal()
    def Seeked(self) -> DBusInt64:
        return int(self.Position)

    @read_only
    def PlaybackStatus(self) -> DBusStr:
        names = {State.PLAYING: "Playing", State.PAUSED: "Paused", State.WAITING: "Stopped"}
        return names[self._status.state]

    @read_only
    def Metadata(self) -> DBusDict:
        data = {"mpris:trackid": Variant("o", self._track_path())}
        if playing := self._status.playing:
            data["xesam:title"] = Variant("s", _sendable(playing.title or playing.station))
            data["xesam:album"] = Variant("s", _sendable(playing.album or playing.station))
            if playing.art:
                data["mpris:artUrl"] = Variant("s", playing.art.as_uri())
            if playing.artist:
                data["xesam:artist"] = Variant("as", [_sendable(playing.artist)])
            if playing.channel:
                data["xesam:genre"] = Variant("as", [_sendable(playing.channel.name)])
            if playing.length_s:
                data["mpris:length"] = Variant("x", round(playing.length_s * MICRO))
        return data

    @dbus_property()
    def Volume(self) -> DBusDouble:
        status = self._status
        return 0.0 if status.muted else status.settings.volume / 100

    @Volume.setter  # type: ignore[no-redef]
    def Volume(self, volume: DBusDouble) -> None:
        self._do(commands.SetMuted(False))
        self._do(commands.ChangeSettings({"volume": round(100 * min(max(0, volume), 1))}))

    @read_only
    def Position(self) -> DBusInt64:
        return round(self._status.position(time.monotonic()) * MICRO)

    @dbus_property()
    def Rate(self) -> DBusDouble:
        return 1.0

    @Rate.setter  # type: ignore[no-redef]
    def Rate(self, rate: DBusDouble) -> None:
        if rate == 0:
            self._do(commands.Pause())

    @read_only
    def MinimumRate(self) -> DBusDouble:
        return 1.0

    @read_only
    def MaximumRate(self) -> DBusDouble:
        return 1.0

    @read_only
    def CanGoNext(self) -> DBusBool:
        return True

    @read_only
    def CanGoPrevious(self) -> DBusBool:
        return self._status.can_go_back

    @read_only
    def CanPlay(self) -> DBusBool:
        return True

    @read_only
    def CanPause(self) -> DBusBool:
        return True

    @read_only
    def CanSeek(self) -> DBusBool:
        playing = self._status.playing
        return bool(playing and playing.seekable_s)

    @read_only
    def CanControl(self) -> DBusBool:
        return True

    def _track_path(self) -> str:
        if playing := self._status.playing:
            return f"/rlradio/play/{playing.play_id.replace('-', '')}"
        return f"{PATH}/TrackList/NoTrack"


def _sendable(text: str) -> str:
    """The bus drops a connection that sends a NUL or half a character."""
    return text.replace("\0", "").encode(errors="replace").decode()
