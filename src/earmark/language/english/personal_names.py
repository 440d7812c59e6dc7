"""A person's name: finding it in speech, and telling whether two spellings are one name."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from rapidfuzz.distance import Indel

from earmark.language.english.function_words import ASIDES, FUNCTION_WORDS
from earmark.language.english.generic import is_generic, is_small_word, is_title
from earmark.language.english.given_names import formal, is_given_name
from earmark.language.english.names import JOINERS, PERSONAL_TITLE, is_company, is_unlike_english
from earmark.language.english.people import is_firm
from earmark.language.english.sounds import phones, zipf
from earmark.language.phones import consonants, distance, syllables
from earmark.language.text import letters
from earmark.language.tokens import TextToken, opens_sentence

_TITLES = frozenset(f"{PERSONAL_TITLE}|mister|miss|doctor|professor|nurse".lower().split("|"))
# Called out or exclaimed as a name is, and often capitalised.
_NO_NAMES = frozenset(
    "mom mum mommy mummy mama dad daddy papa grandma grandpa doc boss coach captain judge honor "
    "honour lord jesus christ everyone everybody all guys folks super cool wow bye yup alexa siri "
    "google zoom minister senator governor mayor councillor secretary".split()
)
_PARTICLES = JOINERS - {"&"} | {"la", "le", "el", "los", "den"}
_SPELLED = re.compile(r"[^\W\d_]+(?:['’.-][^\W\d_]+)*")
_MOST_WORDS, _MOST_LETTERS = 4, 30
_COMMON, _WELL_KNOWN = 4.0, 2.8  # On the Zipf scale, where 3 is once in a million words.
# Shares of letters in common, and of phones changed. `Khana` is near `Khanna`, but `Johnson` is
# not near `Jackson`. Sounds, which are slow to guess, are compared only above `_FAR_SPELLING`.
_NEAR_SPELLING, _FAR_SPELLING, _NEAR_SOUND = 0.8, 0.3, 0.25


@dataclass(frozen=True)
class PersonalName:
    """`Ana`, `Ana de Souza` or `Dr. Rao`. `rest` is all that follows the given name."""

    given: str
    rest: str = ""
    title: str = field(default="", compare=False)

    @classmethod
    def of(cls, text: str) -> "PersonalName":
        words = text.split()
        title = words.pop(0) if len(words) > 1 and letters(words[0]) in _TITLES else ""
        if title and (len(words) == 1 or words[0].lower() in _PARTICLES):
            return cls("", " ".join(words), title)
        return cls("".join(words[:1]), " ".join(words[1:]), title)

    def __str__(self) -> str:
        return f"{self.given or self.title} {self.rest}".strip()

    @property
    def is_full(self) -> bool:
        return bool(self.given and self.rest)

    @property
    def is_familiar(self) -> bool:
        """Whether it is plainly a person's, whatever the words round it."""
        if self.title or is_given_name(self.given):
            return True
        return self.is_full and all(zipf(word) < _WELL_KNOWN for word in str(self).split())

    @property
    def is_doubtful(self) -> bool:
        """Whether it is a well-known word, but not as a given name: `Lebanese`, `Siemens`."""
        return not (self.rest or self.is_familiar) and zipf(self.given) >= _WELL_KNOWN

    @property
    def key(self) -> str:
        """What the person is called by: the same for `Bill`, `Will` and `William Lee`."""
        return _sound(formal(self.given)) if self.given else f"title {_sound(self.surname)}"

    @property
    def surname(self) -> str:
        return self.rest.rpartition(" ")[2]

    def resembles(self, other: "PersonalName") -> bool:
        """Whether one may have been misheard for the other, or be the other's surname."""
        return (
            self.may_be(other)
            or _is_near(self.given, other.given)
            or any(
                not a.rest and _is_near(a.given, b.surname)
                for a, b in ((self, other), (other, self))
            )
        )

    def may_be(self, other: "PersonalName") -> bool:
        """Whether the parts that both have agree, allowing for short forms and mishearing."""
        if self.given and other.given and not _is_same_given_name(self.given, other.given):
            return False
        if not (self.rest and other.rest):
            return bool(self.given and other.given)
        return _is_near(self.rest, other.rest) or any(
            _is_near(one.surname, word)
            for one, two in ((self, other), (other, self))
            for word in two.rest.split()
        )


OPERATOR = PersonalName("Operator")


def names_in(tokens: Sequence[TextToken]) -> Iterator[tuple[range, PersonalName]]:
    """Each run of capitalised words that may be a person's name, and the word `operator`."""
    first = 0
    while first < len(tokens):
        stop = first + 1
        if tokens[first].word == "operator":
            yield range(first, stop), OPERATOR
        elif _starts_name(tokens, first):
            while stop - first < _MOST_WORDS + 1 and _continues_name(tokens, first, stop):
                stop += 1
            words = [token.text.removeprefix(token.lead) for token in tokens[first : stop - 1]]
            name = PersonalName.of(" ".join([*words, tokens[stop - 1].core]))
            following = (
                tokens[stop].core if stop < len(tokens) and not tokens[stop - 1].trail else ""
            )
            is_business = is_firm(str(name)) or (is_firm(following) and not name.is_familiar)
            if not is_business and letters(str(name)) not in _TITLES:
                yield range(first, stop), name
        first = stop


