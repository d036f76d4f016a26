"""A report as one HTML page that needs no other file and no network."""

import base64
import re
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from rlradio import __version__
from rlradio.files import replacing
from rlradio.research import charts
from rlradio.research.console import as_json
from rlradio.research.report.building import Report
from rlradio.research.report.wording import order_sentence, p_value, summary


def save(report: Report, page: Path) -> None:
    """The page, and beside it the same figures as JSON."""
    for path, text in {page: render(report), page.with_suffix(".json"): as_json(report)}.items():
        with replacing(path) as scratch:
            scratch.write_text(text, "utf-8", errors="replace")


def render(report: Report) -> str:
    pages = Environment(
        loader=PackageLoader(__package__, "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters |= {"p": p_value, "as": _shown}
    pairs, sessions = report.listened.pairs, report.sessions_by_channels
    return pages.get_template("page.html").render(
        report=report,
        summary=[re.sub(r"(?<= )-(?=\d)", "−", sentence) for sentence in summary(report)],
        order_sentence=order_sentence(report.order),
        pairs_chart=pairs and _address(charts.listener_by_listener(pairs, report.agents)),
        sessions_chart=sessions and _address(charts.sessions_by_channels(sessions)),
        version=__version__,
    )


def _shown(value: object, style: str) -> str:
    return "–" if value is None else format(value, style).replace("-", "−")


def _address(svg: bytes) -> str:
    return f"data:image/svg+xml;base64,{base64.b64encode(svg).decode()}"
