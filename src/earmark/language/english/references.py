"""The English phrases that show whose name is being said: `this is Ana`, `over to Ben`.

A name's cue is found from the words before and after it in its sentence. These are matched in
lower case, a space after each word or comma, with `N` for any other name. Only a few words on each
side are looked at, so no pattern can take long.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from earmark.language.english.personal_names import OPERATOR, PersonalName, names_in
from earmark.language.fillers import is_filler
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
    """`weight` is for a name that is plainly a person's, and `unfamiliar` for any other."""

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
_STOP = r"(?:[,.?] |$)"
_HELLO = _any("hi|hello|hey|welcome(?: back)?|(?:good )?(?:morning|afternoon|evening)")
_ASIDE = _any(
    ",|and|so|but|well|yes|yeah|yep|no|okay|ok|oh|now|right|all right|alright|sure|great|look|"
    "sorry|then|maybe|again|actually|you know|i mean|hi|hello|hey|good|morning|afternoon|evening|"
    "thanks|thank you|there|everyone|everybody|guys|all|perfect|please|absolutely"
)
_OPENING = f"(?:^|, ){_ASIDE}{{0,6}}"
_JOB = _any(
    "ceo|cfo|coo|cto|president|officer|chair(?:man|woman)?|director|founder|treasurer|secretary|"
    "counsel|relations|vp|head|manager|host|co-host|guest|colleague|speaker|professor|author"
)
# What may stand between a cue and its name: `our chief executive, `.
_DESCRIBED = f"(?:{_COMMA}|{_gap(6)}{_JOB}{_gap(8)}(?<! of )(?<! at )(?<! from )(?<! and ))"
_STANDS_IN = _any(
    f"(?:here )?{_COMMA}(?:(?:i'm |just )?(?:filling|sitting|standing|stepping|dialing|calling) )?"
    "(?:on|in)(?: the line| the call)? (?:for|behalf)"
)
_FROM_FIRM = f"{_COMMA}(?:calling )?{_any('from|with|of|at')}"
_I_AM = _any("i'm|i am")
_THIS_IS = _any("this is|it's|it is")
# `This is Ana, our new designer` presents someone else, and `this is Ana?` asks.
_NOT_ANOTHER = rf"(?!\? |{_COMMA}(?:our|my|who|whose|who's|right \?) |[,.] (?:he|she|his|her)\b)"
_ENDS_CLAUSE = f"(?={_STOP}|{_any('and|here|again|speaking|i|just|so|thanks|thank')}|{_FROM_FIRM})"
_THANKS = _any(
    "(?:thanks|thank you)(?: (?:so|very) much| a lot| again)?"
    f"(?: {_COMMA}for {_gap(3)}(?:that|this|questions?|introduction|intro|me|us|coming|update))?"
)
_HAND_OVER = (
    _any("turn|turning|hand|handing|pass|passing|give|toss|throw|kick|send|transfer|leave|yield")
    + _any("it|things|this|you|over|back|(?:the|this|our|today's) (?:[^ ]+ )?(?:call|conference|"
           "floor|program|meeting|discussion|presentation|mic|microphone|word|time|line)")
    + f"{_any('over|back|on|off|now|,')}{{0,4}}(?:to |the )(?:the )?"
    + f"|{_OPENING}{_any('over|back')}{{1,2}}to (?:you )?|(?:over|back) to you "
)  # fmt: skip
_QUESTION_FROM = (
    f"{_any('questions?|caller|one')}"
    f"{_any(',|today|is|will|be|comes?|coming|in|queue|the|we have|going to|for|now')}{{0,6}}"
    f"{_any('from|by')}(?:{_gap(2)}line (?:of |from )?)?{_COMMA}"
    f"|(?:the|from) line of {_COMMA}"
)
_GO_AHEAD = _any(
    "(?:please )?go ahead|please proceed|you may (?:begin|proceed)|your line(?:'s| is)|"
    "(?:you have )?the floor|over to you|take it away|you're up|your turn|please [.]"
)

