"""The nested formats: XSPF, ASX, OPML and Goodvibes in XML; Radiotray-NG, Radio Browser in JSON."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any
from xml.etree.ElementTree import Element, ParseError, TreeBuilder

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import XMLParser

from rlradio.errors import RadioError
from rlradio.sources.lists.entries import Entry

MAX_NESTING = 32
MAX_ELEMENTS = 2_000_000
ENCODING_REL = "urn:rlradio:encoding"

_TOO_DEEP = f"It is nested more than {MAX_NESTING} levels deep."
_NAME_FIELDS = ("name", "text", "title")
_ADDRESS_FIELDS = ("url", "url_resolved", "uri")
_JSON_FIELDS = frozenset(_NAME_FIELDS + _ADDRESS_FIELDS)
# Lists written by hand, and most ASX, have bare ampersands and tags that close in another case.
_SLOPPY = re.compile(
    r"(<!\[CDATA\[.*?(?:\]\]>|\Z))|(</?[a-z]*+[A-Z]\w*+(?!:))"
    r"|&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[0-9a-fA-F]+);)",
    re.DOTALL,
)


class _Builder(TreeBuilder):
    """Takes each entry as its element closes, from a tree without namespaces or capitals."""

    def __init__(self) -> None:
        super().__init__()
        self.entries: list[Entry] = []
        self.depth = self.count = 0
        self.title = ""

    def start(self, tag: str, attributes: Mapping[str, str], /) -> Element:
        self.depth += 1
        self.count += 1
        if self.depth > MAX_NESTING:
            raise RadioError(_TOO_DEEP)
        if self.count > MAX_ELEMENTS:
            raise RadioError(f"It has more than {MAX_ELEMENTS:,} XML elements.")
        lowered = {name.lower(): value for name, value in attributes.items()}
        return super().start(tag.rpartition("}")[2].lower(), lowered)

    def end(self, tag: str, /) -> Element:
        self.depth -= 1
        element = super().end(tag)
        if self.depth == 1 and element.tag == "title":
            self.title = element.text or ""
        elif entry := _xml_entry(element, self.title):
            self.entries.append(entry)
            element.clear()
        return element


def parse_xml(text: str) -> Iterator[Entry]:
    text = _SLOPPY.sub(lambda found: found[1] or (found[2] or "&amp;").lower(), text)
    builder = _Builder()
    parser = XMLParser(target=builder, encoding="utf-8")
    try:
        parser.feed(text.encode(errors="replace"))
        parser.close()
    except ParseError as error:
        raise RadioError(f"Its XML is damaged: {error}.") from error
    except DefusedXmlException as error:
        raise RadioError("Its XML declares entities, which no station list needs.") from error
    return iter(builder.entries)


def _xml_entry(element: Element, list_title: str) -> Entry | None:
    match element.tag:
        case "track":  # XSPF
            metas = {meta.get("rel"): meta.text or "" for meta in element.findall("meta")}
            return Entry(
                element.findtext("title") or element.findtext("creator") or "",
                tuple(location.text or "" for location in element.findall("location")),
                metas.get(ENCODING_REL, ""),
            )
        case "entry":  # ASX
            name = element.findtext("title") or list_title
            return Entry(name, tuple(ref.get("href", "") for ref in element.findall("ref")))
        case "entryref":
            return Entry("", (element.get("href", ""),))
        case "station" if len(element):  # Goodvibes
            return record_entry({child.tag: child.text for child in element})
        case "outline" | "station" | "bookmark" if "url" in element.attrib:
            # In TuneIn's OPML a link leads to another menu, not to a stream.
            if element.get("type", "").lower() == "link":
                return Entry(element.get("text", ""), ())
            return record_entry(element.attrib)
        case "outline" if "xmlurl" in element.attrib:  # A podcast's feed
            return Entry(element.get("text", ""), ())
    return None


def record_entry(record: Mapping[str, Any]) -> Entry:
    """A station from named fields. Radio Browser's resolved address is a mirror of its own."""

    def texts(fields: tuple[str, ...]) -> list[str]:
        return [value for field in fields if isinstance(value := record.get(field), str) and value]

    return Entry(next(iter(texts(_NAME_FIELDS)), ""), tuple(texts(_ADDRESS_FIELDS)))


def parse_json(text: str) -> Iterator[Entry]:
    try:
        document = json.loads(text, object_pairs_hook=_needed_fields, strict=False)
    except RecursionError:
        raise RadioError(_TOO_DEEP) from None
    except ValueError as error:
        raise RadioError(f"Its JSON is damaged: {error}.") from error
    return _json_entries(document, 1)


def _needed_fields(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """The whole directory is 50,000 records of 37 fields, of which three matter."""
    return {
        name: value
        for key, value in pairs
        if (name := key.lower()) in _JSON_FIELDS or type(value) in (list, dict)
    }


def _json_entries(node: object, depth: int) -> Iterator[Entry]:
    if depth > MAX_NESTING:
        raise RadioError(_TOO_DEEP)
    if isinstance(node, dict):
        if "stations" not in node and not node.keys().isdisjoint(("name", *_ADDRESS_FIELDS)):
            yield record_entry(node)
            return
        node = list(node.values())
    if isinstance(node, list):
        for child in node:
            yield from _json_entries(child, depth + 1)
