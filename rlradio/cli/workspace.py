"""Which radio a command acts on."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from rlradio.cli.text import say
from rlradio.paths import Paths
from rlradio.remote.client import NotRunning, ask

if TYPE_CHECKING:
    from rlradio.store import Store


def current(args: argparse.Namespace) -> Paths:
    """As `playing`, but never a study's: nothing may enter or leave one but by its protocol."""
    paths = playing(args)
    return Paths.own() if is_study(paths) else paths


def is_study(paths: Paths) -> bool:
    return paths.data.is_relative_to(Paths.own().studies)


def playing(args: argparse.Namespace) -> Paths:
    """The demo's folders with --demo; else those of the radio that plays or would play."""
    from rlradio.app.workspace import choose_workspace

    if not args.demo:
        with suppress(NotRunning):
            return Paths(*map(Path, ask("folders")))
    workspace = choose_workspace(Paths.own(), demo=args.demo)
    if args.demo:
        workspace.open_store().close()  # So that whoever opens it next finds the demo's channels.
    return workspace.paths


def tell_radio(command: str, **arguments: object) -> None:
    """Have the radio, if it is running, take up a change."""
    with suppress(NotRunning):
        ask(command, **arguments)


def guest_is_listening() -> bool:
    with suppress(NotRunning):
        return ask("status")["listener"] is None
    return False


@contextmanager
def store_of(
    args: argparse.Namespace, *, then: str = "", study_too: bool = False
) -> Iterator["Store"]:
    """The store to act on. If the block succeeds, the radio is told `then`."""
    from rlradio.store import Store

    paths = playing(args)
    if is_study(paths) and not study_too:
        say("A study is on. This applies to your own radio, not to the study's.", error=True)
        paths, then = Paths.own(), ""
    with Store(paths.database) as store:
        yield store
    if then:
        tell_radio(then)
