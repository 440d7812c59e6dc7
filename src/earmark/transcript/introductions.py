"""Finding the names by which the talk introduces its speakers.

Each name that is said is a clue to a speaker nearby, and the clues' weights are summed for each
speaker and name. A speaker gets the best name only if it is well ahead of any other, since a wrong
name is worse than a number.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from earmark.language.english.personal_names import (
    OPERATOR,
    PersonalName,
    listed_people,
    may_be_surname,
    respelled,
)
from earmark.language.english.references import Role
from earmark.language.readable import code_for
from earmark.language.text import letters
from earmark.transcript.name_clues import ENOUGH, STRONG, Clue, Turn, clues_in, turns_in
from earmark.transcript.records import TranscriptRecord

_PLACEHOLDER = re.compile(
    r"(?:speaker|spkr?|channel|ch|voice|participant|left|right)(?![a-z]).*|[a-z]?[\d\W_]*",
    re.IGNORECASE,
)
_SAID_IT, _MOST_SAID = 1.5, 3.0  # Taken off for each turn in which the speaker says the name.
_LEAD = 2  # How many times a rival's weight the best name needs.


@dataclass(frozen=True)
class Introduction:
    """A speaker's present label, and the name that the talk gives them."""

    label: str
    name: str
    evidence: str
    """The words that gave the name."""
    start: float
    """When they were said, in seconds."""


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
    turns = list(turns_in(transcript, listed))
    people = _People(turns, listed)
    tally = _Tally(
        turns, [replace(each, name=people.titled(each.name)) for each in clues_in(turns)]
    )
    known = {each: PersonalName.of(each) for each in labels if not _PLACEHOLDER.fullmatch(each)}
    chosen = {each: clues for each in labels if each not in known and (clues := tally.best(each))}

    names = dict(known)
    found = {}
    # Those who were introduced in full come first, so that the others cannot take their surnames.
    for label, clues in sorted(
        chosen.items(), key=lambda each: (not _fullest(each[1]).is_full, -_total(each[1]))
    ):
        name = _fullest(clues)
        strongest = max(clues, key=lambda clue: clue.weight)
        if name != OPERATOR:
            name = respelled(people.completed(name, label, names.values()), listed)
            namesakes = {each: other for each, other in names.items() if other.may_be(name)}
            # A second label for one person must be introduced by the very name that it gets.
            if namesakes and not (
                any(c.is_direct and c.reference.name.is_full == name.is_full for c in clues)
                and all(other.is_full and each not in known for each, other in namesakes.items())
            ):
                continue
            name = next(iter(namesakes.values()), name) if name.is_full else name
        names[label] = name
        found[label] = Introduction(label, str(name), *strongest.quoted())
    return [found[label] for label in labels if label in found]


class _People:
    """The full names that the talk and the list offer."""

    def __init__(self, turns: Sequence[Turn], listed: Sequence[PersonalName]) -> None:
        said = [each for turn in turns for each in turn.references if each.name.is_full]
        here = (each.name for each in said if each.role not in (Role.MENTIONED, Role.ABSENT))
        self._present = list(dict.fromkeys(here))
        self._said = {each.name for each in said}
        self._listed = [each for each in listed if each.is_full]
        self._families = defaultdict(list)
        for name in self._present:
            self._families[letters(name.surname)].append(name)
        self._callers = {
            reply.label
            for turn, reply in pairwise(turns)
            if reply.is_newcomer and any(each.role == Role.CALLED for each in turn.references)
        }

    def titled(self, name: PersonalName) -> PersonalName:
        """`Juan Calle` for `Mr. Calle`, if nobody else of that surname takes part."""
        family = [] if name.given else self._families[letters(name.surname)]
        return family[0] if len(family) == 1 else name

    def completed(
        self, name: PersonalName, label: str, taken: Collection[PersonalName]
    ) -> PersonalName:
        """The full name for a given name, if the talk or else the list has just one left."""
        if name.rest:
            return name
        present, listed = (
            [
                each
                for each in source
                if each.may_be(name) and not any(t.rest and t.may_be(each) for t in taken)
            ]
            for source in (self._present, self._listed)
        )
        if label in self._callers:  # A caller is not on the roll.
            listed = [each for each in listed if not any(map(each.may_be, present))]
        elif present:
            return present[0] if all(map(present[0].may_be, present)) else name
        # `John Deere`, if only spoken about, and `Scott Safety` are not speakers' names.
        is_free = len(listed) == 1 and listed[0] not in self._said
        return listed[0] if is_free and may_be_surname(listed[0].surname) else name


