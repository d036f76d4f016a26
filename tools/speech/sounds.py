"""Raw material for the speech corpus: recordings, made voices, made music and a radio's sound.

Everything is mono at RATE, and scaled to an RMS of 1.
"""

import subprocess
import tempfile
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from pydoc_data.topics import topics

import av
import numpy as np
from scipy import ndimage, signal

from rlradio.audio.container import open_container
from rlradio.audio.demo import instruments
from rlradio.audio.demo.instruments import RATE
from rlradio.audio.demo.score import MAJOR, MINOR

_PROSE = [
    " ".join(paragraph.split())
    for _, topic in sorted(topics.items())
    for paragraph in topic.split("\n\n")
    if len(paragraph) > 300 and not set(paragraph) & set('"*_|=>(')
]


def unit(samples):
    return (samples / (samples.std() + 1e-9)).astype(np.float32)


def gain(decibels):
    return 10 ** (decibels / 20)


@lru_cache(maxsize=1500)
def load(path, seconds=100):
    """The start of a file, without the silence at its ends."""
    form = {".g722": "g722", ".gsm": "gsm"}.get(Path(path).suffix)
    resampler, parts, length = av.AudioResampler("flt", "mono", RATE, RATE, threads=1), [], 0
    with open_container(str(path), format=form) as container:
        for frame in container.decode(audio=0):
            frame.pts = None
            parts += resampler.resample(frame)
            length += frame.samples / frame.sample_rate
            if length > seconds:
                break
    parts = [part.to_ndarray()[0] for part in parts + resampler.resample(None)]
    samples = np.concatenate([*parts, np.zeros(10)])  # A few of the clips are empty.
    loud = np.flatnonzero(np.abs(samples) >= 0.02 * np.abs(samples).max())
    return unit(samples[loud[0] : loud[-1] + 1])


def cut(samples, seconds, rng):
    """A random stretch, looped if the recording is shorter."""
    length = int(seconds * RATE)
    start = rng.integers(max(1, len(samples) - length))
    return unit(np.resize(samples[start:], length))


def strung(next_phrase, seconds, rng):
    """Phrases with breaths between, at a pace from an advertisement's to a reader's."""
    parts, pause = [], rng.choice([0.08, 0.3, 0.7, 1.2])
    while sum(map(len, parts)) < seconds * RATE:
        parts += [next_phrase(), np.zeros(int(rng.uniform(0.03, pause) * RATE))]
    return unit(np.concatenate(parts)[: int(seconds * RATE)])


def espeak(voice, rng):
    variant = rng.choice(["", "", "+m3", "+m7", "+f2", "+f4"])
    pace = ["-s", str(rng.integers(125, 200)), "-p", str(rng.integers(30, 70))]
    with tempfile.NamedTemporaryFile(suffix=".wav") as file:
        command = ["espeak-ng", "-v", voice + variant, *pace, "-w", file.name, rng.choice(_PROSE)]
        subprocess.run(command, check=True)
        return load.__wrapped__(file.name)


def piper(model, rng):
    from piper import PiperVoice

    chunks = list(PiperVoice.load(model).synthesize(str(rng.choice(_PROSE))))
    samples = np.concatenate([chunk.audio_float_array for chunk in chunks])
    return unit(signal.resample_poly(samples, RATE, chunks[0].sample_rate))


