"""A private PulseAudio server with a null sink, and a recorder on it."""

import shutil
import subprocess
import tempfile
import threading
import time
from pathlib import Path

import numpy as np

from tests.support.waiting import wait_for

RATE = 44_100


class SoundServer:
    def __init__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="pulse"))
        self.address = f"unix:{self.folder}/native"
        self.start()

    def start(self):
        self.process = subprocess.Popen(
            [
                *("pulseaudio", "-n", "--daemonize=no", "--exit-idle-time=-1", "--use-pid-file=no"),
                *(
                    "-L",
                    f"module-native-protocol-unix socket={self.folder}/native auth-anonymous=1",
                ),
                *("-L", f"module-null-sink sink_name=speakers rate={RATE}"),
            ],
            env={"HOME": str(self.folder), "XDG_RUNTIME_DIR": str(self.folder), "PATH": "/usr/bin"},
            stderr=subprocess.DEVNULL,
        )
        wait_for(lambda: "speakers" in self.pactl("list", "short", "sinks"))
        # An idle null sink works two seconds ahead; a listener on it keeps its latency low.
        self._keeper = self.parec("speakers", subprocess.DEVNULL, latency_ms=20)

    def stop(self):
        for process in (self._keeper, self.process):
            process.kill()
            process.wait()

    def pactl(self, *arguments):
        command = ["pactl", "-s", self.address, *arguments]
        return subprocess.run(command, capture_output=True, text=True, check=False).stdout

    def parec(self, sink, output, latency_ms):
        command = ["parec", "-s", self.address, "-d", f"{sink}.monitor", "--raw"]
        command += [f"--latency-msec={latency_ms}", "--format=float32le", f"--rate={RATE}"]
        return subprocess.Popen([*command, "--channels=1"], stdout=output, bufsize=0)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder, ignore_errors=True)


class Recorder:
    """Everything that reaches the sink, and when it did."""

    def __init__(self, server, sink="speakers"):
        self._process = server.parec(sink, subprocess.PIPE, latency_ms=5)
        self._data, self._arrivals = bytearray(), []
        self._thread = threading.Thread(target=self._read, daemon=True)
        self._thread.start()
        wait_for(lambda: self.mark() > RATE // 10)

    def _read(self):
        while block := self._process.stdout.read(65536):
            self._data += block
            self._arrivals.append((self.mark(), time.monotonic()))

    def mark(self):
        return len(self._data) // 4

    def since(self, mark=0):
        return np.frombuffer(self._data[4 * mark : 4 * self.mark()], np.float32)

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
    spectrum = np.abs(np.fft.rfft(samples * np.hanning(len(samples))))
    return spectrum.argmax() * RATE / len(samples)


def longest_silence(samples, below=1e-3):
    """In seconds."""
    loud = np.flatnonzero(np.abs(samples) > below)
    return np.diff(np.concatenate([[0], loud, [len(samples)]])).max() / RATE
