"""The one HTTP client: user agent, time-outs, redirects, certificates, proxies, passwords, and
keeping strangers' addresses away from the local network."""

import os
import re
import socket
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any
from urllib.parse import quote, unquote_to_bytes, urljoin, urlsplit

import pycurl

from rlradio import __version__
from rlradio.errors import RadioError
from rlradio.sources import local_network

USER_AGENT = f"RLradio/{__version__}"
MAX_REDIRECTS = 10
ANSWER_SECONDS = 12.0
"""From asking to the end of the headers."""
STALL_SECONDS = 8.0
FETCH_SECONDS = 60.0

# A login runs to the last @ of the authority. People also paste passwords that hold a bare
# / ? or #, which shows as a colon that no port follows.
_LOGIN = re.compile(r"(?<=://)(?:[^/?#:@\[]*:(?!\d*(?:[/?#]|$))[^@]*(?=@))?[^/?#]*@")
_PASSWORD_FIELD = re.compile(r"(?<=[?&;])(?:pass(?:word|wd)?|pwd?)=[^&#]*&?", re.IGNORECASE)
_URL_PUNCTUATION = "%/:?#[]@!$&'()*+,;=~"
_STATUS_CAUSES = {
    401: "wants a user name and password that it knows",
    403: "refuses to let us in",
    404: "has nothing at this address",
    407: "is behind a proxy that wants a password",
    410: "says that this address is gone",
    429: "says that we ask too often",
    451: "is not available in this country",
    503: "is full or unavailable",
}
_CURL_CAUSES = {
    pycurl.E_UNSUPPORTED_PROTOCOL: "did not answer in HTTP",
    pycurl.E_URL_MALFORMAT: "has an address that is not valid",
    pycurl.E_COULDNT_RESOLVE_PROXY: "is behind a proxy that cannot be found",
    pycurl.E_COULDNT_RESOLVE_HOST: "cannot be found: check the address and the network",
    pycurl.E_COULDNT_CONNECT: "cannot be reached: the connection was refused or has no route",
    pycurl.E_PARTIAL_FILE: "closed the connection part-way",
    pycurl.E_GOT_NOTHING: "closed the connection without answering",
    pycurl.E_RECV_ERROR: "dropped the connection",
    pycurl.E_OUT_OF_MEMORY: "sent a header that is too long",
    100: "sent a header that is too long",  # CURLE_TOO_LARGE, which older pycurl cannot name.
}


class HttpError(RadioError):
    """The server answered, and said no."""

    def __init__(self, message: str, status: int, retry_after: float | None) -> None:
        super().__init__(message)
        self.status = status
        self.retry_after = retry_after
        """Seconds for which it asked to be left alone."""


class NetworkError(RadioError):
    """The connection could not be made or kept, which may well pass."""


class LocalAddressError(RadioError):
    """An address from the internet led to this computer or its network, and was not opened."""

    def __init__(self, host: str) -> None:
        super().__init__(
            f"{host} is on this computer or its local network, "
            "where an address from the internet may not lead."
        )


class Cancelled(Exception):
    """The client's `cancel` event was set."""


@dataclass(frozen=True, slots=True)
class Response:
    url: str
    """Where the redirects ended, without any login."""
    headers: dict[str, str]
    """Names are in lower case. Values are the bytes as sent, read as Latin-1."""
    body: Iterator[bytes]
    """Good until the client's next request."""


def without_password(url: str) -> str:
    """The address as it may be shown, logged or exported."""
    bare, dropped = _PASSWORD_FIELD.subn("", _LOGIN.sub("", url))
    return bare.rstrip("?&") if dropped else bare


def fetch(url: str, *, limit: int, public_only: bool) -> bytes:
    """The whole body at an address, which may be at most `limit` bytes. `public_only` is false
    only for an address that the listener gave, or that a server of their own network gave."""
    with closing(Client(public_only=public_only)) as client:
        return read_all(client.open(url).body, limit=limit)


