"""Builds the status that the window, MPRIS and the command line all show."""

from collections.abc import Mapping

from rlradio.model import Mark, MarkKind
from rlradio.radio.controls import Radio
from rlradio.radio.health import channel_statuses
from rlradio.radio.hearing import Hearing
from rlradio.radio.status import ChannelStatus, NowPlaying, State, Status


def describe(radio: Radio) -> Status:
    setup, deck, stocking = radio.setup, radio.deck, radio.stocking
    deck.catch_up()
    channels = channel_statuses(radio.supply, setup, capped=stocking.capped)
    state = State.PAUSED if radio.paused else State.PLAYING if deck.hearing else State.WAITING
    offline = not deck.hearing and bool(channels) and all(c.in_trouble for c in channels.values())
    return Status(
        state=state,
        playing=_now_playing(radio, deck.hearing) if deck.hearing else None,
        sliders=setup.sliders,
        channels=channels,
        summary=_summary(radio, channels, offline),
        offline=offline,
        notices=dict(radio.notices.shown),
        can_go_back=radio.can_go_back,
        muted=deck.muted,
        sleep_at=deck.sleep_at,
        listener=setup.listener,
        guest=setup.guest,
        marks=setup.taboo.marks,
        replayable=frozenset(
            track.id
            for track in radio.shelf
            if track.reached is not None and track.is_whole and radio.rules.track_choice
        ),
        agent="" if radio.rules.blind else radio.memory.lessons.agent.name,
        rules=radio.rules,
        asks_for_sliders=radio.asks_for_sliders,
        settings=setup.settings,
        saving_data=stocking.saving_data,
        bytes_today=stocking.bytes_today,
        log_revision=radio.memory.revision,
        setup_revision=setup.revision,
    )


def _now_playing(radio: Radio, hearing: Hearing) -> NowPlaying:
    track = hearing.track
    track.catch_up()
    return NowPlaying(
        play_id=hearing.play_id,
        track_id=track.id,
        channel=radio.setup.channels.get(track.channel),
        station=track.station_name,
        artist=track.artist,
        title=track.title,
        length_s=None if hearing.by_hand else hearing.length,
        position_s=max(hearing.position - hearing.origin, 0),
        at=radio.scheduler.monotonic(),
        reason="" if radio.rules.blind else hearing.decision.reason,
        seekable_s=radio.seekable(hearing),
        by_hand=hearing.by_hand,
        liked=radio.setup.taboo.has(Mark(MarkKind.LIKE, track.artist, track.title)),
    )


def _summary(radio: Radio, channels: Mapping[str, ChannelStatus], offline: bool) -> str:
    hearing, tuned = radio.deck.hearing, radio.supply.lines.by_hand
    if radio.asks_for_sliders:
        return "Set the sliders for this session, then start."
    if tuned:
        return "" if tuned.receiving else f"Tuning in to {tuned.station.name}…"
    if not channels:
        return "No channel is above zero. Raise a slider, or add a channel."
    if radio.stocking.capped:
        rest = "Playing what is on the shelf." if hearing else "Raise the daily cap to go on."
        return f"Today's data is used up. {rest}"
    if offline:
        return "No station can be reached, and the shelf is empty."
    streams = [each for each in channels if radio.supply.lines.by_channel.get(each)]
    if not hearing:
        return "Connecting to the stations…" if streams else "Getting the first track ready…"
    if streams and not any(each.ready for each in channels.values()):
        return "The shelf is filling: the first whole songs take a few minutes to arrive."
    return ""
