"""Part of migration 0002. Version 0.1.0 could name a station after its whole address, secrets and
all, and made a channel's id from that name. This cleans both, and moves every reference along."""

import json
import re
from collections import defaultdict
from hashlib import sha256
from pathlib import Path
from typing import Any

from sqlalchemy import Connection

from rlradio.files import replacing
from rlradio.model import channel_id
from rlradio.sources.names import safe_name
from rlradio.words import without_addresses

_HOST_AND_PATH = re.compile(r"^((?:[\w-]+(?:\.[\w-]+)+|localhost|\[[\w:]+\])(?::\d+)?)/.+")
_DEFAULT_WORDS = 2
"""No default channel's id has more."""


def clean_names_and_ids(connection: Connection) -> None:
    run = connection.exec_driver_sql
    mirrors_of: defaultdict[str, list[str]] = defaultdict(list)
    for id_, channel, name, listed in run("SELECT id, channel, name, mirrors FROM stations").all():
        if "://" in (mirrors := json.loads(listed))[0]:
            mirrors_of[channel] += mirrors
            if (safe := safe_name(name, mirrors)) != name:
                run("UPDATE stations SET name = ? WHERE id = ?", (safe, id_))
    # Salted, so that two people's first unnamed stations do not pass for one channel.
    salt = run("SELECT min(id) FROM listeners").scalar()
    rows = run("SELECT id, name, position, removed FROM channels ORDER BY position").all()
    ids, names, taken = {}, {}, {name.casefold() for _, name, *_ in rows}
    for old, name, position, removed in rows:
        safe = _safe_channel_name(name, mirrors_of[old], removed=removed)
        if safe != name or _came_from_address(old, name, mirrors_of[old], removed=removed):
            ids[old] = f"c{sha256(f'{salt} {position}'.encode()).hexdigest()[:11]}"
            if safe != name:
                names[name] = safe = f"{safe} {position}" if safe.casefold() in taken else safe
                taken.add(safe.casefold())
            run("UPDATE channels SET id = ?, name = ? WHERE id = ?", (ids[old], safe, old))
    if ids:
        _move_references(connection, ids)
        folder = Path(run("PRAGMA database_list").all()[0].file).parent
        for file in (folder / "held-plays.json", folder / "policy.json"):
            _rewrite(file, ids, names)


def _safe_channel_name(name: str, mirrors: list[str], *, removed: bool) -> str:
    name = safe_name(name, mirrors) if mirrors else without_addresses(name)
    # A removed channel's addresses are gone, so only the shape of its name can tell.
    return _HOST_AND_PATH.sub(r"\1", name) if removed else name


def _came_from_address(id_: str, name: str, mirrors: list[str], *, removed: bool) -> bool:
    """For a channel that was renamed, whose id is the only trace of its first name."""
    if re.fullmatch(rf"{re.escape(channel_id(name))}(-\d+)?", id_):
        return False
    hosts = (channel_id(without_addresses(each)) for each in mirrors)
    is_long = id_.count("-") >= _DEFAULT_WORDS
    return any(f"{host}-" in id_ for host in hosts) or (is_long and (removed or not mirrors))


def _move_references(connection: Connection, ids: dict[str, str]) -> None:
    run = connection.exec_driver_sql
    run("CREATE TEMP TABLE moved (old TEXT PRIMARY KEY, new TEXT)")
    run("INSERT INTO moved VALUES (?, ?)", list(ids.items()))
    for table, column in (
        ("stations", "channel"),
        ("plays", "channel_id"),
        ("weekly_totals", "channel"),
        ("weekly_totals", "after"),
    ):
        run(f'UPDATE {table} SET "{column}" = new FROM moved WHERE old = "{column}"')
    run("DROP TABLE moved")
    run("DELETE FROM snapshots")  # They only save time: the agent is rebuilt from the log.

    def moved(text: str) -> str:
        return json.dumps(_moved(json.loads(text), ids), separators=(",", ":"))

    raw: Any = connection.connection.driver_connection
    raw.create_function("moved", 1, moved)
    run("UPDATE listeners SET sliders = moved(sliders), mixes = moved(mixes)")
    run(
        "UPDATE decisions "
        "SET state = moved(state), sliders = moved(sliders), alternatives = moved(alternatives)"
    )


def _moved(data: Any, new: dict[str, str]) -> Any:
    if isinstance(data, dict):
        return {new.get(key, key): _moved(value, new) for key, value in data.items()}
    if isinstance(data, list):
        return [_moved(each, new) for each in data]
    return new.get(data, data) if isinstance(data, str) else data


def _rewrite(file: Path, ids: dict[str, str], names: dict[str, str]) -> None:
    """The new ids are the same each time, so a migration that fails after this can be rerun."""
    try:
        data = json.loads(file.read_bytes())
    except (FileNotFoundError, ValueError):
        return
    if (cleaned := _moved(data, names | ids)) != data:
        with replacing(file) as scratch:
            scratch.write_text(json.dumps(cleaned), "utf-8")
