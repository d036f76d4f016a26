"""Addresses from the internet never lead to this computer or its network.

The decision is tested as a pure function. The tests that connect use two servers of their own on
loopback, one of which is declared public.
"""

import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from rlradio.sources import local_network
from rlradio.sources.http import Client, LocalAddressError, fetch, read_all
from rlradio.sources.local_network import is_local, is_local_name
from tests.support.station import Station, Stream, tone_song
from tests.support.station_listener import Listener

LOCAL = """127.0.0.1 127.8.9.10 0.0.0.0 10.1.2.3 172.16.0.1 172.31.255.255 192.168.1.1 169.254.1.1
    100.64.0.1 224.0.0.251 239.255.255.250 255.255.255.255 240.0.0.1 :: ::1 fe80::1 fe80::1%eth0
    fd12::1 fec0::1 ff02::1 ff0e::1 ::ffff:127.0.0.1 ::ffff:10.0.0.1 ::127.0.0.1 64:ff9b::a00:1
    64:ff9b:1::1 2002:c0a8:101::1 2001::1 nonsense"""
PUBLIC = "93.184.216.34 172.32.0.1 100.128.0.1 2a01:4f8::1 ::ffff:93.184.216.34 64:ff9b::5db8:d822"


def test_the_decision():
    assert [address for address in LOCAL.split() if not is_local(address)] == []
    assert [address for address in PUBLIC.split() if is_local(address)] == []


@pytest.mark.parametrize(
    ("address", "own", "local"),
    [
        ("93.184.216.34", "93.184.216.34", True),
        ("::ffff:93.184.216.34", "::ffff:93.184.216.34", True),
        ("93.184.216.34", "192.168.1.5", False),
        ("2a01:4f8:1:2::1", "2a01:4f8:1:2:aaaa::5", True),
        ("2a01:4f8:1:3::1", "2a01:4f8:1:2:aaaa::5", False),
        ("2a01:4f8:1:3::1", "fe80::5%eth0", False),
    ],
)
def test_this_computer_and_its_neighbours_may_have_public_addresses(address, own, local):
    assert is_local(address, own) is local


def test_names_that_only_a_local_network_answers():
    assert all(map(is_local_name, ["router", "NAS.local.", "a.localhost", "tv.home.arpa"]))
    assert not any(map(is_local_name, ["radio.example", "local.example"]))


class Server(ThreadingHTTPServer):
    """Keeps connections open. `/to/URL` redirects, and `/list/URL` is a playlist."""

    def __init__(self, address):
        super().__init__((address, 0), Handler)
        self.url, self.paths, self.connections = f"http://{address}:{self.server_port}", [], 0
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def setup(self):
        self.server.connections += 1
        super().setup()

    def do_GET(self):
        self.server.paths.append(self.path)
        _, redirects, target = self.path.partition("/to/")
        self.send_response(302 if redirects else 200)
        self.send_header("Location", target)
        body = (self.path.partition("/list/")[2] or "ok").replace(",", "\n").encode()
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def local():
    with Server("127.0.0.1") as server:
        yield server


@pytest.fixture
def public(monkeypatch):
    monkeypatch.setattr(local_network, "is_local_here", lambda address: address != "127.0.0.2")
    with Server("127.0.0.2") as server:
        yield server


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "2130706433", "0x7f.1", "a.localhost"])
def test_no_spelling_of_a_local_address_is_connected_to(local, host):
    url = f"http://{host}:{local.server_port}/"
    with pytest.raises(LocalAddressError, match="local network"):
        fetch(url, limit=10, public_only=True)
    assert local.connections == 0
    assert fetch(url, limit=10, public_only=False) == b"ok"


def test_a_public_server_cannot_redirect_to_a_local_one(local, public):
    with pytest.raises(LocalAddressError):
        fetch(f"{public.url}/to/{local.url}/", limit=10, public_only=False)
    assert local.connections == 0
    assert fetch(f"{public.url}/to/{public.url}/", limit=10, public_only=True) == b"ok"
    assert fetch(f"{local.url}/to/{local.url}/", limit=10, public_only=False) == b"ok"


def test_a_playlist_leads_to_a_local_station_only_if_it_is_local_itself(local, public, tmp_path):
    with Station() as station:
        url = station.serve("/live", Stream([tone_song(400, 30, "A - B", gap=1)]))
        Listener(tmp_path, f"{public.url}/list/{url}").until_trouble("local network").stop()
        assert station.connections() == 0
        # The public entry that is tried first does not bind the one after it.
        mixed = Listener(tmp_path, f"{local.url}/list/{public.url}/,{url}")
        mixed.until(lambda it: it.begun).stop()
        assert public.paths[-1] == "/"
        assert not mixed.healths[-1].public_only


def test_a_connection_that_is_still_open_is_no_way_back(local, public):
    client = Client()
    for url in (local.url, local.url, public.url):
        read_all(client.open(url).body, limit=10)
    with pytest.raises(LocalAddressError):
        client.open(local.url + "/again")
    client.close()
    assert (local.connections, local.paths) == (1, ["/", "/"])


def test_a_local_proxy_is_used_but_not_asked_for_local_addresses(local, public, monkeypatch):
    names = {"radio.test": "127.0.0.2", "inside.test": "127.0.0.1", "127.0.0.1": "127.0.0.1"}

    def look_up(host, _port):
        if host not in names:
            raise socket.gaierror
        return [(0, 0, 0, "", (names[host], 0))]

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    monkeypatch.setenv("http_proxy", local.url)
    for host in ("radio.test", "known-to-the-proxy.test"):
        assert fetch(f"http://{host}/", limit=10, public_only=True) == b"ok"
    for host in ("inside.test", "router", "127.0.0.1"):
        with pytest.raises(LocalAddressError):
            fetch(f"http://radio.test/to/http://{host}/", limit=10, public_only=False)
    assert all(path.startswith(("http://radio", "http://known")) for path in local.paths)
