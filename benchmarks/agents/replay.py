"""Scores an agent's choice of track on real listening history, such as your own.

    python -m benchmarks.agents.replay EXPORT... [--agent NAME]

An export is anything that `rlradio history import` reads, and holds one person. A .csv.gz file
holds any number, in time order, with the columns listener, sitting, artist, title and fraction.

The plays are taken six at a time. The agent knows only the earlier ones, chooses among the six,
and earns what the listener really heard of its choice. The score is in points of the fraction
heard, over a choice at random. "New titles" offers only those never played before, where there
are at least three. The listener might have met the six differently in another order, so a score
is an estimate.
"""

import argparse
import csv
import gzip
import sys
from collections import defaultdict
from datetime import timedelta
from itertools import groupby
from pathlib import Path

import numpy as np

from benchmarks.agents.gains import row
from rlradio.errors import RadioError
from rlradio.learning import Agent, Candidate, Choice, make_agent
from rlradio.sources.history import read_history

OFFERED, FEWEST_NEW = 6, 3
SESSION_GAP = timedelta(minutes=30)
CHANNEL = "history"


class PlainAverages(Agent):
    """The baseline: takes the track whose title and artist have most exceeded a moving average."""

    def __init__(self):
        super().__init__()
        self.level, self.excess = 0.6, defaultdict(list)

    def choose(self, candidates):
        scores = [
            self._mean((each.artist, each.title)) + self._mean(each.artist) / 2
            for each in candidates
        ]
        best = np.equal(scores, max(scores))
        return Choice(int(best.argmax()), best / best.sum())

    def _mean(self, key):
        return sum(self.excess[key]) / (len(self.excess[key]) + 3)

    def observe(self, candidate, fraction, **_):
        for key in ((candidate.artist, candidate.title), candidate.artist):
            self.excess[key].append(fraction - self.level)
        self.level += (fraction - self.level) / 6


def people(path):
    """For each person, their plays as (session, track, fraction)."""
    if path.name.endswith(".csv.gz"):
        with gzip.open(path, "rt", encoding="utf-8") as file:
            for _, rows in groupby(csv.DictReader(file), lambda each: each["listener"]):
                yield [
                    (
                        r["sitting"],
                        Candidate(CHANNEL, r["artist"], r["title"]),
                        float(r["fraction"]),
                    )
                    for r in rows
                ]
        return
    plays, session, last = [], 0, None
    for play in read_history(path).plays:
        session += last is not None and play.ended_at - last > SESSION_GAP
        last = play.ended_at
        plays.append((session, Candidate(CHANNEL, play.artist, play.title), play.fraction))
    yield plays


def replay(agent, plays):
    """The agent's score on all titles and on new ones; NaN where it never had such a choice."""
    rng, played, current = np.random.default_rng(0), set(), None
    on_all, on_new = [], []

    def gain(offered):
        heard = np.array([fraction for _, _, fraction in offered])
        chances = agent.choose([track for _, track, _ in offered]).probabilities
        return 100 * (heard @ chances - heard.mean())

    for end in range(OFFERED, len(plays) + 1, OFFERED):
        group = plays[end - OFFERED : end]
        if group[0][0] != current:
            current = group[0][0]
            agent.begin_session({CHANNEL: 1})
        # In their true order, an agent could profit from where each stands.
        shuffled = [group[index] for index in rng.permutation(OFFERED)]
        on_all.append(gain(shuffled))
        if len(new := [play for play in shuffled if play[1] not in played]) >= FEWEST_NEW:
            on_new.append(gain(new))
        for _, track, fraction in group:
            agent.observe(track, fraction)
            played.add(track)
    return [np.mean(gains) if gains else np.nan for gains in (on_all, on_new)]


def cell(scores):
    """The mean over people, with its standard error if there are several."""
    if not len(scores := scores[np.isfinite(scores)]):
        return "too few plays"
    error = f" ± {scores.std(ddof=1) / len(scores) ** 0.5:.2f}" if len(scores) > 1 else ""
    return f"{scores.mean():+.2f}{error}"


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("exports", nargs="+", type=Path, metavar="EXPORT")
    parser.add_argument("--agent", default="adaptive")
    parser.add_argument("--alternate", action="store_true", help="only every second person")
    args = parser.parse_args()
    makers = {args.agent: lambda: make_agent(args.agent, 0), "plain averages": PlainAverages}
    try:
        histories = [plays for path in args.exports for plays in people(path)]
        histories = histories[1::2] if args.alternate else histories
        plays = sum(map(len, histories))
        row(f"People: {len(histories)}, plays: {plays:,}", "all", "new titles")
        for name, make in makers.items():
            scores = np.array([replay(make(), each) for each in histories]).reshape(-1, 2)
            row(name, *map(cell, scores.T))
    except KeyError as column:
        sys.exit(f"A .csv.gz file needs the column {column}.")
    except (RadioError, OSError, ValueError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
