"""Which commands a study's rules turn off."""

from rlradio.errors import RadioError
from rlradio.model import MarkKind
from rlradio.radio import commands
from rlradio.radio.rules import Rules


def check_allowed(command: commands.Command, rules: Rules) -> None:
    match command:
        case commands.Next(""):
            return
        case commands.Back() if not rules.back:
            what = "Back is"
        case commands.Seek() if not rules.seek:
            what = "Seeking is"
        case commands.Tune() if rules.blind:
            what = "Tuning by hand is"
        case commands.SetMark(kind) | commands.MarkPlaying(kind) if (
            kind != MarkKind.LIKE and not rules.bans
        ):
            what = "Bans are"
        case (
            commands.Next()
            | commands.MoreLikeThis()
            | commands.Replay()
            | commands.PlayLiked()
            | commands.PlaySong()
            | commands.PlayAlbum()
        ) if not rules.track_choice:
            what = "Choosing a song is"
        case _:
            return
    raise RadioError(f"{what} turned off in this study.")
