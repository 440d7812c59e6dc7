"""Places where a text already says a term, and only its case, spacing or accents may be wrong."""

from collections.abc import Iterable

from earmark.biasing.search.candidates import Candidate
from earmark.biasing.search.lexicon import Lexicon
from earmark.biasing.search.spans import Span
from earmark.language.protocol import EVERYDAY_ZIPF, phrase_zipf
from earmark.transcript.edits import Edit, edit_at

# An everyday word is taken for the term if the model gave a capital this probability, or a tenth
# as much for each step that the word is rarer than this.
_BELIEF_NEEDED, _AT_ZIPF = 0.5, 4.7
_ALIAS_FAVOUR = 10  # Someone who lists a way of saying a term expects it to be said so.


def mentions(text: str, spans: Iterable[Span], lexicon: Lexicon) -> list[Candidate]:
    """In order of place, the longest first."""
    found = []
    for span in spans:
        spelling = span.form.letters
        is_exact = spelling in lexicon.by_letters or span.possessive
        ending = "" if is_exact else span.language.ending(spelling)
        entries = lexicon.by_letters.get(spelling.removesuffix(ending), [])
        if entries := [entry for entry in entries if span.may_hold(entry.written)]:
            as_written = (each for each in entries if text.startswith(each.written, span.start))
            found.append(Candidate(span, (next(as_written, entries[0]),), ending))
    return sorted(found, key=lambda mention: (mention.span.start, -mention.span.stop))


def respelled(text: str, mention: Candidate, lexicon: Lexicon, belief: float) -> Edit | None:
    """The mention as its term is written, or None if these words are meant as they stand.

    `belief` is the probability that they are a name.
    """
    span, [entry] = mention.span, mention.entries
    decoded, written = text[span.start : span.stop], mention.as_placed() + mention.ending
    only_case = decoded.casefold() == written.casefold()
    if decoded == written or (only_case and not lexicon.has_own_case(entry.term)):
        return Edit(span.start, span.stop, decoded, entry.term.text)
    if _is_everyday(span) and not any(map(str.isdigit, written)):
        if mention.ending or (only_case and entry.written.islower()):
            return None
        needed = _BELIEF_NEEDED * 10 ** (phrase_zipf(span.language, span.words) - _AT_ZIPF)
        if span.form.letters != entry.forms[0].letters:
            needed /= _ALIAS_FAVOUR
        if belief < min(needed, _BELIEF_NEEDED):
            return None
    return edit_at(text, span.start, span.stop, written, entry.term.text)


def _is_everyday(span: Span) -> bool:
    words = span.words[: len(span.words) - span.possessive]
    if len(words) > 1 and all(word.isupper() or not word.isalpha() for word in words):
        return False  # Spelled out: A W S.
    return phrase_zipf(span.language, span.words) >= EVERYDAY_ZIPF and all(
        len(w) == 1 or span.language.is_word(w) for w in words
    )
