"""A report's main findings in sentences, for the page and the terminal alike."""

from rlradio.research.report.building import Report
from rlradio.research.report.listening import Listened, Order
from rlradio.research.report.significance import ALPHA


def p_value(p: float | None) -> str:
    return "–" if p is None else "< 0.001" if p < 0.001 else f"{p:.3f}"


def _p_is(p: float) -> str:
    return f"p {'= ' * (p >= 0.001)}{p_value(p)}"


def summary(report: Report) -> list[str]:
    sentences = [_heard(report.listened, report.agents)]
    if report.listened.n:
        attended = report.attended.listened
        without = _gain(attended) if attended.n else "no listener is left who tried both"
        sentences.append(f"Without the unattended sessions, as in the paper: {without}.")
        sentences.append(order_sentence(report.order))
    return sentences


def _heard(listened: Listened, agents: list[str]) -> str:
    if not listened.n:
        return listened.note
    base, other = (f"{listened.means[agent]:.2%}" for agent in agents)
    verdict = listened.note
    if listened.p is not None and not verdict:
        more = max(agents, key=listened.means.__getitem__)
        verdict = (
            f"More was heard with {more}, significantly at the 5% level."
            if listened.p < ALPHA
            else "That could be chance: the difference is not significant at the 5% level."
        )
    return (
        f"Listeners heard {other} of each track with {agents[1]} and {base} with {agents[0]}: "
        f"{_gain(listened)}. {verdict}"
    )


def _gain(listened: Listened) -> str:
    assert listened.points
    gain, facts = listened.points.gain, [f"n = {listened.n}"]
    if listened.p is not None:
        facts = [f"95% interval {gain.low:+.2f} to {gain.high:+.2f}", _p_is(listened.p), *facts]
    relative = f", or {listened.relative.value:+.2f}%" if listened.relative else ""
    return f"{gain.value:+.2f} points ({'; '.join(facts)}){relative}"


def order_sentence(order: Order) -> str:
    tests = {"coming second": order.period, "which agent came first": order.carry_over}
    found = {name: test.p for name, test in tests.items() if test and test.p is not None}
    if not found:
        return order.note or "The listeners are too alike to test for an effect of order."
    if signs := [f"{name} ({_p_is(p)})" for name, p in found.items() if p < ALPHA]:
        return f"Order may matter: there is an effect of {' and of '.join(signs)}."
    return "No effect of order was found, though only a large one would be."
