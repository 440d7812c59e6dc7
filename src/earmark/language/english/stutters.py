"""Dropping words that were said twice by accident.

Only repeats that begin with a function word are dropped. Others are mostly meant: `very, very`,
`bye bye`, `five five`, `Walla Walla`. A repeat also stays if its first half could be a letter or
a numeral, or could end a clause.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from operator import attrgetter

from earmark.language.english import cues
from earmark.language.english import function_words as small
from earmark.language.english.names import is_unlike_english
from earmark.language.english.numbers import is_number
from earmark.language.frequencies import zipf
from earmark.language.tokens import TextToken, opens_sentence, word_before

_LONGEST_REPEAT = 4
_LONGEST_CLAUSE = 6  # Words from `what` to `is` in `what the problem really is is`.
_COMMON_ZIPF = 4.7  # Just under `yesterday`, so that `yesterday I, I went` is a stutter.
_BREAKS = ("", ",", "...", "…", "—", "–")
_MEANT_TWICE = frozenset("that had very do so there not".split())
_ALSO_NOUNS = ("will", "can", "may", "might", "must")
_ALSO_VERBS = ("have", "has", "does", "did")
_PERSONS = small.SUBJECTS | small.CONTRACTIONS
_JOINERS = small.COORDINATORS | {"so"}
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
    "account proud aware afraid sure rid over up away it them him her me us you"
)


def without_stutters(tokens: Sequence[TextToken]) -> list[TextToken]:
    """`tokens` are one speaker's. The last attempt stays, since the sentence goes on from it."""
    kept: list[TextToken] = []
    runs = [list(run) for _, run in groupby(tokens, attrgetter("word"))]
    for run, later in pairwise([*runs, [TextToken.of("")]]):
        for token in run:
            kept.append(_undoubled(token))
            while repeat := _stutter(kept, later[0]):
                kept[repeat.start : repeat.restart + 1] = [repeat.mended()]
    return kept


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
    def earlier(self) -> list[str]:
        """The words before it, back to a mark, the nearest first."""
        return [word for n in range(1, _LONGEST_CLAUSE + 1) if (word := self.before(n))]

    def before(self, distance: int = 1) -> str:
        return word_before(self.tokens, self.start, distance)

    def mended(self) -> TextToken:
        """The first token of the second attempt, with the case and opening marks of the first."""
        old, new = self.said[0], self.again[0]
        if old.core[0].isupper() and (not _is_i(old) or self.opens):
            new = new.capitalized()
        elif old.word == new.word and not new.is_fixed:
            new = replace(new, core=old.core)
        return replace(new, lead=old.lead)


