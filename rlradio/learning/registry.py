"""Agents by name: the three built in, and those that other packages add."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from rlradio.errors import RadioError
from rlradio.learning.adaptive.agent import Adaptive
from rlradio.learning.agent import Agent
from rlradio.learning.policy_data import read_policy
from rlradio.learning.rlearning import RLearning
from rlradio.learning.sliders import Sliders

if TYPE_CHECKING:
    from importlib.metadata import EntryPoints

BUILT_IN = ("adaptive", "rlearning", "sliders")


def agent_names() -> list[str]:
    return [*BUILT_IN, *sorted(_plug_ins().names - set(BUILT_IN))]


def make_agent(
    name: str,
    seed: int | None = None,
    *,
    policy: Mapping[str, Any] | None = None,
    explore: float = 0.0,
    explore_all: bool = False,
) -> Agent:
    """A fresh agent, in memory.

    `policy` comes from `fit_policy`. `explore` is the share of choices that `sliders` makes at
    random (0.1 while the paper collected data). `explore_all` lets the random choices of
    `sliders` and `rlearning` reach channels at zero, which only a study should ask for.
    """
    if not 0 <= explore <= 1:
        raise RadioError(f"The share of exploration is {explore}; it must be from 0 to 1.")
    table, community = (None, None) if policy is None else read_policy(policy)
    if name == "sliders":
        return Sliders(seed, explore=explore, explore_all=explore_all)
    if name == "rlearning":
        return RLearning(seed, table=table, explore_all=explore_all)
    if name == "adaptive":
        return Adaptive(seed, community=community)
    return _plug_in(name, seed)


def _plug_ins() -> "EntryPoints":
    from importlib.metadata import entry_points

    return entry_points(group="rlradio.agents")


def _plug_in(name: str, seed: int | None) -> Agent:
    found = _plug_ins()
    if name not in found.names:
        raise RadioError(f"No agent is called {name!r}. Choose from: {', '.join(agent_names())}.")
    try:
        factory = found[name].load()
    except (ImportError, AttributeError) as error:
        raise RadioError(f"The agent {name!r} could not be loaded: {error}.") from error
    agent = factory(seed=seed)
    if not isinstance(agent, Agent):
        raise RadioError(f"The agent {name!r} is not a subclass of rlradio.learning.Agent.")
    return agent
