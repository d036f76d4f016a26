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

Curve = Mapping[int, Estimate]

BLUE, ORANGE, GREY = "#2b6cb0", "#c05621", "#718096"


def _axes(across: str, up: str, size: tuple[float, float] = (6.4, 3.2)) -> tuple[Figure, Axes]:
    figure = Figure(size, layout="constrained")
    return figure, _label(figure.add_subplot(), across, up)


def _label(axes: Axes, across: str, up: str) -> Axes:
    # Names come from files, and a dollar sign in one must not start a formula.
    axes.set_xlabel(across, parse_math=False)
    axes.set_ylabel(up, parse_math=False)
    axes.spines[["top", "right"]].set_visible(False)
    return axes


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


def save_curves(path: Path, heard: Mapping[str, Curve], gains: Mapping[str, Curve | None]) -> None:
    """Only the gains get intervals: the levels' would mostly show how listeners differ."""
    figure = Figure((10, 4.4), layout="constrained")
    levels, differences = figure.subplots(1, 2, sharex=True)
    for name, curve in heard.items():
        (line,) = levels.plot(
            list(curve), [100 * e.value for e in curve.values()], ".-", label=name
        )
        if gain := gains[name]:
            points, colour = [each.times(100) for each in gain.values()], line.get_color()
            differences.plot(list(gain), [each.value for each in points], ".-", color=colour)
            low = [e.value if e.low is None else e.low for e in points]
            high = [e.value if e.high is None else e.high for e in points]
            differences.fill_between(list(gain), low, high, color=colour, alpha=0.13, linewidth=0)
    differences.axhline(0, color=GREY, linewidth=0.8)
    _label(levels, "Tracks played", "Heard by simulated listeners, %")
    _label(differences, "Tracks played", f"Points over {next(iter(heard))}, with 95% interval")
    figure.legend(loc="outside upper center", ncols=3, frameon=False)
    with replacing(path) as scratch:
        figure.savefig(scratch, format=path.suffix[1:].lower(), dpi=150)
