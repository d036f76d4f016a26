"""Signing in to ListenBrainz, or to another server with its API."""

from collections.abc import Callable

from PySide6.QtWidgets import QLineEdit, QWidget

from rlradio.gui.dialogs.form import Form
from rlradio.gui.state.client import RadioClient
from rlradio.gui.widgets.inputs import field, labelled
from rlradio.gui.widgets.labels import Label
from rlradio.scrobbling.account import LISTENBRAINZ, Account, sign_in

ABOUT = (
    "The artist, title and time of each song that you hear at least half of will be sent to this "
    "server. Your token is on its settings page."
)


def ask_token(parent: QWidget, client: RadioClient, signed_in: Callable[[], object]) -> None:
    own, listener = client.program.own, client.status.listener.id
    token, server = field("Token"), field("Server", LISTENBRAINZ)
    token.setEchoMode(QLineEdit.EchoMode.Password)

    def submit(form: Form) -> None:
        def done(account: Account) -> None:
            form.finish(f"Your listens now go to {account.host}.")
            signed_in()

        typed = token.text(), server.text()
        form.set_busy("Asking the server…")
        client.fetch(lambda: sign_in(own, listener, *typed), done, form.refuse)

    parts = Label(ABOUT, "muted", wrap=True), labelled(token), labelled(server)
    Form(parent, client, "Scrobble to ListenBrainz", *parts, verb="Sign in", submit=submit)
