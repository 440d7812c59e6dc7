"""One reference against one hypothesis."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal

from earmark.errors import UsageError
from earmark.scoring.counts import Score
from earmark.scoring.normalize import Splitter
from earmark.scoring.rules import Normalizer, RuleName, Rules, rules_named
from earmark.scoring.terms import TermFinder, finder_for
from earmark.vocabulary import Term

if TYPE_CHECKING:
    from earmark.scoring.align import Column

Outcome = Literal["tp", "fp", "fn"]


@dataclass(frozen=True, slots=True)
class Mention:
    """An occurrence of a listed term in the reference, the hypothesis or both."""

    term: str
    outcome: Outcome
    columns: range
    """Its place in the alignment."""


@dataclass(frozen=True, slots=True)
class Assessment:
    """A score, and the evidence for its keyword counts."""

    score: Score
    mentions: Sequence[Mention]
    alignment: Sequence[Column]
    """Empty where neither text holds a term."""


def score(
    reference: str,
    hypothesis: str,
    keywords: Iterable[str | Term] = (),
    *,
    rules: RuleName = "paper",
    normalizer: Normalizer = "whisper",
) -> Score:
    """Count word errors, and the hits, false alarms and misses of `keywords`.

    `rules="openbench"` counts as that tool does, for comparison with published numbers.
    `normalizer="none"` compares words exactly as they are written.
    """
    return assess(reference, hypothesis, keywords, rules=rules, normalizer=normalizer).score


def assess(
    reference: str,
    hypothesis: str,
    keywords: Iterable[str | Term] = (),
    *,
    rules: RuleName = "paper",
    normalizer: Normalizer = "whisper",
) -> Assessment:
    for name, text in ("reference", reference), ("hypothesis", hypothesis):
        if not isinstance(text, str):
            raise UsageError(f"the {name} must be a string, not {type(text).__name__}")
    chosen, terms = rules_named(rules, normalizer), _written_forms(keywords)
    ref, hyp = chosen.text_words(reference), chosen.text_words(hypothesis)
    finder = finder_for(terms, chosen.term_words)
    alignment: list[Column] = []
    if any(finder.find(ref)) or any(finder.find(hyp)):
        from earmark.scoring.align import align

        alignment = align(ref, hyp, fewest_edits=chosen.fewest_edits)
    mentions = list(_mentions(alignment, finder, chosen))
    counts = Counter(mention.outcome for mention in mentions)
    errors = _word_errors(reference, hypothesis, terms, chosen.wer_words)
    total = replace(errors, tp=counts["tp"], fp=counts["fp"], fn=counts["fn"])
    return Assessment(total, mentions, alignment)


def _written_forms(keywords: Iterable[str | Term]) -> tuple[str, ...]:
    if isinstance(keywords, str):
        raise UsageError(f"keywords is a list of terms, not one string: [{keywords!r}]")
    if not isinstance(keywords, Iterable):
        raise UsageError(f"keywords is a list of terms, not {keywords!r}")
    return tuple(map(_written_form, keywords))


def _written_form(term: str | Term) -> str:
    if isinstance(term, str):
        return Term.parse(term).text if "|" in term else term.strip()
    if isinstance(term, Term):
        return term.text
    raise UsageError(f"a keyword must be a string, not {term!r}")


def _mentions(alignment: Sequence[Column], finder: TermFinder, rules: Rules) -> Iterator[Mention]:
    for term, columns, right in _occurrences(alignment, 0, finder, rules):
        yield Mention(term, "tp" if right else "fn", columns)
    for term, columns, right in _occurrences(alignment, 1, finder, rules):
        swap = len(columns) == 1 and (alignment[columns.start][0],) in finder.listed
        if not right and (rules.swaps_are_false_alarms or not swap):
            yield Mention(term, "fp", columns)


def _occurrences(
    alignment: Sequence[Column], side: int, finder: TermFinder, rules: Rules
) -> Iterator[tuple[str, range, bool]]:
    """The terms on one side of an alignment, their columns, and whether the other side agrees."""
    words = {place: word for place, column in enumerate(alignment) if (word := column[side])}
    places = list(words)
    for term, span in finder.find(tuple(words.values())):
        columns = range(places[span[0]], places[span[-1]] + 1)
        compared = columns if rules.gaps_break_phrases else places[span.start : span.stop]
        yield term, columns, all(alignment[c][0] == alignment[c][1] for c in compared)


def _word_errors(reference: str, hypothesis: str, terms: tuple[str, ...], split: Splitter) -> Score:
    """B-WER follows Le et al. (2021): errors on the reference's terms, and inserted terms."""
    from rapidfuzz.distance import Levenshtein

    ref, hyp = split(reference), split(hypothesis)
    finder = finder_for(terms, split)
    ref_terms = {place for _, span in finder.find(ref) for place in span}
    hyp_terms = {place for _, span in finder.find(hyp) for place in span}
    edits = Levenshtein.editops(ref, hyp)
    b_errors = sum(
        edit.dest_pos in hyp_terms if edit.tag == "insert" else edit.src_pos in ref_terms
        for edit in edits
    )
    return Score(errors=len(edits), words=len(ref), b_errors=b_errors, b_words=len(ref_terms))