def read_all(body: Iterable[bytes], *, limit: int) -> bytes:
    deadline = time.monotonic() + FETCH_SECONDS
    data = bytearray()
    for chunk in body:
        data += chunk
        if len(data) > limit:
            raise RadioError(f"The server's answer is over the limit of {limit:,} bytes.")
        if time.monotonic() > deadline:
            raise RadioError(f"The server's answer took over {FETCH_SECONDS:.0f} seconds.")
    return bytes(data)


class Client:
    """One request at a time, from one thread. It keeps cookies, logins and open connections."""

    def __init__(self, cancel: threading.Event | None = None, *, public_only: bool = False) -> None:
        self.public_only = public_only
        """While true, nothing on this computer or its local network is connected to. An answer
        from a public server sets it, since that server may have named any address asked for next:
        a redirect, a playlist's entry, a segment, a key or a picture."""
        self.received_bytes = 0
        self._cancel = cancel or threading.Event()
        self._multi = pycurl.CurlMulti()
        self._curl = pycurl.Curl()
        self._logins: dict[tuple[str, str], tuple[bytes, bytes]] = {}
        self._host = ""
        self._proxy: set[tuple[str, int]] = set()
        self._may_hold_local = self._refused_local = False
        self._attached = self._headers_done = self._finished = False
        self._failure: RadioError | None = None
        self._status = 0
        self._headers: dict[str, str] = {}
        self._chunks: list[bytes] = []

    def open(self, url: str, *headers: str) -> Response:
        """Follow redirects, with the same extra headers at each hop, to a successful answer."""
        for _ in range(MAX_REDIRECTS + 1):
            url = self._request(url, headers)
            if 200 <= self._status < 300:
                return Response(url, self._headers, self._body())
            self.hang_up()
            if not (300 <= self._status < 400 and "location" in self._headers):
                cause = _STATUS_CAUSES.get(self._status, "answered with an error")
                raise HttpError(
                    f"{self._host} {cause} (HTTP {self._status}).",
                    self._status,
                    _retry_after(self._headers.get("retry-after", "")),
                )
            location = quote(self._headers["location"], _URL_PUNCTUATION, "latin-1")
            try:
                url = urljoin(url, location)
            except ValueError:
                raise RadioError(
                    f"{self._host} redirects to an address that is not valid."
                ) from None
        raise RadioError(f"{self._host} redirects more than {MAX_REDIRECTS} times.")

    def exchange(
        self, url: str, headers: Iterable[str], body: bytes | None, *, limit: int
    ) -> tuple[int, dict[str, str], bytes]:
        """The status, headers and body of whatever answers a GET or, with a `body`, a POST. No
        redirect is followed, so a secret among the headers goes nowhere else."""
        self._request(url, headers, body)
        return self._status, self._headers, read_all(self._body(), limit=limit)

    def hang_up(self) -> None:
        if self._attached:
            self._multi.remove_handle(self._curl)
            self._attached = False

    def close(self) -> None:
        self.hang_up()
        self._curl.close()
        self._multi.close()

    def _request(self, url: str, headers: Iterable[str], body: bytes | None = None) -> str:
        self.hang_up()
        url, login = _normalised(url)
        scheme, authority, *_ = parts = urlsplit(url)
        self._host = parts.hostname or ""
        if login:
            self._logins[scheme, authority] = login
        # A login goes only to the server it was given for, also when that moves up to HTTPS.
        login = self._logins.get((scheme, authority)) or self._logins.get(("http", authority))
        self._guard(scheme)
        self._configure(url, headers, login)
        if body is not None:
            self._curl.setopt(pycurl.POSTFIELDS, body)
        self._headers_done = self._finished = False
        self._failure, self._status, self._headers = None, 0, {}
        self._chunks.clear()
        self._multi.add_handle(self._curl)
        self._attached = True
        deadline = time.monotonic() + ANSWER_SECONDS
        self._pump()
        while not self._answered():
            if self._finished:
                raise self._failure or NetworkError(f"{self._host} sent only part of an answer.")
            if time.monotonic() > deadline:
                raise NetworkError(f"{self._host} did not answer in {ANSWER_SECONDS:.0f} seconds.")
            self._wait()
            self._pump()
        self.public_only = self.public_only or not self._answer_is_local()
        return url

    def _guard(self, scheme: str) -> None:
        """Close the two ways round `_open_socket`: a connection kept open, and a proxy."""
        if self.public_only and self._may_hold_local:
            self._multi.close()
            self._multi = pycurl.CurlMulti()
        self._may_hold_local, self._refused_local = not self.public_only, False
        self._proxy = _proxy_endpoints(scheme)
        if self.public_only and self._proxy and local_network.is_local_host(self._host):
            raise LocalAddressError(self._host)

    def _open_socket(self, _purpose: int, target: Any) -> socket.socket | int:
        """libcurl asks for each address that it is about to connect to, after any DNS."""
        address, port = target.addr[:2]
        guarded = self.public_only and (address, port) not in self._proxy
        if guarded and local_network.is_local_here(address):
            self._refused_local = True
            return pycurl.SOCKET_BAD
        try:
            return socket.socket(target.family, target.socktype, target.protocol)
        except OSError:  # As where IPv6 is switched off. libcurl goes on to the next address.
            return pycurl.SOCKET_BAD

    def _answer_is_local(self) -> bool:
        address, port = map(self._curl.getinfo, (pycurl.PRIMARY_IP, pycurl.PRIMARY_PORT))
        if (address, port) in self._proxy:
            return local_network.is_local_host(self._host)
        return bool(address) and local_network.is_local_here(address)

    def _configure(
        self, url: str, headers: Iterable[str], login: tuple[bytes, bytes] | None
    ) -> None:
        options: dict[int, object] = {
            pycurl.URL: url,
            pycurl.USERAGENT: USER_AGENT,
            pycurl.HTTPHEADER: list(headers),
            pycurl.HTTP_VERSION: pycurl.CURL_HTTP_VERSION_1_1,
            # Shoutcast's status lines. libcurl takes them all for 200, so `_header` reads the code.
            pycurl.HTTP200ALIASES: ["ICY "],
            pycurl.ACCEPT_ENCODING: "gzip",
            pycurl.COOKIEFILE: "",
            pycurl.NOSIGNAL: 1,
            pycurl.OPENSOCKETFUNCTION: self._open_socket,
            pycurl.HEADERFUNCTION: self._header,
            pycurl.WRITEFUNCTION: self._chunks.append,
        }
        if login:
            options[pycurl.USERNAME], options[pycurl.PASSWORD] = login
        if url.startswith("https:"):
            options |= _certificate_options()
        elif "http_proxy" not in os.environ and (proxy := os.environ.get("HTTP_PROXY")):
            options[pycurl.PROXY] = proxy  # The one proxy variable that libcurl does not read.
        self._curl.reset()
        for option, value in options.items():
            self._curl.setopt(option, value)

    def _header(self, raw: bytes) -> None:
        line = raw.strip().decode("latin-1")
        if status := re.match(r"(?:HTTP/[\d.]+|ICY) +(\d{3})", line, re.IGNORECASE):
            self._status, self._headers, self._headers_done = int(status[1]), {}, False
        elif line:
            name, _, value = line.partition(":")
            self._headers[name.strip().lower()] = value.strip(" \t")
        else:
            self._headers_done = True

    def _answered(self) -> bool:
        # A proxy's answer to CONNECT comes through `_header` too, but sets no response code.
        final = self._status >= 200 and self._curl.getinfo(pycurl.RESPONSE_CODE) >= 200
        return self._headers_done and final

    def _body(self) -> Iterator[bytes]:
        heard_at = time.monotonic()
        while True:
            if self._chunks:
                data = b"".join(self._chunks)
                self._chunks.clear()
                self.received_bytes += len(data)
                yield data
                heard_at = time.monotonic()
            elif self._failure:
                raise self._failure
            elif self._finished:
                return
            elif time.monotonic() - heard_at > STALL_SECONDS:
                raise NetworkError(f"{self._host} sent nothing for {STALL_SECONDS:.0f} seconds.")
            else:
                self._wait()
            self._pump()

    def _wait(self) -> None:
        due_ms = self._multi.timeout()
        seconds = 0.25 if due_ms < 0 else min(0.25, due_ms / 1000)
        if any(self._multi.fdset()):
            self._multi.select(seconds)
        else:
            self._cancel.wait(min(seconds, 0.01))

    def _pump(self) -> None:
        if self._cancel.is_set():
            raise Cancelled
        if self._finished or self._multi.perform()[1]:
            return
        self._finished = True
        for _, code, message in self._multi.info_read()[2]:
            if self._refused_local and code == pycurl.E_COULDNT_CONNECT:
                self._failure = LocalAddressError(self._host)
            else:
                self._failure = NetworkError(f"{self._host} {_cause(code, message)}.")


