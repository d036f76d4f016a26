"""The `rlradio` command. Only the module of the command given is imported, to start quickly."""

import os
import sys
from importlib import import_module
from itertools import pairwise

from rlradio import __version__
from rlradio.cli.text import say
from rlradio.errors import RadioError

TYPE_CHECKING = False
if TYPE_CHECKING:
    import argparse

# Name: the module in rlradio.cli.commands that configures it, and what it does.
COMMANDS = {
    "next": ("control", "skip to another song"),
    "previous": ("control", "take the last skip back; again for the one before"),
    "more": ("control", "lean the next three songs toward the one that is playing"),
    "pause": ("control", "pause"),
    "resume": ("control", "play on"),
    "quit": ("control", "close the running radio"),
    "status": ("status", "say what is playing and what is ready"),
    "like": ("marks", "like the track that is playing"),
    "liked": ("liked", "list, play, save and export your liked songs"),
    "ban": ("marks", "never play this track, or its artist, again"),
    "swap": ("swap", "swap artist and title, for the station that is playing"),
    "tune": ("tune", "play one station live and uncut, until Next"),
    "mix": ("mix", "show or set the sliders"),
    "channels": ("channels", "list, add, remove, import, export and search for channels"),
    "library": ("library", "search your own music, and play a song or an album of it"),
    "listeners": ("listeners", "list, add, switch and delete listeners"),
    "settings": ("settings", "show or change the settings"),
    "history": ("history", "learn from another player's history"),
    "scrobble": ("scrobble", "send what you hear to ListenBrainz"),
    "forget": ("forget", "forget what was learned about one channel, or everything"),
    "export": ("export", "write the listening log to a file"),
    "study": ("study", "run, join and report on a listening study"),
    "train": ("train", "fit a starting policy from logs"),
    "simulate": ("simulate", "compare agents on simulated listeners"),
    "evaluate": ("evaluate", "estimate from logs how another agent would have done"),
    "deep": ("deep", "train and grade the deep track agent"),
    "doctor": ("doctor", "check the installation and say how to mend it"),
    "install-launcher": ("launcher", "add RLradio to the desktop's menu"),
    "completion": ("completion", "print a completion script for a shell"),
}


def build_parser(wanted: list[str]) -> "argparse.ArgumentParser":
    """The parser of the `wanted` commands; with none, one that only lists them all."""
    import argparse

    parser = argparse.ArgumentParser(
        prog="rlradio",
        description="A radio with a Next button, which learns from your skips what to play. "
        "With no command, it plays.",
        epilog="RLRADIO_HOME=DIR keeps all settings and data under one folder.",
    )
    parser.add_argument("--version", action="version", version=f"RLradio {__version__}")
    parser.add_argument("--no-gui", action="store_true", help="play without the window")
    parser.add_argument(
        "--demo", action="store_true", help="use generated music, and leave your own data alone"
    )
    parser.add_argument(
        "--agent",
        dest="player_agent",
        metavar="NAME",
        help="who chooses, for this run: adaptive, rlearning, sliders, deep or a plug-in",
    )
    parser.add_argument(
        "--verbose", action="store_true", help="tell each track's story in the diagnostic log"
    )
    parser.set_defaults(run=play)
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    for name in wanted or COMMANDS:
        module, does = COMMANDS[name]
        sentence = f"{does[0].upper()}{does[1:]}."
        command = commands.add_parser(name, help=does, description=sentence)
        if wanted:
            import_module(f"rlradio.cli.commands.{module}").configure(command)
    return parser


def play(args: "argparse.Namespace") -> None:
    from rlradio.cli.play import run

    run(args)


def main(argv: list[str] | None = None) -> int:
    try:
        code = _run(sys.argv[1:] if argv is None else argv)
        print(end="", flush=True)  # A closed pipe must show here, and not as Python exits.
        return code
    except RadioError as error:
        say(f"rlradio: {error}", error=True)
    except BrokenPipeError:  # As after `| head`. Python would report it again on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except OSError as error:
        place = f": {error.filename}" if error.filename else ""
        say(f"rlradio: {error.strerror or error}{place}.", error=True)
    except KeyboardInterrupt:
        return 130
    return 1


def _run(argv: list[str]) -> int:
    named = [
        word for before, word in pairwise(["", *argv]) if word in COMMANDS and before != "--agent"
    ]
    if named and len(argv) == 1 and COMMANDS[argv[0]][0] == "control":
        from rlradio.remote.client import ask

        ask(argv[0])  # There is nothing to parse, and a parser would delay Next by a fifth.
        return 0
    args = build_parser(named[:1]).parse_args(argv)
    return args.run(args) or 0
