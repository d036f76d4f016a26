"""Channels and their stations. They are common to all listeners."""

import codecs
import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from hashlib import sha256
from itertools import chain, count
from typing import Any

from sqlalchemy import ColumnElement, Select, func, select, true
from sqlalchemy.dialects.sqlite import insert

from rlradio.errors import RadioError
from rlradio.model import LIKED_CHANNEL, MAX_NAME, Channel, Standing, Station, checked_name, fold
from rlradio.sources.names import is_unnamed
from rlradio.store.database import Database
from rlradio.store.listeners import Listeners
from rlradio.store.stations import as_row, as_station, matching, unknown
from rlradio.store.tables import channels, plays, stations

SHORT_LIST = 5
"""The stations of a longer list arrive at zero, so that importing opens no connections."""


class Channels:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._listeners = Listeners(database)

    def all(self) -> list[Channel]:
        return self._where(true())

    def some(self, ids: Collection[str]) -> list[Channel]:
        """Costs the same however many other channels there are."""
        return self._where(channels.c.id.in_(_listed(ids)))

    def with_folders(self) -> list[Channel]:
        """Those that have a folder or a playlist of files among their stations."""
        is_folder = func.instr(stations.c.mirrors, "://") == 0
        return self._where(
            channels.c.id.in_(select(stations.c.channel).where(is_folder).correlate(None))
        )

    def listing(self) -> list[tuple[str, str, int]]:
        """Id, name and colour of each, without the stations that are most of the cost."""
        query = select(*channels.c["id", "name", "position"]).where(~channels.c.removed)
        with self._database.reading() as connection:
            return list(map(tuple, connection.execute(query.order_by(channels.c.position))))

    def names(self, ids: Collection[str]) -> dict[str, tuple[str, int]]:
        """Name and colour by id, of removed channels too."""
        query = select(channels.c.id, channels.c.name, channels.c.position)
        with self._database.reading() as connection:
            rows = connection.execute(query.where(channels.c.id.in_(_listed(ids))))
            return {row.id: (row.name, row.position) for row in rows}

    def find(self, *names: str) -> list[Channel]:
        """The channels with these names, in any letter case."""
        present = self.all()
        known = {channel.name.casefold(): channel for channel in present}
        if missing := [name for name in names if name.strip().casefold() not in known]:
            some = ", ".join(channel.name for channel in present[:20]) or "none"
            raise RadioError(f"There is no channel {missing[0]!r}. The channels are: {some}.")
        return [known[name.strip().casefold()] for name in names]

    def find_even_removed(self, name: str) -> Channel:
        """The log keeps the plays of a removed channel, so it can still be forgotten."""
        removed = self._removed().get(name.strip().casefold())
        is_present = any(
            each.casefold() == name.strip().casefold() for _, each, _ in self.listing()
        )
        return Channel(*removed) if removed and not is_present else self.find(name)[0]

    def add(self, name: str, sources: Sequence[Station], *, talk: bool = False) -> Channel:
        """Make a channel with an even share, or give the one of that name more stations."""
        name = checked_name(name, "channel")
        with self._database.writing():
            present = self.all()
            channel = next((c for c in present if c.name.casefold() == name.casefold()), None)
            if channel:
                its = (*channel.stations, *channel.left_out)
                self._pin_again(sources, its)
                self._insert_stations((channel.id, s) for s in unknown(sources, its))
                self.set_talk(channel.id, talk or channel.talk)
            else:
                new = _id_for(name, self._removed(), self._ids())
                channel = Channel(new, name, tuple(unknown(sources, [])), talk)
                self.put([channel])
                self._give_even_share([channel])
            return self.some([channel.id])[0]

    def add_genre(self, words: str, name: str = "") -> Channel:
        """Have a channel find its own stations, and put it in the mix. With no `name` it is the
        channel that this genre already has, or a new one. Nobody is contacted."""
        from rlradio.sources.genres import genre_of

        genre = genre_of(words)
        with self._database.writing():
            if not name:
                present = self.all()
                own = [each.name for each in present if _is_of_genre(each, genre.name)]
                taken = {each.name.casefold() for each in present}
                wanted = f"{genre.name} radio" if genre.name.casefold() in taken else genre.name
                name = own[0] if own else _unused(wanted, taken, " ")
            channel = self.add(name, (), talk=genre.talk)
            if not _is_of_genre(channel, genre.name):
                self._forget_chosen(channel)
                self._change(channel.id, tag=genre.tags[0])
            if channel.id not in self._listeners.current().sliders:
                self._give_even_share([channel])
            return self.some([channel.id])[0]

    def add_liked(self, *, even_if_removed: bool = False) -> bool:
        """Make the channel of liked songs, at zero. False if there was no need."""
        with self._database.writing():
            present = self.listing()
            known = {id_ for id_, _, _ in present} if even_if_removed else self._ids()
            if is_new := LIKED_CHANNEL not in known:
                name = _unused("Liked", {name.casefold() for _, name, _ in present}, " ")
                self.put([Channel(LIKED_CHANNEL, name)])
            return is_new

    def clear_genre(self, channel: Channel) -> None:
        """It keeps the stations that it has, as if the listener had chosen them."""
        with self._database.writing():
            for station in channel.stations:
                self.set_standing(station.id, Standing.PINNED)
            self._change(channel.id, tag="")

    def is_untouched(self) -> bool:
        """Whether these are still the default channels, and nothing has been played."""
        from rlradio.defaults import default_channels

        def outline(some: Iterable[Channel]) -> list[object]:
            return [(c.id, c.name, [s.mirrors for s in c.stations]) for c in some]

        with self._database.reading() as connection:
            has_played = connection.scalar(select(plays.c.id).limit(1)) is not None
        sliders, defaults = self._listeners.current().sliders, default_channels()
        is_even = len(sliders) == len(defaults) and len(set(sliders.values())) == 1
        return is_even and not has_played and outline(self.all()) == outline(defaults)

    def start_with(self, genres: Sequence[str]) -> None:
        """A new listener's answer: these in equal shares, in place of the untouched defaults."""
        if not genres:
            return
        with self._database.writing():
            defaults = {each.id for each in self.all()} if self.is_untouched() else set()
            chosen = {self.add_genre(words).id for words in genres}
            self.remove(defaults - chosen)
            self._listeners.set_sliders(self._listeners.current().id, dict.fromkeys(chosen, 1))

    def replace_stations(
        self, channel: str, tag: str, new: Sequence[Station], dropped: Collection[int] = ()
    ) -> None:
        """The radio's own changes to a genre. Whatever the listener did meanwhile stands."""
        with self._database.writing():
            for its in (each for each in self.some([channel]) if each.tag == tag):
                known = (*its.stations, *its.left_out)
                for station in its.stations:
                    if station.id in dropped and station.standing is Standing.AUTOMATIC:
                        self.set_standing(station.id, Standing.DROPPED)
                for station in matching(new, its.left_out):
                    if station.standing is Standing.DROPPED:
                        self.set_standing(station.id, Standing.AUTOMATIC)
                self._insert_stations((channel, station) for station in unknown(new, known))

    def import_stations(self, sources: Sequence[Station]) -> str:
        """Make each station not yet known a channel, and say what was done."""
        with self._database.writing():
            present = self.all()
            names, removed, ids = {c.name.casefold() for c in present}, self._removed(), self._ids()
            made = []
            in_use = [station for channel in present for station in channel.stations]
            self._pin_again(sources, in_use)
            for station in unknown(sources, in_use):
                wanted = " ".join(station.name.split())[: MAX_NAME - 10] or "Station"
                name = _unused(wanted, names, " ")
                made.append(Channel(_id_for(name, removed, ids), name, (station,)))
            self.put(made)
            if short := len(sources) <= SHORT_LIST:
                self._give_even_share(made)
        where = "in the mix" if short else "with sliders at zero"
        added = f"Added {len(made):,} of {len(sources):,} stations as channels, {where}."
        known = len(sources) - len(made)
        return (
            f"{added if made else 'Added nothing.'}{f' Already here: {known:,}.' if known else ''}"
        )

    def put(self, new: Sequence[Channel]) -> None:
        """Store channels as given. One with a removed channel's id takes up its past."""
        if not new:
            return
        with self._database.writing() as connection:
            first = connection.scalar(select(func.max(channels.c.position) + 1)) or 0
            rows = [
                {"id": c.id, "name": c.name, "position": position, "talk": c.talk, "tag": c.tag}
                for position, c in enumerate(new, first)
            ]
            adding = insert(channels).values(removed=False)
            again = {name: adding.excluded[name] for name in ("name", "talk", "tag", "removed")}
            connection.execute(adding.on_conflict_do_update(["id"], set_=again), rows)
            self._insert_stations((c.id, station) for c in new for station in c.stations)

    def remove(self, ids: Iterable[str]) -> None:
        gone = set(ids)
        listed = _listed(gone)
        with self._database.writing() as connection:
            connection.execute(stations.delete().where(stations.c.channel.in_(listed)))
            removing = channels.update().where(channels.c.id.in_(listed))
            connection.execute(removing.values(removed=True))
            for listener in self._listeners.all():
                left = {name: s for name, s in listener.sliders.items() if name not in gone}
                self._listeners.set_sliders(listener.id, left)

    def rename(self, channel: str, name: str) -> None:
        name = checked_name(name, "channel")
        with self._database.writing():
            if any(c.name.casefold() == name.casefold() and c.id != channel for c in self.all()):
                raise RadioError(f"There is already a channel named {name!r}.")
            self._change(channel, name=name)

    def name_station(self, station: int, name: str) -> None:
        """Its channel takes the name too, if that had none of its own either."""
        query = select(stations.c.mirrors, channels.c.id, channels.c.name).join(channels)
        with self._database.writing() as connection:
            self._change_station(station, name=name)
            its = connection.execute(query.where(stations.c.id == station)).first()
            if its and is_unnamed(its.name, its.mirrors):
                taken = {each.casefold() for _, each, _ in self.listing()}
                self._change(its.id, name=_unused(name, taken, " "))

    def set_talk(self, channel: str, talk: bool) -> None:
        self._change(channel, talk=talk)

    def set_standing(self, station: int, standing: Standing) -> None:
        self._change_station(station, standing=standing.value)

    def remove_station(self, station: int) -> None:
        """One that its genre could find again is kept, as refused."""
        this, has_genre = (
            stations.c.id == station,
            select(channels.c.id).where(channels.c.tag != ""),
        )
        is_listed = stations.c.public_only | (stations.c.standing != Standing.PINNED.value)
        findable = is_listed & stations.c.channel.in_(has_genre)
        with self._database.writing() as connection:
            connection.execute(stations.delete().where(this & ~findable))
            self.set_standing(station, Standing.REFUSED)

    def set_mirrors(self, station: int, mirrors: Sequence[str]) -> None:
        """This makes it the listener's own, but a stranger's address that stays is still that."""
        with self._database.writing() as connection:
            before = connection.scalar(select(stations.c.mirrors).where(stations.c.id == station))
            self._change_station(station, mirrors=mirrors, standing=Standing.PINNED.value)
            if set(mirrors).isdisjoint(before or ()):
                self._change_station(station, public_only=False, logo="", kbps=0)

    def set_encoding(self, station: int, encoding: str | None) -> None:
        self._change_station(station, encoding=checked_encoding(encoding))

    def set_shuffle(self, station: int, shuffle: bool) -> None:
        self._change_station(station, shuffle=shuffle)

    def set_swap_names(self, station: int, swapped: bool) -> None:
        self._change_station(station, swap_names=swapped)

    def swap_names(self, station: int, *, learned: bool) -> None:
        """The opposite of what the listener last said or, if they have not, of what was learned."""
        self._change_station(station, swap_names=~func.coalesce(stations.c.swap_names, learned))

    def places(self, ids: Collection[str]) -> dict[int, Any]:
        """What a source has stored for each station of these channels, such as a folder's place."""
        query = select(*stations.c["id", "place"]).where(stations.c.channel.in_(_listed(ids)))
        with self._database.reading() as connection:
            return {station: place for station, place in connection.execute(query) if place}

    def set_place(self, station: int, place: Any) -> None:
        self._change_station(station, place=place)

    def _pin_again(self, sources: Iterable[Station], present: Iterable[Station]) -> None:
        """The listener has chosen `sources`, so none of them may be dropped or stay left out."""
        for station in matching(sources, (s for s in present if s.standing is not Standing.PINNED)):
            self.set_standing(station.id, Standing.PINNED)

    def _forget_chosen(self, channel: Channel) -> None:
        """Take out the stations that the radio chose for another genre."""
        chosen = stations.c.standing.in_((Standing.AUTOMATIC.value, Standing.DROPPED.value))
        with self._database.writing() as connection:
            connection.execute(stations.delete().where(chosen & (stations.c.channel == channel.id)))

    def _removed(self) -> dict[str, tuple[str, str]]:
        """Id and name, by the name in lower case."""
        query = select(*channels.c["id", "name"]).where(channels.c.removed)
        with self._database.reading() as connection:
            return {name.casefold(): (id_, name) for id_, name in connection.execute(query)}

    def _ids(self) -> set[str]:
        with self._database.reading() as connection:
            return set(connection.scalars(select(channels.c.id)))

    def _give_even_share(self, new: Sequence[Channel]) -> None:
        listener = self._listeners.current()
        even = {channel.id: 1 / max(len(listener.sliders), 1) for channel in new}
        self._listeners.set_sliders(listener.id, listener.sliders | even)

    def _where(self, condition: ColumnElement[bool]) -> list[Channel]:
        wanted = ~channels.c.removed & condition
        theirs = select(stations).join(channels).where(wanted).order_by(stations.c.id)
        with self._database.reading() as connection:
            held, left_out = (defaultdict[str, list[Station]](list) for _ in range(2))
            for row in connection.execute(theirs):
                station = as_station(row)
                is_in_use = station.standing in (Standing.PINNED, Standing.AUTOMATIC)
                (held if is_in_use else left_out)[row.channel].append(station)
            rows = connection.execute(select(channels).where(wanted).order_by(channels.c.position))
            return [
                Channel(id_, name, tuple(held[id_]), talk, tag, position, tuple(left_out[id_]))
                for id_, name, position, talk, tag, _ in rows
            ]

    def _insert_stations(self, pairs: Iterable[tuple[str, Station]]) -> None:
        if rows := [as_row(channel, station) for channel, station in pairs]:
            with self._database.writing() as connection:
                connection.execute(stations.insert(), rows)

    def _change(self, channel: str, **values: object) -> None:
        with self._database.writing() as connection:
            connection.execute(channels.update().where(channels.c.id == channel).values(values))

    def _change_station(self, station: int, **values: object) -> None:
        with self._database.writing() as connection:
            connection.execute(stations.update().where(stations.c.id == station).values(values))


