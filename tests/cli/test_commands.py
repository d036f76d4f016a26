"""The commands, with no radio running."""

import json
import os
import subprocess
import sys
import zipfile

import pytest

from rlradio.app import checkup
from rlradio.cli.main import COMMANDS, main
from rlradio.paths import Paths
from rlradio.sources.stream.receiver import StreamReceiver
from tests.support.directory import DirectoryServer, record
from tests.support.music import tone_folder
from tests.support.program import attempt, set_channels
from tests.support.station import Reply, Station, Stream, tone_song
from tests.support.waiting import wait_for


@pytest.fixture
def run(capsys):
    def run(*arguments, fails=False):
        assert main(list(map(str, arguments))) == fails
        out, error = capsys.readouterr()
        return error if fails else json.loads(out) if "--json" in arguments else out

    return run


def shares(run):
    return {each["name"]: round(each["share"]) for each in run("channels", "list", "--json")}


def test_the_nine_genres_are_the_defaults_and_stay_removed(run):
    channels = run("channels", "list", "--json")
    assert [each["name"] for each in channels][::4] == ["Blues", "Ambient", "Baroque"]
    assert all(len(each["sources"]) > 1 for each in channels)
    assert sum(each["share"] for each in channels) == pytest.approx(100, abs=0.01)
    run("channels", "remove", "blues", "JAZZ FUSION")
    assert len(shares(run)) == 7
    run("channels", "remove", "--all")
    assert shares(run) == {}


def test_a_new_channel_gets_an_even_share_and_the_mix_zeroes_the_rest(run, tmp_path, monkeypatch):
    run("channels", "remove", "--all")
    monkeypatch.chdir(tone_folder(tmp_path / "music", 1).parent)
    run("channels", "add", "Mine", "music")
    run("channels", "add", "a=b", "http://me:secret@one.invalid/x", "http://two.invalid/y.pls")
    run("mix", "mine=75%", "a=b=25", "--save", "work")
    run("channels", "add", "Ночь", "https://three.invalid/")
    assert shares(run) == {"Mine": 50, "a=b": 17, "Ночь": 33}
    sources = [each["sources"] for each in run("channels", "list", "--json")]
    assert sources[:2] == [
        [str(tmp_path / "music")],
        ["http://one.invalid/x", "http://two.invalid/y.pls"],
    ]
    run("mix", "ночь=10")
    assert shares(run) == {"Mine": 0, "a=b": 0, "Ночь": 100}
    run("channels", "edit", "mine", "--rename", "Ours")
    assert "no channel" in run("channels", "remove", "mine", fails=True)
    run("mix", "--use", "Work")
    assert shares(run) == {"Ours": 75, "a=b": 25, "Ночь": 0}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["mix", "Blues=50", "Polka=50"], "no channel 'Polka'"),
        (["mix", "Blues=nan"], "percentage"),
        (["mix", "Blues=-5"], "percentage"),
        (["mix", "Blues=0"], "above zero"),
        (["mix", "Blues=5", "blues=6"], "twice"),
        (["mix", "--use", "nope"], "no saved mix"),
        (["channels", "add", "X", "/no/such/folder"], "no folder"),
        (["channels", "add", "X", "ftp://host.invalid/x"], "not ftp"),
        (["channels", "add", "X", "~nobody9/x"], "no folder"),
        (["channels", "add", "X", "me:secret@localhost:1/x"], "rlradio: localhost:1/x"),
        (["channels", "add", "X", "http://host.invalid/x", "--encoding", "idna"], "no text"),
        (["channels", "add", " ", "http://host.invalid/x"], "needs a name"),
        (
            ["channels", "add", "X", "http://host.invalid/x", "--encoding", "hex"],
            "no text encoding",
        ),
        (["channels", "remove", "Blues", "Polka"], "no channel 'Polka'"),
        (["channels", "remove"], "--all"),
        (["channels", "import", "/no/such.m3u"], "such.m3u"),
        (["settings", "volume=loud"], "0 to 100"),
        (["settings", "colour=red"], "no setting"),
        (["settings", "agent=oracle"], "adaptive"),
        (["listeners", "add", "me"], "already"),
        (["next"], "not running"),
        (["status", "--json"], "not running"),
    ],
)
def test_bad_input_names_the_cause_and_changes_nothing(run, arguments, cause):
    before = run("channels", "list", "--json")
    assert cause in run(*arguments, fails=True)
    assert run("channels", "list", "--json") == before


def test_a_long_list_arrives_at_zero_once_and_exports_again(run, tmp_path):
    lines = [f"#EXTINF:-1,Same \x1b[2J name\nhttp://s{n}.invalid/" for n in range(500)]
    (tmp_path / "in.m3u").write_text("\n".join(["#EXTM3U", *lines, "mms://old.invalid/"]))
    said = run("channels", "import", tmp_path / "in.m3u")
    assert "Added 500" in said
    assert "mms://" in said
    assert "Added nothing" in run("channels", "import", tmp_path / "in.m3u")
    assert sorted(shares(run).values()) == [0] * 500 + [11] * 9
    assert "\x1b" not in run("channels", "list")
    run("channels", "export", tmp_path / "out.xspf")
    run("channels", "remove", "--all")
    assert "Added 525 of 525" in run("channels", "import", tmp_path / "out.xspf")


