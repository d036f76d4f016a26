"""When to connect and when to hang up. All of it is pure.

Holding nine streams of 128 kbit/s open would cost 518 MB an hour, so a channel connects only when
it runs low, and hangs up as a track ends. A listener who skips faster than songs arrive gets a
burst: 24 stations between them begin a song every ten seconds. The data saver's two streams barely
outrun a listener, so it stays longer on each station and wastes less.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import ceil

MAX_STREAMS = 24
SAVER_STREAMS = 2
USUAL_COST = 2.3
"""Times one stream's data, as `benchmarks.stations.shelf` measures it over four hours."""
STAY_FOR = 2
"""Tracks between connecting and hanging up, since every connect wastes part of a song."""
SPARE_TRACKS = 3
"""How many repeats and banned tracks a channel may hold before they count as stock."""
SAVER_THIN, SAVER_ENOUGH = 10, 18
"""Tracks on the whole shelf, below which the saver stays long, and above which it rests."""
SAVER_STAY_FOR, SAVER_LONG_STAY = 4, 10
"""Tracks for which the saver stays on a station: usually, and while the shelf is thin."""
SAVER_UNWANTED = 0.4
"""The saver leaves a channel whose demand is under this much of an unconnected one's."""
SAVER_RESERVE = 4
"""Whole tracks that are kept for Next, while a song that ends goes on to one still arriving."""
BACK_SECONDS = 15
"""For how long the saver goes on receiving a song that was skipped, in case of Back."""
BURST_SECONDS = 60
"""Presses of Next count toward a burst for this long."""
BURST_FROM, BURST_UNTIL = (1, 2, 3), (3, 6, 9)
"""Songs in hand at which a burst starts and ends, after one, two, and three or more presses."""


@dataclass(frozen=True, slots=True)
class Stock:
    channel: str
    demand: float
    """The share of choices that want this channel."""
    fresh: int
    """Whole and unheard, and neither banned nor heard lately."""
    held: int
    """Whole and unheard, the repeats included."""
    streams: int
    """Working connections."""
    has_songs: bool = True
    """False if all its stations are talk, of which a burst has no use for more."""

    @property
    def level(self) -> int:
        """The tracks that it counts as having."""
        return max(self.fresh, self.held - SPARE_TRACKS)

    @property
    def depth(self) -> int:
        """The tracks that it should have."""
        return 2 if self.demand < 0.03 else 3 + int(7 * self.demand)

    @property
    def urgency(self) -> float:
        return self.demand / (0.5 + self.level + 2 * self.streams)


@dataclass(frozen=True, slots=True)
class Allowance:
    """What the connections may use."""

    streams: int
    free: int
    """Bytes of the shelf that are not taken by tracks worth keeping."""
    total: int
    """The levels of all the channels together."""
    saver: bool
    paused: bool
    burst: bool = False
    """Every station that may be open is wanted."""

    def has_room(self, sizes: Sequence[float]) -> bool:
        """A listener with nothing to hear gets one stream, however small the shelf."""
        starved = not (self.total or self.paused)
        return sum(sizes) <= self.free or (starved and len(sizes) <= 1)


def is_burst(
    was: bool, presses: int, in_hand: Mapping[str, int], shares: Mapping[str, float]
) -> bool:
    """Whether the listener is about to run out of songs that Next can start from their beginning.
    A channel's songs count only up to its share, since they cannot stand in for another's."""
    if not presses:
        return False
    level = min(presses, len(BURST_FROM)) - 1
    songs = sum(
        min(in_hand.get(c, 0), ceil(share * BURST_UNTIL[-1])) for c, share in shares.items()
    )
    return songs < BURST_UNTIL[level] if was else songs <= BURST_FROM[level]


def wants_stream(stock: Stock, allowed: Allowance) -> bool:
    """Whether to open one more station of this channel."""
    if allowed.burst and stock.has_songs:
        return stock.level < stock.depth
    if allowed.saver and allowed.total >= SAVER_ENOUGH and (stock.level or stock.demand < 0.2):
        return False
    if stock.streams == 0:
        return stock.level <= stock.depth - STAY_FOR
    # A station sends 15 songs an hour and a listener uses 21, so a favourite needs several.
    keeps_up = stock.demand <= 0.35 * stock.streams
    return not keeps_up and stock.level + stock.streams <= stock.depth // 2


def may_abandon(arrived: float, usual: float, since_skip: float) -> bool:
    """Whether the saver should leave a song that was skipped while it arrived. Early in the song,
    the next whole one will begin sooner on some other station."""
    return since_skip > BACK_SECONDS and arrived < usual / 2


def may_hang_up(stock: Stock, allowed: Allowance, delivered: int, rival: float) -> bool:
    """Asked just as a connection has completed a track, its `delivered`-th. `rival` is the highest
    demand among the channels that have no connection."""
    full = stock.level + stock.streams - 1 >= stock.depth
    if allowed.burst and stock.has_songs:
        return stock.level >= stock.depth
    if not allowed.saver:
        return full
    if allowed.total >= SAVER_THIN:
        return full or (rival > 0 and delivered >= SAVER_STAY_FOR)
    # Moving on wastes half a song that a thin shelf cannot spare. But a listener kept on channels
    # that they skip would use it up faster than it can fill.
    unwanted = stock.demand < SAVER_UNWANTED * rival and delivered >= STAY_FOR
    return unwanted or (rival > 0 and delivered >= SAVER_LONG_STAY) or stock.held > SAVER_ENOUGH
