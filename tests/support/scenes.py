"""The window in every state worth looking at, for the layout test and for the screenshots.

All names are invented, and the listening is simulated: the real agent chooses, and a few lines
below stand in for the listener.
"""

import itertools
import random
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime, timedelta
from functools import partial

from PySide6.QtCore import QBuffer, QPointF
from PySide6.QtGui import QColor, QImage, QLinearGradient, QPainterPath
from PySide6.QtWidgets import QScrollArea

from rlradio.gui.dialogs.add_channel import add_channel
from rlradio.gui.dialogs.bans import show_bans
from rlradio.gui.dialogs.channel_editor import edit_channel
from rlradio.gui.dialogs.scrobbling import ask_token
from rlradio.gui.dialogs.transfers import export_log
from rlradio.gui.shell.keys import show_keys
from rlradio.gui.shell.window import Mode
from rlradio.gui.widgets.drawing import draw_dot, painter_on
from rlradio.learning import Candidate, Lessons, make_agent
from rlradio.model import shares
from rlradio.radio import commands as cmd
from tests.support.directory import DirectoryServer, record
from tests.support.library import mp3_tone, song_file
from tests.support.research import play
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


def artwork(seed):
    """An abstract cover, as PNG: a sun over bands of hills."""
    chance, side = random.Random(seed), 600
    hue, image = chance.uniform(0.56, 0.82), QImage(side, side, QImage.Format.Format_RGB32)
    sky = QLinearGradient(0, 0, 0, side * 0.7)
    sky.setColorAt(0, QColor.fromHsvF(hue, 0.75, 0.45))
    sky.setColorAt(1, QColor.fromHsvF((hue + 0.3) % 1, 0.45, 1))
    with painter_on(image) as painter:
        painter.fillRect(image.rect(), sky)
        sun = QColor.fromHsvF((hue + 0.45) % 1, 0.2, 1)
        draw_dot(
            painter,
            chance.uniform(170, 430),
            chance.uniform(220, 330),
            chance.uniform(60, 140),
            sun,
        )
        for band in range(4):
            top = 350 + 60 * band
            hill = QPainterPath(QPointF(0, top))
            hill.cubicTo(
                200,
                top + chance.uniform(-110, 70),
                400,
                top + chance.uniform(-70, 110),
                side,
                top - 20,
            )
            hill.lineTo(side, side)
            hill.lineTo(0, side)
            painter.fillPath(
                hill, QColor.fromHsvF((hue + 0.1 - band * 0.03) % 1, 0.65, 0.62 - band * 0.14)
            )
    image.save(png := QBuffer(), "PNG", 90)
    return png.data().data()


def write_music(root, named):
    """Two albums a channel, of one song each. Every fifth has no cover."""
    for count, (name, number) in enumerate(itertools.product(TASTE, range(2))):
        artist, title = TASTE[name][2][number], title_of(name, number)
        album = f"{FIRST[(3 * count + 2) % 8]} {SECOND[count // 2]}"
        tags = {
            "artist": named(artist),
            "title": named(title),
            "album": named(album),
            "genre": name,
        }
        cover = artwork(title) if count % 5 != 4 else None
        song_file(root / name / artist / "1.mp3", mp3_tone(40), picture=cover, **tags)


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
            for name in ("soul", "reggae", "ambient", "blues"):
                desk.hear(6)
                desk.send(cmd.Next(name))
                until(lambda name=name: desk.playing().channel.id == name)
                desk.click("Like")
                desk.find("Unlike")
        if scene == "long":
            desk.send(cmd.SetNotice("disk", "The disk is full, so nothing is stored. " * 5))
            desk.send(cmd.SetSleepTimer(7200))
        yield desk


def views(desk):
    """Opens each page and mode in turn, and yields its name once it has loaded."""
    window = desk.window
    for name in window.pages.offered:
        page = desk.page(name)
        if name == "Discover" and desk.status.playing:
            page.search("Jazz")
        desk.settle()
        yield name.lower()
        if name == "Library" and desk.status.playing:
            page.albums.activated.emit(page.albums.content.index(0, 0))
            desk.settle()
            yield "album"
            desk.click("All albums")
        if name == "Taste" and desk.status.playing:
            bar = page.findChild(QScrollArea).verticalScrollBar()
            bar.setValue(bar.pageStep())
            yield "taste-below"
            bar.setValue(0)
    size = window.size()
    window.set_mode(Mode.FULL_SCREEN)
    window.showNormal()  # At the size under test, whatever the screen's.
    window.resize(size)
    desk.settle()
    yield "full-screen"
    if not desk.status.playing:
        window.set_mode(Mode.WELCOME)
        desk.settle()
        yield "welcome"
    window.set_mode(Mode.COMPACT)
    desk.settle()
    yield "compact"
    window.set_mode(Mode.PAGES)
    window.resize(size)


def forms(desk):
    """Opens and yields each of the larger forms in turn."""
    window, client = desk.window, desk.window.client
    for show in (
        add_channel,
        partial(add_channel, text="/music"),
        partial(edit_channel, channel="blues"),
        export_log,
        show_bans,
        show_keys,
        partial(ask_token, signed_in=None),
    ):
        show(window, client)
        form = until(desk.open_form)
        desk.settle()
        yield form
        form.reject()
