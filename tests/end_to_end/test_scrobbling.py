"""Against Maloja, a real server with ListenBrainz's API. `scripts/test` installs it."""

import json
import os
import socket
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.request import urlopen

from rlradio.paths import Paths
from tests.support.library import mp3_tone, song_file
from tests.support.program import (
    COMMAND,
    exported_log,
    rlradio,
    running,
    set_channels,
    stored_log,
)
from tests.support.waiting import wait_for

MALOJA = Path(__file__).parents[2] / ".venvs/maloja/bin/maloja"
TOKEN = "0f6e-secret"


def ask_maloja(port, question):
    with suppress(OSError), urlopen(f"http://127.0.0.1:{port}/apis/mlj_1/{question}") as answer:
        return json.load(answer)
    return None


@contextmanager
def maloja(folder, port):
    folder.mkdir(exist_ok=True)
    (folder / "apikeys.yml").write_text(f"rlradio: {TOKEN}\n")
    # With no providers and no statistics, it contacts nobody.
    settings = {"DATA_DIRECTORY": folder, "HOST": "127.0.0.1", "PORT": port, "NAME": "renee"}
    settings |= {"SKIP_SETUP": "yes", "FORCE_PASSWORD": "x", "SEND_STATS": "no"}
    settings |= {"METADATA_PROVIDERS": "none", "PROXY_IMAGES": "no"}
    environment = os.environ | {f"MALOJA_{name}": str(value) for name, value in settings.items()}
    with subprocess.Popen([MALOJA, "run"], env=environment, stdout=subprocess.DEVNULL) as server:
        try:
            wait_for(lambda: ask_maloja(port, "serverinfo"), 60)
            yield
        finally:
            server.kill()


def test_listens_reach_a_real_server_even_after_an_outage_and_a_restart(sound, tmp_path):
    for number, title in enumerate(("Dusk", "Café <b>")):
        song_file(tmp_path / f"music/{number}.mp3", mp3_tone(3), artist="Renée", title=title)
    set_channels(Mine=[tmp_path / "music"])
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with maloja(tmp_path / "maloja", port):
        command = [
            *COMMAND,
            "scrobble",
            "on",
            "--server",
            f"http://127.0.0.1:{port}/apis/listenbrainz",
        ]
        said = subprocess.run(
            command, input=TOKEN, capture_output=True, text=True, check=True
        ).stdout
    assert "as renee" in said
    with running("--no-gui", "--verbose"):
        wait_for(lambda: len(stored_log()) >= 2)
        rlradio("pause")
    assert " 0 listens" not in rlradio("scrobble")
    with maloja(tmp_path / "maloja", port), running("--no-gui"):
        wait_for(lambda: " 0 listens" in rlradio("scrobble"))
        tracks = [each["track"] for each in ask_maloja(port, "scrobbles?from=2020")["list"]]
    assert {(*track["artists"], track["title"]) for track in tracks} == {
        ("Renée", "Dusk"),
        ("Renée", "Café <b>"),
    }
    assert TOKEN not in f"{said} {exported_log()} {Paths.own().diagnostics.read_text('utf-8')}"
