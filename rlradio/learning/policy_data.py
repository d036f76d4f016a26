"""A starting policy as plain JSON data, and back. What is read is checked, for files get shared."""

from collections.abc import Mapping
from typing import Any

from rlradio.errors import RadioError
from rlradio.learning.adaptive.agent import Community
from rlradio.learning.adaptive.forecast import TERMS
from rlradio.learning.rlearning import QTable
from rlradio.learning.starting import GAMMA, SLIDER_PRIOR, ListeningModel, StartingValues
from rlradio.learning.state import LISTEN_LEVELS, Profile, Recent, listed

FORMAT = 1
LOG_ODDS_LIMIT = 50
VALUE_LIMIT = 2 / (1 - GAMMA) + 1


def table_data(table: QTable) -> dict[str, Any]:
    return {
        "overall_reward": table.overall_reward,
        "slider_effect": table.slider_effect,
        "profiles": [
            {
                "levels": listed(start.model.profile),
                "prior_by_level": [list(chances) for chances in start.model.by_level],
                "prior_by_channel": dict(start.model.by_channel),
                "repeats": list(start.model.repeats),
                "visited": [
                    [listed(recent), start.visited[recent], dict(counts)]
                    for recent, counts in start.model.counts.items()
                ],
                "by_last": [[listed(last), value] for last, value in start.by_last.items()],
                "elsewhere": start.elsewhere,
            }
            for start in table.starts.values()
        ],
        "learned": table.dump(),
    }


def community_data(community: Community) -> dict[str, Any]:
    weights = {term.name: w for term, w in zip(TERMS, community.weights, strict=True)}
    return {"weights": weights, "tastes": dict(community.tastes)}


def read_policy(policy: Mapping[str, Any]) -> tuple[QTable, Community]:
    if not isinstance(policy, Mapping) or "format" not in policy:
        raise RadioError("This is not a starting policy. Make one with: rlradio train")
    if policy["format"] != FORMAT:
        raise RadioError(
            f"This starting policy has format {policy['format']!r:.20}, and this RLradio reads "
            f"format {FORMAT}. Make it again with: rlradio train"
        )
    try:
        return _table(policy["rlearning"]), _community(policy["adaptive"])
    except KeyError as error:
        raise RadioError(f"The starting policy is damaged: {error} is missing.") from error
    except (AttributeError, TypeError, ValueError) as error:
        raise RadioError(f"The starting policy is damaged: {error}.") from error


def _table(data: Mapping[str, Any]) -> QTable:
    overall, by_slider = data["overall_reward"], data.get("slider_effect", 0)
    table = QTable(map(_start, data["profiles"]), _number(overall, 0, 2), _number(by_slider, -4, 4))
    for levels, rows in data["learned"]:
        for recent, values in rows:
            row = {channel: _number(value, -1e9, 1e9) for channel, value in values.items()}
            table.learned[_profile(levels), _recent(recent)] = row
    return table


def _start(data: Mapping[str, Any]) -> StartingValues:
    by_level = [_chances(chances) for chances in data["prior_by_level"]]
    if len(by_level) != len(SLIDER_PRIOR):
        raise ValueError("a preference level has no prior")
    by_channel = {c: _chances(chances) for c, chances in data["prior_by_channel"].items()}
    counts, visited = {}, {}
    for state, value, row in data["visited"]:
        recent = _recent(state)
        counts[recent] = {channel: _per_level(each, 1e12) for channel, each in row.items()}
        visited[recent] = _number(value, 0, VALUE_LIMIT)
    repeats = _per_level(data.get("repeats", [0] * LISTEN_LEVELS), 4, low=-4)
    return StartingValues(
        ListeningModel(_profile(data["levels"]), by_level, by_channel, counts, repeats),
        visited,
        {_recent(last): _number(value, 0, VALUE_LIMIT) for last, value in data["by_last"]},
        _number(data["elsewhere"], 0, VALUE_LIMIT),
    )


def _community(data: Mapping[str, Any]) -> Community:
    def odds(value: object) -> float:
        return _number(value, -LOG_ODDS_LIMIT, LOG_ODDS_LIMIT)

    return Community(
        [odds(data["weights"][term.name]) for term in TERMS],
        {channel: odds(taste) for channel, taste in data["tastes"].items()},
    )


def _number(value: object, low: float, high: float) -> float:
    if not isinstance(value, int | float) or not low <= value <= high:
        raise ValueError(f"{value!r:.40} is not a number from {low:g} to {high:g}")
    return float(value)


def _per_level(values: Any, high: float, low: float = 0) -> list[float]:
    if len(values) != LISTEN_LEVELS:
        raise ValueError(f"{values!r:.40} is not one number for each listen level")
    return [_number(value, low, high) for value in values]


def _chances(values: Any) -> list[float]:
    chances = _per_level(values, 1)
    if abs(sum(chances) - 1) > 1e-3:
        raise ValueError(f"the chances {chances} do not sum to 1")
    return chances


def _levels(data: Any, levels: int) -> Profile:
    for channel, level in data:
        if not isinstance(channel, str) or level not in range(levels):
            raise ValueError(f"{[channel, level]!r:.40} is not a channel and a level")
    return tuple((channel, int(level)) for channel, level in data)


def _profile(data: Any) -> Profile:
    return _levels(data, len(SLIDER_PRIOR))


def _recent(data: Any) -> Recent:
    if len(data) > 2:
        raise ValueError("a state holds more than two verdicts")
    return _levels(data, LISTEN_LEVELS)
