"""The two calls of the ListenBrainz API that RLradio makes."""

import json
from contextlib import closing, suppress
from dataclasses import dataclass
from typing import Any

from rlradio.documents import parse_json
from rlradio.errors import RadioError
from rlradio.sources.http import Client

MAX_ANSWER_BYTES = 100_000
LONGEST_WAIT_SECONDS = 86_400


@dataclass(frozen=True, slots=True)
class Answer:
    status: int
    fields: dict[str, Any]
    wait: float
    """Seconds for which the server's rate limit allows no further request."""


def validate_token(server: str, token: str) -> Answer:
    return _call(f"{server}/1/validate-token", token, None)


def submit_listen(server: str, token: str, listen: dict[str, Any]) -> Answer:
    """One at a time: Maloja drops the rest of a batch, and answers OK, if one is a duplicate."""
    document = {"listen_type": "single", "payload": [listen]}
    return _call(f"{server}/1/submit-listens", token, json.dumps(document).encode())


def _call(url: str, token: str, body: bytes | None) -> Answer:
    headers = [f"Authorization: Token {token}", "Content-Type: application/json"]
    with closing(Client()) as client:
        status, got, data = client.exchange(url, headers, body, limit=MAX_ANSWER_BYTES)
    fields, wait = {}, 0.0
    with suppress(RadioError, TypeError, ValueError):
        fields = dict(parse_json(data))
    if status == 429 or got.get("x-ratelimit-remaining") == "0":
        with suppress(ValueError):
            wait = int(got.get("x-ratelimit-reset-in") or got.get("retry-after", ""))
    return Answer(status, fields, min(max(wait, 0), LONGEST_WAIT_SECONDS))
