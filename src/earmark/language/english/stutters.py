"""Dropping words that were said twice by accident.

Only repeats that hold a small word or a verb are dropped. Others are mostly meant: `very, very`,
`bye bye`, `five five`, `Walla Walla`. A repeat also stays if its first half could be a letter or a
numeral, or could end a clause.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from operator import attrgetter

from earmark.language.english import cues
from earmark.language.english import function_words as small
from earmark.language.english.names import is_unlike_english
from earmark.language.english.numbers import is_numeric
from earmark.language.frequencies import zipf
from earmark.language.tokens import TextToken, opens_sentence, word_before

_LONGEST_REPEAT = 5
_LONGEST_CLAUSE = 6  # Words from `what` to `is` in `what the problem really is is`.
_COMMON_ZIPF = 4.7  # Just under `yesterday`, so that `yesterday I, I went` is a stutter.
BREAKS = ("", ",", "...", "…", "—", "–")
_MEANT_TWICE = frozenset("had very do there not".split())
# Small words outside `FUNCTION_WORDS` that nobody doubles for emphasis.
_NEVER_TWICE = frozenset(
    "some another any each both just also then maybe perhaps probably across towards toward "
    "against among including until since after before his all other even per through".split()
)
_ALSO_NOUNS_OR_VERBS = frozenset("will can may might must have has does did".split())
_CLAUSE_MARKERS = small.SUBORDINATORS | small.QUESTION_WORDS
# A clause may end in the pronoun after these: `better than I`, `when I say we`.
_BEFORE_LAST_PRONOUN = ("than", "as", "say", "nor", "not", "only")
_REPORTING = frozenset("said says know knows knew".split())  # `He said he said nothing`
_PARTICLES = ("in", "on", "over", "by")
# The first `in` of `log in in the morning` belongs to the verb.
_PHRASAL_VERBS = cues.inflected(
    "log sign check come came go went gone get got move take took bring brought put turn kick join "
    "fill set step walk call dial tune plug lock cash hand give gave carry hold held keep kept "
    "stop drop pass work opt weigh phase switch roll chip cut break broke let live stay sleep "
    "settle fit trade chime zoom catch caught hang try pull send sent fly flew run ran leave left"
)
_BEFORE_LAST_PREPOSITION = cues.inflected(
    "look talk speak spoke listen refer ask pay paid deal think thought hear heard care agree "
    "account proud aware afraid sure rid made consist wait hope apply vote rely depend belong "
    "believe invest operate compete focus stand interest involve work over up away forward"
)


def without_stutters(tokens: Sequence[TextToken]) -> list[TextToken]:
    """`tokens` are one speaker's. The last attempt stays, since the sentence goes on from it."""
    kept: list[TextToken] = []
    runs = [list(run) for _, run in groupby(tokens, attrgetter("word"))]
    for run, later in pairwise([*runs, [TextToken.of("")]]):
        for token in run:
            kept.append(_undoubled(token))
            while repeat := _stutter(kept, later[0]):
                first = resumed(kept, repeat.start, repeat.again[0])
                kept[repeat.start : repeat.restart + 1] = [first]
    return kept


def resumed(tokens: Sequence[TextToken], start: int, new: TextToken) -> TextToken:
    """The first token of a second attempt, with the case and opening marks of that at `start`."""
    old = tokens[start]
    if old.core[0].isupper() and (not _is_i(old) or opens_sentence(tokens, start)):
        new = new.capitalized()
    elif old.word == new.word and not new.is_fixed:
        new = replace(new, core=old.core)
    return replace(new, lead=old.lead, follows_gap=old.follows_gap)


def may_stand_alone(kept: Sequence[TextToken], following: TextToken) -> bool:
    """Whether a last word that seems to leave its phrase open ends it: `plan A`, `you and I`."""
    tokens = [*kept[-_LONGEST_CLAUSE:-1], replace(kept[-1], trail=","), following]
    repeat = _Repeat(tokens, len(tokens) - 2, len(tokens) - 1, following)
    return _is_name_or_letter(repeat) or _ends_clause(repeat, kept[-1].word)


