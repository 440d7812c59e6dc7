"""Finding the names by which the talk introduces its speakers.

Each name that is said is a clue to a speaker nearby: the one who says it, the next or the last.
The clues' weights are summed for each speaker and name. A speaker gets the best name only if it is
well ahead of any other, since a wrong name is worse than a number.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from earmark.language.english.names import is_unlike_english
from earmark.language.english.personal_names import (
    OPERATOR,
    PersonalName,
    listed_people,
    respelled,
    with_capitals,
)
from earmark.language.english.references import (
    Reference,
    Role,
    fluent,
    misses_someone,
    operator_phrases,
    references,
)
from earmark.language.readable import code_for
from earmark.language.text import letters
from earmark.language.tokens import TextToken
from earmark.transcript.records import Segment, TranscriptRecord, Word

_PLACEHOLDER = re.compile(
    r"(?:(?:speaker|spkr?|channel|ch|left|right|voice|participant|unknown|unidentified)[\W_]*){0,2}"
    r"(?:[a-z]?[\d\W_]*|uu)",
    re.IGNORECASE,
)
# Weights. `Thanks, Ana` at the start of a turn is 2, `over to Ana` 3, and `this is Ana` 4.
_ENOUGH, _STRONG = 2.0, 3.0
_SAID_IT, _MOST_SAID = 1.5, 3.0  # Taken off for each turn in which the speaker says the name.
_LEAD = 2.5  # How many times a rival's weight the best name needs.
# Words. A clue that is further than this from the edge of its turn counts for `_FAINT` of itself.
_NEAR_START, _NEAR_END, _FAINT = 25, 60, 0.35
_BRIEF = 10  # Words. A turn this short may be a greeting or a goodbye to someone else.
_TURNS_NEARBY = 6
_WORDS_PER_OPERATOR_PHRASE = 150  # Operators say little else.


@dataclass(frozen=True)
class Introduction:
    """A speaker's present label, and the name that the talk gives them."""

    label: str
    name: str
    evidence: str
    """The words that gave the name."""
    start: float | None
    """When they were said, in seconds."""


@dataclass
class _Turn:
    label: str
    said: list[tuple[str, float]]
    """Each word as it was written, with its time."""
    tokens: list[TextToken]
    references: list[Reference]
    is_newcomer: bool
    """The speaker has hardly spoken before."""


@dataclass(frozen=True)
class _Clue:
    """`weights` has each label that the name may belong to."""

    name: PersonalName
    weights: dict[str, float]
    turn: _Turn
    evidence: range


def introductions(
    transcript: TranscriptRecord, spellings: Iterable[str] = ()
) -> list[Introduction]:
    """The speakers whom English talk names, by first appearance. `spellings` are listed terms.

    Only labels such as `Speaker 1` get a name. Two get the same one if both are operators, or if
    each is introduced by that full name.
    """
    labels = transcript.speakers
    if not labels or code_for(transcript.text, transcript.language) != "en":
        return []
    listed = listed_people(spellings)
    turns = list(_turns(transcript, listed))
    present = _present(turns)
    known = {each: PersonalName.of(each) for each in labels if not _PLACEHOLDER.fullmatch(each)}
    tally = _Tally(turns, _with_given_names([*_clues(turns), *_operator_clues(turns)], present))
    chosen = {label: clues for label in labels if (clues := tally.best(label, known))}

    names = dict(known)
    found = {}
    # Those who were introduced in full come first, so that the others cannot take their surnames.
    order = sorted(chosen, key=lambda each: (not _fullest(chosen[each]).is_full, -tally.top(each)))
    for label in (each for each in order if each not in known):
        name = _fullest(chosen[label])
        strongest = max(chosen[label], key=lambda clue: clue.weights[label])
        if name != OPERATOR:
            namesakes = {each: other for each, other in names.items() if other.may_be(name)}
            if not name.rest:
                name = _completed(name, present, listed, turns, list(namesakes.values()))
            namesakes = {each: other for each, other in namesakes.items() if other.may_be(name)}
            is_sure = strongest.weights[label] >= _STRONG and all(
                other.is_full and each not in known for each, other in namesakes.items()
            )
            if namesakes and not is_sure:
                continue
            twins = [other for other in namesakes.values() if name.is_full]
            name = twins[0] if twins else respelled(name, listed)
        names[label] = name
        found[label] = Introduction(label, str(name), *_quotation(strongest))
    return [found[label] for label in labels if label in found]


def _turns(transcript: TranscriptRecord, listed: Sequence[PersonalName]) -> Iterator[_Turn]:
    words = transcript.words or []
    spans: Sequence[Word | Segment] = (
        words if any(word.speaker for word in words) else transcript.segments or []
    )
    has_case = not (transcript.text.islower() or transcript.text.isupper())
    listed_words = frozenset(letters(word) for name in listed for word in str(name).split())
    spoken: Counter[str] = Counter()
    for label, group in groupby(spans, lambda span: span.speaker or ""):
        said = [(word, span.start) for span in group for word in span.text.split()]
        tokens = fluent([TextToken.of(word, index) for index, (word, _) in enumerate(said)])
        tokens = tokens if has_case else with_capitals(tokens, listed_words)
        if tokens:
            yield _Turn(label, said, tokens, list(references(tokens)), spoken[label] < _BRIEF)
            spoken[label] += len(tokens)


