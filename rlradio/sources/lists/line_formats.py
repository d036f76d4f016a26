"""The formats made of lines: M3U, PLS, and CSV as pyradio or a spreadsheet saves it."""

import re
from collections.abc import Iterator

from rlradio.documents import check_count
from rlradio.errors import RadioError
from rlradio.sources.lists.entries import MAX_ADDRESS, MAX_ENTRIES, SCHEME, Entry
from rlradio.tables import HEAD_LINES, SEPARATORS, column_name, split_line, split_rows

MIRROR_TAG = "#RLRADIO-MIRROR"
"""Marks the next M3U entry as another address of the one before. Other players ignore it."""
ENCODING_TAG = "#RLRADIO-ENCODING:"
MAX_MIRRORS = 32

_ADDRESS = re.compile(SCHEME)
# The name follows the first comma outside the quotes of attributes such as group-title="a, b".
_EXTINF = re.compile(r"""(?:="[^"]*"|='[^']*'|[^,])*+,(.*)""")
_PLS_FIELD = re.compile(r"(file|ref|title)\s*([0-9]{1,9})\s*=\s*(.*)", re.IGNORECASE)
# Servers number their mirrors in the title: "(#2 - 14/500) Name", "Name (#2)", "Name - Server 2".
_MIRROR_NUMBER = re.compile(
    r"\(#\d[^()]{0,30}\)|[-–(\[]? ?\b(?:mirror|server|backup|relay)(?: ?#?\d{1,2})?[)\]]?$",
    re.IGNORECASE,
)
_ADDRESS_COLUMNS = ("url", "stream_url", "stream", "uri", "address", "location", "link")
_NAME_COLUMNS = ("name", "station_name", "station", "title")


def parse_m3u(lines: list[str]) -> Iterator[Entry]:
    name, encoding = "", ""
    held: Entry | None = None
    mirror = False
    for line in lines:
        tag = line[:20].upper()
        if tag.startswith("#EXTINF"):
            named = _EXTINF.match(line) or re.match("[^,]*,(.*)", line)
            name = named[1] if named else ""
        elif tag.startswith(ENCODING_TAG):
            encoding = line[len(ENCODING_TAG) :].strip()
        elif tag == MIRROR_TAG:
            mirror = True
        elif not line.startswith("#"):
            if held and mirror and len(held.addresses) < MAX_MIRRORS:
                held = Entry(held.name, (*held.addresses, line), held.encoding)
            else:
                if held:
                    yield held
                held = Entry(name, (line,), encoding)
            name, encoding, mirror = "", "", False
    if held:
        yield held


def is_pls(lines: list[str]) -> bool:
    return lines[0].lower() in ("[playlist]", "[reference]") or any(
        map(_PLS_FIELD.match, lines[:HEAD_LINES])
    )


def parse_pls(lines: list[str]) -> Iterator[Entry]:
    """Addresses under one title are mirrors; so are a few with no title to tell them apart."""
    files = sorted(_pls_files(lines), key=lambda file: file[0])
    titles = {title.casefold(): title for _, title, _ in reversed(files) if title}
    if len(titles) <= 1 and 0 < len(files) <= MAX_MIRRORS:
        yield Entry("".join(titles.values()), tuple(address for _, _, address in files))
        return
    stations: dict[str, list[str]] = {}
    for _, title, address in files:
        stations.setdefault(title.casefold() or address, []).append(address)
    for key, addresses in stations.items():
        yield Entry(titles.get(key, ""), tuple(addresses))


def _pls_files(lines: list[str]) -> Iterator[tuple[tuple[int, int], str, str]]:
    """Place, title and address. A number used again begins another playlist, pasted on."""
    addresses: dict[tuple[int, int], str] = {}
    titles: dict[tuple[int, int], str] = {}
    part = 0
    for field in filter(None, map(_PLS_FIELD.match, lines)):
        values = titles if field[1].lower() == "title" else addresses
        part += (part, int(field[2])) in values
        values[part, int(field[2])] = field[3]
        check_count(len(values), MAX_ENTRIES)
    for place, address in addresses.items():
        title = " ".join(_MIRROR_NUMBER.sub("", titles.get(place, "")).split())
        yield place, title.replace(" :", ":"), address.strip('"')


def csv_separator(lines: list[str]) -> str | None:
    """The separator that best sets addresses apart from names, if these lines are a table."""
    head = [line[: 4 * MAX_ADDRESS] for line in lines if not line.startswith("#")][:HEAD_LINES]

    def score(separator: str) -> tuple[bool, int]:
        rows = [cells for line in head if len(cells := split_line(line, separator)) > 1]
        return any(map(_is_header, rows)), sum(_is_station(cells, separator) for cells in rows)

    best = max(SEPARATORS, key=score)
    return best if any(score(best)) else None


def parse_csv(lines: list[str], separator: str) -> Iterator[Entry]:
    """Without a header the columns are pyradio's: name, address, encoding."""
    check_count(sum(line.count(separator) for line in lines))
    name_at, address_at, encoding_at = 0, 1, 2
    headed = begun = False
    for cells in _csv_rows([line for line in lines if not line.startswith("#")], separator):
        found = [index for index, cell in enumerate(cells) if _ADDRESS.match(cell)]
        if not any(cells) or (not found and cells[0].startswith("#")):
            continue
        if _is_header(cells):
            names = [column_name(cell) for cell in cells]
            name_at = _column(names, _NAME_COLUMNS)
            address_at = _column(names, _ADDRESS_COLUMNS)
            encoding_at = _column(names, ("encoding",))
            headed = begun = True
        elif found[:1] == [0] and not headed:
            yield Entry("".join(cells[1:2]), (cells[0],))
            begun = True
        elif found and not headed:
            # Whatever precedes the address is the name, though its commas were left unquoted.
            name = f"{separator} ".join(filter(None, cells[: found[0]]))
            yield Entry(name, (cells[found[0]],), "".join(cells[found[0] + 1 : found[0] + 2]))
            begun = True
        elif found or begun:  # Text above the first station is a title.
            row = dict(enumerate(cells))
            if (address := row.get(address_at, "")) != "-":  # That is pyradio's group heading.
                yield Entry(row.get(name_at, ""), (address,), row.get(encoding_at, ""))


def _csv_rows(lines: list[str], separator: str) -> list[list[str]]:
    try:
        return [cells for _, cells in split_rows((f"{line}\n" for line in lines), separator)]
    except RadioError:  # A stray quote typed into one name must not swallow the lines below.
        return [split_line(line, separator) for line in lines]


def _is_station(cells: list[str], separator: str) -> bool:
    if not _ADDRESS.match(cells[0]):
        return any(map(_ADDRESS.match, cells[1:]))
    # A bare address may itself hold commas and semicolons, but neither tabs nor words.
    return bool(cells[1]) and (separator == "\t" or (" " in cells[1] and "/" not in cells[1]))


def _is_header(cells: list[str]) -> bool:
    return not any(map(_ADDRESS.match, cells)) and any(
        column_name(cell[:40]) in _ADDRESS_COLUMNS for cell in cells[:64]
    )


def _column(names: list[str], wanted: tuple[str, ...]) -> int:
    return next((names.index(name) for name in wanted if name in names), -1)
