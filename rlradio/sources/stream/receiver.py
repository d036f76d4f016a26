"""Holding one station open: mirrors, playlists, reconnecting and reporting its health."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from rlradio.errors import RadioError
from rlradio.model import Station
from rlradio.sources import http
from rlradio.sources.http import Cancelled, Client, HttpError, NetworkError
from rlradio.sources.reception import Condition, Health, Report
from rlradio.sources.stream.backoff import Backoff, FileEnded
from rlradio.sources.stream.cutting.cutter import Cutter, CutterContext
from rlradio.sources.stream.cutting.pieces import InterruptedPiece
from rlradio.sources.stream.cutting.prerolls import PrerollDetector
from rlradio.sources.stream.cutting.uncut import UncutRecorder
from rlradio.sources.stream.events import Frame
from rlradio.sources.stream.titles.reader import TitleReader, digest
from rlradio.sources.stream.titles.slogans import JINGLE_SECONDS
from rlradio.sources.stream.transport.opening import Broadcast, open_address
from rlradio.words import clock

MAX_PLAYLIST_DEPTH = 4
MAX_ADDRESSES = 20
"""Tried for one mirror in one round, however many its playlists name."""
MAX_BYTES_WITHOUT_AUDIO = 6 << 20
MAX_BYTES_A_SECOND = 1_500_000

_NOT_AUDIO = "The address sends no audio that RLradio can play (MP3, AAC, Ogg, FLAC or HLS)."
_BEHIND_SECONDS = 15.0
_PATIENCE_SECONDS = 16.0
_LONGEST_LOOP_SECONDS = 600.0

log = logging.getLogger(__name__)


class StreamReceiver:
    """Owns one station's connection, in a thread of its own, from its making until `close`.

    `habits` is JSON data in which it keeps what it learns of the station; the caller stores it.
    With `talk`, short pieces and those named by a slogan are kept. With `uncut`, nothing is cut.
    """

    def __init__(
        self,
        station: Station,
        folder: Path,
        report: Report,
        *,
        habits: dict[str, Any],
        talk: bool = False,
        uncut: bool = False,
    ) -> None:
        self._station, self._habits, self._uncut = station, habits, uncut
        self._context = CutterContext(folder, report, habits, talk, InterruptedPiece())
        self._backoff = Backoff(habits)
        if uncut:
            self._backoff.forget_files()
        self._stop = threading.Event()
        self._client = Client(self._stop)
        self._thread = threading.Thread(target=self._run, name="receiver", daemon=True)
        self._thread.start()

    @property
    def received_bytes(self) -> int:
        return self._client.received_bytes

    def close(self) -> None:
        """Hang up without blocking. The piece under way ends as broken."""
        self._stop.set()

    def join(self, timeout: float | None = None) -> None:
        """Wait, after `close`, for the last report."""
        self._thread.join(timeout)

    def _run(self) -> None:
        # Somebody who tunes by hand is asking for a try now.
        wait = 0.0 if self._uncut else self._backoff.seconds_left()
        self._context.report(self._backoff.health() if wait else Health(Condition.CONNECTING))
        with closing(self._client):
            try:
                while not self._stop.wait(wait):
                    wait = self._try_every_mirror()
            except Cancelled:
                pass
            finally:
                self._context.interrupted.settle(None)

    def _try_every_mirror(self) -> float:
        """Returns, once all have failed, how long to wait."""
        mirrors, worked = self._station.mirrors, self._habits.get("mirror")
        errors: list[Exception] = []
        for mirror in sorted(mirrors, key=lambda mirror: digest(mirror) != worked):
            for error in self._failures(mirror):
                self._client.hang_up()
                self._context.interrupted.settle(None)
                errors.append(error)
                if not self._backoff.failures:
                    self._context.report(Health(Condition.RETRYING, _cause(error)))
            if isinstance(errors[-1], OSError):
                break  # No mirror mends a disk.
        self._backoff.failed(errors, _cause(errors[-1 if isinstance(errors[-1], OSError) else 0]))
        self._context.report(self._backoff.health())
        asked = min((e.retry_after or 0.0) if isinstance(e, HttpError) else 0.0 for e in errors)
        return max(self._backoff.seconds_left(), min(asked, 600.0))

    def _failures(self, mirror: str) -> Iterator[Exception]:
        """Receive from the mirror, or from each address in its playlists, until that fails."""
        paths: list[tuple[tuple[str, ...], bool]] = [((mirror,), self._station.public_only)]
        for _ in range(MAX_ADDRESSES):
            if not paths:
                return
            path, self._client.public_only = paths.pop(0)
            *lists, address = path
            if refusal := self._backoff.refusal(address):
                yield refusal
                continue
            try:
                if address in lists:
                    raise RadioError("The address is a playlist that leads back to itself.")
                if len(lists) > MAX_PLAYLIST_DEPTH:
                    raise RadioError(f"The playlists are nested over {MAX_PLAYLIST_DEPTH} deep.")
                named = dict.fromkeys(self._receive_until_failure(address, mirror)[:MAX_ADDRESSES])
                paths[:0] = [((*path, entry), self._client.public_only) for entry in named]
            except Cancelled:
                raise
            except (RadioError, OSError) as error:
                self._backoff.note(address, error)
                yield error
            except Exception as error:
                log.exception("Receiving %s failed", http.without_password(address))
                yield error
        if paths:
            yield RadioError(f"None of the first {MAX_ADDRESSES} addresses in the playlist plays.")

    def _receive_until_failure(self, address: str, mirror: str) -> list[str]:
        """Reconnect at once for as long as the server closes cleanly. Returns only a playlist."""
        was_brief = False
        while True:
            found = open_address(self._client, address, self._stop, self._station.encoding)
            if isinstance(found, list):
                return found
            seconds = self._receive(found, mirror)
            if not seconds:
                raise RadioError(_NOT_AUDIO)
            if seconds < JINGLE_SECONDS and was_brief:  # Once may be a jingle between two breaks.
                raise NetworkError(f"The station hangs up after only {seconds:.0f} seconds.")
            was_brief = seconds < JINGLE_SECONDS

    def _receive(self, broadcast: Broadcast, mirror: str) -> float:
        """One connection, to its clean close. Returns the seconds of audio that it brought."""
        context, prerolls = self._context, PrerollDetector(self._habits)
        titles = TitleReader(self._habits, self._station, broadcast.name)
        sink = (
            UncutRecorder(context.folder, context.report, titles)
            if self._uncut
            else Cutter(context, titles, prerolls, is_file=broadcast.is_file)
        )
        opened_at = time.time()
        try:
            self._feed(broadcast, sink, prerolls, mirror)
        except (RadioError, Cancelled):
            sink.finish(cleanly=False)
            raise
        else:
            seconds = sink.buffer.now
            repeated = seconds > 0 and not broadcast.is_file and _repeating(sink, prerolls)
            # A server also closes on a listener who has fallen behind, as after a sleep.
            kept_up = broadcast.is_file or time.time() - opened_at < seconds + _BEHIND_SECONDS
            sink.finish(cleanly=kept_up and not repeated)
        finally:
            sink.abandon()
            titles.close(sink.buffer.now)
        if broadcast.is_file and seconds:
            message = f"The address is one recording of {clock(seconds)}, not a live stream."
            raise FileEnded(message, is_certain=seconds >= JINGLE_SECONDS)
        if repeated:
            message = f"The station sends the same {seconds:.0f} seconds and hangs up."
            if seconds < JINGLE_SECONDS:
                prerolls.learn()
            elif not broadcast.name:  # A file whose server did not state its length.
                raise FileEnded(message, is_certain=False)
            raise NetworkError(message)
        return seconds

    def _feed(
        self,
        broadcast: Broadcast,
        sink: Cutter | UncutRecorder,
        prerolls: PrerollDetector,
        mirror: str,
    ) -> None:
        buffer, client = sink.buffer, self._client
        first_byte = audio_byte = client.received_bytes
        audio_at = time.monotonic()
        announced = proven = False
        about = broadcast.name, broadcast.genre, broadcast.kbps, client.public_only
        receiving = Health(Condition.RECEIVING, "", *about, is_file=broadcast.is_file)
        if isinstance(sink, Cutter):
            sink.receiving = receiving
        for batch in broadcast.batches:
            before = buffer.now
            for event in batch:
                if self._stop.is_set():
                    raise Cancelled
                if not isinstance(event, Frame):
                    sink.add_metadata(event)
                    continue
                sink.add_frame(event)
                # A station that failed, and opens just as it did then, has not yet recovered.
                if not announced and (
                    not (prerolls.repeated and self._backoff.failures)
                    or buffer.now > JINGLE_SECONDS
                ):
                    announced = True
                    self._context.report(receiving)
            sink.flush()
            now, received = time.monotonic(), client.received_bytes
            if buffer.now > before:
                audio_byte, audio_at = received, now
            if (
                received - audio_byte > MAX_BYTES_WITHOUT_AUDIO
                or received - first_byte > MAX_BYTES_WITHOUT_AUDIO + buffer.now * MAX_BYTES_A_SECOND
                or (now - audio_at > _PATIENCE_SECONDS and received > audio_byte)
            ):
                raise RadioError(_NOT_AUDIO)
            if not proven and buffer.now >= JINGLE_SECONDS and not _repeating(sink, prerolls):
                proven = True
                self._habits["mirror"] = digest(mirror)
                self._backoff.succeeded()


def _repeating(sink: Cutter | UncutRecorder, prerolls: PrerollDetector) -> bool:
    """Whether the connection has so far brought nothing that an earlier one did not."""
    brief = sink.buffer.now < _LONGEST_LOOP_SECONDS
    return isinstance(sink, Cutter) and prerolls.repeated and sink.songs <= 1 and brief


def _cause(error: Exception) -> str:
    if isinstance(error, RadioError):
        return str(error)
    if isinstance(error, OSError):
        return f"Cannot write to the shelf's folder: {error.strerror}."
    return f"Receiving failed unexpectedly ({type(error).__name__}); the log has the details."