def _present(turns: Sequence[_Turn]) -> list[PersonalName]:
    """The full names of those who are said to take part."""
    found = (each for turn in turns for each in turn.references if each.role != Role.MENTIONED)
    return list(dict.fromkeys(each.name for each in found if each.name.is_full))


def _clues(turns: Sequence[_Turn]) -> Iterator[_Clue]:
    for at, turn in enumerate(turns):
        earlier = _others(turns[max(0, at - _TURNS_NEARBY) : at][::-1], turn)
        later = _others(turns[at + 1 : at + 1 + _TURNS_NEARBY], turn)
        asks = any("?" in token.trail for token in turn.tokens[-_NEAR_END:])
        invited = _invited(turn)
        for each in turn.references:
            at_start = 1 if each.evidence.start <= _NEAR_START else _FAINT
            at_end = 1 if len(turn.tokens) - each.evidence.stop <= _NEAR_END else _FAINT
            shares: list[tuple[str, float]] = []
            if each.role == Role.SELF:
                # Far into a turn, `this is Ana` is often a change of speaker that was missed.
                shares = [(turn.label, 1 if each.name.rest or each.weight > 4 else at_start)]
            elif each.role == Role.PREVIOUS:
                shares = list(zip(earlier, (at_start, at_start / 2), strict=False))
            elif each.role == Role.CALLED and each is invited:
                shares = _caller(each.name, turns[at + 1 : at + 1 + _TURNS_NEARBY], turn)
            elif each.role == Role.NEXT and invited and each.name.may_be(invited.name):
                shares = list(zip(later, (at_end, at_end / 2), strict=False))
                shares = (
                    [] if at + 1 < len(turns) and _declines(turns[at + 1], each.name) else shares
                )
            elif each.role == Role.ADDRESSED:
                back, ahead = (0.5, 0.75) if asks else (at_start, 0.25)
                shares = [(label, ahead) for label in later[:1]]
                shares += zip(earlier, (back, back / 2), strict=False)
                if not earlier or len({*earlier, *later}) == 1:
                    shares = [(label, 1) for label in (earlier or later)[:1]]
            weights: dict[str, float] = {}
            for label, share in shares:
                weights[label] = max(weights.get(label, 0), share * each.weight)
            if weights:
                yield _Clue(each.name, weights, turn, each.evidence)


def _others(turns: Sequence[_Turn], own: _Turn) -> list[str]:
    return list(dict.fromkeys(turn.label for turn in turns if turn.label != own.label))


def _invited(turn: _Turn) -> Reference | None:
    """Of those who are asked to speak, the one who is likeliest to be next."""
    asked = [each for each in turn.references if each.role in (Role.CALLED, Role.NEXT)]
    late = [each for each in asked if len(turn.tokens) - each.evidence.stop <= _NEAR_END] or asked
    return max(late, key=lambda each: (each.weight, each.evidence.stop), default=None)


def _caller(name: PersonalName, later: Sequence[_Turn], own: _Turn) -> list[tuple[str, float]]:
    """Who answers a call from the queue, if anyone does before the next call."""
    for turn in later:
        if any(each.role == Role.CALLED for each in turn.references):
            break
        is_aside = not turn.is_newcomer and len(turn.tokens) < _BRIEF
        if turn.label != own.label and not is_aside and not misses_someone(turn.tokens):
            return [] if _declines(turn, name) else [(turn.label, 1 if turn.is_newcomer else 0.45)]
    return []


def _declines(turn: _Turn, name: PersonalName) -> bool:
    """Whether the turn shows that it is not this person's, as a stand-in's does."""
    opening = [each for each in turn.references if each.evidence.start <= _NEAR_START]
    own = [each.name for each in opening if each.role == Role.SELF and each.weight >= _ENOUGH]
    if own:
        return not any(name.may_be(each) for each in own)
    return misses_someone(turn.tokens[:_NEAR_START]) or any(
        name.may_be(each.name) and each.role not in (Role.PREVIOUS, Role.ADDRESSED)
        for each in opening
    )


def _operator_clues(turns: Sequence[_Turn]) -> Iterator[_Clue]:
    """Each kind of stock phrase counts once, so a chair who calls many questions is no operator."""
    kinds: dict[tuple[str, str], _Clue] = {}
    phrases: Counter[str] = Counter()
    words: Counter[str] = Counter()
    for turn in turns:
        words[turn.label] += len(turn.tokens)
        for kind, each in operator_phrases(turn.tokens):
            phrases[turn.label] += 1
            clue = _Clue(OPERATOR, {turn.label: each.weight}, turn, each.evidence)
            kinds.setdefault((turn.label, kind), clue)
    for (label, _), clue in kinds.items():
        if words[label] <= phrases[label] * _WORDS_PER_OPERATOR_PHRASE:
            yield clue


