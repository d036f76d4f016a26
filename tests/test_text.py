import io
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rlradio.text import decode_text, open_text

SAMPLES = [
    *(("cp1252", text) for text in ("Beyoncé", "Señor - Niño", "Don’t Go", "Blue Öyster Cult")),
    ("cp1251", "Тихая гавань"),
    ("koi8-r", "Тихая гавань"),
    ("cp1250", "Čechomor - Proměny"),
    ("cp1253", "Θάλασσα - Αγάπη"),
    ("shift_jis", "東京 - 夜の音楽"),
    ("euc_kr", "아이유 - 좋은 날"),
    *((name, "Renée - 雨") for name in ("utf-8", "utf-8-sig", "utf-16", "utf-32")),
    ("utf-16-le", "Vela - Dusk at the pier"),
    ("ascii", "C++ ~{ab~} +AGE-"),
    ("ascii", ""),
]


@pytest.mark.parametrize(("encoding", "text"), SAMPLES)
def test_bytes_and_files_read_the_same(encoding, text):
    data = text.encode(encoding)
    assert decode_text(data) == open_text(io.BytesIO(data)).read() == text


def test_a_letter_cut_in_half_is_dropped():
    assert decode_text("Луна - Реками".encode()[:-1]) == "Луна - Рекам"


def test_a_letter_across_two_blocks_of_a_file():
    text = "a" * (2**16 - 1) + "é"
    assert open_text(io.BytesIO(text.encode())).read() == text


def test_utf8_does_not_load_the_detector():
    code = "import sys, rlradio.text as t; t.decode_text(b'Caf\\xc3\\xa9'); print(*sys.modules)"
    assert b"chardet" not in subprocess.check_output([sys.executable, "-c", code])


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.sampled_from([b"", b"\xff\xfe", b"\xff\xfe\0\0", b"\xef\xbb\xbf", b"a\0"]), st.binary())
def test_any_bytes_give_text_that_can_be_stored(start, rest):
    text = decode_text(start + rest)
    assert text.encode().decode() == text


def test_stations_that_need_the_detector_at_once_load_it_once():
    script = """
import sys, tracemalloc
from concurrent.futures import ThreadPoolExecutor
from rlradio.text import decode_text
threads = int(sys.argv[1])
tracemalloc.start()
with ThreadPoolExecutor(threads) as pool:
    list(pool.map(decode_text, ["Renée - Café".encode("latin-1")] * threads))
print(tracemalloc.get_traced_memory()[1])
"""
    alone, together = (
        int(subprocess.check_output([sys.executable, "-c", script, count])) for count in "19"
    )
    assert together < 1.5 * alone
