"""Which speakers a name that is said may belong to: the one who says it, the next or the last."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from earmark.language.english.personal_names import OPERATOR, PersonalName, with_capitals
from earmark.language.english.references import (
    Reference,
    Role,
    misses_someone,
    operator_phrases,
    references,
)
from earmark.language.fluent import fluent
from earmark.language.text import letters
from earmark.language.tokens import TextToken
from earmark.transcript.records import Segment, TranscriptRecord, Word

# Weights. `Thanks, Ana` at the start of a turn is 2, `over to Ana` 3, and `this is Ana` 4.
ENOUGH, STRONG, _THIS_IS = 2.0, 3.0, 4.0
# Words. A clue that is further than this from the edge of its turn counts for `_FAINT` of itself.
_NEAR_START, _NEAR_END, _FAINT = 25, 60, 0.35
_BRIEF = 10  # Words. A turn this short may be a greeting or a goodbye to someone else.
_TURNS_NEARBY = 6
_WORDS_PER_OPERATOR_PHRASE = 150  # Operators say little else.


@dataclass
class Turn:
    """What one speaker says before the next, and the names in it."""

    label: str
    said: list[tuple[str, float]]
    """Each word as it was written, with its time."""
    tokens: list[TextToken]
    references: list[Reference]
    is_newcomer: bool
    """The speaker has hardly spoken before."""


@dataclass(frozen=True)
class Clue:
    """`weights` has each label that the name may belong to."""

    name: PersonalName
    weights: dict[str, float]
    turn: Turn
    reference: Reference

    @property
    def weight(self) -> float:
        return max(self.weights.values())

    @property
    def is_direct(self) -> bool:
        """Whether it is an introduction, and not just a name said in passing."""
        return self.reference.weight >= STRONG

    def quoted(self) -> tuple[str, float]:
        """Its words as they were said, and their time."""
        tokens = self.turn.tokens[self.reference.evidence.start : self.reference.evidence.stop]
        said = self.turn.said[tokens[0].first : tokens[-1].stop]
        return " ".join(word for word, _ in said).strip(",.;:"), said[0][1]


def turns_in(transcript: TranscriptRecord, listed: Sequence[PersonalName]) -> Iterator[Turn]:
    """From the words if they have speakers, and else from the segments."""
    words = transcript.words or []
    spans: Sequence[Word | Segment] = (
        words if any(word.speaker for word in words) else transcript.segments or []
    )
    listed_words = frozenset(letters(word) for name in listed for word in str(name).split())
    spoken: Counter[str] = Counter()
    previous: list[TextToken] = []
    for label, group in groupby(spans, lambda span: span.speaker or ""):
        said = [(word, span.start) for span in group for word in span.text.split()]
        tokens = fluent([TextToken.of(word, index) for index, (word, _) in enumerate(said)])
        text = "".join(word for word, _ in said)
        if text.islower() or text.isupper():
            tokens = with_capitals(tokens, listed_words)
        if tokens:
            found = list(references(tokens, previous))
            yield Turn(label, said, tokens, found, spoken[label] < _BRIEF)
            previous = tokens
            spoken[label] += len(tokens)


def clues_in(turns: Sequence[Turn]) -> Iterator[Clue]:
    """The clues to operators, then to names. Only one who talks like an operator can be one."""
    stock = list(_operator_clues(turns))
    yield from stock
    operators = {clue.turn.label for clue in stock}
    for at, turn in enumerate(turns):
        earlier = turns[max(0, at - _TURNS_NEARBY) : at][::-1]
        later = turns[at + 1 : at + 1 + _TURNS_NEARBY]
        if later and _continues(turn, later[0]):
            later = later[1:]
        invited = _invited(turn)
        invitees = _invitees(invited, turn, later) if invited else {}
        for each in turn.references:
            if each.role in (Role.CALLED, Role.NEXT):
                shares = invitees if invited and each.name.may_be(invited.name) else {}
            else:
                shares = _bearers(each, turn, earlier, later)
            weights = {
                label: share * each.weight
                for label, share in shares.items()
                if each.name != OPERATOR or label in operators
            }
            if weights:
                yield Clue(each.name, weights, turn, each)
        # `Over to Ana. Thanks, Ben.` in one turn shows that Ana has the same label.
        for one, two in pairwise(turn.references):
            is_reply = two.role == Role.PREVIOUS and two.evidence.start - one.evidence.stop < _BRIEF
            goes_on = len(turn.tokens) - two.evidence.stop > _BRIEF
            if one.role == Role.NEXT and is_reply and goes_on and one.name != OPERATOR:
                yield Clue(one.name, {turn.label: one.weight * _FAINT}, turn, one)


def _bearers(
    each: Reference, turn: Turn, earlier: Sequence[Turn], later: Sequence[Turn]
) -> dict[str, float]:
    """The labels that a name may belong to, with the share of its weight that each would get."""
    early = 1 if each.evidence.start <= _NEAR_START else _FAINT
    if each.role == Role.SELF:
        # Far into a turn, `this is Ana` often follows a change of speaker that was missed.
        return {turn.label: 1 if each.name.rest or each.weight > _THIS_IS else early}
    if each.role not in (Role.PREVIOUS, Role.ADDRESSED):
        return {}
    last, following = _others(earlier, turn), _others(later, turn)
    if len({*last, *following}) == 1 and (last or each.role == Role.ADDRESSED):
        return _shares(last or following, 1 if _is_late(each, turn) else early)
    if each.role == Role.PREVIOUS:
        # Nobody is thanked for `Yeah`.
        return _shares(_others([t for t in earlier if len(t.tokens) > 2], turn) or last, early)
    asks = any("?" in token.trail for token in turn.tokens[-_NEAR_END:])
    back, ahead = (0.5, 0.75) if asks else (early, 0.25)
    shares = _shares(last, back)
    return shares | {label: max(ahead, shares.get(label, 0)) for label in following[:1]}


def _invitees(each: Reference, turn: Turn, later: Sequence[Turn]) -> dict[str, float]:
    """Who takes up an invitation to speak, if anyone does."""
    if each.role == Role.NEXT:
        if not later or _declines(later[0], each.name):
            return {}
        return _shares(_others(later, turn), 1 if _is_late(each, turn) else _FAINT)
    if not _is_late(each, turn) or any("?" in t.trail for t in turn.tokens[each.evidence.stop :]):
        return {}  # The question is read out.
    for reply in later:
        if any(other.role == Role.CALLED for other in reply.references):
            break
        is_aside = not reply.is_newcomer and len(reply.tokens) < _BRIEF
        if reply.label != turn.label and not is_aside and not misses_someone(reply.tokens):
            share = 1 if reply.is_newcomer else _FAINT
            return {} if _declines(reply, each.name) else {reply.label: share}
    return {}


def _continues(turn: Turn, following: Turn) -> bool:
    """Whether a sentence goes on under another label, so that what follows is no reply."""
    has_capitals = not turn.said[0][0].islower()
    return has_capitals and not turn.tokens[-1].trail and following.said[0][0].islower()


def _shares(labels: Sequence[str], share: float) -> dict[str, float]:
    """The share for the nearest label, and half of it for the next."""
    return dict(zip(labels, (share, share / 2), strict=False))


def _is_late(each: Reference, turn: Turn) -> bool:
    return len(turn.tokens) - each.evidence.stop <= _NEAR_END


def _others(turns: Sequence[Turn], own: Turn) -> list[str]:
    return list(dict.fromkeys(turn.label for turn in turns if turn.label != own.label))


def _invited(turn: Turn) -> Reference | None:
    """Of those who are asked to speak, the one who is likeliest to be next."""
    asked = [each for each in turn.references if each.role in (Role.CALLED, Role.NEXT)]
    late = [each for each in asked if _is_late(each, turn)] or asked
    return max(late, key=lambda each: (each.weight, each.evidence.stop), default=None)


def _declines(turn: Turn, name: PersonalName) -> bool:
    """Whether the turn shows that it is not this person's, as a stand-in's does."""
    opening = [each for each in turn.references if each.evidence.start <= _NEAR_START]
    own = [each.name for each in opening if each.role == Role.SELF and each.weight >= ENOUGH]
    if own:
        return not any(name.may_be(each) for each in own)
    # Callers do say their own name in full: `Ana Ruiz, Citi.`
    return misses_someone(turn.tokens[:_NEAR_START]) or any(
        name.may_be(each.name) and not (each.role == Role.MENTIONED and each.name.is_full)
        for each in opening
    )


def _operator_clues(turns: Sequence[Turn]) -> Iterator[Clue]:
    """Each kind of stock phrase counts once, so a chair who calls many questions is no operator."""
    kinds: dict[tuple[str, str], Clue] = {}
    phrases: Counter[str] = Counter()
    words: Counter[str] = Counter()
    for turn in turns:
        words[turn.label] += len(turn.tokens)
        for kind, each in operator_phrases(turn.tokens):
            phrases[turn.label] += 1
            clue = Clue(OPERATOR, {turn.label: each.weight}, turn, each)
            kinds.setdefault((turn.label, kind), clue)
    for (label, _), clue in kinds.items():
        if words[label] <= phrases[label] * _WORDS_PER_OPERATOR_PHRASE:
            yield clue
