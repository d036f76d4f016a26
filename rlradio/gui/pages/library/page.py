"""The Library page: the listener's own albums and songs, to search and to play now."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QModelIndex, QTimer
from PySide6.QtGui import QShowEvent

from rlradio.gui.dialogs.channels import choose_folder
from rlradio.gui.pages.library.albums import AlbumGrid
from rlradio.gui.pages.library.genres import offer_genre_sliders
from rlradio.gui.pages.page import EmptyState, Page
from rlradio.gui.state.client import LatestRead, RadioClient
from rlradio.gui.theme import font
from rlradio.gui.widgets.buttons import Button, Look, Menu, icon_button
from rlradio.gui.widgets.labels import ElidedLabel
from rlradio.gui.widgets.layouts import column, framed, row
from rlradio.gui.widgets.table import Column, Table
from rlradio.library import search
from rlradio.library.channels import roots
from rlradio.library.index import Index
from rlradio.library.search import Album, Summary
from rlradio.library.songs import Song
from rlradio.radio import commands as cmd
from rlradio.store import Store
from rlradio.words import clock, counted

FIRST_ALBUMS, MOST_SONGS = 120, 200
FIRST_POLL_MS, POLL_MS = 100, 1500
COVER_SIDE, COVER_BYTES = 320, 32 << 20


class LibraryPage(Page):
    """It shows the albums; or the songs that match a search; or the songs of one album."""

    def __init__(self, client: RadioClient) -> None:
        super().__init__(client)
        self._reading, self._counting = LatestRead(client), LatestRead(client)
        self._summaries: Sequence[Summary] | None = None
        self._album: Album | None = None
        self._counted_for: object = None
        self._limit, self._rescan_is_due = FIRST_ALBUMS, False
        self._poll = QTimer(self, singleShot=True)
        self._poll.timeout.connect(self._count_songs)
        self._field = self.add_search("Search the library", partial(self._open_album, None))
        self.albums = AlbumGrid(client, self._find_cover)
        self.albums.clicked.connect(self._open_album_at)
        self.albums.activated.connect(self._open_album_at)
        self.albums.verticalScrollBar().valueChanged.connect(self._read_on)
        columns: list[Column[Song]] = [
            Column("Song", lambda song: song.title, strong=True, below=lambda song: song.artist),
            Column("Album", lambda song: song.album),
            Column("Length", lambda song: clock(song.seconds), 8),
        ]
        self.songs = Table("Songs", columns, self._offer)
        self.songs.activated.connect(self._play_selected)
        self._back = icon_button("All albums", "left", partial(self._open_album, None))
        self._about, self._count = ElidedLabel(face=font(1.15, bold=True)), ElidedLabel("muted")
        self._play = Button("Play now", self._play_selected, "play", Look.PRIMARY)
        self._listing = framed(
            column(row(self._back, 4, self._about, self._play, gap=4), self.songs)
        )
        add = partial(choose_folder, self, client)
        self._add = Button("Add a music folder", add, "folder", Look.PRIMARY)
        self._empty = EmptyState("note", self._add)
        self._genres = Button("Sliders from genres…", self._offer_genres, "mix", Look.QUIET)
        more = icon_button("More about the library", "more").opens(self._offer_more)
        tools = self._genres, self._field, more
        views = self.albums, self._listing, self._empty
        self.arrange("Library", tools, *views, above=[row(8, self._count, gap=0)])
        self.albums.hide()
        self._listing.hide()

    @property
    def _index(self) -> Index:
        return Index(self.client.program.paths.library)

    def showEvent(self, event: QShowEvent) -> None:
        """Counting and scanning a large library are slow, so they let the albums show first."""
        super().showEvent(event)
        self._poll.start(FIRST_POLL_MS)
        self._rescan_is_due = True

    def refresh(self) -> None:
        if self._summaries is not None and self._counted_for != self.client.setup_key:
            self._count_songs()
        self._read()

    def _count_songs(self) -> None:
        if not self.isVisible():
            return
        index, self._counted_for = self._index, self.client.setup_key

        def count(store: Store) -> list[Summary]:
            return [search.summary(index, root) for root in roots(store.channels.with_folders())]

        self._counting.want(object(), count, self._take_summaries)
        if self._rescan_is_due:
            self._rescan_is_due = False
            self.client.send(cmd.RescanLibrary())

    def _take_summaries(self, summaries: Sequence[Summary]) -> None:
        changing = _is_scanning(summaries) or summaries != self._summaries
        self._summaries = summaries
        self._count.show_text(_count_words(summaries))
        self._genres.setEnabled(any(each.songs for each in summaries))
        self._poll.start(POLL_MS * (1 if changing else 10))
        self._read()

    def _read(self) -> None:
        index, album, text = self._index, self._album, self._field.text().strip()
        key = index.path, self._summaries, album, text
        if album:
            self._reading.want(key, lambda _: search.album_songs(index, album.id), self._show_songs)
        elif text:
            self._reading.want(
                key, lambda _: search.search_songs(index, text, MOST_SONGS), self._show_songs
            )
        else:
            limit = self._limit
            self._reading.want(
                (key, limit), lambda _: search.search_albums(index, "", limit), self._show_albums
            )

    def _show_albums(self, albums: list[Album]) -> None:
        shown = self.albums.content.rows
        if shown and albums[: len(shown)] == shown:  # Adding keeps the keyboard's place.
            self.albums.content.insert(len(shown), albums[len(shown) :])
        elif albums != shown:
            place = self.albums.verticalScrollBar().value()
            self.albums.content.replace(albums)
            self.albums.doItemsLayout()
            self.albums.verticalScrollBar().setValue(place)
        self._show_view(self.albums if albums else None)

    def _show_songs(self, songs: list[Song]) -> None:
        if album := self._album:
            about = filter(None, (album.title, album.artist, str(album.year or "")))
            self._about.show_text(" · ".join(about))
        else:
            first = "The first " * (len(songs) == MOST_SONGS)
            self._about.show_text(f"{first}{counted(len(songs), 'song')} found")
        self._back.setVisible(album is not None)
        self._back.rename("Back to the search" if self._field.text().strip() else "All albums")
        if songs != self.songs.content.rows:
            self.songs.content.replace(songs)
            self.songs.selectRow(0)
            self.songs.scrollToTop()
        self._show_view(self._listing if songs else None)

    def _show_view(self, view: object) -> None:
        had_focus = self.albums.hasFocus() or self.songs.hasFocus() or self._back.hasFocus()
        self.albums.setVisible(view is self.albums)
        self._listing.setVisible(view is self._listing)
        if had_focus and view:
            (self.albums if view is self.albums else self.songs).setFocus()
        self._add.setVisible(not self._field.text().strip())
        if view:
            self._empty.hide()
        elif self._field.text().strip():
            self._empty.show_text(
                "Nothing matches", "The search looks at artists, albums, titles and genres."
            )
        elif self._summaries is None:
            self._empty.hide()
        elif _is_scanning(self._summaries):
            self._empty.show_text("Reading your music…")
        else:
            detail = "Add a folder, and the radio plays from it too. It never changes your files."
            self._empty.show_text("Your own music can be a channel", detail)

    def _read_on(self, position: int) -> None:
        """The list is read again from its start, since a scan may be changing it meanwhile."""
        bar, is_full = self.albums.verticalScrollBar(), len(self.albums.content.rows) >= self._limit
        if is_full and position >= bar.maximum() - 2 * bar.pageStep():
            self._limit *= 2
            self._read()

    def _find_cover(self, album: Album) -> Path | None:
        """Not on the GUI thread."""
        from rlradio.covers.cache import CoverCache
        from rlradio.library.art import cover_of

        cache = CoverCache(self.client.program.paths.covers / "small", COVER_SIDE, COVER_BYTES)
        songs = search.album_songs(self._index, album.id)
        return cover_of(songs[0].path, cache) if songs else None

    def _open_album_at(self, index: QModelIndex) -> None:
        self._open_album(self.albums.content.rows[index.row()])

    def _open_album(self, album: Album | None) -> None:
        self._album = album
        self._read()

    def _play_selected(self) -> None:
        """In an album, the rest of the album follows."""
        if song := self.songs.selected:
            in_album = cmd.PlayAlbum(song.album_id, song.id)
            self.client.send(in_album if self._album else cmd.PlaySong(song.id))

    def _offer(self, menu: Menu) -> None:
        song, send = self.songs.selected, self.client.send
        menu.item("Play this song", partial(send, cmd.PlaySong(song.id)))
        menu.item("Play the album from here", partial(send, cmd.PlayAlbum(song.album_id, song.id)))
        menu.item("Play the whole album", partial(send, cmd.PlayAlbum(song.album_id)))
        if not self._album:
            album = Album(
                song.album_id,
                song.album,
                song.album_artist or song.artist,
                song.year,
                0,
                0,
                song.spoken,
            )
            menu.item("Show the album", partial(self._open_album, album))

    def _offer_more(self, menu: Menu) -> None:
        menu.item("Add a music folder…", partial(choose_folder, self, self.client))
        menu.item("Look for changes now", self._rescan)

    def _rescan(self) -> None:
        self.client.send(cmd.RescanLibrary())
        self._poll.start(POLL_MS)

    def _offer_genres(self) -> None:
        offer_genre_sliders(self, self.client, self._index)


def _is_scanning(summaries: Sequence[Summary]) -> bool:
    return any(each.scanned_at is None for each in summaries)


def _count_words(summaries: Sequence[Summary]) -> str:
    """A folder inside another is not counted twice."""
    places = {each.root for each in summaries}
    outermost = [each for each in summaries if places.isdisjoint(each.root.parents)]
    songs = counted(sum(each.songs for each in outermost), "song")
    if _is_scanning(summaries):
        return f"Reading your music: {songs} so far."
    unreadable = sum(each.unreadable for each in outermost)
    left_out = f" {counted(unreadable, 'file')} could not be read." * bool(unreadable)
    return f"{songs} in {counted(len(outermost), 'folder')}.{left_out}" if summaries else ""
