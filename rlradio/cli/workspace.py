"""Which radio a command acts on: the listener's own, a study's or the demo's."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from rlradio.cli.text import say
from rlradio.errors import RadioError
from rlradio.paths import Paths
from rlradio.remote.client import NotRunning, ask

if TYPE_CHECKING:
    from rlradio.store import Store


def playing(args: argparse.Namespace) -> Paths:
    """For a command about what is playing: the running radio's folders, even the demo's."""
    return (None if args.demo else _running()) or _chosen(args)


def stored(args: argparse.Namespace) -> Paths:
    """For a command about stored data: the demo's folders only with --demo."""
    running = _running()
    if running and not args.demo and running.data == Paths.own().demo().data:
        say("The demo is playing. This applies to your own radio, not to the demo's.", error=True)
    return _chosen(args)


def current(args: argparse.Namespace) -> Paths:
    """As `stored`, but never a study's: nothing may enter or leave one but by its protocol."""
    paths = stored(args)
    return Paths.own() if is_study(paths) else paths


def is_study(paths: Paths) -> bool:
    return paths.data.is_relative_to(Paths.own().studies)


def is_running(paths: Paths) -> bool:
    return (running := _running()) is not None and running.data == paths.data


def tell_radio(command: str, **arguments: object) -> None:
    """Have the radio, if it is running, take up a change."""
    with suppress(NotRunning):
        ask(command, **arguments)


@contextmanager
def changing(paths: Paths, then: str) -> Iterator[None]:
    """If the radio is running on these folders, it first stores its own changes, so that none
    lands on top of this one, and afterwards it is told `then`."""
    if is_running(paths):
        tell_radio("save")
    try:
        yield
    finally:
        if is_running(paths):
            tell_radio(then)


@contextmanager
def store_at(paths: Paths, then: str = "") -> Iterator["Store"]:
    """To change it, give the command `then` by which a running radio takes up the change."""
    from rlradio.store import Store

    with Store(paths.database) as store:
        if not then:
            yield store
            return
        if not is_running(paths):
            with suppress(RadioError):  # If it is still locked, so is the change itself.
                store.log.save_held()
        with changing(paths, then):
            yield store


@contextmanager
def store_of(args: argparse.Namespace, *, then: str = "") -> Iterator["Store"]:
    """The listener's own store, or with --demo the demo's."""
    paths = stored(args)
    if is_study(paths):
        say("A study is on. This applies to your own radio, not to the study's.", error=True)
    with store_at(Paths.own() if is_study(paths) else paths, then) as store:
        yield store


def _running() -> Paths | None:
    with suppress(NotRunning):
        return Paths(*map(Path, ask("folders")))
    return None


def _chosen(args: argparse.Namespace) -> Paths:
    from rlradio.app.workspace import choose_workspace

    workspace = choose_workspace(Paths.own(), demo=args.demo)
    if args.demo:
        workspace.open_store().close()  # So that whoever opens it next finds the demo's channels.
    return workspace.paths
