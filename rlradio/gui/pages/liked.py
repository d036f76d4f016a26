"""The Liked page: play the liked songs, save copies of them, and look them up."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QRectF
from PySide6.QtGui import QHideEvent, QPainter

from rlradio.gui.dialogs.form import pick_folder, pick_target
from rlradio.gui.dialogs.mixes import use_mix, with_share
from rlradio.gui.dialogs.songs import copy_name, offer_lookups
from rlradio.gui.pages.page import EmptyState, Page
from rlradio.gui.pages.thumbnails import Thumbnails
from rlradio.gui.state.channel_index import ChannelIndex
from rlradio.gui.state.client import LatestRead, RadioClient
from rlradio.gui.state.marks import MarkEditor
from rlradio.gui.theme import colours
from rlradio.gui.widgets.buttons import Button, Look, Menu
from rlradio.gui.widgets.labels import ElidedLabel
from rlradio.gui.widgets.layouts import column, framed, row
from rlradio.gui.widgets.pictures import draw_cover
from rlradio.gui.widgets.table import Column, Table, draw_lines
from rlradio.gui.words import day, shortened
from rlradio.liked.songs import LikedSong, liked_songs
from rlradio.model import LIKED_CHANNEL, fold
from rlradio.radio import commands as cmd
from rlradio.words import clock, counted, track_name

FIRST_SHARE = 0.15


class LikedPage(Page):
    def __init__(self, client: RadioClient, index: ChannelIndex) -> None:
        super().__init__(client)
        self._index, self._reading = index, LatestRead(client)
        self._covers = Thumbnails(client, self)
        self._songs: Sequence[LikedSong] = ()
        self._field = self.add_search("Search the liked songs", self._show_songs)
        columns: list[Column[LikedSong]] = [
            Column("Song", lambda song: song.title, 0, self._paint_song, below=lambda s: s.artist),
            Column("Album", lambda song: song.album, 24),
            Column(
                "Length", lambda song: clock(song.seconds or 0) if song.file else "Name only", 11
            ),
            Column("Liked", lambda song: day(song.liked_at) if song.liked_at else "", 12),
        ]
        self.table = Table("Liked songs", columns, self._offer)
        self.table.setSelectionMode(Table.SelectionMode.ExtendedSelection)
        self.table.activated.connect(self._play_selected)
        self.table.copy_wanted.connect(self._copy)
        self.table.chosen.connect(self._show_tools)
        self._covers.loaded.connect(self.table.viewport().update)
        self._count = ElidedLabel("muted")
        self._play = Button("Play now", self._play_selected, "play", Look.PRIMARY)
        self._unlike = Button("Unlike", self._unlike_selected, "liked")
        self._look_up = Button("Look up", icon="search").opens(self._offer_lookups)
        foot = row(8, self._count, self._look_up, self._unlike, self._play)
        self._listing, self._empty = framed(column(self.table, foot, gap=6)), EmptyState("like")
        self._mix = Button("Add to my mix", self._add_to_mix, "mix", Look.QUIET)
        self._save = Button("Save…", None, "export", Look.QUIET).opens(self._offer_saving)
        self.arrange("Liked", (self._mix, self._save, self._field), self._listing, self._empty)
        self._listing.hide()

    def refresh(self) -> None:
        status, paths = self.client.status, self.client.program.paths
        listener, marks = status.listener.id, () if status.guest else status.marks
        key = paths.data, listener, marks, status.liked_revision, status.settings.liked_mb
        self._reading.want(key, lambda _: liked_songs(paths, listener, marks), self._take)
        self._show_tools()

    def hideEvent(self, event: QHideEvent) -> None:
        self._covers.clear()

    def _take(self, songs: list[LikedSong]) -> None:
        self._songs, used = songs, sum(song.size for song in songs)
        room = f"{used / 1e6:,.0f} of {self.client.status.settings.liked_mb:,} MB"
        self._count.show_text(f"{counted(len(self._songs), 'song')} · {room}")
        self._show_songs()

    def _show_songs(self) -> None:
        found, place = list(self._songs), self.table.currentIndex().row()
        if words := fold(self._field.text()).split():
            texts = ((song, fold(f"{song.artist} {song.title} {song.album}")) for song in found)
            found = [song for song, text in texts if all(word in text for word in words)]
        before = self.table.selected
        keys = [song.key for song in found]
        self.table.content.replace(found)
        kept = keys.index(before.key) if before and before.key in keys else max(place, 0)
        self.table.selectRow(min(kept, len(found) - 1))
        self._listing.setVisible(bool(found))
        if found:
            self._empty.hide()
        elif self.client.status.guest:
            self._empty.show_guest()
        elif self._songs:
            self._empty.show_text(
                "Nothing matches", "The search looks at artists, titles and albums."
            )
        else:
            detail = "Press the heart, or L. The whole song is kept, to play again or to save."
            self._empty.show_text("The songs that you like stay here", detail)

    def _show_tools(self) -> None:
        chosen = self.table.all_selected
        self._play.setEnabled(len(chosen) == 1 and chosen[0].file is not None)
        self._look_up.setEnabled(len(chosen) == 1)
        self._unlike.setEnabled(bool(chosen))
        self._save.setEnabled(bool(self._songs))
        self._mix.setVisible(bool(self._songs) and LIKED_CHANNEL not in self.client.status.sliders)

    def _offer(self, menu: Menu) -> None:
        for button in (self._play, self._unlike):
            menu.item(button.accessibleName(), button.click, enabled=button.isEnabled())
        menu.item("Save a copy…", partial(self._save_copies, self.table.all_selected))
        menu.item("Copy the name", self._copy)
        self._offer_lookups(menu.submenu("Look up"))

    def _offer_lookups(self, menu: Menu) -> None:
        if song := self.table.selected:
            offer_lookups(self.client, song.artist, song.title, menu)

    def _offer_saving(self, menu: Menu) -> None:
        chosen = self.table.all_selected
        some = "A copy of this song…" if len(chosen) < 2 else f"Copies of these {len(chosen):,}…"
        menu.item(some, partial(self._save_copies, chosen), enabled=bool(chosen))
        menu.item("Copies of all…", partial(self._save_copies, self._songs))
        menu.item("The list, as a spreadsheet…", self._export)

    def _save_copies(self, songs: Sequence[LikedSong]) -> None:
        def saving(folder: Path) -> str:
            from rlradio.liked.saving import save_copies

            return save_copies(songs, folder)

        def save(folder: Path) -> None:
            self.client.tell_progress("Saving…")
            self.client.export(partial(saving, folder), self.client.tell)

        pick_folder(self, "Save copies in", save)

    def _export(self) -> None:
        songs = self._songs

        def exporting(file: Path) -> str:
            from rlradio.liked.saving import export_list

            export_list(songs, file)
            return f"Wrote {counted(len(songs), 'song')} to {file}."

        def save(file: Path) -> None:
            self.client.export(partial(exporting, file), self.client.tell)

        pick_target(self, "Export the liked songs", "liked", {"csv": "CSV"}, save)

    def _play_selected(self) -> None:
        if song := self.table.selected:
            self.client.send(cmd.PlayLiked(song.key))

    def _unlike_selected(self) -> None:
        songs = self.table.all_selected

        def set_liked(liked: bool) -> None:
            for song in songs:
                MarkEditor(self.client).set(song.mark, liked)

        set_liked(False)
        one = shortened(track_name(songs[0].artist, songs[0].title), 80)
        said = f"Unliked {one if len(songs) == 1 else counted(len(songs), 'song')}."
        self.client.tell(said, partial(set_liked, True))

    def _add_to_mix(self) -> None:
        def raise_slider(_: bool) -> None:
            mix = with_share(self.client.status.sliders, LIKED_CHANNEL, FIRST_SHARE)
            use_mix(self.client, mix, "Liked is in your mix. Its slider is on the Listen page.")

        self.client.change(
            lambda store: store.channels.add_liked(even_if_removed=True), raise_slider
        )

    def _copy(self) -> None:
        if song := self.table.selected:
            copy_name(self.client, song.artist, song.title)

    def _paint_song(self, painter: QPainter, box: QRectF, song: LikedSong) -> None:
        c, side, entry = colours(), box.height() - 12, self._index.entries.get(LIKED_CHANNEL)
        pixels = round(side * self.devicePixelRatio())
        picture = self._covers.get(song.art, pixels, lambda: song.art) if song.art else None
        cover = QRectF(box.left(), box.top() + 6, side, side)
        draw_cover(painter, cover, picture, entry.colour if entry else None)
        ink = c.text if song.file else c.muted
        draw_lines(painter, box.adjusted(side + 10, 0, 0, 0), song.title, song.artist, ink)
