"""The radio: commands in, events out, and in between choose, play, observe and log.

Every method runs on the scheduler's thread. Once the radio is made, and until it closes, none
waits for a drive, the network or the sound server.
"""

import logging
from collections.abc import Callable
from functools import partial
from typing import Any

from rlradio.artists import mark_for, song_key
from rlradio.errors import RadioClosed, RadioError
from rlradio.learning.host import AgentHost
from rlradio.model import LIKED_CHANNEL, EndReason, Mark, MarkKind
from rlradio.paths import Paths
from rlradio.playback.player import Output, Player
from rlradio.radio import commands
from rlradio.radio.channel_writes import ChannelWrites
from rlradio.radio.commands import Command, Query
from rlradio.radio.data_budget import DataBudget
from rlradio.radio.events import Event, StatusChanged, TrackStarted
from rlradio.radio.learner import Learner, MakeAgent
from rlradio.radio.live import LiveListening
from rlradio.radio.notices import Notices
from rlradio.radio.permissions import check_allowed
from rlradio.radio.playback import Playback
from rlradio.radio.profile import ListenerProfile
from rlradio.radio.recorder import Recorder
from rlradio.radio.reports import Reports
from rlradio.radio.requests import Requests
from rlradio.radio.rules import Rules
from rlradio.radio.selector import TrackSelector
from rlradio.radio.sequencer import Sequencer
from rlradio.radio.session import Session
from rlradio.radio.status import RadioState
from rlradio.radio.steering import Steering
from rlradio.radio.updates import Updates
from rlradio.scheduler import Scheduler
from rlradio.shelf.backends import Backends
from rlradio.shelf.shelf import Shelf
from rlradio.shelf.source import Demand
from rlradio.shelf.supply import Supply
from rlradio.shelf.track import Track
from rlradio.store import Store
from rlradio.store.write_queue import WriteQueue

UPKEEP_SECONDS = 120

log = logging.getLogger(__name__)


