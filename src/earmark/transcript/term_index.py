"""Finding where a text says the terms of a list, by its spelling and its capitals alone."""

import re
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple, Protocol

from earmark.language.english.casing import typed_in_capitals
from earmark.language.english.function_words import ASIDES, FUNCTION_WORDS
from earmark.language.english.generic import is_generic
from earmark.language.english.given_names import is_given_name
from earmark.language.english.names import HONORIFIC, JOINERS, is_company, is_unlike_english
from earmark.language.english.people import is_firm
from earmark.language.english.sentences import ends_sentence
from earmark.language.english.spoken import short_forms
from earmark.language.inflection import ENDINGS
from earmark.language.protocol import EVERYDAY_ZIPF, Language
from earmark.language.text import TRADE_MARKS, fold, letters

# `don't`, `O'Brien`, `3.5` and `C++` are one word each. `'s`, `l'` and `-based` stand apart.
_WORD = re.compile(
    r"(?:[^\W_]|(?<=\d)[.,](?=\d)|(?<=[nN])['’](?=[tT]\b)|(?<=\bO)['’])+(?:[+#]+(?!\w))?"
    r"|(?<=\w)['’][sS]\b|[&%]"
)
_CLAUSE_MARKS = frozenset(",;:.?!…()[]—–\n")
_POSSESSIVE = "'s"
# After a sentence's first word, these show that it is the subject: `Will said`, not `Will you`.
_AFTER_SUBJECT = re.compile(r"'s|is|was|has|had|does|did|will|would|can|sa(?:id|ys)|\w{2,}[^e]ed")
# And these, that it is a verb: `Mark my words`.
_OBJECTS = frozenset("a an the my your his her our their it me him us them".split())
# Two people's names can follow these with nothing between: `I told Tom Ann Lee would call`.
_ADDRESSING = re.compile(r"told|gave|sent|(?:tell|giv|send|ask|show|thank)(?:e?[sd]?|ing)|hi|hello")
# On the Zipf scale, where 3 is once in a million words. A word below the first is a name in any
# case. One above the second, such as `Smith` or `Jordan`, has too many bearers to stand alone.
_RAREST_WORD, _COMMONEST_SURNAME = 2.0, 4.0
# In these, a person's name takes only `s`: `Berger` and `Hansen` are not `Berg` and `Hans`.
_GERMANIC = ("da", "de", "nl", "sv")
# On any other name, these mostly make another word: `Officer`, `Berliner`.
_DERIVING_ENDINGS = ("r", "rn", "m")


class Listed(Protocol):
    @property
    def text(self) -> str: ...
    @property
    def sounds_like(self) -> Sequence[str]: ...
    @property
    def id(self) -> str | None: ...


class Find(NamedTuple):
    """A term, over the tokens from `first` to `stop`."""

    first: int
    stop: int
    term: str
    id: str | None
    is_whole: bool


class _Kind(IntEnum):
    """The ways of writing a term. Where two terms are written alike, the lower kind wins."""

    TEXT = 0
    ALIAS = 1
    SHORT = 2


class _Word(NamedTuple):
    text: str
    key: str
    token: int
    """The index of the token that it is part of."""
    marks: frozenset[str]
    """The punctuation that divides it from the word before."""
    is_capital: bool
    """It has a capital that its place in the sentence does not explain."""
    is_uncased: bool
    """Its case says nothing: it opens a sentence, or the text is all in one case."""


