import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QApplication, QLabel, QWidget

from rlradio.gui import theme
from rlradio.gui.shell.window import WIDE
from rlradio.gui.widgets.buttons import Button
from rlradio.gui.widgets.labels import ElidedLabel, Label
from rlradio.radio import commands as cmd
from tests.support import scenes
from tests.support.text_layout import faults


@pytest.mark.parametrize("scene", scenes.SCENES)
def test_no_text_is_clipped_or_overlaps_on_any_page(qtbot, tmp_path, scene):
    with scenes.opened(scene, tmp_path / "music") as desk:
        # The least room there is with the narrow sidebar, and with the wide one.
        for size in ((900, 600), (WIDE, 600)):
            desk.window.resize(*size)
            for view in scenes.views(desk):
                assert view == "compact" or desk.window.size().toTuple() == size, view
                assert faults(desk.window, may_cut_short=scene == "long") == [], (view, size)
        for form in scenes.forms(desk):
            assert faults(form, may_cut_short=scene == "long") == [], form.windowTitle()
            assert form.height() <= 600, form.windowTitle()


def test_the_check_finds_each_kind_of_fault(qtbot):
    window = QWidget()
    qtbot.addWidget(window)
    elided = ElidedLabel()
    elided.show_text("Words that do not fit")
    for widget, box in (
        (Label("Too narrow for this"), (0, 0, 40, 20)),
        (Label("Too many lines for so low a label", wrap=True), (0, 40, 70, 20)),
        (Button("Off the edge"), (270, 80, 120, 30)),
        (elided, (0, 120, 60, 20)),
        (Label("Under"), (0, 160, 90, 30)),
        (Button("Over"), (0, 160, 70, 30)),
    ):
        widget.setParent(window)
        widget.setGeometry(*box)
    window.resize(300, 200)
    window.show()
    kinds = sorted(fault.split(":")[0] for fault in faults(window))
    assert kinds == ["clipped", "clipped", "clipped", "cut short", "overlapping"]


def test_tab_reaches_every_control_of_every_page_and_each_has_a_name(qtbot, tmp_path):
    with scenes.opened("full", tmp_path / "music") as desk:
        desk.send(cmd.Pause())  # A song that ended meanwhile would disable Back.
        for view in scenes.views(desk):
            reached = []
            # Twice round, since reaching a table selects a row, which enables its buttons.
            while len(reached) < 300 and (not reached or reached.count(reached[-1]) < 3):
                desk.press(Qt.Key.Key_Tab)
                reached.append(QApplication.focusWidget())
            controls = {
                each.focusProxy() or each
                for each in desk.window.findChildren(QWidget)
                if each.isVisible() and each.isEnabled()
                if each.focusPolicy() & Qt.FocusPolicy.TabFocus
            }
            assert controls == set(reached), view
            assert all(each.accessibleName() for each in reached), view
        formats = {label.textFormat() for label in desk.window.findChildren(QLabel)}
        assert formats == {Qt.TextFormat.PlainText}


def contrast(*pair):
    """As WCAG 2 defines it."""

    def luminance(colour):
        linear = [
            part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4
            for part in QColor(colour).getRgbF()[:3]
        ]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05

    return max(map(luminance, pair)) / min(map(luminance, pair))


def mixed(ground, colour, share):
    parts = zip(QColor(ground).getRgbF(), QColor(colour).getRgbF(), strict=True)
    return QColor.fromRgbF(*((1 - share) * under + share * over for under, over in parts))


@pytest.mark.parametrize("c", [theme.LIGHT, theme.DARK])
def test_words_and_controls_have_the_contrast_of_wcag_aa(c):
    tinted = [mixed(c.card, colour, theme.TINT) for colour in (c.accent, *c.channels)]
    grounds = (c.window, c.card, c.well, c.chosen, *tinted)
    words = [(ink, ground) for ink in (c.text, c.muted, c.trouble) for ground in grounds]
    words += [(c.on_accent, ground) for ground in (c.accent, c.trouble, *c.channels)]
    words += [(c.trouble, c.trouble_ground), (c.accent, c.card), (c.accent, c.chosen)]
    assert [pair for pair in words if contrast(*pair) < 4.5] == []
    controls = zip((c.accent, *c.channels), tinted, strict=True)
    assert [pair for pair in controls if contrast(*pair) < 3] == []
