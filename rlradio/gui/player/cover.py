"""The playing track's picture or, where it has none, a record in its channel's colour."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QRectF
from PySide6.QtGui import QHideEvent, QImage, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from rlradio.gui.state.client import RadioClient
from rlradio.gui.widgets.drawing import painter_on
from rlradio.gui.widgets.pictures import draw_cover, load_picture


class Cover(QWidget):
    """It paints the largest square that fits, and holds a picture only while it is on screen."""

    def __init__(self, client: RadioClient) -> None:
        super().__init__()
        self._client = client
        self._colour: int | None = None
        self._art: Path | None = None
        self._picture: QImage | None = None
        self._loaded: tuple[Path | None, int] = None, 0
        """The file and the size in pixels of `_picture`, or of the one on its way."""
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setAccessibleName("Cover")
        client.follow(self._refresh)

    def hideEvent(self, event: QHideEvent) -> None:
        self._picture, self._loaded = None, (None, 0)

    def paintEvent(self, event: QPaintEvent) -> None:
        side = min(self.width(), self.height())
        # In steps, so that dragging the window's edge does not load it at every size.
        wanted = self._art, -(-round(side * self.devicePixelRatio()) // 48) * 48
        if self._art and wanted != self._loaded:
            self._loaded = wanted
            self._client.fetch(
                partial(load_picture, self._art, wanted[1]), partial(self._take, wanted)
            )
        box = QRectF((self.width() - side) // 2, (self.height() - side) // 2, side, side)
        with painter_on(self) as painter:
            draw_cover(painter, box, self._picture, self._colour)

    def _take(self, loaded: tuple[Path | None, int], picture: QImage | None) -> None:
        if loaded == self._loaded:
            self._picture = picture
            self.update()

    def _refresh(self) -> None:
        playing = self._client.status.playing
        shown = self._client.playing_colour, playing.art if playing else None
        if shown != (self._colour, self._art):
            self._colour, self._art = shown
            if not self._art:  # Otherwise the last picture stays for the moment of loading.
                self._picture, self._loaded = None, (None, 0)
            self.update()
