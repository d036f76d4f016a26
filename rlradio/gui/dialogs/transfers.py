"""Files in and out: station lists, other players' history, and the listening log."""

from datetime import date
from functools import partial
from pathlib import Path

from PySide6.QtCore import QDate
from PySide6.QtWidgets import QComboBox, QDateEdit, QWidget

from rlradio.gui.dialogs.form import Form, pick_file, pick_target
from rlradio.gui.state.client import RadioClient
from rlradio.gui.widgets.buttons import Switch
from rlradio.gui.widgets.inputs import labelled, text_box
from rlradio.gui.widgets.labels import Label
from rlradio.gui.widgets.layouts import row
from rlradio.gui.words import shortened
from rlradio.radio import commands as cmd
from rlradio.store import Store
from rlradio.store.listeners import Listener
from rlradio.words import counted, one_line

MOST_REFUSALS = 500
LOG_KINDS = {"csv": "CSV", "jsonl": "JSON Lines", "parquet": "Parquet"}


def choose_list(parent: QWidget, client: RadioClient) -> None:
    kinds = "Station lists (*.m3u *.m3u8 *.pls *.xspf *.asx *.opml *.csv *.json *.xml)"
    pick_file(parent, "Import a station list", kinds, partial(import_list, parent, client))


def import_list(parent: QWidget, client: RadioClient, path: Path) -> None:
    def importing(store: Store) -> tuple[str, int, list[str]]:
        from rlradio.sources.lists import read_list

        listed = read_list(path)
        said = f"{path.name} lists no station that can be played."
        if listed.stations:
            said = store.channels.import_stations(listed.stations)
        lines = [one_line(f"{e.entry}: {e.reason}") for e in listed.refused[:MOST_REFUSALS]]
        return said, len(listed.refused), lines

    def report(outcome: tuple[str, int, list[str]]) -> None:
        said, refused, lines = outcome
        client.tell(said)
        if refused:
            rest = refused - len(lines)
            lines += [f"… and {rest:,} more. `rlradio channels import` lists all."] * bool(rest)
            listing = text_box("Left out", "\n".join(lines), lines=9, fixed=True)
            title = f"Left out of {shortened(path.name)}: {refused:,}"
            Form(parent, client, title, Label(said, wrap=True), listing, width=680)

    client.tell_progress(f"Reading {shortened(path.name)}…")
    client.change(importing, report)


def export_list(parent: QWidget, client: RadioClient) -> None:
    def exporting(store: Store, path: Path) -> str:
        from rlradio.sources.lists import write_list

        channels = store.channels.all()
        write_list(path, channels)
        return f"Wrote {counted(len(channels), 'channel')} to {path}."

    def save(path: Path) -> None:
        client.export(partial(exporting, client.program.store, path), client.tell)

    kinds = {"m3u": "M3U playlist", "xspf": "XSPF playlist"}
    pick_target(parent, "Export my stations", "stations", kinds, save)


def choose_history(parent: QWidget, client: RadioClient) -> None:
    kinds = "Exported history (*.zip *.json *.jsonl *.csv)"
    use = partial(import_history, client)
    pick_file(parent, "Learn from another player’s history", kinds, use)


def import_history(client: RadioClient, path: Path) -> None:
    listener = client.status.listener.id

    def importing(store: Store) -> str:
        from rlradio.sources.history import read_history

        history = read_history(path)
        added = store.lessons.import_history(listener, history)
        known = len(history.plays) - added
        return f"Learned from {counted(added, 'play')}." + f" Known already: {known:,}." * bool(
            known
        )

    if client.status.guest:
        client.show_error("Nothing is learned about a guest. Choose a listener first.")
    else:
        client.tell_progress(f"Reading {shortened(path.name)}…")
        client.change(importing, client.tell, then=[cmd.Relearn()])


def export_log(parent: QWidget, client: RadioClient) -> None:
    client.read(lambda store: store.listeners.all(), partial(_ask_what_to_export, parent, client))


def _ask_what_to_export(parent: QWidget, client: RadioClient, listeners: list[Listener]) -> None:
    paths, today = client.program.paths, QDate.currentDate()
    who = QComboBox()
    who.setAccessibleName("Listener")
    who.addItem("Everyone", "")
    for listener in listeners:
        who.addItem(shortened(listener.name), listener.id)
    who.setCurrentIndex(who.findData(client.status.listener.id))
    days = _day("First day", today.addMonths(-1)), _day("Last day", today)

    def enable_days(on: bool) -> None:
        for each in days:
            each.setEnabled(on)

    dated = Switch("Only some days", enable_days)
    pseudonyms = Switch("Replace artists and titles by pseudonyms")

    def submit(form: Form) -> None:
        def save(path: Path) -> None:
            since, until = (
                date(d.year(), d.month(), d.day()) if dated.isChecked() else None
                for d in (each.date() for each in days)
            )
            whose, masked = who.currentData() or None, pseudonyms.isChecked()

            def exporting() -> str:
                from rlradio.research.logs import export_log

                count = export_log(
                    paths, path, listener=whose, since=since, until=until, pseudonyms=masked
                )
                return f"Wrote {counted(count, 'play')} to {path}."

            form.set_busy("Writing…")
            client.export(exporting, form.finish, form.refuse)

        form.set_busy("")
        pick_target(form, "Export the listening log", "listening", LOG_KINDS, save)

    about = Label("One row a play. It holds no name, path or password.", "muted")
    parts = about, labelled(who), dated, row(*map(labelled, days)), pseudonyms
    Form(parent, client, "Export the listening log", *parts, verb="Save as…", submit=submit)


def _day(name: str, day: QDate) -> QDateEdit:
    edit = QDateEdit(day)
    edit.setAccessibleName(name)
    edit.setDisplayFormat("yyyy-MM-dd")
    edit.setCalendarPopup(True)
    edit.setEnabled(False)
    return edit
