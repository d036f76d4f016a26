"""A real Icecast on loopback, and sources that stream to it.

with Icecast() as icecast:
    url = icecast.mount("/blues", [tone_song(440, 30, "A - B", gap=1), ...], speed=10)
"""

import base64
import itertools
import os
import secrets
import shutil
import socket
import subprocess
import tempfile
import threading
import time
from contextlib import closing, suppress
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode

from tests.support.station_audio import CODECS

_CONFIG = """<icecast>
  <limits>
    <clients>100</clients><sources>32</sources>
    <queue-size>8000000</queue-size><burst-size>{burst}</burst-size>
  </limits>
  <authentication>
    <source-password>{password}</source-password>
    <admin-user>admin</admin-user><admin-password>{password}</admin-password>
  </authentication>
  <hostname>127.0.0.1</hostname>
  <listen-socket><port>{port}</port><bind-address>127.0.0.1</bind-address></listen-socket>
  <paths><logdir>{folder}</logdir><webroot>{folder}</webroot><adminroot>{folder}</adminroot></paths>
  <security><chroot>0</chroot>{owner}</security>
</icecast>"""
_OWNER = "<changeowner><user>icecast2</user><group>icecast</group></changeowner>"


class Icecast:
    def __init__(self, burst_bytes=65535):
        self._burst = burst_bytes
        self.password = secrets.token_hex(8)
        self._stopping = threading.Event()
        self._sources = []

    def __enter__(self):
        # Not under pytest's folder, which Icecast's own user may not enter.
        self._folder = Path(tempfile.mkdtemp(prefix="rlradio-icecast-"))
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        as_root = os.geteuid() == 0
        config = self._folder / "icecast.xml"
        config.write_text(
            _CONFIG.format(
                burst=self._burst,
                password=self.password,
                port=self.port,
                folder=self._folder,
                owner=_OWNER if as_root else "",
            )
        )
        if as_root:
            shutil.chown(self._folder, "icecast2", "icecast")
        with (self._folder / "output").open("w") as output:
            program = shutil.which("icecast2") or "icecast"
            self._process = subprocess.Popen([program, "-c", config], stdout=output, stderr=output)
        deadline = time.monotonic() + 30
        while self._process.poll() is None and time.monotonic() < deadline:
            time.sleep(0.05)
            # It listens sooner, but crashes if a source comes before its statistics are kept.
            with suppress(OSError):
                if b"<listener_connections>" in self._admin("stats")[1]:
                    return self
        said = (self._folder / "output").read_text()
        self.__exit__()
        raise RuntimeError(f"Icecast did not start: {said}")

    def __exit__(self, *exception):
        self._stopping.set()
        self._process.kill()
        self._process.wait()
        for source in self._sources:
            source.join()
        shutil.rmtree(self._folder)

    def mount(self, path, songs, *, speed=1.0, loop=True, lead=4.0, name="Test FM"):
        """Stream `songs` from now on, the first `lead` seconds at once. Returns the address.

        Icecast takes a title some tenths of a second late, so keep `speed` to about 10 or less.
        """
        source = socket.create_connection(("127.0.0.1", self.port))
        source.sendall(
            f"PUT {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: {self._login('source')}\r\n"
            f"Content-Type: {CODECS[songs[0].codec][2]}\r\nIce-Name: {name}\r\n"
            "Ice-Public: 0\r\n\r\n".encode()
        )
        answer = source.recv(4096)
        assert b" 200 " in answer or b" 100 " in answer, answer
        playlist = itertools.cycle(songs) if loop else songs
        thread = threading.Thread(
            target=self._stream, args=(source, path, playlist, speed, lead), daemon=True
        )
        self._sources.append(thread)
        thread.start()
        deadline = time.monotonic() + 30
        while not self.has_mount(path):
            assert time.monotonic() < deadline, f"Icecast did not mount {path}"
        return f"http://127.0.0.1:{self.port}{path}"

    def has_mount(self, path):
        return f'mount="{path}"'.encode() in self._admin("listmounts")[1]

    def _stream(self, source, path, songs, speed, lead):
        began, at = time.monotonic(), 0.0
        with source, suppress(OSError):  # Icecast is killed at the end.
            for song in songs:
                if song.title is not None:
                    # Asking takes Icecast a while, and the audio must not wait for it.
                    threading.Thread(target=self._set_title, args=(path, song.title)).start()
                pace = len(song.audio) / song.seconds
                step = max(1, round(pace * speed / 20))
                for offset in range(0, len(song.audio), step):
                    due = began + (at + offset / pace - lead) / speed
                    if self._stopping.wait(max(0, due - time.monotonic())):
                        return
                    source.sendall(song.audio[offset : offset + step])
                at += song.seconds

    def _set_title(self, path, title):
        query = urlencode({"mount": path, "mode": "updinfo", "charset": "UTF-8", "song": title})
        with suppress(OSError):
            for _ in range(20):  # The first title can come before the mount is up.
                if self._admin(f"metadata?{query}")[0] == 200:
                    return

    def _admin(self, command):
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=30)) as connection:
            connection.request(
                "GET", f"/admin/{command}", headers={"Authorization": self._login("admin")}
            )
            response = connection.getresponse()
            return response.status, response.read()

    def _login(self, user):
        return "Basic " + base64.b64encode(f"{user}:{self.password}".encode()).decode()
