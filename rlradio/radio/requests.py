"""Plays what the listener asks for by name: a station, a channel, a song or an album."""

from dataclasses import dataclass

from rlradio.errors import RadioError
from rlradio.model import LIKED_CHANNEL, Station
from rlradio.radio.channel_writes import ChannelWrites, Reload
from rlradio.radio.current_play import CurrentPlay
from rlradio.radio.data_budget import DataBudget
from rlradio.radio.live import LiveListening
from rlradio.radio.notices import Notices
from rlradio.radio.profile import ListenerProfile
from rlradio.radio.sequencer import Sequencer
from rlradio.radio.steering import Steering
from rlradio.scheduler import Scheduler
from rlradio.shelf.supply import Supply
from rlradio.shelf.track import Track


@dataclass(frozen=True)
class Requests:
    """Has each request fetched, and started when it is there. It owns nothing."""

    _sequencer: Sequencer
    _steering: Steering
    _live: LiveListening
    _supply: Supply
    _profile: ListenerProfile
    _data: DataBudget
    _notices: Notices
    _channel_writes: ChannelWrites
    _scheduler: Scheduler
    _reload: Reload

    def tune(self, station: Station, channel: str) -> None:
        if station.is_folder:
            raise RadioError("Only a stream can be tuned by hand.")
        if self._data.is_capped(self._profile.settings):
            raise RadioError("Today's data is used up. Raise the daily cap to tune in.")
        self._live.tune(station, channel)
        self._sequencer.resume()

    def channel(self, channel: str) -> None:
        if not self._sequencer.next_of(channel, pressed=True):
            self._steering.wait_for(channel, self._scheduler.monotonic())
            self._reload()  # A channel at zero has not been read.

    def await_channel(self) -> list[float]:
        """Answers in how many seconds to look again."""
        steering = self._steering
        if not steering.channel or self._sequencer.next_of(steering.channel, pressed=False):
            return []
        if self._scheduler.monotonic() > steering.deadline:
            self._notices.set("track", "That channel has no new song just now.")
            steering.wait_for("", 0)
        return [0.1]

    def more_like(self, current: CurrentPlay | None) -> None:
        if current is None:
            raise RadioError("Nothing is playing.")
        self._steering.follow(current.track)

    def liked(self, key: str) -> None:
        self._supply.liked.request(key)
        if LIKED_CHANNEL in self._profile.channels:
            self._sequencer.play_requests()
        else:
            self._channel_writes.add_liked(then=self._sequencer.play_requests)

    def from_library(self, album: int, song: int) -> None:
        def shelved(first: Track | RadioError) -> None:
            self._notices.set("track", str(first) if isinstance(first, RadioError) else "")
            if isinstance(first, Track) and first.channel in self._profile.channels:
                self._sequencer.play_requests()
            elif isinstance(first, Track):  # Its slider is at zero.
                self._reload(then=self._sequencer.play_requests)

        self._supply.requests.request(album, song, self._profile.owner, shelved)
