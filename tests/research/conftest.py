import pytest

from rlradio.cli.main import main


@pytest.fixture
def rlradio(tmp_path, monkeypatch, capsys):
    """Runs a command in an empty folder, with a home of its own, and returns what it printed.
    With `fails`, it must exit non-zero, and its complaint is returned."""
    monkeypatch.setenv("RLRADIO_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)

    def run(*words, fails=False):
        code = main([str(word) for word in words])
        printed = capsys.readouterr()
        assert bool(code) == fails, printed.err
        return printed.err if fails else printed.out

    return run
