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
from rlradio.research.deep.sessions import LENGTH, Array

FORMAT = 1
MAX_BYTES = 20_000_000
"""Unpacked. A model takes about 170 kB."""


@dataclass(frozen=True, slots=True)
class Model:
    features: tuple[str, ...]
    """The names of the numbers that it takes for a track."""
    weights: Weights
    """The compressors."""
    policy: Weights
    """The actor and, if it was trained end to end, its own copy of the state's encoders."""
    report: dict[str, Any] = field(default_factory=dict)

    def act(self, history: Array) -> Array:
        return nets.act(self.policy["actor"], nets.state_of(self.weights | self.policy, history))

    def distances(self, history: Array, features: Array) -> Array:
        """From the track that the actor wants after one history to each of some real tracks."""
        wanted = nets.wanted_code(self.weights, self.act(history[None]))
        return np.linalg.norm(nets.encode_track(self.weights, features) - wanted, axis=1)


def save_model(model: Model, path: Path) -> None:
    about = {"format": FORMAT, "features": model.features, "report": model.report}
    arrays = {
        f"{part}.{name}.{number}": array
        for part, weights in (("weights", model.weights), ("policy", model.policy))
        for name, layers in weights.items()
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
            parts: dict[str, Weights] = {"weights": {}, "policy": {}}
            for part, name, _ in (key.split(".") for key in arrays if key != "about"):
                layers = parts[part].setdefault(name, [])
                layers.append(arrays[f"{part}.{name}.{len(layers)}"].astype(np.float32))
        model = Model(tuple(about["features"]), **parts, report=dict(about["report"]))
        # Trying it once shows up any layer that is missing, misshapen or not a number.
        history = np.ones((LENGTH, FEATURE_COUNT + 2), np.float32)
        with np.errstate(all="ignore"):
            if not np.isfinite(model.distances(history, history[:, :FEATURE_COUNT])).all():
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
