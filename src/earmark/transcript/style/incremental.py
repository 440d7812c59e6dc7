"""Styling words that come a few at a time, and may not change once they are given out."""

from collections import deque
from collections.abc import Sequence

from earmark.language.readable import code_for
from earmark.language.tokens import REACH
from earmark.transcript.style import restyled
from earmark.transcript.value import Correction, Passage, Transcript, Word

# Enough to see that `five` goes on as `point two billion`, or that a word is stuttered.
_WORDS_AHEAD = 3
_MOST_HELD = 30
_WORDS_TO_TELL_LANGUAGE = 60


class Restyler:
    """Cuts only where the two parts, styled apart, read as they would if styled together."""

    def __init__(self, style: str, language: str | None = None) -> None:
        self._style, self._language = style, language
        self._held: list[Word] = []
        self._said: list[Word] = []
        """The last words that were given out, as spoken: `fiscal` tells what `twenty one` is."""
        self._corrections: list[Correction] = []
        self._suggestions: list[Correction] = []
        self._recent: deque[str] = deque(maxlen=_WORDS_TO_TELL_LANGUAGE)

    def add(self, passage: Passage, ahead: Sequence[Word] = ()) -> list[Word]:
        """The styled words that are settled. `ahead` are words that will probably follow."""
        if self._style == "verbatim":
            return passage.words
        self._held += passage.words
        self._corrections += passage.corrections
        self._suggestions += passage.suggestions
        self._recent.extend(word.text for word in passage.words)
        if not passage.words:
            return []
        words = [*self._held, *ahead]
        whole = self._texts(words)
        latest = min(len(self._held), len(words) - _WORDS_AHEAD)
        for cut in range(latest, max(0, latest - _MOST_HELD), -1):
            if self._texts(words[:cut]) + self._texts(words[cut:], words[:cut]) == whole:
                return self._release(cut)
        return self._release(latest) if latest > _MOST_HELD else []

    def flush(self) -> list[Word]:
        return self._release(len(self._held))

    def preview(self, ahead: Sequence[Word]) -> str:
        """The text of what is held and of `ahead`, as it would be if nothing followed."""
        return " ".join(self._texts([*self._held, *ahead]))

    def _release(self, count: int) -> list[Word]:
        released = self._following(self._held[:count])
        self._said = [*self._said, *self._held[:count]][-REACH:]
        del self._held[:count]
        for changes in self._corrections, self._suggestions:
            changes[:] = [c for c in changes if self._held and c.end > self._held[0].start]
        return released

    def _texts(self, words: list[Word], between: Sequence[Word] = ()) -> list[str]:
        return [word.text for word in self._following(words, between)]

    def _following(self, words: list[Word], between: Sequence[Word] = ()) -> list[Word]:
        """`words`, styled in view of those before them, unless that would change those."""
        said = [*self._said, *between][-REACH:] if words else []
        before, whole = self._styled(said), self._styled([*said, *words])
        return whole[len(before) :] if whole[: len(before)] == before else self._styled(words)

    def _styled(self, words: list[Word]) -> list[Word]:
        if not words or self._style == "verbatim":
            return words
        text = " ".join(word.text for word in words)
        transcript = Transcript(
            text,
            words,
            corrections=self._corrections,
            suggestions=self._suggestions,
            language=code_for(" ".join(self._recent) or text, self._language),
        )
        return restyled(transcript, self._style).words or []
