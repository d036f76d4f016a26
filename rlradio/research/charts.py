"""The few charts of the research commands, drawn without a screen. Needs the research extra."""

import io
from collections.abc import Mapping, Sequence
from pathlib import Path

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from rlradio.files import replacing
from rlradio.research.intervals import Estimate

BLUE, ORANGE, GREY = "#2b6cb0", "#c05621", "#718096"


def _axes(across: str, up: str, size: tuple[float, float] = (6.4, 3.2)) -> tuple[Figure, Axes]:
    figure = Figure(size, layout="constrained")
    axes = figure.add_subplot()
    # Names come from files, and a dollar sign in one must not start a formula.
    axes.set_xlabel(across, parse_math=False)
    axes.set_ylabel(up, parse_math=False)
    axes.spines[["top", "right"]].set_visible(False)
    return figure, axes


def _svg(figure: Figure) -> bytes:
    drawn = io.BytesIO()
    with rc_context({"svg.hashsalt": "rlradio", "svg.fonttype": "none"}):
        figure.savefig(drawn, format="svg", metadata={"Date": None})
    return drawn.getvalue()


def sessions_by_channels(sessions: Mapping[int, int]) -> bytes:
    """The paper's Figure 3, as SVG."""
    figure, axes = _axes("Channels with a slider above zero", "Sessions")
    axes.bar_label(axes.bar(list(sessions), list(sessions.values()), color=BLUE))
    axes.xaxis.set_major_locator(MaxNLocator(12, integer=True, min_n_ticks=1))
    axes.yaxis.set_major_locator(MaxNLocator(6, integer=True))
    axes.set_xlim(0.4, max(sessions) + 0.6)
    axes.margins(y=0.1)
    return _svg(figure)


def listener_by_listener(pairs: Sequence[Sequence[float]], names: Sequence[str]) -> bytes:
    """Each listener's fraction heard under one agent against that under the other, as SVG."""
    figure, axes = _axes(f"Heard with {names[0]}", f"Heard with {names[1]}", (4.2, 4.0))
    axes.plot([0, 1], [0, 1], color=GREY, linewidth=0.8)
    colours = [BLUE if second > first else ORANGE for first, second in pairs]
    axes.scatter([p[0] for p in pairs], [p[1] for p in pairs], 22, colours, alpha=0.8)
    axes.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02), aspect="equal")
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    return _svg(figure)


def save_curves(path: Path, curves: Mapping[str, Mapping[int, Estimate]]) -> None:
    figure, axes = _axes("Tracks played", "Fraction heard (simulated, 95% interval)", (7.5, 4.5))
    for name, curve in curves.items():
        (line,) = axes.plot(list(curve), [e.value for e in curve.values()], ".-", label=name)
        low = [e.value if e.low is None else e.low for e in curve.values()]
        high = [e.value if e.high is None else e.high for e in curve.values()]
        axes.fill_between(list(curve), low, high, color=line.get_color(), alpha=0.12, linewidth=0)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    figure.legend(loc="outside upper center", ncols=3, frameon=False)
    with replacing(path) as scratch:
        figure.savefig(scratch, format=path.suffix[1:].lower(), dpi=150)
