"""Undoing the side effects of a prompt: echo, loops, lost speech and a switch of language.

A prompt should change how words are spelled and nothing else. Text alone cannot tell an echoed
term from a spoken one, so the evidence is where speech was detected and an unprompted decode.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from rapidfuzz import fuzz

from earmark.transcript import Word

# Twice as fast as a fast talker.
_MOST_LETTERS_A_SECOND = 40
# Two good decodes differ by fewer words than this at a time: fillers, stutters, numbers.
_STRETCH_WORDS = 3
# More than Whisper's stock phrases for silence hold, and more than a run of misheard words.
_SENTENCE_WORDS = 6
# Out of 100. Two spellings of a name score above it, and unrelated words below.
_ALIKE = 70
_UNRELATED = 50


@dataclass(frozen=True)
class VoiceActivity:
    """Where a voice was detected, in seconds."""

    spans: tuple[tuple[float, float], ...]

    def seconds_between(self, start: float, end: float) -> float:
        return sum(max(0.0, min(end, last) - max(start, first)) for first, last in self.spans)

    def is_over_by(self, seconds: float) -> bool:
        """Whether speech has ended. A word's end is timed up to 0.4 s before the voice stops."""
        return self.seconds_between(seconds, float("inf")) < 0.4

    def has_room_for(self, words: Sequence[Word]) -> bool:
        """Whether enough speech was detected under these words for anyone to have said them."""
        spoken = self.seconds_between(words[0].start, words[-1].end)
        return spoken * _MOST_LETTERS_A_SECOND >= len(_bare_text(words))


def is_clear_speech(plain: Sequence[Word]) -> bool:
    """Whether an unprompted decode is sure enough to overrule a detector that found no voice."""
    return len(plain) > _SENTENCE_WORDS and not _loops(plain) and _confidence(plain) > 0.7


def guarded(
    prompted: Sequence[Word], plain: Sequence[Word], speech: VoiceActivity, terms: Iterable[str]
) -> list[Word]:
    """The prompted words, with the plain ones in each stretch where the prompt did harm."""
    listed = {_bare(word) for term in terms for word in term.split()}
    stretches = list(_stretches(prompted, plain))
    unexplained = sum(_bare(word.text) not in listed for ours, _, _ in stretches for word in ours)
    if (
        unexplained >= max(_SENTENCE_WORDS, len(prompted) / 2)
        and len(plain) >= _SENTENCE_WORDS
        and not _loops(plain)
        and _confidence(plain) > _confidence(prompted)
    ):
        return list(plain)  # Another language, or another text altogether.
    words: list[Word] = []
    for ours, theirs, shared in stretches:
        harmed = _lost(ours, theirs, speech) or _invented(ours, theirs, speech, listed)
        words += [*(theirs if harmed else ours), *shared]
    return words


def _lost(ours: Sequence[Word], theirs: Sequence[Word], speech: VoiceActivity) -> bool:
    return (
        len(theirs) - len(ours) >= _STRETCH_WORDS
        and len(_bare_text(theirs)) > 2 * len(_bare_text(ours))
        and speech.has_room_for(theirs)
        and not _loops(theirs)
    )


def _invented(
    ours: Sequence[Word], theirs: Sequence[Word], speech: VoiceActivity, listed: set[str]
) -> bool:
    if not ours:
        return False
    if _loops(ours) and not _loops(theirs) and len(ours) > len(theirs):
        return True
    if len(_bare_text(ours)) > 2 * len(_bare_text(theirs)) and not speech.has_room_for(ours):
        return True
    recites_the_list = len(ours) >= _STRETCH_WORDS and all(_bare(w.text) in listed for w in ours)
    return (
        recites_the_list
        and bool(theirs)
        and fuzz.ratio(_bare_text(ours), _bare_text(theirs)) < _UNRELATED
    )


def _stretches(
    prompted: Sequence[Word], plain: Sequence[Word]
) -> Iterator[tuple[Sequence[Word], Sequence[Word], Sequence[Word]]]:
    """Where the two differ, each side's words, then the word on which they next agree.

    That word has the prompted spelling and the plain times, which the prompt cannot have shifted.
    """
    ours = theirs = 0
    for here, there in _agreements(prompted, plain):
        shared = replace(plain[there], text=prompted[here].text)
        yield prompted[ours:here], plain[theirs:there], [shared]
        ours, theirs = here + 1, there + 1
    yield prompted[ours:], plain[theirs:], []


def _agreements(prompted: Sequence[Word], plain: Sequence[Word]) -> Iterator[tuple[int, int]]:
    """The best-scoring common subsequence, in which similar spellings count as one word."""
    ours, theirs = [_bare(w.text) for w in prompted], [_bare(w.text) for w in plain]
    best = [[0.0] * (len(theirs) + 1) for _ in range(len(ours) + 1)]

    def paired(i: int, j: int) -> float:
        likeness = fuzz.ratio(ours[i], theirs[j], score_cutoff=_ALIKE)
        # Of a repeated word's places, the nearest in time wins.
        apart = abs(prompted[i].end - plain[j].end)
        return best[i + 1][j + 1] + likeness - apart if likeness else -1.0

    for i in reversed(range(len(ours))):
        for j in reversed(range(len(theirs))):
            best[i][j] = max(paired(i, j), best[i + 1][j], best[i][j + 1])
    i = j = 0
    while i < len(ours) and j < len(theirs):
        if best[i][j] == paired(i, j):
            yield i, j
            i, j = i + 1, j + 1
        elif best[i][j] == best[i + 1][j]:
            i += 1
        else:
            j += 1


def _loops(words: Sequence[Word]) -> bool:
    """Whether most of the words are one phrase said three times or more in a row."""
    texts = [_bare(word.text) for word in words]
    for period in range(1, len(texts) // 3 + 1):
        run = 0
        for earlier, later in zip(texts, texts[period:], strict=False):
            run = run + 1 if earlier == later else 0
            if run >= 2 * period and run + period > len(texts) / 2:
                return True
    return False


def _confidence(words: Sequence[Word]) -> float:
    return fmean(word.confidence or 0.0 for word in words)


def _bare_text(words: Iterable[Word]) -> str:
    return "".join(_bare(word.text) for word in words)


def _bare(text: str) -> str:
    """Without case, spaces or punctuation. Unlike `language.text.letters`, it keeps accents."""
    return "".join(filter(str.isalnum, text.casefold()))
