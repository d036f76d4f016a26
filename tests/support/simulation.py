"""The real radio, shelf and database on a simulated clock, with simulated stations."""

import bisect
import heapq
import itertools
import json
import random
from collections import defaultdict, deque
from dataclasses import dataclass, field, replace
from functools import partial
from types import SimpleNamespace

from rlradio.audio.measurement import Measurement
from rlradio.errors import RadioError
from rlradio.learning import Lessons, make_agent
from rlradio.model import FEATURE_COUNT, Channel, Standing, Station
from rlradio.paths import Paths
from rlradio.radio.commands import ChangeSettings, GetStatus, Next, Pause, SetMetered, SetMix
from rlradio.radio.events import StatusChanged, TrackEnded, TrackStarted
from rlradio.radio.radio import Radio
from rlradio.radio.rules import Rules
from rlradio.shelf.backends import Backends
from rlradio.sources.directory import Listing, newcomers
from rlradio.sources.reception import Began, Condition, Ended, Health, Outcome, Recording
from rlradio.store import Store
from tests.support.fake_player import FakePlayer

CONNECT_SECONDS, BURST_SECONDS, CUT_SECONDS = 0.5, 4.0, 8.0


def rebuilt(plays, agent="adaptive"):
    """What a new agent learns from these plays."""
    lessons = Lessons(make_agent(agent))
    for play in plays:
        lessons.teach(play)
    return lessons.agent.snapshot()


class Clock:
    def __init__(self):
        self.time, self.epoch = 0.0, 1_800_000_000.0
        self._queue, self._order = [], itertools.count()
        self._lanes, self._hanging = defaultdict(deque), set()

    def now(self):
        return self.epoch + self.time

    def monotonic(self):
        return self.time

    def later(self, seconds, call):
        entry = [self.time + max(seconds, 0), next(self._order), call]
        heapq.heappush(self._queue, entry)
        return SimpleNamespace(cancel=lambda: entry.__setitem__(2, None))

    def post(self, call):
        self.later(0, call)

    def work(self, lane, job, done=None):
        entry = [job, done]
        self._lanes[lane].append(entry)
        self.later(0.3 * lane.startswith("measure"), lambda: self._work_on(lane, entry))
        return SimpleNamespace(cancel=entry.clear)

    def finish(self, lane, seconds):
        self._work_on(lane)

    def hang(self, drive, hanging=True):
        """No job for this drive ends until it is told to stop hanging."""
        (self._hanging.add if hanging else self._hanging.discard)(str(drive))
        for lane in list(self._lanes):
            self._work_on(lane)

    def _work_on(self, lane, last=None):
        jobs = self._lanes[lane]
        while jobs and lane.split(" ", 1)[-1] not in self._hanging:
            if last is not None and not any(each is last for each in jobs):
                return
            if entry := jobs.popleft():
                job, done = entry
                try:
                    outcome = job()
                except (RadioError, OSError) as error:
                    outcome = error if isinstance(error, RadioError) else RadioError(str(error))
                if done:
                    self.post(partial(done, outcome))

    def run(self, seconds, until=lambda: False):
        end = self.time + seconds
        while self._queue and self._queue[0][0] <= end:
            if self._queue[0][0] > self.time and until():
                return
            self.time, _, call = heapq.heappop(self._queue)
            if call:
                call()
        if not until():
            self.time = end

    def drop_timers(self):
        self._queue.clear()
        self._lanes.clear()


@dataclass(frozen=True)
class Piece:
    artist: str
    title: str
    seconds: float = 240
    speech: bool = False
    junk: bool = False
    loudness: float = -14
    sent_with: dict = field(default_factory=dict)
    """More fields of its recording, such as its album and its art."""


def endless_songs(name, seed):
    """Four minutes long on average."""
    draw = random.Random(f"{name} {seed}")
    for number in itertools.count():
        seconds = max(60, draw.lognormvariate(5.436, 0.3))
        yield Piece(f"{name} artist {draw.randrange(200)}", f"{name} song {number}", seconds)


@dataclass
class Broadcaster:
    songs: object
    starts: list
    sent: list = field(default_factory=list)
    down: bool = False
    public: bool = True
    connections: int = 0

    def at(self, time):
        """The number of the piece on the air."""
        while self.starts[-1] <= time:
            self.sent.append(next(self.songs))
            self.starts.append(self.starts[-1] + self.sent[-1].seconds)
        return bisect.bisect_right(self.starts, time) - 1


