"""The control socket: one line of JSON in, one out. Only this user can open it."""

import asyncio
import json
import sys
from collections.abc import Callable
from pathlib import Path

import msgspec

from rlradio.errors import RadioError
from rlradio.radio.commands import BY_NAME, Quit
from rlradio.radio.status import Status
from rlradio.remote.client import address, control_folder
from rlradio.remote.host import Host
from rlradio.remote.status_json import status_json

MAX_REQUEST_BYTES = 65_536
WAIT_SECONDS = 10


async def serve(host: Host) -> Callable[[], None]:
    """Start listening, and return the call that stops it. The caller holds the launch lock."""

    async def answer(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        try:
            reply = await _reply(host, await asyncio.wait_for(reader.readline(), WAIT_SECONDS))
        except (ValueError, OSError):
            reply = {"error": "That is not a command."}
        writer.write(json.dumps(reply).encode() + b"\n")
        writer.close()

    folder = Path(control_folder())
    if sys.platform == "win32":
        with address(str(folder)) as pipe:
            [server] = await asyncio.get_running_loop().start_serving_pipe(
                lambda: asyncio.StreamReaderProtocol(
                    asyncio.StreamReader(MAX_REQUEST_BYTES), answer
                ),
                pipe,
            )
        return server.close

    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder.chmod(0o700)
    with address(str(folder)) as where:
        server = await asyncio.start_unix_server(answer, where, limit=MAX_REQUEST_BYTES)
    (folder / "socket").chmod(0o600)

    def stop() -> None:
        server.close()
        (folder / "socket").unlink(missing_ok=True)

    return stop


async def _reply(host: Host, line: bytes) -> dict[str, object]:
    try:
        request = json.loads(line)
        command = msgspec.convert(request["arguments"], BY_NAME[request["command"]])
    except (KeyError, TypeError, RecursionError, msgspec.ValidationError) as error:
        raise ValueError from error
    try:
        if isinstance(command, Quit):  # The loop ends with it, and would deliver no future.
            return {"result": host.handle(command)}
        answer = await asyncio.wrap_future(host.send(command))
    except RadioError as error:
        return {"error": str(error)}
    except Exception as error:  # noqa: BLE001  `send` has logged it.
        return {"error": f"The radio could not do that ({error}). Its diagnostic log has more."}
    return {"result": status_json(answer) if isinstance(answer, Status) else answer}
