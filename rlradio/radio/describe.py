"""Pure functions from the radio's state to the parts of a `Status`."""

from collections import Counter
from collections.abc import Iterable, Mapping

from rlradio.model import Channel
from rlradio.radio.current_play import CurrentPlay
from rlradio.radio.rules import Rules
from rlradio.radio.status import ChannelStatus, NowPlaying, RadioState, Situation
from rlradio.shelf.refill import USUAL_COST
from rlradio.shelf.source import Activity, StationHealth
from rlradio.shelf.track import Track
from rlradio.shelf.track_filter import TrackFilter

_OF_CHANNEL = {
    Activity.CONNECTING: "Connecting…",
    Activity.SEARCHING: "Finding stations…",
    Activity.READY: "Ready",
    Activity.CAPPED: "Today's data is used up",
    Activity.QUEUED: "Waiting for its turn to connect",
    Activity.NO_ROOM: "No room for its songs. Settings can give more.",
    Activity.READING: "Reading the folder…",
}
_OF_STATION = {Activity.RECEIVING: "Receiving", Activity.CONNECTING: "Connecting…"}
SUMMARIES = {
    Situation.NORMAL: "",
    Situation.NEEDS_SLIDERS: "Set the sliders for this session, then start.",
    Situation.TUNING: "Tuning in to {station}…",
    Situation.NO_CHANNELS: "Every slider is at zero. Raise one, or add a channel.",
    Situation.CAPPED: "Today's data is used up. Playing songs that are already here.",
    Situation.CAPPED_AND_EMPTY: "Today's data is used up. Raise the daily limit to go on.",
    Situation.OFFLINE: "No station or folder can be reached. RLradio keeps trying.",
    Situation.CONNECTING: "Connecting to the stations…",
    Situation.PREPARING: "Getting the first song ready…",
    Situation.FILLING: "Whole songs take a few minutes to arrive.",
}


def welcome(kbps: float) -> str:
    """`kbps` is the mean bit rate of the mix, in which a folder counts as 0."""
    megabytes = max(10, round(USUAL_COST * kbps * 3600 / 8000, -1))
    cost = f": about {megabytes:.0f} MB an hour, and more at first"
    return (
        f"RLradio downloads songs ahead, so that Next is instant{cost if kbps else ''}. "
        "To find stations it sends the names of your genres to the Radio Browser directory. "
        "What you hear and skip never leaves this computer."
    )


def now_playing(
    play: CurrentPlay, channel: Channel | None, allowed: TrackFilter, rules: Rules, at: float
) -> NowPlaying:
    track = play.track
    return NowPlaying(
        play_id=play.play_id,
        track_id=track.id,
        channel=channel,
        station=track.station_name,
        artist=track.artist,
        title=track.title,
        album=track.album,
        origin=track.origin,
        art=track.art,
        length_s=None if track.traits.live else play.length,
        position_s=max(play.position - play.origin, 0),
        at=at,
        reason="" if rules.blind else play.decision.reason,
        seekable_s=play.seekable if rules.seek else 0,
        live=track.traits.live,
        talk=track.traits.talk,
        can_swap_names=bool(track.station and track.artist and track.text),
        stopgap=play.stopgap,
        liked=allowed.is_liked(track),
    )


def channel_statuses(
    channels: Iterable[Channel],
    tracks: Iterable[Track],
    allowed: TrackFilter,
    health: Mapping[int, StationHealth],
    searches: Mapping[str, StationHealth],
) -> dict[str, ChannelStatus]:
    offered = (track for track in tracks if _is_on_offer(track))
    ready = Counter(track.channel for track in offered if not allowed.is_banned(track))
    return {c.id: _channel(c, ready[c.id], health, searches.get(c.id)) for c in channels}


def situation(
    state: RadioState,
    channels: Mapping[str, ChannelStatus],
    *,
    has_track: bool,
    live_is_receiving: bool | None,
    capped: bool,
) -> Situation:
    """`live_is_receiving` is None unless a station is tuned."""
    has_streams = any(each.remote for each in channels.values())
    if state is RadioState.NEEDS_SLIDERS:
        return Situation.NEEDS_SLIDERS
    if live_is_receiving is not None:
        return Situation.NORMAL if live_is_receiving else Situation.TUNING
    if not channels:
        return Situation.NO_CHANNELS
    if capped:
        return Situation.CAPPED if has_track else Situation.CAPPED_AND_EMPTY
    if not has_track:
        if all(each.in_trouble for each in channels.values()):
            return Situation.OFFLINE
        return Situation.CONNECTING if has_streams else Situation.PREPARING
    is_filling = has_streams and not any(each.ready for each in channels.values())
    return Situation.FILLING if is_filling else Situation.NORMAL


def _is_on_offer(track: Track) -> bool:
    is_on_air = track.traits.talk and track.recording is not None
    return is_on_air or (track.is_ready and not track.traits.requested)


def _channel(
    channel: Channel, ready: int, health: Mapping[int, StationHealth], search: StationHealth | None
) -> ChannelStatus:
    its = {station: health[station.id] for station in channel.sources if station.id in health}
    remote = search is not None or any(each.remote for each in its.values())
    activities = (each.activity for each in its.values())
    activity = min(activities, key=lambda each: each.value, default=Activity.FAILING)
    is_failing = activity in (Activity.FAILING, Activity.DEAD)
    if search and is_failing and not (its and search.cause):
        activity, words = search.activity, search.cause or _OF_CHANNEL[search.activity]
    elif not its:
        words = "It has no station or folder."
    elif is_failing:
        first = next(iter(its.values())).cause
        words = first if len(its) == 1 else f"All {len(its)} sources fail. {first}"
        words += f" {search.cause}" if search else ""
    elif activity is Activity.RECEIVING:
        words = f"Receiving {', '.join(s.name for s in its if its[s].activity is activity)}"
    elif ready and activity is not Activity.CONNECTING:
        activity, words = Activity.READY, _OF_CHANNEL[Activity.READY]
    else:
        words = _OF_CHANNEL[activity]
    notes = [each.note for each in its.values() if each.note]
    if notes and not (ready or is_failing):
        words = f"{words}. {notes[0]}" if activity is Activity.RECEIVING else notes[0]
    stations = {
        station.id: each.cause
        or each.note
        or (_OF_STATION.get(each.activity, "Not connected") if each.remote else "Ready")
        for station, each in its.items()
    }
    receiving = frozenset(s.id for s in its if its[s].activity is Activity.RECEIVING)
    return ChannelStatus(channel, ready, activity, words, remote, stations, receiving)
