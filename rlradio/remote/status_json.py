"""The status as `rlradio status --json` prints it."""

from rlradio.radio.status import Status


def status_json(status: Status) -> dict[str, object]:
    playing, channels = status.playing, status.channels.values()
    return {
        "state": status.state.value,
        "channel": playing and playing.channel and playing.channel.name,
        "station": playing and playing.station,
        "artist": playing and playing.artist,
        "title": playing and playing.title,
        "album": (playing and playing.album) or None,
        "art": str(playing.art) if playing and playing.art else None,
        "position_s": playing and round(playing.position_s, 2),
        "length_s": playing and playing.length_s and round(playing.length_s, 2),
        "reason": playing and playing.reason,
        "ready": {each.channel.name: each.ready for each in channels},
        "health": {each.channel.name: each.health for each in channels},
        "messages": [text for text in (status.summary, *status.notices.values()) if text],
        "agent": status.agent,
        "listener": None if status.guest else status.listener.name,
        "bytes_today": status.bytes_today,
        "unsaved_plays": status.unsaved_plays,
    }