# The first that fits counts. Weights are on the scale of `transcript/introductions.py`, where 2 is
# enough to name a speaker.
_CUES = (
    _Cue(Role.SELF, 5, 5, f"my name(?:'s| is) {_COMMA}|{_I_AM}your (?:co-)?host {_COMMA}"),
    _Cue(Role.SELF, 5, 5, f"{_THIS_IS}(?:actually )?|{_I_AM}|{_OPENING}", _STANDS_IN),
    _Cue(Role.SELF, 4, 4, f"you(?:'ve)? (?:got|have) ", _STANDS_IN),
    _Cue(Role.PRESENT, 0, 0, f"(?:N {_gap(8)}and |and N {_gap(4)})this is |(?:if|think) {_I_AM}"),
    _Cue(Role.SELF, 4, 4, _I_AM, f"{_COMMA}(?:and )?(?:i'll be |i will be |i'm )?(?:your|one of) "),
    _Cue(Role.SELF, 4, 3, f"{_HELLO}{_ASIDE}{{0,4}}(?:N , )?(?:this is |{_I_AM})", _NOT_ANOTHER + _ENDS_CLAUSE),
    _Cue(Role.SELF, 4, 3, f"{_OPENING}(?:this is |{_I_AM})", f"{_FROM_FIRM}N |speaking |again "),
    _Cue(Role.SELF, 4, 1.5, f"{_I_AM}|you can call me |(?:and|,) myself {_COMMA}", rf"(?!\? ){_ENDS_CLAUSE}"),
    _Cue(Role.SELF, 4, 1, f"{_OPENING}(?:N {_COMMA})?this is ", _NOT_ANOTHER + _ENDS_CLAUSE),
    _Cue(Role.SELF, 3, 1, f"(?:{_HELLO}|N ){_ASIDE}{{0,4}}it's ", _NOT_ANOTHER + _ENDS_CLAUSE),
    _Cue(Role.SELF, 3, 1, f"{_OPENING}it's ", f"here |again |{_FROM_FIRM}N "),
    _Cue(Role.SELF, 3, 1, _OPENING, f"(?:here|speaking) (?:[,.] |$|(?:from|with) N )"),
    _Cue(Role.CALLED, 4, 4, _QUESTION_FROM, f"{_FROM_FIRM}|, N "),
    _Cue(Role.CALLED, 4, 3, f"line of {_COMMA}"),
    _Cue(Role.CALLED, 4, 1.5, _QUESTION_FROM),
    _Cue(Role.NEXT, 3, 1.5, f"(?:{_HAND_OVER}){_DESCRIBED}"),
    _Cue(Role.CALLED, 3, 1.5, f"(?:(?:go|move|turn)(?: on)?(?: next| now| first)? to|hear(?: next| now)? from|next(?: up)? (?:, )?(?:is|we have)|we have|let's try) {_COMMA}", f"{_FROM_FIRM}N "),
    _Cue(Role.CALLED, 3, 1.5, f"(?:from|with) {_gap(5)}(?:we have|is) |next (?:question|caller|up) (?:is |, )", _STOP),
    _Cue(Role.NEXT, 3, 1.5, _OPENING, f"(?:[,.] )?{_GO_AHEAD}"),
    _Cue(Role.NEXT, 3, 1.5, f"(?:go ahead|take it away|the floor is yours) {_COMMA}", _STOP),
    _Cue(Role.PREVIOUS, 2, 2, f"{_THANKS}{_COMMA}", f"{_STOP}|{_any('and|for|so|i|we|good')}"),
    _Cue(Role.PREVIOUS, 2, 1, _OPENING, f", {_THANKS}"),
    _Cue(Role.NEXT, 2.5, 1, f"(?:introduce|invite|please welcome|to welcome|my guest(?: today)? is|guest today is|let's (?:start with|hear from)) {_DESCRIBED}"),
    _Cue(Role.NEXT, 2, 1, f"(?:i'll|i will|i'm gonna|going to|maybe|i'd like to|and|me) (?:let|ask|have) "),
    _Cue(Role.NEXT, 2, 1, _OPENING, f"{_COMMA}(?:(?:do|did|would|can|could|will) you|why don't you|you (?:want|wanna)|(?:what|how) about you|anything|any thoughts|what do you|welcome) "),
    _Cue(Role.NEXT, 2, 1, f"(?:you|you think|your {_gap(2)}), ", r"\? "),
    _Cue(Role.NEXT, 2, 0.5, "^(?:so |and )?" + _COMMA, r"\? "),
    _Cue(Role.NEXT, 1.5, 0.5, "", f"(?:will|can|is going to) (?:now )?{_any('provide|review|discuss|take|walk|cover|give|present|talk|go|answer|add|comment')}"),
    _Cue(Role.ADDRESSED, 2, 1.5, f"(?:{_HELLO}|(?:meet|see|have) you (?:too |again |here )?|welcome to the (?:show|podcast|program) ){_COMMA}", f"{_STOP}|{_any('and|good|thanks|thank|how|i|this|it.s')}"),
    _Cue(Role.NEXT, 1.5, 0.5, "^", r"\. |$"),
    _Cue(Role.NEXT, 2, 1, f"joined (?:today |now )?by {_DESCRIBED}", f"(?!{_gap(10)}and {_gap(5)}N )"),
    _Cue(Role.ADDRESSED, 1, 0.5, f"^{_ASIDE}{{0,6}}|, {_ASIDE}{{1,4}}", f"{_STOP}(?!N |and N )"),
    _Cue(Role.PRESENT, 0, 0, f"(?:{_JOB}|joined by |joining {_gap(4)}|with (?:me|us) {_gap(4)}|on the (?:call|line) {_gap(4)}|we have ){_COMMA}"),
    _Cue(Role.PRESENT, 0, 0, "", f"(?:[,.] )?{_gap(5)}{_JOB}"),
    _Cue(Role.ADDRESSED, 0.5, 0.25, "(?<!N ), ", f"{_STOP}(?!N |and N )"),
)  # fmt: skip
_REPORTED = re.compile(
    r"(?<!as i )(?<!as we )(?<!as you )(?<!that )(?<!to )"
    r"\b(?:said|says?|saying|told \w+|tells? (?:him|her|them)|wrote|writes|goes ,|(?:was|'s) like ,) "
)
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
    }.items()
}
_UNHEARD = re.compile(
    r"\b(?:you(?:'re| are| might be| may be) (?:still )?(?:on mute|muted)|are you (?:there|on mute)"
    r"|(?:can't|cannot) hear (?:you|him|her)|we (?:\w+ ){0,2}lost (?:you|him|her))\b"
)


