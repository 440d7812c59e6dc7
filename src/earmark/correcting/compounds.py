"""Terms with marks inside, such as `10-K` and `AT&T`, and the edits that change those marks."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from earmark.correcting.comparison import AlignedTexts
from earmark.correcting.pairing import Pair
from earmark.correcting.wording import COMMON_ZIPF, SMALL_WORD_ZIPF, Wording
from earmark.language.english.generic import is_generic, is_trade_acronym
from earmark.language.protocol import EVERYDAY_ZIPF

_MARKS = re.compile(r" ?[-./@&'(:] ?")
_NAME_WITH_APOSTROPHE = re.compile(r"\w'[A-Z]\w\w|[A-Z]\w+'(?!(?:t|d|m|ll|re|ve)$)[a-z]")
_COMMONEST_NAME_ZIPF = 4.8  # `Johnson` is below it, and `Long` and `Term` above.
_LEAST_LIKENESS = 0.6
_MOST_WORDS_FOR_A_MARK = 1  # `dot`, `and`, `slash`


def repunctuated(texts: AlignedTexts) -> Iterator[Pair]:
    """Each term in which the edit added, changed or removed a mark."""
    draft, edited = texts.draft, texts.edited
    by_old = {index: pair for pair in texts.pairs for index in pair.old}
    by_new = {index: pair for pair in texts.pairs for index in pair.new}
    for wording, pair_of in ((edited, by_new), (draft, by_old)):
        for span in _compounds(wording):
            pair = _covering([pair_of.get(i) for i in span if wording.words[i].text != "&"])
            if not pair or _marks(draft, pair.old) == _marks(edited, pair.new):
                continue
            if wording is edited:
                yield pair._replace(new=span)
            elif _is_unmarked_name(texts, pair):
                yield pair


def _covering(parts: list[Pair | None]) -> Pair | None:
    """One pair for all these, if each is alike and they follow one another in both texts."""
    found = list(dict.fromkeys(part for part in parts if part))
    if None in parts or (likeness := min(part.likeness for part in found)) < _LEAST_LIKENESS:
        return None
    for left, right in pairwise(found):
        skipped = right.old.start - left.old.stop, right.new.start - left.new.stop
        if not all(0 <= count <= _MOST_WORDS_FOR_A_MARK for count in skipped):
            return None
    first, last = found[0], found[-1]
    return Pair(
        range(first.old.start, last.old.stop), range(first.new.start, last.new.stop), likeness
    )


def _marks(wording: Wording, span: range) -> list[str]:
    return _MARKS.findall(wording.written(span).replace("’", "'"))


def _is_unmarked_name(texts: AlignedTexts, pair: Pair) -> bool:
    """Whether a name only lost its marks, as in `Wal-Mart` to `Walmart`."""
    edited = texts.edited
    return (
        not (texts.is_respelt(pair) or _marks(edited, pair.new))
        and all(edited.is_name(index) or _has_digit(edited.keys[index]) for index in pair.new)
        and all(edited.gap(index) == " " for index in pair.new[1:])
    )


def _compounds(wording: Wording) -> Iterator[range]:
    """The runs of words that marks join into a term."""
    start = 0
    for stop in range(1, len(wording.words) + 1):
        if stop == len(wording.words) or not _is_tied(wording, stop):
            span = _without_modifiers(wording, range(start, stop))
            if _is_term(wording, span):
                yield span
            start = stop


def _is_tied(wording: Wording, index: int) -> bool:
    """Whether a mark joins this word to the one before it."""
    gap, words = wording.gap(index), wording.texts(range(index - 1, index + 1))
    if "&" in words:
        return gap in ("", " ")
    return gap in ("-", ".", "/", "@", ":") or (gap == "(" and words[0].isdigit())


def _without_modifiers(wording: Wording, span: range) -> range:
    """Drop the ordinary words that hyphens attach, as in `post-COVID-19` and `AT&T-owned`."""

    def is_ordinary(index: int) -> bool:
        word = wording.words[index].text
        return word.isalpha() and len(word) > 1 and not wording.is_name(index)

    while len(span) > 1 and wording.gap(span[-1]) == "-" and is_ordinary(span[-1]):
        if len(span) == 2 and len(wording.keys[span[0]]) == 1:  # T-cell
            break
        span = span[:-1]
    while len(span) > 2 and wording.gap(span[1]) == "-" and is_ordinary(span[0]):
        span = span[1:]
    return span


def _is_term(wording: Wording, span: range) -> bool:
    """Whether the marks belong to the spelling of a term, and not to the sentence or a figure."""
    words, language = wording.texts(span), wording.language
    if len(span) == 1:
        return bool(_NAME_WITH_APOSTROPHE.match(words[0].replace("’", "'")))
    first, last, marks = words[0], words[-1], set(map(str.strip, _marks(wording, span)))
    if "&" in (first, last) or (_has_digit(first) and _has_digit(last)):
        return False  # 2019-2020, Q3/Q4
    if "&" in marks:  # `R&D` and `Procter & Gamble`, but not `Research & Development`.
        return " " not in wording.written(span) or _are_names(wording, words[::2])
    if marks & {".", "@"}:  # Not `U.S.`, nor two sentences that lack a space between them.
        is_sentence = last.istitle() or language.zipf(last) >= SMALL_WORD_ZIPF
        return len(last) > 1 and not is_sentence
    if ":" in marks:  # `re:Invent`, but not a colon that lacks the space after it.
        return first.islower() and len(first) <= 2 and _are_names(wording, [last])
    if "/" in marks:  # `CI/CD`, but not `and/or` or `US/UK`.
        return all(map(str.isupper, words)) and not is_generic(" ".join(words))
    return _is_hyphenated_term(wording, span)


def _is_hyphenated_term(wording: Wording, span: range) -> bool:
    words, zipf = wording.texts(span), wording.language.zipf
    first, last = words[0], words[-1]
    if first.isdigit():  # `10-K`, `403(b)` and `7-Eleven`, but not `10-Year`.
        return len(last) == 1 or _are_names(wording, [last])
    if len(first) == 1:  # `F-35` and `e-commerce`, but not `e-mail` or the stammer `b-but`.
        return zipf(first + last) < COMMON_ZIPF and (last.isdigit() or zipf(last) < SMALL_WORD_ZIPF)
    if last[0].isdigit():  # `COVID-19` and `omega-3`, but not `top-10` or `March-2021`.
        return first.isupper() or (zipf(first) < COMMON_ZIPF and not is_generic(first))
    if not wording.is_name(span[0]):  # `non-GAAP`, but not `pre-IPO` or `mid-March`.
        return last.isupper() and (is_trade_acronym(last) or zipf(last) < EVERYDAY_ZIPF)
    return last != "I" and _are_names(wording, (first, last))


def _are_names(wording: Wording, words: Sequence[str]) -> bool:
    """Whether all could be names, and one is neither common nor generic."""
    zipf = wording.language.zipf
    if any(word.islower() or (len(word) > 1 and zipf(word) >= SMALL_WORD_ZIPF) for word in words):
        return False
    return any(zipf(word) < _COMMONEST_NAME_ZIPF and not is_generic(word) for word in words)


def _has_digit(word: str) -> bool:
    return any(map(str.isdigit, word))
