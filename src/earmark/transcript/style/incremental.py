"""Styling words that come a few at a time, and may not change once they are given out."""

from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import replace

from rapidfuzz.distance import Prefix

from earmark.language.english.figures import unfinished_length
from earmark.language.readable import code_for
from earmark.language.tokens import REACH
from earmark.transcript.style import restyled
from earmark.transcript.style.dictation import ends_in_command, line_segments, with_mark
from earmark.transcript.timed_text import TextWord, text_of, text_words
from earmark.transcript.value import Correction, Passage, Transcript, Word

# Enough to see that `five` goes on as `point two billion`, or that a word is stuttered.
_WORDS_AHEAD = 3
_MOST_HELD = 30
_WORDS_TO_TELL_LANGUAGE = 60


class Restyler:
    """Cuts only where the two parts, styled apart, read as they would if styled together."""

    def __init__(self, style: str, language: str | None = None) -> None:
        self._style, self._language = style, language
        self.held: list[Word] = []
        """The words that have not been given out, as spoken."""
        self._said: list[Word] = []
        """The last words that were given out, as spoken: `fiscal` tells what `twenty one` is."""
        self._corrections: list[Correction] = []
        self._suggestions: list[Correction] = []
        self._recent: deque[str] = deque(maxlen=_WORDS_TO_TELL_LANGUAGE)
        self._is_waiting = False
        """A pause has settled all that it can."""

    def add(self, passage: Passage, ahead: Sequence[Word] = ()) -> list[TextWord]:
        """The styled words that are settled. `ahead` are words that will probably follow."""
        if self._style == "verbatim":
            return spaced(passage.words)
        self.held += passage.words
        self._corrections += passage.corrections
        self._suggestions += passage.suggestions
        self._recent.extend(word.text for word in passage.words)
        if not passage.words:
            return []
        self._is_waiting = False
        recent = [word.text for word in [*self.held, *ahead][-_MOST_HELD:]]
        latest = len(self.held) + min(0, len(ahead) - max(_WORDS_AHEAD, unfinished_length(recent)))
        # A command changes the word before it, and `ahead` may be wrong about its two words.
        return self._settled(latest, ahead, least_held=2 * (self._style == "dictation"))

    def pause(self) -> list[TextWord]:
        """All the words, but for the last of a dictation if its mark may yet be spoken."""
        if not self.held or self._is_waiting:
            return []
        if self._style != "dictation" or ends_in_command([*self._said, *self.held][-REACH:]):
            return self.flush()
        self._is_waiting = True
        is_whole = self.held[-1].text.endswith((".", "?", "!"))
        return self._settled(len(self.held), (), least_held=1 if is_whole else 2)

    def flush(self) -> list[TextWord]:
        return self._release(len(self.held))

    def preview(self, ahead: Sequence[Word]) -> str:
        """The text of what is held and of `ahead`, as it would be if nothing followed."""
        return text_of(self._following([*self.held, *ahead])).lstrip(" ")

    def _settled(self, latest: int, ahead: Sequence[Word], least_held: int) -> list[TextWord]:
        """Release up to `latest` words, and hold enough to make `least_held` styled ones."""
        held, words = self.held, [*self.held, *ahead]
        whole = self._following(words)
        for cut in range(latest, max(0, latest - _MOST_HELD), -1):
            if least_held and len(self._following(held[cut:], held[:cut])) < least_held:
                continue
            if self._following(words[:cut]) + self._following(words[cut:], words[:cut]) == whole:
                return self._release(cut)
        return self._release(latest) if latest > _MOST_HELD else []

    def _release(self, count: int) -> list[TextWord]:
        released = self._following(self.held[:count])
        self._said = [*self._said, *self.held[:count]][-REACH:]
        del self.held[:count]
        for changes in self._corrections, self._suggestions:
            changes[:] = [c for c in changes if self._said and c.end > self._said[0].start]
        return released

    def _following(self, words: list[Word], between: Sequence[Word] = ()) -> list[TextWord]:
        """`words`, styled in view of those before them, which stay as they are."""
        said = [*self._said, *between][-REACH:] if words else []
        before, whole = self._styled(said), self._styled([*said, *words])
        old, new = ([each.word.text for each in row[: len(before)]] for row in (before, whole))
        if old == new:
            return whole[len(before) :]
        if self._style == "dictation" and old[:-1] == new[:-1] and len(new) == len(old):
            mark = new[-1][Prefix.similarity(old[-1], new[-1]) :]
            if not any(map(str.isalnum, mark)):  # A command came after its word was given out.
                late = [TextWord(replace(words[0], text=mark), "", None)] if mark else []
                return late + whole[len(before) :]
        return self._styled(words)

    def _styled(self, words: list[Word]) -> list[TextWord]:
        if not words or self._style == "verbatim":
            return spaced(words)
        text = " ".join(word.text for word in words)
        transcript = Transcript(
            text,
            words,
            corrections=self._corrections,
            suggestions=self._suggestions,
            language=code_for(" ".join(self._recent) or text, self._language),
        )
        row = text_words(restyled(transcript, self._style))
        return [*spaced(each.word for each in row[:1]), *row[1:]]


def spaced(words: Iterable[Word]) -> list[TextWord]:
    """The words with a space before each."""
    return [TextWord(word, " ", None) for word in words]


def opening(row: Sequence[TextWord]) -> list[TextWord]:
    """The row as it opens a text or a turn, with no space before it. Line breaks stay."""
    return [*(each._replace(space=each.space.strip(" ")) for each in row[:1]), *row[1:]]


def assembled(transcript: Transcript, given: Iterable[TextWord]) -> Transcript:
    """The transcript with the words that were given out. A mark that came late joins its word."""
    row: list[TextWord] = []
    for each in given:
        if row and not each.space and not any(map(str.isalnum, each.word.text)):
            text = with_mark(row[-1].word.text, each.word.text)
            row[-1] = row[-1]._replace(word=replace(row[-1].word, text=text))
        else:
            row.append(each)
    words = [each.word for each in row]
    return replace(transcript, text=text_of(row).lstrip(), words=words, segments=line_segments(row))
