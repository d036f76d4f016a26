"""Reads the times in a table, however a spreadsheet or an exporter has spelled them."""

import logging
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from email.utils import parsedate_to_datetime

from rlradio.errors import RadioError
from rlradio.tables import parse_number

ORDERS = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}
CLEARLY_TIGHTER = 3
"""Days misread as months scatter a log over at least this many times its true span."""

_DAY = re.compile(r"(\d{1,2})([-/.]) ?(\d{1,2})\2 ?(\d{4}|\d{2})(?!\d)\.?,?")
_NUMBER = re.compile(r"(\d{5}|\d{9,13})([.,]\d+)?")
_DAY_MONTH_YEAR = re.compile(
    r"\d\d? (?:Jan|Feb|Ma[ry]|Apr|Ju[nl]|Aug|Sep|Oct|Nov|Dec) \d{4},? \d\d:\d\d"
)
_SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)


def parse_time(text: str, order: Callable[[], str]) -> datetime:
    """A time in UTC. `order` is asked only when the spelling does not tell day from month."""
    try:
        if text.endswith("+00:00") and text[4:5] == "-" and text[10:11] == "T":  # As exported.
            return datetime.fromisoformat(text)
        if _NUMBER.fullmatch(text):
            return _from_number(parse_number(text) or 0)
        spelled = text
        if day := _DAY.match(text):
            spelled = f"{_as_date(day, order())} {text[day.end() :].lstrip('T ')}".strip()
        try:
            moment = datetime.fromisoformat(spelled)
        except ValueError:
            moment = _from_words(spelled)
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, OverflowError, OSError) as error:
        raise RadioError(f"{text[:40]!r} is not a date and time.") from error


def _from_number(number: float) -> datetime:
    """A spreadsheet's count of days, or Unix time in seconds or milliseconds."""
    if number < 1e5:
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86400))
    return datetime.fromtimestamp(number / 1000 if number > 1e11 else number, UTC)


def _from_words(text: str) -> datetime:
    if _DAY_MONTH_YEAR.fullmatch(text):  # Last.fm's spelling, in a twentieth of dateutil's time.
        return parsedate_to_datetime(text.replace(",", ""))
    from dateutil.parser import parse

    # The parser fills any gap from its default, so two defaults tell whether the date is whole.
    one, other = (parse(text[:80], default=datetime(2000 + n, n, n, tzinfo=UTC)) for n in (1, 3))
    if one != other:
        raise ValueError("part of the date is missing")
    return one


def _as_date(day: re.Match[str], order: str) -> date:
    parts = dict(zip(order, map(int, day.group(1, 3, 4)), strict=True))
    return date(parts["y"] + (2000 if parts["y"] < 100 else 0), parts["m"], parts["d"])


def find_order(name: str, times: Iterable[str], *, decimal_comma: bool) -> str:
    """Whether the file `name` puts the day or the month first, judged from all its times."""
    days = {day[0]: day for day in map(_DAY.match, times) if day}
    first = next(iter(days.values()))
    spans = {}
    for order in ORDERS if first[2] == "-" else ("dmy", "mdy"):
        with suppress(ValueError):
            dates = [_as_date(day, order) for day in days.values()]
            spans[order] = (max(dates) - min(dates)).days, tuple(dates)
    if not spans:
        raise RadioError("No one order of day and month fits every date in this file.")
    if len({dates for _, dates in spans.values()}) == 1:
        return next(iter(spans))
    # Only the United States put the month first, and they write neither 1.2.2027 nor 0,5.
    if "dmy" in spans and (first[2] == "." or decimal_comma):
        return "dmy"
    best, rival = sorted(spans, key=lambda order: spans[order][0])[:2]
    if spans[best][0] * CLEARLY_TIGHTER < spans[rival][0]:
        logging.getLogger(__name__).warning(
            "%s: dates were read %s, since %s they would scatter over %d days. --dates overrides.",
            *(name, ORDERS[best], ORDERS[rival], spans[rival][0]),
        )
        return best
    raise RadioError(
        f"{first[0]!r} could be {ORDERS[best]} or {ORDERS[rival]}, and nothing in the file says "
        f"which. Add --dates {best} or --dates {rival}."
    )
