import pytest

from tests.support.program import attempt, set_channels, status


@pytest.mark.parametrize(("name", "stale"), [("DISPLAY", ":7777"), ("WAYLAND_DISPLAY", "gone-0")])
def test_a_stale_screen_gets_one_sentence(tmp_path, monkeypatch, name, stale):
    for each in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(each, raising=False)
    set_channels(Music=[tmp_path])
    done = attempt(**{name: stale}, XDG_RUNTIME_DIR=str(tmp_path))
    (sentence,) = done.stderr.splitlines()
    assert f"{name}={stale}" in sentence
    assert sentence.endswith("rlradio --no-gui")
    assert (done.returncode, status()["state"]) == (1, "absent")


def test_a_system_library_that_qt_cannot_load_is_named(tmp_path):
    (tmp_path / "libEGL.so.1").write_text("not a library")
    set_channels(Music=[tmp_path])
    done = attempt(LD_LIBRARY_PATH=str(tmp_path))
    (sentence,) = done.stderr.splitlines()
    assert "libEGL.so.1" in sentence
    assert sentence.endswith("rlradio --no-gui")
