"""Files, folders and addresses that are dropped on the window."""

from pathlib import Path

from PySide6.QtCore import QMimeData
from PySide6.QtWidgets import QWidget

from rlradio.gui.dialogs import channels, transfers
from rlradio.gui.dialogs.add_channel import add_channel
from rlradio.gui.dialogs.study import join_study
from rlradio.gui.state.client import RadioClient

MOST_DROPPED = 20


def dropped_items(data: QMimeData) -> list[Path | str]:
    if data.hasUrls():
        urls = data.urls()[:MOST_DROPPED]
        return [Path(url.toLocalFile()) if url.isLocalFile() else url.toString() for url in urls]
    text = data.text().strip()
    return [text] if text.lower().startswith(("http://", "https://")) else []


def open_item(window: QWidget, client: RadioClient, item: Path | str) -> None:
    if isinstance(item, str):
        add_channel(window, client, item)
    elif item.suffix.lower() == ".toml":
        join_study(window, client, item)
    elif item.suffix.lower() == ".zip":
        transfers.import_history(client, item)
    else:

        def open_path(is_folder: bool) -> None:
            if is_folder:
                channels.add_folder(client, item)
            else:
                transfers.import_list(window, client, item)

        client.write(item.is_dir, open_path)
