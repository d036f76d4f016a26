import sys
import threading

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rlradio.errors import RadioError
from rlradio.model import Channel, Station
from rlradio.sources.lists import StationList, read_list, write_list
from rlradio.sources.lists.entries import plain_name

A, B, C = (f"http://127.0.0.1:9/{mount}?x=1&y=2" for mount in "abc")
each_format = pytest.mark.parametrize("name", ["out.m3u", "out.M3U8", "out.xspf"])


def export(path, *stations):
    write_list(path, [Channel("blues", "Blues\nhttp://injected.test/", stations)])
    return path


@each_format
def test_mirrors_encodings_namesakes_and_folders_read_back(tmp_path, name):
    line_end = "" if sys.platform == "win32" else "\n"
    (folder := tmp_path / f"My música{line_end}#1").mkdir()
    stations = (
        Station('Луна, "live" <b>&amp;', (A, B), "cp1251"),
        Station("Twin", (C,)),
        Station("Twin", (A,)),
        Station("Records", (str(folder),)),
    )
    assert read_list(export(tmp_path / name, *stations)) == StationList(stations, ())


@each_format
def test_no_password_or_injected_line(tmp_path, name):
    secret = "http://me:secret@a.test/live"
    station = Station(f"{secret}\r\n#EXT-X-ENDLIST", (f"{secret}\nhttp://b.test/",))
    path = export(tmp_path / name, station)
    assert "secret" not in path.read_text()
    (back,) = read_list(path).stations
    assert back.mirrors == ("http://a.test/live%0Ahttp://b.test/",)


@pytest.mark.parametrize("name", ["out.m3u", "out.xspf"])
@settings(derandomize=True, deadline=None, max_examples=50)
@given(names=st.lists(st.text().filter(plain_name), min_size=1, max_size=3))
def test_any_name_reads_back(tmp_path_factory, name, names):
    path = export(tmp_path_factory.getbasetemp() / name, *(Station(n, (A, B)) for n in names))
    assert read_list(path).stations == tuple(Station(plain_name(n), (A, B)) for n in names)


@pytest.mark.linux
@each_format
def test_libvlc_opens_it(tmp_path, name):
    import vlc

    path = export(tmp_path / name, Station("Café & Луна", (A, B)), Station("Delta", (C,)))
    instance = vlc.Instance("--quiet", "--no-metadata-network-access")
    media, parsed = instance.media_new_path(str(path)), threading.Event()
    events = media.event_manager()
    events.event_attach(vlc.EventType.MediaParsedChanged, lambda _: parsed.set())
    media.parse_with_options(vlc.MediaParseFlag.local, 60_000)
    assert parsed.wait(60)
    items = [(item.get_meta(vlc.Meta.Title), item.get_mrl()) for item in media.subitems()]
    media.release()
    instance.release()
    assert items[0] in [("Café & Луна", A), ("Café & Луна", B)]
    assert items[-1] == ("Delta", C)


@pytest.mark.parametrize(("name", "cause"), [("out.doc", "must end"), ("no/out.m3u", "No such")])
def test_errors_leave_nothing_behind(tmp_path, name, cause):
    with pytest.raises(RadioError, match=cause):
        export(tmp_path / name, Station("Delta", (A,)))
    assert list(tmp_path.iterdir()) == []