def _stutter(tokens: Sequence[TextToken], following: TextToken) -> _Repeat | None:
    """The stutter that the tokens end in, if they do."""
    for length in range(1, min(_LONGEST_REPEAT, len(tokens) // 2) + 1):
        start, restart = len(tokens) - 2 * length, len(tokens) - length
        if tokens[start].word[:1] == tokens[restart].word[:1]:
            repeat = _Repeat(tokens, start, restart, following)
            if _is_unbroken(repeat) and (_is_cut_off(repeat) or _is_accident(repeat)):
                return repeat
    return None


def _is_unbroken(repeat: _Repeat) -> bool:
    """Whether no punctuation lies within the repeat, except a pause between its attempts."""
    said, again = repeat.said, repeat.again
    if any(t.is_fixed for t in said) or any(t.lead for t in [*said[1:], *again]):
        return False
    return said[-1].trail in _BREAKS and not any(t.trail for t in [*said[:-1], *again[:-1]])


def _is_cut_off(repeat: _Repeat) -> bool:
    """Whether the first attempt is a broken-off word: `th- the`, but not `an A- average`."""
    part, whole = repeat.said[0], repeat.again[0]
    stem = part.word.rstrip("-")
    if len(repeat.said) > 1 or stem == part.word or not (stem.isalpha() and _is_plain(stem)):
        return False
    is_grade = part.core.isupper() and whole.core.islower() and not repeat.opens
    return whole.word.startswith(stem) and not is_grade


def _is_accident(repeat: _Repeat) -> bool:
    """Whether a repeat of whole words is a stutter."""
    words = [token.word for token in repeat.said]
    if words[0] not in small.FUNCTION_WORDS or not all(map(_is_plain, words)):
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
        return first in small.SUBJECTS or (first == "it" and repeat.opens)
    return all(
        a.word == b.word and (b.core in (a.core, b.core.lower()) or b.word in _PERSONS)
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
    before = repeat.before()
    if word in _MEANT_TWICE or (word in _ALSO_NOUNS and before not in small.SUBJECTS):
        return False
    if word in small.SUBJECTS:
        is_echo = before in small.AUXILIARIES and repeat.before(2) in ("so", "as", "neither", "nor")
        may_end = is_echo or before in _BEFORE_LAST_PRONOUN or _ends_pair(repeat)
        return not (repeat.has_comma and may_end)
    if word in small.OPEN_WORDS:
        return (before, word) not in (("oh", "my"), ("either", "or"))
    if (word, repeat.following.word) in (("you", "know"), ("of", "course")):
        return False
    if not before or before in _JOINERS:
        return not _ends_pair(repeat)
    if word in small.PREPOSITIONS:
        return not _may_be_stranded(repeat, word)
    if word in small.PRONOUNS:  # `I told you you could`
        return before in small.SUBORDINATORS | {"that", "think"}
    if word in small.AUXILIARIES and before in small.SUBJECTS | {"it", "you"}:
        # `the problems we have have been fixed`
        return not repeat.has_comma and repeat.before(2) in {"", "think", *_JOINERS, *small.ASIDES}
    return word not in _ALSO_VERBS and not _may_end_clause(repeat)


def _is_false_start(repeat: _Repeat, words: list[str]) -> bool:
    """Whether several repeated words are a restart, and not grammar or emphasis."""
    first, last, before = words[0], words[-1], repeat.before()
    if before == last or first == "very":  # `more and more and more`
        return False
    if last in small.COORDINATORS:  # `on and on and on`
        return small.FUNCTION_WORDS.issuperset(words) and first not in _PARTICLES
    if last in small.OPEN_WORDS:
        return True
    has_subject = first in _PERSONS or first in small.PRONOUNS
    if first in small.DETERMINERS or not (has_subject or last in small.FUNCTION_WORDS):
        return False  # `a friend of a friend of mine`, `don't cry, don't cry`
    if not repeat.has_comma and (last in _REPORTING or repeat.before(2) == "the"):
        return False  # `the things we do we do well`
    return not before or before in _JOINERS or not _may_end_clause(repeat)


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
    if earlier[0] in _BEFORE_LAST_PREPOSITION:
        return True
    if preposition == "of":
        return earlier[0] in ("made", "consists") or "what" in earlier[:4]
    if preposition in _PARTICLES and (
        earlier[0] in small.AUXILIARIES or not _PHRASAL_VERBS.isdisjoint(earlier[:3])
    ):
        return True
    # A subject straight after a noun starts a relative clause.
    is_relative = any(
        word in (*small.SUBJECTS, "you") and before not in small.FUNCTION_WORDS | small.ASIDES
        for word, before in pairwise(earlier)
    )
    has_object = not {"who", "what", "which", "that"}.isdisjoint(earlier[1:])
    return repeat.has_comma or is_relative or has_object


def _may_end_clause(repeat: _Repeat) -> bool:
    """Whether the first attempt may end a clause: `When we win, we win big`, `what it is is`."""
    earlier = repeat.tokens[max(0, repeat.start - _LONGEST_CLAUSE) : repeat.start]
    return repeat.has_comma or any(token.word in _CLAUSE_MARKERS for token in earlier)


def _is_i(token: TextToken) -> bool:
    return token.word.partition("'")[0] == "i"


def _is_letter(token: TextToken) -> bool:
    return len(token.core) == 1 and token.core.isalpha()


def _is_plain(word: str) -> bool:
    """Whether it is no part of a number."""
    return not any(is_number(part) or part[:1].isdigit() for part in word.lstrip("$€£").split("-"))