class Arriving(Recording):
    """Grows with the clock, and holds no audio."""

    size = property(lambda self: round(self.seconds * self.bytes_a_second), lambda *_: None)
    seconds = property(lambda self: self.extent(), lambda *_: None)


class Tuner:
    def __init__(self, world, station, folder, report, *, habits, talk, uncut):
        self._world, self._folder, self._report, self._uncut = world, folder, report, uncut
        self.on_air, self.habits = world.on_air[station.mirrors[0]], habits
        self._since, self._bytes, self._recording = None, 0, None
        self._timer = world.clock.later(CONNECT_SECONDS, self._connect)
        world.open.append(self)

    @property
    def received_bytes(self):
        streaming = 0 if self._since is None else self._world.clock.time - self._since
        return self._bytes + round(streaming * self._world.bytes_a_second)

    def close(self):
        self._hang_up()
        self._world.open.remove(self)
        self._world.closed_bytes += self._bytes

    def fail(self):
        self._hang_up()
        self._report(Health(Condition.DEAD, "It refused the connection."))
        self._timer = self._world.clock.later(30, self._connect)

    def _hang_up(self):
        self._timer.cancel()
        self._bytes, self._since = self.received_bytes, None
        if self._recording:
            self._end(Outcome.BROKEN, self._recording.seconds)

    def _connect(self):
        self.on_air.connections += 1
        if self.on_air.down:
            self.fail()
            return
        self._since = self._world.clock.time - BURST_SECONDS
        self._report(Health(Condition.RECEIVING, public_only=self.on_air.public))
        self._begin(self.on_air.at(self._since), self._since, None)

    def _begin(self, number, start, follows):
        clock = self._world.clock
        self.on_air.at(start)
        piece, end = self.on_air.sent[number], self.on_air.starts[number + 1]
        recording = self._recording = Arriving(
            None, piece.artist, piece.title, has_start=bool(follows), follows=follows
        )
        vars(recording).update(piece.sent_with)
        recording.runs_on = bool(follows) and not piece.title
        recording.path = self._folder / f"{recording.id}.mp3"
        recording.extent = lambda: clock.time - start
        recording.bytes_a_second = self._world.bytes_a_second
        self._folder.mkdir(parents=True, exist_ok=True)
        recording.path.touch()
        self._world.pieces[recording.path] = piece
        self._report(Began(recording))

        def cut():
            self._end(Outcome.JUNK if piece.junk else Outcome.WHOLE, end - start)
            self._begin(number + 1, end, recording.id)

        if not self._uncut:
            self._timer = clock.later(end + CUT_SECONDS - clock.time, cut)

    def _end(self, outcome, seconds):
        recording, self._recording = self._recording, None
        recording.extent, recording.outcome = lambda: seconds, outcome
        if recording.path.exists():
            with recording.path.open("r+b") as sparse:
                sparse.truncate(recording.size)
        self._report(Ended(recording))


