"""The real radio on a simulated clock, and a stand-in for ListenBrainz on loopback."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from rlradio.errors import RadioError
from rlradio.radio import commands
from rlradio.scrobbling import account, outbox
from rlradio.scrobbling.scrobbler import Scrobbler

TOKEN = "0f6e-secret"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        valid = self.headers["Authorization"] == f"Token {TOKEN}"
        self.answer(200, {}, {"valid": valid, "user_name": "renee"})

    def do_POST(self):
        [listen] = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["payload"]
        self.server.times.append(self.server.clock.time)
        status, headers = self.server.answers.pop(0) if self.server.answers else (200, {})
        self.server.titles += [listen["track_metadata"]["track_name"]] * (status == 200)
        self.answer(status, headers, {"status": "ok"})

    def answer(self, status, headers, body):
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server(stocked):
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.titles, server.times, server.answers, server.troubles = [], [], [], []
        server.clock, server.url = stocked.clock, f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        attach(stocked, server)
        yield server
        server.shutdown()


def attach(world, server):
    world.subscriber = Scrobbler(world.paths, world.clock, server.troubles.append).note


def sign_in(world, server):
    account.sign_in(world.paths, world.status.listener.id, TOKEN, server.url)
    world.send(commands.Save())


def hear(world, share):
    playing = world.status.playing
    world.skip_after(share * playing.length_s)
    return playing.title


def test_nothing_is_sent_or_kept_without_a_token_or_for_a_guest(stocked, server):
    hear(stocked, 1)
    assert not (stocked.paths.data / "listeners").exists()
    sign_in(stocked, server)
    stocked.send(commands.SetGuest(True))
    hear(stocked, 1)
    assert server.times == []


def test_half_a_song_counts_and_back_does_not_count_it_twice(stocked, server):
    sign_in(stocked, server)
    hear(stocked, 0.3)
    half = hear(stocked, 0.55)
    stocked.send(commands.Back())
    stocked.hear_out()
    assert server.titles == [half]


def test_listens_wait_through_an_outage_and_a_restart(stocked, server):
    sign_in(stocked, server)
    server.answers = [(503, {})] * 99
    heard = [hear(stocked, 1) for _ in range(4)]
    assert len(server.times) < 9
    stocked.quit()
    server.answers = []
    attach(stocked, server)
    stocked.launch()
    assert server.titles == heard
    assert outbox.waiting(stocked.paths, stocked.status.listener.id) == []


@pytest.mark.parametrize("status", [200, 429])
def test_the_rate_limit_is_kept(stocked, server, status):
    sign_in(stocked, server)
    server.answers = [(status, {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset-In": "900"})]
    heard = [hear(stocked, 1) for _ in range(2)]
    stocked.send(commands.Pause())
    stocked.clock.run(1000)
    assert server.times[1] - server.times[0] == pytest.approx(900)
    assert server.titles == heard


@pytest.mark.parametrize(
    ("status", "is_kept"), [(400, False), (500, True), (401, True), (307, True)]
)
def test_only_a_listen_that_is_itself_refused_is_given_up(stocked, server, status, is_kept):
    sign_in(stocked, server)
    server.answers = [(status, {"Location": f"{server.url}/elsewhere"})]
    first, second = hear(stocked, 1), hear(stocked, 1)
    assert server.titles == [first] * is_kept + [second]
    assert any("token" in text for text in server.troubles) == (status == 401)
    assert TOKEN not in str(server.troubles)


def test_a_token_is_checked_kept_private_and_erased_with_its_listener(stocked, server):
    paths, me = stocked.paths, stocked.status.listener.id
    for token, address, cause in (
        ("wrong", server.url, "does not know"),
        ("a\r\nHost: b", server.url, "not a token"),
        (TOKEN, "ftp://127.0.0.1", "must be an address"),
    ):
        with pytest.raises(RadioError, match=cause):
            account.sign_in(paths, me, token, address)
    assert TOKEN not in repr(account.sign_in(paths, me, f" {TOKEN}\n", f"{server.url}/1/"))
    stocked.store.listeners.delete(me)
    assert account.load(paths, me) is None


def test_a_token_never_crosses_the_internet_in_the_clear(stocked, monkeypatch):
    monkeypatch.setattr("rlradio.sources.local_network.is_local_host", lambda host: False)
    with pytest.raises(RadioError, match="https"):
        account.sign_in(stocked.paths, "me", TOKEN, "http://127.0.0.1:9")
