"""A trained model, and its file: arrays and JSON in an .npz, never a pickle."""

import json
import zipfile
import zlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from rlradio.documents import DocumentError, parse_json
from rlradio.errors import RadioError
from rlradio.files import replacing
from rlradio.model import FEATURE_COUNT
from rlradio.research.deep import networks as nets
from rlradio.research.deep.networks import Weights
from rlradio.research.deep.ranker import rank
from rlradio.research.deep.sessions import LENGTH, Array

FORMAT = 1
MAX_BYTES = 20_000_000
"""Unpacked. A model takes about 200 kB."""
BY_DISTANCE = 4.0
"""A track one unit of code further from the wanted one is e to this power times less likely.
Two tracks lie about four units apart."""
BY_LOG_ODDS = 15.0
"""The same for one unit of the ranker's log-odds."""
PARTS = ("weights", "policy", "ranker")


@dataclass(frozen=True, slots=True)
class Model:
    features: tuple[str, ...]
    """The names of the numbers that it takes for a track."""
    weights: Weights
    """The compressors."""
    policy: Weights
    """The actor and, if it was trained end to end, its own copy of the state's encoders."""
    report: dict[str, Any] = field(default_factory=dict)
    ranker: Weights = field(default_factory=dict)
    """Empty for the report's method, which plays the track nearest to the actor's point."""

    def act(self, history: Array) -> Array:
        return nets.act(self.policy["actor"], nets.state_of(self.weights | self.policy, history))

    def preferences(self, history: Array, features: Array) -> Array:
        """For some real tracks after one history: the logarithm of how far each is favoured."""
        if self.ranker:
            return BY_LOG_ODDS * rank(self.ranker, history[None], features[None])[0]
        wanted = nets.wanted_code(self.weights, self.act(history[None]))
        codes = nets.encode_track(self.weights, features)
        return -BY_DISTANCE * np.linalg.norm(codes - wanted, axis=1)


def save_model(model: Model, path: Path) -> None:
    about = {"format": FORMAT, "features": model.features, "report": model.report}
    arrays = {
        f"{part}.{name}.{number}": array
        for part in PARTS
        for name, layers in getattr(model, part).items()
        for number, array in enumerate(layers)
    }
    if not all(np.isfinite(array).all() for array in arrays.values()):
        raise RadioError("The training diverged, so no model was saved. Try another --seed.")
    with replacing(path) as scratch, scratch.open("wb") as file:
        np.savez(file, about=np.frombuffer(json.dumps(about).encode(), np.uint8), **arrays)


def load_model(path: Path) -> Model:
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise RadioError(f"{path} is over a model's limit of {MAX_BYTES:,} bytes.")
        with np.load(path, allow_pickle=False) as arrays:
            about = parse_json(arrays["about"].tobytes())
            if about["format"] != FORMAT:
                raise RadioError(f"{path} was made by another version of RLradio.")
            parts: dict[str, Weights] = {part: {} for part in PARTS}
            for part, name, _ in (key.split(".") for key in arrays if key != "about"):
                layers = parts[part].setdefault(name, [])
                layers.append(arrays[f"{part}.{name}.{len(layers)}"].astype(np.float32))
        model = Model(tuple(about["features"]), **parts, report=dict(about["report"]))
        # Trying it once shows up any layer that is missing, misshapen or not a number.
        history = np.ones((LENGTH, FEATURE_COUNT + 2), np.float32)
        with np.errstate(all="ignore"):
            tried = model.act(history[None]), model.preferences(history, history[:, :FEATURE_COUNT])
            if not all(np.isfinite(each).all() for each in tried):
                raise ValueError("not a number")
    except OSError as error:
        raise RadioError(f"{path} cannot be read: {error.strerror or error}.") from error
    except _DAMAGE as error:
        raise RadioError(f"{path} is damaged, or is not a deep model.") from error
    return model


_DAMAGE = (
    DocumentError,
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    LookupError,
    MemoryError,
    RuntimeError,
    TypeError,
    ValueError,
)
