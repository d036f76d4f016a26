"""The listener's settings, kept as one small JSON file."""

import json
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from rlradio.documents import DocumentError, parse_json
from rlradio.errors import RadioError
from rlradio.files import replacing

MAX_POLICY_BYTES = 200_000_000
MAX_POLICY_VALUES = 30_000_000


def _setting(
    default: Any, does: str, *, within: tuple[int, int] | None = None, among: tuple[str, ...] = ()
) -> Any:
    return field(default=default, metadata={"does": does, "within": within, "among": among})


@dataclass(frozen=True, slots=True)
class Settings:
    agent: str = _setting("adaptive", "who chooses what plays")
    freedom: int = _setting(70, "0 follows the sliders, 100 adapts freely", within=(0, 100))
    volume: int = _setting(100, "percent", within=(0, 100))
    output_device: str = _setting("", "empty for the system's choice")
    even_loudness: bool = _setting(True, "play every track at the same loudness")
    fade_ms: int = _setting(150, "length of the fade between tracks", within=(0, 5000))
    skip_ads: bool = _setting(True, "drop jingles and talk as well as marked ads")
    shelf_mb: int = _setting(600, "most disk space for waiting tracks", within=(50, 20_000))
    liked_mb: int = _setting(2000, "most disk space for liked songs", within=(10, 1_000_000))
    data_saver: str = _setting(
        "auto", "auto turns it on for a metered connection", among=("auto", "on", "off")
    )
    daily_cap_mb: int = _setting(300, "the data saver's limit for a day", within=(1, 100_000))
    notifications: bool = _setting(False, "announce each track on the desktop")
    theme: str = _setting("system", "colours of the window", among=("system", "light", "dark"))
    directory_server: str = _setting("", "address of a Radio Browser server; empty finds one")
    welcomed: bool = _setting(False, "the first-run notice has been seen")


FIELDS = {each.name: each for each in fields(Settings)}


def checked(name: str, value: object) -> Any:
    """`value` as the setting's own type, from JSON or as typed on a command line."""
    if name not in FIELDS:
        raise RadioError(f"There is no setting {name!r}. The settings are {', '.join(FIELDS)}.")
    about, text = FIELDS[name], str(value).strip()
    if about.type is bool:
        if text.lower() in ("true", "on", "yes", "1", "false", "off", "no", "0"):
            return text.lower() in ("true", "on", "yes", "1")
        expected = "on or off"
    elif about.type is int:
        low, high = about.metadata["within"]
        if text.isdecimal() and len(text) < 10 and low <= int(text) <= high:
            return int(text)
        expected = f"a whole number from {low} to {high}"
    elif among := about.metadata["among"]:
        if text.lower() in among:
            return text.lower()
        expected = f"one of {', '.join(among)}"
    elif isinstance(value, str):
        return text
    else:
        expected = "text"
    raise RadioError(f"The setting {name} must be {expected}, not {text[:40]!r}.")


def load_settings(path: Path) -> tuple[Settings, str]:
    """The settings, and what is wrong with the file, if anything. What is readable is kept."""
    try:
        stored = dict(parse_json(path.read_bytes()))
    except FileNotFoundError:
        return Settings(), ""
    except (OSError, ValueError, TypeError, DocumentError):
        return Settings(), f"The settings in {path} cannot be read, so the defaults are in use."
    good, faults = {}, []
    for name in FIELDS.keys() & stored.keys():
        try:
            good[name] = checked(name, stored[name])
        except RadioError as error:
            faults.append(f"{error} Its default is in use; the file is {path}.")
    return Settings(**good), " ".join(faults)


def change_settings(path: Path, **changes: object) -> Settings:
    """Store `changes`. A damaged file is first copied aside."""
    settings, fault = load_settings(path)
    settings = replace(settings, **{name: checked(name, new) for name, new in changes.items()})
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    if fault:
        path.with_suffix(".damaged").write_bytes(path.read_bytes())
    with replacing(path) as scratch:
        scratch.write_text(json.dumps({name: getattr(settings, name) for name in FIELDS}, indent=2))
    return settings


def read_policy(path: Path) -> dict[str, Any]:
    """A starting policy as `rlradio train` writes it."""
    if path.stat().st_size > MAX_POLICY_BYTES:
        raise RadioError(f"{path} is over {MAX_POLICY_BYTES // 10**6} MB, too large for a policy.")
    try:
        return dict(parse_json(path.read_bytes(), max_values=MAX_POLICY_VALUES))
    except DocumentError as error:
        raise RadioError(f"{path} is not a policy file from `rlradio train`. {error}") from error
    except (ValueError, TypeError) as error:
        raise RadioError(f"{path} is not a policy file. Make one with `rlradio train`.") from error