def _normalised(url: str) -> tuple[str, tuple[bytes, bytes] | None]:
    """The address in ASCII and without its login, and the login."""
    url = url.strip()
    scheme, found, _ = url.partition("://")
    if not found or scheme.lower() not in ("http", "https"):
        named = re.match(r"[A-Za-z][\w+.-]{0,19}:", url)
        kind = f"a {named[0]} address" if named else "an address with no scheme"
        raise RadioError(f"Refused {kind}: only HTTP and HTTPS are opened.")
    login = None
    if match := _LOGIN.match(url, len(scheme) + len("://")):
        user, _, password = match[0].removesuffix("@").partition(":")
        login = unquote_to_bytes(user), unquote_to_bytes(password)
        url = url[: match.start()] + url[match.end() :]
    try:
        parts = urlsplit(url)
        if not parts.hostname or parts.port == 0 or (login and b"\0" in b"".join(login)):
            raise ValueError(url)
        authority = parts.netloc.lower().encode("idna").decode()
        return quote(parts._replace(netloc=authority).geturl(), _URL_PUNCTUATION), login
    except ValueError:
        raise RadioError(f"{without_password(url)[:200]!r} is not a valid address.") from None


def _proxy_endpoints(scheme: str) -> set[tuple[str, int]]:
    """Address and port of the proxy that the environment names. It may well be a local one."""
    names = (f"{scheme}_proxy", f"{scheme.upper()}_PROXY", "all_proxy", "ALL_PROXY")
    endpoints = set()
    for proxy in filter(None, map(os.environ.get, names)):
        with suppress(ValueError):
            parts = urlsplit(proxy if "://" in proxy else f"http://{proxy}")
            port = parts.port or (443 if parts.scheme == "https" else 1080)  # libcurl's defaults.
            endpoints |= {(each, port) for each in local_network.addresses_of(parts.hostname or "")}
    return endpoints


