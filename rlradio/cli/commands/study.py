"""`rlradio study`: run, join and report on a listening study."""

import argparse
import os
import sys
from collections import deque
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from rlradio.errors import RadioError, require_extra
from rlradio.paths import Paths
from rlradio.research.console import (
    add_logs,
    add_population,
    as_json,
    collect_rarely,
    positive,
    whole,
)

if TYPE_CHECKING:
    from rlradio.research.study.corpus import Playlist
    from rlradio.research.study.participation import Participation

Command = Callable[..., argparse.ArgumentParser]

SLIDERS_MOVE = "slider_moves=0.5"
"""A study asks for the sliders at every session, so in a rehearsal they move."""


def configure(parser: argparse.ArgumentParser) -> None:
    commands = parser.add_subparsers(metavar="STEP", required=True)

    def command(run: Callable[[argparse.Namespace], None], does: str) -> argparse.ArgumentParser:
        name = run.__name__.replace("_", "-")
        added = commands.add_parser(name, help=does, description=f"{does[0].upper()}{does[1:]}.")
        added.set_defaults(run=run)
        return added

    _for_participants(command)
    _for_researchers(command)


def _for_participants(command: Command) -> None:
    step = command(join, "read what a study records, consent, and take part")
    step.add_argument("protocol", type=Path, metavar="PROTOCOL")
    step.add_argument(
        "--number", type=whole(1, 10**9), metavar="N", help="your participant number, if given one"
    )
    step.add_argument("--consent", action="store_true", help="consent without being asked")
    step = command(status, "say where you are in the study")
    step.add_argument("--json", action="store_true", help="print JSON")
    step = command(survey, "answer the survey that is due")
    step.add_argument(
        "answers", nargs="*", metavar="ANSWER", help="1 to 5 for each statement, or - for no answer"
    )
    step = command(hand_back, "save the one file that the researcher needs")
    step.add_argument("file", nargs="?", type=Path, metavar="FILE", help="a .zip")
    step = command(update, "take the file that the researcher sends between phases")
    step.add_argument("policy", type=Path, metavar="FILE")
    step = command(withdraw, "leave the study, and delete all that it recorded")
    step.add_argument("--yes", action="store_true", help="without being asked")


def _for_researchers(command: Command) -> None:
    step = command(example, "print or save the paper's protocol")
    step.add_argument("file", nargs="?", type=Path, metavar="FILE")
    which = step.add_mutually_exclusive_group()
    which.add_argument("--training", action="store_true", help="its data-collection phase instead")
    which.add_argument("--policy", type=Path, metavar="FILE", help="rlearning's starting policy")
    which.add_argument(
        "--await-policy", action="store_true", help="train that on the study's own first phase"
    )

    step = command(corpus, "make a corpus of your own music, with a folder for each channel")
    step.add_argument("folder", type=Path, metavar="FOLDER")

    step = command(record, "record a corpus, so that every participant gets the same music")
    step.add_argument("folder", type=Path, metavar="FOLDER")
    step.add_argument(
        "--protocol", type=Path, metavar="FILE", help="its channels (default: the default ones)"
    )
    step.add_argument("--hours", type=positive(1000), default=24, help="a channel (default: 24)")

    step = command(simulate, "rehearse a protocol on simulated participants")
    step.add_argument("protocol", type=Path, metavar="PROTOCOL")
    step.add_argument("folder", type=Path, metavar="FOLDER", help="for the files they hand back")
    step.add_argument("--recruit", type=whole(1, 2000), default=70, metavar="N", help="default: 70")
    step.add_argument(
        "--finish", type=whole(0, 2000), metavar="N", help="the rest stop after one phase"
    )
    step.add_argument(
        "--plays", type=positive(1000), default=78, help="each, in a phase (default: 78)"
    )
    add_population(step)

    step = command(report, "make the paper's tables from participants' files or exports")
    add_logs(step, own_by_default=False)
    step.add_argument(
        "-o",
        "--out",
        type=Path,
        metavar="FILE",
        help="the page; its JSON goes beside it (default: study-report.html, or none with --json)",
    )
    step.add_argument("--agents", nargs=2, metavar=("BASELINE", "OTHER"), help="which to compare")
    step.add_argument(
        "--policy", type=Path, metavar="FILE", help="where rlearning began, for plain exports"
    )
    step.add_argument("--json", action="store_true", help="print JSON")


