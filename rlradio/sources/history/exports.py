"""The JSON and CSV files of an export, within limits. Nothing is unpacked to disk."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from itertools import islice
from pathlib import Path, PurePath
from typing import IO

from rlradio.errors import RadioError
from rlradio.text import open_text

MAX_FILE_BYTES = 512 * 2**20
MAX_TOTAL_BYTES = 2 * 2**30
MAX_FILES = 10_000
MAX_SQUEEZE = 200
"""How many times larger than its zip an export may be. Sizes under 16 MB are not held to it."""


def export_texts(path: Path) -> Iterator[tuple[str, str]]:
    """The name and text of each such file."""
    try:
        if path.is_dir():
            yield from _folder_texts(path)
            return
        with path.open("rb") as file:
            if file.peek(2).startswith(b"PK"):
                yield from _zip_texts(path, file)
            else:
                _check_sizes(path, [path.stat().st_size])
                yield path.name, _text(file)
    except OSError as error:
        raise RadioError(f"{path} cannot be read: {error.strerror or error}.") from error


def _folder_texts(folder: Path) -> Iterator[tuple[str, str]]:
    found = sorted(islice(folder.rglob("*"), MAX_FILES + 1))
    if len(found) > MAX_FILES:
        raise RadioError(f"{folder} has over {MAX_FILES:,} files. Name the export's own folder.")
    paths = [path for path in found if _may_be_history(path) and path.is_file()]
    _check_sizes(folder, [path.stat().st_size for path in paths])
    for path in paths:
        with path.open("rb") as file:
            yield path.name, _text(file)


def _zip_texts(path: Path, file: IO[bytes]) -> Iterator[tuple[str, str]]:
    try:
        with zipfile.ZipFile(file) as archive:
            members = [
                info for info in archive.infolist() if _may_be_history(PurePath(info.filename))
            ]
            sizes = [member.file_size for member in members]
            _check_sizes(path, sizes)
            if sum(sizes) > max(16 * 2**20, MAX_SQUEEZE * path.stat().st_size):
                raise RadioError(
                    f"{path.name} unpacks to over {MAX_SQUEEZE} times its size, the limit."
                )
            for member in sorted(members, key=lambda member: member.filename):
                # Only these two methods can be stopped at the size that the zip declares.
                plain = member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
                if not plain or member.flag_bits & 1:
                    raise RadioError(
                        f"{path.name} is encrypted or unusually compressed. "
                        "Unpack it and import the folder."
                    )
                with archive.open(member) as packed:
                    data = io.BytesIO(packed.read(member.file_size + 1))
                yield ascii(PurePath(member.filename).name), _text(data)
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError) as error:
        raise RadioError(f"{path.name} is a damaged zip ({error}). Download it again.") from error


def _may_be_history(path: PurePath) -> bool:
    return path.suffix.lower() in (".json", ".jsonl", ".listens", ".csv") and path.name[0] != "."


def _check_sizes(path: Path, sizes: list[int]) -> None:
    too_large = max(sizes, default=0) > MAX_FILE_BYTES or sum(sizes) > MAX_TOTAL_BYTES
    if too_large or len(sizes) > MAX_FILES:
        raise RadioError(
            f"{path.name} is over the limit of {MAX_FILE_BYTES >> 20} MB a file, "
            f"{MAX_TOTAL_BYTES >> 30} GB in all and {MAX_FILES:,} files."
        )


def _text(file: IO[bytes]) -> str:
    # Windows sets aside all the memory that a read asks for, so ask for no more than there is.
    size = file.seek(0, io.SEEK_END)
    file.seek(0)
    with open_text(file) as text:
        return text.read(size)
