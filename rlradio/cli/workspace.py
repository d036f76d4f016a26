"""Which radio a command acts on."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from rlradio.paths import Paths
from rlradio.remote.client import NotRunning, ask

if TYPE_CHECKING:
    from rlradio.store import Store


def current(args: argparse.Namespace) -> Paths:
    """The demo's folders with --demo; else those of the radio that plays or would play."""
    from rlradio.app.workspace import choose_workspace

    if not args.demo:
        with suppress(NotRunning):
            return Paths(*map(Path, ask("folders")))
    workspace = choose_workspace(Paths.own(), demo=args.demo)
    if args.demo:
        workspace.open_store().close()  # So that whoever opens it next finds the demo's channels.
    return workspace.paths


def tell_radio(command: str) -> None:
    """Have the radio, if it is running, take up a change."""
    with suppress(NotRunning):
        ask(command)


@contextmanager
def store_of(args: argparse.Namespace, *, then: str = "") -> Iterator["Store"]:
    """The store to act on. If the block succeeds, the radio is told `then`."""
    from rlradio.store import Store

    with Store(current(args).database) as store:
        yield store
    if then:
        tell_radio(then)
