"""The directory's answers about genres, kept on disk. A cache that fails is merely empty."""

import hashlib
import json
import time
from contextlib import suppress
from pathlib import Path

from rlradio.documents import DocumentError, parse_json
from rlradio.files import replacing
from rlradio.sources.directory.client import Reply

MAX_FILES = 200


class ReplyCache:
    """Owns a folder with one file for each question."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def get(self, question: str, max_age: float) -> Reply | None:
        path = self._path(question)
        with suppress(OSError, DocumentError, ValueError, TypeError):
            # A file from the future means that the clock has been put back.
            if abs(time.time() - path.stat().st_mtime) <= max_age:
                records, public_only = parse_json(path.read_bytes())
                return Reply(list(map(dict, records)), public_only is not False)
        return None

    def put(self, question: str, reply: Reply) -> None:
        with suppress(OSError):
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with replacing(self._path(question)) as scratch:
                scratch.write_text(json.dumps(reply))
            files = sorted(self._folder.glob("*.json"), key=lambda file: file.stat().st_mtime)
            for oldest in files[:-MAX_FILES]:
                oldest.unlink()

    def _path(self, question: str) -> Path:
        digest = hashlib.sha256(question.encode(errors="replace")).hexdigest()
        return self._folder / f"{digest[:24]}.json"
