"""A study in the real player, with real sound."""

import json
from datetime import UTC, datetime, timedelta

from rlradio.paths import Paths
from rlradio.research.logs import read_logs
from rlradio.research.study.corpus import CorpusTrack, Playlist, file_checksum, write_manifest
from rlradio.research.study.participation import join
from rlradio.store import Store
from tests.support.program import heard_for, running, status
from tests.support.station_audio import encode, tone
from tests.support.waiting import wait_for

PROTOCOL = """
id = "short"
title = "Short"
corpus = "corpus"
phases.days = 1
agents = [{ name = "sliders" }, { name = "rlearning", freedom = 0.2, options.alpha = 0.1 }]
survey.statements = ["I liked it."]
"""


def make_corpus(corpus):
    playlists, audio = (
        [Playlist("Low", "low"), Playlist("High", "high")],
        encode(tone(440, 60), rate=44100),
    )
    for playlist in playlists:
        (corpus / playlist.folder).mkdir(parents=True)
        for number in range(5):
            file = corpus / playlist.folder / f"{playlist.name} {number}.mp3"
            file.write_bytes(audio)
            playlist.tracks.append(CorpusTrack(file.name, "", file.stem, 60, file_checksum(file)))
    write_manifest(corpus, playlists)


def test_a_running_radio_follows_a_study_to_its_withdrawal(rlradio, sound, tmp_path):
    own = Paths.own()
    own.create()
    Store(own.database, []).close()  # Without the default channels, which are real stations.
    make_corpus(tmp_path / "corpus")
    (tmp_path / "short.toml").write_text(PROTOCOL)
    study = join(own, tmp_path / "short.toml", number=1, now=datetime.now(UTC) - timedelta(days=2))

    with running("--no-gui", until="waiting"):
        rlradio("study", "survey", 4)
        first = heard_for(1)["title"]
        assert "rlearning" not in json.dumps(status())
        rlradio("next")
        rlradio("channels", "add", "Private", tmp_path / "corpus/low")
        assert set(status()["ready"]) == {"Low", "High"}
        assert "Wrote 0 plays" in rlradio("export", "own.csv")
        wait_for(lambda: "Saved 1 plays" in rlradio("study", "hand-back", "back.zip"))
        rlradio("study", "withdraw", "--yes")
        wait_for(lambda: status()["channel"] == "Private")
    (skipped,) = read_logs([tmp_path / "back.zip"])
    assert (skipped.title, skipped.agent, skipped.phase) == (first, "rlearning", "2")
    assert skipped.interacted
    assert (skipped.freedom, skipped.liked, skipped.pauses, skipped.seeks) == (0.2, False, 0, 0)
    assert not study.folder.exists()