def with_capitals(tokens: Sequence[TextToken], listed: frozenset[str]) -> list[TextToken]:
    """Text that is all in one case, with capitals on the names that can be told without them."""
    cased: list[TextToken] = []
    follows_name = False
    for token in tokens:
        word = token.word
        is_name = (
            word not in FUNCTION_WORDS
            and (follows_name or is_given_name(word) or letters(word) in listed)
            and may_be_surname(word)
        )
        cased.append(replace(token, core=word.title() if is_name else word))
        follows_name = (is_name and is_given_name(word) and not token.trail) or word in _TITLES
    return cased


def may_be_surname(word: str) -> bool:
    """False for an everyday word, which may as well belong to a firm or a product."""
    return not is_generic(word) and (zipf(word) < _COMMON or is_unlike_english(word))


def listed_people(spellings: Iterable[str]) -> list[PersonalName]:
    """The terms that are written as a person's name may be."""
    return [
        PersonalName.of(term)
        for term in dict.fromkeys(spellings)
        if 0 < len(term.split()) <= _MOST_WORDS
        and not (is_firm(term) or is_company(term) or is_generic(term) or re.search(r"\d", term))
    ]


def respelled(name: PersonalName, listed: Sequence[PersonalName]) -> PersonalName:
    """The name as the list spells it: whole, or else word by word."""
    if name.is_full:
        whole = [each for each in listed if each.is_full and each.may_be(name)]
        exact = [each for each in whole if letters(str(each)) == letters(str(name))]
        if len(exact or whole) == 1:
            return (exact or whole)[0]
    given = {each.given for each in listed if not (each.is_full and name.is_full)}
    surnames = {each.rest or each.given for each in listed if not (each.is_full and name.is_full)}
    return replace(name, given=_spelling(name.given, given), rest=_spelling(name.rest, surnames))


def _spelling(word: str, listed: set[str]) -> str:
    """The one listed word with the same letters, or else sound, or else nearly so."""
    if not word or word in listed:
        return word
    near = [each for each in listed if _is_near(word, each)]
    found = (
        [each for each in near if letters(each) == letters(word)]
        or [each for each in near if _sound(each) == _sound(word)]
        or [each for each in near if not is_given_name(word) or _is_variant(word, each)]
    )
    return found[0] if len(found) == 1 else word


def _is_variant(given: str, listed: str) -> bool:
    """Whether two given names differ only in an inner vowel, as `Darren` and `Darin` do."""
    one, other = _sound(given), _sound(listed)
    is_alike = consonants(one) == consonants(other) and one[-1] == other[-1]
    return is_alike and syllables(one) > 1 and is_given_name(listed)


def _is_same_given_name(one: str, other: str) -> bool:
    short, long = sorted((letters(one), letters(other)), key=len)
    if formal(one) == formal(other):
        # `Chris` may be `Christina` or `Christopher`, but those are two people.
        return len(short) < 6 or _sound(one) == _sound(other)
    if is_given_name(one) and is_given_name(other):
        return _sound(one) == _sound(other)
    return (len(short) > 2 and long.startswith(short)) or _is_near(one, other)


def _is_near(one: str, other: str) -> bool:
    if not (one and other):
        return False
    alike = Indel.normalized_similarity(letters(one), letters(other))
    if not _FAR_SPELLING < alike < _NEAR_SPELLING:
        return alike >= _NEAR_SPELLING
    first, second = _sound(one), _sound(other)
    return distance(first, second) <= _NEAR_SOUND * min(len(first), len(second))


def _sound(word: str) -> str:
    """Its phones, with the weak vowels of `Kristin` and `Kristen` made one."""
    return phones(word)[:2] + phones(word)[2:].replace("ɪ", "ə") or letters(word)


def _is_capitalized(token: TextToken) -> bool:
    """Initials count, as in `PJ`. Longer words in capitals are firms and jargon."""
    core = token.core
    is_spelled = len(core) <= _MOST_LETTERS and bool(_SPELLED.fullmatch(core))
    is_small = token.word in FUNCTION_WORDS and not is_given_name(core)
    return is_spelled and core[0].isupper() and not (is_small or (core.isupper() and core[3:]))


def _starts_name(tokens: Sequence[TextToken], index: int) -> bool:
    token = tokens[index]
    if token.word in _TITLES:
        return _continues_name(tokens, index, index + 1)
    if not _is_capitalized(token):
        return False
    if is_given_name(token.core):
        return True
    if token.word in _NO_NAMES or token.word in ASIDES or is_generic(token.core):
        return False
    # A capital says nothing at the start of a sentence, or just before a name: `Express Doug`.
    if index + 1 < len(tokens) and is_given_name(tokens[index + 1].core) and not token.trail:
        return zipf(token.word) < _COMMON
    return not opens_sentence(tokens, index) or is_unlike_english(token.word)


def _continues_name(tokens: Sequence[TextToken], first: int, index: int) -> bool:
    if index >= len(tokens):
        return False
    last, token = tokens[index - 1 : index + 1]
    is_short = last.word in _TITLES or (len(last.core) == 1 and not is_generic(token.core))
    if token.lead or (last.trail and not (last.trail == "." and is_short)):
        return False
    if token.text in _PARTICLES:
        return any(_is_capitalized(each) for each in tokens[index + 1 : index + 3])
    if not _is_capitalized(token) or is_title(token.core) or is_small_word(token.core):
        return False
    # A surname may be any word, but a word after it is more often the start of a firm or a job.
    has_surname = (
        index - first > 1 + (tokens[first].word in _TITLES)
        and last.core[1:]
        and last.word not in _PARTICLES
    )
    if has_surname and not is_given_name(last.core):
        return may_be_surname(token.core)
    return not (token.word in ASIDES or (token.core.isupper() and token.core[1:]))
