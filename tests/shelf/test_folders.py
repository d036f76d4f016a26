import shutil

import pytest

from rlradio.audio import measure
from rlradio.model import MarkKind, Station
from rlradio.radio import commands
from rlradio.radio.status import State
from tests.support.music import tone_folder, write_wav


@pytest.fixture
def album(tmp_path):
    return tone_folder(tmp_path / "album", 11)


def world_on(make_world, folder, **options):
    world = make_world({"mine": [Station("Mine", (str(folder),))]}, **options)
    world.launch()
    return world


def numbers(world):
    return [int(play.title.split()[1]) for play in world.log]


@pytest.mark.parametrize("agent", ["adaptive", "rlearning", "sliders"])
def test_a_folder_plays_in_order_remembers_its_place_and_goes_round(make_world, album, agent):
    world = world_on(make_world, album, agent=agent)
    for _ in range(3):
        world.hear_out()
    world.quit()
    shutil.rmtree(world.paths.cache, ignore_errors=True)
    world.launch()
    for _ in range(10):
        world.hear_out()
    assert numbers(world) == [*range(1, 12), 1, 2, 3]
    assert len(world.log[2].alternatives) == 1
    assert len(list(album.iterdir())) == 11


def test_a_folder_of_one_file_repeats_it(make_world, tmp_path):
    world = world_on(make_world, tone_folder(tmp_path / "one", 1))
    world.clock.run(13)
    assert numbers(world) == [1, 1, 1]


def test_files_that_are_no_audio_gone_or_banned_are_passed_over(make_world, album):
    (album / "album 2.wav").write_bytes(b"not audio")
    world = world_on(make_world, album)
    (album / "album 3.wav").unlink()
    world.send(commands.SetMark(MarkKind.BAN_TRACK, "", "album 4", True))
    world.clock.run(60, until=lambda: len(world.log) == 3)
    assert numbers(world) == [1, 5, 6]


def test_a_missing_folder_is_named_and_picked_up_when_it_returns(make_world, tmp_path):
    world = world_on(make_world, tmp_path / "drive")
    assert world.status.offline
    assert "missing" in world.status.channels["mine"].health
    tone_folder(tmp_path / "drive", 2)
    world.clock.run(30)
    assert world.status.state is State.PLAYING


def test_a_silent_file_is_drawn_only_once(make_world, tmp_path, monkeypatch):
    measured, real = [], measure.measure
    monkeypatch.setattr(measure, "measure", lambda p, **k: measured.append(p) or real(p, **k))
    folder = tone_folder(tmp_path / "few", 2)
    silent = write_wav(folder / "few 3.wav", [0] * 99_999)
    world = world_on(make_world, folder)
    world.clock.run(20)
    assert measured.count(silent) == 1
    assert set(numbers(world)) == {1, 2}
