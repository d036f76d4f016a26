"""A listener's server and token, in a file that only they can read."""

import json
import re
import shutil
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

from rlradio.errors import RadioError
from rlradio.files import replacing
from rlradio.paths import Paths, listener_folder
from rlradio.words import one_line, without_addresses

LISTENBRAINZ = "https://api.listenbrainz.org"


@dataclass(frozen=True, slots=True)
class Account:
    server: str
    user: str
    token: str = field(repr=False)

    @property
    def host(self) -> str:
        return without_addresses(self.server)


def folder_of(paths: Paths, listener: str) -> Path:
    return listener_folder(paths.data, listener) / "scrobbling"


def load(paths: Paths, listener: str) -> Account | None:
    with suppress(OSError, ValueError, TypeError):
        return Account(**json.loads((folder_of(paths, listener) / "account.json").read_bytes()))
    return None


def sign_in(paths: Paths, listener: str, token: str, server: str = "") -> Account:
    """Ask the server whose token it is, and keep it."""
    from rlradio.scrobbling.api import validate_token

    server, token = _checked_server(server.strip() or LISTENBRAINZ), token.strip()
    if not re.fullmatch(r"[!-~]{1,500}", token):
        raise RadioError("That is not a token. Copy it from your settings on the server.")
    answer, host = validate_token(server, token), without_addresses(server)
    if answer.status == 401 or answer.fields.get("valid") is False:
        raise RadioError(f"{host} does not know that token.")
    if answer.fields.get("valid") is not True:
        raise RadioError(f"{host} does not answer as a ListenBrainz server (HTTP {answer.status}).")
    user = one_line(str(answer.fields.get("user_name") or "")).replace(token, "")
    account, folder = Account(server, user, token), folder_of(paths, listener)
    if (before := load(paths, listener)) and (before.server, before.user) != (server, user):
        sign_out(paths, listener)  # Listens that wait for one account must not go to another.
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with replacing(folder / "account.json") as scratch:
        scratch.write_text(json.dumps(asdict(account)), "utf-8")
    return account


def sign_out(paths: Paths, listener: str) -> None:
    """Erase the token, and the listens that were not sent."""
    with suppress(FileNotFoundError):
        shutil.rmtree(folder_of(paths, listener))


def _checked_server(address: str) -> str:
    from rlradio.sources.local_network import is_local_host

    try:
        parts = urlsplit(address)
    except ValueError:
        parts = urlsplit("")
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise RadioError(f"The server must be an address like {LISTENBRAINZ}.")
    if parts.scheme == "http" and not is_local_host(parts.hostname):
        raise RadioError(
            "Outside your own network the server must use https://, to hide the token."
        )
    return address.rstrip("/").removesuffix("/1")
