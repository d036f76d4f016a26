"""Invented listeners, each built to break an assumption that an agent might make."""

import numpy as np

from rlradio.learning import Candidate
from rlradio.model import FEATURE_COUNT


class Listener:
    """Has a lasting taste that the sliders roughly follow, and nothing else."""

    channels, sessions, tracks, offered = 6, 8, 20, 1
    taste_spread, honesty = 1.0, 0.35

    def __init__(self, seed):
        rng = self.rng = np.random.default_rng([seed, 7])
        self.names = [f"channel {number}" for number in range(self.channels)]
        self.patience = rng.normal(0.3, 0.7)
        self.taste = rng.normal(0, self.taste_spread, self.channels)
        weights = np.exp(self.honesty * self.taste + rng.normal(0, 0.5, self.channels))
        self.shares = weights / weights.sum()
        self.sliders = dict(zip(self.names, self.shares.tolist(), strict=True))
        self.shelf = [Candidate(name) for name in self.names]
        self.played, self.skipped = [], False

    def sit_down(self):
        self.played, self.skipped = [], False

    def appetite(self):
        """How far each track on the shelf is above being skipped, in units of the whim."""
        return self.patience + self.taste

    def expected(self):
        """The fraction of each track that would be heard, on average."""
        return 0.2 + 0.8 / (1 + np.exp(-self.appetite()))

    def hear(self, index):
        self.skipped = self.appetite()[index] + self.rng.logistic() < 0
        self.played.append(index)
        return float(self.rng.beta(0.5, 2)) if self.skipped else 1.0


class Moody(Listener):
    """Likes different channels from one session to the next."""

    mood_spread = 1.2

    def sit_down(self):
        super().sit_down()
        self.mood = self.rng.normal(0, self.mood_spread, self.channels)

    def appetite(self):
        return super().appetite() + self.mood


class Everyday(Moody):
    """A little of everything: has moods, tires of a channel, and skips in streaks."""

    mood_spread = 0.5

    def appetite(self):
        lately = np.bincount(self.played[-5:], minlength=self.channels)
        return super().appetite() - 0.2 * lately + (-0.3 if self.skipped else 0.3)


class Misjudging(Listener):
    """Sets the sliders against their own taste."""

    taste_spread, honesty = 1.4, -0.3


class Drifting(Listener):
    """A taste that is mostly replaced within a week."""

    sessions, tracks = 16, 15

    def sit_down(self):
        super().sit_down()
        self.taste = 0.85 * self.taste + self.rng.normal(0, 0.65, self.channels)


class Household(Listener):
    """Two people with tastes of their own, who take over from each other unannounced."""

    taste_spread, sessions, tracks = 1.6, 5, 40

    def __init__(self, seed):
        super().__init__(seed)
        self.other = self.rng.normal(0, self.taste_spread, self.channels)

    def hear(self, index):
        fraction = super().hear(index)
        if self.rng.random() < 0.04:
            self.taste, self.other = self.other, self.taste
        return fraction


class Restless(Listener):
    """Falls into spells of skipping nearly everything."""

    spell = False

    def appetite(self):
        return super().appetite() + (-2.5 if self.spell else 1.0)

    def hear(self, index):
        fraction = super().hear(index)
        self.spell = self.rng.random() < (0.8 if self.spell else 0.1)
        return fraction


class Hopping(Listener):
    """Never wants a channel that was among the last two."""

    def appetite(self):
        odds = super().appetite() + 0.5
        odds[self.played[-2:]] -= 1.5
        return odds


class Sinking(Listener):
    """Likes a channel more the longer it has been on."""

    taste_spread = 0.6

    def appetite(self):
        return (
            super().appetite() + 0.4 * np.bincount(self.played[-4:], minlength=self.channels) - 0.6
        )


class Segueing(Listener):
    """Some channels follow others well, and some jar."""

    channels, sessions, taste_spread = 4, 40, 0.4

    def __init__(self, seed):
        super().__init__(seed)
        self.segues = self.rng.normal(0, 1.2, (self.channels, self.channels))
        np.fill_diagonal(self.segues, -0.5)

    def appetite(self):
        return super().appetite() + (self.segues[self.played[-1]] if self.played else 0)


class Collecting(Listener):
    """Has forty channels."""

    channels, sessions = 40, 12


class Indifferent(Listener):
    """Skips at random. There is nothing to gain, and only the mix to lose."""

    taste_spread = 0.0


class Patchy(Listener):
    """Only half of the channels have a track ready at each choice."""

    def __init__(self, seed):
        super().__init__(seed)
        self._restock()

    def _restock(self):
        self.ready = self.rng.choice(self.channels, self.channels // 2, replace=False)
        self.shelf = [Candidate(self.names[channel]) for channel in self.ready]

    def appetite(self):
        return super().appetite()[self.ready]

    def hear(self, index):
        fraction = super().hear(index)
        self._restock()
        return fraction


class Fan(Listener):
    """Cares who is playing. Each channel offers three tracks from its twelve artists."""

    channels, sessions, offered, taste_spread = 4, 15, 3, 0.5

    def __init__(self, seed):
        super().__init__(seed)
        self.artists = self.rng.normal(0, 1.3, (self.channels, 12))
        self.ear = self.rng.choice(FEATURE_COUNT, 2, replace=False)
        self._restock()

    def _restock(self):
        self.shelf, self.worth = [], []
        for channel in list(range(self.channels)) * self.offered:
            artist, sound = self.rng.integers(12), self.rng.beta(3, 3, FEATURE_COUNT)
            names = f"artist {channel} {artist}", f"title {self.rng.integers(30)}"
            self.shelf.append(Candidate(self.names[channel], *names, tuple(sound.tolist())))
            self.worth.append(self.taste[channel] + self._liking(channel, artist, sound))

    def _liking(self, channel, artist, sound):
        return self.artists[channel, artist]

    def appetite(self):
        return self.patience + np.array(self.worth)

    def hear(self, index):
        fraction = super().hear(index)
        self._restock()
        return fraction


class Ear(Fan):
    """Cares only how a track sounds: more of one feature, and another near its middle."""

    def _liking(self, channel, artist, sound):
        return 6 * (sound[self.ear[0]] - 0.5) - 12 * (sound[self.ear[1]] - 0.5) ** 2


class Dialling(Listener):
    """Each of three channels offers a track from each of four stations, which differ."""

    channels, taste_spread = 3, 0.5

    def __init__(self, seed):
        super().__init__(seed)
        self.shelf = [Candidate(c, station=f"{c} {n}") for c in self.names for n in range(4)]
        self.stations = self.rng.normal(0, 0.7, len(self.shelf))

    def appetite(self):
        return super().appetite().repeat(4) + self.stations


KINDS = {
    "everyday": Everyday,
    "moody": Moody,
    "steady": Listener,
    "misjudging": Misjudging,
    "drifting": Drifting,
    "household": Household,
    "restless": Restless,
    "hopping": Hopping,
    "sinking in": Sinking,
    "segueing": Segueing,
    "40 channels": Collecting,
    "indifferent": Indifferent,
    "half ready": Patchy,
    "fan": Fan,
    "ear": Ear,
    "stations": Dialling,
}
