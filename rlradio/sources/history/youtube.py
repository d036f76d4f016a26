"""YouTube Music's plays in the watch-history.json of Google Takeout."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile, zip_longest
from typing import Any

from rlradio.documents import json_records
from rlradio.sources.history.records import Ending, Record, moment, scrobble

LONGEST_PLAY_SECONDS = 900
"""If the next play began later than this, the listener had stopped meanwhile."""
TITLES_TO_TELL = 5
"""Different titles from which to tell Takeout's own words, such as "Watched", in any language."""

_HISTORY = re.compile(r'"titleUrl"\s*:\s*"https?:\\?/\\?/(?:\w+\.)?youtube\.com\\?/watch')
_TOPIC = " - Topic"
"""Ends the name of the channel that YouTube makes for an artist's recordings."""
_VIDEO_NOTE = re.compile(
    r"(?i)\s*[(\[][^()\[\]]*\b(?:official|lyrics?|video|audio)\b[^()\[\]]*[)\]]"
)


def is_watch_history(text: str) -> bool:
    return _HISTORY.search(text) is not None


def parse_watches(text: str) -> Iterator[Record | None]:
    """None for each video that is not music. The export gives only the start of each play, so
    the start of the next one tells how long it lasted."""
    watches = []
    for fields in json_records(text):
        if watch := _watch(fields):
            watches.append(watch)
        else:
            yield None
    watches.sort()
    wording = _wording({title for _, _, title in watches})
    for (began, channel, said), following in zip_longest(watches, watches[1:]):
        record = scrobble("youtube", began, *_names(channel, wording.sub("", said)))
        if record and following and 1 <= (seconds := following[0] - began) < LONGEST_PLAY_SECONDS:
            record = replace(record, ended=began + seconds, seconds=seconds, ending=Ending.UNTOLD)
        yield record


def _watch(fields: Any) -> tuple[float, str, str] | None:
    """When it began, the channel and the title. An ad has `details`; a deleted video no channel."""
    match fields:
        case {"title": str(title), "time": time, "subtitles": [{"name": str(channel)}, *_]}:
            channel, title = (" ".join(text[:1000].split()) for text in (channel, title))
            is_music = fields.get("header") == "YouTube Music" or channel.endswith(_TOPIC)
            if is_music and "details" not in fields:
                return moment(time), channel, title
    return None


def _wording(titles: set[str]) -> re.Pattern[str]:
    """Matches the words that Takeout puts before or after every title."""
    before, after = "Watched ", ""
    if len(titles) >= TITLES_TO_TELL and not all(title.startswith(before) for title in titles):
        words = [title.split(" ") for title in titles]
        before = "".join(f"{word} " for word in _shared_start(words))
        after = "".join(f" {word}" for word in _shared_start([each[::-1] for each in words])[::-1])
    return re.compile(f"^{re.escape(before)}|{re.escape(after)}$")


def _shared_start(titles: list[list[str]]) -> list[str]:
    places = map(set, zip(*titles, strict=False))
    return [place.pop() for place in takewhile(lambda words: len(words) == 1, places)]


def _names(channel: str, title: str) -> tuple[str, str]:
    if channel.endswith(_TOPIC):
        return channel.removesuffix(_TOPIC), title
    artist, dash, song = _VIDEO_NOTE.sub("", title).partition(" - ")  # A music video.
    return (artist, song) if dash else (channel.removesuffix("VEVO"), artist)
