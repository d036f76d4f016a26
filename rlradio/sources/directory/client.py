"""Asking the directory's servers: finding them, failing over, and not asking too often."""

import random
import socket
import threading
import time
from collections import deque
from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from typing import Any, NamedTuple
from urllib.parse import urlencode

from rlradio.documents import DocumentError, parse_json
from rlradio.errors import RadioError
from rlradio.sources.directory.listing import FIELDS
from rlradio.sources.http import Client, HttpError, read_all

ALL_SERVERS = "all.api.radio-browser.info"
MAX_REPLY = 16 * 2**20
REQUESTS_A_MINUTE = 60
LONGEST_RETRY_AFTER_SECONDS = 3600


class Reply(NamedTuple):
    records: list[dict[str, Any]]
    public_only: bool
    """False only if it came from a server that the listener set, on their own network."""


def find_servers() -> list[str]:
    """The directory's servers, by name, since their certificates do not cover bare addresses."""
    try:
        found = socket.getaddrinfo(ALL_SERVERS, 443, proto=socket.IPPROTO_TCP)
    except OSError as error:
        raise RadioError("The station directory cannot be found. Is the network up?") from error
    names = set()
    for address in {str(entry[4][0]) for entry in found}:
        with suppress(OSError):
            names.add(socket.gethostbyaddr(address)[0])
    ours = [name for name in names if name.endswith(".radio-browser.info")]
    return [f"https://{name}" for name in ours or [ALL_SERVERS]]


class DirectoryClient:
    """Owns the order in which servers are tried, and the count of recent requests."""

    def __init__(self, server: str, resolver: Callable[[], list[str]]) -> None:
        server = server.strip().rstrip("/").removesuffix("/json")
        self.server = server if "://" in server or not server else f"https://{server}"
        self._resolver = resolver
        self._servers: list[str] = []
        self._asked_at = deque[float](maxlen=REQUESTS_A_MINUTE)
        self._quiet_until = float("-inf")
        self._lock = threading.Lock()

    def ask(self, query: Mapping[str, str]) -> Reply:
        self._count_request()
        servers = self._servers
        if not servers:
            servers = [self.server] if self.server else list(self._resolver())
            random.shuffle(servers)
        self._servers = []  # If all fail, they are looked up afresh next time.
        failure = RadioError("It has no servers.")
        path = f"/json/stations/search?{urlencode(query, errors='replace')}"
        for index, server in enumerate(servers):
            try:
                with closing(Client(public_only=not self.server)) as client:
                    records = parse_reply(
                        read_all(client.open(server + path).body, limit=MAX_REPLY)
                    )
            except RadioError as error:
                failure = error
            else:
                self._servers = servers[index:] + servers[:index]
                return Reply(records, client.public_only)
        if isinstance(failure, HttpError) and failure.retry_after:
            wait = min(failure.retry_after, LONGEST_RETRY_AFTER_SECONDS)
            self._quiet_until = time.monotonic() + wait
        raise RadioError(f"The station directory is not answering. {failure}")

    def _count_request(self) -> None:
        with self._lock:
            now = time.monotonic()
            if now < self._quiet_until:
                raise RadioError("The station directory has asked to be left alone for a while.")
            if len(self._asked_at) == REQUESTS_A_MINUTE and now - self._asked_at[0] < 60:
                raise RadioError(
                    f"The station directory is asked at most {REQUESTS_A_MINUTE} times a minute."
                )
            self._asked_at.append(now)


def parse_reply(data: bytes) -> list[dict[str, Any]]:
    with suppress(DocumentError):
        records = parse_json(data)
        if isinstance(records, list) and all(isinstance(record, dict) for record in records):
            return [{name: record[name] for name in FIELDS & record.keys()} for record in records]
    raise RadioError("Its reply is not a list of stations.")
