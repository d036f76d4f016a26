"""Notifications on Linux. Qt's own need a tray, which GNOME lacks, and pass text as markup."""

import asyncio
import html
import logging
from pathlib import Path

from dbus_fast import Message, MessageType, Variant
from dbus_fast.aio import MessageBus
from dbus_fast.errors import DBusFastError

from rlradio.gui.theme import ARTWORK

SERVICE, PATH = "org.freedesktop.Notifications", "/org/freedesktop/Notifications"
PATIENCE_SECONDS = 5

log = logging.getLogger(__name__)


def notify(title: str, body: str, art: Path | None, replaces: int) -> int:
    """Returns its number, for the next one to replace; or 0 if the desktop shows none."""
    try:
        return asyncio.run(asyncio.wait_for(_notify(title, body, art, replaces), PATIENCE_SECONDS))
    except (OSError, EOFError, DBusFastError) as error:
        log.info("No notification was shown: %s", error)
        return 0


async def _notify(title: str, body: str, art: Path | None, replaces: int) -> int:
    bus = await MessageBus().connect()
    try:
        abilities = await bus.call(Message(SERVICE, PATH, SERVICE, "GetCapabilities"))
        if abilities.message_type is MessageType.ERROR:
            return 0
        if "body-markup" in abilities.body[0]:
            body = html.escape(body, quote=False)
        # Transient, so that the desktop keeps no list of what was played.
        hints = {"transient": Variant("b", True), "desktop-entry": Variant("s", "rlradio")}
        if art:
            hints["image-path"] = Variant("s", art.as_uri())
        fields = ["RLradio", replaces, str(ARTWORK / "icon.svg"), title, body, [], hints, -1]
        reply = await bus.call(
            Message(SERVICE, PATH, SERVICE, "Notify", signature="susssasa{sv}i", body=fields)
        )
        return 0 if reply.message_type is MessageType.ERROR else int(reply.body[0])
    finally:
        bus.disconnect()
