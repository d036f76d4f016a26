"""The one file that a participant hands back: a zip of their record, plays and policies."""

import json
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from rlradio.errors import RadioError
from rlradio.files import replacing
from rlradio.model import Play
from rlradio.research.logs.writing import check_target, in_batches, write_rows

RECORD, PLAYS, POLICIES = "study.json", "plays.jsonl", "policies.json"
LIMITS = {RECORD: 1 << 20, PLAYS: 1 << 30, POLICIES: 1 << 28}
"""Bytes once unpacked."""


def write_bundle(
    path: Path,
    record: str,
    plays: Iterable[Play],
    policies: Mapping[str, Any],
    pseudonym_key: bytes | None = None,
) -> int:
    """Returns the number of plays. `policies` holds the starting policy of each arm with one."""
    check_target(path)
    with replacing(path) as scratch, zipfile.ZipFile(scratch, "w", zipfile.ZIP_DEFLATED) as bundle:
        bundle.writestr(RECORD, record)
        bundle.writestr(POLICIES, json.dumps(policies))
        with bundle.open(PLAYS, "w") as file:
            return write_rows(file, ".jsonl", in_batches(plays), pseudonym_key)


def is_bundle(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) == b"PK\x03\x04"


@contextmanager
def open_part(path: Path, name: str) -> Iterator[IO[bytes]]:
    try:
        with zipfile.ZipFile(path) as bundle:
            if name not in bundle.namelist():
                raise RadioError(
                    f"{path} is not a participant's file. If it is a workbook, save it as CSV; "
                    "if it is a folder of logs, unpack it."
                )
            if bundle.getinfo(name).file_size > LIMITS[name]:
                raise RadioError(f"{name} in {path} is over the limit of {LIMITS[name] >> 20} MB.")
            with bundle.open(name) as file:
                yield file
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise RadioError(f"{path} is damaged ({error}). Ask for it again.") from error
