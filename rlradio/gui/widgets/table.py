"""A plain table of rows, which paints only those in view."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from PySide6.QtCore import (
    QAbstractTableModel,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    QRectF,
    Qt,
    Signal,
)
from PySide6.QtGui import QContextMenuEvent, QFocusEvent, QKeyEvent, QKeySequence, QPainter
from PySide6.QtWidgets import (
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from rlradio.gui.theme import colours
from rlradio.gui.widgets.buttons import Menu
from rlradio.gui.widgets.drawing import LEFT, draw_box, draw_outline, draw_text
from rlradio.gui.words import for_tooltip
from rlradio.words import one_line

Row = TypeVar("Row")
Index = QModelIndex | QPersistentModelIndex
TOP = QModelIndex()


@dataclass(frozen=True, slots=True)
class Column(Generic[Row]):
    title: str
    text: Callable[[Row], str]
    letters: int = 0
    """Its width. Those without share what is left."""
    paint: Callable[[QPainter, QRectF, Row], None] | None = None
    """By default, its text."""
    strong: bool = False
    below: Callable[[Row], str] | None = None
    """A second, fainter line."""

    def spoken(self, row: Row) -> str:
        """All of a cell's words, for a screen reader or a tooltip."""
        return one_line(", ".join(filter(None, (self.text(row), self.below and self.below(row)))))


class TableModel(QAbstractTableModel):
    def __init__(self, columns: Sequence[Column[Any]], parent: QObject) -> None:
        super().__init__(parent)
        self.columns = columns
        self.rows: list[Any] = []

    def rowCount(self, parent: Index = TOP) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = TOP) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        if role not in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole):
            return None
        column = self.columns[index.column()]
        text = column.spoken(self.rows[index.row()])
        if role == Qt.ItemDataRole.DisplayRole:
            return text
        return for_tooltip(text) if len(text) > (column.letters or 36) else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> str | None:
        named = orientation is Qt.Orientation.Horizontal and role == Qt.ItemDataRole.DisplayRole
        return self.columns[section].title if named else None

    def replace(self, rows: Sequence[Any]) -> None:
        self.beginResetModel()
        self.rows = list(rows)
        self.endResetModel()

    def insert(self, at: int, rows: Sequence[Any]) -> None:
        if rows:
            self.beginInsertRows(TOP, at, at + len(rows) - 1)
            self.rows[at:at] = rows
            self.endInsertRows()


class _CellPainter(QStyledItemDelegate):
    def __init__(self, table: "Table") -> None:
        super().__init__(table)
        self._table = table

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        c, model, box = colours(), self._table.content, QRectF(option.rect)
        column, row = model.columns[index.column()], model.rows[index.row()]
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if option.state & QStyle.StateFlag.State_Selected:
            # Each cell paints its slice of one rounded band.
            painter.setClipRect(box)
            band = QRectF(0, box.top() + 1, self._table.viewport().width(), box.height() - 2)
            draw_box(painter, band, c.chosen, 8)
            if self._table.hasFocus() and index.row() == self._table.currentIndex().row():
                draw_outline(painter, band, c.accent, 8)
        box.adjust(8, 0, -8, 0)
        if column.paint:
            column.paint(painter, box, row)
        else:
            below = column.below(row) if column.below else ""
            draw_lines(painter, box, column.text(row), below, c.text if column.strong else c.muted)
        painter.restore()


def draw_lines(painter: QPainter, box: QRectF, text: str, below: str, ink: str) -> None:
    """A cell's text, and under it the fainter line, if there is one."""
    height = painter.fontMetrics().height()
    top = box.center().y() - (height if below else height / 2)
    line = QRectF(box.left(), top, box.width(), height)
    draw_text(painter, line, one_line(text), ink)
    draw_text(painter, line.translated(0, height), one_line(below), colours().muted)


class Table(QTableView):
    chosen = Signal()
    """Another row is selected, or none."""
    copy_wanted = Signal()

    def __init__(
        self, name: str, columns: Sequence[Column[Any]], offer: Callable[[Menu], None] | None = None
    ) -> None:
        super().__init__()
        self._offer = offer
        self.content = TableModel(columns, self)
        self.setAccessibleName(name)
        self.setModel(self.content)
        self.setItemDelegate(_CellPainter(self))
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setTabKeyNavigation(False)
        self.setShowGrid(False)
        self.verticalHeader().hide()
        lines = 2 if any(column.below for column in columns) else 1
        self.verticalHeader().setDefaultSectionSize(lines * self.fontMetrics().height() + 14)
        head, digit = self.horizontalHeader(), self.fontMetrics().horizontalAdvance("0")
        head.setDefaultAlignment(LEFT)
        head.setHighlightSections(False)
        head.setSectionsClickable(False)
        for number, column in enumerate(columns):
            modes = QHeaderView.ResizeMode
            head.setSectionResizeMode(number, modes.Fixed if column.letters else modes.Stretch)
            head.resizeSection(number, column.letters * digit + 16)
        self.selectionModel().selectionChanged.connect(self.chosen)
        self.content.modelReset.connect(self.chosen)

    @property
    def selected(self) -> Any:
        """The row, or None."""
        ranges = self.selectionModel().selection()
        return self.content.rows[ranges.first().top()] if ranges.count() else None

    @property
    def all_selected(self) -> list[Any]:
        numbers = sorted(each.row() for each in self.selectionModel().selectedRows())
        return [self.content.rows[number] for number in numbers]

    def show_all(self, rows: Sequence[Any]) -> None:
        """At a height that needs no scrolling, for a table inside a page that scrolls."""
        if list(rows) != self.content.rows:
            self.content.replace(rows)
        height = len(rows) * self.verticalHeader().defaultSectionSize()
        self.setFixedHeight(self.horizontalHeader().sizeHint().height() + height)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        if event.reason() is not Qt.FocusReason.MouseFocusReason and self.selected is None:
            self.selectRow(0)
        self.viewport().update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy_wanted.emit()
        elif event.key() in (Qt.Key.Key_Space, Qt.Key.Key_Left, Qt.Key.Key_Right):
            event.ignore()  # They are the player's.
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self._offer and self.selected is not None:
            Menu.show_at(self, self.mapFromGlobal(event.globalPos()), self._offer)
