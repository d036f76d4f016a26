from contextlib import closing

import pytest

from rlradio.playback.libvlc import open_libvlc
from rlradio.playback.player import Cue
from rlradio.playback.vlc_player import VlcPlayer
from tests.support.music import write_wav
from tests.support.station_audio import tone


@pytest.fixture
def player(sound, request):
    """A test's parameter, if it has one, is `fade_volume`."""
    with closing(VlcPlayer(open_libvlc(), fade_volume=getattr(request, "param", False))) as player:
        yield player


@pytest.fixture
def long_tone(tmp_path):
    return Cue(write_wav(tmp_path / "long.wav", tone(500, 60)))
