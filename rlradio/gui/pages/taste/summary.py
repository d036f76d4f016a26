"""What the radio has learned, in a sentence or two. It claims only what the intervals support."""

from collections.abc import Sequence

from rlradio.gui.pages.taste.figures import ChannelTaste, Week
from rlradio.gui.words import percent, shortened
from rlradio.learning.agent import ArtistAppeal
from rlradio.words import counted

NOTABLE = 0.05
"""A share that differs from its slider by less is not worth a sentence."""


def summarise(
    channels: Sequence[ChannelTaste], weeks: Sequence[Week], favourites: Sequence[ArtistAppeal]
) -> str:
    plays = sum(week.plays for week in weeks)
    if not plays:
        names = ", ".join(shortened(artist.name, 30) for artist in favourites[:3])
        return (
            "The radio has learned from your history."
            + f" You stay longest with {names}." * bool(names)
        )
    heard = sum(week.heard * week.plays for week in weeks) / max(plays, 1)
    rated = [(each, each.appeal) for each in channels if each.appeal]
    overall = f"Over {counted(plays, 'song')}, you heard {percent(heard)} of each on average."
    if len(rated) < 2:
        return overall
    rated.sort(key=lambda pair: pair[1].mean)
    (worst, least), (best, most) = rated[0], rated[-1]
    if most.low <= least.mean or least.high >= most.mean:
        return f"{overall} No channel stands out yet."
    name = shortened(best.channel.name, 30)
    said = (
        f"You stay longest with {name}, for about {percent(most.mean)} of a song, and leave "
        f"{shortened(worst.channel.name, 30)} soonest, after about {percent(least.mean)}."
    )
    if best.played is not None and best.slider and best.played > best.slider + NOTABLE:
        played, slider = percent(best.played), percent(best.slider)
        said += f" Lately {name} has been {played} of what played; its slider is at {slider}."
    return said
