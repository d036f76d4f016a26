"""Take pictures of the real window, without sound or network.

    .venv/bin/python scripts/screenshots.py                  the manual's, into docs/images
    .venv/bin/python scripts/screenshots.py FOLDER [SIZE...]  every page, to look through

The second takes each page in both themes: empty, full, and with long names in five scripts. The
sizes are 900x600, 1366x768 and 4k, which is 3840 x 2160 at 200%.
"""

import itertools
import multiprocessing
import os
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT))

from PySide6.QtWidgets import QApplication  # noqa: E402

from rlradio.gui.shell.window import USUAL_SIZE  # noqa: E402
from rlradio.radio import commands as cmd  # noqa: E402
from tests.support import scenes  # noqa: E402

SIZES = {"900x600": (900, 600, 1), "1366x768": (1366, 768, 1), "4k": (1920, 1080, 2)}
MANUAL = {
    ("light", "listen"): "window",
    ("dark", "taste"): "taste",
    ("dark", "full-screen"): "full-screen",
}


@contextmanager
def staged(scene, width, height, scale):
    with tempfile.TemporaryDirectory() as home:
        os.environ |= {"QT_QPA_PLATFORM": "offscreen", "QT_SCALE_FACTOR": str(scale)}
        os.environ |= {"RLRADIO_HOME": home, "DBUS_SESSION_BUS_ADDRESS": f"unix:path={home}/none"}
        application = QApplication([])
        with scenes.opened(scene, Path(home, "music")) as desk:
            desk.window.resize(width, height)
            yield desk
        application.shutdown()


def pictures(desk):
    if desk.status.playing:
        desk.send(cmd.Seek(14))
    for theme in ("light", "dark"):
        desk.send(cmd.ChangeSettings({"theme": theme}))
        for view in scenes.views(desk):
            yield theme, view, desk.window.grab()


def take_all(folder, scene, size):
    with staged(scene, *SIZES[size]) as desk:
        for theme, view, picture in pictures(desk):
            picture.save(str(folder / f"{size}-{scene}-{theme}-{view}.png"))


def take_manual():
    with staged("full", *USUAL_SIZE.toTuple(), 1.5) as desk:
        for _ in range(8):  # For a song that the agent chose, with its reason, and a cover.
            desk.hear(30)
            desk.send(cmd.Next())
            desk.settle()
            if desk.playing().art and desk.playing().channel.id in ("blues", "ambient"):
                break
        for theme, view, picture in pictures(desk):
            if name := MANUAL.get((theme, view)):
                picture.save(str(ROOT / f"docs/images/{name}.png"))


def main():
    if not sys.argv[1:]:
        take_manual()
        return
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    for size, scene in itertools.product(sys.argv[2:] or SIZES, scenes.SCENES):
        # Qt reads the scale once, so each set needs a process of its own.
        child = multiprocessing.get_context("spawn").Process(
            target=take_all, args=(folder, scene, size)
        )
        child.start()
        child.join()
        if child.exitcode:
            sys.exit(f"The {scene} scene at {size} failed.")


if __name__ == "__main__":
    main()
