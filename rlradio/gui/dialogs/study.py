"""Joining a study from its protocol file, with consent."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from rlradio.errors import RadioError
from rlradio.gui.dialogs.form import Form, pick_file
from rlradio.gui.state.client import RadioClient
from rlradio.gui.widgets.buttons import Switch
from rlradio.gui.widgets.inputs import field, labelled, text_box
from rlradio.radio import commands as cmd


def choose_study(parent: QWidget, client: RadioClient) -> None:
    use = partial(join_study, parent, client)
    pick_file(parent, "Join a study", "Study protocols (*.toml)", use)


def join_study(parent: QWidget, client: RadioClient, file: Path) -> None:
    def terms() -> tuple[str, str]:
        from rlradio.research.study import participation

        protocol = participation.read_protocol(file)
        participation.check_can_join(client.program.own, protocol)
        return participation.consent_text(protocol), protocol.checksum

    client.write(terms, lambda read: _ask_consent(parent, client, file, *read))


def _ask_consent(
    parent: QWidget, client: RadioClient, file: Path, terms: str, checksum: str
) -> None:
    program = client.program
    number = field("Participant number", "Only if you were given one")
    consent = Switch("I have read this, and I consent to take part")

    def join(given: int | None, form: Form) -> str:
        from rlradio.research.study import participation

        def progress(done: int, total: int) -> None:
            client.post(partial(form.set_busy, f"Checking the music: {done:,} of {total:,} files"))

        if participation.read_protocol(file).checksum != checksum:
            raise RadioError(f"{file.name} has changed since you read it. Open it again.")
        study = participation.join(program.own, file, number=given, progress=progress)
        client.send_and_wait(cmd.SetDemo(False))
        return f"You have joined. {study.stage().sentence}"

    def submit(form: Form) -> None:
        typed = number.text().strip()
        if not consent.isChecked():
            form.refuse("To join, turn on the switch that gives your consent.")
        elif typed and not (typed.isdecimal() and len(typed) < 10):
            form.refuse("A participant number is a whole number, 1 or more.")
        else:
            client.write(
                partial(join, int(typed) if typed else None, form), form.finish, form.refuse
            )

    parts = text_box("What the study records", terms, lines=18, fixed=True), labelled(number)
    Form(parent, client, "Join a study", *parts, consent, verb="Join", submit=submit, width=660)
