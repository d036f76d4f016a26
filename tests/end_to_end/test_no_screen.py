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