def _undoubled(token: TextToken) -> TextToken:
    """The token with a hyphenated repeat, such as `I-I` or `the-the`, said once."""
    first, *others = token.word.split("-")
    if token.is_fixed or set(others) != {first} or first not in small.OPEN_WORDS - {"a", "very"}:
        return token
    return replace(token, core=token.core[: len(first)])


@dataclass(frozen=True)
class _Repeat:
    """The last tokens of a text: a first attempt from `start`, and a second from `restart`."""

    tokens: Sequence[TextToken]
    start: int
    restart: int
    following: TextToken
    """The next word that is not yet another repeat."""

    @property
    def said(self) -> Sequence[TextToken]:
        return self.tokens[self.start : self.restart]

    @property
    def again(self) -> Sequence[TextToken]:
        return self.tokens[self.restart :]

    @property
    def opens(self) -> bool:
        return opens_sentence(self.tokens, self.start)

    @property
    def has_comma(self) -> bool:
        return bool(self.said[-1].trail)

    @property
    def is_interrupted(self) -> bool:
        return self.has_comma or bool(self.again[0].follows_gap)

    @property
    def earlier(self) -> list[str]:
        """The words before it, back to a mark, the nearest first."""
        return [word for n in range(1, _LONGEST_CLAUSE + 1) if (word := self.before(n))]

    def before(self, distance: int = 1) -> str:
        return word_before(self.tokens, self.start, distance)


