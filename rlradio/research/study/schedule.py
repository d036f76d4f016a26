"""Where a participant is in a study. Nothing here may tell which agent is playing."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum

from rlradio.research.study.protocol import Protocol
from rlradio.research.study.record import Record


class Step(StrEnum):
    LISTENING = "listening"
    SURVEY = "survey"
    PAUSE = "pause"
    FINISHED = "finished"


@dataclass(frozen=True, slots=True)
class Stage:
    step: Step
    phase: int
    """From 1: the phase under way, or the one just ended."""
    until: datetime | None
    """When time alone will bring the next stage."""
    sentence: str


def stage_at(protocol: Protocol, record: Record, now: datetime) -> Stage:
    """The first phase begins with consent. Each later one begins when the pause is over, but never
    before the last one's survey is answered."""
    start, count = record.consented_at, len(record.order)
    for phase in range(1, count + 1):
        end = start + timedelta(days=protocol.days)
        answered = record.surveys[phase - 1].at if phase <= len(record.surveys) else None
        if now < end and not answered:
            sentence = f"Phase {phase} of {count}: listen as you like until {_spoken(end)}."
            return Stage(Step.LISTENING, phase, end, sentence)
        if protocol.statements and not answered:
            sentence = f"Phase {phase} of {count} is over. Please answer the short survey."
            return Stage(Step.SURVEY, phase, None, sentence)
        start = max(end + timedelta(days=protocol.pause_days), answered or end)
        if phase < count and now < start:
            sentence = (
                f"Phase {phase + 1} begins on {_spoken(start)}. Until then your own radio plays."
            )
            return Stage(Step.PAUSE, phase, start, sentence)
    saved = record.handed_back_at is not None
    sentence = "Your file is saved. Thank you." if saved else "Please hand back your file."
    return Stage(Step.FINISHED, count, None, f"The study is over. {sentence}")


def _spoken(moment: datetime) -> str:
    local = moment.astimezone()
    return f"{local:%A} {local.day} {local:%B}, {local:%H:%M}"
