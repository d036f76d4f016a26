"""A scriptable radio station on loopback.

with Station() as station:
    url = station.serve("/blues", Stream([tone_song(440, 30, "A - B", gap=1), ...], speed=50))
    station.serve("/list.pls", Reply(b"[playlist]..."))
    station.serve("/flaky", Reply(status=503), Stream(...))  # In turn; the last repeats.
"""

import itertools
import socketserver
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from tests.support.station_audio import CODECS, Song, encode, song, tone, tone_song

__all__ = [
    "Reply",
    "Request",
    "Song",
    "Station",
    "Stream",
    "encode",
    "song",
    "titled",
    "tone",
    "tone_song",
]


@dataclass
class Request:
    path: str
    headers: dict[str, str]
    """Names are in lower case."""
    socket: object
    stopping: threading.Event
    at: float = field(default_factory=time.monotonic)

    def send(self, data):
        self.socket.sendall(data)

    def answer(self, status_line, headers):
        lines = [status_line, *(f"{name}: {value}" for name, value in headers.items()), "", ""]
        self.send("\r\n".join(lines).encode())

    def hold(self):
        """Keep the socket open, sending nothing, until the listener or the station leaves."""
        self.socket.settimeout(0.05)
        while not self.stopping.is_set():
            with suppress(TimeoutError):
                if not self.socket.recv(1):
                    return


@dataclass
class Reply:
    """A playlist, a page, a redirect or an error."""

    body: bytes | str = b""
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)

    def __call__(self, request):
        body = self.body.encode() if isinstance(self.body, str) else self.body
        request.answer(f"HTTP/1.0 {self.status} X", {"Content-Length": len(body)} | self.headers)
        request.send(body)


@dataclass
class Stream:
    """Songs one after another, with ICY titles for a listener who asks for them."""

    songs: Sequence[Song]
    speed: float | None = None
    """Times real time. None is as fast as the listener reads."""
    burst: float = 4.0
    """Seconds that are sent at once on connecting."""
    then: str = "hold"
    """After the last song: "hold" the socket open, "close" it, or "loop"."""
    live: bool = False
    """Join a broadcast that began with the first listener, and not each time at `start`."""
    start: float = 0.0
    title_lag: float = 0.0
    """Seconds by which titles are late, or if negative early."""
    metaint: int = 4000
    name: str = "Test FM"
    status_line: str = "ICY 200 OK"
    on_air_at: float | None = None

    def __call__(self, request):
        titled = self.metaint and request.headers.get("icy-metadata") == "1"
        headers = {"Content-Type": CODECS[self.songs[0].codec][2], "icy-name": self.name}
        request.answer(
            self.status_line, headers | ({"icy-metaint": self.metaint} if titled else {})
        )
        opened = time.monotonic()
        self.on_air_at = self.on_air_at or opened
        start = self.start + ((opened - self.on_air_at) * self.speed if self.live else 0)
        for seconds, data in self.wire(start, titled=titled):
            due = (seconds - start - self.burst) / self.speed if self.speed else 0
            if request.stopping.wait(max(0, opened + due - time.monotonic())):
                return
            request.send(data)
        if self.then == "hold":
            request.hold()

    def wire(self, start=0.0, *, titled=True):
        """What is sent, in parts, each with the time in the programme at which it ends."""
        titles = ((at + self.title_lag if at else 0, s.title) for at, s in self._schedule())
        upcoming, left, size = next(titles), self.metaint, self.metaint or 4000
        for at, current in self._schedule():
            pace = len(current.audio) / current.seconds
            offset = max(0, round((start - at) * pace))
            while offset < len(current.audio):
                data = current.audio[offset : offset + min(left or size, 2000)]
                offset += len(data)
                now, title = at + offset / pace, None
                if titled and not (left := left - len(data)):
                    while upcoming and upcoming[0] < now:
                        title = title if upcoming[1] is None else upcoming[1]
                        upcoming = next(titles, None)
                    data, left = data + icy_block(title), self.metaint
                yield now, data

    def _schedule(self):
        at = 0.0
        for current in itertools.cycle(self.songs) if self.then == "loop" else self.songs:
            yield at, current
            at += current.seconds


def titled(audio, seconds, *titles):
    """Unbroken audio, with each title shown from its time."""
    edges = [round(len(audio) * at / seconds) for at, _ in titles] + [len(audio)]
    return [
        Song(audio[start:end], seconds * (end - start) / len(audio), title)
        for (start, end), (_, title) in zip(itertools.pairwise(edges), titles, strict=True)
    ]


def icy_block(title):
    text = f"StreamTitle='{title}';".encode() if isinstance(title, str) else title or b""
    size = -(-len(text) // 16)
    return bytes([size]) + text.ljust(16 * size, b"\0")


class Station:
    """A server whose paths are answered by any callable that takes a `Request`."""

    def __init__(self, tls=None):
        """`tls` is a server's `ssl.SSLContext`."""
        self.requests = []
        self.open_connections = 0
        self._tls, self._routes = tls, {}
        self._lock, self._stopping = threading.Lock(), threading.Event()
        self._server = socketserver.ThreadingTCPServer(("127.0.0.1", 0), self._handle)
        self._server.daemon_threads = True
        self.port = self._server.server_address[1]

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self._stopping.set()
        self._server.shutdown()
        self._server.server_close()

    def url(self, path):
        return f"{'https' if self._tls else 'http'}://127.0.0.1:{self.port}{path}"

    def serve(self, path, *answers):
        """Each connection gets the next answer, and the last one repeats. Returns the address."""
        self._routes[path] = itertools.chain(answers, itertools.repeat(answers[-1]))
        return self.url(path)

    def connections(self, path=None):
        """How many there have been, to one path or to all."""
        return sum(path in (None, request.path) for request in self.requests)

    def _handle(self, socket, address, server):
        with suppress(OSError):  # The listener may hang up at any time.
            if self._tls:
                socket = self._tls.wrap_socket(socket, server_side=True)
            with socket, socket.makefile("rb") as file:
                lines = [line.decode() for line in itertools.takewhile(bytes.strip, file)]
                if lines:
                    fields = (line.partition(":") for line in lines[1:])
                    headers = {name.lower(): value.strip() for name, _, value in fields}
                    self._answer(Request(lines[0].split()[1], headers, socket, self._stopping))

    def _answer(self, request):
        with self._lock:
            self.requests.append(request)
            self.open_connections += 1
            answer = next(self._routes.get(request.path, iter([Reply(status=404)])))
        try:
            answer(request)
        finally:
            with self._lock:
                self.open_connections -= 1