def resung(speech, seconds, rng, stretch):
    """Speech made to sing by the WORLD vocoder: each syllable is held on a note of one scale.

    A stretch near 1 keeps the pace of speech, as recitative does.
    """
    import pyworld

    speech = speech[: int(seconds * RATE / stretch**0.5)]
    speech = speech + rng.normal(0, 1e-3, len(speech))  # WORLD divides by zero in an empty band.
    pitch, times = pyworld.dio(speech, RATE, frame_period=10, speed=4)
    envelope = pyworld.cheaptrick(speech, pitch, times, RATE)
    breath = np.nan_to_num(pyworld.d4c(speech, pitch, times, RATE), nan=1)
    level = ndimage.gaussian_filter1d(np.log(envelope[:, 10:120].sum(axis=1)), 2)
    edges = [0, *signal.find_peaks(-level, distance=12, prominence=0.4)[0], len(pitch)]
    tonic, scale = rng.integers(46, 66) + rng.normal(0, 0.15), (MAJOR, MINOR)[rng.integers(2)]
    frames, notes, step = [], [], 2
    for start, end in pairwise(edges):
        step = np.clip(step + rng.choice([-2, -1, -1, 0, 0, 0, 1, 1, 2, 3]), -1, 8)
        hold = stretch * rng.choice([1, 1, 1, 1.5, 1.5, 3])
        vowel = (pitch[start:end] > 0) & (level[start:end] > level[start:end].max() - 1.5)
        ends = np.cumsum(np.where(vowel, hold, 1))
        held = start + np.searchsorted(ends, np.arange(ends[-1]))
        frames += list(held)
        notes += [tonic + 12 * (step // 7) + scale[step % 7] + rng.normal(0, 0.15)] * len(held)
    line = ndimage.gaussian_filter1d(notes, rng.uniform(1.5, 3.5))
    line += ndimage.gaussian_filter1d(rng.normal(0, rng.uniform(0.2, 0.8), len(line)), 3)
    line += rng.uniform(0, 0.9) * np.sin(np.arange(len(line)) * rng.uniform(0.31, 0.42))
    hertz = np.where(pitch[frames] > 0, 440 * 2 ** ((line - 69) / 12), 0)
    sung = pyworld.synthesize(hertz, envelope[frames], breath[frames], RATE, 10)
    return cut(sung, seconds, rng)


def sinsy(seconds, rng):
    """A random tune from a singing synthesiser that was trained on a real singer."""
    import pysinsy

    tempo, step, bars = rng.integers(90, 170), 2, ""
    for bar in range(int(seconds * tempo / 240) + 2):
        notes = "<note><rest/><duration>2</duration></note>" * (bar % 2 == 0)
        left = 6 if notes else 8
        while left:
            length = min(left, rng.choice([1, 1, 2, 2, 4]))
            step, left = np.clip(step + rng.integers(-2, 3), 0, 8), left - length
            notes += (
                f"<note><pitch><step>{'CDEFGAB'[step % 7]}</step><octave>{4 + step // 7}</octave>"
                f"</pitch><duration>{length}</duration><lyric><text>"
                f"{rng.choice(list('かきさしたてなのはまもらりわそと'))}</text></lyric></note>"
            )
        head = f'<attributes><divisions>2</divisions></attributes><sound tempo="{tempo}"/>'
        bars += f"<measure>{head * (bar == 0)}{notes}</measure>"
    with tempfile.NamedTemporaryFile("w", suffix=".xml", encoding="utf-8") as file:
        file.write('<?xml version="1.0" encoding="UTF-8"?>\n')
        file.write(f'<score-partwise><part id="P1">{bars}</part></score-partwise>')
        file.flush()
        samples, rate = pysinsy.synthesize(file.name)
    return cut(signal.resample_poly(samples, RATE, rate), seconds, rng)


def continuo(seconds, rng):
    """A chord now and then, as under a recitative."""
    tone = [instruments.HARPSICHORD, instruments.PIANO, instruments.STRINGS][rng.integers(3)]
    samples, start = np.zeros(int((seconds + 4) * RATE)), 0
    while start < seconds * RATE:
        root = rng.integers(43, 55)
        chord = sum(tone.sound(root + step, 1.5) for step in (0, 12, 16, 19))
        samples[start : start + len(chord)] += chord
        start += int(rng.uniform(1.5, 4) * RATE)
    return unit(samples[: int(seconds * RATE)])


def solo(song, soundfont, seconds, rng):
    """One part of a MIDI song, alone, on drums or on any sampled instrument."""
    import mido

    parts, now = {}, 0
    for message in mido.MidiFile(song, clip=True):
        now += message.time
        if message.type in ("note_on", "note_off"):
            parts.setdefault(message.channel, []).append((now, message))
    busy = [channel for channel, notes in parts.items() if len(notes) > 100]
    channel = int(rng.choice(busy))
    first = parts[channel][rng.integers(len(parts[channel]) // 2)][0]
    program = 0 if channel == 9 else int(rng.integers(118))
    track, last = [mido.Message("program_change", channel=channel, program=program)], first
    for now, message in parts[channel]:
        if first <= now < first + seconds:
            track.append(message.copy(time=round((now - last) * 960)))
            last = now
    track.append(mido.Message("control_change", channel=channel, control=120, time=200))
    with tempfile.TemporaryDirectory() as folder:
        mido.MidiFile(tracks=[mido.MidiTrack(track)]).save(f"{folder}/a.mid")
        command = ["fluidsynth", "-qni", "-R0", "-C0", f"-r{RATE}", "-F", f"{folder}/a.wav"]
        subprocess.run([*command, soundfont, f"{folder}/a.mid"], check=True, capture_output=True)
        return cut(load.__wrapped__(f"{folder}/a.wav"), seconds, rng)


def lab_signal(seconds, rng):
    """Tones, beeps, chirps, warbles and noises, steady or switched on and off."""
    time = np.arange(int(seconds * RATE)) / RATE
    ticks = time * rng.uniform(0.3, 8)
    if rng.random() < 0.4:
        ticks += np.interp(ticks, np.arange(300), rng.uniform(0, 0.9, 300))
    steps = rng.uniform(-1, 1, 300)[ticks.astype(int)]
    shapes = [0 * time, steps, np.round(steps * 12) / 12, ticks % 1, np.sin(2 * np.pi * ticks)]
    octaves = rng.uniform(7.2, 11) + rng.uniform(-1.5, 1.5) * shapes[rng.integers(5)]
    phase = 2 * np.pi * np.cumsum(2**octaves) / RATE
    noise = signal.lfilter([1], [1, -rng.choice([0, 0.9, 0.99])], rng.standard_normal(len(time)))
    waves = [np.sin(phase), np.sin(phase), signal.sawtooth(phase), signal.square(phase), noise]
    gates = [1, ticks % 1 < rng.uniform(0.1, 0.9), np.exp(-5 * (ticks % 1)), 1 + np.sin(6 * ticks)]
    return unit(waves[rng.integers(5)] * gates[rng.integers(4)])


def in_room(samples, rng, seconds, wet):
    time = np.arange(int(seconds * RATE)) / RATE
    echo = rng.standard_normal(len(time)) * np.exp(-6.9 * time / seconds)
    return unit(samples + gain(wet) * unit(signal.fftconvolve(samples, echo)[: len(samples)]))


def as_recorded(voice, rng):
    """A voice with a room's echo, a microphone's colour, noise and hum, each some of the time."""
    if rng.random() < 0.5:
        voice = in_room(voice, rng, *rng.uniform((0.15, -20), (0.9, -2)))
    if rng.random() < 0.5:
        resonance = signal.iirpeak(2 ** rng.uniform(6.5, 12), rng.uniform(0.5, 3), fs=RATE)
        voice = unit(voice + rng.uniform(-0.8, 3) * signal.lfilter(*resonance, voice))
    if rng.random() < 0.5:
        band = 2 ** rng.uniform(4.5, 8), 2 ** rng.uniform(8.2, 13.3)
        noise = signal.lfilter(
            *signal.butter(1, band, "band", fs=RATE), rng.normal(size=len(voice))
        )
        voice = voice + gain(rng.uniform(-45, -17)) * unit(noise)
    if rng.random() < 0.2:
        turns = 2 * np.pi * rng.choice([50, 60]) * np.arange(len(voice)) / RATE
        hum = sum(rng.random() ** 2 * np.sin(n * turns) / n for n in range(1, 6))
        voice = voice + gain(rng.uniform(-45, -25)) * unit(hum)
    return unit(voice)


def on_air(samples, rng):
    """A station's tone controls, hiss and compressor, each some of the time."""
    if rng.random() < 0.6:
        low = signal.lfilter(*signal.butter(1, rng.choice([150, 1500]), fs=RATE), samples)
        samples = unit(samples + (gain(rng.uniform(-9, 9)) - 1) * low)
    if rng.random() < 0.2:
        band = (rng.uniform(80, 300), rng.uniform(3400, 7000))
        samples = unit(signal.lfilter(*signal.butter(3, band, "band", fs=RATE), samples))
    if rng.random() < 0.5:
        hiss = signal.lfilter([1], [1, -rng.uniform(0, 0.99)], rng.standard_normal(len(samples)))
        samples = samples + gain(rng.uniform(-55, -22)) * unit(hiss)
    if rng.random() < 0.6:
        power = ndimage.uniform_filter1d(
            samples.astype(float) ** 2, int(rng.uniform(0.03, 0.3) * RATE)
        )
        squeezed = samples * (np.abs(power) + gain(2 * rng.uniform(-22, -8))) ** -rng.uniform(
            0.25, 0.45
        )
        samples = np.tanh(unit(squeezed) / 3)
    return unit(samples) * np.float32(gain(rng.uniform(-30, -16)))


def write_coded(samples, stem, rng):
    codec, suffix = ("libmp3lame", "mp3") if rng.random() < 0.7 else ("aac", "aac")
    frame = av.AudioFrame.from_ndarray(samples[None].clip(-1, 1), format="fltp", layout="mono")
    frame.sample_rate = RATE
    with av.open(f"{stem}.{suffix}", "w") as output:
        options = {"compression_level": "7", "aac_coder": "fast"}
        stream = output.add_stream(codec, RATE, options=options, layout="mono")
        stream.bit_rate = int(rng.choice([32_000, 48_000, 64_000]))
        output.mux(stream.encode(frame) + stream.encode(None))
