"""The nested formats: XSPF, ASX, OPML, Goodvibes and Rhythmbox in XML, and lists in JSON."""

from collections.abc import Iterator, Mapping
from typing import Any
from xml.etree.ElementTree import Element

from rlradio.documents import parse_json, parse_xml
from rlradio.sources.lists.entries import Entry

ENCODING_REL = "urn:rlradio:encoding"

_NAME_FIELDS = ("name", "text", "title")
_ADDRESS_FIELDS = ("url", "url_resolved", "uri")
_JSON_FIELDS = frozenset(_NAME_FIELDS + _ADDRESS_FIELDS)


def xml_entries(text: str) -> Iterator[Entry]:
    entries: list[Entry] = []
    list_title = ""

    def take(element: Element, depth: int) -> None:
        nonlocal list_title
        if depth == 1 and element.tag == "title":
            list_title = element.text or ""
        elif entry := _xml_entry(element, list_title):
            entries.append(entry)
            element.clear()
        elif depth == 1:
            element.clear()  # Rhythmbox keeps a whole music library beside its stations.

    parse_xml(text, take)
    return iter(entries)


def _xml_entry(element: Element, list_title: str) -> Entry | None:
    match element.tag:
        case "track":  # XSPF
            metas = {meta.get("rel"): meta.text or "" for meta in element.findall("meta")}
            return Entry(
                element.findtext("title") or element.findtext("creator") or "",
                tuple(location.text or "" for location in element.findall("location")),
                metas.get(ENCODING_REL, ""),
            )
        case "entry" if element.get("type") and element.find("ref") is None:  # Rhythmbox
            if element.get("type") == "iradio":
                return Entry(element.findtext("title", ""), (element.findtext("location", ""),))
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


def json_entries(text: str) -> Iterator[Entry]:
    return _entries_under(parse_json(text, object_pairs_hook=_needed_fields))


def _needed_fields(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """The whole directory is 50,000 records of 37 fields, of which three matter."""
    return {
        name: value
        for key, value in pairs
        if (name := key.lower()) in _JSON_FIELDS or type(value) in (list, dict)
    }


def _entries_under(node: object) -> Iterator[Entry]:
    if isinstance(node, dict):
        if "stations" not in node and not node.keys().isdisjoint(("name", *_ADDRESS_FIELDS)):
            yield record_entry(node)
            return
        node = list(node.values())
    if isinstance(node, list):
        for child in node:
            yield from _entries_under(child)
