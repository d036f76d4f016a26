"""A Radio Browser server on loopback, with the real one's rules and reply shape.

with DirectoryServer([record("Delta FM", station.url, tags="blues")]) as server:
    Directory(server.url).search(tag="blues")
"""

import json
import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


def record(name, url, **fields):
    """An invented station with every field of a real reply, nulls included."""
    times = {}
    for field in ("lastchangetime", "lastchecktime", "lastcheckoktime", "lastlocalchecktime"):
        times |= {field: "2024-03-01 10:00:00", f"{field}_iso8601": "2024-03-01T10:00:00Z"}
    return {
        "changeuuid": str(uuid.uuid5(uuid.NAMESPACE_OID, name + url)),
        "stationuuid": str(uuid.uuid5(uuid.NAMESPACE_URL, name + url)),
        "serveruuid": None,
        "name": name,
        "url": url,
        "url_resolved": url,
        "homepage": "",
        "favicon": "",
        "tags": "",
        "country": "",
        "countrycode": "",
        "iso_3166_2": None,
        "state": "",
        "language": "",
        "languagecodes": None,
        "votes": 0,
        "codec": "MP3",
        "bitrate": 128,
        "hls": 0,
        "lastcheckok": 1,
        **times,
        "clicktimestamp": "",
        "clicktimestamp_iso8601": None,
        "clickcount": 0,
        "clicktrend": 0,
        "ssl_error": 0,
        "geo_lat": None,
        "geo_long": None,
        "has_extended_info": False,
    } | fields


def search(stations, query):
    """Only a lower-case `true` is true, and unknown parameters are ignored."""

    def matches(station):
        tag, tags = query.get("tag"), station["tags"] or ""
        exact = query.get("tagExact") == "true"
        code = (station["countrycode"] or "").upper()
        return (
            query.get("name", "").lower() in (station["name"] or "").lower()
            and (tag is None or tag in (tags.split(",") if exact else tags))
            and query.get("country", "") in (station["country"] or "")
            and query.get("state", "").lower() in (station["state"] or "").lower()
            and query.get("countrycode", code).upper() == code
            and (station["lastcheckok"] or query.get("hidebroken") != "true")
        )

    order = query.get("order") if query.get("order") in ("votes", "clickcount") else "name"
    found = sorted(
        filter(matches, stations),
        key=lambda station: station[order],
        reverse=query.get("reverse") == "true",
    )
    return found[int(query.get("offset", 0)) :][: int(query.get("limit", 100_000))]


class DirectoryServer:
    """`requests` holds each path asked for. Set `failure` to (status, body) to break it."""

    def __init__(self, stations=()):
        self.stations = list(stations)
        self.requests = []
        self.failure, self.headers = None, {}
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.directory = self
        self._thread = threading.Thread(target=self._server.serve_forever, args=(0.01,))
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()
        self._thread.join()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        directory, target = self.server.directory, urlsplit(self.path)
        directory.requests.append(self.path)
        if directory.failure:
            status, body = directory.failure
        elif target.path == "/json/stations/search":
            query = dict(parse_qsl(target.query, keep_blank_values=True))
            status, body = 200, json.dumps(search(directory.stations, query)).encode()
        else:
            status, body = 404, b""
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        for name, value in directory.headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
