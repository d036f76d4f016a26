"""Which of a station's titles are slogans, judged by how they come and go. All of it is pure."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median
from typing import NamedTuple

JINGLE_SECONDS = 20.0
"""Anything shorter is no track."""
TRACK_SECONDS = 30.0
"""Anything this long with a title of its own may be one."""
LONGEST_SLOGAN_SECONDS = 65.0

_MOST_BETWEEN = 4
_RECENT = 16
_ON_TIME_SECONDS = 4.5
"""HLS changes its title only from one segment to the next."""


class Showing(NamedTuple):
    """One stretch for which a title was up."""

    title: str
    seconds: float
    """Zero while it is still up."""
    at_cut: bool
    """It came at an audible change of song, or at the start of a connection."""


@dataclass(frozen=True, slots=True)
class Rotation:
    """What has been seen of a station's slogans. Titles are given as in the showings."""

    slogans: frozenset[str] = frozenset()
    overlays: frozenset[str] = frozenset()
    """The slogans that show while a song plays on. The others come with audio of their own."""
    songs: frozenset[str] = frozenset()
    """The titles that came back after an overlay."""
    overlay_seconds: float = 0.0
    """The longest that an overlay has been up."""
    title_seconds: float = 0.0
    """How long a song's title is usually up before an overlay."""
    is_prompt: bool = False
    """It has cut an overlay short for a new song, so a song's title never waits for one."""

    @property
    def longest_expected(self) -> float:
        """For how long a slogan that has not been seen before may stay up."""
        seen = min(1.2 * self.overlay_seconds + 3, LONGEST_SLOGAN_SECONDS)
        return seen if self.overlays else LONGEST_SLOGAN_SECONDS


class _Interruption(NamedTuple):
    host: Showing
    guest: Showing


def learn_rotation(
    showings: Sequence[Showing], certain: Collection[str], doubtful: Collection[str]
) -> Rotation:
    """`certain` and `doubtful` are the titles whose words alone mark them as slogans, or may."""
    interruptions = [each for each in _interruptions(showings) if each.host.title not in certain]
    slogans = {*certain, *_over_several_songs(showings, interruptions), *_recurring(showings)}
    longest: dict[str, float] = defaultdict(float)
    for showing in showings:
        longest[showing.title] = max(longest[showing.title], showing.seconds)
    # In A X A either may be the song. The words decide first, and then the lengths.
    for host, guest in interruptions:
        if guest.title in doubtful and host.title not in doubtful and host.title not in slogans:
            slogans.add(guest.title)
    for host, guest in interruptions:
        brief = longest[guest.title] < min(0.8 * longest[host.title], LONGEST_SLOGAN_SECONDS)
        plain = host.title not in doubtful or guest.title in doubtful
        if brief and plain and host.title not in slogans:
            slogans.add(guest.title)
    real = [i for i in interruptions if i.guest.title in slogans and i.host.title not in slogans]
    songs = {host.title for host, _ in real}
    usual = median([host.seconds for host, _ in real] or [0.0])
    # One that is always the last before a new song is known by coming when a slogan is due.
    after: dict[str, set[str]] = defaultdict(set)
    for before, showing in pairwise(showings):
        if before.title in songs and is_on_time(before.seconds, usual) and not showing.at_cut:
            after[showing.title].add(before.title)
    overlays = {guest.title for _, guest in real}
    overlays |= {
        t for t in after.keys() - songs if len(after[t]) > 1 and longest[t] < LONGEST_SLOGAN_SECONDS
    }
    slogans |= overlays
    return Rotation(
        frozenset(slogans | (_jingles(showings, slogans) - songs)),
        frozenset(overlays),
        frozenset(songs),
        max((guest.seconds for _, guest in real), default=0.0),
        usual,
        any(0 < s.seconds < 0.7 * longest[s.title] for s in showings if s.title in overlays),
    )


def is_on_time(seconds: float, usual: float) -> bool:
    """Whether a title has been up for just as long as it usually is before a slogan."""
    return bool(usual) and abs(seconds - usual) < _ON_TIME_SECONDS


def _interruptions(showings: Sequence[Showing]) -> Iterator[_Interruption]:
    """Each title that came and went between two showings of another, with no cut in the audio."""
    for first, host in enumerate(showings):
        for last in range(first + 1, min(first + _MOST_BETWEEN + 2, len(showings))):
            showing = showings[last]
            if showing.at_cut:
                break
            if showing.title == host.title:
                guests = showings[first + 1 : last]
                if len({guest.title for guest in guests}) == len(guests):  # Or one is the song.
                    yield from (_Interruption(host, guest) for guest in guests)
                break
            if showing.seconds > 2 * LONGEST_SLOGAN_SECONDS:
                break


def _over_several_songs(
    showings: Sequence[Showing], interruptions: list[_Interruption]
) -> Iterator[str]:
    """Titles that interrupted two others, the first of which was over before the second began."""
    first = {showing.title: n for n, showing in reversed(list(enumerate(showings)))}
    last = {showing.title: n for n, showing in enumerate(showings)}
    hosts: dict[str, set[str]] = defaultdict(set)
    for host, guest in interruptions:
        hosts[guest.title].add(host.title)
    for guest_title, titles in hosts.items():
        if min(map(last.__getitem__, titles)) < max(map(first.__getitem__, titles)):
            yield guest_title


def _recurring(showings: Sequence[Showing]) -> Iterator[str]:
    """Titles that come a third time, with songs between, on a station whose songs do not repeat."""
    for end, showing in enumerate(showings):
        recent = showings[max(0, end - _RECENT) : end]
        titles = [each.title for each in recent]
        if titles.count(showing.title) < 2:
            continue
        others = [
            (n, each.title)
            for n, each in enumerate(recent)
            if each.title != showing.title and _is_like_a_song(each)
        ]
        between = [n for n, _ in others if n > titles.index(showing.title)]
        if len(between) >= 2 and len({title for _, title in others}) == len(others) >= 3:
            yield showing.title


def _is_like_a_song(showing: Showing) -> bool:
    return showing.seconds > (JINGLE_SECONDS / 2 if showing.at_cut else LONGEST_SLOGAN_SECONDS)


def _jingles(showings: Sequence[Showing], slogans: Collection[str]) -> set[str]:
    """Titles that have led into two different songs, and never lasted."""
    led_into: dict[str, set[str]] = defaultdict(set)
    for showing, after in pairwise(showings):
        if after.title not in slogans:
            led_into[showing.title].add(after.title)
    lasted = {showing.title for showing in showings if showing.seconds >= JINGLE_SECONDS}
    return {title for title, songs in led_into.items() if len(songs) > 1} - lasted
