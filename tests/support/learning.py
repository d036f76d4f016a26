"""Drives agents the way the radio does."""

import json
from datetime import UTC, datetime, timedelta

from rlradio.learning import Candidate, make_agent
from rlradio.learning.sliders import Sliders
from rlradio.learning.state import reward
from rlradio.model import Play

EVEN = {"blues": 1 / 3, "metal": 1 / 3, "opera": 1 / 3}
SKIP = 0.05


class PlugIn(Sliders):
    name = "mine"


def started(name="adaptive", sliders=EVEN, seed=0, **options):
    agent = make_agent(name, seed, **options)
    agent.begin_session(sliders)
    return agent


def chances(agent, channels=None):
    channels = list(channels or agent.sliders)
    choice = agent.choose([Candidate(channel) for channel in channels])
    return dict(zip(channels, choice.probabilities, strict=True))


def listen(agent, hears, tracks, session=20):
    """The channels chosen for a listener who hears `hears(channel)` of each track."""
    shelf, played = [Candidate(channel) for channel in agent.sliders], []
    for number in range(tracks):
        if session and number % session == 0:
            agent.begin_session(agent.sliders)
        chosen = shelf[agent.choose(shelf).index]
        agent.observe(chosen, hears(chosen.channel))
        played.append(chosen.channel)
    return played


def hates(*channels):
    return lambda channel: SKIP if channel in channels else 1.0


def through_json(data):
    return json.loads(json.dumps(data, allow_nan=False, sort_keys=True))


def play(number, channel, fraction, **columns):
    usual = {
        "play_id": str(number),
        "listener": "one",
        "session": "first",
        "started_at": datetime(2026, 1, 1, tzinfo=UTC) + timedelta(minutes=number),
        "agent": "sliders",
        "length_s": 200.0,
        "listened_s": 200.0 * fraction,
        "end_reason": "finished" if fraction == 1 else "skipped",
        "reward": reward(fraction),
        "probability": None,
    }
    return Play(channel=channel, channel_id=channel, fraction=fraction, **usual | columns)
