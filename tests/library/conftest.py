import pytest

from rlradio.library.index import Index


@pytest.fixture
def index(tmp_path):
    return Index(tmp_path / "library.db")


@pytest.fixture
def music(tmp_path):
    (folder := tmp_path / "music").mkdir()
    return folder
