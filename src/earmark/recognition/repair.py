"""Carrying the terms found in a recording over to another tool's transcript of it."""

import math
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, chain, pairwise
from typing import NamedTuple

from rapidfuzz.distance import Indel

from earmark.biasing.search import decision
from earmark.biasing.search.candidates import Candidate, placings
from earmark.biasing.search.decision import Odds
from earmark.biasing.search.features import Features, features
from earmark.biasing.search.lexicon import Lexicon
from earmark.biasing.search.matches import Match
from earmark.biasing.search.mentions import mentions, respelled
from earmark.biasing.search.spans import Span, spans
from earmark.language.markup import without_tags
from earmark.language.protocol import LEAST_WORD_ZIPF
from earmark.language.text import letters
from earmark.language.words import POSSESSIVE, may_share_a_name, words_in
from earmark.scoring.anchors import anchors
from earmark.transcript import Correction, Passage
from earmark.transcript.edits import Edit

_MOST_DISTANCE = 0.6  # The draft's words must share the rest of a term's letters or sounds.
_LONGEST_GAP = 30  # Words. Where two texts differ for longer, they are not of the same speech.
_DRAFT_DOUBT = 1.0  # Nats. The other tool's confidence is unknown, so some doubt is assumed.
_OTHER_WORD = 1.0  # Nats against a term where the other tool heard a different real word.
_LEAST_SHARED = 0.3
_LEAST_CHANCE = 0.01
_MOST_WORD_PAIRS = 2**30  # Aligning takes a bit for each.


class Repairs(NamedTuple):
    """Each list is in order, and there is a correction for each edit."""

    edits: list[Edit]
    corrections: list[Correction]
    suggestions: list[Correction]
    warnings: list[str]


@dataclass(frozen=True)
class _Spoken:
    """A term that the search found in the recording."""

    mention: Candidate
    find: Correction
    possessive: bool
    word_confidence: float


def repairs(draft: str, passage: Passage, lexicon: Lexicon, strength: float = 1.0) -> Repairs:
    """`passage` has a correction for every term that was or may have been said in it.

    Only the words between the terms are aligned, so a second pass finds the same places.
    """
    text = passage.text
    words = words_in(text)
    terms = list(_spoken(text, words, passage, lexicon))
    inside = {at for t in terms for at in range(t.mention.span.start, t.mention.span.stop)}
    ours = [word for word in words if word.start() not in inside]
    theirs = words_in(draft)
    shared = _shared(ours, theirs)
    is_unrelated = len(shared) < _LEAST_SHARED * min(len(ours), len(theirs))
    warnings = ["the transcript has few words in common with the recording"] * is_unrelated
    places = [ours[index].start() for index, _ in shared]
    bounds = [-1, *(index for _, index in shared), len(theirs)]
    gaps: dict[int, list[_Spoken]] = {}
    for term in terms:
        gaps.setdefault(bisect_left(places, term.mention.span.start), []).append(term)
    placed: list[tuple[Sequence[_Spoken], Match]] = []
    for gap, expected in gaps.items():
        within = range(bounds[gap] + 1, bounds[gap + 1])
        if len(within) <= _LONGEST_GAP:
            runs = list(spans(draft, lexicon, theirs, within))
            placed += _placed(list(_options(draft, runs, expected, lexicon)), strength)
    made = Repairs([], [], [], warnings)
    for said, match in sorted(placed, key=lambda each: each[1].candidate.span.start):
        for term, edit in zip(said, match.with_confidence(), strict=True):
            if not _is_written(draft, edit):
                replaced = draft[edit.start : edit.stop]
                fix = Correction(
                    edit.term, replaced, term.find.start, term.find.end, edit.confidence
                )
                if match.margin(strength) > 0:
                    made.edits.append(edit)
                    made.corrections.append(fix)
                else:
                    made.suggestions.append(fix)
    return made


def _spoken(
    text: str, found: list[re.Match[str]], passage: Passage, lexicon: Lexicon
) -> Iterator[_Spoken]:
    starts = [0, *accumulate(len(word.text) + 1 for word in passage.words)]
    times = [word.end for word in passage.words]
    places = [word.start() for word in found]
    done = 0
    for fix in passage.corrections:
        first, last = (
            bisect_left(times, fix.start),
            min(bisect_left(times, fix.end), len(times) - 1),
        )
        first += first < last and times[first] == fix.start
        within = range(*(bisect_left(places, at) for at in (starts[first], starts[last + 1])))
        runs = list(spans(text, lexicon, found, within))
        for mention in chain(
            _as_listed(text, runs, fix.term, lexicon), mentions(text, runs, lexicon)
        ):
            span, [entry] = mention.span, mention.entries
            if entry.name == fix.term and span.start >= done:
                possessive = re.match(rf"{POSSESSIVE}\b", text[span.stop : span.stop + 3])
                sure = min(word.confidence or 0 for word in passage.words[first : last + 1])
                yield _Spoken(mention, fix, bool(possessive), sure)
                done = span.stop
                break


def _as_listed(text: str, runs: Sequence[Span], term: str, lexicon: Lexicon) -> Iterator[Candidate]:
    """A term that no run of words spells, because of its tags, punctuation or last symbols."""
    words = words_in(term)
    listed = [(each, each.forms[0]) for each in lexicon.ending_in_symbols.get(letters(term), ())]
    if not all(may_share_a_name(term, *pair) for pair in pairwise(words)):
        listed += lexicon.with_stem(lexicon.language.stems(letters(term))[0])
    if not (runs and listed):
        return
    written = re.compile(re.escape(term), re.IGNORECASE)
    if found := written.search(
        text, max(runs[0].start - words[0].start(), 0), runs[-1].stop + len(term) - words[-1].end()
    ):
        span = replace(runs[0], start=found.start(), stop=found.end())
        for entry, form in listed:
            yield Candidate(span, (entry,), form)


