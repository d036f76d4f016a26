import itertools
import json
import zipfile
from collections import Counter
from datetime import timedelta

import pytest

from rlradio.errors import RadioError
from rlradio.learning.policy import fit_policy
from rlradio.paths import Paths
from rlradio.research.logs import read_logs
from rlradio.research.report.pooling import read_pool
from rlradio.research.study.corpus import (
    CorpusTrack,
    Playlist,
    file_checksum,
    read_manifest,
    write_manifest,
)
from rlradio.research.study.participation import Participation, Step, consent_text, join
from rlradio.research.study.protocol import EXAMPLES, example_text, read_protocol
from rlradio.settings import change_settings, load_settings
from rlradio.store import Store
from tests.support.research import START, full_play
from tests.support.station_audio import encode, tone

PAPER = EXAMPLES / "paper.toml"
SMALL = 'id = "small"\ntitle = "Small"\n{top}\n[phases]\ndays = 1\n[[agents]]\nname = "sliders"\n'


def day(number):
    return START + timedelta(days=number)


@pytest.fixture
def own(tmp_path):
    return Paths.under(tmp_path / "home")


@pytest.fixture
def small(tmp_path):
    def write(top="", rest=""):
        (tmp_path / "small.toml").write_text(SMALL.format(top=top) + rest)
        return tmp_path / "small.toml"

    return write


def test_the_papers_study_from_consent_to_the_file(own, tmp_path):
    assert Participation.current(own) is None
    join(own, PAPER, number=2, now=START)
    study = Participation.current(own)
    first = study.rules(day(1))
    assert (first.agent, first.phase, first.blind, first.explore_all) == ("rlearning", "1", 1, 0)
    assert not (first.track_choice or first.bans or first.seek or first.back)
    with Store(study.paths.database) as store:
        assert len(store.channels.all()) == 9
        store.log.append(full_play(listener=store.listeners.current().id, agent="rlearning"))
        store.log.append(full_play(listener=store.listeners.add("Guest").id))
    with pytest.raises(RadioError, match="No survey is due"):
        study.answer_survey([3, 3, 3, 3], day(11))

    assert (study.stage(day(12)).step, study.rules(day(12))) == (Step.SURVEY, None)
    study.answer_survey([4, 3, None, 5], day(13))
    study = Participation.current(own)
    assert (study.stage(day(13)).step, study.stage(day(13)).until) == (Step.PAUSE, day(19))
    assert study.rules(day(18.9)) is None
    assert (study.rules(day(19)).agent, study.rules(day(19)).phase) == ("sliders", "2")
    study.answer_survey([1, 2, 3, 4], day(31))
    assert study.stage(day(31)).step is Step.FINISHED

    assert study.hand_back(tmp_path / study.file_name, day(31)) == 1
    assert [p.agent for p in read_logs([tmp_path / "rlradio-2012-2.zip"])] == ["rlearning"]
    record = json.loads(zipfile.ZipFile(tmp_path / study.file_name).read("study.json"))
    assert record["order"] == ["rlearning", "sliders"]
    assert [survey["answers"] for survey in record["surveys"]] == [[4, 3, None, 5], [1, 2, 3, 4]]
    assert str(tmp_path) not in json.dumps(record)
    assert not own.database.exists()
    assert join(own, EXAMPLES / "training.toml", now=day(32)).rules(day(33)).explore == 0.1


@pytest.mark.parametrize(("number", "phase"), [(1, 2), (2, 1)])
def test_a_phase_waits_for_the_policy_that_comes_during_the_study(own, tmp_path, number, phase):
    (tmp_path / "paper.toml").write_text(example_text("paper", awaits_policy=True))
    study, file = join(own, tmp_path / "paper.toml", number=number, now=START), tmp_path / "p.json"
    if phase == 2:
        assert study.rules(day(1)).agent == "sliders"
        study.answer_survey([3, 3, 3, 3], day(12))
    assert (study.stage(day(30)).step, study.rules(day(30))) == (Step.WAITING, None)
    file.write_text("{}")
    with pytest.raises(RadioError, match="not a starting policy"):
        study.take_policy(file, day(30))
    file.write_text(json.dumps(fit_policy([full_play()])))
    study.take_policy(file, day(30))

    study = Participation.current(own)
    assert (study.stage(day(30)).phase, study.stage(day(30)).until) == (phase, day(42))
    assert study.rules(day(31)).policy == json.loads(file.read_text())
    with pytest.raises(RadioError, match="nothing changed"):
        study.take_policy(file, day(31))
    study.hand_back(tmp_path / "back.zip", day(31))
    assert read_pool([tmp_path / "back.zip"]).policies["rlearning"]["verdicts"] == 1


