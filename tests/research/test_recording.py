import pytest

from rlradio.errors import RadioError
from rlradio.library.tags import read_tags
from rlradio.model import Channel, Station
from rlradio.paths import Paths
from rlradio.research.study.corpus import checked_channels, read_manifest
from rlradio.research.study.participation import join
from rlradio.research.study.recording import record_corpus
from rlradio.sources.folders import walk
from tests.support import station as loopback

SECONDS = 45


def programme(codec="mp3", joined_late=True):
    titles = ["Joined late"] * joined_late + ["One", "Два", "Three", "Cut off"]
    songs = [
        loopback.tone_song(440, SECONDS - 1, f"Vela - {title}", codec, gap=1) for title in titles
    ]
    return loopback.Stream(songs, speed=150)


def channel(name, *addresses):
    return Channel(name.lower(), name, tuple(Station(name, (each,)) for each in addresses))


@pytest.fixture
def station():
    with loopback.Station() as server:
        yield server


def test_a_recorded_corpus_is_ordered_tagged_and_fit_for_a_study(rlradio, tmp_path, station):
    protocol = 'id = "a"\ntitle = "A"\nphases.days = 1\nagents = [{name = "sliders"}]\n'
    # An Ogg link shows that it starts at its first note. The other streams may be under way.
    for codec, joined_late in {"mp3": True, "aac": True, "vorbis": False}.items():
        address = station.serve(f"/{codec}", programme(codec, joined_late))
        protocol += f'[[channels]]\nname = "{codec}"\nsources = ["{address}"]\n'
    (tmp_path / "a.toml").write_text(protocol)
    printed = rlradio("study", "record", "corpus", "--protocol", "a.toml", "--hours", 70 / 3600)
    for playlist in read_manifest(tmp_path / "corpus"):
        tags = [read_tags(file) for file in walk(tmp_path / "corpus" / playlist.folder)]
        assert [(each.artist, each.title) for each in tags] == [("Vela", "One"), ("Vela", "Два")]
        assert [each.seconds for each in tags] == pytest.approx([SECONDS] * 2, abs=1.5)
    assert not (tmp_path / "corpus" / ".arriving").exists()
    (tmp_path / "a.toml").write_text(printed.split("For the protocol:")[1] + protocol)
    assert join(Paths.own(), tmp_path / "a.toml").record.corpus_checksum in printed


def test_a_dead_channel_spares_the_others_and_can_be_taken_up_again(tmp_path, station):
    gone = station.serve("/gone", loopback.Reply(status=404))
    blues = channel("Blues", gone, station.serve("/blues", programme()))
    with pytest.raises(RadioError, match=r"fell short\. Rock: .*same command"):
        record_corpus(tmp_path, [blues, channel("Rock", gone)], 30)
    assert [len(playlist.tracks) for playlist in read_manifest(tmp_path)] == [1, 0]

    rock = channel("Rock", station.serve("/rock", programme()))
    playlists = record_corpus(tmp_path, [blues, rock], 30)
    assert [each.name for each in checked_channels(tmp_path, playlists)] == ["Blues", "Rock"]
    assert station.connections("/blues") == 1


def test_a_folder_of_other_things_is_left_alone(tmp_path):
    (tmp_path / "thesis.txt").touch()
    with pytest.raises(RadioError, match="holds other files"):
        record_corpus(tmp_path, [], 30)
