"""The loop of `listen`: feed the stream all the audio that waits, and write what comes out."""

import signal
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace

from earmark.audio import SAMPLE_RATE
from earmark.audio.track import clock
from earmark.cli import console
from earmark.cli.listening.outputs import LiveOutput
from earmark.errors import EarmarkError
from earmark.recognition.live.backlog import Backlog, LiveSource
from earmark.recognition.live.stream import Stream, Update

_WAIT_SECONDS = 0.1
# Less than this is finished before a note about it could be read.
_NOTED_BACKLOG_SECONDS = 5
# More than a source that is ahead of the clock ever has waiting, so the processor is the cause.
_FAR_BEHIND_SECONDS = 60
# SIGHUP is a closed terminal window. Windows has none.
_ENDING_SIGNALS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]


class StopSignals:
    """Ctrl+C stops the source, not the work. A second one is a `KeyboardInterrupt`."""

    def __init__(self, source: LiveSource) -> None:
        self.is_asked, self.is_loading = False, True
        self._source, self._is_noted = source, False

    @contextmanager
    def caught(self) -> Iterator[None]:
        # `nohup` asks for SIGHUP to be ignored.
        wanted = [
            each
            for each in _ENDING_SIGNALS
            if each.name != "SIGHUP" or signal.getsignal(each) != signal.SIG_IGN
        ]
        before = {each: signal.signal(each, self._handle) for each in wanted}
        try:
            yield
        finally:
            for each, handler in before.items():
                signal.signal(each, handler)

    def note_delay(self) -> None:
        if self.is_asked and not self._is_noted:
            self._is_noted = True
            # The terminal may be gone, or the signal may have interrupted another note.
            with suppress(OSError, RuntimeError):
                console.note("finishing the audio that waits; Ctrl+C again gives it up")

    def _handle(self, number: int, _frame: object) -> None:
        if self.is_asked and number == signal.SIGINT:
            raise KeyboardInterrupt
        self.is_asked = True
        self._source.stop()
        if self.is_loading:
            self.note_delay()


class Listening:
    """However it ends, the audio that was heard is finished for every output that still works."""

    def __init__(
        self, stream: Stream, backlog: Backlog, signals: StopSignals, outputs: Sequence[LiveOutput]
    ) -> None:
        self._stream, self._backlog, self._signals = stream, backlog, signals
        self._outputs = list(outputs)
        self._failures: list[EarmarkError] = []
        self._latest = Update([], "")
        self._has_noted_lag = False

    def run(self) -> list[EarmarkError]:
        """Until the source ends. Returns what went wrong with the outputs or the source."""
        self._signals.is_loading = False
        try:
            while self._outputs and (samples := self._backlog.take(_WAIT_SECONDS)) is not None:
                self._note_backlog(self._backlog.seconds + len(samples) / SAMPLE_RATE)
                self._write(self._stream.feed(samples) if len(samples) else self._no_news())
            last = self._stream.flush()
        except BaseException:
            self._write(Update([], ""), is_last=True)
            words = self._stream.transcript().words
            console.error(
                f"stopped; nothing after {clock(words[-1].end if words else 0)} is written"
            )
            raise
        self._write(last, is_last=True)
        match self._backlog.failure:
            case None:
                return self._failures
            case EarmarkError() as failure:
                return [*self._failures, failure]
            case bug:
                raise bug

    def _no_news(self) -> Update:
        """Lets an output write what it has put off."""
        return replace(self._latest, words=[], spaces=[], corrections=[], suggestions=[])

    def _write(self, update: Update, is_last: bool = False) -> None:
        self._latest = update
        for output in list(self._outputs):
            try:
                output.write(update, is_last)
            except EarmarkError as error:
                self._failures.append(error)
                self._outputs.remove(output)
                self._backlog.source.stop()

    def _note_backlog(self, seconds: float) -> None:
        if seconds > _NOTED_BACKLOG_SECONDS:
            self._signals.note_delay()
        if seconds > _FAR_BEHIND_SECONDS and not self._has_noted_lag:
            self._has_noted_lag = True
            console.note(f"warning: {seconds:.0f} s behind; the audio is kept until its turn")
