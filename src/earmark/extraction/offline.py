"""Find names by their capitals, with no model.

A capital in the middle of a sentence marks a name. At the start of a sentence or in a heading
any word may have one, so those words need other evidence.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from earmark.errors import check_cancelled
from earmark.extraction.cleanup import MOST_WORDS, has_a_sign, normalize
from earmark.extraction.names import Name
from earmark.language.english import names as english
from earmark.language.english.generic import is_generic, is_small_word, is_title
from earmark.language.english.names import is_unlike_english
from earmark.language.english.people import is_addressed, is_person

_ADDRESS = re.compile(r"\S{100}|\S*(?:://|@|www\.)")
# A line break after 60 characters and a word or comma is wrapping, not the end of a sentence.
_WRAPPED = re.compile(r"(?<=[^\n]{60}[\w,]) ?\n(?=\w)")
_SENTENCE_END = re.compile(r"([.?!…]+)[\"”)]*(?: |$)|[\n\t•▪●]|: ")
_TOKEN = re.compile(r"(?:(?<![\w.])\.(?=NET\b|Net\b))?[^\W_]+(?:[-.&'*][^\W_]+)*[+#]*-?|\S")
_DOMAIN = re.compile(r"[a-z]+\.(?:com|net|org|io|ai)")
# PlayStation, eVTOL, Tele2, REDengine, ti.com
_NAME_SHAPE = re.compile(r"[a-z][A-Z\d]|[A-Z]{2}[a-z]{2}|\.[a-z]{2}")
_CONTEXT = 6


@dataclass(frozen=True, slots=True)
class _CapitalRun:
    """Consecutive capitalised words in a sentence."""

    sentence: Sequence[str]
    start: int
    end: int
    in_heading: bool

    @property
    def words(self) -> list[str]:
        return [english.CLITIC.sub("", word) for word in self.sentence[self.start : self.end]]

    @property
    def before(self) -> Sequence[str]:
        return self.sentence[max(self.start - _CONTEXT, 0) : self.start]

    @property
    def after(self) -> Sequence[str]:
        return self.sentence[self.end : self.end + _CONTEXT]

    @property
    def opens_sentence(self) -> bool:
        """Also true after a bullet, a number, a dash or an opening quotation mark."""
        return not any(map(str.isalpha, self.before)) or self.before[-1] in '"“-–—'


class _Usage:
    """How often the text writes each word in lower case, and with a capital in mid-sentence."""

    def __init__(self, tokens: Iterable[str], runs: Iterable[_CapitalRun]) -> None:
        self._lower = Counter(token for token in tokens if token.islower())
        self._capitalised = Counter[str]()
        self._capitalised_phrases = set()
        for run in runs:
            words = [word.lower() for word in run.words]
            if not run.in_heading:
                self._capitalised.update(words[run.opens_sentence :])
                if not run.opens_sentence:
                    self._capitalised_phrases.add(tuple(words))

    def name_in(self, run: _CapitalRun) -> _CapitalRun:
        """The run, without words that are capitalised only by a sentence's start or a heading."""
        words = run.words
        if len(words) > 1 and tuple(map(str.lower, words)) in self._capitalised_phrases:
            return run
        kept = [self._is_distinctive(word) for word in words]
        if not run.in_heading:
            kept[1:] = [True] * (len(words) - 1)
        elif kept[0] and len(words) == 2:
            # A surname may be any word: Mark Young.
            kept[1] = kept[1] or not (is_generic(words[1]) or self._lower[words[1].lower()])
        places = [place for place, keep in enumerate(kept) if keep]
        if not places or (len(places) == 1 and not self._is_distinctive(words[places[0]])):
            return replace(run, end=run.start)
        return replace(run, start=run.start + places[0], end=run.start + places[-1] + 1)

    def _is_distinctive(self, word: str) -> bool:
        key = word.lower()
        if has_a_sign(word):
            return True
        if len(word) == 1 or word in english.JOINERS or is_small_word(word) or is_generic(word):
            return False
        if self._capitalised[key] > self._lower[key] or _NAME_SHAPE.search(word):
            return True
        return not self._lower[key] and is_unlike_english(key)


def find_names(text: str) -> list[Name]:
    sentences = list(_sentences(text))
    runs = [run for tokens, heading in sentences for run in _runs(tokens, heading)]
    usage = _Usage((token for tokens, _ in sentences for token in tokens), runs)
    addressed = {run.words[0] for run in runs if is_addressed(run.words, run.before)}
    names = []
    for run in map(usage.name_in, runs):
        if words := run.words:
            person = is_person(words, run.before, run.after, addressed)
            names.append(Name(" ".join(words), "person" if person else None))
    return list(dict.fromkeys(names))


def without_addresses(text: str) -> str:
    return re.sub(r"\S+", lambda found: "|" if _ADDRESS.match(found[0]) else found[0], text)


def _sentences(text: str) -> Iterator[tuple[list[str], bool]]:
    """Each sentence's tokens, and whether it is a heading, where any word may have a capital."""
    text = re.sub(r"[^\S\n\t]+", " ", normalize(text).replace("\r\n", "\n").replace("\r", "\n"))
    text = without_addresses(text)
    parts = _SENTENCE_END.split(english.ABBREVIATION.sub(r"\1", _WRAPPED.sub(" ", text)))
    for sentence, stop in zip(parts[::2], [*parts[1::2], None], strict=True):
        check_cancelled()
        tokens = _TOKEN.findall(sentence)
        prose = any(token.islower() and not is_small_word(token) for token in tokens)
        yield tokens, sentence.isupper() or not (prose or stop)


def _runs(tokens: Sequence[str], in_heading: bool) -> Iterator[_CapitalRun]:
    start = 0
    while start < len(tokens):
        end = start + 1
        if _is_capitalised(tokens[start]):
            while end < min(len(tokens), start + MOST_WORDS) and (
                more := _continuation(tokens, end, in_heading)
            ):
                end += more
            yield _CapitalRun(tokens, start, end, in_heading)
        start = end


def _continuation(tokens: Sequence[str], at: int, heading: bool) -> int:
    """How many tokens from `at` continue the name before them."""
    last, token = tokens[at - 1], tokens[at]
    if english.CLITIC.search(last) or last.isdecimal():
        return 0
    if _is_capitalised(token) and token != last:
        return 1
    following = tokens[at + 1] if at + 1 < len(tokens) else ""
    # A small word with a capital also joins, as in Make My Trip.
    joins = token.istitle() and len(token) > 1 and is_small_word(token) and not heading
    if (joins or english.joins_name(token, last)) and _is_capitalised(following):
        return 2
    # A single digit continues a name (Witcher 3), unless it is a percentage.
    return int(token.isdecimal() and len(token) == 1 and following != "%")


def _is_capitalised(token: str) -> bool:
    word = english.CLITIC.sub("", token)
    if word.islower():
        return bool(_DOMAIN.fullmatch(word))
    # A hyphen at the end marks a word that the speaker broke off.
    if word.lower() == word or word.endswith("-") or english.NEGATION in word:
        return False
    return not (
        is_small_word(word)
        or is_title(word)
        or (len(word) > 2 and english.QUANTITY.fullmatch(word))
    )
