"""Cutting a session's words into turns, which OpenAI's protocol calls items."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, field

from earmark.language.identification import identify
from earmark.server.logprobs import logprobs
from earmark.server.realtime.config import TurnDetection
from earmark.server.realtime.events import ServerEvent, event, new_id
from earmark.server.refusals import RefusalError
from earmark.server.replies import languages
from earmark.transcript import Mention, Word
from earmark.transcript.style.incremental import opening
from earmark.transcript.timed_text import TextWord, text_of

_TRANSCRIPTION = "conversation.item.input_audio_transcription"
# The model may time a word's end a few frames after its sound ends.
_WORD_END_ERROR_SECONDS = 0.3


@dataclass
class _OpenTurn:
    start: float
    id: str = field(default_factory=lambda: new_id("item"))
    words: list[TextWord] = field(default_factory=list)
    words_sent: int = 0
    mentions: list[Mention] = field(default_factory=list)
    words_searched: int = 0
    has_speech: bool = False
    """`speech_started` has been sent."""


class Turns:
    """One turn is always open. Times are seconds of the session's audio."""

    def __init__(self, find_mentions: Callable[[list[Word]], list[Mention]]) -> None:
        self.detection: TurnDetection | None = None
        self.with_logprobs = False
        self.language: str | None = None
        self.mentions: list[Mention] = []
        """Those of the committed turns."""
        self._find_mentions = find_mentions
        self._turn = _OpenTurn(0.0)
        self._previous_id: str | None = None

    @property
    def start(self) -> float:
        """Where the audio that is not yet committed starts."""
        return self._turn.start

    @property
    def word_count(self) -> int:
        return len(self._turn.words)

    def add(self, row: Sequence[TextWord]) -> Iterator[ServerEvent]:
        for at, each in enumerate(row):
            # A pause may show only now, as a gap between words: in noise, or after held words.
            end = self._end_of_pause()
            if end is not None and end <= each.word.start and not self._ends_a_term(row[at:]):
                yield from self._stop(end)
            yield from self._start(each.word.start)
            self._turn.words += [each] if self._turn.words else opening([each])
        yield from self._delta()

    def detect(self, speaking: bool, since: float, now: float) -> Iterator[ServerEvent]:
        """`speaking` is the state at `now`, and `since` is where the pending words start."""
        if speaking:
            yield from self._start(since)
        elif self.detection and self._turn.has_speech:
            end = self._end_of_pause() or now
            if now >= end - _WORD_END_ERROR_SECONDS:
                yield from self._stop(min(end, now))

    def keep_mentions(self) -> None:
        """Find those in the open turn's words so far. Call it before the list changes."""
        turn = self._turn
        words = [each.word for each in turn.words[turn.words_searched :]]
        turn.mentions += self._find_mentions(words)
        turn.words_searched = len(turn.words)

    def commit(self, end: float) -> Iterator[ServerEvent]:
        yield from self._delta()
        self.keep_mentions()
        self.mentions += self._turn.mentions
        turn, previous = self._turn, self._previous_id
        self._turn, self._previous_id = _OpenTurn(end), turn.id
        text = text_of(turn.words)
        yield event("input_audio_buffer.committed", item_id=turn.id, previous_item_id=previous)
        yield event("conversation.item.added", item=_item(turn, None), previous_item_id=previous)
        yield event(
            f"{_TRANSCRIPTION}.completed",
            item_id=turn.id,
            content_index=0,
            transcript=text,
            languages=languages(self.language or identify(text)),
            mentions=[asdict(each) for each in turn.mentions],
            logprobs=logprobs(turn.words) if self.with_logprobs else None,
            usage={"type": "duration", "seconds": round(end - turn.start, 3)},
        )
        yield event("conversation.item.done", item=_item(turn, text), previous_item_id=previous)

    def clear(self, now: float) -> None:
        self._turn = _OpenTurn(now)

    def failure(self, refusal: RefusalError) -> ServerEvent:
        error = refusal.body()
        return event(
            f"{_TRANSCRIPTION}.failed", item_id=self._turn.id, content_index=0, error=error
        )

    def _end_of_pause(self) -> float | None:
        if not (self.detection and self._turn.words):
            return None
        return self._turn.words[-1].word.end + self.detection.silence_duration_ms / 1000

    def _ends_a_term(self, row: Sequence[TextWord]) -> bool:
        """Whether `row` opens with the rest of a term that the open turn began."""
        before = [each.word for each in self._turn.words]
        mentions = self._find_mentions([*before, *(each.word for each in row)])
        return any(each.start < before[-1].end < each.end for each in mentions)

    def _start(self, time: float) -> Iterator[ServerEvent]:
        turn = self._turn
        if not self.detection or turn.has_speech:
            return
        turn.has_speech = True
        if not turn.words:
            turn.start = max(turn.start, time - self.detection.prefix_padding_ms / 1000)
        milliseconds = round(1000 * turn.start)
        yield event(
            "input_audio_buffer.speech_started", item_id=turn.id, audio_start_ms=milliseconds
        )

    def _stop(self, time: float) -> Iterator[ServerEvent]:
        yield from self._delta()
        end, id = max(time, self._turn.start), self._turn.id
        yield event("input_audio_buffer.speech_stopped", item_id=id, audio_end_ms=round(1000 * end))
        yield from self.commit(end)

    def _delta(self) -> Iterator[ServerEvent]:
        turn = self._turn
        if not (words := turn.words[turn.words_sent :]):
            return
        turn.words_sent = len(turn.words)
        yield event(
            f"{_TRANSCRIPTION}.delta",
            item_id=turn.id,
            content_index=0,
            delta=text_of(words),
            logprobs=logprobs(words) if self.with_logprobs else None,
        )


def _item(turn: _OpenTurn, transcript: str | None) -> dict[str, object]:
    return {
        "id": turn.id,
        "object": "realtime.item",
        "type": "message",
        "role": "user",
        "status": "completed",
        "content": [{"type": "input_audio", "transcript": transcript}],
    }
