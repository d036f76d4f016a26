"""The real program, read and worked through AT-SPI as a screen reader would."""

import asyncio
import time
from dataclasses import dataclass

from dbus_fast import Message, MessageType
from dbus_fast.aio import MessageBus

from rlradio.gui.shell.pages import ICONS
from rlradio.paths import Paths
from rlradio.settings import load_settings
from tests.support.program import running, screen, session_bus, status
from tests.support.waiting import wait_for
from tests.support.window import furnish

ROOT, ACCESSIBLE = "/org/a11y/atspi/accessible/root", "org.a11y.atspi.Accessible"
FOCUSABLE, SHOWING = 1 << 11, 1 << 25
"""Bits of AT-SPI's state set."""
CONTROLS = {"push button", "button", "check box", "slider", "text", "combo box", "spin button"}


@dataclass
class Node:
    path: str
    role: str
    name: str
    focusable: bool


class ScreenReader:
    def __init__(self, bus):
        self._bus, self._program = bus, ""

    async def call(self, path, interface, member, signature="", *body, to=""):
        asked = Message(
            to or self._program, path, interface, member, signature=signature, body=[*body]
        )
        reply = await self._bus.call(asked)
        return None if reply.message_type is MessageType.ERROR else reply.body[0]

    async def find_program(self):
        daemon = "org.freedesktop.DBus"
        for name in await self.call("/", daemon, "ListNames", to=daemon):
            if name != self._bus.unique_name and await self.call(
                ROOT, ACCESSIBLE, "GetChildren", to=name
            ):
                self._program = name
        return self._program

    async def read(self, path=ROOT):
        """All that is on screen below `path`."""
        nodes = []
        for _, child in await self.call(path, ACCESSIBLE, "GetChildren") or ():
            state = (await self.call(child, ACCESSIBLE, "GetState") or [0])[0]
            if state & SHOWING:
                role = await self.call(child, ACCESSIBLE, "GetRoleName")
                name = await self.call(
                    child, "org.freedesktop.DBus.Properties", "Get", "ss", ACCESSIBLE, "Name"
                )
                nodes.append(Node(child, role, name.value if name else "", bool(state & FOCUSABLE)))
                nodes += await self.read(child)
        return nodes

    async def until(self, name, *roles):
        """The screen, once it has something of that name."""
        deadline = time.monotonic() + 30
        while time.monotonic() < deadline:
            nodes = await self.read() if self._program or await self.find_program() else []
            for node in nodes:
                if node.name == name and (not roles or node.role in roles):
                    return node, nodes
            await asyncio.sleep(0.1)
        raise AssertionError(f"{name!r} is not among {nodes}")

    async def press(self, name):
        button, _ = await self.until(name, *CONTROLS)
        assert await self.call(button.path, "org.a11y.atspi.Action", "DoAction", "i", 0)


def test_a_screen_reader_reads_and_works_every_page(folders, sound):
    async def explore(address):
        reader = ScreenReader(await MessageBus(address).connect())
        first = status()["title"]
        _, nodes = await reader.until(first, "label")
        assert {"Blues", "Jazz", "Rock", "Volume"} <= {n.name for n in nodes if n.role == "slider"}
        await reader.press("Next")
        await reader.press("History")
        await reader.until("History", "table")
        for page in list(ICONS)[:-1]:
            await reader.press(page)
            _, nodes = await reader.until(page, "panel")
            controls = [node for node in nodes if node.role in CONTROLS]
            assert "Next" in {node.name for node in controls}
            assert [node for node in controls if not (node.name and node.focusable)] == [], page
        assert status()["title"] != first
        await reader.press("Announce each song")
        wait_for(lambda: load_settings(Paths.own().settings)[0].notifications)

    furnish(folders)
    with screen() as display, session_bus() as bus:
        address = bus["DBUS_SESSION_BUS_ADDRESS"]
        reading = {"AT_SPI_BUS_ADDRESS": address, "QT_LINUX_ACCESSIBILITY_ALWAYS_ON": "1"}
        with running(**display, **bus, **reading):
            asyncio.run(explore(address))
