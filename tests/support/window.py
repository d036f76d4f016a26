"""The real window on a real radio with a silent player, used as a listener would use it."""

import itertools
import time

from PySide6.QtCore import QEvent, QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QFileDialog, QLabel, QMenu, QWidget

from rlradio.app.program import Program
from rlradio.gui.dialogs.form import Form
from rlradio.gui.shell.window import USUAL_SIZE, MainWindow, Mode
from rlradio.model import Channel, Station
from rlradio.paths import Paths
from rlradio.settings import change_settings
from rlradio.store import Store
from tests.support.fake_player import FakePlayer
from tests.support.research import play

LEFT_BUTTON = Qt.MouseButton.LeftButton


def channel(name, *sources, id="", **rest):
    stations = tuple(Station(f"{name} FM", (str(source),)) for source in sources)
    return Channel(id or name.lower().replace(" ", "-"), name, stations, **rest)


def furnish(channels, plays=(), **settings):
    """These channels in place of the defaults, so that no real station is ever contacted."""
    own = Paths.own()
    own.create()
    with Store(own.database, channels) as store:
        listener = store.listeners.current().id
        if plays:
            store.log.append(*(play(listener=listener, **each) for each in plays))
    # Nothing listens on port 1, so a search that a test did not mean goes nowhere.
    usual = {"welcomed": True, "directory_server": "http://127.0.0.1:1"}
    change_settings(own.settings, **usual | settings)


def until(condition, seconds=30):
    """Run the window until `condition()` is true, and return that value."""
    deadline = time.monotonic() + seconds
    while True:
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        if value := condition():
            return value
        assert time.monotonic() < deadline, f"still false after {seconds} s"
        time.sleep(0.005)


class Desk:
    def __init__(self, *, show=True, demo=False):
        QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)  # For `pick`.
        self._skipped = 0.0
        self.player = FakePlayer(lambda: time.monotonic() + self._skipped)
        self.program = Program(Paths.own(), self.player, demo=demo, with_window=True)
        self.window = MainWindow(self.program)
        if self.window.width() < 900 and self.window.mode is not Mode.COMPACT:
            self.window.resize(USUAL_SIZE)  # The offscreen platform's screen is small.
        self.window.first_run.begin()
        if show:
            self.window.show()
            self.window.activateWindow()
            until(self.window.isActiveWindow)

    def close(self):
        self.window.end()
        self.program.quit()
        self.program.wait()
        self.window.deleteLater()
        until(lambda: True)

    @property
    def status(self):
        """As the window knows it."""
        return self.window.client.status

    def send(self, command):
        return self.program.send(command).result(30)

    def settle(self):
        """Run the window until the work that it has asked for is done and shown."""
        calm = itertools.count()

        def idle():
            nonlocal calm
            calm = itertools.count() if self.window.client.pending else calm
            return next(calm) > 3

        until(idle)

    def playing(self, other_than=None):
        def another():
            now = self.status.playing
            return now if now and not (other_than and other_than.play_id == now.play_id) else None

        return until(another)

    def hear(self, seconds):
        playing = self.playing()
        until(lambda: any(each.ready for each in self.status.channels.values()))
        self._skipped += seconds
        return playing

    def log(self):
        return list(self.program.store.log.plays())

    def find(self, name, kind=QWidget, within=None):
        """By its accessible name, in the form that is open or else in the window."""

        def found():
            for each in (within or self.open_form() or self.window).findChildren(kind):
                if each.accessibleName() == name and each.isVisible() and each.isEnabled():
                    return [each]
            return None

        return until(found)[0]

    def offers(self, name):
        every = self.window.findChildren(QWidget)
        return any(each.isVisible() and each.accessibleName() == name for each in every)

    def click(self, name, within=None):
        button = self.find(name, QAbstractButton, within)
        QTest.mouseClick(button, LEFT_BUTTON, pos=button.rect().center() / 2)

    def fill(self, name, text):
        edit = self.find(name)
        (edit.setPlainText if hasattr(edit, "setPlainText") else edit.setText)(str(text))
        return edit

    def press(self, key, modifier=Qt.KeyboardModifier.NoModifier):
        if not self.open_form():
            self.window.activateWindow()
            until(self.window.isActiveWindow)
        QTest.keyClick(QApplication.focusWidget() or self.window, key, modifier)

    def menu(self):
        return until(lambda: self._shown(QMenu))

    def choose(self, *path):
        """From the menu that is open."""
        top = menu = self.menu()
        for text in path:
            [action] = [each for each in menu.actions() if each.text() == text]
            menu = action.menu()
        assert action.isEnabled()
        top.close()
        action.trigger()

    def pick(self, path):
        """In the file dialog that is open."""
        dialog = until(lambda: self._shown(QFileDialog))
        dialog.findChild(QWidget, "fileNameEdit").setText(str(path))
        dialog.accept()

    def drop(self, path):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(str(path))])
        how = (Qt.DropAction.CopyAction, data, LEFT_BUTTON, Qt.KeyboardModifier.NoModifier)
        entering = QDragEnterEvent(QPoint(9, 9), *how)
        QApplication.sendEvent(self.window, entering)
        if entering.isAccepted():
            QApplication.sendEvent(self.window, QDropEvent(QPointF(9, 9), *how))

    def open_form(self):
        return self._shown(Form)

    def submit(self, verb):
        self.click(verb)
        until(lambda: not self.open_form())

    def page(self, name):
        until(lambda: name in self.window.pages.offered)
        self.window.open_page(name)
        page = self.window.pages.page(name)
        until(page.isVisible)
        return page

    def words(self):
        labels = self.window.findChildren(QLabel)
        return "\n".join(label.text() for label in labels if label.isVisible())

    def sees(self, text):
        try:
            until(lambda: text in self.words())
        except AssertionError:
            raise AssertionError(f"{text!r} is not in:\n{self.words()}") from None

    def _shown(self, kind):
        return next((each for each in self.window.findChildren(kind) if each.isVisible()), None)