def _is_written(draft: str, edit: Edit) -> bool:
    """A draft's own tags are hidden from `draft`, so a term counts as there without its tags."""
    old = draft[edit.start : edit.stop]
    if old in (edit.text, without_tags(edit.text), without_tags(edit.text, "")):
        return True
    if old not in edit.text:
        return False
    # SubRip's tags are escaped with a word joiner.
    reach = 2 * len(edit.text)
    before = draft[max(edit.start - reach, 0) : edit.start].replace("\u2060", "")
    after = draft[edit.start : edit.stop + reach].replace("\u2060", "")
    return any(
        (before + after).startswith(edit.text, len(before) - inside.start())
        for inside in re.finditer(re.escape(old), edit.text)
        if inside.start() <= len(before)
    )


def _shared(
    ours: Sequence[re.Match[str]], theirs: Sequence[re.Match[str]]
) -> list[tuple[int, int]]:
    """The indexes of each word that both texts have in the same order."""
    left, right = ([letters(word[0]) for word in words] for words in (ours, theirs))
    cuts = [(0, 0), *anchors(left, right), (len(left), len(right))]
    return [
        (a + block.a + step, b + block.b + step)
        for (a, b), (a_stop, b_stop) in pairwise(cuts)
        if (a_stop - a) * (b_stop - b) <= _MOST_WORD_PAIRS
        for block in Indel.editops(left[a:a_stop], right[b:b_stop]).as_matching_blocks()
        for step in range(block.size)
    ]


class _Option(NamedTuple):
    distance: float
    terms: Sequence[_Spoken]
    match: Match


def _placed(options: Sequence[_Option], strength: float) -> list[tuple[Sequence[_Spoken], Match]]:
    """Each term takes the run of words that is most like it, of those that are plausible."""

    def rank(option: _Option) -> tuple[bool, float]:
        """A term that is only suggested must not take the words of one that was found."""
        return any(_log_odds(t.find.confidence) < 0 for t in option.terms), option.distance

    taken: list[_Option] = []
    for option in sorted(options, key=rank):
        if option.match.is_plausible(strength) and all(_in_order(option, each) for each in taken):
            taken.append(option)
    return [(option.terms, option.match) for option in taken]


def _options(
    draft: str, runs: Sequence[Span], expected: Sequence[_Spoken], lexicon: Lexicon
) -> Iterator[_Option]:
    written = mentions(draft, runs, lexicon)
    for terms, candidate in _candidates(runs, expected):
        span, odds = candidate.span, min(_log_odds(term.find.confidence) for term in terms)
        lacks_symbols = candidate.entries[0] in lexicon.ending_in_symbols.get(span.form.letters, ())
        if (candidate.is_mention or lacks_symbols) and len(terms) == 1:
            # `C` stands for `C++` only if the draft does not go on with `plus plus`.
            match = Match(candidate, (respelled(draft, candidate, lexicon),), Odds(odds))
            yield _Option(0 if candidate.is_mention else 2 * _MOST_DISTANCE, terms, match)
            continue
        capital = any(word[0].isupper() for word in span.words)
        known = features(candidate, lexicon.size, _DRAFT_DOUBT, capital)
        distances = known.sound_distance, known.letter_distance
        if min(distances) <= _MOST_DISTANCE and candidate.spares(written):
            if span.form.letters != "".join(letters(term.find.replaced) for term in terms):
                odds = min(odds, _log_odds_of_other_words(known, terms))
            match = Match.of(draft, candidate, Odds(odds), terms[-1].possessive)
            yield _Option(sum(distances), terms, match)


def _log_odds_of_other_words(known: Features, terms: Sequence[_Spoken]) -> float:
    """The search never weighed these words against the term, so they are judged by likeness."""
    [(odds, _)] = decision.installed(with_phones=False).decide([known])
    is_real = known.decoded_is_word or known.decoded_zipf > LEAST_WORD_ZIPF
    if is_real and known.broad_consonant_edits + known.syllables_apart:
        return min(odds, *(_log_odds(term.word_confidence) - _OTHER_WORD for term in terms))
    return odds


def _log_odds(chance: float | None) -> float:
    chance = min(max(chance or 0, _LEAST_CHANCE), 1 - _LEAST_CHANCE)
    return math.log(chance / (1 - chance))


def _candidates(
    runs: Sequence[Span], expected: Sequence[_Spoken]
) -> Iterator[tuple[Sequence[_Spoken], Candidate]]:
    for span in runs:
        for term in expected:
            [entry], has_ending = term.mention.entries, term.possessive or term.mention.inflection
            for candidate in (each for form in entry.forms for each in placings(span, entry, form)):
                if has_ending or candidate.is_mention or not candidate.inflection:
                    yield [term], candidate
        if len(span.words) == 1 and len(span.words[0]) > 2:
            for one, other in pairwise(expected):
                first, second = one.mention, other.mention
                pair = Candidate(span, first.entries + second.entries, first.form + second.form)
                if first.span.stop + 1 == second.span.start and pair.keeps_numbers():
                    yield [one, other], pair


def _in_order(one: _Option, other: _Option) -> bool:
    """Whether they lie in the draft as they do in the recording, and apart in both."""
    first, second = sorted((one, other), key=lambda each: each.terms[0].mention.span.start)
    return (
        first.terms[-1].mention.span.start < second.terms[0].mention.span.start
        and first.match.candidate.span.stop <= second.match.candidate.span.start
    )
