"""All that can be asked of the radio, as plain data. The window, the control socket and MPRIS
send the same commands. A refusal is a RadioError that says why."""

from collections.abc import Mapping
from typing import dataclass_transform

import msgspec

from rlradio.model import Station


@dataclass_transform(frozen_default=True)  # msgspec passes `frozen` on, which mypy cannot see.
class Command(msgspec.Struct, frozen=True):
    """One that has a `tag` is on the control socket, under that name."""


class Query(Command):
    """It changes nothing, so its answer waits for no write."""


class Interaction(Command):
    """It shows that someone is listening, which the log records."""


class Next(Interaction, tag="next"):
    channel: str = ""
    """A song of the channel with this id. If it has none yet, the music goes on meanwhile."""


class MoreLikeThis(Interaction, tag="more"):
    """The next few tracks are those most like the one that is playing, by artist and sound."""


class Back(Interaction, tag="previous"):
    """Return to the track just skipped, at the same place, and take the skip back. Each
    further Back undoes the skip before, until a track that was heard out."""


class Pause(Interaction, tag="pause"): ...


class Resume(Interaction, tag="resume"): ...


class TogglePause(Interaction): ...


class Seek(Interaction):
    seconds: float


class Replay(Command):
    """Play a track of `Status.replayable` from its start."""

    track_id: str


class PlaySong(Interaction, tag="play-song"):
    """Play a song of the library's index now. If it cannot be read, a notice says so."""

    song_id: int


class PlayAlbum(Interaction, tag="play-album"):
    """As `PlaySong`, in order from `first_song` on. Next stays in the album until it ends."""

    album_id: int
    first_song: int = 0


class PlayLiked(Interaction, tag="play-liked"):
    key: str
    """A `LikedSong.key`."""


class RescanLibrary(Command): ...


class Tune(Interaction, tag="tune"):
    """Play a station live and uncut until Next. What is playing goes on until it answers."""

    station: Station
    channel: str = ""
    """Empty for a station of no channel, whose plays are not logged."""


class SetMix(Interaction, tag="mix"):
    """It counts from the next choice."""

    weights: Mapping[str, float]


class ConfirmSliders(Command):
    """Start a study's session."""


class ChangeSettings(Interaction):
    changes: Mapping[str, object]


class SetMuted(Interaction):
    muted: bool


class SetSleepTimer(Interaction):
    seconds: float | None


class SetMetered(Command):
    """No station is contacted until the first of these says what kind of connection this is."""

    metered: bool | None
    """None makes it contact nobody again."""


class SetGuest(Command, tag="guest"):
    guest: bool


class SetMark(Interaction):
    """Give or lift a like or a ban. `kind` is a `MarkKind`."""

    kind: str
    artist: str
    title: str
    on: bool
    origin: str = ""


class MarkPlaying(Interaction, tag="mark"):
    """Like or ban the track that is playing. Answers with the mark's artist and title."""

    kind: str


class SwapNames(Interaction, tag="swap"):
    """Say that a station has its artists and titles the other way round from how they are shown.
    Answers with its name, if it is in use."""

    station: int = 0
    """Its id, or 0 for the one that is playing."""


class SetNotice(Command):
    """Show a trouble that was met outside the radio or, with no text, dismiss a notice."""

    key: str
    text: str = ""


class Save(Command, tag="save"):
    """Send it before changing the store, so that nothing older is written over the change."""


class Reload(Command, tag="reload"):
    """Take up what was changed in the store or the settings file."""


class Relearn(Command, tag="relearn"):
    """Rebuild the agent from the log, after plays were forgotten or imported."""


class GetStatus(Query, tag="status"): ...


class GetAppeal(Query):
    """Answers with the agent's `Appeal` of each channel, by id."""


class GetStations(Query):
    """Answers with a `StationReport` for each station of the channels in use, the best first."""


class GetWelcome(Query):
    """Answers with the first-run notice: what this mix downloads, and what leaves the computer."""


class GetArtists(Query):
    """Answers with the agent's `ArtistAppeal` of each artist that it remembers."""


class GetDevices(Query):
    """Answers with the sound devices."""


# The program answers these itself, since they outlast any one radio.


class Quit(Command, tag="quit"): ...


class SetDemo(Command):
    demo: bool


class Reopen(Command, tag="reopen"):
    """Change over if another radio should be playing: the demo, a study or one's own."""


class RaiseWindow(Query, tag="raise"):
    """Answers whether there is a window."""


class GetFolders(Query, tag="folders"):
    """Answers with the config, data and cache folders of the radio that is playing."""


BY_NAME = {
    tag: command
    for kind in (Command, Query, Interaction)
    for command in kind.__subclasses__()
    if (tag := command.__struct_config__.tag)
}
