"""Places where a text already says a term, and only its case, spacing or accents may be wrong."""

import math
from collections.abc import Iterable

from earmark.biasing.search.candidates import Candidate, placings
from earmark.biasing.search.lexicon import Lexicon
from earmark.biasing.search.spans import Span
from earmark.language.protocol import EVERYDAY_ZIPF, phrase_zipf
from earmark.transcript.edits import Edit, edit_at

# An everyday word is taken for the term if the model gave a capital this probability, or a tenth
# as much for each step that the word is rarer than this, down to a floor. The model gives more than
# the floor to one in twenty words that are no name.
_BELIEF_NEEDED, _AT_ZIPF, _LEAST_NEEDED = 0.5, 4.7, 0.07
_RAREST_EVERYDAY_ZIPF = 2.0
_ALIAS_FAVOUR = 10  # Someone who lists a way of saying a term expects it to be said so.
_LEAST_BELIEF = 1e-6
_RESPELLING_LOG_ODDS = 4.6  # 99 to 1: rare words that spell a term are seldom anything else.


def mentions(text: str, spans: Iterable[Span], lexicon: Lexicon) -> list[Candidate]:
    """The spans that already spell a term, in text order and then longest first."""
    found = []
    for span in spans:
        stems = span.language.stems(span.form.letters)
        listed = (pair for stem in stems for pair in lexicon.with_stem(stem))
        if exact := [c for pair in listed for c in placings(span, *pair) if c.is_mention]:
            found.append(min(exact, key=lambda mention: _rank(text, mention)))
    return sorted(found, key=lambda mention: (mention.span.start, -mention.span.stop))


def respelled(text: str, mention: Candidate, lexicon: Lexicon) -> Edit:
    """The edit that gives a mention the list's case, spacing and accents."""
    span, [entry] = mention.span, mention.entries
    decoded, written = text[span.start : span.stop], mention.as_placed()
    if decoded.casefold() == written.casefold() and not lexicon.has_own_case(entry.term):
        written = decoded
    if written == decoded:
        return Edit(span.start, span.stop, decoded, entry.name)
    return edit_at(text, span.start, span.stop, written, entry.name)


def log_odds(text: str, mention: Candidate, edit: Edit, capital: float) -> float:
    """The log-odds that the words mean the term.

    `capital` is the model's probability that they start with a capital, and so are a name.
    """
    span, [entry] = mention.span, mention.entries
    decoded = text[edit.start : edit.stop]
    if edit.text == decoded:
        return math.inf
    if not is_everyday(mention):
        return _RESPELLING_LOG_ODDS
    if mention.inflection or (decoded.casefold() == entry.written and entry.written.islower()):
        return -math.inf
    needed = _BELIEF_NEEDED * 10 ** (phrase_zipf(span.language, span.words) - _AT_ZIPF)
    needed = max(needed, _LEAST_NEEDED)
    if _is_alias(mention):
        needed /= _ALIAS_FAVOUR
        # A sentence opens with a capital whatever its first word, so there the list decides.
        if span.opens_sentence and any(
            _is_name(alias, decoded) for alias in entry.term.sounds_like
        ):
            capital = 1
    odds = max(capital, _LEAST_BELIEF) / min(needed, _BELIEF_NEEDED)
    return min(math.log(odds), _RESPELLING_LOG_ODDS)


def is_everyday(mention: Candidate) -> bool:
    """Whether the words are also ordinary ones, as `command` is beside the term `Command`."""
    span = mention.span
    words = span.words[: len(span.words) - span.possessive]
    if len(words) > 1 and all(word.isupper() or not word.isalpha() for word in words):
        return False  # Spelled out: A W S.
    if any(map(str.isdigit, mention.entries[0].written)):
        return words[0] == "a"  # `a 100` is an article and a number.
    if mention.entries[0].written.islower():
        is_common = phrase_zipf(span.language, span.words) >= EVERYDAY_ZIPF
    else:
        is_common = min(map(span.language.zipf, words)) >= _RAREST_EVERYDAY_ZIPF
    return is_common and all(len(word) == 1 or span.language.is_word(word) for word in words)


def _rank(text: str, mention: Candidate) -> tuple[bool, ...]:
    as_listed = text.startswith(mention.entries[0].written, mention.span.start)
    return bool(mention.inflection), not as_listed, _is_alias(mention)


def _is_alias(mention: Candidate) -> bool:
    return mention.form.letters != mention.entries[0].forms[0].letters


def _is_name(alias: str, decoded: str) -> bool:
    return alias[0].isupper() and alias.casefold() == decoded.casefold()
