"""Training data for the decision: each clip searched with true and misleading lists."""

import re
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

from rapidfuzz.distance import Indel

from earmark.biasing.search.candidates import Candidate
from earmark.biasing.search.decision import Decision, Odds
from earmark.biasing.search.features import Scored
from earmark.biasing.search.greedy_result import GreedyResult
from earmark.biasing.search.matches import Match
from earmark.biasing.search.term_search import TermSearch
from earmark.decoding.pieces import Floats
from earmark.decoding.transducer import Transducer
from earmark.lab.fitting.lists import decoys, lookalikes, without_homophones
from earmark.lab.fitting.sets import EncodedClip
from earmark.language.text import letters
from earmark.language.words import words_in
from earmark.recognition.lexicons import lexicon_of
from earmark.scoring import score
from earmark.transcript.edits import edited_text
from earmark.vocabulary import Vocabulary

_LONG_LIST_SHARE = 5  # One clip in so many is also searched with the long list.


class Said(IntEnum):
    """What was said in a candidate's place, in the order of the networks' outputs."""

    TERM = 0
    DECODED = 1
    OTHER = 2


class Label(NamedTuple):
    said: Said
    swallows: bool = False
    """The term was said here, but writing it would also remove a word that was right."""


@dataclass(frozen=True)
class Example:
    """One clip searched with one list."""

    clip: EncodedClip
    context: str
    """`global`, `long`, `decoys`, or a kind of look-alike."""
    search: TermSearch
    result: GreedyResult
    mentioned: list[Match]
    cases: list[Scored]
    swaps: Mapping[str, str] = field(default_factory=dict)
    """From each term that was said to the look-alike that is listed in its place."""

    def rescored(self, decision: Decision) -> "Example":
        cases = self.search.screened(self.cases, decision)
        return replace(self, cases=self.search.rescored(self.result, cases))

    @cached_property
    def labels(self) -> list[Label]:
        """A term is right if it gains a hit with no false alarm, and costs no right word."""
        reference, text = _bare(self.clip.row["text"]), self.result.text
        spoken, right = letters(reference), _right_words(self.clip.row["text"], text)

        def is_hit(candidate: Candidate, possessive: bool) -> bool:
            edits = Match.of(text, candidate, Odds(0), possessive).edits
            terms, edited = [_bare(edit.text) for edit in edits], edited_text(text, edits)
            before, after = (score(reference, _bare(each), terms) for each in (text, edited))
            return after.tp >= before.tp + len(edits) and after.fp <= before.fp

        def label(case: Scored) -> Label:
            candidate, span = case.candidate, case.candidate.span
            hit = letters(_bare(candidate.as_placed())) in spoken and is_hit(
                candidate, case.possessive
            )
            replaced = zip(span.place, span.form.words, strict=True)
            if any(at in right and word not in candidate.form.words for at, word in replaced):
                return Label(Said.DECODED, swallows=hit)
            if hit:
                return Label(Said.TERM)
            return Label(Said.DECODED if right.issuperset(span.place) else Said.OTHER)

        return list(map(label, self.cases))


def examples(
    model: Transducer, clip: EncodedClip, phones: Floats | None, long_list: Sequence[str]
) -> Iterator[Example]:
    """Their cases are all the candidates, before screening."""
    result = GreedyResult(clip.path, model.pieces)
    listed = without_homophones(clip.row) if clip.set == "spoken-calls" else clip.row["keywords"]

    def searched(context: str, terms: Sequence[str], size: int) -> Example:
        search = TermSearch(model, lexicon_of(Vocabulary(terms), clip.language))
        runs = search.spans(result.text)
        mentioned = search.mentioned(result, runs)
        cases = [
            each.in_list_of(size) for each in search.candidates(result, runs, mentioned, phones)
        ]
        return Example(clip, context, search, result, mentioned, cases)

    yield searched("global", listed, len(listed))
    for kind, swaps in lookalikes(clip.row).items():
        if swaps:
            # With the size of the true list, since any other would give the label away.
            yield replace(searched(kind, list(swaps.values()), len(listed)), swaps=swaps)
    if clip.language.code != "en":
        return
    if clip.set in ("plain", "spoken-phrases"):
        yield searched("decoys", decoys(clip.row["text"]), len(listed))
    if not zlib.crc32(result.text.encode()) % _LONG_LIST_SHARE:
        yield searched("long", long_list, len(long_list))


def _bare(text: str) -> str:
    return re.sub(r"['’]s\b", "", text)


def _right_words(reference: str, text: str) -> set[int]:
    """The indexes of the words of `text` that were said."""
    said, written = ([letters(word[0]) for word in words_in(each)] for each in (reference, text))
    blocks = Indel.editops(said, written).as_matching_blocks()
    return {block.b + step for block in blocks for step in range(block.size)}
