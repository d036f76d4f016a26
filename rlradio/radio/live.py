"""Listening to one station live and uncut, until Next."""

from rlradio.model import Station
from rlradio.radio.current_play import CurrentPlay
from rlradio.radio.notices import Notices
from rlradio.shelf.connections import Connections
from rlradio.shelf.shelf import Shelf
from rlradio.shelf.track import Track
from rlradio.sources.reception import Condition

PIECES_KEPT = 2
"""Of those not yet played. More pile up only during a pause of hours."""


class LiveListening:
    """Decides when the tuned station is open, and which of its pieces plays next."""

    def __init__(self, shelf: Shelf, connections: Connections, notices: Notices) -> None:
        self._shelf, self._connections, self._notices = shelf, connections, notices

    @property
    def station(self) -> Station | None:
        return self._connections.live.station if self._connections.live else None

    @property
    def channel(self) -> str:
        return self._connections.live.channel if self._connections.live else ""

    @property
    def is_open(self) -> bool:
        return bool(self._connections.live and self._connections.live.receiver)

    @property
    def is_receiving(self) -> bool:
        return bool(self._connections.live and self._connections.live.receiving)

    def tune(self, station: Station, channel: str) -> None:
        self.stop()
        self._notices.set("tuning", "")
        self._connections.tune(station, channel)

    def check(self, *, capped: bool) -> None:
        """Give up, and say why, if the station is dead or today's data is used up."""
        if tuned := self._connections.live:
            dead = (
                tuned.trouble
                if tuned.trouble and tuned.trouble.condition is Condition.DEAD
                else None
            )
            if dead or capped:
                cause = dead.detail if dead else "Today's data is used up."
                self._notices.set("tuning", f"{tuned.station.name} cannot be played. {cause}")
                self.stop()

    def stop(self) -> None:
        self._connections.tune(None)
        for piece in self._pieces():
            self._shelf.discard(piece, "live listening has ended")

    def keep(self, *, open_: bool) -> None:
        """Connect again, or hang up but stay tuned."""
        pieces, tuned = self._pieces(), self._connections.live
        for stale in pieces[:-PIECES_KEPT] if tuned else pieces:
            self._shelf.discard(stale, "it is no longer live")
        if tuned and not open_:
            self._connections.hang_up(tuned)
        elif tuned and not tuned.receiver:
            self._connections.tune(tuned.station, tuned.channel)

    def next_piece(self) -> Track | None:
        return next(iter(self._pieces()), None)

    def should_replace(self, current: CurrentPlay | None) -> bool:
        """Whether the station has answered, and something else is still playing."""
        piece, track = self.next_piece(), current.track if current else None
        if piece is None or piece.available <= 1:
            return False
        is_same = track and (track.station, track.station_name) == (
            piece.station,
            piece.station_name,
        )
        return not (track and track.traits.live and is_same)

    def _pieces(self) -> list[Track]:
        return [track for track in self._shelf if track.traits.live and track.reached is None]
