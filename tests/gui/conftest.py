import pytest
from mutagen.easyid3 import EasyID3

from tests.support.station_audio import encode, tone
from tests.support.window import Desk, channel, furnish, until

NAMES = ("Blues", "Jazz", "Rock")


@pytest.fixture(scope="session")
def music(tmp_path_factory):
    """Three folders of four tagged tracks, each 40 s long."""
    root = tmp_path_factory.mktemp("music")
    sound = encode(tone(440, 40, rate=8000), rate=8000, kbps=16)
    for name in NAMES:
        (root / name).mkdir()
        for word in ("Dawn", "Noon", "Dusk", "Night"):
            (root / name / f"{word}.mp3").write_bytes(sound)
            tags = EasyID3()
            tags.update(artist=f"{name} band of {word}", title=f"{name} at {word}")
            tags.save(root / name / f"{word}.mp3")
    return root


@pytest.fixture
def folders(music):
    return [channel(name, music / name) for name in NAMES]


@pytest.fixture
def open_desk(qtbot):
    """Opens the window on whatever was furnished. `qtbot` fails a test on any error in a slot."""
    desks = []

    def opening(**options):
        while desks:
            desks.pop().close()
        desks.append(Desk(**options))
        return desks[-1]

    yield opening
    for desk in desks:
        desk.close()


@pytest.fixture
def desk(folders, open_desk):
    furnish(folders)
    desk = open_desk()
    desk.playing()
    until(lambda: all(each.ready for each in desk.status.channels.values()))
    return desk