def test_search_finds_by_name_and_by_genre(run):
    stations = [
        record("Polka One", "http://a.invalid/"),
        record("B", "http://b.invalid/", tags="polka"),
    ]
    with DirectoryServer([*stations, record("C", "http://c.invalid/")]) as server:
        run("settings", f"directory_server={server.url}")
        found = run("channels", "search", "polka", "--json")
    assert [each["name"] for each in found] == ["Polka One", "B"]
    assert "not answering" in run("channels", "search", "polka", fails=True)


def test_a_history_imports_once(run, tmp_path):
    plays = [
        {
            "endTime": f"2025-01-01 10:{minute}",
            "artistName": "V",
            "trackName": "D",
            "msPlayed": 200_000,
        }
        for minute in (10, 20, 30)
    ]
    with zipfile.ZipFile(tmp_path / "data.zip", "w") as archive:
        archive.writestr("MyData/StreamingHistory0.json", json.dumps(plays))
    assert "Added 3 plays" in run("history", "import", tmp_path / "data.zip")
    assert "Added 0 plays" in run("history", "import", tmp_path / "data.zip")
    run("forget", "--all")
    assert "Added 3 plays" in run("history", "import", tmp_path / "data.zip")


def test_listeners_have_their_own_sliders(run):
    run("mix", "Rock=50", "Pop=50")
    assert "* Kitchen" in run("listeners", "add", "Kitchen")
    run("mix", "Opera=100")
    assert run("listeners", "delete", "kitchen") == "* Me\n"
    assert shares(run)["Rock"] == 50


def test_doctor_checks_each_part_and_names_the_remedy(run, sound):
    run("channels", "remove", "--all")
    with Station() as station:
        run(
            "channels", "add", "Good", station.serve("/a", Stream([tone_song(440, 30, "A - B")], 5))
        )
        base = f"http://127.0.0.1:{station.port}"
        listed = station.serve("/x.pls", Reply(f"[playlist]\nFile1={base}/gone\nFile2={base}/a\n"))
        run("channels", "add", "Listed", listed)
        assert "Good" in run("doctor")
        run("channels", "add", "Bad", f"http://127.0.0.1:{station.port}/gone")
        done = attempt("doctor")
    assert (done.returncode, done.stderr) == (1, "rlradio: Found 1 fault: Bad.\n")
    for text in ("404", "channels search", "ok    Sound output"):
        assert text in done.stdout


def test_doctor_gives_the_cause_of_a_station_that_failed_before_it_looked(monkeypatch):
    def slow_to_return(*arguments, habits, **options):
        receiver = StreamReceiver(*arguments, habits=habits, **options)
        wait_for(lambda: habits.get("failures"))
        return receiver

    monkeypatch.setattr(checkup, "StreamReceiver", slow_to_return)
    monkeypatch.setattr(checkup, "_libvlc", lambda: "not needed")
    monkeypatch.setattr(checkup, "_sound", lambda: "not needed")
    with Station() as station:
        set_channels(Bad=[f"http://127.0.0.1:{station.port}/gone"])
        *_, source, _channel = checkup.findings(Paths.own(), contact_stations=True)
    assert "404" in source.text


@pytest.mark.linux
def test_without_libvlc_it_says_how_to_install_it():
    # Not finding it, python-vlc loads the program itself, which has none of its functions.
    hidden = "import ctypes.util, sys; ctypes.util.find_library = {'c': 'libc.so.6'}.get"
    code = f"{hidden}; from rlradio.cli.main import main; sys.exit(main(['--no-gui', '--demo']))"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.returncode == 1
    assert done.stderr.endswith("apt install libvlc5 vlc-plugin-base\n")
    assert "Traceback" not in done.stderr


@pytest.mark.linux
def test_the_launcher_entry_starts_this_installation(run, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    run("install-launcher")
    entry = tmp_path / "applications/rlradio.desktop"
    assert f'Exec="{sys.executable}" -m rlradio\n' in entry.read_text()
    assert "<svg" in next(tmp_path.glob("icons/**/rlradio.svg")).read_text()
    run("install-launcher", "--remove")
    assert not entry.exists()


@pytest.mark.linux
def test_completion_works_in_bash(run):
    asking = "COMP_WORDS=(rlradio channels se); COMP_CWORD=2; _shtab_rlradio; echo ${COMPREPLY[@]}"
    done = subprocess.run(
        ["bash"], input=run("completion", "bash") + asking, capture_output=True, text=True
    )
    assert done.stdout.split() == ["search"]


@pytest.mark.parametrize("arguments", [["next"], ["status", "--json"], ["--help"]])
def test_quick_commands_import_nothing_heavy(arguments):
    imports = attempt(*arguments, PYTHONPROFILEIMPORTTIME="1").stderr
    assert "rlradio.cli.main" in imports
    for heavy in ("numpy", "sqlalchemy", "PySide6", "platformdirs", "asyncio"):
        assert heavy not in imports
    if arguments != ["--help"]:  # Since Python 3.14, argparse itself imports it to colour the help.
        assert "dataclasses" not in imports


def test_every_command_has_help(capsys):
    for name in COMMANDS:
        with pytest.raises(SystemExit, match="0"):
            main([name, "--help"])
        assert f"usage: rlradio {name}" in capsys.readouterr().out


@pytest.mark.skipif(sys.platform == "win32", reason="A closed pipe is another error there.")
@pytest.mark.parametrize("command", [["settings"], ["channels", "list", "--json"]])
def test_a_reader_that_has_left_gets_no_complaint(command, monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    reading, writing = os.pipe()
    os.close(reading)
    program = [sys.executable, "-m", "rlradio", *command]
    done = subprocess.run(program, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (0, b"")
