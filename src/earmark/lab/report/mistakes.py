"""Keyword errors, sorted into the kinds that the paper describes (its Table 3)."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

from rapidfuzz.distance import Indel

from earmark.scoring import Row
from earmark.scoring.align import Column, align
from earmark.scoring.normalize import Words, fold
from earmark.scoring.scorer import Assessment, Mention


class MistakeKind(StrEnum):
    NEAR_MISS = "near miss"
    DISTRACTOR = "distractor inserted"
    SIDE_EFFECT = "prompt side effect"
    OTHER = "other"
    FAILED = "failed clip"

    @property
    def blames_list(self) -> bool:
        return self in (MistakeKind.DISTRACTOR, MistakeKind.SIDE_EFFECT)


@dataclass(frozen=True, slots=True)
class Mistake:
    """One miss or false alarm, or one clip that went wrong as a whole."""

    kind: MistakeKind
    summary: str
    terms: tuple[str, ...]
    alignment: Sequence[Column]
    """The aligned reference and hypothesis words around the mistake."""
    marked: range = range(0)
    """Where the term is in `alignment`."""


# The share of letters that a near miss has right. The paper's "Don" for "Dan" has two thirds.
_NEAR = 0.5
# A shorter reference can lose half its words, or all of them, through ordinary errors.
_ENOUGH_WORDS = 8
_LOOP = re.compile(r"(?<!\S)((?:\S+ ){1,8}?)\1{3}")
_COLUMNS_AROUND = 7
_COLUMNS_OF_CLIP = 150


def find_mistakes(
    row: Row, assessment: Assessment, *, had_list: bool, baseline: Row | None
) -> Iterator[Mistake]:
    """Classify a clip's keyword errors.

    `baseline` is the same system's result with no list. An error that it has too is not blamed on
    the list.
    """
    wrong = [mention for mention in assessment.mentions if mention.outcome != "tp"]
    terms = tuple(dict.fromkeys(mention.term for mention in wrong))
    if row.error is not None:
        yield Mistake(MistakeKind.FAILED, row.error, terms, [])
        return
    ref, hyp = fold(row.text), fold(row.hypothesis)
    base_hyp = fold(baseline.hypothesis) if baseline and baseline.error is None else None
    if had_list and (symptom := _side_effect(ref, hyp, base_hyp, assessment)):
        alignment = assessment.alignment or align(ref, hyp, fewest_edits=True)
        yield Mistake(MistakeKind.SIDE_EFFECT, symptom, terms, alignment[:_COLUMNS_OF_CLIP])
        return
    for mention in sorted(wrong, key=lambda mention: mention.columns.start):
        if mention.outcome == "fn":
            kind, summary = _miss(mention, assessment.alignment)
        else:
            kind, summary = _false_alarm(mention, assessment.alignment, hyp, base_hyp, had_list)
        first, last = mention.columns.start, mention.columns.stop
        start = max(first - _COLUMNS_AROUND, 0)
        shown = assessment.alignment[start : last + _COLUMNS_AROUND]
        yield Mistake(kind, summary, (mention.term,), shown, range(first - start, last - start))


def _miss(mention: Mention, alignment: Sequence[Column]) -> tuple[MistakeKind, str]:
    start, stop = mention.columns.start, mention.columns.stop
    # A name is often written as two words, and the aligner takes one of them for an insertion.
    before = start > 0 and alignment[start - 1][0] is None
    after = stop < len(alignment) and alignment[stop][0] is None
    spans = (range(a, b) for a in (start, start - before) for b in (stop, stop + after))
    letters = _side(alignment, mention.columns, 0).replace(" ", "")

    def likeness(text: str) -> float:
        return Indel.normalized_similarity(letters, text.replace(" ", ""))

    hyp = max((_side(alignment, span, 1) for span in spans), key=likeness)
    kind = MistakeKind.NEAR_MISS if likeness(hyp) >= _NEAR else MistakeKind.OTHER
    return kind, f"written as “{hyp}”" if hyp else "left out"


def _false_alarm(
    mention: Mention,
    alignment: Sequence[Column],
    hyp: Words,
    base_hyp: Words | None,
    had_list: bool,
) -> tuple[MistakeKind, str]:
    instead = _side(alignment, mention.columns, 0)
    summary = f"written for “{instead}”" if instead else "written where nothing was said"
    if not had_list:
        return MistakeKind.OTHER, summary
    if base_hyp and _count(mention.term, base_hyp) >= _count(mention.term, hyp):
        return MistakeKind.OTHER, f"{summary}, with or without a list"
    return MistakeKind.DISTRACTOR, summary


def _side_effect(
    ref: Words, hyp: Words, base_hyp: Words | None, assessment: Assessment
) -> str | None:
    symptom = _symptom(ref, hyp)
    if symptom and (base_hyp is None or symptom != _symptom(ref, base_hyp)):
        return symptom
    unspoken = {
        mention.columns.start
        for mention in assessment.mentions
        if mention.outcome == "fp"
        and not _side(assessment.alignment, mention.columns, 0)
        and not _count(mention.term, base_hyp)
    }
    return "recites the list" if len(unspoken) >= (3 if ref else 1) else None


def _symptom(ref: Words, hyp: Words) -> str | None:
    if ref and not hyp:
        return "no output"
    if _loops(hyp) and not _loops(ref):
        return "repeats itself"
    if len(ref) >= _ENOUGH_WORDS:
        if len(hyp) < len(ref) / 2:
            return "most of the speech is missing"
        if len(set(ref) & set(hyp)) < len(set(ref)) / 4:
            return "another language, or unrelated text"
    return None


def _loops(words: Words) -> bool:
    return bool(_LOOP.search(" ".join(words) + " "))


def _side(alignment: Sequence[Column], columns: range, side: int) -> str:
    return " ".join(filter(None, (alignment[column][side] for column in columns)))


def _count(term: str, words: Words | None) -> int:
    # Two spaces between words, so that neighbouring occurrences do not share one.
    return f" {'  '.join(words or ())} ".count(f" {'  '.join(fold(term))} ")
