"""Sends one command to the running radio. It is on the path of `rlradio next`: keep it light."""

import json
import os
import sys
import zlib
from _socket import SOCK_STREAM, socket
from collections.abc import Iterator
from contextlib import closing, contextmanager

from rlradio.errors import RadioError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

ANSWER_SECONDS = 15
MAX_SOCKET_PATH = 100


class NotRunning(RadioError):
    def __init__(self) -> None:
        super().__init__("The radio is not running. Start it with: rlradio")


def control_folder() -> str:
    """Worked out here, since importing pathlib and platformdirs would double a command's time."""
    state = os.environ.get("XDG_STATE_HOME") or "~/.local/state"
    home = os.environ.get("RLRADIO_HOME") or f"{state}/rlradio"
    return os.path.abspath(os.path.expanduser(f"{home}/control"))  # noqa: PTH100, PTH111


@contextmanager
def address(folder: str) -> Iterator[str]:
    """Of the control socket in `folder`; on Windows, of the named pipe that stands for it."""
    path = f"{folder}/socket"
    if sys.platform == "win32":
        yield rf"\\.\pipe\rlradio-{zlib.crc32(os.fsencode(folder))}"
    elif len(os.fsencode(path)) <= MAX_SOCKET_PATH:
        yield path
    else:  # Too long for a socket's address, so name the folder by a descriptor.
        handle = os.open(folder, os.O_RDONLY)
        try:
            yield f"/dev/fd/{handle}/socket"
        finally:
            os.close(handle)


def ask(command: str, **arguments: object) -> "Any":
    request = json.dumps({"command": command, "arguments": arguments}).encode() + b"\n"
    try:
        with address(control_folder()) as where:
            answer = _exchange(where, request)
    except (FileNotFoundError, NotADirectoryError, ConnectionError):
        raise NotRunning from None
    except TimeoutError:
        raise RadioError(f"The radio did not answer within {ANSWER_SECONDS} seconds.") from None
    if not answer:
        raise NotRunning
    reply = json.loads(answer)
    if "error" in reply:
        raise RadioError(reply["error"])
    return reply["result"]


def _exchange(where: str, request: bytes) -> bytes:
    if sys.platform == "win32":
        return _exchange_by_pipe(where, request)
    from _socket import AF_UNIX

    with closing(socket(AF_UNIX, SOCK_STREAM)) as connection:
        connection.settimeout(ANSWER_SECONDS)
        connection.connect(where)
        connection.sendall(request)
        return b"".join(iter(lambda: connection.recv(65536), b""))


if sys.platform == "win32":

    def _exchange_by_pipe(name: str, request: bytes) -> bytes:
        from multiprocessing.connection import Client  # It waits its turn at a busy pipe.

        with Client(name) as pipe:
            pipe.send_bytes(request)
            if not pipe.poll(ANSWER_SECONDS):
                raise TimeoutError
            try:
                return pipe.recv_bytes()
            except EOFError:
                return b""