def _certificate_options() -> dict[int, object]:
    """Where Python's own TLS looks: SSL_CERT_FILE and SSL_CERT_DIR, else the system's store."""
    import ssl

    paths = ssl.get_default_verify_paths()
    places = {pycurl.CAINFO: paths.cafile, pycurl.CAPATH: paths.capath}
    options: dict[int, object] = {key: os.fsencode(path) for key, path in places.items() if path}
    if os.name == "nt":
        options[pycurl.SSL_OPTIONS] = 16  # CURLSSLOPT_NATIVE_CA: Windows keeps no such files.
    return options


def _cause(code: int, message: str) -> str:
    if code == pycurl.E_PEER_FAILED_VERIFICATION:
        return f"has a certificate that cannot be trusted ({message})"
    if "too large" in message.lower():
        return "sent a header that is too long"
    if "CONNECT" in message:
        return f"is behind a proxy that would not connect us ({message})"
    if code == pycurl.E_COULDNT_CONNECT and "proxy" in message.lower():
        return "is behind a proxy that cannot be reached"
    return _CURL_CAUSES.get(code) or f"could not be read ({without_password(message)})"


def _retry_after(value: str) -> float | None:
    """The header holds either seconds or a date."""
    from email.utils import parsedate_to_datetime

    if re.fullmatch(r"[0-9]{1,12}(\.[0-9]+)?", value):
        return float(value)
    try:
        date = parsedate_to_datetime(value)
    except (ValueError, OverflowError):
        return None
    return max(0.0, (date.replace(tzinfo=date.tzinfo or UTC) - datetime.now(UTC)).total_seconds())
