"""Reads JSON and XML from outside within limits, since a small file can parse into gigabytes.

The caller limits a file's size. Values are counted here, by their punctuation, before any is built.
"""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from itertools import accumulate
from typing import Any
from xml.etree.ElementTree import Element, ParseError, TreeBuilder

from rlradio.errors import RadioError
from rlradio.text import decode_text

MAX_NESTING = 32
MAX_VALUES = 5_000_000
"""JSON values; XML elements, attributes and escapes; or the cells of a table held whole."""
MAX_RECORD_CHARACTERS = 4_000_000

_TOO_DEEP = f"It is nested more than {MAX_NESTING} levels deep."
_NOT_STRUCTURE = bytes(set(range(256)) - set(b'"[]{}'))
_BETWEEN_RECORDS = re.compile(r"[\s,\[\]\ufeff]*")
# XML written by hand, and most ASX, has bare ampersands and tags that close in another case.
_SLOPPY_XML = re.compile(
    r"(<!\[CDATA\[.*?(?:\]\]>|\Z))|(</?[a-z]*+[A-Z]\w*+(?!:))"
    r"|&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[0-9a-fA-F]+);)",
    re.DOTALL,
)


class DocumentError(RadioError):
    """Its message is a sentence about "it", to follow one that names the file."""


def parse_json(
    document: bytes | str,
    *,
    max_values: int | None = None,
    object_pairs_hook: Callable[[list[tuple[str, Any]]], Any] | None = None,
) -> Any:
    text = document if isinstance(document, str) else decode_text(document)
    closing = text.count("]") + text.count("}")
    containers = max(closing, text.count("[") + text.count("{"))
    check_count(containers + text.count(","), max_values)
    _check_json_nesting(text)
    try:
        return json.loads(text, object_pairs_hook=object_pairs_hook, strict=False)
    except ValueError as error:
        raise DocumentError(f"Its JSON is damaged: {error}.") from error


def json_records(text: str) -> Iterator[Any]:
    """The items of a JSON array, or of JSON lines, one at a time. The caller counts them."""
    decoder = json.JSONDecoder(strict=False)
    # The decoder sees a window of the text, so that no one record can be built past its limit.
    window, offset, end = "", 0, 0
    while (gap := _BETWEEN_RECORDS.match(text, end)) and (start := gap.end()) < len(text):
        if not window or start - offset > MAX_RECORD_CHARACTERS:
            window, offset = text[start : start + 2 * MAX_RECORD_CHARACTERS], start
        try:
            record, end = decoder.raw_decode(window, start - offset)
        except (ValueError, RecursionError) as error:
            _check_json_nesting(window[start - offset :])
            if isinstance(error, json.JSONDecodeError):
                _check_record_length(offset + error.pos - start)
                error = json.JSONDecodeError(error.msg, text, offset + error.pos)
            raise DocumentError(f"Its JSON is damaged: {error}.") from None
        end += offset
        _check_record_length(end - start)
        if text.count("[", start, end) + text.count("{", start, end) > MAX_NESTING:
            _check_json_nesting(text[start:end])
        yield record
    if re.match(r"[\s\ufeff]*\[", text) and "]" not in text[end:]:
        raise DocumentError("It is cut short. Download it again.")


def parse_xml(text: str, on_close: Callable[[Element, int], None] | None = None) -> Element:
    """The root of a tree without namespaces or capitals in its names.

    `on_close` is given each finished element and its depth (the root's is 0), and may clear it.
    """
    from defusedxml import DefusedXmlException
    from defusedxml.ElementTree import XMLParser

    closing = text.count("</")
    elements = max(closing, text.count("<") - closing)
    check_count(elements + text.count("=") + text.count("&"))
    text = _SLOPPY_XML.sub(lambda found: found[1] or (found[2] or "&amp;").lower(), text)
    parser = XMLParser(target=_XmlBuilder(on_close), encoding="utf-8")
    try:
        parser.feed(text.encode(errors="replace"))
        root: Element = parser.close()
    except ParseError as error:
        raise DocumentError(f"Its XML is damaged: {error}.") from error
    except DefusedXmlException as error:
        raise DocumentError("Its XML declares entities, which are not read.") from error
    return root


class _XmlBuilder(TreeBuilder):
    """Keeps the depth of the element being read."""

    def __init__(self, on_close: Callable[[Element, int], None] | None) -> None:
        super().__init__()
        self._on_close = on_close
        self._depth = 0

    def start(self, tag: str, attributes: Mapping[str, str], /) -> Element:
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise DocumentError(_TOO_DEEP)
        lowered = {name.lower(): value for name, value in attributes.items()}
        return super().start(tag.rpartition("}")[2].lower(), lowered)

    def end(self, tag: str, /) -> Element:
        self._depth -= 1
        element = super().end(tag)
        if self._on_close:
            self._on_close(element, self._depth)
        return element


def check_count(values: int, limit: int | None = None) -> None:
    if values > (limit := limit or MAX_VALUES):
        raise DocumentError(f"It is over the limit of {limit:,} values.")


def _check_record_length(characters: int) -> None:
    if characters > MAX_RECORD_CHARACTERS:
        raise DocumentError(f"A record is over the limit of {MAX_RECORD_CHARACTERS:,} characters.")


def _check_json_nesting(text: str) -> None:
    """The parser's own limit differs from one Python to the next."""
    unescaped = text.encode("ascii", "ignore").replace(b"\\\\", b"").replace(b'\\"', b"")
    structure = unescaped.translate(None, _NOT_STRUCTURE).replace(b'""', b"")
    brackets = re.sub(rb'"[^"]*"?', b"", structure)  # Those inside strings do not nest.
    depths = accumulate(1 if bracket in b"[{" else -1 for bracket in brackets)
    if any(depth > MAX_NESTING for depth in depths):
        raise DocumentError(_TOO_DEEP)
