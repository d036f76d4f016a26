"""The simulated listeners as a Gymnasium environment. Importing this registers RLradio-v0."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces

from rlradio.defaults import default_channels
from rlradio.learning.state import LISTEN_LEVELS, reward
from rlradio.model import Channel
from rlradio.research.simulation.listener import Listener
from rlradio.research.simulation.population import Population

Observation = dict[str, Any]


class RadioEnv(gymnasium.Env[Observation, np.int64]):
    """An episode is one new listener. An action is a channel, and the reward is the paper's.

    An observation is the paper's state: `sliders`, and the `channels` and listen `levels` of the
    session's last two tracks, the latest first. Where there is no such track yet, they are one
    past the highest channel and level.
    """

    def __init__(
        self,
        population: Population | None = None,
        channels: Sequence[Channel] | None = None,
        sessions: int = 7,
        tracks: int = 20,
    ) -> None:
        self.population, self.channels = population or Population(), channels or default_channels()
        self.sessions, self.tracks = sessions, tracks
        self._recent: list[tuple[int, int]] = []
        count = len(self.channels)
        self.action_space = spaces.Discrete(count)
        self.observation_space = spaces.Dict(
            sliders=spaces.Box(0, 1, (count,), np.float32),
            channels=spaces.MultiDiscrete([count + 1] * 2),
            levels=spaces.MultiDiscrete([LISTEN_LEVELS + 1] * 2),
        )

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        self._listener = Listener(self.population, self.channels, self.np_random)
        self._played = 0
        return self._observe()

    def step(self, action: np.int64) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        if not self.action_space.contains(action):
            raise ValueError(f"{action!r} is not one of the {len(self.channels)} channels.")
        fraction, _ = self._listener.hear(self._listener.shelf[action][0])
        self._recent = [(int(action), reward(fraction)), self._recent[0]]
        self._played += 1
        observation, info = self._observe()
        # Listening has no goal to reach, so an episode is cut off and never terminates.
        over = self._played >= self.sessions * self.tracks
        return observation, float(reward(fraction)), False, over, info | {"fraction": fraction}

    def _observe(self) -> tuple[Observation, dict[str, Any]]:
        if new_session := self._played % self.tracks == 0:
            self._listener.sit_down()
            self._recent = [(len(self.channels), LISTEN_LEVELS)] * 2
        channels, levels = map(np.array, zip(*self._recent, strict=True))
        sliders = np.array(self._listener.shares, np.float32)
        info = {"new_session": new_session, "action_mask": (sliders > 0).astype(np.int8)}
        return {"sliders": sliders, "channels": channels, "levels": levels}, info


gymnasium.register("RLradio-v0", f"{__name__}:RadioEnv")
