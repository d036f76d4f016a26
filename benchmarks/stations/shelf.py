"""What the shelf costs in data and how often it is ready, on a simulated clock.

    python -m benchmarks.stations.shelf data [--seeds 100]
    python -m benchmarks.stations.shelf start [--seeds 100]
    python -m benchmarks.stations.shelf stations [--seeds 100]
    python -m benchmarks.stations.shelf gain [--seeds 100]

The radio, shelf, agent and database are the real ones; stations and listeners are simulated.
"""

import argparse
import random
import tempfile
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from benchmarks.agents.gains import compare
from benchmarks.agents.listeners import Everyday
from rlradio.learning.registry import agent_factory
from rlradio.radio import commands
from tests.support.first_minutes import listed_genres, press_often
from tests.support.simulation import World, endless_songs

NAMES = [f"c{number}" for number in range(9)]
MEMORY = "/dev/shm" if Path("/dev/shm").is_dir() else None


@contextmanager
def world_of(seed, agent, channels=None, genres=None):
    channels = dict.fromkeys(NAMES, 3) if channels is None else channels
    with tempfile.TemporaryDirectory(dir=MEMORY) as home:
        yield World(Path(home), channels, seed=seed, agent=agent, genres=genres)


def wait_for_track(world):
    while (playing := world.status.playing) is None:
        world.hear_out()
    return playing


def listen(world, fraction):
    """Hear that much of what is playing. Returns whether Next was pressed."""
    playing = wait_for_track(world)
    if world.hear_out(10_000 if fraction >= 1 else max(1, fraction * (playing.length_s or 240))):
        return False
    world.send(commands.Next())
    return True


def data_run(seed, *, saver, sessions, minutes):
    """A third of the tracks are skipped, more on some channels than on others."""
    draw = random.Random(seed)
    dislike = dict(zip(NAMES, draw.sample(list(np.linspace(0.19, 0.59, 9)), 9), strict=True))
    mix = {name: draw.uniform(0.3, 1) for name in NAMES}
    found, skips, plays, listened = [], 0, 0, 0.0
    with world_of(seed, "adaptive") as world:
        for _ in range(sessions):
            began = world.clock.time
            world.launch(mix, data_saver="on" if saver else "off", daily_cap_mb=100_000)
            while (spent := world.clock.time - began) < 60 * minutes:
                track = world.status.playing
                skipping = bool(track) and draw.random() < dislike[track.channel.id]
                pressed = listen(world, 0.25 * draw.random() if skipping else 1)
                plays, skips = plays + 1, skips + pressed
                if pressed and listened + world.clock.time - began >= 1200:
                    status = world.status
                    is_new = status.playing and not status.playing.stopgap
                    found.append(bool(is_new) and status.playing.track_id in status.replayable)
            listened += spent
            world.quit()
            world.clock.run(86_400 - spent)
        return (
            world.received_bytes / (listened * world.bytes_a_second),
            sum(found),
            len(found),
            skips / plays,
        )


def data(seeds):
    for name, sessions, minutes in (("4 hours", 1, 240), ("a week of 20 minutes", 7, 20)):
        for saver in (False, True):
            runs = [data_run(s, saver=saver, sessions=sessions, minutes=minutes) for s in seeds]
            cost, whole, presses, skipped = np.array(runs).T
            print(
                f"{name:21} saver {'on ' if saver else 'off'}: {cost.mean():.2f} times one stream, "
                f"{whole.sum() / presses.sum():.1%} of {presses.sum():.0f} presses found a whole "
                f"track ({skipped.mean():.0%} skipped)",
                flush=True,
            )


def start_run(seed, *, after_change):
    """Four genres of eight listed stations, two of them dead, and a press every 20 s."""
    genres = listed_genres(seed)
    with world_of(seed, "adaptive", {"before": 3} if after_change else {}, genres) as world:
        if after_change:
            world.launch({"before": 1})
            world.clock.run(3600)
            world.send(commands.SetMix(dict.fromkeys(genres, 1)))
        else:
            world.launch()
        received = world.received_bytes
        begun, returns = press_often(world)
        world.clock.run(300)
        found = begun, returns, (world.received_bytes - received) / 1e6, len(world.open)
        world.quit()
        return found


