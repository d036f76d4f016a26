import csv
import json
from datetime import UTC, date, datetime, timedelta

import pytest
from PySide6.QtCore import QDate, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from rlradio.gui.pages.history import PAGE
from rlradio.gui.pages.taste.figures import WEEKS, taste_figures
from rlradio.store.history import Total
from tests.support.window import furnish, until


def past(count, days_ago=1, **fields):
    when = datetime.now(UTC) - timedelta(days=days_ago)
    usual = {"started_at": when, "sliders": {"blues": 0.5, "jazz": 0.5}}
    return [usual | {"title": f"Song {n}"} | fields for n in range(count)]


def test_history_reads_on_as_it_scrolls_and_searches_the_whole_log(folders, open_desk):
    furnish(folders, [*past(1, artist="Édith Piaf"), *past(2 * PAGE + 9)])
    desk = open_desk()
    table = desk.page("History").table
    until(lambda: len(table.content.rows) == PAGE)
    until(lambda: table.scrollToBottom() or len(table.content.rows) == 2 * PAGE + 10)
    table.selectRow(150)
    chosen = table.selected
    desk.hear(5)
    desk.click("Next")
    until(lambda: len(table.content.rows) == 2 * PAGE + 11)
    assert table.selected == chosen
    desk.fill("Search the history", "edith")
    until(lambda: [row.artist for row in table.content.rows] == ["Édith Piaf"])
    desk.fill("Search the history", "nobody")
    desk.sees("Nothing matches")


def test_a_past_track_is_liked_copied_replayed_banned_and_allowed_again(desk):
    first, page = desk.hear(20), desk.page("History")
    desk.click("Next")
    second = desk.playing(other_than=first)
    until(lambda: page.table.content.rows)
    page.table.selectRow(0)
    QTest.keyClick(page.table, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    assert QApplication.clipboard().text() == f"{first.artist} – {first.title}"
    desk.click("Ban")
    desk.choose("Never this song")
    until(lambda: desk.status.marks)
    desk.click("More about the history")
    desk.choose("Bans…")
    desk.click("Allow it again")
    until(lambda: not desk.status.marks)
    desk.submit("Close")
    desk.click("Replay")
    assert desk.playing(other_than=second).title == first.title
    desk.click("Like", within=page)
    desk.click("Unlike", within=page)
    until(lambda: not desk.status.marks)


def test_the_log_is_exported_by_listener_and_dates(folders, open_desk, tmp_path):
    furnish(folders, [*past(2, days_ago=90), *past(3, days_ago=5)])
    desk = open_desk()
    desk.click("Menu")
    desk.choose("Export the listening log…")
    desk.click("Only some days")
    desk.find("Last day").setDate(QDate.currentDate().addDays(-2))
    desk.click("Save as…")
    desk.pick(tmp_path / "log.txt")
    desk.sees("must end in .csv")
    desk.click("Save as…")
    desk.pick(tmp_path / "log")
    desk.sees("Wrote 3 plays")
    with (tmp_path / "log.csv").open(encoding="utf-8-sig") as file:
        assert [row["title"] for row in csv.DictReader(file)] == ["Song 0", "Song 1", "Song 2"]


def test_another_players_history_is_imported_once_and_its_artists_show(desk, tmp_path):
    records = [
        {"ts": f"2025-01-02T10:{n:02}:00Z", "master_metadata_track_name": f"Song {n}"}
        | {"master_metadata_album_artist_name": "Vela" if n % 2 else "Brill"}
        | {
            "ms_played": 200_000 if n % 2 else 4000,
            "reason_end": "trackdone" if n % 2 else "fwdbtn",
        }
        for n in range(20)
    ]
    (tmp_path / "history.json").write_text(json.dumps(records))
    page = desk.page("Taste")
    desk.click("Learn from another player…")
    desk.pick(tmp_path / "history.json")
    desk.sees("Learned from 20 plays.")
    desk.sees("You stay longest with Vela.")
    assert [artist.name for artist in page.artists.skipped.content.rows] == ["Brill"]
    desk.click("Menu")
    desk.choose("Learn from another player…")
    desk.pick(tmp_path / "history.json")
    desk.sees("Known already: 20.")


def test_taste_shows_what_was_learned_matches_the_sliders_and_forgets(folders, open_desk):
    skipped = past(10, fraction=0.05, channel_id="jazz", state=(("blues", 2),))
    furnish(folders, [*past(30), *skipped])
    desk = open_desk()
    page = desk.page("Taste")
    until(lambda: "Blues: slider 33%, played 75%." in page.channels.accessibleDescription())
    assert "Most often next: 100% Jazz." in page.channels.accessibleDescription()
    assert "76% heard of 40 songs" in page.weeks.accessibleDescription()
    desk.sees("You stay longest with Blues")
    blues, jazz, _ = (row.appeal for row in page.channels.rows)
    assert jazz.low < jazz.mean < blues.mean < blues.high
    desk.click("Move the sliders to match")
    matched = {"blues": 0.75, "jazz": 0.25, "rock": 0.01}
    until(lambda: desk.status.sliders == pytest.approx(matched, abs=0.009))
    desk.click("Forget…")
    desk.choose("Jazz")
    desk.submit("Forget")
    until(lambda: "played 100%" in page.channels.accessibleDescription())
    desk.click("Forget…")
    desk.choose("Everything…")
    desk.submit("Forget")
    desk.sees("Your taste will show here")
    assert len(desk.log()) >= 40


def test_the_portrait_keeps_empty_weeks_and_leaves_old_plays_out_of_the_mix():
    monday = date(2026, 3, 9)
    old = monday - timedelta(weeks=8)
    totals = [Total(monday, "a", "b", 12, 6), Total(old, "b", "b", 4, 1)]
    figures = taste_figures(totals, monday + timedelta(days=3))
    assert figures.played == {"a": 1}
    assert figures.follows == {"b": {"a": 0.75, "b": 0.25}}
    assert len(figures.weeks) == WEEKS
    assert {w.monday: w.heard for w in figures.weeks if w.plays} == {old: 0.25, monday: 0.5}