def _with_given_names(clues: Sequence[_Clue], present: Sequence[PersonalName]) -> list[_Clue]:
    """`Mr. Calle` becomes `Juan Calle`, if nobody else of that surname takes part."""
    families = defaultdict(list)
    for name in present:
        families[letters(name.surname)].append(name)
    return [
        replace(clue, name=family[0])
        if not clue.name.given and len(family := families[letters(clue.name.surname)]) == 1
        else clue
        for clue in clues
    ]


class _Tally:
    """The clues to each label, by the `key` of their name."""

    def __init__(self, turns: Sequence[_Turn], clues: Sequence[_Clue]) -> None:
        self._said: Counter[tuple[str, str]] = Counter()
        for turn in turns:
            others = {each.name for each in turn.references if each.role != Role.SELF}
            self._said.update({(turn.label, name.key) for name in others - {OPERATOR}})
        support: defaultdict[tuple[str, str], float] = defaultdict(float)
        for clue in clues:
            for label, weight in clue.weights.items():
                support[label, clue.name.key] += weight
        # A clue that fits several labels goes to the one that the other clues favour.
        self._clues: dict[str, dict[str, list[_Clue]]] = defaultdict(lambda: defaultdict(list))
        for clue in clues:
            key = clue.name.key
            _, label = max(
                (weight * (1 + support[each, key] - weight - self._penalty(each, key)), each)
                for each, weight in clue.weights.items()
            )
            self._clues[label][key].append(replace(clue, weights={label: clue.weights[label]}))
        self._highest: defaultdict[str, float] = defaultdict(float)
        for label, keys in self._clues.items():
            for key in keys:
                self._highest[key] = max(self._highest[key], self._score(label, key))

    def top(self, label: str) -> float:
        return max((self._score(label, key) for key in self._clues[label]), default=0)

    def best(self, label: str, known: dict[str, PersonalName]) -> list[_Clue]:
        """The clues to the label's name, or none if they are weak or in conflict."""
        by_key = self._clues[label]
        scores = {key: self._score(label, key) for key in by_key if self._is_own(label, key)}
        if scores.get(OPERATOR.key, 0) >= _STRONG:
            # An operator's given name is no rival.
            scores = {
                key: score
                for key, score in scores.items()
                if key == OPERATOR.key or _fullest(by_key[key]).is_full
            }
        if not scores:
            return []
        name = _fullest(by_key[max(scores, key=scores.__getitem__)])
        alike = [key for key in scores if key == name.key or _fullest(by_key[key]).may_be(name)]
        score = sum(max(scores[key], 0) for key in alike)
        rival = max((scores[key] for key in scores.keys() - alike), default=0)
        clues = [clue for key in alike for clue in by_key[key]]
        name = _fullest(clues)
        is_shared = any(
            clue.name.is_full and sum(clue.weights.values()) > 1.5 and not clue.name.may_be(name)
            for clue in clues
        )
        return clues if score >= max(_ENOUGH, _LEAD * rival) and not is_shared else []

    def _is_own(self, label: str, key: str) -> bool:
        """False for a few weak clues to a name that is more plainly another speaker's."""
        return self._score(label, key) >= self._highest[key] or any(
            clue.weights[label] >= _STRONG or clue.name.is_full or clue.turn.label == label
            for clue in self._clues[label][key]
        )

    def _score(self, label: str, key: str) -> float:
        total = sum(clue.weights[label] for clue in self._clues[label][key])
        return total - self._penalty(label, key)

    def _penalty(self, label: str, key: str) -> float:
        return min(_SAID_IT * self._said[label, key], _MOST_SAID)


def _fullest(clues: Sequence[_Clue]) -> PersonalName:
    """The form of the name that has most weight, among the full ones if there are any."""
    weights: defaultdict[PersonalName, float] = defaultdict(float)
    for clue in clues:
        weights[clue.name] += sum(clue.weights.values())
    return max(weights, key=lambda name: (name.is_full, weights[name]))


def _completed(
    name: PersonalName,
    present: Sequence[PersonalName],
    listed: Sequence[PersonalName],
    turns: Sequence[_Turn],
    taken: Sequence[PersonalName],
) -> PersonalName:
    """The full name for a given name, if the talk or else the list has just one that is free."""
    # What is only ever spoken about, such as `John Deere`, is not a speaker's name.
    mentioned = {each.name for turn in turns for each in turn.references}
    unsaid = [
        each
        for each in listed
        if each.is_full and each not in mentioned and is_unlike_english(each.surname.lower())
    ]
    for source in present, unsaid:
        fitting = [each for each in source if each.may_be(name)]
        free = [each for each in fitting if not any(t.rest and t.may_be(each) for t in taken)]
        if free:
            return free[0] if all(each.may_be(free[0]) for each in free) else name
    return name


def _quotation(clue: _Clue) -> tuple[str, float]:
    tokens = clue.turn.tokens[clue.evidence.start : clue.evidence.stop]
    said = clue.turn.said[tokens[0].first : tokens[-1].stop]
    return " ".join(word for word, _ in said).strip(",.;:"), said[0][1]
