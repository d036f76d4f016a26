"""Test the speech judgement on the half of a corpus that it was not fitted or tuned on.

    python -m benchmarks.audio.speech CORPUS [--silero silero_vad.onnx]

The rival, Silero VAD, needs onnxruntime. It calls a segment speech when it hears a voice for more
than some share of the time, and that share is chosen on the training half.
"""

import argparse
import time
from pathlib import Path

import numpy as np

from rlradio.audio.decode import EXCERPT_RATE, read_chunks
from rlradio.audio.measure import analyse
from rlradio.audio.speech import is_speech
from tools.speech.fit import MUSIC_WEIGHT, print_dropped


class Silero:
    STEP, CONTEXT = 512, 64

    def __init__(self, model):
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.inter_op_num_threads = options.intra_op_num_threads = 1
        self.session = onnxruntime.InferenceSession(model, options)
        self.cpu = self.minutes = 0

    def voiced_share(self, path):
        samples = np.concatenate([chunk.excerpt() for chunk in read_chunks(path)])
        state, voiced, began = np.zeros((2, 1, 128), np.float32), [], time.process_time()
        for end in range(self.CONTEXT + self.STEP, len(samples), self.STEP):
            window = samples[None, end - self.STEP - self.CONTEXT : end]
            inputs = {"input": window, "state": state, "sr": np.array(EXCERPT_RATE)}
            chance, state = self.session.run(None, inputs)
            voiced.append(chance.item() > 0.5)
        self.cpu += time.process_time() - began
        self.minutes += len(samples) / EXCERPT_RATE / 60
        return np.mean(voiced)

    def best_threshold(self, paths):
        shares = np.array([self.voiced_share(path) for path in paths])
        spoken = np.array([path.parts[-3] == "speech" for path in paths])
        costs = np.where(spoken, 1, MUSIC_WEIGHT)
        return min(np.arange(0, 1, 0.01), key=lambda t: costs @ ((shares > t) != spoken))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--silero", type=Path)
    arguments = parser.parse_args()
    paths = sorted(arguments.corpus.glob("test/*/*/*"))
    verdicts, cpu, minutes = {"rlradio": []}, 0, 0
    for path in paths:
        analysis, began = analyse(path), time.process_time()
        verdicts["rlradio"].append(is_speech(analysis.excerpts))
        cpu += time.process_time() - began
        minutes += analysis.levels.seconds / 60
    print(f"{len(paths)} segments, {minutes:.0f} minutes")
    print(f"rlradio: {cpu / minutes:.3f} CPU seconds per minute judged")
    if arguments.silero:
        silero = Silero(arguments.silero)
        threshold = silero.best_threshold(sorted(arguments.corpus.glob("train/*/*/*"))[::4])
        verdicts["silero"] = [silero.voiced_share(path) > threshold for path in paths]
        print(f"silero: {silero.cpu / silero.minutes:.3f}, with the threshold {threshold:.2f}")
    print_dropped(paths, **verdicts)
    for path, verdict in zip(paths, verdicts["rlradio"], strict=True):
        if verdict != (path.parts[-3] == "speech"):
            print("wrong:", path.relative_to(arguments.corpus))


if __name__ == "__main__":
    main()
