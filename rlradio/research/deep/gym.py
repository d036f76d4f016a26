"""The environment behind the Gymnasium interface."""

from typing import Any

import gymnasium
import numpy as np

from rlradio.research.deep.environment import Environment
from rlradio.research.deep.networks import CODE
from rlradio.research.deep.sessions import STEPS, Array


class TrackEnv(gymnasium.Env[Array, Array]):
    """Observes the compressed last tracks and verdicts. An action becomes the nearest real
    track; the reward is the chance that it is not skipped, plus `diversity` if it is unlike
    the last. An episode is cut off after 15 steps."""

    def __init__(self, environment: Environment, diversity: float = 1.0) -> None:
        self.environment, self.diversity = environment, diversity
        self.episode, self.steps = environment.begin(np.zeros(1, int)), 0
        most = np.finfo(np.float32).max
        self.observation_space = gymnasium.spaces.Box(-most, most, self.episode.state[0].shape)
        self.action_space = gymnasium.spaces.Box(-1, 1, (CODE,))

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        super().reset(seed=seed)
        row = self.np_random.integers(len(self.environment.opening_tracks), size=1)
        self.episode, self.steps = self.environment.begin(row), 0
        return self.episode.state[0].copy(), {}

    def step(self, action: Array) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        actions = np.asarray(action, np.float32).clip(-1, 1)[None]
        luck = self.np_random.random(1)
        self.episode, outcome = self.environment.step(self.episode, actions, luck)
        self.steps += 1
        info = {name: value.item() for name, value in outcome._asdict().items()}
        reward = outcome.reward(self.diversity).item()
        return self.episode.state[0].copy(), reward, False, self.steps >= STEPS, info
