"""What the radio shows of itself. A status never changes, so any thread may read it."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from rlradio.model import Channel, Mark
from rlradio.radio.rules import Rules
from rlradio.settings import Settings
from rlradio.store.listeners import Listener

DOWNLOAD_NOTICE = (
    "RLradio downloads songs ahead from each channel above zero, so that Next is instant: about "
    "150 MB an hour, and more while the shelf first fills. Nothing about your listening leaves "
    "this computer."
)


class State(StrEnum):
    PLAYING = "playing"
    PAUSED = "paused"
    WAITING = "waiting"


@dataclass(frozen=True, slots=True)
class NowPlaying:
    play_id: str
    track_id: str
    channel: Channel | None
    """None for a station that is being previewed."""
    station: str
    artist: str
    title: str
    length_s: float | None
    """None until its end has arrived."""
    position_s: float
    at: float
    """When `position_s` was true, on the monotonic clock."""
    reason: str
    seekable_s: float
    """How far into it one can seek; 0 if not at all."""
    by_hand: bool
    liked: bool


@dataclass(frozen=True, slots=True)
class ChannelStatus:
    channel: Channel
    ready: int
    """Whole unheard tracks."""
    health: str
    """In plain words, for its row."""
    in_trouble: bool
    all_dead: bool
    stations: Mapping[int, str]
    """The health of each station, by id."""


@dataclass(frozen=True, slots=True)
class Status:
    state: State
    playing: NowPlaying | None
    sliders: Mapping[str, float]
    """The shares above zero."""
    channels: Mapping[str, ChannelStatus]
    """Of the channels above zero; the store has the rest."""
    summary: str
    """Why nothing plays, or that the shelf is filling. Often empty."""
    offline: bool
    """No station can be reached and there is nothing to play."""
    notices: Mapping[str, str]
    """Troubles in plain words, by the key that dismisses each."""
    can_go_back: bool
    muted: bool
    sleep_at: float | None
    """When the sleep timer ends, on the monotonic clock."""
    listener: Listener
    guest: bool
    marks: frozenset[Mark]
    replayable: frozenset[str]
    """The ids of heard tracks that are still on the shelf."""
    agent: str
    """Empty in a blind study."""
    rules: Rules
    asks_for_sliders: bool
    """A study's session starts only after `confirm_sliders`."""
    settings: Settings
    saving_data: bool
    bytes_today: int
    log_revision: int
    """Grows whenever the log changes."""
    setup_revision: int
    """Grows whenever channels or listeners may have changed."""

    def position(self, now: float) -> float:
        """Seconds into the track at `now`, on the monotonic clock."""
        if self.playing is None:
            return 0.0
        running = now - self.playing.at if self.state is State.PLAYING else 0.0
        return min(self.playing.position_s + running, self.playing.length_s or float("inf"))
