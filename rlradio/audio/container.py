"""Opens a media file with any supported version of PyAV."""

from typing import Any

import av
from av.container import InputContainer

# PyAV 18 refuses a file whose tags are not UTF-8 unless told otherwise.
# PyAV 19 always keeps such bytes as surrogates, and no longer has the option.
_LENIENT_TAGS: dict[str, Any] = (
    {"metadata_errors": "surrogateescape"} if int(av.__version__.split(".")[0]) < 19 else {}
)


def open_container(file: Any, **options: Any) -> InputContainer:
    """For reading. Bytes of a tag that are not UTF-8 come back as surrogate escapes."""
    container: InputContainer = av.open(file, "r", **options, **_LENIENT_TAGS)
    return container
