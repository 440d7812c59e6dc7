"""The English phrases that show whose name is being said: `this is Ana`, `over to Ben`.

A name's cue is found from the words before and after it in its sentence. These are matched in
lower case, a space after each word or comma, with `N` for any other name. Only a few words on each
side are looked at, so no pattern can take long.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from earmark.language.english.personal_names import OPERATOR, PersonalName, names_in
from earmark.language.tokens import TextToken


class Role(Enum):
    """Who bears the name."""

    SELF = auto()
    CALLED = auto()
    """Someone who is called from a queue, and has seldom spoken yet."""
    NEXT = auto()
    PREVIOUS = auto()
    ADDRESSED = auto()
    """Whoever spoke last, or answers."""
    PRESENT = auto()
    """Someone who takes part, and is not the speaker."""
    ABSENT = auto()
    """Someone for whom the speaker stands in."""
    MENTIONED = auto()
    """Anyone but the speaker."""


@dataclass(frozen=True)
class Reference:
    """A name in a turn. `evidence` is the indexes of the tokens that show its role."""

    name: PersonalName
    role: Role
    weight: float
    evidence: range


class _Cue:
    """A role, and the patterns for the words just before and just after the name.

    `weight` is for a name that is plainly a person's, and `unfamiliar` for any other: `I'm Hindu`.
    """

    def __init__(
        self, role: Role, weight: float, unfamiliar: float, before: str, after: str = ""
    ) -> None:
        self.role, self.weight, self.unfamiliar = role, weight, unfamiliar
        self.before = re.compile(f"(?<![^ ])(?:{before})$")
        self.after = re.compile(after)


def _any(phrases: str) -> str:
    """A pattern for one of the phrases, which are divided by `|`."""
    return f"(?:(?:{phrases}) )"


def _gap(most: int) -> str:
    return f"(?:[^ ]+ ){{0,{most}}}?"


_COMMA = "(?:, )?"
_STOP = "(?:[,.?] |$)"
_HELLO = _any("hi|hello|hey|welcome(?: back)?|(?:good )?(?:morning|afternoon|evening)")
_ASIDE = _any(
    ",|and|so|but|well|yes|yeah|yep|no|okay|ok|oh|now|right|alright|sure|great|look|sorry|then|"
    "maybe|again|actually|you know|i mean|hi|hello|hey|good|morning|afternoon|evening|thanks|"
    "thank you|there|everyone|everybody|guys|all|perfect|please|absolutely"
)
_SENTENCE_OPENING = f"^{_ASIDE}{{0,6}}"
_OPENING = f"(?:^|, ){_ASIDE}{{0,6}}"
_JOB = _any(
    "ceo|cfo|coo|cto|president|officer|chair(?:man|woman)?|director|founder|treasurer|secretary|"
    "counsel|relations|[se]?vp|head|manager|(?:co-)?host|guest|colleague|speaker|professor|author"
)
# What may stand between a cue and its name: `our chief executive, `.
_DESCRIBED = f"(?:{_COMMA}|{_gap(6)}{_JOB}{_gap(8)}(?<! of )(?<! at )(?<! from )(?<! and ))"
_FROM = f"{_COMMA}(?:calling )?{_any('from|with|of|at')}"
_FROM_FIRM = f"{_FROM}(?:the )?N "

_I_AM = _any("i'm|i am")
_THIS_IS = f"{_any('this is|it.s|it is')}(?:actually )?"
_GREETED = f"{_HELLO}{_ASIDE}{{0,4}}(?:N {_COMMA})?"
_STANDS_IN = (
    f"(?:here )?{_COMMA}(?:i'm |just )?{_any('filling|sitting|standing|stepping|dialing|calling')}?"
    f"{_any('on|in')}(?:the line |the call )?{_any('for|behalf')}"
)
_ENDS_CLAUSE = f"(?=[,.] |$|{_any('and|here|again|speaking|i|just|so|thanks|thank')}|{_FROM})"
# `This is Ana, our new designer` presents someone else.
_IS_OWN = rf"(?!{_COMMA}{_any('our|my|who|whose|who.s')}|[,.] (?:he|she|his|her)\b){_ENDS_CLAUSE}"
_YOUR_HELPER = f"{_COMMA}(?:and )?(?:i'll be |i will be |i'm )?{_any('your|one of')}"

_THANKS = (
    f"{_any('thanks|thank you')}{_any('(?:so|very) much|a lot|again')}?"
    f"(?:{_COMMA}for {_gap(3)}{_any('that|this|questions?|introduction|me|us|coming|update')})?"
)
_PLEASED = f"(?:{_HELLO}|(?:meet|see|have) you {_any('too|again|here|back')}?|to the show )"
_AFTER_ADDRESS = f"(?={_STOP}|{_any('and|for|so|i|we|good|thanks|thank|how|this|it.s')})"
_NOT_IN_LIST = f"{_STOP}(?!N |and N |or N )"

_FLOOR = _any("call|conference|floor|program|meeting|discussion|presentation|mic|microphone|word")
_HAND_OVER = (
    f"{_any('turn|turning|hand|handing|pass|passing|give|toss|throw|transfer|leave|yield')}"
    f"(?:{_any('the|this|our|today.s')}{_gap(1)}{_FLOOR}|{_any('it|things|this|you')}?"
    f"{_any('over|back')}|(?<!give )it ){_any('over|back|on|off|now|,')}{{0,4}}"
    "(?:to |the )(?:the )?"  # `To` is often misheard as `the`.
)
_OVER_TO = f"{_OPENING}{_any('over|back')}{{1,2}}to |(?:over|back) to you {_COMMA}"
_GO_AHEAD = _any(
    "(?:please )?go ahead|please proceed|you may (?:begin|proceed)|your line(?:'s| is)|"
    "(?:please|you can|you may) (?:now )?(?:unmute|ask)|"
    "you have the floor|the floor is yours|over to you|take it away|you're up|your turn|please [.]"
)
_INTRODUCE = _any(
    "(?:to|me|i'll|now) (?:introduce|invite|welcome)|please welcome|"
    "(?:my|our|your) (?:guest|host)(?: [^ ]+){0,3} is|let's (?:start with|hear from)"
)
_ASKED = _any(
    "(?:do|did|would|can|could|will) you|why don't you|you (?:want|wanna)|(?:what|how) about you|"
    "anything|any thoughts|what do you|welcome"
)
_SPEAK = _any(
    "(?:now )?(?:provide|review|discuss|take|walk|cover|give|present|talk|speak|go|answer|add|"
    "comment|explain|start|handle|address|chime|jump|weigh)"
)
_LET = _any("i'll|i will|gonna|going to|maybe|like to") + _any("let|ask|have")
_RELATIVE = _any("son|daughter|wife|husband|partner|friend|brother|sister|colleague|boss|dog|cat")
_QUESTION = _any("questions?|caller") + _any(
    ",|today|is|it's|will|be|comes?|coming|in|queue|the|we have|going to|now"
) + "{0,6}"  # fmt: skip
_QUESTION_FROM = f"{_QUESTION}from {_COMMA}"
_NEXT_UP = _any(
    "(?:go|move)(?: on| next| now| first)? to|hear(?: next| now)? from|we have|let's try|"
    "next(?: up)?(?: ,)? is"
)

# The first that fits counts. Weights are on the scale of `transcript/name_clues.py`, where 2 is
# enough to name a speaker.
_CUES = (
    _Cue(Role.SELF, 5, 5, f"my name(?:'s| is) {_COMMA}|{_I_AM}your (?:co-)?host {_COMMA}"),
    _Cue(Role.SELF, 5, 5, f"{_THIS_IS}|{_I_AM}|you(?:'ve)? (?:got|have) |^|, ", _STANDS_IN),
    _Cue(Role.ABSENT, 0, 0, f"{_any('on|in|here|line|call')}for |behalf of "),
    _Cue(Role.PRESENT, 0, 0, f"N {_gap(8)}and this is |(?:if|thinks?|thought) {_I_AM}"),
    _Cue(Role.SELF, 4, 4, _I_AM, _YOUR_HELPER),
    _Cue(Role.SELF, 4, 3, f"{_OPENING}(?:this is |{_I_AM})", f"{_FROM_FIRM}|speaking "),
    _Cue(Role.SELF, 4, 2, f"{_GREETED}(?:this is |{_I_AM})", _IS_OWN),
    _Cue(Role.SELF, 4, 1.5, f"{_I_AM}|you can call me |and myself {_COMMA}", _ENDS_CLAUSE),
    _Cue(Role.SELF, 4, 1, f"{_OPENING}(?:N {_COMMA})?this is ", _IS_OWN),
    _Cue(Role.SELF, 3, 1, f"(?:{_GREETED}|^{_ASIDE}{{0,4}}N , ){_THIS_IS}", _IS_OWN),
    _Cue(Role.SELF, 3, 1, f"{_OPENING}{_THIS_IS}", f"(?:here|again) {_ENDS_CLAUSE}|{_FROM_FIRM}"),
    _Cue(Role.SELF, 3, 1, _OPENING, f"{_any('here|speaking')}(?:[,.] |$|{_FROM_FIRM})"),
    _Cue(Role.CALLED, 4, 4, f"{_QUESTION}{_gap(1)}(?:the |a )?line (?:of |from )?{_COMMA}"),
    _Cue(Role.CALLED, 4, 4, f"{_QUESTION}{_gap(1)}(?<!for )(?<!to )(?<!on )", f"{_FROM}|, N "),
    _Cue(Role.CALLED, 3, 1.5, _QUESTION_FROM),
    _Cue(Role.NEXT, 3, 2, f"{_HAND_OVER}{_DESCRIBED}", "(?!in |next |by |when |once )"),
    _Cue(Role.CALLED, 4, 3, "", f"{_FROM}{_gap(5)}[,.] {_GO_AHEAD}"),
    _Cue(Role.CALLED, 3, 1.5, f"{_NEXT_UP}{_COMMA}", _FROM_FIRM),
    _Cue(Role.CALLED, 3, 2, f"(?:^|, |and )from {_gap(5)}we {_COMMA}have "),
    _Cue(Role.NEXT, 3, 1, f"(?:{_OVER_TO}){_DESCRIBED}"),
    _Cue(Role.NEXT, 3, 1.5, _OPENING, f"(?:[,.] )?{_GO_AHEAD}"),
    _Cue(Role.NEXT, 3, 1.5, f"{_GO_AHEAD}{_COMMA}", _STOP),
    _Cue(Role.PREVIOUS, 2, 2, f"{_THANKS}{_COMMA}", f"(?!(?:, )?and N |, N ){_AFTER_ADDRESS}"),
    _Cue(Role.PREVIOUS, 2, 1, _SENTENCE_OPENING, f", {_THANKS}"),
    _Cue(Role.NEXT, 2.5, 1, f"{_INTRODUCE}{_DESCRIBED}", "(?!(?:, )?and N |, N |to )"),
    _Cue(Role.NEXT, 2, 1, _LET, f"{_COMMA}(?:to |maybe )?{_SPEAK}"),
    _Cue(Role.NEXT, 2, 1, _OPENING, f"{_COMMA}{_ASKED}"),
    _Cue(Role.NEXT, 1.5, 0.5, _OPENING, ", please [a-z]"),  # The request may not be to speak.
    _Cue(Role.MENTIONED, 0, 0, f"{_RELATIVE}, |(?:my|his|her) [^ ]+ , ", _STOP),
    _Cue(Role.NEXT, 2, 1, f"(?:you|your) {_gap(4)}(?<!N ), ", r"\? "),
    _Cue(Role.NEXT, 2, 0.5, f"^(?:so |and )?{_COMMA}", r"\? "),
    _Cue(Role.NEXT, 1.5, 0.5, "", f"{_any('will|can|is going to')}{_SPEAK}"),
    _Cue(Role.ADDRESSED, 2, 1.5, f"{_PLEASED}{_COMMA}", f"(?!and N |, N ){_AFTER_ADDRESS}"),
    _Cue(Role.NEXT, 1.5, 0.5, "^", r"\. |$"),
    _Cue(Role.NEXT, 2, 1, f"joined {_gap(1)}by {_DESCRIBED}", f"(?!{_gap(10)}and {_gap(5)}N )"),
    _Cue(Role.ADDRESSED, 1, 0.5, f"{_SENTENCE_OPENING}|, {_ASIDE}{{1,4}}", _NOT_IN_LIST),
)
# Too faint to be tried before the roll call, in which names are set off by commas too.
_SET_OFF = _Cue(Role.ADDRESSED, 0.5, 0.25, "(?<!N ), ", _NOT_IN_LIST)
_ROLL_CALL = re.compile(
    r"\b(?:join(?:ed|ing)|with (?:me|us)|on (?:the|this|today's) (?:\S+ )?(?:call|line|panel|show)|"
    r"we have|participa\w+|present\w*|speakers|guests?|hear from|today (?:are|is|will be)) "
)
_ON_ROLL = (
    _Cue(Role.PRESENT, 0, 0, f"^|{_JOB}|{_any(',|and|are|is|be|by|have|from|as')}"),
    _Cue(Role.PRESENT, 0, 0, "", f"{_gap(4)}{_JOB}"),
)
_ASKS_NAME = re.compile(
    r"\b(?:(?:what's|what is|have|get|take|confirm|state|me) your (?:full |first )?name"
    r"|who am i (?:speaking|talking) (?:to|with)|who's (?:calling|speaking))\b"
)
_ANSWER = _Cue(Role.SELF, 4, 3, f"{_SENTENCE_OPENING}(?:{_THIS_IS}|{_I_AM})?", _ENDS_CLAUSE)
_REPORTED = re.compile(
    r"(?<!as i )(?<!as we )(?<!as you )(?<!that )(?<!to )\b"
    + _any(r"said|says?|saying|told \w+|tells? (?:him|her|them)|wrote|writes|goes ,|was like ,")
)
_GREETING = re.compile(r"\b(?:hi|hello|everyone|good (?:morning|afternoon|evening))$")
_IN_PASSING, _DOUBTFUL = 2.0, 1.0  # A doubtful name that is said in passing weighs only this.
_WORDS_BEFORE, _WORDS_AFTER = 24, 16
_LONGEST_QUOTATION = 60  # Words. A quotation mark that is never closed must not hide the rest.

# What a conference call's operator says, and how surely each marks one.
_OPERATOR_PHRASES = {
    re.compile(pattern): weight
    for pattern, weight in {
        r"(?:be|am|i'm) (?:your|the) (?:\w+ ){0,2}(?:operator|coordinator|facilitator)": 8.0,
        r"(?:press|pressing|dial) (?:the )?(?:star|\*|pound)|(?:telephone|phone) keypad": 2.0,
        r"listen.only|placed on mute": 1.5,
        r"your line(?:'s| is) (?:now )?(?:open|live|unmuted)": 2.0,
        r"you may (?:now |all )?disconnect": 2.0,
        r"(?:call|conference) is being recorded|for standing by": 0.5,
        r"(?:next|first) question (?:today )?(?:comes|is|will come) (?:coming )?from": 1.5,
        r"please (?:go ahead|proceed)|you may begin": 0.5,
        r"open the (?:call|lines?|floor) (?:up )?for questions|question.and.answer session": 0.5,
    }.items()
}
_UNHEARD = re.compile(
    r"\b(?:you(?:'re| are| might be| may be) (?:still )?(?:on mute|muted)|are you (?:there|on mute)"
    r"|(?:can't|cannot) hear (?:you|him|her)|we (?:\w+ ){0,2}lost (?:you|him|her))\b"
)


def references(tokens: Sequence[TextToken], previous: Sequence[TextToken]) -> Iterator[Reference]:
    """Each name in one turn's fluent tokens, with its role. Quotations are passed over.

    `previous` is the turn before, which may have asked for the speaker's name.
    """
    names = list(names_in(tokens))
    words = [token.word for token in tokens]
    marks = [_mark(token) for token in tokens]
    for index in range(1, len(tokens)):
        # `Hello. This is Ana.` is read as one sentence, and a firm counts as a name.
        if marks[index - 1] == ". " and _GREETING.search(
            " ".join(words[max(0, index - 2) : index])
        ):
            marks[index - 1] = ", "
        if words[index - 1] in ("from", "with", "of", "at") and tokens[index].core[0].isupper():
            words[index] = "N"
    for span, _ in names:  # Each name becomes one word.
        for index in span[:-1]:
            words[index] = marks[index] = ""
        words[span[-1]] = "N"
    pieces = [f"{word} {mark}".lstrip() for word, mark in zip(words, marks, strict=True)]
    quoted = _quoted(tokens)
    is_asked = bool(_ASKS_NAME.search(_text(previous[-_WORDS_AFTER:])))
    roll_ends = -1  # A roll call goes on for as long as its names follow each other closely.
    for span, name in names:
        earliest = max(0, span.start - _WORDS_BEFORE)
        first = span.start
        while first > earliest and marks[first - 1] in ("", ", "):
            first -= 1
        before = "".join(pieces[first : span.start])
        after = marks[span[-1]] + "".join(pieces[span.stop : span.stop + _WORDS_AFTER])
        is_roll = name.is_full and (span.start < roll_ends or bool(_ROLL_CALL.search(before)))
        if span.start not in quoted:
            cues = (*_CUES, *_ON_ROLL, _SET_OFF) if is_roll else (*_CUES, _SET_OFF)
            is_answer = is_asked and span == names[0][0] and span.start < _WORDS_AFTER
            found = _reference(name, span, before, after, (_ANSWER, *cues) if is_answer else cues)
            roll_ends = span.stop + _WORDS_AFTER if found.role == Role.PRESENT else roll_ends
            yield found


def operator_phrases(tokens: Sequence[TextToken]) -> Iterator[tuple[str, Reference]]:
    """An operator's stock phrases in a turn, each with a key that is the same for its kind."""
    text = _text(tokens)
    for pattern, weight in _OPERATOR_PHRASES.items():
        if found := pattern.search(text):
            evidence = range(text.count(" ", 0, found.start()), text.count(" ", 0, found.end()) + 1)
            yield pattern.pattern, Reference(OPERATOR, Role.SELF, weight, evidence)


def misses_someone(tokens: Sequence[TextToken]) -> bool:
    """Whether the turn says that someone cannot be heard."""
    return bool(_UNHEARD.search(_text(tokens)))


def _text(tokens: Sequence[TextToken]) -> str:
    return " ".join(token.word for token in tokens)


def _reference(
    name: PersonalName, span: range, before: str, after: str, cues: Sequence[_Cue]
) -> Reference:
    owner = re.sub("['’]s$", "", str(name))
    if owner != str(name) or _REPORTED.search(before):
        return Reference(PersonalName.of(owner), Role.MENTIONED, 0, span)
    for cue in cues:
        if (following := cue.after.match(after)) and (leading := cue.before.search(before)):
            weight = cue.weight if name.is_familiar or name == OPERATOR else cue.unfamiliar
            if name.is_doubtful and name != OPERATOR and weight <= _IN_PASSING:
                weight = min(weight, _DOUBTFUL)
            first, stop = span.start - _count(leading[0]), span.stop + _count(following[0])
            return Reference(name, cue.role, weight, range(first, stop))
    return Reference(name, Role.MENTIONED, 0, span)


def _count(matched: str) -> int:
    return sum(word not in ",.?" for word in matched.split())


def _mark(token: TextToken) -> str:
    if "?" in token.trail:
        return "? "
    if token.has_full_stop:
        return ". "
    return ", " if token.trail.strip("\"'”’") else ""


def _quoted(tokens: Sequence[TextToken]) -> set[int]:
    inside, left = set(), 0
    for index, token in enumerate(tokens):
        if token.lead.strip("(["):
            left = _LONGEST_QUOTATION
        if left > 0:
            inside.add(index)
        left = 0 if re.search("[\"'”’»]", token.trail) else left - 1
    return inside
