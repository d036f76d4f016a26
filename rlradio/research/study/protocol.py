"""A study as its TOML file describes it. docs/reference/studies.md lists the keys."""

import hashlib
import json
import re
import tomllib
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from rlradio.errors import RadioError
from rlradio.model import Channel, Station, channel_id, checked_name
from rlradio.text import decode_text

MAX_BYTES = 200_000
MAX_AGENTS, MAX_STATEMENTS, MAX_DAYS = 8, 50, 365
SWITCHES = ("track_choice", "bans", "seek", "back")
TAKE_POLICIES = ("rlearning", "adaptive")
EXAMPLES = Path(__file__).parent / "examples"

_ARM_KEYS = (
    *("name", "label", "policy", "awaits_policy", "explore", "explore_all"),
    *("options", "model", "freedom"),
)
_KINDS = {
    str: "text in quotes",
    bool: "true or false",
    float: "a number",
    list: "a list",
    dict: "a table",
}


@dataclass(frozen=True, slots=True)
class Arm:
    """One agent as the study sets it up."""

    label: str
    """What reports call it."""
    agent: str
    policy: Path | None = None
    explore: float = 0.0
    explore_all: bool = False
    options: dict[str, Any] = field(default_factory=dict)
    model: Path | None = None
    freedom: float | None = None
    awaits_policy: bool = False
    """Its phase begins only once the researcher has sent a policy during the study."""

    @property
    def takes_policy(self) -> bool:
        return self.awaits_policy or self.policy is not None

    def options_with(self, model: Path | None) -> dict[str, Any]:
        """All that the agent's factory is given, with its model in that place."""
        return self.options | ({"model": str(model)} if model else {})