class World:
    """`channels` gives each channel's stations: how many, or a list of their programmes. `genres`
    gives those that the directory lists for a tag, the most voted for first; None is a dead one."""

    def __init__(
        self, home, channels, *, seed=0, agent="adaptive", kbits=128, genres=None, **rules
    ):
        self.paths, self.clock = Paths.under(home), Clock()
        self.bytes_a_second, self._seeds = kbits * 125, random.Random(f"launches {seed}")
        self.rules = Rules(agent=agent, **rules)
        self.on_air, self.pieces, self.open, self.closed_bytes = {}, {}, [], 0
        self._channels, phase = [], random.Random(seed)
        for name, programmes in channels.items():
            if isinstance(programmes, int):
                programmes = [endless_songs(f"{name}{n}", seed) for n in range(programmes)]
            stations = []
            for number, songs in enumerate(programmes):
                if isinstance(songs, Station):
                    stations.append(songs)
                    continue
                address = f"http://{name}.invalid/{number}"
                self.on_air[address] = Broadcaster(iter(songs), [-5 - 50 * phase.random()])
                stations.append(Station(f"{name} {number}", (address,)))
            self._channels.append(Channel(name, name, tuple(stations)))
        self.listed, self.searches, self.directory_is_down = {}, [], False
        for tag, programmes in (genres or {}).items():
            self._list(tag, programmes, phase)
        self._hanging, self.subscriber = set(), lambda event: None
        self._radio, self.walk = None, Backends().walk
        self.agent, self.adapt_agent = None, lambda agent: agent
        """The last agent that the radio made, and what is done to each as it is made."""

    def _list(self, tag, programmes, phase):
        """The channel of that name gets the genre, and its stations become the radio's own."""
        self.listed[tag] = []
        for number, songs in enumerate(programmes):
            address, since = f"http://{tag}.invalid/listed/{number}", -1000 - 3000 * phase.random()
            self.on_air[address] = Broadcaster(iter(songs or ()), [since], down=not songs)
            self.listed[tag].append(Listing(Station(f"listed {tag} {number}", (address,))))
        own = next((each for each in self._channels if each.id == tag), Channel(tag, tag))
        chosen = tuple(replace(each, standing=Standing.AUTOMATIC) for each in own.stations)
        self._channels = [each for each in self._channels if each is not own]
        self._channels.append(replace(own, tag=tag, talk=tag == "news", stations=chosen))

    def launch(self, mix=None, *, metered=False, ask_for_sliders=False, **settings):
        self.store = Store(self.paths.database, self._channels)
        self.player = FakePlayer(self.clock.monotonic)
        self.player.hanging = self._hanging
        self.events, self._switches, real = deque(maxlen=100), 0, Backends()
        rules = replace(self.rules, seed=self._seeds.getrandbits(32))

        def measure(path, *stretch):
            if (piece := self.pieces.get(path)) is None:
                return real.measure(path, *stretch)
            sound = (0.5,) * FEATURE_COUNT
            return Measurement(piece.seconds, piece.loudness, -6, sound, piece.speech, 0, 0)

        def find_stations(_cache, search):
            self.searches.append(search)
            if self.directory_is_down:
                raise RadioError("The station directory is not answering.")
            return newcomers(self.listed[search.tag], search.known, search.elsewhere)

        def make(name, seed):
            self.agent = self.adapt_agent(rules.make_agent(name, seed))
            return self.agent

        def note(event):
            if isinstance(event, StatusChanged):
                self.published = event.status
            else:
                self.events.append(event)
                self._switches += isinstance(event, TrackStarted | TrackEnded)
            self.subscriber(event)

        self._radio = Radio(
            self.paths,
            self.store,
            self.player,
            self.clock,
            rules=rules,
            on_event=note,
            backends=replace(
                real,
                connect=lambda *a, **k: Tuner(self, *a, **k),
                measure=measure,
                find_stations=find_stations,
                walk=lambda *a: self.walk(*a),
            ),
            make_agent=make,
            asks_for_sliders=ask_for_sliders,
        )
        if mix:
            self._radio.handle(SetMix(mix))
        if settings:
            self._radio.handle(ChangeSettings(settings))
        self._radio.handle(SetMetered(metered))
        self.clock.run(2)

    @property
    def is_running(self):
        return self._radio is not None

    def send(self, command):
        """Answers once the command is in full effect. No time passes."""
        answer = self._radio.handle(command)
        self.clock.run(0)
        return answer

    def quit(self):
        radio, self._radio = self._radio, None
        try:
            radio.close()
        finally:
            self.clock.run(0.5)
            self.clock.drop_timers()
            self.store.close()

    def hang(self, folder, hanging=True):
        """As a network drive does when its server has gone."""
        (self._hanging.add if hanging else self._hanging.discard)(folder)
        self.clock.hang(folder, hanging)

    def set_down(self, down, channel=""):
        for address, broadcaster in self.on_air.items():
            if address.startswith(f"http://{channel}"):
                broadcaster.down = down
        for tuner in self.open:
            if tuner.on_air.down:
                tuner.fail()

    @property
    def status(self):
        return self._radio.handle(GetStatus())

    @property
    def log(self):
        return list(self.store.log.plays())

    @property
    def labels(self):
        """What the shelf's folder says of each whole track that is waiting, by its file."""
        files = self.paths.shelf.glob("*.label")
        return {file.with_suffix(""): json.loads(file.read_bytes()) for file in sorted(files)}

    @property
    def received_bytes(self):
        return self.closed_bytes + sum(tuner.received_bytes for tuner in self.open)

    def stock_up(self):
        """Pause until the radio has hung up on every station."""
        self.send(Pause())
        self.clock.run(1)
        self.clock.run(4 * 3600, until=lambda: not self.open)
        self.clock.run(1)
        self.send(Next())
        self.clock.run(0.01)

    def skip_after(self, seconds):
        self.hear_out(seconds) or self.send(Next())
        self.clock.run(0.01)

    def hear_out(self, at_most=10_000):
        """True if the track ended within the time."""
        before = self._switches
        self.clock.run(at_most, until=lambda: self._switches != before)
        return self._switches != before