def fluent(tokens: Sequence[TextToken]) -> list[TextToken]:
    """The tokens without fillers, cut-off words and words said twice."""
    kept: list[TextToken] = []
    for token in tokens:
        is_repeat = kept and kept[-1].word == token.word and not kept[-1].has_full_stop
        if is_repeat:
            kept[-1] = replace(kept[-1], trail=token.trail, stop=token.stop)
        elif token.core and not is_filler(token.core, "en") and not token.core.endswith("-"):
            kept.append(token)
        elif kept and token.trail.strip(",") and not kept[-1].has_full_stop:
            kept[-1] = replace(kept[-1], trail=token.trail)
    return kept


def references(tokens: Sequence[TextToken]) -> Iterator[Reference]:
    """Each name in one turn's fluent tokens, with its role. Quotations are passed over."""
    names = list(names_in(tokens))
    words = [token.word for token in tokens]
    marks = [_mark(token) for token in tokens]
    for span, _ in names:
        for index in span[:-1]:
            words[index] = marks[index] = ""
        words[span[-1]] = "N"
    pieces = [f"{word} {mark}".lstrip() for word, mark in zip(words, marks, strict=True)]
    quoted = _quoted(tokens)
    for span, name in names:
        first = span.start
        while first > max(0, span.start - _WORDS_BEFORE) and marks[first - 1] in ("", ", "):
            first -= 1
        before = "".join(pieces[first : span.start])
        after = marks[span[-1]] + "".join(pieces[span.stop : span.stop + _WORDS_AFTER])
        if span.start in quoted:
            continue
        yield _reference(name, span, before, after)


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


def _reference(name: PersonalName, span: range, before: str, after: str) -> Reference:
    owner = re.sub("['’]s$", "", str(name))
    if owner != str(name) or _REPORTED.search(before):
        return Reference(PersonalName.of(owner), Role.MENTIONED, 0, span)
    for cue in _CUES:
        if (following := cue.after.match(after)) and (leading := cue.before.search(before)):
            weight = cue.weight if name.is_familiar or name == OPERATOR else cue.unfamiliar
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
