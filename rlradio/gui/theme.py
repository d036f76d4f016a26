"""The window's colours, light and dark, and the look of Qt's own widgets."""

from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

ARTWORK = Path(__file__).parent
TINT = 0.2
"""The most of a channel's colour that is mixed into a ground with words on it."""


@dataclass(frozen=True, slots=True)
class Colours:
    window: str
    card: str
    well: str
    """Fields, grooves and plain buttons."""
    line: str
    text: str
    muted: str
    accent: str
    on_accent: str
    chosen: str
    trouble: str
    trouble_ground: str
    channels: tuple[str, ...]
    """The default channels have the first nine, so a newcomer's genres begin at the tenth."""

    def channel(self, index: int | None) -> QColor:
        return QColor(self.accent if index is None else self.channels[index % len(self.channels)])


LIGHT = Colours(
    window="#f1f1f4",
    card="#ffffff",
    well="#ececf1",
    line="#dcdde4",
    text="#1b1c22",
    muted="#575a67",
    accent="#4150cc",
    on_accent="#ffffff",
    chosen="#e5e8fc",
    trouble="#a33210",
    trouble_ground="#fcebe2",
    channels=(
        *("#2b6bdb", "#b55e00", "#cf3480", "#6353d2", "#087f83", "#37822f"),
        *("#cf3f27", "#a03fc0", "#86750a", "#0a7f52", "#8444d8", "#cc2c48"),
    ),
)
DARK = Colours(
    window="#121317",
    card="#1d1e25",
    well="#2b2d37",
    line="#373a46",
    text="#ececf1",
    muted="#a9acba",
    accent="#97a3ff",
    on_accent="#14151a",
    chosen="#2d3150",
    trouble="#ffa07e",
    trouble_ground="#38241e",
    channels=(
        *("#6ea6ff", "#f2ab4a", "#f97fb7", "#a598ff", "#45c9c6", "#80ca70"),
        *("#ff8670", "#d88af0", "#d3c25a", "#4fd39a", "#c39bff", "#ff8597"),
    ),
)

_SHEET = """
QLabel[tone="muted"] {{ color: {c.muted}; }}
QLabel[tone="trouble"] {{ color: {c.trouble}; }}
QFrame#card {{ background: {c.card}; border-radius: 16px; }}
QFrame#panel {{ border: 1px solid {c.line}; border-radius: 12px; }}
QFrame#rule {{ background: {c.line}; min-height: 1px; max-height: 1px; }}
QFrame#note {{ background: {c.chosen}; border-radius: 12px; }}
QFrame#trouble {{ background: {c.trouble_ground}; border-radius: 12px; }}
QFrame#toast {{ background: {c.chosen}; border: 1px solid {c.accent}; border-radius: 12px; }}
QDialog, QFrame#sheet {{ background: {c.card}; }}
QLineEdit, QComboBox, QAbstractSpinBox, QPlainTextEdit {{
    background: {c.well}; color: {c.text}; placeholder-text-color: {c.muted};
    border: 2px solid {c.well}; border-radius: 8px; padding: 4px 7px; }}
QLineEdit:focus, QComboBox:focus, QAbstractSpinBox:focus, QPlainTextEdit:focus {{
    border-color: {c.accent}; }}
QComboBox:disabled, QAbstractSpinBox:disabled {{ color: {c.muted}; }}
QComboBox::drop-down, QDateEdit::drop-down {{ border: none; width: 24px; }}
QComboBox::down-arrow, QDateEdit::down-arrow {{ image: url("{chevron}"); width: 14px; }}
QAbstractItemView {{ background: {c.card}; color: {c.text}; border: none; outline: none;
    selection-background-color: {c.chosen}; selection-color: {c.text}; }}
QHeaderView::section {{ background: {c.card}; color: {c.muted}; padding: 5px 8px;
    border: none; border-bottom: 1px solid {c.line}; }}
QScrollArea, QScrollArea > QWidget > QWidget#page {{ background: {c.card}; border: none; }}
QScrollBar {{ background: {c.card}; width: 10px; height: 10px; }}
QScrollBar::handle {{ background: {c.line}; border-radius: 3px; margin: 2px;
    min-height: 28px; min-width: 6px; }}
QScrollBar::handle:hover {{ background: {c.muted}; }}
QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
QScrollBar::add-page, QScrollBar::sub-page {{ background: none; }}
QRadioButton {{ padding: 3px 6px; border-radius: 6px; outline: none; }}
QRadioButton:focus {{ background: {c.chosen}; }}
QRadioButton::indicator {{ width: 12px; height: 12px; border: 2px solid {c.muted};
    border-radius: 8px; }}
QRadioButton::indicator:checked {{ background: {c.accent}; border-color: {c.accent}; }}
QMenu {{ background: {c.card}; color: {c.text}; border: 1px solid {c.line}; padding: 5px; }}
QMenu::item {{ padding: 6px 22px 6px 12px; border-radius: 6px; }}
QMenu::item:selected {{ background: {c.chosen}; }}
QMenu::item:disabled {{ color: {c.muted}; }}
QMenu::separator {{ height: 1px; background: {c.line}; margin: 5px 8px; }}
QToolTip {{ background: {c.card}; color: {c.text}; border: 1px solid {c.line}; padding: 4px; }}
"""


def colours() -> Colours:
    return DARK if QGuiApplication.palette().window().color().lightness() < 128 else LIGHT


def apply_theme(setting: str) -> None:
    """`setting` is "light", "dark" or "system"."""
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    system_is_dark = application.styleHints().colorScheme() is Qt.ColorScheme.Dark
    c = DARK if setting == "dark" or (setting == "system" and system_is_dark) else LIGHT
    sheet = _SHEET.format(c=c, chevron=(ARTWORK / "chevron.svg").as_posix())
    if sheet == application.styleSheet():
        return
    if not application.styleSheet():
        application.setStyle("Fusion")
        usual = application.font()
        usual.setPointSizeF(max(usual.pointSizeF(), 10))
        application.setFont(usual)
    palette, role = QPalette(QColor(c.well), QColor(c.window)), QPalette.ColorRole
    for colour, roles in (
        (c.text, (role.WindowText, role.Text, role.ButtonText)),
        (c.card, (role.Base, role.AlternateBase)),
        (c.muted, (role.PlaceholderText,)),
        (c.accent, (role.Highlight, role.Accent, role.Link)),
        (c.on_accent, (role.HighlightedText,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    application.setPalette(palette)
    application.setStyleSheet(sheet)


def font(scale: float = 1.0, *, bold: bool = False) -> QFont:
    scaled = QApplication.font()
    scaled.setPointSizeF(scaled.pointSizeF() * scale)
    scaled.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return scaled


def faded(colour: QColor | str, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result