class TermIndex:
    """A list's terms by their letters, so that the cost of a search is that of the text."""

    def __init__(self, terms: Sequence[Listed]) -> None:
        self.terms = terms
        self._spelt: dict[str, list[tuple[_Kind, int]]] = defaultdict(list)
        self._having: dict[str, set[int]] = defaultdict(set)
        for at, term in enumerate(terms):
            keys = _keys(term.text)
            self._spelt["".join(keys)].append((_Kind.TEXT, at))
            for key in keys:
                self._having[key].add(at)
            for alias in term.sounds_like:
                self._spelt["".join(_keys(alias))].append((_Kind.ALIAS, at))
            for short in short_forms(term.text) if len(keys) > 1 else ():
                self._spelt["".join(_keys(short))].append((_Kind.SHORT, at))
        self.longest = max(map(len, self._spelt), default=0)
        self.is_in_capitals = typed_in_capitals([term.text for term in terms])

    def having(self, key: str) -> set[int]:
        """The indexes of the terms that have this word."""
        return self._having.get(key, set())

    def spelt(self, key: str) -> list[Listed]:
        """The terms with these letters, or else the one whose alias or short form has them."""
        if not (found := self._spelt.get(key)):
            return []
        best = min(kind for kind, _ in found)
        places = {at for kind, at in found if kind == best}
        if best == _Kind.SHORT:  # `Acme` is as much `Acme Labs` as it is `Acme, Inc.`
            places |= self.having(key)
        return [self.terms[at] for at in sorted(places) if best == _Kind.TEXT or len(places) == 1]

    def lists(self, text: str) -> bool:
        return any(term.text == text for term in self.spelt("".join(_keys(text))))

    def sole_owner(self, word: str) -> str | None:
        """The one term that has this word."""
        places = self.having("".join(_keys(word)))
        return self.terms[min(places)].text if len(places) == 1 else None

    def find(
        self, tokens: Sequence[str], language: Language, written: Container[int] = ()
    ) -> list[Find]:
        """The terms in these tokens, in order. Each token has the space that stands before it.

        `written` are the tokens that the list wrote, whose case need not show that they are names.
        """
        return _Search(self, [*_words(tokens, written)], language).finds()


