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
    WAITING = "waiting"
    """For the policy that the next phase starts from."""
    FINISHED = "finished"


@dataclass(frozen=True, slots=True)
class Stage:
    step: Step
    phase: int
    """From 1: the phase under way, or the one just ended. 0 before the first."""
    until: datetime | None
    """When time alone will bring the next stage."""
    sentence: str


def stage_at(protocol: Protocol, record: Record, now: datetime) -> Stage:
    """The first phase begins with consent. Each later one begins when the pause is over, but never
    before the last one's survey is answered. No phase begins before a policy that it awaits."""
    start, count = record.consented_at, len(record.order)
    awaiting = {arm.label for arm in protocol.arms if arm.awaits_policy}
    for phase, label in enumerate(record.order, 1):
        if label in awaiting and record.policy_at is None:
            ask = "Hand back what there is. " * (phase > 1)
            sentence = (
                f"{ask}Phase {phase} needs a file that the researcher will send you. "
                "Until then your own radio plays."
            )
            return Stage(Step.WAITING, phase - 1, None, sentence)
        if label in awaiting and record.policy_at:
            start = max(start, record.policy_at)
        if phase > 1 and now < start:
            sentence = f"Phase {phase} begins on {_spoken(start)}. Until then your own radio plays."
            return Stage(Step.PAUSE, phase - 1, start, sentence)
        end = start + timedelta(days=protocol.days)
        answered = record.surveys[phase - 1].at if phase <= len(record.surveys) else None
        if now < end and not answered:
            sentence = f"Phase {phase} of {count}: listen as you like until {_spoken(end)}."
            return Stage(Step.LISTENING, phase, end, sentence)
        if protocol.statements and not answered:
            sentence = f"Phase {phase} of {count} is over. Please answer the short survey."
            return Stage(Step.SURVEY, phase, None, sentence)
        start = max(end + timedelta(days=protocol.pause_days), answered or end)
    saved = record.handed_back_at is not None
    sentence = "Your file is saved. Thank you." if saved else "Please hand back your file."
    return Stage(Step.FINISHED, count, None, f"The study is over. {sentence}")


def _spoken(moment: datetime) -> str:
    local = moment.astimezone()
    return f"{local:%A} {local.day} {local:%B}, {local:%H:%M}"
