"""Turns bytes of unknown encoding into text, for titles, tags and files alike."""

import codecs
import io
import re
from contextlib import suppress
from gzip import GzipFile
from threading import Lock
from typing import IO

_BLOCK_BYTES = 1 << 16
_PART = re.compile(rb'[^\r\n"<>]+.?', re.DOTALL)
_DETECTING = Lock()
"""Threads that came to chardet together would each load a copy of its models."""


def decode_text(data: bytes) -> str:
    """Never raises. A byte order mark is dropped, and so is a last letter that was cut in half."""
    decoder = codecs.getincrementaldecoder(_encoding(io.BytesIO(data)))
    return decoder("replace").decode(data).lstrip("\ufeff")


def open_text(file: IO[bytes] | GzipFile) -> io.TextIOWrapper:
    """A seekable file of any size as text, with its line ends as they are."""
    encoding = _encoding(file)
    file.seek(0)
    return io.TextIOWrapper(file, encoding, errors="replace", newline="")


def repair_text(text: str) -> str:
    """Undoes UTF-8 that was encoded twice."""
    if text.isascii():
        return text
    import ftfy

    return ftfy.fix_encoding(text)


def _encoding(file: IO[bytes] | GzipFile) -> str:
    """Plain ASCII is passed over: it reads the same in any code page, and would outweigh a name."""
    while (data := file.read(_BLOCK_BYTES)) and data.isascii() and b"\0" not in data:
        pass
    data += file.read(_BLOCK_BYTES)
    if b"\0" not in data:  # UTF-16 and UTF-32 cannot be split bytewise.
        with suppress(UnicodeDecodeError):  # UTF-8 is spared chardet's 27 MB of models.
            if not data or not codecs.utf_8_decode(data)[0].isascii():
                return "utf-8-sig"
        data = b"".join(part for part in _PART.findall(data) if not part.isascii())
    import chardet

    with _DETECTING:
        found = chardet.detect(data, encoding_era=chardet.EncodingEra.MODERN_WEB)
    return found["encoding"] or "utf-8"