def _ask(question: str, instead: str) -> str:
    try:
        return input(f"{question} ").strip().lower()
    except EOFError:
        raise RadioError(f"There was no answer, so nothing was done. {instead}") from None


def _participation() -> "Participation":
    from rlradio.research.study.participation import Participation

    if study := Participation.current(Paths.own()):
        return study
    raise RadioError("You are not in a study. To join one: rlradio study join PROTOCOL")


def _look_again() -> None:
    from rlradio.cli.workspace import tell_radio

    tell_radio("reopen")


def _where(study: "Participation") -> str:
    stage = study.stage()
    command = {
        "listening": "rlradio",
        "survey": "rlradio study survey",
        "waiting": "rlradio study hand-back, and later " * bool(stage.phase)
        + "rlradio study update FILE",
    }.get(stage.step)
    if stage.step == "finished" and not study.record.handed_back_at:
        command = "rlradio study hand-back"
    return f"{study.title}. {stage.sentence}" + (f" Run: {command}" if command else "")


def join(args: argparse.Namespace) -> None:
    import textwrap

    from rlradio.research.progress import steps
    from rlradio.research.study import participation

    protocol = participation.read_protocol(args.protocol)
    participation.check_can_join(Paths.own(), protocol)
    for paragraph in participation.consent_text(protocol).split("\n\n"):
        print(textwrap.fill(paragraph, 88, break_long_words=False), end="\n\n")
    question = "Do you consent? Type yes to take part:"
    if not args.consent and _ask(question, "To consent, add --consent.") not in ("yes", "y"):
        raise RadioError("You did not consent, so you have not joined.")
    with steps("Checking the music", "files") as progress:
        study = participation.join(
            Paths.own(), args.protocol, number=args.number, progress=progress
        )
    print(_where(study))
    _look_again()


def status(args: argparse.Namespace) -> None:
    from rlradio.research.study.participation import Participation

    study = Participation.current(Paths.own())
    if study is None:
        print(as_json({"study": None}) if args.json else "You are not in a study.")
    elif args.json:
        stage = study.stage()
        where = {"step": stage.step, "phase": stage.phase, "phases": len(study.record.order)}
        until = stage.until and stage.until.isoformat(timespec="seconds")
        print(as_json({"study": study.record.study, "title": study.title, **where, "until": until}))
    else:
        print(_where(study))


def survey(args: argparse.Namespace) -> None:
    from rlradio.research.study.participation import SCALE

    study, typed = _participation(), args.answers
    study.check_survey_due()
    meanings: dict[str, int | None] = {"-": None} | {str(n): n for n in range(1, len(SCALE) + 1)}
    if not typed:
        print(", ".join(f"{n} {words}" for n, words in enumerate(SCALE, 1)) + ", - No answer")
        for statement in study.statements:
            answer = ""
            while answer not in meanings:
                answer = _ask(f"{statement} (1 to 5)", "Give the answers after the command.")
            typed = [*typed, answer]
    study.answer_survey([meanings.get(answer, 0) for answer in typed])
    print(f"Thank you. {_where(study)}")
    _look_again()


def hand_back(args: argparse.Namespace) -> None:
    study = _participation()
    file = args.file or Path(study.file_name)
    file = file / study.file_name if file.is_dir() else file
    count, contact = study.hand_back(file), study.protocol.contact or "the researcher"
    print(f"Saved {count:,} plays and your answers in {file}. Please send it to {contact}.")
    if not study.record.handed_back_at:
        print(f"The study is not over, so hand back again at its end. {study.stage().sentence}")


def update(args: argparse.Namespace) -> None:
    study = _participation()
    study.take_policy(args.policy)
    print(f"Thank you. {_where(study)}")
    _look_again()


def withdraw(args: argparse.Namespace) -> None:
    study = _participation()
    question = f"Leave {study.title!r} and delete all that it recorded? Type yes:"
    if not args.yes and _ask(question, "To withdraw, add --yes.") not in ("yes", "y"):
        raise RadioError("You have not withdrawn.")
    study.withdraw(_look_again)
    print("You have withdrawn, and the study's data is deleted from this computer.")