class Radio:
    """Makes the parts, gives each command to the one that owns its state, and reports."""

    def __init__(
        self,
        paths: Paths,
        store: Store,
        player: Player,
        scheduler: Scheduler,
        *,
        rules: Rules,
        on_event: Callable[[Event], None],
        backends: Backends | None = None,
        make_agent: MakeAgent | None = None,
        asks_for_sliders: bool = False,
        guest: bool = False,
    ) -> None:
        """With `asks_for_sliders`, each session waits for `ConfirmSliders`."""
        backends, make_agent = backends or Backends(), make_agent or rules.make_agent
        if rules.agent:  # An agent that was asked for by name fails now, or not at all.
            AgentHost(partial(make_agent, rules.agent, 0))
        self._store, self._player, self._scheduler, self._rules = store, player, scheduler, rules
        self._on_event = on_event
        steps = (lambda: self._recorder.review(), self._keep_playing, self._refill)
        self._updates = Updates(scheduler, steps, self._failed, self._publish)
        self._changed = self._updates.request
        self._upkeep_due = scheduler.later(UPKEEP_SECONDS, self._upkeep)

        notices = self._notices = Notices(self._changed)
        writes = self._writes = WriteQueue(store, scheduler, partial(notices.set, "store"))
        shelf = self._shelf = Shelf(
            paths.shelf, scheduler, backends.measure, self._track_changed, self._track_renamed
        )
        notices.set("shelf", shelf.trouble)
        profile = self._profile = ListenerProfile(
            paths.settings,
            store,
            writes,
            scheduler,
            notices,
            guest=guest,
            all_channels=rules.explore_all,
            also={track.channel for track in shelf},
        )
        channels = self._channel_writes = ChannelWrites(store.channels, writes, self._reload)
        supply = self._supply = Supply(
            shelf,
            scheduler,
            backends,
            channels.set_place,
            channels.set_name,
            self._changed,
            appeals=lambda: self._learner.station_appeal(),
            known_songs=store.history.known_songs,
            paths=paths,
            folder_channels=store.channels.with_folders,
            change_stations=None if rules.phase else channels.replace_stations,
            on_liked_trouble=None if rules.phase else partial(notices.set, "liked"),
        )
        connections = supply.connections
        self._live = LiveListening(shelf, connections, notices)
        self._data = DataBudget(store.usage, writes, scheduler, lambda: connections.received_bytes)
        session, self._steering = Session(scheduler), Steering()
        learner = Learner(store, writes, scheduler, notices, rules, make_agent, self._changed)
        self._learner: Learner = learner
        self._recorder: Recorder = Recorder(shelf, profile, learner, session, rules.phase, on_event)
        self._playback = Playback(
            player,
            scheduler,
            usual_loudness=supply.notes.usual_loudness,
            on_end=lambda end: self._sequencer.move_on(end),
            on_output=self._output_changed,
            on_sleep=self._fell_asleep,
        )
        self._sequencer: Sequencer = Sequencer(
            self._playback,
            TrackSelector(shelf, profile, learner, session, scheduler, rules),
            self._recorder,
            self._live,
            session,
            shelf,
            supply,
            notices,
            self._steering,
            is_saving_data=lambda: self._data.is_saving(profile.settings),
            asks_for_sliders=asks_for_sliders,
            on_switch=self._switched,
        )
        self._requests = Requests(
            self._sequencer,
            self._steering,
            self._live,
            supply,
            profile,
            self._data,
            notices,
            channels,
            scheduler,
            self._reload,
        )
        self._reports = Reports(
            self._sequencer,
            self._playback,
            self._live,
            self._steering,
            shelf,
            supply,
            profile,
            learner,
            self._data,
            writes,
            notices,
            player,
            scheduler,
            rules,
        )
        self._use_profile()
        self._offer_liked()
        supply.library.tidy()

    def handle(self, command: Command) -> Any:
        """Carry out a command and give its answer, if it has one."""
        if self._sequencer.state is RadioState.CLOSED:
            raise RadioClosed
        if isinstance(command, Query):
            return self._reports.answer(command)
        check_allowed(command, self._rules)
        if isinstance(command, commands.Interaction):
            self._playback.note_interaction()
        self._changed()
        sequencer, requests = self._sequencer, self._requests
        match command:
            case commands.Next(""):
                self._supply.note_press()
                sequencer.next()
            case commands.Next(channel):
                requests.channel(channel)
            case commands.MoreLikeThis():
                requests.more_like(self._playback.current)
            case commands.PlayLiked(key):
                requests.liked(key)
            case commands.PlaySong(song):
                requests.from_library(0, song)
            case commands.PlayAlbum(album, song):
                requests.from_library(album, song)
            case commands.Back():
                sequencer.back()
            case commands.Pause():
                sequencer.pause()
            case commands.Resume():
                sequencer.resume()
            case commands.TogglePause():
                (sequencer.resume if sequencer.state.is_paused else sequencer.pause)()
            case commands.Seek(seconds):
                self._playback.seek(seconds)
            case commands.Replay(track_id):
                sequencer.replay(track_id)
            case commands.RescanLibrary():
                self._supply.library.rescan()
            case commands.Tune(station, channel):
                requests.tune(station, channel)
            case commands.SetMix(weights):
                self._profile.set_sliders(weights)
                if not self._profile.sliders.keys() <= self._profile.channels.keys():
                    self._reload()
            case commands.ConfirmSliders():
                sequencer.begin_session()
            case commands.ChangeSettings(changes):
                self._profile.change_settings(changes)
                self._use_profile()
            case commands.SetMuted(muted):
                self._playback.set_muted(muted)
            case commands.SetSleepTimer(seconds):
                self._playback.set_sleep_timer(seconds)
            case commands.SetMetered(metered):
                self._data.metered = metered
            case commands.SetGuest(guest):
                self._reload(guest)
            case commands.SetMark(kind, artist, title, on, origin):
                self._mark(Mark(MarkKind(kind), artist, title, origin), on)
            case commands.MarkPlaying(kind):
                if (playing := self._reports.now_playing()) is None:
                    raise RadioError("Nothing is playing.")
                mark = Mark(MarkKind(kind), playing.artist, playing.title, playing.origin)
                mark = self._mark(mark, on=True)
                return mark.artist, mark.title
            case commands.SwapNames(station_id):
                return self._swap_names(station_id)
            case commands.SetNotice(key, text):
                self._notices.set(key, text)
            case commands.Save():
                pass  # Every change is queued as it is made, and `when_stored` waits for them.
            case commands.Reload():
                self._reload()
            case commands.Relearn():
                self._learner.relearn()
            case _:
                raise RadioError(f"The radio has no command {type(command).__name__}.")
        return None

    def when_stored(self, call: Callable[[], object]) -> None:
        """Call back once the status shows the commands so far, and their writes were tried."""

        def stored(_: object) -> None:
            self._updates.catch_up()
            call()

        self._writes.after(lambda: None, stored)

    def close(self) -> None:
        """Everything is stored by the time it returns, or it says what was lost."""
        self._sequencer.close()
        self._updates.close()
        self._upkeep_due.cancel()
        self._playback.set_sleep_timer(None)
        self._learner.close()
        self._supply.close()
        self._data.save()
        self._writes.close()

    # Commands

    def _swap_names(self, station: int) -> str:
        track = self._playback.current and self._playback.current.track
        if not station:
            if not (track and track.station and track.text):
                raise RadioError("What is playing was not named by the station of a channel.")
            station = track.station
        self._channel_writes.swap_names(station, learned=self._supply.renamer.is_swapped(station))
        names = {s.id: s.name for c in self._profile.channels.values() for s in c.stations}
        return names.get(station, "")

    def _mark(self, mark: Mark, on: bool) -> Mark:
        mark = mark_for(mark) if on else mark
        self._profile.set_mark(mark, on)
        track = self._playback.current and self._playback.current.track
        if track and not track.traits.live and self._profile.filter.is_banned(track):
            self._sequencer.move_on(EndReason.BANNED)
        self._offer_liked()
        return mark

    def _offer_liked(self) -> None:
        """Liked is a channel once something is liked."""
        profile = self._profile
        is_due = profile.owner and not self._rules.phase and LIKED_CHANNEL not in profile.channels
        if is_due and profile.filter.liked_artists:
            self._channel_writes.add_liked()

    def _reload(self, guest: bool | None = None, then: Callable[[], None] | None = None) -> None:
        sliders = self._profile.sliders

        def loaded() -> None:
            if self._sequencer.state is RadioState.CLOSED:
                return
            channels, current = self._profile.channels, self._playback.current
            self._use_profile()
            if self._profile.sliders != sliders:
                self._playback.note_interaction()
            if self._live.channel and self._live.channel not in channels:
                self._live.stop()
            if current and current.track.channel and current.track.channel not in channels:
                self._sequencer.move_on(EndReason.REMOVED)
            self._supply.library.tidy()
            if then:
                then()

        in_hand = {self._live.channel, self._steering.channel, *(t.channel for t in self._shelf)}
        leave = self._sequencer.end_session
        self._profile.reload(in_hand, guest=guest, on_leave=leave, on_loaded=loaded)

    def _use_profile(self) -> None:
        profile, settings = self._profile, self._profile.settings
        self._learner.serve(self._profile.owner, self._rules.agent or settings.agent)
        self._supply.set_channels(profile.channels.values(), settings, profile.places)
        self._playback.use_settings(settings)
        self._changed()

    # What the parts report

    def _switched(self) -> None:
        self._scheduler.post(self._note_demand)
        self._changed()
        if playing := self._reports.now_playing():
            self._on_event(TrackStarted(playing))

    def _note_demand(self) -> None:
        sliders = self._profile.sliders
        self._supply.note_chances(self._learner.chances(sliders), sliders)

    def _fell_asleep(self) -> None:
        self._sequencer.pause()
        self._changed()

    def _output_changed(self, output: Output) -> None:
        if output.lost:
            self._sequencer.lose_output(for_good=output.unplugged)
        else:
            self._profile.change_settings({"volume": output.volume})
            self._playback.use_settings(self._profile.settings)
        self._changed()

    def _track_changed(self, track: Track | None) -> None:
        if track and self._playback.current and self._playback.current.track is track:
            if track.not_music and not track.traits.live:
                self._sequencer.move_on(EndReason.NOT_MUSIC)
            else:
                self._playback.adjust()
        self._changed()

    def _track_renamed(self, track: Track, artist: str, title: str) -> None:
        """Likes and bans go by name, so those made under the wrong one must follow."""
        if track.key and (track.reached is not None or self._shelf.is_in_use(track)):
            # A part of a song cannot replace the whole one that is kept under the old name.
            keep_like = not track.has_start and self._supply.liked.has(song_key(artist, title))
            self._profile.rename_song((artist, title), (track.artist, track.title), keep_like)

    def _upkeep(self) -> None:
        self._upkeep_due = self._scheduler.later(UPKEEP_SECONDS, self._upkeep)
        if self._data.save():
            self._supply.notes.save()
        self._writes.after(self._store.database.finish_erasing, lambda _: None)

    # Updating

    def _failed(self, error: Exception) -> None:
        if self._notices.set("fault", f"Something went wrong ({error})."):
            log.error("An update failed", exc_info=error)

    def _publish(self) -> None:
        self._on_event(StatusChanged(self._reports.status()))

    def _keep_playing(self) -> list[float]:
        if self._sequencer.state is RadioState.NO_OUTPUT and self._player.output_is_back():
            self._sequencer.resume()
        self._live.check(capped=self._data.is_capped(self._profile.settings))
        return [*self._requests.await_channel(), *self._sequencer.keep_playing()]

    def _refill(self) -> list[float]:
        profile, current = self._profile, self._playback.current
        capped = self._data.is_capped(profile.settings)
        asked_for = {self._steering.channel} & profile.channels.keys()
        return self._supply.refill(
            Demand(
                shares=self._supply.shares([*profile.playable, *asked_for], profile.sliders),
                filter=profile.filter,
                saver=self._data.is_saving(profile.settings),
                capped=capped,
                offline=capped or self._data.metered is None,
                paused=self._sequencer.state.is_paused,
                playing=current.track if current else None,
                position=current.position if current else 0,
                listener=self._profile.owner,
                artist_lifts=self._learner.artist_lifts,
                model=self._steering.model,
            )
        )
