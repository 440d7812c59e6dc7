"""One client's session: its events in, and the server's out. It knows nothing of sockets."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from earmark.audio import MAX_HOURS
from earmark.errors import InputError, UsageError, check_cancelled
from earmark.language.identification import identify
from earmark.recognition.live.stream import Stream, Update, row_of
from earmark.server.lists.store import ListStore
from earmark.server.realtime.config import Config
from earmark.server.realtime.encodings import Decoder
from earmark.server.realtime.events import (
    APPEND,
    ClientEvent,
    ServerEvent,
    error_event,
    event,
    new_id,
    parse,
)
from earmark.server.realtime.turns import Turns
from earmark.server.refusals import RefusalError, refusal_for
from earmark.server.usage import current_usage
from earmark.systems.recognizer import Recognizer
from earmark.transcript import Mention, Passage, SkippedTerm, Word, formats
from earmark.transcript.mentions import mentions_in
from earmark.transcript.style.incremental import assembled
from earmark.transcript.timed_text import TextWord, text_of

# A stream decodes, and a turn ends, only where a piece of audio ends. So pieces are cut by the
# audio's own clock, and never by how it arrived, which would make the text differ between runs.
_PIECES_A_SECOND = 10
# A shorter silence is the closure of a consonant, not a pause.
_LEAST_PAUSE_SECONDS = 0.2
# A dictated turn stays open this long after its last word starts, in case a mark is spoken.
_MARK_WAIT_SECONDS = 4.0


class SessionEndError(Exception):
    """The session is at a limit, and the client may open another. The text is `code: cause`."""


class RealtimeSession:
    """Use it from one thread at a time. Audio is transcribed as it comes, before it is committed.

    A stream's options are fixed, its list aside. So a change of options starts a new stream, and
    the session keeps the words of all its streams on one clock.
    """

    def __init__(self, system: Recognizer, store: ListStore, model: str | None) -> None:
        self._system, self._store, self._id = system, store, new_id("sess")
        self._config, self._vocabulary = Config.initial(model, system.name), store.standing
        self._stream = system.stream(self._vocabulary, **_stream_options(self._config))
        self._offset, self._sample_count = 0.0, 0
        self._decoder = Decoder(self._config.audio.input.format.type)
        self._waiting = np.zeros(0, np.int16)
        self._turns, self._changes, self._pending = Turns(self._mentions), Passage([]), ""
        self._given: list[TextWord] = []
        self._turns.detection = self._config.audio.input.turn_detection

    def created(self) -> ServerEvent:
        return event("session.created", session=self._shown([]))

    def steps(self, messages: Iterable[str | bytes]) -> Iterator[list[ServerEvent]]:
        """The answers, a step of work at a time."""
        for message in messages:
            given = None
            try:
                given = parse(message)
                if given.type == APPEND:
                    yield from self._append(given.audio())
                else:
                    yield self._feed_waiting()
                    yield list(self._answer(given))
            except (RefusalError, InputError, UsageError) as error:
                yield [error_event(refusal_for(error), given)]

    def last_steps(self) -> Iterator[list[ServerEvent]]:
        """Finish the open turn when the server ends the session, so that its words are kept."""
        yield [*self._feed_waiting(), *self._commit_words()]

    def failure(self, refusal: RefusalError) -> ServerEvent:
        return self._turns.failure(refusal)

    def close(self) -> None:
        self._stream.close()

    @property
    def _rate(self) -> int:
        return self._config.audio.input.format.sample_rate

    @property
    def _now(self) -> float:
        return self._offset + self._sample_count / self._rate

    def _answer(self, given: ClientEvent) -> Iterator[ServerEvent]:
        match given.type:
            case "session.update":
                return self._update(given.fields.get("session"))
            case "input_audio_buffer.commit":
                return self._commit()
            case "input_audio_buffer.clear":
                return self._clear()
            case "earmark.finish":
                return self._finish()
        raise RefusalError(
            f"{given.type!r:.80} is not supported; a transcription session takes session.update, "
            "and input_audio_buffer.append, .commit and .clear",
            param="type",
            code="unsupported",
        )

    def _append(self, data: bytes) -> Iterator[list[ServerEvent]]:
        self._waiting = np.concatenate([self._waiting, self._decoder.decode(data)])
        size = self._rate // _PIECES_A_SECOND
        while len(self._waiting) >= (count := size - self._sample_count % size):
            check_cancelled()
            if self._now >= MAX_HOURS * 3600:
                self._waiting = self._waiting[:0]
                raise SessionEndError(f"session_expired: {MAX_HOURS} hours of audio is the limit")
            if events := self._feed_waiting(count):
                yield events

    def _feed_waiting(self, count: int | None = None) -> list[ServerEvent]:
        """Transcribe `count` of the samples that wait, or all of them."""
        piece = self._waiting[:count]
        if not len(piece):
            return []
        self._waiting = self._waiting[len(piece) :]
        update = self._stream.feed(piece)
        self._sample_count += len(piece)
        current_usage().audio_seconds = self._now
        events = list(self._take(update))
        if self._turns.detection and self._has_waited(update):
            events += self._take(update := self._stream.flush())
        speaking = update.speaking or bool(update.pending)
        start = update.pending_start
        since = self._now if start is None else self._offset + start
        return [*events, *self._turns.detect(speaking, since, self._now)]

    def _has_waited(self, update: Update) -> bool:
        if update.speaking or update.pending_start is None:
            return False
        return self._now - (self._offset + update.pending_start) >= _MARK_WAIT_SECONDS

    def _take(self, update: Update) -> Iterator[ServerEvent]:
        changes = Passage([], update.corrections, update.suggestions)
        self._changes.extend(changes.shifted(self._offset))
        row = [each._replace(word=each.word.shifted(self._offset)) for each in row_of(update)]
        self._given += row
        yield from self._show(row, update.pending)
        yield from self._turns.add(row)

    def _mentions(self, words: list[Word]) -> list[Mention]:
        if not words:
            return []
        written = self._changes.corrections
        first = bisect_left(written, words[0].start, key=lambda change: change.end)
        return mentions_in(words, self._vocabulary.index, self._config.language, written[first:])

    def _show(self, row: list[TextWord], pending: str) -> Iterator[ServerEvent]:
        if self._config.earmark.updates and (row or pending != self._pending):
            words = [asdict(each.word) for each in row]
            yield event("earmark.update", words=words, text=text_of(row), pending=pending)
        self._pending = pending

    def _update(self, changes: object) -> Iterator[ServerEvent]:
        """An update that is refused changes nothing."""
        config = self._config.updated(changes, self._system.name)
        vocabulary, warnings = config.vocabulary(self._store)
        if _stream_options(config) != _stream_options(self._config):
            stream = self._system.stream(vocabulary, **_stream_options(config))
            try:
                last = list(self._take(self._stream.flush()))
            finally:
                self._replace_stream(stream)
        else:
            last = []
            if vocabulary != self._vocabulary:
                self._stream.set_vocabulary(vocabulary)
        if config.audio.input.format.type != self._config.audio.input.format.type:
            self._decoder = Decoder(config.audio.input.format.type)
        if vocabulary != self._vocabulary:
            self._turns.keep_mentions()
        self._config, self._vocabulary = config, vocabulary
        self._turns.detection = config.audio.input.turn_detection
        self._turns.with_logprobs, self._turns.language = bool(config.include), config.language
        yield from last
        yield event("session.updated", session=self._shown(warnings))

    def _replace_stream(self, stream: Stream) -> None:
        self._stream.close()
        self._stream, self._offset, self._sample_count = stream, self._now, 0

    def _commit(self) -> Iterator[ServerEvent]:
        if self._now <= self._turns.start:
            raise RefusalError(
                "there is no audio to commit", code="input_audio_buffer_commit_empty"
            )
        yield from self._take(self._stream.flush())
        yield from self._turns.commit(self._now)

    def _clear(self) -> Iterator[ServerEvent]:
        self._replace_stream(self._system.stream(self._vocabulary, **_stream_options(self._config)))
        self._decoder = Decoder(self._config.audio.input.format.type)
        del self._given[len(self._given) - self._turns.word_count :]
        for changes in (self._changes.corrections, self._changes.suggestions):
            while changes and changes[-1].start >= round(self._turns.start, 3):
                changes.pop()
        self._turns.clear(self._now)
        yield from self._show([], "")
        yield event("input_audio_buffer.cleared")

    def _commit_words(self) -> Iterator[ServerEvent]:
        yield from self._take(self._stream.flush())
        if self._turns.word_count:
            yield from self._turns.commit(self._now)

    def _finish(self) -> Iterator[ServerEvent]:
        yield from self._commit_words()
        last, final = self._stream.transcript(), self._changes
        whole = assembled(last, self._given)
        transcript = replace(
            whole,
            corrections=None if last.corrections is None else final.corrections,
            suggestions=None if last.suggestions is None else final.suggestions,
            mentions=self._turns.mentions,
            skipped_terms=self._skipped(),
            duration=round(self._now, 3),
            language=self._config.language or identify(whole.text),
        )
        yield event("earmark.transcript", transcript=formats.to_dict(transcript))

    def _skipped(self) -> list[SkippedTerm]:
        return list(dict.fromkeys([*self._vocabulary.skipped, *self._stream.skipped_terms]))

    def _shown(self, warnings: list[str]) -> dict[str, Any]:
        shown = {"id": self._id, "object": "realtime.transcription_session"} | self._config.shown()
        return shown | {
            "skipped_terms": [asdict(each) for each in self._skipped()],
            "warnings": self._config.warnings(self._system.name) + warnings,
        }


def _stream_options(config: Config) -> dict[str, Any]:
    options = {
        "strength": config.earmark.strength,
        "style": config.earmark.style,
        "language": config.language,
        "sample_rate": config.audio.input.format.sample_rate,
    }
    if detection := config.audio.input.turn_detection:
        options["pause_seconds"] = max(detection.silence_duration_ms / 1000, _LEAST_PAUSE_SECONDS)
    return options
