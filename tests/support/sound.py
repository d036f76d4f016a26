"""A private sound server with a null sink, and a recorder on it.

RLRADIO_TEST_SOUND chooses the server: `pulseaudio`, which is the default, or `pipewire`.
"""

import json
import os
import shutil
import signal
import subprocess
import tempfile
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from tests.support.waiting import wait_for

RATE = 44_100
KINDS = ("pulseaudio", "pipewire")

# WirePlumber 0.4 reads the first and 0.5 the second. Both keep it off the real sound cards.
NO_HARDWARE = {
    "main.lua.d/60-test.lua": "for _, m in ipairs{alsa_monitor, v4l2_monitor, libcamera_monitor}"
    " do m.enable = function() end end",
    "bluetooth.lua.d/60-test.lua": "bluez_monitor.enable = function() end",
    "wireplumber.conf.d/60-test.conf": "wireplumber.profiles = { main = { hardware.audio = disabled"
    ", hardware.bluetooth = disabled, hardware.video-capture = disabled } }",
}


class SoundServer:
    """Like a desktop's, it remembers the volume of each kind of stream."""

    def __init__(self, kind=None):
        self.kind = kind or os.environ.get("RLRADIO_TEST_SOUND", KINDS[0])
        assert self.kind in KINDS, f"RLRADIO_TEST_SOUND must be one of {KINDS}"
        self.folder = Path(tempfile.mkdtemp(prefix="sound"))
        self.address = f"unix:{self.folder}/pulse/native"
        self._processes = []
        try:
            self.start()
        except BaseException:
            self.__exit__()
            raise

    def start(self):
        if self.kind == "pipewire":
            self._start_pipewire()
        else:
            self._start_pulseaudio()
        wait_for(lambda: self.pactl("info"))
        self.add_sink("speakers")
        wait_for(self._speakers_are_default)

    def _start_pulseaudio(self):
        self._spawn(
            *("pulseaudio", "-n", "--daemonize=no", "--exit-idle-time=-1", "--use-pid-file=no"),
            *("-L", "module-native-protocol-unix auth-anonymous=1", "-L", "module-stream-restore"),
        )

    def _start_pipewire(self):
        for name, text in NO_HARDWARE.items():
            file = self.folder / ".config/wireplumber" / name
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text)
        for program, socket in (
            (["dbus-daemon", "--session", "--nofork", f"--address={self._bus}"], "bus"),
            (["pipewire"], "pipewire-0"),
        ):
            (self.folder / socket).unlink(missing_ok=True)
            self._spawn(*program)
            wait_for((self.folder / socket).exists)
        self._spawn("wireplumber")
        self._spawn("pipewire-pulse")

    @property
    def _bus(self):
        return f"unix:path={self.folder}/bus"

    def _spawn(self, *command):
        environment = {"HOME": self.folder, "XDG_RUNTIME_DIR": self.folder, "PATH": "/usr/bin"}
        environment |= dict.fromkeys(
            ["DBUS_SESSION_BUS_ADDRESS", "DBUS_SYSTEM_BUS_ADDRESS"], self._bus
        )
        self._processes.append(
            subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL)
        )

    def _speakers_are_default(self):
        self.pactl("set-default-sink", "speakers")
        return self.pactl("get-default-sink").strip() == "speakers"

    def add_sink(self, name, *options):
        """Returns the number of its module, which `unload-module` takes."""
        # If it may rewind, PulseAudio's works two seconds ahead when idle, and its monitor misses
        # the first moments of each new stream.
        options = (f"sink_name={name}", f"rate={RATE}", "norewinds=1", *options)
        module = self.pactl("load-module", "module-null-sink", *options)
        wait_for(lambda: name in self.pactl("list", "short", "sinks"))
        return module.strip()

    def stop(self):
        while self._processes:
            process = self._processes.pop()
            process.kill()
            process.wait()

    @contextmanager
    def hung(self, only=None):
        """It neither plays nor answers meanwhile. `only` names one of its programs."""
        processes = [each for each in self._processes if only in (None, each.args[0])]
        for process in processes:
            process.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            for process in processes:
                process.send_signal(signal.SIGCONT)

    def pactl(self, *arguments):
        command = ["pactl", "-s", self.address, *arguments]
        return subprocess.run(command, capture_output=True, text=True, check=False).stdout

    def streams(self):
        """The number of each one that is playing, as `pactl` takes it."""
        return [line.split()[0] for line in self.pactl("list", "short", "sink-inputs").splitlines()]

    def volumes(self):
        """Of every stream, as the system's mixer shows them."""
        streams = json.loads(self.pactl("--format=json", "list", "sink-inputs"))
        return {side["value_percent"] for stream in streams for side in stream["volume"].values()}

    def remembered_volume(self, stream_property, set_to=None):
        """What another player with that property starts at."""
        wait_for(lambda: not self.streams())
        command = ["pacat", "-s", self.address, f"--property={stream_property}", "/dev/zero"]
        with subprocess.Popen(command) as player:
            try:
                [stream] = wait_for(self.streams)
                time.sleep(0.3)  # PipeWire restores a volume after the stream has appeared.
                if set_to:
                    self.pactl("set-sink-input-volume", stream, set_to)
                    time.sleep(0.3)
                return self.volumes()
            finally:
                player.kill()

    def parec(self, sink, output, latency_ms):
        command = ["parec", "-s", self.address, "-d", f"{sink}.monitor", "--raw"]
        command += [f"--latency-msec={latency_ms}", "--format=float32le", f"--rate={RATE}"]
        return subprocess.Popen([*command, "--channels=2"], stdout=output, bufsize=0)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder, ignore_errors=True)


