"""Agents by name: the three built in, and those that other packages add."""

import inspect
from collections.abc import Callable, Collection, Mapping
from typing import TYPE_CHECKING, Any

from rlradio.errors import RadioError
from rlradio.learning.adaptive.agent import Adaptive
from rlradio.learning.agent import Agent
from rlradio.learning.policy_data import read_policy
from rlradio.learning.rlearning import ALPHA, BETA, EPSILON, QTable, Rates, RLearning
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
    options: Mapping[str, Any] | None = None,
) -> Agent:
    """A fresh agent, in memory.

    `policy` comes from `fit_policy`. `explore` is the share of choices that `sliders` makes at
    random (0.1 while the paper collected data). `explore_all` lets the random choices of
    `sliders` and `rlearning` reach channels at zero, which only a study should ask for.
    `options` go to the agent's factory as keyword arguments.
    """
    return agent_factory(
        name, policy=policy, explore=explore, explore_all=explore_all, options=options
    )(seed)


def agent_factory(
    name: str,
    *,
    policy: Mapping[str, Any] | None = None,
    explore: float = 0.0,
    explore_all: bool = False,
    options: Mapping[str, Any] | None = None,
) -> Callable[[int | None], Agent]:
    """Makes any number of independent agents, each from a seed. The policy is read only once."""
    if not 0 <= explore <= 1:
        raise RadioError(f"The share of exploration is {explore}; it must be from 0 to 1.")
    table, community = (QTable(), None) if policy is None else read_policy(policy)

    def sliders(seed: int | None) -> Agent:
        return Sliders(seed, explore=explore, explore_all=explore_all)

    def rlearning(
        seed: int | None, alpha: float = ALPHA, beta: float = BETA, epsilon: float = EPSILON
    ) -> Agent:
        rates = Rates(alpha, beta, epsilon)
        return RLearning(seed, table=table.copy(), explore_all=explore_all, rates=rates)

    def adaptive(seed: int | None, without: str | Collection[str] = ()) -> Agent:
        parts = [without] if isinstance(without, str) else without
        return Adaptive(seed, community=community, without=parts)

    built_in = {"sliders": sliders, "rlearning": rlearning, "adaptive": adaptive}
    factory: Any = built_in.get(name) or _plug_in(name)
    given = dict(options or {})
    _check_options(name, factory, given)

    def make(seed: int | None) -> Agent:
        agent = factory(seed=seed, **given)
        if not isinstance(agent, Agent):
            raise RadioError(f"The agent {name!r} is not a subclass of rlradio.learning.Agent.")
        return agent

    return make


def _check_options(name: str, factory: Callable[..., object], options: Mapping[str, Any]) -> None:
    if not options:
        return
    parameters = inspect.signature(factory).parameters.values()
    known = [each.name for each in parameters if each.name != "seed"]
    takes_any = any(each.kind is each.VAR_KEYWORD for each in parameters)
    for option in options:
        if option == "seed" or not (takes_any or option in known):
            takes = ", ".join(known) or "none"
            raise RadioError(f"The agent {name} has no option {option!r}. It takes: {takes}.")


def _plug_ins() -> "EntryPoints":
    from importlib.metadata import entry_points

    return entry_points(group="rlradio.agents")


def _plug_in(name: str) -> Any:
    found = _plug_ins()
    if name not in found.names:
        raise RadioError(f"No agent is called {name!r}. Choose from: {', '.join(agent_names())}.")
    try:
        return found[name].load()
    except (ImportError, AttributeError) as error:
        raise RadioError(f"The agent {name!r} could not be loaded: {error}.") from error