@dataclass(frozen=True, slots=True)
class Protocol:
    id: str
    title: str
    about: str
    contact: str
    arms: tuple[Arm, ...]
    """The baseline first."""
    days: float
    pause_days: float
    switches: dict[str, bool]
    statements: tuple[str, ...]
    channels: tuple[Channel, ...]
    """One without stations is to be found in the corpus or among the defaults."""
    corpus: Path | None
    corpus_checksum: str
    pseudonyms: bool
    text: str

    @property
    def checksum(self) -> str:
        """Of what the file says, whatever its comments and line ends."""
        return hashlib.sha256(repr(tomllib.loads(self.text)).encode()).hexdigest()

    def order(self, number: int) -> list[Arm]:
        """The arms for participant `number`, counted from 1: a row of a Williams square, in which
        each arm comes equally often in each place and right after each other arm."""
        count = len(self.arms)
        first = [(place + 1) // 2 if place % 2 else -(place // 2) for place in range(count)]
        rows = [[self.arms[(arm + shift) % count] for arm in first] for shift in range(count)]
        if count % 2:
            rows += [row[::-1] for row in rows]
        return rows[(number - 1) % len(rows)]


def example_text(name: str, policy: str | None = None, *, awaits_policy: bool = False) -> str:
    """A protocol that ships with RLradio, with its line for a starting policy filled in."""
    text = (EXAMPLES / f"{name}.toml").read_text("utf-8")
    if awaits_policy:
        return text.replace("# awaits_policy", "awaits_policy")
    line = f"policy = {json.dumps(policy, ensure_ascii=False)}"
    return text.replace('# policy = "policy.json"', line) if policy else text


def read_protocol(path: Path) -> Protocol:
    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise RadioError(f"{path} is over {MAX_BYTES // 1000} kB, too large for a protocol.")
    return parse_protocol(decode_text(data), path)


def parse_protocol(text: str, path: Path) -> Protocol:
    """`path` is for messages, and for the files that the protocol names."""
    text = re.sub("\r\n?", "\n", text)
    try:
        return _protocol(tomllib.loads(text), text, path.absolute().parent)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise RadioError(f"{path.name} is not valid TOML: {error}.") from error
    except RadioError as error:
        raise RadioError(f"{path.name}: {error}") from None


class _Table:
    """Refuses keys that it does not know: a misspelled one would silently change the study."""

    def __init__(self, data: object, where: str, known: Collection[str]) -> None:
        if not isinstance(data, dict):
            raise RadioError(f"Each entry of {where} must be a table.")
        self.where = where
        self.data = {key.lower().replace("-", "_"): value for key, value in data.items()}
        if unknown := [key for key in self.data if key not in known]:
            raise RadioError(f"{where} has no key {unknown[0]!r}. It takes: {', '.join(known)}.")

    def get(self, key: str, kind: type, default: Any = None) -> Any:
        value = self.data.get(key, default)
        if value is None:
            raise RadioError(f"{self.where} needs the key {key!r}.")
        if type(value) is not kind and (type(value), kind) != (int, float):
            raise RadioError(f"{key} in {self.where} must be {_KINDS[kind]}.")
        return _printable(value) if kind is str else value

    def number(self, key: str, high: float, default: float | None = None) -> float:
        if not 0 <= (value := self.get(key, float, default)) <= high:
            raise RadioError(f"{key} in {self.where} must be from 0 to {high}.")
        return float(value)

    def texts(self, key: str) -> tuple[str, ...]:
        values = self.get(key, list, [])
        if not all(isinstance(value, str) and value.strip() for value in values):
            raise RadioError(f"{key} in {self.where} must be a list of texts in quotes.")
        return tuple(map(_printable, values))

    def table(self, key: str, known: Collection[str]) -> "_Table":
        return _Table(self.get(key, dict, {}), f"[{key}]", known)

    def tables(self, key: str, known: Collection[str]) -> list["_Table"]:
        return [_Table(each, f"[[{key}]]", known) for each in self.get(key, list, [])]

    def path(self, key: str, folder: Path) -> Path | None:
        name = self.get(key, str, "").replace("\\", "/")
        return folder / name if name else None


def _printable(text: str) -> str:
    """Without the control codes by which a protocol could rewrite the consent text on screen."""
    return re.sub("[\0-\x09\x0b-\x1f\x7f-\x9f]", " ", text).strip()


def _protocol(data: dict[str, Any], text: str, folder: Path) -> Protocol:
    top = _Table(
        data,
        "The protocol",
        (
            *("id", "title", "about", "contact", "corpus", "corpus_checksum", "pseudonyms"),
            *("phases", "agents", "player", "survey", "channels"),
        ),
    )
    name = top.get("id", str).lower()
    if not re.fullmatch("[a-z0-9][a-z0-9_-]{0,59}", name):
        raise RadioError("The id must be up to 60 letters, digits and dashes.")
    phases, player = top.table("phases", ("days", "pause_days")), top.table("player", SWITCHES)
    if not (days := phases.number("days", MAX_DAYS)):
        raise RadioError("days in [phases] must be above 0.")
    statements = top.table("survey", ("statements",)).texts("statements")
    if len(statements) > MAX_STATEMENTS:
        raise RadioError(f"A survey can have at most {MAX_STATEMENTS} statements.")
    corpus = top.path("corpus", folder)
    return Protocol(
        id=name,
        title=checked_name(top.get("title", str), "study"),
        about=top.get("about", str, ""),
        contact=top.get("contact", str, ""),
        arms=_arms(top, folder),
        days=days,
        pause_days=phases.number("pause_days", MAX_DAYS, 0),
        switches={switch: player.get(switch, bool, True) for switch in SWITCHES},
        statements=statements,
        channels=_channels(top),
        corpus=corpus,
        corpus_checksum=top.get("corpus_checksum", str, "").lower(),
        pseudonyms=top.get("pseudonyms", bool, False),
        text=text,
    )


def _arms(top: _Table, folder: Path) -> tuple[Arm, ...]:
    arms = tuple(
        Arm(
            label=each.get("label", str, "") or each.get("name", str),
            agent=each.get("name", str),
            policy=each.path("policy", folder),
            explore=each.number("explore", 1, 0),
            explore_all=each.get("explore_all", bool, False),
            options=each.get("options", dict, {}),
            model=each.path("model", folder),
            freedom=each.number("freedom", 1) if "freedom" in each.data else None,
            awaits_policy=each.get("awaits_policy", bool, False),
        )
        for each in top.tables("agents", _ARM_KEYS)
    )
    if not 0 < len(arms) <= MAX_AGENTS:
        raise RadioError(f"A study needs 1 to {MAX_AGENTS} [[agents]].")
    if len({arm.label for arm in arms}) < len(arms):
        raise RadioError("Two [[agents]] have one name. Give each a label of its own.")
    if any(arm.explore and arm.agent != "sliders" for arm in arms):
        raise RadioError("Only the agent sliders takes explore; the others set their own.")
    if any("model" in arm.options for arm in arms):
        raise RadioError("Give model as a key of [[agents]], not among its options.")
    if any(arm.awaits_policy and arm.agent not in TAKE_POLICIES for arm in arms):
        raise RadioError(f"Only {' and '.join(TAKE_POLICIES)} can await a policy.")
    if all(arm.awaits_policy for arm in arms):
        raise RadioError("If every agent awaits a policy, no phase can give the plays to train it.")
    return arms


def _is_address(source: str) -> bool:
    try:
        parts = urlsplit(source)
    except ValueError:
        return False
    return parts.scheme in ("http", "https") and bool(parts.hostname)


def _channels(top: _Table) -> tuple[Channel, ...]:
    channels: dict[str, Channel] = {}
    for each in top.tables("channels", ("name", "sources")):
        name, sources = checked_name(each.get("name", str), "channel"), each.texts("sources")
        if channel_id(name) in channels:
            raise RadioError(f"Two [[channels]] are called {name!r}.")
        # A folder would put the participant's own music, and so its titles, in the study.
        if not all(map(_is_address, sources)):
            raise RadioError(f"The sources of {name} must be http(s) addresses. Or use a corpus.")
        stations = tuple(Station(name, (source,)) for source in sources)
        channels[channel_id(name)] = Channel(channel_id(name), name, stations)
    return tuple(channels.values())
