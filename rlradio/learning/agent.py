"""What every agent is offered, answers, and must be able to do."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from rlradio.model import shares

DEFAULT_FREEDOM = 0.7


@dataclass(frozen=True, slots=True)
class Candidate:
    channel: str
    artist: str = ""
    title: str = ""
    features: tuple[float, ...] | None = None
    channel_name: str = ""
    """What to call the channel in a reason, if not `channel`."""
    station: str = ""
    """An opaque id of the station that sent the track, if it is known."""

    @property
    def label(self) -> str:
        return self.channel_name or self.channel


@dataclass(frozen=True, slots=True)
class Choice:
    index: int
    probabilities: Sequence[float]
    """The true chance of each candidate."""
    reason: str = ""


@dataclass(frozen=True, slots=True)
class Appeal:
    """How much the listener hears of a channel's or station's tracks, with a 90% interval."""

    mean: float
    low: float
    high: float


class ArtistAppeal(NamedTuple):
    """How an artist has done, here and in imported history."""

    name: str
    plays: int
    heard: float
    """The mean fraction heard."""
    lift: float
    """`heard` less the listener's mean, shrunk toward 0 where the plays are few. From -1 to 1."""


class Agent(ABC):
    """Chooses what plays next, and learns from how much of it is heard.

    Choosing changes nothing but the random generator, so what an agent has learned depends only
    on the log, and can be rebuilt from it.
    """

    name = ""
    version = "1"
    """Changes whenever old snapshots stop being valid."""
    chooses_tracks = False
    """If false, the radio offers only the first track of each channel."""
    notice = ""
    """Something that the listener should be told about this agent."""

    def __init__(self) -> None:
        self.sliders: dict[str, float] = {}
        """The shares above zero. They sum to 1."""
        self._given: dict[str, float] = {}
        self.freedom = DEFAULT_FREEDOM
        """From 0, follow the sliders, to 1, adapt freely. It bears on choosing alone."""

    def begin_session(self, sliders: Mapping[str, float]) -> None:
        self.set_sliders(sliders)

    def set_sliders(self, sliders: Mapping[str, float]) -> None:
        """Move the sliders within a session. Setting the same shares again changes nothing."""
        if sliders != self._given:
            before, self.sliders, self._given = self.sliders, shares(sliders), dict(sliders)
            if self.sliders != before:
                self.sliders_moved(before)

    def sliders_moved(self, before: Mapping[str, float]) -> None:  # noqa: B027
        """Called when `self.sliders` has changed."""

    @abstractmethod
    def choose(self, candidates: Sequence[Candidate]) -> Choice:
        """Draw one candidate. Those of one channel come oldest first."""

    @abstractmethod
    def observe(
        self,
        candidate: Candidate,
        fraction: float,
        *,
        seconds: float | None = None,
        interacted: bool | None = None,
    ) -> None:
        """Learn from a verdict: the fraction and the seconds heard, and whether anything was
        touched meanwhile (by default, whether the track was cut short)."""

    def pass_over(self) -> None:  # noqa: B027
        """A track played and gave no verdict, so "the last one" is no longer the last judged."""

    def remember(self, artist: str, title: str, fraction: float) -> None:  # noqa: B027
        """Learn from a play in another player, which has no channel and no session."""

    def set_likes(self, likes: Collection[tuple[str, str]]) -> None:  # noqa: B027
        """Replace the liked artist and title pairs. They bear on choosing alone."""

    def appeal(self) -> dict[str, Appeal]:
        """The lasting appeal of each channel, if this agent keeps one."""
        return {}

    def station_appeal(self) -> dict[str, Appeal]:
        """The same for each `Candidate.station` that has had a verdict."""
        return {}

    def artist_appeal(self) -> dict[str, ArtistAppeal]:
        """The artists that this agent remembers, by `fold` of each name that `artists_of` gives.
        Likes are not counted."""
        return {}

    def snapshot(self) -> dict[str, Any] | None:
        """All that was learned, as JSON data; or None, to be rebuilt from the log each time."""
        return None

    def restore(self, snapshot: dict[str, Any]) -> None:  # noqa: B027
        """Make a fresh agent what it was at `snapshot`."""
