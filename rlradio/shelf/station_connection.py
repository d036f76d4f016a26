"""How the connection to one station stands."""

from dataclasses import dataclass

from rlradio.model import Station
from rlradio.sources.reception import Health, Receiver, Recording

WITHOUT_TRACK_SECONDS = 3600
"""A station that sends this much with no new track, for any cause, is closed during a pause."""
TALK_SECONDS = 600
"""The same for a talk station. Until then it may yet prove to be music."""
TRACK_BYTES = 8_000_000
"""The least room to keep for the track that a station is sending."""


@dataclass(eq=False)
class StationConnection:
    """Owns how one station has been doing, whether or not it is open."""

    channel: str
    station: Station
    keeps_talk: bool = False
    is_talk: bool = False
    """It is a talk station, which is played live and never stocked."""
    receiver: Receiver | None = None
    trouble: Health | None = None
    """Its last failure, until it is heard from again."""
    receiving: bool = False
    is_public: bool = True
    """It answered from the internet, not from the local network."""
    found_down: bool = False
    """Since it was opened, it has kept failing while other stations were received."""
    is_extra: bool = False
    """It was opened for a burst or to see whether it is back, not for its channel's stock."""
    changed_at: float = float("-inf")
    heard_at: float = float("-inf")
    """When its receiver last reported anything."""
    rests_until: float = float("-inf")
    delivered: int = 0
    """Whole tracks since it was opened."""
    junk_seconds: float = 0.0
    """Of talk, ads and repeats since its last new song."""
    seconds_without_track: float = 0.0
    """Those, and the seconds of fragments too."""
    waste: str = ""
    """What the last of those was, in plain words."""
    at_boundary: bool = False
    """A track has just ended, so hanging up now wastes nothing."""
    arriving: Recording | None = None
    largest: float = 0.0
    """The bytes of its largest recent piece."""

    @property
    def works(self) -> bool:
        return self.receiver is not None and self.trouble is None

    @property
    def wants_speech(self) -> bool:
        return self.keeps_talk or self.is_talk

    @property
    def yields_nothing(self) -> bool:
        """For the shelf, so that it is not worth its data during a pause."""
        return self.seconds_without_track > (
            TALK_SECONDS if self.is_talk else WITHOUT_TRACK_SECONDS
        )

    @property
    def arrived(self) -> int:
        return self.arriving.size if self.arriving else 0

    @property
    def room_needed(self) -> float:
        """The room to keep for it on the shelf."""
        return max(TRACK_BYTES, 1.5 * self.largest, 1.5 * self.arrived)

    def count_delivery(self) -> None:
        self.delivered, self.at_boundary = self.delivered + 1, True

    def count_new_song(self) -> None:
        self.junk_seconds = self.seconds_without_track = 0

    def count_piece(self, seconds: float, what: str, *, useless: bool, ended: bool = False) -> None:
        """It sent something that is no new song. `ended` if that has just run to its end."""
        self.waste = what if useless or not self.junk_seconds else self.waste
        self.junk_seconds += seconds if useless else 0
        self.seconds_without_track += seconds
        self.at_boundary |= ended
