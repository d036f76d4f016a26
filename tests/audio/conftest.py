from functools import cache

import pytest

from rlradio.audio.demo import write_piece
from tests.support.audio import convert


@pytest.fixture(scope="session")
def piece(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pieces")
    return cache(lambda genre, number=0: write_piece(genre, number, folder))


@pytest.fixture(scope="session")
def song(piece, tmp_path_factory):
    """Ten seconds of lossless stereo music."""
    return convert(piece("pop"), tmp_path_factory.mktemp("song") / "song.wav", "-t", 10)
