"""What is kept about one participant beside their plays. All of it is handed back."""

import json
from dataclasses import asdict, dataclass, field
from datetime import datetime
from typing import Any

from rlradio import __version__
from rlradio.documents import parse_json
from rlradio.errors import RadioError
from rlradio.research.study.protocol import Protocol

SCALE = ("Strongly disagree", "Disagree", "Undecided", "Agree", "Strongly agree")
"""Answers are 1 to 5, in this order."""


@dataclass(frozen=True, slots=True)
class Survey:
    at: datetime
    answers: list[int | None]
    """One for each statement; None where the participant would rather not say."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Record:
    study: str
    title: str
    protocol_checksum: str
    corpus_checksum: str = ""
    rlradio: str = __version__
    listener: str
    number: int | None
    """Given by the researcher. Without one, the order was drawn at random."""
    consented_at: datetime
    arms: list[str]
    """Their labels, the baseline first."""
    order: list[str]
    """The label of the arm in each phase."""
    agents: list[str] = field(default_factory=list)
    """For each of `arms`, the name under which its agent logs."""
    policy_checksum: str = ""
    policy_at: datetime | None = None
    """Of the last policy that came during the study, and when the first did."""
    statements: list[str]
    surveys: list[Survey] = field(default_factory=list)
    """One for each phase so far."""
    handed_back_at: datetime | None = None
    simulated: bool = False

    @classmethod
    def of(cls, protocol: Protocol, place: int, **rest: Any) -> "Record":
        """For a newcomer who is given the order of participant number `place`."""
        return cls(
            study=protocol.id,
            title=protocol.title,
            protocol_checksum=protocol.checksum,
            arms=[arm.label for arm in protocol.arms],
            order=[arm.label for arm in protocol.order(place)],
            statements=list(protocol.statements),
            **rest,
        )

    def to_json(self) -> str:
        return json.dumps(asdict(self), indent=2, default=datetime.isoformat)


def checked_answers(answers: list[Any], statements: int) -> list[int | None]:
    if len(answers) != statements:
        raise RadioError(f"The survey takes {statements} answers, not {len(answers)}.")
    if not all(each is None or (type(each) is int and 1 <= each <= 5) for each in answers):
        raise RadioError(f"An answer is from 1 ({SCALE[0]}) to 5 ({SCALE[-1]}).")
    return answers


def parse_record(data: bytes, where: object) -> Record:
    try:
        stored = parse_json(data)
        lists = {key: list(map(str, stored[key])) for key in ("arms", "order", "statements")}
        texts = ("study", "title", "protocol_checksum", "corpus_checksum", "rlradio", "listener")
        surveys = [
            Survey(_time(each["at"]), checked_answers(each["answers"], len(lists["statements"])))
            for each in stored["surveys"]
        ]
        if sorted(lists["order"]) != sorted(lists["arms"]) or len(surveys) > len(lists["order"]):
            raise ValueError("its phases do not match its agents")
        values: dict[str, Any] = lists | {key: str(stored[key]) for key in texts}
        return Record(
            **values,
            number=stored["number"] and int(stored["number"]),
            consented_at=_time(stored["consented_at"]),
            agents=list(map(str, stored.get("agents", ()))),
            policy_checksum=str(stored.get("policy_checksum", "")),
            policy_at=stored.get("policy_at") and _time(stored["policy_at"]),
            surveys=surveys,
            handed_back_at=stored["handed_back_at"] and _time(stored["handed_back_at"]),
            simulated=bool(stored["simulated"]),
        )
    except (ValueError, KeyError, TypeError, RadioError) as error:
        raise RadioError(f"The participant's record in {where} is damaged ({error!r}).") from error


def _time(text: str) -> datetime:
    return datetime.fromisoformat(text).astimezone()
