"""The client: certificates, proxies, passwords and limits."""

import base64
import gzip
import select
import socket
import ssl
import subprocess

import pytest

from rlradio.errors import RadioError
from rlradio.sources.http import fetch, without_password
from tests.support.station import Reply, Station, Stream, tone_song


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    path = tmp_path_factory.mktemp("tls") / "certificate.pem"
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
    files = ["-keyout", path.with_suffix(".key"), "-out", path]
    names = ["-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run([*command.split(), *names, *files], check=True, capture_output=True)
    return path


@pytest.fixture
def secure(certificate):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, certificate.with_suffix(".key"))
    with Station(context) as station:
        station.serve("/", Stream([tone_song(400, 30, "A - B", gap=1)]))
        yield station


def title(listener):
    return listener.until(lambda it: it.begun).begun[0].title


@pytest.mark.linux  # Wine cannot make Schannel trust a certificate in a file.
def test_icy_over_tls(secure, listen, certificate, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    assert title(listen(secure.url("/"))) == "B"


@pytest.mark.linux  # libcurl leaves this check to Windows, and Wine does not make it.
def test_an_unknown_certificate_is_refused(secure, listen):
    listen(secure.url("/")).until_trouble("certificate that cannot be trusted")
    assert not secure.requests


def test_a_certificate_for_another_name_is_refused(secure, certificate, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    with pytest.raises(RadioError, match="certificate"):
        fetch(f"https://localhost:{secure.port}/", limit=10, public_only=False)


@pytest.mark.parametrize("name", ["http_proxy", "HTTP_PROXY", "ALL_PROXY"])
def test_proxy_variables(station, monkeypatch, name):
    url = station.serve("/a", Reply("direct"))
    with Station() as proxy:
        proxy.serve(url, Reply("by proxy"))
        monkeypatch.setenv(name, proxy.url(""))
        assert fetch(url, limit=10, public_only=False) == b"by proxy"
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        assert fetch(url, limit=10, public_only=False) == b"direct"


@pytest.mark.linux  # Wine cannot make Schannel trust a certificate in a file.
def test_https_through_a_proxy(station, secure, listen, certificate, monkeypatch):
    def tunnel(request):
        with socket.create_connection(("127.0.0.1", secure.port)) as far:
            request.answer("HTTP/1.1 200 Connection established", {})
            ends = {far: request.socket, request.socket: far}
            while data := (end := select.select(list(ends), [], [])[0][0]).recv(65536):
                ends[end].sendall(data)

    station.serve(f"127.0.0.1:{secure.port}", Reply(status=407), tunnel)
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    monkeypatch.setenv("HTTPS_PROXY", station.url(""))
    with pytest.raises(RadioError, match="proxy"):
        fetch(secure.url("/"), limit=10, public_only=False)
    assert title(listen(secure.url("/"))) == "B"


@pytest.mark.parametrize(
    ("written", "meant"), [("s3cret", "s3cret"), ("s3%40cret", "s3@cret"), ("s3/c#r@t", "s3/c#r@t")]
)
def test_a_password_works_and_is_never_shown(station, listen, caplog, written, meant):
    inner = station.serve("/live", Stream([tone_song(400, 30, "A - B", gap=1)]))
    url = station.serve("/list", Reply(status=403), Reply(inner)).replace("//", f"//me:{written}@")
    refused = listen(url).until_trouble("403").stop()
    assert "s3" not in f"{refused.healths} {refused.habits} {caplog.text} {without_password(url)}"
    assert title(listen(url)) == "B"
    expected = "Basic " + base64.b64encode(f"me:{meant}".encode()).decode()
    assert {request.headers["authorization"] for request in station.requests} == {expected}


def test_a_password_does_not_follow_a_redirect_to_another_server(station):
    with Station() as other:
        away = Reply(status=302, headers={"Location": other.serve("/", Reply("here"))})
        assert (
            fetch(
                station.serve("/", away).replace("//", "//me:s3cret@"), limit=10, public_only=False
            )
            == b"here"
        )
        assert "authorization" not in other.requests[0].headers


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("https://me:pw@host:8000/a?b=c", "https://host:8000/a?b=c"),
        ("http://host:8000/show@night", "http://host:8000/show@night"),
        ("http://[::1]:8000/a@b", "http://[::1]:8000/a@b"),
        ("http://host/a?user=me&Password=pw", "http://host/a?user=me"),
        ("/music/a@b", "/music/a@b"),
    ],
)
def test_without_password(url, shown):
    assert without_password(url) == shown


def test_redirects_are_capped_and_only_to_http(station, tmp_path):
    with pytest.raises(RadioError, match="more than 10 times"):
        fetch(
            station.serve("/a", Reply(status=302, headers={"Location": "/a"})),
            limit=10,
            public_only=False,
        )
    assert station.connections() == 11
    (tmp_path / "own").write_text("mine")
    local = Reply(status=302, headers={"Location": (tmp_path / "own").as_uri()})
    with pytest.raises(RadioError, match="only HTTP and HTTPS"):
        fetch(station.serve("/b", local), limit=10, public_only=False)


def test_the_limit_counts_unpacked_bytes(station):
    url = station.serve(
        "/", Reply(gzip.compress(bytes(5000)), headers={"Content-Encoding": "gzip"})
    )
    assert fetch(url, limit=5000, public_only=False) == bytes(5000)
    with pytest.raises(RadioError, match="limit of 4,999 bytes"):
        fetch(url, limit=4999, public_only=False)


@pytest.mark.parametrize("url", ["", "no scheme", "http://", "http://[", "http://127.0.0.1:x/"])
def test_a_bad_address_is_a_plain_error(url):
    with pytest.raises(RadioError, match="address"):
        fetch(url, limit=10, public_only=False)


def test_a_port_on_which_nobody_listens():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(RadioError, match="cannot be reached"):
            fetch(f"http://127.0.0.1:{unused.getsockname()[1]}/", limit=10, public_only=False)
