"""Records a corpus: whole tracks of music from every channel at once, in broadcast order."""

import queue
import shutil
import time
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from filelock import FileLock, Timeout

from rlradio.audio.measure import measure
from rlradio.audio.remux import remux
from rlradio.errors import RadioError
from rlradio.model import Channel, channel_id
from rlradio.research.study.corpus import (
    MANIFEST,
    CorpusTrack,
    Playlist,
    Progress,
    file_checksum,
    read_manifest,
    write_manifest,
)
from rlradio.sources.reception import Began, Condition, Ended, Health, Outcome, Recording
from rlradio.sources.stream.receiver import StreamReceiver

HANG_UP_SECONDS = 10

Events = queue.SimpleQueue[tuple["_ChannelRecorder", int, Began | Ended | Health]]


class _ChannelRecorder:
    """Keeps one channel's first station open, and its next one if that dies."""

    def __init__(
        self, channel: Channel, playlist: Playlist, arriving: Path, events: Events
    ) -> None:
        self.channel, self.playlist, self._arriving, self._events = (
            channel,
            playlist,
            arriving,
            events,
        )
        self.receivers: list[StreamReceiver] = []
        self.dead_running = 0
        self.connect()

    def connect(self) -> None:
        attempt = len(self.receivers) + 1
        station = self.channel.stations[len(self.receivers) % len(self.channel.stations)]
        self.receivers.append(
            StreamReceiver(
                station,
                self._arriving,
                lambda event: self._events.put((self, attempt, event)),
                habits={},
            )
        )

    def hang_up(self) -> None:
        self.receivers[-1].close()


def record_corpus(
    corpus: Path, channels: Sequence[Channel], seconds: float, progress: Progress | None = None
) -> list[Playlist]:
    """Record until each channel has `seconds` of music. The manifest is true after every track,
    so a run that was stopped can be taken up again. `progress` is told minutes of music."""
    corpus.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        begun = (corpus / MANIFEST).exists()
        if not begun and any(not each.name.startswith(".") for each in corpus.iterdir()):
            raise RadioError(f"{corpus} holds other files. Give a new or empty folder.")
        try:
            stack.enter_context(FileLock(corpus / ".lock", timeout=0))
        except Timeout:
            raise RadioError(f"{corpus} is already being recorded into.") from None
        playlists = (
            {channel_id(playlist.name): playlist for playlist in read_manifest(corpus)}
            if begun
            else {}
        )
        for channel in channels:
            folder = f"{len(playlists) + 1:02}-{channel.id[:40]}"
            playlists.setdefault(channel.id, Playlist(channel.name, folder))
        write_manifest(corpus, playlists.values())
        (corpus / ".arriving").mkdir(exist_ok=True)
        stack.callback(shutil.rmtree, corpus / ".arriving", ignore_errors=True)
        events: Events = queue.SimpleQueue()
        recorders: list[_ChannelRecorder] = []
        stack.callback(_hang_up, recorders)
        for channel in channels:
            if playlists[channel.id].seconds < seconds:
                recorders.append(
                    _ChannelRecorder(channel, playlists[channel.id], corpus / ".arriving", events)
                )
        _receive(corpus, list(playlists.values()), recorders, events, seconds, progress)
    return list(playlists.values())


def _receive(
    corpus: Path,
    playlists: list[Playlist],
    recorders: list[_ChannelRecorder],
    events: Events,
    seconds: float,
    progress: Progress | None,
) -> None:
    busy, failures = set(recorders), []
    while busy:
        try:
            recorder, attempt, event = events.get(
                timeout=1
            )  # Windows cannot interrupt a plain wait.
        except queue.Empty:
            continue
        is_latest = recorder in busy and attempt == len(recorder.receivers)
        if isinstance(event, Ended):
            if recorder in busy and (track := _keep(event.recording, corpus, recorder.playlist)):
                recorder.playlist.tracks.append(track)
                recorder.dead_running = 0
                write_manifest(corpus, playlists)
            event.recording.path.unlink(missing_ok=True)
            if recorder.playlist.seconds >= seconds:
                recorder.hang_up()
                busy.discard(recorder)
        elif isinstance(event, Health) and event.condition is Condition.DEAD and is_latest:
            recorder.hang_up()
            recorder.dead_running += 1
            if recorder.dead_running < len(recorder.channel.stations):
                recorder.connect()
            else:
                busy.discard(recorder)
                failures.append(f"{recorder.channel.name}: {event.detail}")
        if progress:
            done = sum(min(each.playlist.seconds, seconds) for each in recorders)
            progress(int(done // 60), int(len(recorders) * seconds // 60))
    if failures:
        raise RadioError(
            f"Some channels fell short. {' '.join(failures)} What was recorded is kept: run the "
            "same command again to go on."
        )


def _hang_up(recorders: list[_ChannelRecorder]) -> None:
    for recorder in recorders:
        recorder.hang_up()
    deadline = time.monotonic() + HANG_UP_SECONDS
    for receiver in (receiver for recorder in recorders for receiver in recorder.receivers):
        receiver.join(max(0, deadline - time.monotonic()))


def _keep(recording: Recording, corpus: Path, playlist: Playlist) -> CorpusTrack | None:
    """File the recording, if it is a whole piece of music."""
    if recording.outcome is not Outcome.WHOLE or not recording.has_start:
        return None
    try:
        sound = measure(recording.path)
        if sound.is_speech or sound.loudness is None:
            return None
        tagged = remux(
            recording.path,
            recording.path.with_name("tagged"),
            {"artist": recording.artist, "title": recording.title},
        )
    except RadioError:
        return None  # One damaged track must not end a day's recording.
    folder, number = corpus / playlist.folder, f"{len(playlist.tracks) + 1:05}"
    folder.mkdir(exist_ok=True)
    for unlisted in folder.glob(f"{number}.*"):  # Left by a run that was killed just then.
        unlisted.unlink()
    file = tagged.rename(folder / f"{number}{tagged.suffix}")
    seconds = round(sound.seconds, 2)
    return CorpusTrack(file.name, recording.artist, recording.title, seconds, file_checksum(file))
