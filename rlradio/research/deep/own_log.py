"""RLradio's own plays as sessions."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from hashlib import blake2b

import numpy as np

from rlradio.audio.measurement import FEATURE_NAMES
from rlradio.model import FEATURE_COUNT, Play
from rlradio.research.deep.sessions import HEARD_OUT, Sessions


def own_sessions(
    plays: Iterable[Play], count: int, seed: int, warn: Callable[[str], None]
) -> Sessions:
    """A uniform sample of `count` sessions: their verdicts on tracks that were measured."""

    def lot(name: str) -> bytes:
        return blake2b(f"{seed} {name}".encode(), digest_size=8).digest()

    kept: dict[str, list[tuple[float, bytes, bool]]] = defaultdict(list)
    last_lot, unmeasured, example = b"\xff" * 9, 0, ""
    for play in plays:
        if play.reward is None:
            continue
        if play.features is None:
            unmeasured += 1
            example = example or " - ".join(filter(None, (play.artist, play.title)))
        elif lot(name := f"{play.listener} {play.session}") <= last_lot:
            sound = np.array(play.features, np.float32).tobytes()
            kept[name].append((play.started_at.timestamp(), sound, play.fraction >= HEARD_OUT))
            if len(kept) > 2 * count:  # Drop the sessions that can no longer be drawn.
                names = sorted(kept, key=lot)
                last_lot = lot(names[count - 1])
                for dropped in names[count:]:
                    del kept[dropped]
    if unmeasured:
        first = f", first {example!r}" if example else ""
        warn(f"Plays left out for having no measured features: {unmeasured:,}{first}.")
    tracks: dict[bytes, int] = {}
    sessions = {
        name: [
            (tracks.setdefault(sound, len(tracks)), heard)
            for _, sound, heard in sorted(kept[name], key=lambda verdict: verdict[0])
        ]
        for name in sorted(kept, key=lot)[:count]
    }
    features = np.frombuffer(b"".join(tracks), np.float32).reshape(-1, FEATURE_COUNT)
    return Sessions.gather(FEATURE_NAMES, features, sessions)