class _Search:
    """Whole terms first, the longest of any that overlap. Then names that are said in part."""

    def __init__(self, index: TermIndex, words: Sequence[_Word], language: Language) -> None:
        self._index, self._words, self._language = index, words, language
        self._is_english = language.code == "en"

    def finds(self) -> list[Find]:
        found: list[Find] = []
        taken: set[int] = set()
        wholes = [each for first in range(len(self._words)) for each in self._wholes(first)]
        for each in sorted(wholes, key=lambda each: each.first - each.stop):
            if taken.isdisjoint(places := range(each.first, each.stop)):
                found.append(each)
                taken.update(places)
        found = [each for each in found if not self._is_anothers(each, taken)]
        in_full = {each.term for each in found}
        parts = {run: self._owner(run, in_full) for run in self._names() if taken.isdisjoint(run)}
        # Once `Anna Kowal` has been named, `Kowal` may be she and not the listed `Paul Kowal`.
        strangers = {
            self._words[at].key
            for run, term in parts.items()
            if not term and len(run) > 1 and is_given_name(self._words[run.start].text)
            for at in run
        }
        for run, term in parts.items():
            if term and not strangers.issuperset(self._words[at].key for at in run):
                found.append(Find(run.start, run.stop, term.text, term.id, is_whole=False))
        return [
            each._replace(
                first=self._words[each.first].token, stop=self._words[each.stop - 1].token + 1
            )
            for each in sorted(found, key=lambda each: each.first)
        ]

    def _wholes(self, first: int) -> Iterator[Find]:
        head, marks = "", frozenset[str]()
        for last in range(first, len(self._words)):
            word = self._words[last]
            marks |= word.marks if last > first else frozenset()
            if len(head) >= self._index.longest or "\n" in marks:
                return
            run = range(first, last + 1)
            for key in (word.key, *self._lemmas(word)):
                terms = [
                    term
                    for term in self._index.spelt(head + key)
                    if marks.issubset(term.text) and self._is_meant(term, run, key != word.key)
                ]
                if terms:
                    # Speech cannot tell `José Ruiz` from `Jose Ruiz`, so neither's id is given.
                    said, ids = {self._words[at].text for at in run}, {t.id for t in terms} - {None}
                    term = max(terms, key=lambda each: said.issuperset(_WORD.findall(each.text)))
                    yield Find(first, last + 1, term.text, None if len(ids) > 1 else term.id, True)
                    break
            head += word.key

    def _is_anothers(self, find: Find, taken: Container[int]) -> bool:
        """Whether a full name lies in a longer one, as `Ann Lee` does in `Mary Ann Lee`."""
        words, before, after = self._words, find.first - 1, find.stop
        is_full = after - find.first > 1 and is_given_name(words[find.first].text)
        if not (is_full and _is_person(find.term)):
            return False
        if before >= 0 and before not in taken and not words[find.first].marks:
            is_joined = words[before].token == words[find.first].token
            is_addressee = before > 0 and _ADDRESSING.fullmatch(words[before - 1].key)
            is_given = is_given_name(words[before].text) and not is_addressee
            if (is_joined or is_given) and self._is_name(before):
                return True
        is_joined = after < len(words) and words[after].token == words[after - 1].token
        return is_joined and after not in taken and not words[after].marks and self._is_name(after)

    def _lemmas(self, word: _Word) -> list[str]:
        """The keys of the words of which this may be an inflected form."""
        if self._is_english:
            return [word.key[:-1]] if re.search(".[^s]s$", word.text) else []
        endings = [*map(letters, ENDINGS.get(self._language.code, ()))]
        forms = (stem + ending for stem in self._language.stems(word.key) for ending in endings)
        return [
            key
            for key in dict.fromkeys(forms)
            if key != word.key and (places := self._index.having(key))
            if self._is_form_of(word, self._index.terms[min(places)], key)
        ]

    def _is_form_of(self, word: _Word, term: Listed, key: str) -> bool:
        listed = _word_of(term, key)
        is_germanic_name = self._language.code in _GERMANIC and listed[0].isupper()
        if is_germanic_name and (
            word.key != f"{key}s" if _is_person(term.text) else word.key.endswith(_DERIVING_ENDINGS)
        ):
            return False
        return self._language.is_inflected(word.text, listed)

    def _is_meant(self, term: Listed, run: range, is_inflected: bool) -> bool:
        """Whether words that spell a term mean it, unlike those of `a will` for `Will`."""
        words = [self._words[at] for at in run]
        if is_inflected and self._is_english and _is_person(term.text):
            return False  # `Roberts` is not `Robert`.
        if term.text.lower() == term.text.upper() or not all(map(self._is_everyday, words)):
            return True
        spelling = "".join(each.key for each in words)
        if term.text.islower():  # `therapist` is not `the rapist`.
            keys = _keys(term.text)
            is_divided_alike = [each.key for each in words[:-1]] == keys[:-1]
            is_one_token = words[0].token == words[-1].token
            is_own = is_inflected or spelling == "".join(keys)
            return is_own and (is_divided_alike or is_one_token)
        is_acronym = term.text.isupper() and term.text.isalpha() and not self._index.is_in_capitals
        if is_acronym and spelling.startswith(letters(term.text)):
            return words[0].text.removesuffix("s").isupper() and words[0].is_capital
        return any(map(self._is_name, run))

    def _is_everyday(self, word: _Word) -> bool:
        text, language = word.text, self._language
        if len(text) == 1 or word.key == _POSSESSIVE or text.isdecimal():
            return True
        return text.isalpha() and language.zipf(text) >= _RAREST_WORD and language.is_word(text)

    def _is_name(self, at: int) -> bool:
        word = self._words[at]
        if word.is_capital or not word.is_uncased:
            return word.is_capital
        if not self._is_english:
            return self._language.zipf(word.text) < _COMMONEST_SURNAME or is_given_name(word.text)
        if (word.key in FUNCTION_WORDS or word.key in ASIDES) and not is_given_name(word.text):
            return False
        following = self._words[at + 1 : at + 2]
        if word.text.isalpha() and is_unlike_english(word.text):
            return not any(each.key in _OBJECTS and not each.marks for each in following)
        if not (following and word.text.istitle()):
            return False
        if following[0].marks:  # `Will, can you start?`
            return is_given_name(word.text)
        return bool(_AFTER_SUBJECT.fullmatch(following[0].key)) or (
            following[0].is_capital and is_given_name(word.text) and word.key != "will"
        )

    def _names(self) -> Iterator[range]:
        """Each run of words that may be one name. Titles and jobs are not part of it."""
        start = stop = 0
        for at, word in enumerate(self._words):
            is_plain = word.key == _POSSESSIVE or _is_honorific(word.text)
            if is_plain or not self._is_name(at) or self._is_label(word):
                continue
            between = self._words[stop : at + 1]
            if stop == start or not all(
                not each.marks and (each is word or each.text in JOINERS) for each in between
            ):
                if stop > start:
                    yield range(start, stop)
                start = at
            stop = at + 1
        if stop > start:
            yield range(start, stop)

    def _is_label(self, word: _Word) -> bool:
        return len(word.text) > 1 and is_generic(word.text) and not self._index.having(word.key)

    def _owner(self, run: range, in_full: Container[str]) -> Listed | None:
        """The one term that has every word of a name, if those are enough to tell it by."""
        words = [self._words[at] for at in run if len(self._words[at].text) > 1]  # No initials.
        forms = [[each.key, *([] if self._is_english else self._lemmas(each))] for each in words]
        owners = [set[int]().union(*map(self._index.having, keys)) for keys in forms]
        if not owners or len(places := set.intersection(*owners)) != 1:
            return None
        term = self._index.terms[min(places)]
        names = _WORD.findall(_bare(term.text))
        own = [_key(each) for each in names if each[1:] and each[0].isupper()]
        said = [key for key in own if any(key in keys for keys in forms)]
        if not said or re.search(r"\d", term.text):  # `GPT` is not `GPT-4`.
            return None
        head = self._words[run.start]
        if len(head.text) == 1 and not any(_key(each)[:1] == head.key for each in names):
            return None  # `B. Kowal` is not `Paul Kowal`.
        if len(said) > 1 and head.key == own[-1] != own[0] and is_given_name(head.text):
            return None  # Nor is `Scott James` `James Scott`, though `Wang Wei` is `Wei Wang`.
        rarity = min(self._language.zipf(_word_of(term, key)) for key in said)
        if rarity < EVERYDAY_ZIPF or (len(own) > 1 and said == own):
            return term
        has_title = run.start > 0 and _is_honorific(self._words[run.start - 1].text)
        if said[-1] == own[-1] and has_title:
            return None if is_firm(term.text) or is_company(term.text) else term
        has_surname = said[-1] == own[-1] and (len(said) > 1 or rarity < _COMMONEST_SURNAME)
        return term if _is_person(term.text) and (has_surname or term.text in in_full) else None


