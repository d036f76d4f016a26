"""The short form of benchmarks/stations/playout.py: Liquidsoap into Icecast, and as HLS."""

import subprocess

import numpy as np
import pytest

from rlradio.audio.demo import write_piece
from tests.support.station_audio import RATE, read_samples
from tests.support.station_programme import JINGLES, SLOGANS, Programme, receive

LINK = (
    "That was a request for everyone down at the harbour this evening. The bridge stays closed "
    "until Thursday, so take the ring road. Showers in the west will clear by the morning."
)


@pytest.mark.linux
def test_songs_from_real_playout_software_are_whole_and_rightly_named(tmp_path):
    def music(genre, seconds):
        """At half speed, since a demo piece is too short for a title to rotate over it."""
        return np.repeat(read_samples(write_piece(genre, 0, tmp_path)), 2)[: seconds * RATE]

    subprocess.run(["espeak-ng", "-w", tmp_path / "link.wav", LINK], check=True)
    programme = Programme(tmp_path, np.random.default_rng(0))
    programme.add_song(music("ambient", 27))
    programme.add_song(music("rock", 48))
    programme.add_presenter(read_samples(tmp_path / "link.wav"))
    programme.add_song(music("baroque", 42))
    programme.add_jingle(music("metal", 7), len(JINGLES) - 1)
    programme.add_song(music("blues", 38))
    heard = receive(programme, slogans=SLOGANS, rotation=(20, 12), speed=10)
    for output, tracks in heard.items():
        assert {track[:2] for track in tracks} >= programme.sent_whole, output
        # At ten times real time, a title that a busy machine delays is seconds out.
        faults = [programme.fault_of(track, tolerance=5) for track in tracks]
        assert faults == [None] * len(tracks), output