def test_a_late_survey_does_not_shorten_the_next_phase(own):
    study = join(own, PAPER, now=START)
    assert study.stage(day(40)).step is Step.SURVEY
    study.answer_survey([3, 3, 3, 3], day(40))
    assert (study.stage(day(40)).phase, study.stage(day(40)).until) == (2, day(52))


@pytest.mark.parametrize("answers", [[3, 3, 3], [0, 3, 3, 3], [3, 3, 3, 6], [3, 3, 3, "3"]])
def test_answers_off_the_scale_are_refused(own, answers):
    with pytest.raises(RadioError, match="answer"):
        join(own, PAPER, now=START).answer_survey(answers, day(13))


def test_nothing_shown_tells_the_groups_apart(tmp_path):
    def shown(number):
        study = join(Paths.under(tmp_path / str(number)), PAPER, number=number, now=START)
        study.answer_survey([3, 3, 3, 3], day(12))
        return [consent_text(study.protocol), *(study.stage(day(n)).sentence for n in (13, 20, 31))]

    texts = shown(1)
    assert texts == shown(2)
    assert "rlearning" not in " ".join(texts)


@pytest.mark.parametrize("count", [2, 3, 4])
def test_orders_balance_places_and_neighbours(small, count):
    more = "".join(f'[[agents]]\nname = "sliders"\nlabel = "{n}"\n' for n in range(count - 1))
    protocol = read_protocol(small(rest=more))
    orders = [[arm.label for arm in protocol.order(n)] for n in range(1, 2 * count + 1)]
    places = Counter(pair for order in orders for pair in enumerate(order))
    neighbours = Counter(pair for order in orders for pair in itertools.pairwise(order))
    assert (len(places), set(places.values())) == (count * count, {2})
    assert (len(neighbours), set(neighbours.values())) == (count * (count - 1), {2})


def test_withdrawing_deletes_even_what_a_running_radio_writes_later(own):
    study = join(own, PAPER)
    seen = []
    study.withdraw(lambda: seen.append(Participation.current(own)))
    assert seen == [None]
    assert not study.folder.exists()
    study.paths.create()
    assert Participation.current(own) is None
    assert not study.folder.exists()
    assert join(own, PAPER).record.listener != study.record.listener
    assert Participation.current(own).paths.database.exists()


def test_one_study_at_a_time(own, small):
    join(own, PAPER)
    with pytest.raises(RadioError, match="already joined"):
        join(own, PAPER)
    with pytest.raises(RadioError, match="Finish it or withdraw"):
        join(own, small())


def test_comforts_carry_over_but_not_what_bears_on_choosing(own):
    change_settings(own.settings, volume=40, freedom=5)
    settings, _ = load_settings(join(own, PAPER).paths.settings)
    assert (settings.volume, settings.freedom) == (40, 70)


def test_a_protocol_can_ask_for_pseudonyms(own, small, tmp_path):
    study = join(own, small("pseudonyms = true", '[[channels]]\nname = "blues"'))
    with Store(study.paths.database) as store:
        store.log.append(full_play(listener=study.record.listener))
    study.hand_back(tmp_path / "back.zip")
    assert b"Vela" not in zipfile.ZipFile(tmp_path / "back.zip").read("plays.jsonl")
    assert study.record.handed_back_at is None