def _words(tokens: Sequence[str], written: Container[int]) -> Iterator[_Word]:
    text = "".join(tokens).strip()
    is_caseless = text.isupper() or (text[:1].islower() and not re.search("[,.?!]", text))
    gap, previous = "\n", ""
    for at, token in enumerate(tokens):
        done = 0
        for found in _WORD.finditer(token := token.translate(TRADE_MARKS)):
            gap, word, done = gap + token[done : found.start()], found[0], found.end()
            # The full stops of `Amazon.com`, `J. Lee` and `Dr. Rao` end nothing.
            if gap == "." or (gap.strip() == "." and not ends_sentence(f"{previous}.", word)):
                gap = gap.replace(".", "")
            opens = bool(re.search(r"[.?!…:\n\"“«]", gap))
            shown = word[opens:] if word != "I" and not text.isupper() else ""
            is_capital = shown != shown.lower() or (at in written and word != word.lower())
            marks = _CLAUSE_MARKS.intersection(gap)
            yield _Word(word, _key(word), at, marks, is_capital, opens or is_caseless)
            gap, previous = "", word
        gap += token[done:]


def _key(word: str) -> str:
    if word.isalnum():
        return fold(word)
    if word[0] in "'’":
        return _POSSESSIVE
    return "and" if word == "&" else re.sub("[,'’]", "", fold(word))


def _keys(text: str) -> list[str]:
    return [*map(_key, _WORD.findall(text))]


def _word_of(term: Listed, key: str) -> str:
    words: list[str] = _WORD.findall(term.text)
    return next(word for word in words if _key(word) == key)


def _bare(name: str) -> str:
    """A name without its title, or what follows a comma: `Ann Lee` for `Dr. Ann Lee, PhD`."""
    return HONORIFIC.sub("", name).partition(",")[0]


def _is_honorific(word: str) -> bool:
    return bool(HONORIFIC.match(f"{word} ")) or word in ("Mister", "Doctor", "Professor")


def _is_person(name: str) -> bool:
    """Whether it opens with a title or a given name. A rare first word is most often one."""
    first, _, rest = _bare(name).partition(" ")
    is_named = is_given_name(first) or bool(HONORIFIC.match(name))
    is_rare = rest.istitle() and not is_generic(rest) and is_unlike_english(first)
    return (is_named or is_rare) and not (is_firm(name) or is_company(name))
