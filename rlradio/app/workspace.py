"""Whose radio plays: the listener's own, the demo or a study's."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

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

    def open_store(self) -> "Store":
        from rlradio.app.demo import demo_channels
        from rlradio.store import Store

        return Store(self.paths.database, demo_channels(self.paths) if self.is_demo else None)

    def with_policy(self) -> "Workspace":
        """With the starting policy that `rlradio train` left here. A study brings its own."""
        if self.rules.phase or not self.paths.policy.exists():
            return self
        return replace(self, rules=replace(self.rules, policy=read_policy(self.paths.policy)))


def choose_workspace(own: Paths, *, demo: bool = False, agent: str | None = None) -> Workspace:
    if demo:
        return Workspace(own.demo(), Rules(agent=agent), is_demo=True)
    if own.studies.exists():
        from rlradio.research.study.participation import Participation

        study = Participation.current(own)
        if study and (rules := study.rules()):
            return Workspace(study.paths, rules)
    return Workspace(own, Rules(agent=agent))