@pytest.mark.parametrize(
    ("top", "rest", "cause"),
    [
        ("titel = 1", "", "no key 'titel'"),
        ("pseudonyms = 'no'", "", "true or false"),
        ("= 1", "", "not valid TOML"),
        ("", "explore = 2", "from 0 to 1"),
        ("", "[[agents]]\nname = 'sliders'", "a label of its own"),
        ("", "[[agents]]\nname = 'oracle'", "No agent is called 'oracle'"),
        ("", "[[agents]]\nname = 'rlearning'\npolicy = 'gone.json'", "needs the file"),
        ("", "[[channels]]\nname = 'Polka'", "not in RLradio's default channels"),
        ("", "[[channels]]\nname = 'Mine'\nsources = ['/home']", "must be http"),
        ("", "[[agents]]\nname = 'deep'", "no other agent may stand in"),
        ("", "[[agents]]\nname = 'deep'\nmodel = 'gone.npz'", "needs the file"),
        ("", "[[agents]]\nname = 'rlearning'\noptions = { gamma = 1 }", "no option 'gamma'"),
        ("", "freedom = 70", "from 0 to 1"),
        ("", "awaits_policy = true", "can await a policy"),
        ("corpus = 'gone'", "", "no corpus in"),
    ],
)
def test_a_bad_protocol_is_refused_and_leaves_nothing(own, small, top, rest, cause):
    with pytest.raises(RadioError, match=cause):
        join(own, small(top, rest))
    assert not list(own.studies.glob("*"))


def test_an_id_cannot_leave_the_studies_folder(own, small):
    file = small()
    file.write_text(file.read_text().replace('"small"', '"../small"'))
    with pytest.raises(RadioError, match="letters, digits and dashes"):
        join(own, file)


@pytest.fixture
def corpus(tmp_path):
    (tmp_path / "corpus" / "blues").mkdir(parents=True)
    files = [tmp_path / "corpus" / "blues" / f"0000{n}.mp3" for n in (1, 2)]
    for file in files:
        file.write_bytes(file.name.encode())
    tracks = [CorpusTrack(file.name, "", "", 60.0, file_checksum(file)) for file in files]
    write_manifest(tmp_path / "corpus", [Playlist("Blues", "blues", tracks)])
    return tmp_path / "corpus"


def test_a_corpus_becomes_folder_channels(own, small, corpus):
    steps = []
    study = join(own, small("corpus = 'corpus'"), progress=lambda *step: steps.append(step))
    with Store(study.paths.database) as store:
        assert [c.stations[0].mirrors for c in store.channels.all()] == [(str(corpus / "blues"),)]
    assert steps == [(1, 2), (2, 2)]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda corpus: (corpus / "blues/00002.mp3").write_text("x"), "00002.mp3 does not match"),
        (lambda corpus: (corpus / "blues/00002.mp3").unlink(), "00002.mp3 is missing"),
        (lambda corpus: (corpus / "blues/more.ogg").touch(), "more.ogg is not part"),
        (lambda corpus: write_manifest(corpus, [Playlist("Blues", "../home")]), "not a plain name"),
    ],
)
def test_a_changed_corpus_is_refused(own, small, corpus, spoil, cause):
    spoil(corpus)
    with pytest.raises(RadioError, match=cause):
        join(own, small("corpus = 'corpus'"))


def test_a_protocol_can_pin_its_corpus(own, small, corpus):
    with pytest.raises(RadioError, match="not the corpus"):
        join(own, small("corpus = 'corpus'\ncorpus_checksum = 'abc'"))


def test_a_folder_of_music_is_made_a_corpus(rlradio, own, small, tmp_path):
    music = tmp_path / "music"
    for name in ("Blues/10.mp3", "Blues/9.mp3", "Jazz, late/An album/1.mp3"):
        (music / name).parent.mkdir(parents=True, exist_ok=True)
        (music / name).write_bytes(encode(tone(440, 1), rate=44100))
    (music / "Blues/cover.jpg").touch()
    *_, lines = rlradio("study", "corpus", "music").split("For the protocol:")
    found = {
        playlist.name: [track.file for track in playlist.tracks]
        for playlist in read_manifest(music)
    }
    assert found == {"Blues": ["9.mp3", "10.mp3"], "Jazz, late": ["An album/1.mp3"]}
    with Store(join(own, small(lines)).paths.database) as store:
        assert [channel.name for channel in store.channels.all()] == list(found)

    (music / "Blues/empty.mp3").touch()
    assert "empty.mp3" in rlradio("study", "corpus", "music", fails=True)
    (music / "loose.mp3").touch()
    assert "loose.mp3 is in no channel" in rlradio("study", "corpus", "music", fails=True)
