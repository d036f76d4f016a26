"""A grid of albums with their covers. It paints, and loads covers for, only those in view."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QHideEvent, QKeyEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from rlradio.gui.pages.thumbnails import Thumbnails
from rlradio.gui.state.client import RadioClient
from rlradio.gui.theme import colours
from rlradio.gui.widgets.drawing import draw_box, draw_outline
from rlradio.gui.widgets.pictures import draw_cover
from rlradio.gui.widgets.table import Column, Index, TableModel, draw_lines
from rlradio.library.search import Album

LEAST_WIDTH, PADDING = 150, 8


class AlbumGrid(QListView):
    def __init__(self, client: RadioClient, find_cover: Callable[[Album], Path | None]) -> None:
        super().__init__()
        self.find_cover, self.covers = find_cover, Thumbnails(client, self)
        album: Column[Album] = Column(
            "Album", lambda each: each.title, below=lambda each: each.artist
        )
        self.content = TableModel([album], self)
        self.setAccessibleName("Albums")
        self.setModel(self.content)
        self.setItemDelegate(_AlbumPainter(self))
        self.setFlow(QListView.Flow.LeftToRight)
        self.setWrapping(True)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setUniformItemSizes(True)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMouseTracking(True)
        self.covers.loaded.connect(self.viewport().update)

    def resizeEvent(self, event: QResizeEvent) -> None:
        room = self.viewport().size()
        across = max(room.width() // LEAST_WIDTH, 1)
        width = (room.width() - 1) // across
        height = width + 2 * self.fontMetrics().height() + PADDING
        self.setGridSize(QSize(width, height))
        self.verticalScrollBar().setSingleStep(height // 6)
        self.covers.capacity = across * (room.height() // height + 4)
        super().resizeEvent(event)

    def hideEvent(self, event: QHideEvent) -> None:
        self.covers.clear()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            event.ignore()  # It is the player's.
        else:
            super().keyPressEvent(event)


class _AlbumPainter(QStyledItemDelegate):
    def __init__(self, grid: AlbumGrid) -> None:
        super().__init__(grid)
        self._grid = grid

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return self._grid.gridSize()

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        c, grid, box = colours(), self._grid, QRectF(option.rect)
        album: Album = grid.content.rows[index.row()]
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if option.state & QStyle.StateFlag.State_MouseOver:
            draw_box(painter, box, c.chosen, 12)
        if option.state & QStyle.StateFlag.State_HasFocus:
            draw_outline(painter, box, c.accent, 12)
        box.adjust(PADDING, PADDING, -PADDING, -PADDING / 2)
        cover = QRectF(box.left(), box.top(), box.width(), box.width())
        pixels = round(cover.width() * grid.devicePixelRatio())
        picture = grid.covers.get(album.id, pixels, partial(grid.find_cover, album))
        draw_cover(painter, cover, picture, album.id)
        box.setTop(cover.bottom() + 2)
        draw_lines(painter, box, album.title, album.artist, c.text)
        painter.restore()
