"""The window in every state worth looking at, for the layout test and for the screenshots.

All names are invented, and the listening is simulated: the real agent chooses, and a few lines
below stand in for the listener.
"""

import itertools
import random
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime, timedelta

from mutagen.easyid3 import EasyID3

from rlradio.gui.shell.window import Mode
from rlradio.learning import Candidate, Lessons, make_agent
from rlradio.model import shares
from rlradio.radio import commands as cmd
from tests.support.directory import DirectoryServer, record
from tests.support.research import play
from tests.support.station_audio import encode, tone
from tests.support.window import Desk, channel, furnish, until

SCENES = ("empty", "full", "long")
FREEDOM = 35
# Each channel's slider, how often one of its songs is heard out, and its artists.
TASTE = {
    "Blues": (28, 0.9, ("The Delta Wires", "Copper Porch")),
    "Soul": (18, 0.8, ("Velvet Avenue", "The Late Letters")),
    "Pop": (10, 0.3, ("Neon Picnic", "Sugar Static")),
    "Ambient": (14, 0.7, ("Slow Harbour", "Pale Meridian")),
    "Reggae": (9, 0.6, ("Island Signal", "The Tide Keepers")),
    "Rock": (12, 0.45, ("Gravel Crown", "Tin Thunder")),
    "Techno": (3, 0.2, ("Unit Forty", "Night Grid")),
    "Baroque": (6, 0.75, ("Linden Consort", "Ensemble Aurora")),
}
FIRST = ("Midnight", "Paper", "Golden", "Quiet", "Northern", "Borrowed", "Electric", "Sunday")
SECOND = ("River", "Lanterns", "Hour", "Streets", "Rain", "Time", "Garden", "Train")
LONG = (
    "Donaudampfschifffahrtsgesellschaftskapitänswitwenblasorchester",
    "Концерт для фортепиано с оркестром № 2 до минор, соч. 18",
    "真夜中の川に浮かぶ紙の灯籠と遠い街の静かな雨の音を聴きながら",
    "موسيقى الليل الهادئة من ضفاف النهر حتى طلوع الفجر الجميل",
    "आधी रात की नदी पर तैरते काग़ज़ के दीये और दूर का संगीत",
)


def title_of(name, number):
    return f"{FIRST[(list(TASTE).index(name) + number) % 8]} {SECOND[number % 8]}"


def write_music(root, named):
    sound = encode(tone(440, 40, rate=8000), rate=8000, kbps=16)
    for (name, (_, _, artists)), number in itertools.product(TASTE.items(), range(2)):
        path = root / name / artists[number] / "1.mp3"
        path.parent.mkdir(parents=True)
        path.write_bytes(sound)
        tags = EasyID3()
        tags.update(artist=named(artists[number]), title=named(title_of(name, number)))
        tags.update(album=named(f"{SECOND[-1 - number]} Songs"), genre=name, date="2019")
        tags.save(path)


def simulated_plays(sliders, named):
    chance, lessons = random.Random(3), Lessons(make_agent("adaptive", seed=3))
    lessons.agent.freedom = FREEDOM / 100
    names, ready = list(TASTE), [Candidate(name.lower()) for name in TASTE]

    for days in range(84, 0, -4):
        state = ()
        for number in range(14):
            lessons.situate(str(days), sliders)
            name = names[lessons.agent.choose(ready).index]
            _, patience, artists = TASTE[name]
            fields = {
                "fraction": 1 if chance.random() < patience else chance.uniform(0.02, 0.3),
                "started_at": datetime.now(UTC) - timedelta(days=days - 3, minutes=-3 * number),
                "session": str(days),
                "channel_id": name.lower(),
                "artist": named(chance.choice(artists)),
                "title": named(title_of(name, chance.randrange(2, 8))),
                "sliders": sliders,
                "state": state,
                "interacted": True,
            }
            lessons.teach(heard := play(**fields))
            state = ((name.lower(), heard.reward),)
            yield fields


@contextmanager
def opened(scene, folder):
    """A `Desk` on one of `SCENES`. RLRADIO_HOME must be a new folder."""

    def named(name):
        return f"{LONG[len(name) % 5]} {name}" if scene == "long" else name

    with ExitStack() as stack:
        if scene == "empty":
            furnish([channel(n, f"http://127.0.0.1:1/{n}") for n in TASTE], welcomed=False)
        else:
            listed = [
                record(named(f"Radio {first} {second}"), f"http://127.0.0.1:1/{first}{second}",
                       tags=f"jazz,{named(second.lower())}", countrycode="NL")
                for first, second in zip(FIRST * 2, sorted(SECOND * 2), strict=True)
            ]  # fmt: skip
            directory = stack.enter_context(DirectoryServer(listed))
            write_music(folder, named)
            sliders = shares({name.lower(): slider for name, (slider, _, _) in TASTE.items()})
            channels = [channel(named(name), folder / name, id=name.lower()) for name in TASTE]
            plays = list(simulated_plays(sliders, named))
            furnish(channels, plays, freedom=FREEDOM, directory_server=directory.url)
        desk = Desk()
        stack.callback(desk.close)
        if scene == "empty":
            until(lambda: desk.status.offline)
        else:
            desk.send(cmd.SetMix(sliders))
            until(lambda: all(each.ready for each in desk.status.channels.values()))
            desk.hear(6)
            desk.send(cmd.Next())
            until(lambda: desk.status.can_go_back)
            desk.click("Like")
        if scene == "long":
            desk.send(cmd.SetNotice("disk", "The disk is full, so nothing is stored. " * 5))
            desk.send(cmd.SetSleepTimer(7200))
        yield desk


def views(desk):
    """Opens each page and mode in turn, and yields its name once it has loaded."""
    window = desk.window
    for name in window.pages.offered:
        page = desk.page(name)
        if name == "Discover" and desk.status.playing and not page.table.content.rows:
            desk.click("Jazz")
        desk.settle()
        yield name.lower()
    size = window.size()
    window.set_mode(Mode.FULL_SCREEN)
    window.showNormal()  # At the size under test, whatever the screen's.
    window.resize(size)
    desk.settle()
    yield "full-screen"
    window.set_mode(Mode.COMPACT)
    desk.settle()
    yield "compact"
    window.set_mode(Mode.PAGES)
    window.resize(size)
