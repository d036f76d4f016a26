"""The plain values that every layer shares."""

import math
import re
import string
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from rlradio.errors import RadioError
from rlradio.words import without_addresses

MAX_NAME = 200
FIRST_STATIONS = 8
"""How many stations a new genre gets."""
HIGHEST_KBPS = 200
"""Stations that send more are used less. Streams of 192 kbit/s often measure a little over."""
FEATURE_COUNT = 20
"""How many numbers, each from 0 to 1, describe the sound of a track."""


class Standing(StrEnum):
    """Who decides whether a station stays in its channel."""

    PINNED = "pinned"
    """The listener chose it, so it is never dropped."""
    AUTOMATIC = "automatic"
    REFUSED = "refused"
    """By the listener, for good."""
    DROPPED = "dropped"
    """By the radio, which may try it again."""


@dataclass(frozen=True, slots=True)
class Station:
    """One source of music: a stream with its mirrors, or a folder."""

    name: str
    mirrors: tuple[str, ...]
    """Addresses to try in turn, or the one absolute path of a folder or of a playlist."""
    encoding: str | None = None
    """Of its titles, where guessing gets them wrong."""
    id: int = 0
    """Given by the store."""
    logo: str = ""
    """The address of its picture, if the directory has one."""
    public_only: bool = False
    """A stranger wrote its addresses, so neither they nor `logo` may lead to a local network."""
    kbps: int = 0
    """The bit rate at which it is listed, or 0."""
    standing: Standing = Standing.PINNED
    talk: bool = False
    """The directory's tags say that it sends news or talk."""
    swap_names: bool | None = None
    """Whether the listener has said that its artists and titles are the other way round."""
    shuffle: bool = False
    """The agent chooses across a folder. Otherwise it plays in order."""
    genre: str = ""
    """A shuffled folder plays only the songs whose genre has this `spelling_key`."""

    @property
    def is_folder(self) -> bool:
        return "://" not in self.mirrors[0]


@dataclass(frozen=True, slots=True)
class Channel:
    id: str
    """Kept through any renaming. It is opaque, but for the default channels and a study's."""
    name: str
    stations: tuple[Station, ...] = ()
    talk: bool = False
    """Speech is wanted here, so nothing is dropped for being speech."""
    tag: str = ""
    """Its genre's tag in the directory. A channel that has one finds its own stations."""
    colour: int = 0
    """An index into the window's palette."""
    left_out: tuple[Station, ...] = ()
    """Those that were refused or dropped, which are not among `stations`."""

    @property
    def sources(self) -> tuple[Station, ...]:
        """Its stations, and for the channel of liked songs the one that stands for them."""
        return (*self.stations, LIKED_STATION) if self.id == LIKED_CHANNEL else self.stations


LIKED_CHANNEL = "_liked"
"""The id of the channel of liked songs. No name gives it."""
LIKED_STATION = Station("Your liked songs", ("",), id=-1)
"""Stands for their source. It is in no channel, and is never stored."""


class EndReason(StrEnum):
    FINISHED = "finished"
    SKIPPED = "skipped"
    UNDONE = "undone"
    BACK = "back"
    BANNED = "banned"
    TUNED = "tuned"
    REMOVED = "removed"
    SWITCHED = "switched"
    REPLACED = "replaced"
    NOT_MUSIC = "not_music"
    STALLED = "stalled"
    ERROR = "error"
    QUIT = "quit"


