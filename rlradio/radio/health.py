"""How each channel is doing, in plain words."""

from collections import Counter

from rlradio.model import Channel
from rlradio.radio.setup import Setup
from rlradio.radio.status import ChannelStatus
from rlradio.shelf.lines import Line
from rlradio.shelf.supply import Supply
from rlradio.sources.reception import Condition


def channel_statuses(supply: Supply, setup: Setup, *, capped: bool) -> dict[str, ChannelStatus]:
    ready = Counter(t.channel for t in supply.shelf if t.is_ready and not setup.taboo.is_banned(t))
    return {
        channel.id: _status(channel, ready[channel.id], supply, capped)
        for channel in setup.channels.values()
        if channel.id in setup.sliders
    }


def _status(channel: Channel, ready: int, supply: Supply, capped: bool) -> ChannelStatus:
    lines = supply.lines.by_channel.get(channel.id, [])
    feeds = [supply.feeds[each.id] for each in channel.stations if each.id in supply.feeds]
    troubles = {line.station.id: line.trouble.detail for line in lines if line.trouble}
    troubles |= {feed.station.id: feed.trouble for feed in feeds if feed.trouble}
    in_trouble = len(troubles) == len(channel.stations)
    receiving = [line.station.name for line in lines if line.receiving]
    if not channel.stations:
        health = "It has no station or folder."
    elif in_trouble:
        first = next(iter(troubles.values()))
        health = first if len(troubles) == 1 else f"All {len(troubles)} sources fail. {first}"
    elif receiving:
        health = f"Receiving {', '.join(receiving)}"
    elif any(line.works for line in lines):
        health = "Connecting…"
    elif ready:
        health = "Stocked" if lines else "Ready"
    elif lines and capped:
        health = "Today's data is used up"
    elif lines and all(line.need > supply.free_bytes for line in lines):
        health = "No room on the shelf. Settings can make it larger."
    elif lines:
        health = "Waiting for its turn to connect"
    else:
        health = "Reading the folder…"
    dead = [line.trouble and line.trouble.condition is Condition.DEAD for line in lines]
    stations = {line.station.id: _activity(line) for line in lines}
    stations |= {feed.station.id: "Ready" for feed in feeds}
    return ChannelStatus(
        channel,
        ready,
        health,
        in_trouble,
        in_trouble and any(dead) and all(dead),
        stations | troubles,
    )


def _activity(line: Line) -> str:
    return "Receiving" if line.receiving else "Connecting…" if line.receiver else "Not connected"