def start(seeds):
    for name, after_change in (("first launch", False), ("change of mix", True)):
        runs = [start_run(seed, after_change=after_change) for seed in seeds]
        begun, returns, megabytes, still_open = np.array(runs).T
        print(
            f"{name:13}: {begun.mean():.1f} of 30 presses began a new song (least "
            f"{begun.min():.0f}, 25 or more in {(begun >= 25).mean():.0%} of runs), and "
            f"{returns.sum():.0f} in all returned to a skipped one. Five minutes after the last "
            f"song: {megabytes.mean():.0f} MB used, {still_open.mean():.1f} stations open",
            flush=True,
        )


def stations_run(seed, spread, *, keeps):
    """200 tracks of one genre. How often each of 30 stations is skipped differs by `spread` in
    log-odds, whatever its votes. Without `keeps`, the channel is the three most voted for,
    and their luck is taken out of the result as a control variate."""
    draw = random.Random(seed)
    usual = draw.gauss(-0.5, 0.4)
    dislike = {f"s{n}": 1 / (1 + np.exp(-draw.gauss(usual, spread))) for n in range(30)}
    programmes = [endless_songs(name, seed) for name in dislike]
    channels, genres = ({}, {"g": programmes}) if keeps else ({"g": programmes[:3]}, None)
    with world_of(seed, "adaptive", channels, genres) as world:
        world.launch()
        heard = []
        for _ in range(200):
            skips = draw.random() < dislike[wait_for_track(world).title.split()[0]]
            heard.append(min(1, 0.25 * draw.random() + (not skips)))
            listen(world, heard[-1])
        cost = world.received_bytes / (world.clock.time * world.bytes_a_second)
        world.quit()
    # By how much the first three happen to be heard more than all 30. On average it is 0.
    luck = 0.875 * (np.mean(list(dislike.values())) - np.mean(list(dislike.values())[:3]))
    fair = np.array(heard) - (0 if keeps else luck)
    return fair.mean(), fair[100:].mean(), cost


def stations(seeds):
    for spread in (0.5, 1):
        base, ours = (
            np.array([stations_run(seed, spread, keeps=keeps) for seed in seeds])
            for keeps in (False, True)
        )
        gains = ours.mean(0) / base.mean(0) - 1
        errors = 1.96 * np.std(ours - base, axis=0) / np.sqrt(len(base)) / base.mean(0)
        print(
            f"spread {spread}: {gains[0]:+.1%} ± {errors[0]:.1%} heard over 200 tracks, "
            f"{gains[1]:+.1%} ± {errors[1]:.1%} over the last 100; {ours[:, 2].mean():.2f} times "
            f"one stream, against {base[:, 2].mean():.2f}",
            flush=True,
        )


def gain_run(seed, agent, saver):
    """Each track is credited with its expected fraction, which takes luck out of the figures."""
    listener, expected = Everyday(seed), []
    names = NAMES[: listener.channels]
    mix = dict(zip(names, listener.shares.tolist(), strict=True))
    with world_of(seed, agent, dict.fromkeys(names, 3)) as world:
        for _ in range(listener.sessions):
            listener.sit_down()
            world.launch(mix, data_saver="on" if saver else "off", daily_cap_mb=100_000)
            for _ in range(listener.tracks):
                channel = names.index(wait_for_track(world).channel.id)
                expected.append(listener.expected()[channel])
                listen(world, listener.hear(channel))
            world.quit()
            world.clock.run(20 * 3600)
    return np.mean(expected)


def gain(seeds):
    _, always_ready = compare({"adaptive": agent_factory("adaptive")}, Everyday, seeds)
    print(f"with every channel always ready: {always_ready}", flush=True)
    for saver in (False, True):
        base, ours = (
            np.array([gain_run(seed, agent, saver) for seed in seeds])
            for agent in ("sliders", "adaptive")
        )
        error = np.std(ours - base) / np.sqrt(len(base)) / base.mean()
        print(
            f"saver {'on ' if saver else 'off'}: sliders {base.mean():.1%}, adaptive "
            f"{ours.mean():.1%}: {ours.mean() / base.mean() - 1:+.1%} ± {error:.1%}",
            flush=True,
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=("data", "start", "stations", "gain"))
    parser.add_argument("--seeds", type=int, default=100)
    parser.add_argument("--first-seed", type=int, default=0)
    args = parser.parse_args()
    seeds = range(args.first_seed, args.first_seed + args.seeds)
    {"data": data, "start": start, "stations": stations, "gain": gain}[args.what](seeds)