class Recorder:
    """Everything that reaches the sink, and when it did."""

    def __init__(self, server, sink="speakers", latency_ms=5):
        self._process = server.parec(sink, subprocess.PIPE, latency_ms)
        self._data, self._arrivals = bytearray(), []
        self._thread = threading.Thread(target=self._read, daemon=True)
        self._thread.start()
        wait_for(lambda: self.mark() > RATE // 10)

    def _read(self):
        while block := self._process.stdout.read(65536):
            self._data += block
            self._arrivals.append((self.mark(), time.monotonic()))

    def mark(self):
        return len(self._data) // 8

    def since(self, mark=0):
        """In mono. Mixed down here, as the two servers would do it at different levels."""
        both = np.frombuffer(self._data[8 * mark : 8 * self.mark()], np.float32)
        return (both[::2] + both[1::2]) / 2

    def record(self, seconds):
        mark = self.mark()
        wait_for(lambda: self.mark() >= mark + seconds * RATE, seconds + 30)
        return self.since(mark)

    def arrival(self, sample):
        """When that sample came out, on the monotonic clock."""
        return next(when for end, when in self._arrivals if end > sample)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._process.kill()
        self._process.wait()
        self._thread.join()
        self._process.stdout.close()


def strength(samples, hertz, window=441):
    """The amplitude of one frequency over time, sample by sample."""
    turned = samples * np.exp(-2j * np.pi * hertz * np.arange(len(samples)) / RATE)
    sums = np.concatenate([np.zeros(window), np.cumsum(turned)])
    return 2 * np.abs(sums[window:] - sums[:-window]) / window


def pitch(samples):
    """To a quarter of a hertz, however few the samples."""
    size = max(len(samples), 4 * RATE)
    return np.abs(np.fft.rfft(samples * np.hanning(len(samples)), size)).argmax() * RATE / size


def longest_silence(samples, below=1e-3):
    """In seconds."""
    loud = np.flatnonzero(np.abs(samples) > below)
    return np.diff(np.concatenate([[0], loud, [len(samples)]])).max() / RATE


def treble(samples):
    """What lies above 4 kHz: in low tones, only clicks. They must begin and end in silence."""
    hertz = np.fft.rfftfreq(len(samples), 1 / RATE)
    return np.fft.irfft(np.fft.rfft(samples) * np.clip((hertz - 4000) / 1000, 0, 1))
