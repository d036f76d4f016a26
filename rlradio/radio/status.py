"""What the radio shows of itself. A status never changes, so any thread may read it."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from pathlib import Path

from rlradio.model import Channel, Mark
from rlradio.radio.rules import Rules
from rlradio.settings import Settings
from rlradio.shelf.source import Activity
from rlradio.store.listeners import Listener


class RadioState(Enum):
    PLAYING = auto()
    WAITING = auto()
    """It will play as soon as it has a track."""
    NEEDS_SLIDERS = auto()
    """A study's session starts only after `ConfirmSliders`."""
    PAUSED = auto()
    NO_OUTPUT = auto()
    """Paused until the sound server is back."""
    CLOSED = auto()

    @property
    def is_paused(self) -> bool:
        return self in (RadioState.PAUSED, RadioState.NO_OUTPUT)


class State(StrEnum):
    """The `RadioState` as a listener sees it."""

    PLAYING = "playing"
    PAUSED = "paused"
    WAITING = "waiting"


class Situation(Enum):
    """Why nothing plays, or why there is little to choose from."""

    NORMAL = auto()
    NEEDS_SLIDERS = auto()
    TUNING = auto()
    NO_CHANNELS = auto()
    CAPPED = auto()
    CAPPED_AND_EMPTY = auto()
    OFFLINE = auto()
    """Every source fails, and there is nothing to play."""
    CONNECTING = auto()
    PREPARING = auto()
    FILLING = auto()


@dataclass(frozen=True, slots=True)
class NowPlaying:
    play_id: str
    track_id: str
    channel: Channel | None
    """None for a station that is being previewed."""
    station: str
    artist: str
    title: str
    album: str
    origin: str
    """As for `Mark`."""
    art: Path | None
    """Its cover, as a small JPEG or PNG file."""
    length_s: float | None
    """None until its end has arrived."""
    position_s: float
    at: float
    """When `position_s` was true, on the monotonic clock."""
    reason: str
    seekable_s: float
    """How far into it one can seek; 0 if not at all."""
    live: bool
    """A station is tuned, and plays uncut."""
    talk: bool
    """It is a talk station, heard as it is broadcast."""
    can_swap_names: bool
    """Its names come from the titles of a station in a channel."""
    stopgap: bool
    """It was skipped, and plays on only until there is something new."""
    liked: bool


@dataclass(frozen=True, slots=True)
class ChannelStatus:
    channel: Channel
    ready: int
    """Whole unheard tracks."""
    activity: Activity
    health: str
    """The activity, or the cause of its trouble, in plain words."""
    remote: bool
    """It has a station on the network."""
    stations: Mapping[int, str]
    """The health of each station, by id."""
    receiving: frozenset[int]
    """The ids of the stations that are sending now."""

    @property
    def in_trouble(self) -> bool:
        return self.activity in (Activity.FAILING, Activity.DEAD)

    @property
    def all_dead(self) -> bool:
        return self.activity is Activity.DEAD


@dataclass(frozen=True, slots=True)
class Status:
    radio_state: RadioState
    playing: NowPlaying | None
    sliders: Mapping[str, float]
    """The shares above zero."""
    channels: Mapping[str, ChannelStatus]
    """Of the channels above zero; the store has the rest."""
    situation: Situation
    summary: str
    """The situation in plain words. Often empty."""
    notices: Mapping[str, str]
    """Troubles in plain words, by the key that dismisses each."""
    can_go_back: bool
    steering: str
    """The name of the track that the next few will be like, or empty."""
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
    settings: Settings
    metered: bool | None
    """None until `SetMetered`."""
    saving_data: bool
    bytes_today: int
    unsaved_plays: int
    """Plays that no disk would take, and that quitting would lose."""
    log_revision: int
    """Grows whenever the log changes."""
    liked_revision: int
    """Grows whenever a liked song's audio has been kept."""
    setup_revision: int
    """Grows whenever channels or listeners may have changed."""

    @property
    def state(self) -> State:
        if self.radio_state.is_paused:
            return State.PAUSED
        return State.PLAYING if self.radio_state is RadioState.PLAYING else State.WAITING

    @property
    def offline(self) -> bool:
        return self.situation is Situation.OFFLINE

    @property
    def asks_for_sliders(self) -> bool:
        return self.situation is Situation.NEEDS_SLIDERS

    def position(self, now: float) -> float:
        """Seconds into the track at `now`, on the monotonic clock."""
        if self.playing is None:
            return 0.0
        running = now - self.playing.at if self.state is State.PLAYING else 0.0
        return min(self.playing.position_s + running, self.playing.length_s or float("inf"))
