"""Answers the queries, the status among them."""

from dataclasses import dataclass
from typing import Any

from rlradio.errors import RadioError
from rlradio.playback.player import Player
from rlradio.radio import commands, describe
from rlradio.radio.commands import Query
from rlradio.radio.data_budget import DataBudget
from rlradio.radio.learner import Learner
from rlradio.radio.live import LiveListening
from rlradio.radio.notices import Notices
from rlradio.radio.playback import Playback
from rlradio.radio.profile import ListenerProfile
from rlradio.radio.rules import Rules
from rlradio.radio.sequencer import Sequencer
from rlradio.radio.status import NowPlaying, Status
from rlradio.radio.steering import Steering
from rlradio.scheduler import Scheduler
from rlradio.shelf.shelf import Shelf
from rlradio.shelf.supply import Supply
from rlradio.store.write_queue import WriteQueue
from rlradio.words import track_name


@dataclass(frozen=True)
class Reports:
    """Reads the radio's parts, and owns nothing."""

    _sequencer: Sequencer
    _playback: Playback
    _live: LiveListening
    _steering: Steering
    _shelf: Shelf
    _supply: Supply
    _profile: ListenerProfile
    _learner: Learner
    _data: DataBudget
    _writes: WriteQueue
    _notices: Notices
    _player: Player
    _scheduler: Scheduler
    _rules: Rules

    def answer(self, query: Query) -> Any:
        match query:
            case commands.GetStatus():
                return self.status()
            case commands.GetAppeal():
                return self._learner.appeal()
            case commands.GetArtists():
                return self._learner.host.artist_appeal()
            case commands.GetStations():
                judge = self._supply.judge
                return [each for c in self._profile.channels.values() for each in judge.reports(c)]
            case commands.GetWelcome():
                channels, sliders = self._profile.channels, self._profile.sliders
                kbps = self._supply.judge.usual_kbps
                return describe.welcome(
                    sum(s * kbps(channels[c]) for c, s in sliders.items() if c in channels)
                )
            case commands.GetDevices():
                return self._player.devices()
        raise RadioError(f"The radio has no query {type(query).__name__}.")

    def now_playing(self) -> NowPlaying | None:
        if (play := self._playback.current) is None:
            return None
        channel, now = self._profile.channels.get(play.track.channel), self._scheduler.monotonic()
        return describe.now_playing(play, channel, self._profile.filter, self._rules, now)

    def status(self) -> Status:
        profile, rules, live, data = self._profile, self._rules, self._live, self._data
        self._playback.catch_up()
        self._shelf.refresh()
        raised = (each for each in profile.channels.values() if each.id in profile.sliders)
        health, playing = self._supply.health(), self.now_playing()
        channels = describe.channel_statuses(
            raised, self._shelf, profile.filter, health, self._supply.searches()
        )
        situation = describe.situation(
            self._sequencer.state,
            channels,
            has_track=playing is not None,
            live_is_receiving=live.is_receiving if live.station else None,
            capped=data.is_capped(profile.settings),
        )
        model = self._steering.model
        heard = (t for t in self._shelf if t.reached is not None and t.is_whole)
        return Status(
            radio_state=self._sequencer.state,
            playing=playing,
            sliders=profile.sliders,
            channels=channels,
            situation=situation,
            summary=describe.SUMMARIES[situation].format(
                station=live.station and live.station.name
            ),
            notices=self._notices.shown,
            can_go_back=rules.back and self._sequencer.can_go_back,
            steering=track_name(model.artist, model.title) or "this one" if model else "",
            muted=self._playback.muted,
            sleep_at=self._playback.sleep_at,
            listener=profile.listener,
            guest=profile.guest,
            marks=profile.marks,
            replayable=frozenset(track.id for track in heard if rules.track_choice),
            agent="" if rules.blind else self._learner.host.name,
            rules=rules,
            settings=profile.settings,
            metered=data.metered,
            saving_data=data.is_saving(profile.settings),
            bytes_today=data.bytes_today,
            unsaved_plays=self._writes.unsaved_plays if self._writes.is_behind else 0,
            log_revision=self._learner.revision,
            liked_revision=self._supply.liked.revision,
            setup_revision=profile.revision,
        )
