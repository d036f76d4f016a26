"""Whose radio plays: the listener's own, the demo or a study's."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from rlradio.errors import RadioError
from rlradio.paths import Paths
from rlradio.radio.rules import Rules
from rlradio.settings import read_policy

if TYPE_CHECKING:
    from rlradio.store import Store


@dataclass(frozen=True, slots=True)
class Workspace:
    paths: Paths
    rules: Rules = field(default_factory=Rules)
    is_demo: bool = False

    def is_same_radio(self, other: "Workspace") -> bool:
        return (self.paths.data, self.rules.phase) == (other.paths.data, other.rules.phase)

    def open_store(self) -> "Store":
        from rlradio.app.demo import demo_channels
        from rlradio.store import Store

        return Store(self.paths.database, demo_channels(self.paths) if self.is_demo else None)

    def rules_with_policy(self) -> tuple[Rules, str]:
        """With the policy that `rlradio train` left here, or else what is wrong with it."""
        from rlradio.learning import make_agent

        if self.rules.phase or not self.paths.policy.exists():  # A study brings its own.
            return self.rules, ""
        try:
            policy = read_policy(self.paths.policy)
            make_agent("adaptive", policy=policy)
        except (RadioError, OSError) as error:
            return self.rules, f"Playing without the policy in {self.paths.policy}. {error}"
        return replace(self.rules, policy=policy), ""


def choose_workspace(own: Paths, *, demo: bool = False, agent: str | None = None) -> Workspace:
    if demo:
        with suppress(OSError):
            own.cache.mkdir(mode=0o700, parents=True, exist_ok=True)
        return Workspace(own.demo(), Rules(agent=agent), is_demo=True)
    if own.studies.exists():
        from rlradio.research.study.participation import Participation

        study = Participation.current(own)
        if study and (rules := study.rules()):
            return Workspace(study.paths, rules)
    return Workspace(own, Rules(agent=agent))
