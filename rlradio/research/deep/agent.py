"""The deep agent in the player. It needs numpy alone."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from rlradio.audio.measurement import FEATURE_NAMES
from rlradio.errors import RadioError
from rlradio.learning import Agent, Candidate, Choice, make_agent
from rlradio.learning.drawing import draw, playable
from rlradio.learning.sliders import by_slider
from rlradio.learning.state import checked_fraction
from rlradio.model import FEATURE_COUNT
from rlradio.paths import Paths
from rlradio.research.deep.model import Model, load_model
from rlradio.research.deep.sessions import HEARD, HEARD_OUT, LENGTH, WINDOW, Array


def make_deep_agent(seed: int | None = None, model: str | None = None) -> Agent:
    """The agent of the file `model`, or else of the listener's own model. Without that one the
    radio must still play, so `adaptive` stands in, with a notice."""
    if model is not None:
        return DeepAgent(_playable_model(Path(model)), seed)
    path = Paths.own().deep_model
    try:
        if not path.exists():
            raise RadioError("The deep agent has no model yet.")
        return DeepAgent(_playable_model(path), seed)
    except RadioError as error:
        agent = make_agent("adaptive", seed)
        agent.notice = f"{error} The radio uses adaptive until you run: rlradio deep train"
        return agent


def _playable_model(path: Path) -> Model:
    if (model := load_model(path)).features != FEATURE_NAMES:
        raise RadioError("The deep model was trained on other features than RLradio measures.")
    return model


class DeepAgent(Agent):
    """Favours the tracks that its model prefers. The model learns only in training; the agent
    owns the history of recent tracks and verdicts that the model reads."""

    name = "deep"
    chooses_tracks = True

    def __init__(self, model: Model, seed: int | None = None) -> None:
        super().__init__()
        self.model, self.rng = model, np.random.default_rng(seed)
        self.slots: list[list[float]] = []
        """The history, the latest first."""

    def begin_session(self, sliders: Mapping[str, float]) -> None:
        super().begin_session(sliders)
        del self.slots[WINDOW:]  # The last session's end stands in for this one's opening.

    def choose(self, candidates: Sequence[Candidate]) -> Choice:
        by_sliders = np.zeros(len(candidates))
        for channel, indices in playable(candidates, self.sliders).items():
            by_sliders[indices] = self.sliders[channel] / len(indices)
        by_sliders /= by_sliders.sum()
        chances = by_sliders.copy()
        # A track not yet measured keeps the chance that its slider gives it.
        measured = [i for i, each in enumerate(candidates) if by_sliders[i] and _is_measured(each)]
        if len(measured) > 1 and len(self.slots) >= WINDOW:
            liking = self._preferences([candidates[i] for i in measured])
            wanted = by_sliders[measured] * np.exp(liking - liking.max())
            wanted *= by_sliders[measured].sum() / wanted.sum()
            kept = (1 - self.freedom) ** 2
            chances[measured] = kept * by_sliders[measured] + (1 - kept) * wanted
        index = draw(self.rng, chances)
        if chances[index] > 1.001 * by_sliders[index]:
            return Choice(index, chances.tolist(), self._reason())
        return Choice(index, chances.tolist(), by_slider(candidates[index], self.sliders))

    def observe(
        self,
        candidate: Candidate,
        fraction: float,
        *,
        seconds: float | None = None,
        interacted: bool | None = None,
    ) -> None:
        heard = float(checked_fraction(fraction) >= HEARD_OUT)
        if _is_measured(candidate):
            latest = [*map(float, candidate.features or ()), heard, 1.0]
            # Training never chooses after more than LENGTH - 1 tracks.
            self.slots = [latest, *self.slots[: LENGTH - 2]]

    def snapshot(self) -> dict[str, Any]:
        return {"sliders": dict(self._given), "slots": [list(slot) for slot in self.slots]}

    def restore(self, snapshot: dict[str, Any]) -> None:
        self.set_sliders(snapshot["sliders"])
        self.slots = [list(slot) for slot in snapshot["slots"]]

    def _preferences(self, candidates: Sequence[Candidate]) -> Array:
        history = np.zeros((LENGTH, FEATURE_COUNT + 2), np.float32)
        history[: len(self.slots)] = self.slots
        features = np.array([candidate.features for candidate in candidates], np.float32)
        return self.model.preferences(history, features).astype(float)

    def _reason(self) -> str:
        heard = sum(slot[HEARD] for slot in self.slots[:WINDOW])
        return f"Picked for its sound: you heard {heard:.0f} of your last {WINDOW} to the end."


def _is_measured(candidate: Candidate) -> bool:
    features = candidate.features or ()
    return len(features) == FEATURE_COUNT and all(0 <= value <= 1 for value in features)