def _stutter(tokens: Sequence[TextToken], following: TextToken) -> _Repeat | None:
    """The stutter that the tokens end in, if they do."""
    for length in range(1, min(_LONGEST_REPEAT, len(tokens) // 2) + 1):
        start, restart = len(tokens) - 2 * length, len(tokens) - length
        if tokens[start].core and tokens[start].word[:1] == tokens[restart].word[:1]:
            repeat = _Repeat(tokens, start, restart, following)
            if _is_unbroken(repeat) and _is_accident(repeat):
                return repeat
    return None


def _is_unbroken(repeat: _Repeat) -> bool:
    """Whether no punctuation lies within the repeat, except a pause between its attempts."""
    said, again = repeat.said, repeat.again
    if any(t.is_fixed for t in said) or any(t.lead for t in [*said[1:], *again]):
        return False
    return said[-1].trail in BREAKS and not any(t.trail for t in [*said[:-1], *again[:-1]])


def _is_accident(repeat: _Repeat) -> bool:
    """Whether a repeat of whole words is a stutter."""
    words = [token.word for token in repeat.said]
    if any(map(is_numeric, words[2:] if words[:2] == ["one", "of"] else words)):
        return False
    if not _are_alike(repeat) or _is_name_or_letter(repeat):
        return False
    if repeat.again[-1].has_full_stop and words[-1] not in small.OPEN_WORDS:
        return False  # `I know, I know.`
    return _is_stray_word(repeat, words[0]) if len(words) == 1 else _is_false_start(repeat, words)


def _are_alike(repeat: _Repeat) -> bool:
    """Whether the attempts are the same words. `we, we're` counts, and `the The Times` not."""
    first, second = repeat.said[0].word, repeat.again[0].word
    if len(repeat.said) == 1 and second in small.CONTRACTIONS and second.startswith(f"{first}'"):
        return first in small.SUBJECTS or repeat.before() in ("", *small.JOINERS)
    return all(
        a.word == b.word and (b.core in (a.core, b.core.lower()) or b.word in small.PERSONS)
        for a, b in zip(repeat.said, repeat.again, strict=True)
    )


def _is_name_or_letter(repeat: _Repeat) -> bool:
    """Whether it is a name, a letter or a numeral: `A A Milne`, `H A W A I I`, `War I, I think`."""
    first, tokens = repeat.said[0], repeat.tokens
    if first.core[0].isupper() and not _is_i(first):
        is_marked = first.core.isupper() and (len(first.core) > 1 or repeat.has_comma)
        if is_marked or not repeat.opens or repeat.again[0].core[0].isupper():
            return True
    if not all(map(_is_letter, repeat.said)):
        return False
    before, following = repeat.before(), repeat.following
    is_spelt = _is_letter(following) or (not repeat.opens and _is_letter(tokens[repeat.start - 1]))
    is_named = before in ("an", "capital") or following.word == "as"  # `I, I as in India`
    if is_spelt or is_named or len(repeat.said) > 1 or repeat.again[0].has_full_stop:
        return True
    return cues.follows_label(tokens, repeat.start) or (_is_i(first) and _takes_numeral(before))


def _takes_numeral(word: str) -> bool:
    """Whether it may be a name or a term of art: `Charles I`, `troponin I`."""
    if not word.isalpha() or word.endswith("ly") or word in small.FUNCTION_WORDS | small.ASIDES:
        return False
    return zipf(word, "en") < _COMMON_ZIPF or is_unlike_english(word)


def _is_stray_word(repeat: _Repeat, word: str) -> bool:
    """Whether one repeated word is a stutter, and not grammar as in `had had`."""
    before, following = repeat.before(), repeat.following.word
    opens_clause = not before or before in small.JOINERS
    if word in _NEVER_TWICE:  # `I want some, some are good`
        is_inside = following and not repeat.again[0].trail
        return bool(is_inside) and (opens_clause or not repeat.has_comma)
    if word in _MEANT_TWICE:
        return False
    if word not in small.FUNCTION_WORDS:
        # `we're seeing seeing a rise`, but not `we're building building sites`
        is_verb = word.endswith("ing") and before in small.CONTRACTIONS | {"am", "are", "were"}
        has_object = following in small.DETERMINERS | small.PRONOUNS | _NEVER_TWICE | {"to"}
        return is_verb and has_object and not (repeat.has_comma or repeat.again[0].trail)
    if word in small.OPEN_WORDS:
        return not _ends_clause(repeat, word)
    if (word, following) in (("you", "know"), ("of", "course")) or _may_ask(repeat):
        return False
    if word == "so":  # `so, so good`, `if so, so be it`
        starts_clause = (
            following in small.ANY_SUBJECT | small.DETERMINERS and not repeat.again[0].trail
        )
        return opens_clause and starts_clause
    if opens_clause:  # `so that that works`
        return not (_ends_pair(repeat) or (word == "that" and before == "so" and repeat.before(2)))
    if word == "that":  # `I know that that is so`, `with that, that ends it`
        is_object = before in small.PREPOSITIONS or before in _REPORTING
        return repeat.is_interrupted and not (is_object or following in small.AUXILIARIES)
    if word in small.PREPOSITIONS:
        return not _may_be_stranded(repeat, word)
    if word in small.PRONOUNS:  # `I told you you could`
        return before in small.SUBORDINATORS | {"that", "think", "also"}
    if word not in small.AUXILIARIES:
        return not repeat.has_comma or before in small.FUNCTION_WORDS - {"not"}
    if before in small.SUBJECTS | {"it", "you"}:  # `the problems we have have been fixed`
        return repeat.before(2) in {"", "think", *small.JOINERS, *small.ASIDES}
    if word in _ALSO_NOUNS_OR_VERBS and (before in small.DETERMINERS or not repeat.is_interrupted):
        return False
    return not _may_end_clause(repeat)


def _ends_clause(repeat: _Repeat, word: str) -> bool:
    """Whether a word that seldom ends a clause may do so here: `so did we`, `oh my`."""
    before = repeat.before()
    if word not in small.SUBJECTS:
        return (before, word) in (("oh", "my"), ("either", "or"))
    is_echo = before in small.AUXILIARIES and repeat.before(2) in ("so", "as", "neither", "nor")
    return repeat.has_comma and (is_echo or before in _BEFORE_LAST_PRONOUN or _ends_pair(repeat))


def _may_ask(repeat: _Repeat) -> bool:
    """Whether the second attempt may open a question: `It is, is it?`"""
    asks = repeat.said[0].word in small.AUXILIARIES and repeat.has_comma and repeat.before()
    return bool(asks) and repeat.following.word in small.ANY_SUBJECT


def _is_false_start(repeat: _Repeat, words: list[str]) -> bool:
    """Whether several repeated words are a restart, and not grammar or emphasis."""
    first, last, before = words[0], words[-1], repeat.before()
    opens_clause, goes_on = not before or before in small.JOINERS, not repeat.again[-1].trail
    if before == last or first == "very":  # `more and more and more`
        return False
    if last in small.COORDINATORS:  # `on and on and on`
        return small.FUNCTION_WORDS.issuperset(words) and first not in _PARTICLES
    if last in small.OPEN_WORDS:
        return True
    if first in small.DETERMINERS:  # `a friend of a friend of mine`, `in the US, the US market`
        follows_verb = before in small.AUXILIARIES and not _may_end_clause(repeat)
        return goes_on and last not in small.PREPOSITIONS and (opens_clause or follows_verb)
    if last in small.PREPOSITIONS and repeat.is_interrupted and goes_on:
        return first in small.FUNCTION_WORDS or last not in _PARTICLES  # `hold on, hold on now`
    is_phrase = (
        first in small.PREPOSITIONS and goes_on and repeat.following.word not in small.ANY_SUBJECT
    )
    has_subject = first in small.PERSONS | small.PRONOUNS
    if not (is_phrase or has_subject or small.FUNCTION_WORDS.issuperset((first, last))):
        return False  # `don't cry, don't cry`
    if not repeat.has_comma and (last in _REPORTING or repeat.before(2) == "the"):
        return False  # `the things we do we do well`
    may_be_relative = has_subject and repeat.has_comma and before not in small.FUNCTION_WORDS
    return opens_clause or not (may_be_relative or _may_end_clause(repeat))


def _ends_pair(repeat: _Repeat) -> bool:
    """Whether the first attempt ends a pair: `you and I, I think`, `off and on on weekends`."""
    partner, word = repeat.before(2), repeat.said[0].word
    if repeat.before() not in ("and", "or") or not partner:
        return False
    if word == "i":
        is_name = repeat.tokens[repeat.start - 2].core[0].isupper()
        is_relative = repeat.before(3) in ("my", "our")
        return is_name or is_relative or partner in ("you", "he", "she")
    is_alike = partner in {*small.PREPOSITIONS, *small.PRONOUNS, "off", "out", "me"}
    return is_alike and word not in small.SUBJECTS


def _may_be_stranded(repeat: _Repeat, preposition: str) -> bool:
    """Whether the first may belong to a verb before it: `the man I spoke to to get it`."""
    earlier = repeat.earlier
    if preposition in _PARTICLES:
        is_adverb = earlier[0] in small.AUXILIARIES and not repeat.is_interrupted  # `I'll be in`
        if is_adverb or not _PHRASAL_VERBS.isdisjoint(earlier[:3]):
            return True
    # A subject straight after a noun starts a relative clause, and so may `that`.
    is_relative = not {"who", "what", "which", "that"}.isdisjoint(earlier[1:]) or any(
        word in {*small.PERSONS, "you"} and before not in small.FUNCTION_WORDS | small.ASIDES
        for word, before in pairwise(earlier)
    )
    is_passive = earlier[0].endswith("d") and repeat.before(2) in small.AUXILIARIES
    is_infinitive = repeat.before(2) == "to" and repeat.before(3).endswith("thing")
    has_object = is_relative or ((is_passive or is_infinitive) and not repeat.is_interrupted)
    return has_object and (earlier[0] in _BEFORE_LAST_PREPOSITION or earlier[0] in _PHRASAL_VERBS)


def _may_end_clause(repeat: _Repeat) -> bool:
    """Whether the first attempt may end a clause: `When we win, we win big`, `what it is is`."""
    return not _CLAUSE_MARKERS.isdisjoint(repeat.earlier)


def _is_i(token: TextToken) -> bool:
    return small.stem(token.word) == "i"


def _is_letter(token: TextToken) -> bool:
    return len(token.core) == 1 and token.core.isalpha()
