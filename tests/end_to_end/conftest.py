import pytest

from tests.support.music import tone_folder
from tests.support.program import set_channels


@pytest.fixture
def folder_radio(sound, tmp_path):
    """A radio, not yet running, whose one channel is a folder of long tones."""
    set_channels(Mine=[tone_folder(tmp_path / "song", 40, seconds=30)])
