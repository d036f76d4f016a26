"""How numbers and names are put, and how outside text is kept from being read as markup."""

import html
import re
from datetime import UTC, datetime

from rlradio.words import one_line


def shortened(text: str, length: int = 48) -> str:
    text = one_line(text)
    return text if len(text) <= length else f"{text[: length - 1]}…"


def for_tooltip(text: str) -> str:
    """Qt guesses whether a tooltip is HTML, so it is always given HTML."""
    wrapping = "pre" if len(text) < 70 else "pre-wrap"
    return text and f'<p style="white-space:{wrapping}">{html.escape(text[:2000])}</p>'


def for_menu(text: str) -> str:
    return shortened(text, 64).replace("&", "&&")


def for_tray(text: str) -> str:
    """Some trays read markup and some do not, so leave nothing that could be any."""
    return re.sub(r"&(?=\S)", "&\u200b", shortened(text, 120)).translate({60: "‹", 62: "›"})


def percent(share: float) -> str:
    return "<1%" if 0 < share < 0.005 else f"{share:.0%}"


def day(timestamp: float, *, with_time: bool = False) -> str:
    then, now = datetime.fromtimestamp(timestamp, UTC).astimezone(), datetime.now().astimezone()
    days = (now.date() - then.date()).days
    if not 0 <= days < 300:
        return f"{then.day} {then:%b %Y}"
    name = ("Today", "Yesterday")[days] if days < 2 else f"{then.day} {then:%b}"
    return f"{name} {then:%H:%M}" if with_time else name
