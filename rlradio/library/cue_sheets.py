"""Cue sheets, which divide one audio file into the songs of an album."""

import re
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath

from rlradio.text import decode_text
from rlradio.words import one_line

MAX_BYTES = 1 << 20
MAX_TRACKS = 999

_COMMAND = re.compile(r"(?:REM\s+)?(\w+)\s+(.*)", re.IGNORECASE)
_FILE = re.compile(r'"(.*)"|(.*?)(?:\s+(?:WAVE|MP3|AIFF|FLAC|BINARY))?$', re.IGNORECASE)
_START = re.compile(r"0?1\s+([0-9]{1,5}):([0-9]{1,2})(?:[:.]([0-9]{1,2}))?")
_FRAMES_A_SECOND = 75


@dataclass(slots=True)
class CueTrack:
    number: int
    file: str = ""
    """Its name without any folder."""
    start: float | None = None
    fields: dict[str, str] = field(default_factory=dict)
    """TITLE, PERFORMER, GENRE and so on."""


@dataclass(slots=True)
class CueSheet:
    fields: dict[str, str] = field(default_factory=dict)
    tracks: list[CueTrack] = field(default_factory=list)


def read_cue_sheet(path: Path) -> CueSheet:
    """One that cannot be read has no tracks, so its audio plays whole."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError:
        return CueSheet()
    return parse_cue_sheet(decode_text(data)) if len(data) <= MAX_BYTES else CueSheet()


def parse_cue_sheet(text: str) -> CueSheet:
    sheet, file, track = CueSheet(), "", None
    for line in re.split(r"[\r\n]+", text):
        if not (command := _COMMAND.match(line.strip("\ufeff\xa0 \t")[:2000])):
            continue
        name, value = command[1].upper(), command[2]
        if name == "FILE" and (named := _FILE.match(value)):
            file = PureWindowsPath(named[1] or named[2] or "").name
        elif name == "TRACK" and (number := re.match("[0-9]{1,3}", value)):
            track = CueTrack(int(number[0]))
            if not re.search("(?i)MODE|CD[GI]", value) and len(sheet.tracks) < MAX_TRACKS:
                sheet.tracks.append(track)
        elif name == "INDEX":
            # A track's gap may lie at the end of the file before, so its file is settled here.
            if track and (time := _START.match(value)):
                minutes, seconds, frames = (int(part or 0) for part in time.groups())
                track.file, track.start = file, 60 * minutes + seconds + frames / _FRAMES_A_SECOND
        else:
            quoted = len(value) > 1 and value[0] == value[-1] == '"'
            (track or sheet).fields.setdefault(name, one_line(value[1:-1] if quoted else value))
    sheet.tracks = [track for track in sheet.tracks if track.start is not None]
    return sheet