def example(args: argparse.Namespace) -> None:
    from rlradio.research.study.protocol import example_text

    policy = args.policy and os.path.relpath(args.policy, args.file.parent if args.file else ".")
    text = example_text(
        "training" if args.training else "paper", policy, awaits_policy=args.await_policy
    )
    if args.file is None:
        print(text, end="")
        return
    with args.file.open("x", encoding="utf-8") as file:  # Never over a protocol that was edited.
        file.write(text)
    print(f"Wrote {args.file}.")


def record(args: argparse.Namespace) -> None:
    from rlradio.research.progress import steps
    from rlradio.research.study.channels import live_channels
    from rlradio.research.study.protocol import read_protocol
    from rlradio.research.study.recording import record_corpus

    channels = live_channels(read_protocol(args.protocol) if args.protocol else None)
    print(
        f"Recording {args.hours:g} hours of each channel, at the stations' own pace. "
        "Ctrl-C stops, and the same command goes on.",
        file=sys.stderr,
    )
    with steps("Recording", "minutes of music") as progress:
        playlists = record_corpus(args.folder, channels, 3600 * args.hours, progress)
    _describe_corpus(args.folder, playlists)


def corpus(args: argparse.Namespace) -> None:
    from rlradio.research.progress import steps
    from rlradio.research.study.folder_corpus import make_corpus

    with steps("Reading the music", "files") as progress:
        _describe_corpus(args.folder, make_corpus(args.folder, progress))


def _describe_corpus(folder: Path, playlists: list["Playlist"]) -> None:
    from rlradio.research.study.corpus import corpus_checksum

    for playlist in playlists:
        print(
            f"{playlist.name}: {len(playlist.tracks):,} tracks, {playlist.seconds / 3600:.2f} hours"
        )
    print(f"For the protocol:\ncorpus = {as_json(folder.as_posix())}")
    print(f'corpus_checksum = "{corpus_checksum(playlists)}"')


def simulate(args: argparse.Namespace) -> None:
    require_extra("research", "scipy")
    from rlradio.research.progress import counted
    from rlradio.research.simulation.fitting import chosen_population
    from rlradio.research.simulation.participants import Recruitment, Rehearsal
    from rlradio.research.study.channels import named_channels
    from rlradio.research.study.protocol import read_protocol

    protocol = read_protocol(args.protocol)
    if any(args.folder.glob("*")):
        raise RadioError(f"{args.folder} is not empty, and a report would pool what is in it.")
    channels = named_channels(protocol)
    population, _ = chosen_population(args.fit, [SLIDERS_MOVE, *args.set], channels, args.dates)
    finish = args.recruit if args.finish is None else args.finish
    who = Recruitment(args.recruit, finish, args.plays, population, args.shared, args.seed)
    rehearsal = Rehearsal(protocol, channels, who)
    deque(counted(rehearsal.plays(), "Simulating", total=rehearsal.size), maxlen=0)
    args.folder.mkdir(parents=True, exist_ok=True)
    rehearsal.hand_back(args.folder)
    print(
        f"{args.recruit} simulated participants, of whom {finish} finished, gave "
        f"{rehearsal.size:,} feedback events. Their files are in {args.folder}."
    )
    if rehearsal.trained_on:
        print(f"The policy was trained on the {rehearsal.trained_on:,} events of the first phase.")


def report(args: argparse.Namespace) -> None:
    page = args.out or (None if args.json else Path("study-report.html"))
    require_extra("research", "scipy", *(("jinja2", "matplotlib") if page else ()))
    from rlradio.research.logs.writing import check_target
    from rlradio.research.report.building import build_report
    from rlradio.research.report.pooling import read_pool
    from rlradio.research.report.wording import summary
    from rlradio.settings import read_policy

    if page:
        check_target(page)
        if page.suffix.lower() not in (".html", ".htm"):
            raise RadioError(f"The name {page.name} must end in .html.")
    policy = read_policy(args.policy) if args.policy else None
    collect_rarely()
    found = build_report(read_pool(args.logs, args.dates), args.agents, policy)
    if page:
        from rlradio.research.report.page import save

        save(found, page)
    if args.json:
        print(as_json(found))
    elif page:
        print(
            *["Simulated participants."] * found.simulated, *found.notes, *summary(found), sep="\n"
        )
        print(f"Wrote {page} and {page.with_suffix('.json')}.")
