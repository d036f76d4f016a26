"""Music folders of plain tones."""

import wave

import numpy as np

from tests.support.sound import RATE


def write_wav(path, samples, rate=RATE):
    path.parent.mkdir(parents=True, exist_ok=True)
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes((32767 * np.asarray(samples)).astype("<i2").tobytes())
    return path


def tone_folder(folder, count, *, seconds=4, hertz=440, level=0.3):
    """Files titled after the folder and their number, each a little higher than the last."""
    times = np.arange(round(8000 * seconds)) / 8000
    for number in range(1, count + 1):
        samples = level * np.sin(2 * np.pi * (hertz + 20 * (number - 1)) * times)
        write_wav(folder / f"{folder.name} {number}.wav", samples, 8000)
    return folder
