"""Simulated logs whose true values are known, for tests and benchmarks of the estimates."""

from collections import deque
from datetime import timedelta
from pathlib import Path

import numpy as np

from rlradio.model import Channel
from rlradio.research.agents import Setup
from rlradio.research.evaluation import replay
from rlradio.research.report.listening import findings
from rlradio.research.report.pooling import pool_of
from rlradio.research.simulation.listener import Listener
from rlradio.research.simulation.participants import Recruitment, Rehearsal
from rlradio.research.simulation.playing import FIRST_DAY, Listening, PlannedSession, one_by_one
from rlradio.research.simulation.population import Population
from rlradio.research.study.protocol import parse_protocol

CHANNELS = [Channel(letter, letter.upper()) for letter in "abcdefghi"]
TWINS = """
id = "twins"
title = "The same agent twice"
phases = {{ days = 12, pause_days = 7 }}
agents = [{{ name = "{0}", label = "A" }}, {{ name = "{0}", label = "B" }}]
"""


class OpenBook(Listener):
    """Notes what every track on the shelf was truly worth, at each play."""

    def __init__(self, *args):
        super().__init__(*args)
        self.worth = deque()

    def hear(self, track):
        offers = self.offers(whole_shelf=True)
        self.worth.append({each.candidate.title: self.expected_reward(each) for each in offers})
        return super().hear(track)


def simulated_log(setup, listeners, *, sessions=5, seed=0, kind=Listener, population=None):
    """The plays, and the listeners by id."""
    sittings = [
        PlannedSession(FIRST_DAY + timedelta(days=day), 20, setup) for day in range(sessions)
    ]
    everyone = [
        Listening(
            kind(population or Population(), CHANNELS, np.random.default_rng([seed, number])),
            sittings,
            [seed, number, 1],
        )
        for number in range(listeners)
    ]
    return list(one_by_one(everyone)), {each.id: each.listener for each in everyone}


def open_log(logger, listeners, *, seed=0, sessions=5):
    """Each play, with what every track on the shelf was truly worth then, by title."""
    plays, books = simulated_log(logger, listeners, sessions=sessions, seed=seed, kind=OpenBook)
    return [(play, books[play.listener].worth.popleft()) for play in plays]


def replayed_with_truth(log, agent):
    """An `open_log` replayed past `agent`, and what its choices there were truly worth: with the
    logging agent's choice of track within a channel, and with the channel's first track."""
    replayed, truths = list(replay([play for play, _ in log], Setup(agent))), []
    for each, (play, by_title) in zip(replayed, log, strict=True):
        tracks = play.alternatives
        as_logged = first = 0.0
        for action, chance in each.new.items():
            same = [t for t in tracks if t.channel == tracks[action].channel]
            same = same if each.by_channel else [tracks[action]]
            weights = [track.probability + 1e-12 for track in same]
            worth = sum(w * by_title[t.title] for w, t in zip(weights, same, strict=True))
            as_logged += chance * worth / sum(weights)
            first += chance * by_title[same[0].title]
        truths.append((as_logged, first))
    return replayed, *np.mean(truths, axis=0).tolist()


def twin_study(agent, participants, plays, seed):
    """The findings of a study whose two arms are the same agent."""
    protocol = parse_protocol(TWINS.format(agent), Path("twins.toml"))
    who = Recruitment(participants, participants, plays, Population(), seed=seed)
    rehearsal = Rehearsal(protocol, CHANNELS, who)
    heard = list(rehearsal.plays())
    return findings(pool_of(heard, rehearsal.records()).sessions, ("A", "B"))
