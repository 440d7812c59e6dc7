"""Judging whether a clip's text fits its audio, by what the aligner's model heard unprompted."""

from collections.abc import Sequence
from itertools import groupby

from rapidfuzz.distance import Levenshtein

from earmark.lab.building.timing import TimedWord
from earmark.lab.dataset.workspace.mentions import find_mentions
from earmark.lab.dataset.workspace.records import HeardWord
from earmark.language.english.transcripts import HESITATIONS
from earmark.transcript import Word
from earmark.vocabulary.spoken import letters

_LEAST_FIT = 0.8
_LONGEST_LAPSE = 3  # Words. Transcripts edited for reading drop this many in a false start.


def fit(words: Sequence[TimedWord], heard: Sequence[Word]) -> float:
    """One minus the share of letters that differ. A misspelled name costs little."""
    texts = ([part for word in words for part in word.said.split()], [w.text for w in heard])
    written, spoken = ("".join(filter(_is_word, map(letters, text))) for text in texts)
    return round(Levenshtein.normalized_similarity(written, spoken), 3)


def doubts(words: Sequence[TimedWord], heard: Sequence[Word], terms: Sequence[str]) -> list[str]:
    found = []
    if (share := fit(words, heard)) < _LEAST_FIT:
        found.append(f"Only {share:.0%} of the letters agree with what was heard.")
    spoken = [word for word in heard if _is_word(letters(word.text))]
    placed = [word for word in words if word.evidence == "found"]
    for is_written, group in groupby(spoken, lambda word: _overlaps(word, placed)):
        if not is_written and len(run := [word.text for word in group]) > _LONGEST_LAPSE:
            found.append(f"Heard, but not in the text: “{' '.join(run)}”.")
    for is_found, lost in groupby(words, lambda word: word.evidence == "found"):
        if not is_found and len(run := [word.text for word in lost]) > _LONGEST_LAPSE:
            found.append(f"In the text, but not heard: “{' '.join(run)}”.")
    for term, place in find_mentions([word.text for word in words], terms):
        if all(words[index].evidence == "silent" for index in place):
            found.append(f"“{term}” may not be said.")
    return list(dict.fromkeys(found))


def compared(words: Sequence[TimedWord], heard: Sequence[Word], offset: float) -> list[HeardWord]:
    """What was heard, timed from `offset`, with the words marked that the text does not have."""
    written = [letters(part) for word in words for part in word.said.split()]
    edits = Levenshtein.editops([letters(word.text) for word in heard], written)
    odd = {edit.src_pos for edit in edits if edit.tag != "insert"}
    return [
        HeardWord(word.text, round(max(word.start - offset, 0), 2), index in odd)
        for index, word in enumerate(heard)
    ]


def _is_word(text: str) -> bool:
    return text not in HESITATIONS


def _overlaps(heard: Word, words: Sequence[TimedWord]) -> bool:
    return any(min(word.end, heard.end) - max(word.start, heard.start) > 0.01 for word in words)