def checked_encoding(encoding: str | None) -> str | None:
    try:
        b"a".decode(encoding or "ascii", "replace")
    except (LookupError, ValueError):
        raise RadioError(f"{encoding!r} is no text encoding. Try utf-8 or cp1251.") from None
    return codecs.lookup(encoding).name if encoding else None


def _is_of_genre(channel: Channel, name: str) -> bool:
    from rlradio.sources.genres import genre_of, spelling_key

    return bool(channel.tag) and spelling_key(genre_of(channel.tag).name) == spelling_key(name)


def _listed(ids: Iterable[str]) -> Select[Any]:
    """As one parameter, since SQLite takes only so many."""
    return select(func.json_each(json.dumps(list(ids))).table_valued("value"))


def _id_for(name: str, removed: Mapping[str, tuple[str, str]], taken: set[str]) -> str:
    """A channel that comes back takes up its past. A new one's id says nothing of its name, yet is
    the same for everyone who uses that name, so that their logs can be pooled."""
    if before := removed.get(name.casefold()):
        return before[0]
    return _unused(f"c{sha256(fold(name).encode()).hexdigest()[:11]}", taken, "-")


def _unused(wanted: str, taken: set[str], joint: str) -> str:
    """`wanted`, numbered if need be. The result is added to `taken`."""
    name = wanted
    # Counting on from the set's size keeps a list of one name 50,000 times from being quadratic.
    numbers = chain(range(2, 10), count(max(len(taken), 10)))
    while name.casefold() in taken:
        name = f"{wanted}{joint}{next(numbers)}"
    taken.add(name.casefold())
    return name