class _Tally:
    """The clues to each label, by the `key` of their name."""

    def __init__(self, turns: Sequence[Turn], clues: Sequence[Clue]) -> None:
        self._said: Counter[tuple[str, str]] = Counter()
        # People seldom say their own name, but may greet a caller who shares it.
        callers = {c.name.key: c.weights for c in clues if c.reference.role == Role.CALLED}
        for turn in turns:
            others = {
                each.name
                for each in turn.references
                if each.role != Role.SELF and turn.label in callers.get(each.name.key, [turn.label])
            }
            self._said.update({(turn.label, name.key) for name in others - {OPERATOR}})
        support: defaultdict[tuple[str, str], float] = defaultdict(float)
        for clue in clues:
            for label, weight in clue.weights.items():
                support[label, clue.name.key] += weight
        # A clue that fits several labels goes to the one that the other clues favour.
        self._clues: dict[str, dict[str, list[Clue]]] = defaultdict(lambda: defaultdict(list))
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

    def best(self, label: str) -> list[Clue]:
        """The clues to the label's name, or none if they are weak or in conflict."""
        by_key = {key: each for key, each in self._clues[label].items() if self._is_own(label, key)}
        if _total(by_key.get(OPERATOR.key, [])) >= STRONG:  # Then a given name is no rival.
            by_key = {
                key: clues
                for key, clues in by_key.items()
                if key == OPERATOR.key or _fullest(clues).is_full
            }
        if not by_key:
            return []
        best = _fullest(by_key[max(by_key, key=lambda key: self._score(label, key))])
        alike = [key for key in by_key if _fullest(by_key[key]).resembles(best)]
        clues = [clue for key in alike for clue in by_key[key]]
        name = _fullest(clues)
        namesakes = [
            c
            for c in clues
            if c.name.key == name.key and c.name.is_full and not c.name.may_be(name)
        ]
        rivals = [namesakes, *(each for key, each in by_key.items() if key not in alike)]
        score = _total(clues) - max(self._penalty(label, key) for key in alike)
        return clues if score >= ENOUGH and score > _LEAD * max(map(_threat, rivals)) else []

    def _is_own(self, label: str, key: str) -> bool:
        """False for a few weak clues to a name that is more plainly another speaker's."""
        return self._score(label, key) >= self._highest[key] or any(
            clue.is_direct or clue.turn.label == label for clue in self._clues[label][key]
        )

    def _score(self, label: str, key: str) -> float:
        return _total(self._clues[label][key]) - self._penalty(label, key)

    def _penalty(self, label: str, key: str) -> float:
        return min(_SAID_IT * self._said[label, key], _MOST_SAID)


def _total(clues: Iterable[Clue]) -> float:
    return sum(clue.weight for clue in clues)


def _threat(rival: Sequence[Clue]) -> float:
    """A second introduction, however faint, suggests two people under one label."""
    return sum(clue.reference.weight if clue.is_direct else clue.weight for clue in rival)


def _fullest(clues: Sequence[Clue]) -> PersonalName:
    """The form of the name that has most weight, among the full ones if there are any."""
    weights: defaultdict[PersonalName, float] = defaultdict(float)
    for clue in clues:
        weights[clue.name] += clue.weight
    return max(weights, key=lambda name: (name.is_full, weights[name]))