@dataclass(frozen=True, slots=True)
class Alternative:
    """A track that the agent was offered, and its chance of being drawn."""

    channel: str
    probability: float
    artist: str = ""
    title: str = ""
    features: tuple[float, ...] | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Play:
    """One row of the log. Channels are named by id everywhere but in `channel`."""

    play_id: str
    listener: str
    session: str
    started_at: datetime
    """In UTC."""
    agent: str
    channel: str
    channel_id: str
    artist: str = ""
    title: str = ""
    length_s: float
    listened_s: float
    fraction: float
    end_reason: str
    reward: int | None
    """None where the play was no verdict."""
    probability: float | None
    """None where no agent chose: a replay, tuning by hand, the next movement of a work."""
    state: tuple[tuple[str, int], ...] = ()
    """Channel and listen level of the session's last two verdicts, the latest first."""
    sliders: Mapping[str, float] = field(default_factory=dict)
    """The shares above zero at the time of the choice. They sum to 1."""
    alternatives: tuple[Alternative, ...] = ()
    chosen: int | None = None
    """The index of this track among `alternatives`."""
    agent_version: str = ""
    freedom: float | None = None
    utc_offset: int = 0
    """Minutes by which the listener's clock was ahead of UTC."""
    track_id: str = ""
    features: tuple[float, ...] | None = None
    interacted: bool = False
    joined_midway: bool = False
    length_estimated: bool = False
    phase: str = ""
    station_id: str = ""
    """Opaque: it says nothing of the station's name or address."""
    liked: bool | None = None
    """Whether the track was liked when the play ended."""
    pauses: int | None = None
    seeks: int | None = None
    """These three are None in plays that version 0.1.0 logged."""


class Lesson(NamedTuple):
    """The fields of a `Play` that an agent learns from, which are much quicker to read."""

    sliders: Mapping[str, float]
    features: tuple[float, ...] | None
    session: str
    channel_id: str
    station_id: str
    artist: str
    title: str
    fraction: float
    listened_s: float
    interacted: bool
    reward: int | None


class MarkKind(StrEnum):
    LIKE = "like"
    BAN_TRACK = "ban_track"
    BAN_ARTIST = "ban_artist"


@dataclass(frozen=True, slots=True)
class Mark:
    kind: MarkKind
    artist: str
    title: str = ""
    origin: str = ""
    """Where a file lies whose names do not tell it from others, such as `Track 01.mp3`."""

    @property
    def key(self) -> str:
        """What it applies to. Empty where the station gave no name to go by."""
        if self.kind is MarkKind.BAN_ARTIST:
            return fold(self.artist)
        key = track_key(self.artist, self.title)
        return f"{key}|{self.origin}" if key and self.origin else key


_PUNCTUATION: dict[int, str | None] = {
    **dict.fromkeys([*map(ord, string.punctuation), *range(0x2010, 0x2028)], " "),
    **dict.fromkeys(map(ord, "'’`")),
}


@lru_cache(maxsize=64)  # Making the keys of one track folds its artist several times.
def fold(text: str) -> str:
    """Text reduced to its words, so that two spellings of one name compare equal."""
    if not text.isascii():
        # Only Latin accents go: in many other scripts the marks tell words apart.
        text = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    if not text.replace(" ", "").isalnum():
        return " ".join(text.translate(_PUNCTUATION).split()).casefold() or text.strip()
    return " ".join(text.split()).casefold()


def track_key(artist: str, title: str) -> str:
    """The same for a song whichever station spells it. Empty for an untitled track."""
    return f"{fold(artist)}|{fold(title)}" if title else ""


def channel_id(name: str) -> str:
    """For channels that RLradio or a study names, and never for those that a listener adds."""
    return fold(name).replace(" ", "-")


def checked_name(name: str, of: str) -> str:
    """The name of a channel, listener or mix, on one line."""
    name = " ".join(without_addresses(name).encode(errors="replace").decode().split())
    if not 0 < len(name) <= MAX_NAME:
        raise RadioError(f"A {of} needs a name of 1 to {MAX_NAME} characters.")
    return name


def shares(sliders: Mapping[str, float]) -> dict[str, float]:
    """The sliders above zero, scaled to sum to 1."""
    raised = {channel: float(value) for channel, value in sliders.items() if value}
    for channel, value in raised.items():
        if not 0 < value < math.inf:
            raise RadioError(f"The slider of {channel} is {value}; it must be zero or more.")
    total = math.fsum(raised.values())
    return {channel: raised[channel] / total for channel in sorted(raised)}
