"""A training's report, in words and as a picture."""

from pathlib import Path
from typing import Any

from rlradio.files import replacing
from rlradio.research.deep.sessions import STEPS

FEW_SESSIONS = 50
BARS = "▁▂▃▄▅▆▇█"


def describe(report: dict[str, Any]) -> str:
    sessions, foresight = report["sessions"], report["environment"]
    lines = [
        f"Sessions: {sessions['training']:,} trained on, {sessions['held_out']:,} held out.",
        "",
        f"Feature MSE      {report['feature_mse']:.4f}   "
        f"(variance {report['feature_variance']:.4f})",
        f"Window MSE       {report['window_mse']:.4f}",
        f"Skips rebuilt    {report['skip_accuracy']:.1%}",
        f"Environment AUC  {_figure(foresight['auc'], 3)}    "
        f"(same as the last track: {_figure(foresight['same_as_last_auc'], 3)})",
        *(_sound(report) if "sound" in report else ()),
        "",
        f"Tracks not skipped of {STEPS}, with 95% intervals:",
        f"{'':10}{'from any track':18}from a shelf",
    ]
    for name, on_shelf in report["shelf"].items():
        lines.append(f"{name:10}{_score(report['catalogue'].get(name)):18}{_score(on_shelf)}")
    lines += [
        f"{'logged':10}{_figure(report['logged_score'], 2):>5}",
        "",
        f"Diversity {report['diversity']:.1f} of {STEPS}. In the environment that it was trained "
        f"in, deep scores {report['training_score']:.2f}.",
        f"DDPG's learning curve   {_sparkline([point['score'] for point in report['curve']])}",
    ]
    return "\n".join(lines)


def _sound(report: dict[str, Any]) -> list[str]:
    sound, placebo, shelf = report["sound"], report["placebo"], report["shelf"]
    rows = {
        "Environment AUC": (report["environment"]["auc"], placebo["environment_auc"]),
        "Ranker AUC": (sound["ranker_auc"], sound["placebo_auc"]),
    }
    lead = shelf["deep"]["score"] - shelf["random"]["score"]
    gain = f"{sound['gain']:+.3f} ± {1.96 * sound['error']:.3f} of AUC"
    return [
        "",
        f"{'':30}real     placebo (features shuffled among tracks)",
        *(f"{name:30}{_figure(a, 3):9}{_figure(b, 3)}" for name, (a, b) in rows.items()),
        f"{'Lead over random on a shelf':30}{lead:<+9.2f}{placebo['shelf_lead']:+.2f}",
        f"Baseline AUC, from the last five verdicts alone: {_figure(sound['baseline_auc'], 3)}",
        f"Sound helped to foretell skips: {gain} over the baseline and the placebo."
        if sound["helped"]
        else f"Sound added nothing that this log can show ({gain}). Do not credit it with the "
        "scores below.",
    ]


def cautions(report: dict[str, Any]) -> list[str]:
    """What should keep someone from trusting the model."""
    if (count := report["sessions"]["held_out"]) < FEW_SESSIONS:
        return [f"Held-out sessions: only {count}. That is too few for the scores to say much."]
    if not report.get("sound", {"helped": True})["helped"]:
        return ["Sound added nothing, so this model has no ground for preferring any track."]
    deep, adaptive = report["shelf"]["deep"], report["shelf"]["adaptive"]
    if deep["score"] - adaptive["score"] <= 2 * (deep["error"] + adaptive["error"]):
        return ["On a shelf this model did not clearly beat the adaptive agent."]
    return []


def draw_curves(report: dict[str, Any], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(10, 3.8), layout="constrained")
    left, right = figure.subplots(1, 2, sharey=True)
    episodes = [point["episodes"] for point in report["curve"]]
    for axes, name, title in (
        (left, "score", "Tracks not skipped"),
        (right, "diversity", "Tracks unlike the last"),
    ):
        axes.plot(episodes, [p[name] for p in report["curve"]], ".-", label="DDPG in training")
        axes.axhline(report[name], color="C1", label="held out, at the end")
        axes.set(title=title, xlabel="Episodes", ylim=(0, STEPS + 0.5))
    if report["logged_score"] is not None:
        left.axhline(report["logged_score"], color="grey", linestyle="--", label="logged")
    left.legend(loc="lower right")
    with replacing(path) as scratch:
        figure.savefig(scratch, format=path.suffix[1:].lower())


def _figure(value: float | None, digits: int) -> str:
    return "none" if value is None else f"{value:.{digits}f}"


def _score(result: dict[str, float] | None) -> str:
    return f"{result['score']:5.2f} ± {1.96 * result['error']:.2f}" if result else ""


def _sparkline(scores: list[float]) -> str:
    scores = scores[:: -(len(scores) // -40)]
    low, span = min(scores), max(scores) - min(scores) or 1
    bars = "".join(BARS[round((score - low) / span * (len(BARS) - 1))] for score in scores)
    return f"{scores[0]:.1f} {bars} {scores[-1]:.1f}"
