"""What the receiver writes plays while it grows."""

import pytest

from rlradio.playback.libvlc import open_libvlc
from rlradio.playback.player import Cue
from rlradio.playback.vlc_player import VlcPlayer
from rlradio.sources.stream.cutting import pieces
from tests.support.sound import Recorder, pitch
from tests.support.station import Stream, tone_song
from tests.support.station_audio import CODECS
from tests.support.waiting import wait_for


def hears(recorder, hertz):
    def sounding():
        samples = recorder.record(0.1)
        return abs(samples).max() > 0.05 and pitch(samples) == pytest.approx(hertz, abs=30)

    return wait_for(sounding)


def test_pieces_cut_from_mid_stream_play(sound, station, listen, monkeypatch):
    monkeypatch.setattr(pieces, "UNTITLED_SECONDS", (21, 22))
    monkeypatch.setattr(pieces, "_FIRST_UNTITLED_SECONDS", (21, 22))
    player = VlcPlayer(open_libvlc())
    with Recorder(sound) as recorder:
        for number, codec in enumerate(CODECS):
            hertz = 500 + 200 * number
            url = station.serve("/", Stream([tone_song(hertz, 30, codec=codec, rate=24000)]))
            listener = listen(url).until(lambda it: len(it.begun) == 2)
            piece = listener.begun[1]
            player.play(Cue(piece.path, piece))
            assert hears(recorder, hertz)
            player.stop(0.01)
            wait_for(lambda: abs(recorder.record(0.05)).max() < 0.01)
            listener.stop()
    player.close()
