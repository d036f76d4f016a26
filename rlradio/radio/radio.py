"""The radio: commands in, events out, and in between choose, play, observe and log.

Every method runs on the scheduler's thread. Once the radio is made, and until it closes, none
waits for a drive, the network or the sound server.
"""

import logging
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from rlradio.artists import artists_of
from rlradio.errors import RadioError
from rlradio.learning.host import AgentHost
from rlradio.model import LIKED_CHANNEL, Channel, EndReason, Mark, MarkKind, Station
from rlradio.paths import Paths
from rlradio.playback.player import Output, Player
from rlradio.radio import commands, describe
from rlradio.radio.commands import Command, Query
from rlradio.radio.data_budget import DataBudget
from rlradio.radio.events import Event, StatusChanged, TrackStarted
from rlradio.radio.learner import Learner, MakeAgent
from rlradio.radio.live import LiveListening
from rlradio.radio.notices import Notices
from rlradio.radio.playback import Playback
from rlradio.radio.profile import ListenerProfile
from rlradio.radio.recorder import Recorder
from rlradio.radio.rules import Rules
from rlradio.radio.selector import TrackSelector
from rlradio.radio.sequencer import Sequencer
from rlradio.radio.session import Session
from rlradio.radio.status import NowPlaying, RadioState, Status
from rlradio.radio.steering import Steering
from rlradio.scheduler import Scheduler, Timer
from rlradio.shelf.backends import Backends
from rlradio.shelf.shelf import Shelf
from rlradio.shelf.source import Demand
from rlradio.shelf.supply import Supply
from rlradio.shelf.track import Track
from rlradio.store import Store
from rlradio.store.write_queue import WriteQueue
from rlradio.words import track_name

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
        self._update_due: Timer | None = None
        self._upkeep_due = scheduler.later(UPKEEP_SECONDS, self._upkeep)

        notices = self._notices = Notices(self._changed)
        writes = self._writes = WriteQueue(store, scheduler, partial(notices.set, "store"))
        shelf = self._shelf = Shelf(paths.shelf, scheduler, backends.measure, self._track_changed)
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
        supply = self._supply = Supply(
            shelf,
            scheduler,
            backends,
            self._save_place,
            self._save_name,
            self._changed,
            appeals=lambda: self._learner.station_appeal(),
            known_songs=store.history.known_songs,
            paths=paths,
            folder_channels=store.channels.with_folders,
            change_stations=None if rules.phase else self._save_stations,
            on_liked_trouble=None if rules.phase else partial(notices.set, "liked"),
        )
        connections = supply.connections
        self._live = LiveListening(shelf, connections, notices)
        self._data = DataBudget(store.usage, writes, scheduler, lambda: connections.received_bytes)
        session, self._steering = Session(scheduler), Steering()
        learner = Learner(store, writes, scheduler, notices, rules, make_agent, self._changed)
        self._learner = learner
        self._recorder = Recorder(shelf, profile, learner, session, rules.phase, on_event)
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
        self._use_profile()
        self._add_liked_channel()
        supply.library.tidy()

    def handle(self, command: Command) -> Any:
        """Carry out a command and give its answer, if it has one."""
        if self._sequencer.state is RadioState.CLOSED:
            raise RadioError("The radio has closed.")
        if isinstance(command, commands.Interaction):
            self._playback.note_interaction()
        if not isinstance(command, Query):
            self._changed()
        sequencer = self._sequencer
        match command:
            case commands.Next(""):
                self._supply.note_press()
                sequencer.next()
            case commands.Next(channel):
                _require(self._rules.track_choice, "Choosing a song is turned off in this study.")
                if not sequencer.next_of(channel, pressed=True):
                    self._steering.wait_for(channel, self._scheduler.monotonic())
                    self._reload()
            case commands.MoreLikeThis():
                _require(self._rules.track_choice, "Choosing a song is turned off in this study.")
                if (current := self._playback.current) is None:
                    raise RadioError("Nothing is playing.")
                self._steering.follow(current.track)
            case commands.PlayLiked(key):
                self._supply.liked.request(key)
                self._add_liked_channel(then=sequencer.play_requests)
            case commands.Back():
                _require(self._rules.back, "Back is turned off in this study.")
                sequencer.back()
            case commands.Pause():
                sequencer.pause()
            case commands.Resume():
                sequencer.resume()
            case commands.TogglePause():
                (sequencer.resume if sequencer.state.is_paused else sequencer.pause)()
            case commands.Seek(seconds):
                _require(self._rules.seek, "Seeking is turned off in this study.")
                self._playback.seek(seconds)
            case commands.Replay(track_id):
                _require(self._rules.track_choice, "Replaying is turned off in this study.")
                sequencer.replay(track_id)
            case commands.PlaySong(song):
                self._request(0, song)
            case commands.PlayAlbum(album, song):
                self._request(album, song)
            case commands.RescanLibrary():
                self._supply.library.rescan()
            case commands.Tune(station, channel):
                self._tune(station, channel)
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
                if (playing := self._now_playing()) is None:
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
            case commands.GetStatus():
                return self._status()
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
            case _:
                raise RadioError(f"The radio has no command {type(command).__name__}.")
        return None

    def when_stored(self, call: Callable[[], object]) -> None:
        """Call back once the commands so far are in full effect, and their writes were tried."""
        self._writes.after(lambda: None, lambda _: call())

    def close(self) -> None:
        """Everything is stored by the time it returns, or it says what was lost."""
        self._sequencer.close()
        self._upkeep_due.cancel()
        self._playback.set_sleep_timer(None)
        self._learner.close()
        self._supply.close()
        self._data.save()
        self._writes.close()

    # Commands

    def _tune(self, station: Station, channel: str) -> None:
        _require(not self._rules.blind, "Tuning by hand is turned off in this study.")
        _require(not station.is_folder, "Only a stream can be tuned by hand.")
        is_capped = self._data.is_capped(self._profile.settings)
        _require(not is_capped, "Today's data is used up. Raise the daily cap to tune in.")
        self._live.tune(station, channel)
        self._sequencer.resume()

    def _request(self, album: int, song: int) -> None:
        _require(self._rules.track_choice, "Choosing a song is turned off in this study.")

        def shelved(first: Track | RadioError) -> None:
            self._notices.set("track", str(first) if isinstance(first, RadioError) else "")
            if isinstance(first, Track) and first.channel in self._profile.channels:
                self._sequencer.play_requests()
            elif isinstance(first, Track):  # Its slider is at zero.
                self._reload(then=self._sequencer.play_requests)

        self._supply.requests.request(album, song, self._listener, shelved)

    def _swap_names(self, station: int) -> str:
        track = self._playback.current and self._playback.current.track
        if not station:
            if not (track and track.station and track.text):
                raise RadioError("What is playing was not named by the station of a channel.")
            station = track.station
        learned = self._supply.renamer.is_swapped(station)
        swapping = partial(self._store.channels.swap_names, station, learned=learned)
        self._writes.put(swapping)
        self._reload()
        names = {s.id: s.name for c in self._profile.channels.values() for s in c.stations}
        return names.get(station, "")

    def _mark(self, mark: Mark, on: bool) -> Mark:
        _require(
            mark.kind is MarkKind.LIKE or self._rules.bans, "Bans are turned off in this study."
        )
        if mark.kind is MarkKind.BAN_ARTIST and on:  # The main artist, not the guests.
            mark = Mark(mark.kind, next(iter(artists_of(mark.artist)), ""), mark.title)
        self._profile.set_mark(mark, on)
        track = self._playback.current and self._playback.current.track
        if track and not track.traits.live and self._profile.filter.is_banned(track):
            self._sequencer.move_on(EndReason.BANNED)
        self._add_liked_channel()
        return mark

    def _add_liked_channel(self, then: Callable[[], None] | None = None) -> None:
        """Once something is liked. If it was removed, it comes back only for `then`."""

        def added(is_new: bool) -> None:
            if is_new:
                self._reload(then=then)

        if LIKED_CHANNEL in self._profile.channels:
            if then:
                then()
        elif self._listener and not self._rules.phase and self._profile.filter.liked_artists:
            adding = partial(self._store.channels.add_liked, even_if_removed=then is not None)
            self._writes.put(adding, done=added)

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

        in_hand = {track.channel for track in self._shelf} | {
            self._live.channel,
            self._steering.channel,
        }
        leave = self._sequencer.end_session
        self._profile.reload(in_hand, guest=guest, on_leave=leave, on_loaded=loaded)

    @property
    def _listener(self) -> str:
        return "" if self._profile.guest else self._profile.listener.id

    def _use_profile(self) -> None:
        profile, settings = self._profile, self._profile.settings
        self._learner.serve(self._listener, self._rules.agent or settings.agent)
        self._supply.set_channels(profile.channels.values(), settings, profile.places)
        self._playback.use_settings(settings)
        self._changed()

    # What the parts report

    def _switched(self) -> None:
        self._scheduler.post(self._note_demand)
        self._changed()
        if playing := self._now_playing():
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

    def _save_place(self, station: int, place: Any) -> None:
        self._writes.put(
            partial(self._store.channels.set_place, station, place), ("place", station)
        )

    def _save_name(self, station: Station) -> None:
        naming = partial(self._store.channels.name_station, station.id, station.name)
        self._writes.put(naming, done=lambda _: self._reload())

    def _save_stations(self, channel: Channel, new: Sequence[Station], gone: Sequence[int]) -> None:
        change = partial(self._store.channels.replace_stations, channel.id, channel.tag, new, gone)
        self._writes.put(change, ("stations", channel.id), lambda _: self._reload())

    def _upkeep(self) -> None:
        self._upkeep_due = self._scheduler.later(UPKEEP_SECONDS, self._upkeep)
        if self._data.save():
            self._supply.notes.save()
        self._writes.after(self._store.database.finish_erasing, lambda _: None)

    # Updating

    def _changed(self) -> None:
        self._update_in(0)

    def _update_in(self, seconds: float) -> None:
        if self._update_due:
            self._update_due.cancel()
        self._update_due = self._scheduler.later(seconds, self._update)

    def _update(self) -> None:
        """Do whatever is due, and tell the faces. A step that fails costs only that step."""
        if self._sequencer.state is RadioState.CLOSED:
            return
        self._update_due, waits = None, [60.0]
        for step in (self._recorder.review, self._keep_playing, self._refill):
            try:
                waits += step() or []
            except Exception as error:
                if self._notices.set("fault", f"Something went wrong ({error})."):
                    log.exception("An update failed")
                waits.append(1)
        if self._update_due is None:  # Otherwise a step has changed something, and asked for one.
            self._update_in(min(waits))
        self._on_event(StatusChanged(self._status()))

    def _keep_playing(self) -> list[float]:
        if self._sequencer.state is RadioState.NO_OUTPUT and self._player.output_is_back():
            self._sequencer.resume()
        self._live.check(capped=self._data.is_capped(self._profile.settings))
        return [*self._await_channel(), *self._sequencer.keep_playing()]

    def _await_channel(self) -> list[float]:
        steering = self._steering
        if not steering.channel or self._sequencer.next_of(steering.channel, pressed=False):
            return []
        if self._scheduler.monotonic() > steering.deadline:
            self._notices.set("track", "That channel has no new song just now.")
            steering.wait_for("", 0)
        return [0.1]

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
                listener=self._listener,
                artist_lifts=self._learner.artist_lifts,
                model=self._steering.model,
            )
        )

    def _now_playing(self) -> NowPlaying | None:
        if (play := self._playback.current) is None:
            return None
        channel, now = self._profile.channels.get(play.track.channel), self._scheduler.monotonic()
        return describe.now_playing(play, channel, self._profile.filter, self._rules, now)

    def _status(self) -> Status:
        profile, rules, live, data = self._profile, self._rules, self._live, self._data
        self._playback.catch_up()
        self._shelf.refresh()
        raised = (each for each in profile.channels.values() if each.id in profile.sliders)
        health, playing = self._supply.health(), self._now_playing()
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


def _require(condition: bool, refusal: str) -> None:
    if not condition:
        raise RadioError(refusal)
