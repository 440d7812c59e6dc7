"""The page's list: what dropped files, typed text and fixes add to it, as lines."""

from dataclasses import asdict

from earmark.correcting.copies import TranscriptCopy
from earmark.correcting.learning import learn_from
from earmark.errors import InputError
from earmark.language.english.term_lists import COMMA, is_sentence
from earmark.vocabulary import Term, Vocabulary
from earmark.vocabulary.aliases import confirmed
from earmark.vocabulary.cells import ARROW, DEFINITION_MARK
from earmark.vocabulary.reader import read_list

_BOX = "Names and terms"


def terms_in_file(data: bytes, name: str) -> dict[str, object]:
    """A list's entries or a document's names, with what the reader has to say of them."""
    found = Vocabulary.of(read_list(data, name, for_page=True))
    warnings = list(found.warnings)
    if any(term.weight != 1 for term in found):
        warnings.append(f"{name}: this page has no weights; terms of weight 0 are left out")
    return {
        "terms": [_line(term) for term in found if term.weight],
        "skipped_terms": [asdict(skipped) for skipped in found.skipped],
        "warnings": warnings,
        "notes": [found.description, *found.notes[len(found.warnings) :]],
    }


def typed_list(text: str) -> Vocabulary:
    return Vocabulary.parse(text, _BOX)


def checked(text: str) -> dict[str, object]:
    """What the user should know of typed text. Commas or prose also give lines to replace it."""
    found = Vocabulary.of(reading := read_list(text, _BOX))
    return {"lines": [*map(_line, found)] if reading.is_split else None, "warnings": found.warnings}


def learnt(draft: str, edited: str, listed: str) -> list[str]:
    """The entries that would have prevented an edit. The list tells which undid a correction."""
    before, after = (TranscriptCopy.parse(text.encode(), "the text") for text in (draft, edited))
    terms = typed_list(listed)
    try:
        return [_line(confirmed(term)) for term in learn_from(before, after, terms)]
    except InputError:  # So much was rewritten that the two are not the same text.
        return []


def _line(term: Term) -> str:
    """Quotes keep whole a term that looks like several, a sentence or a definition."""
    has_a_sign = any(sign.search(term.text) for sign in (COMMA, ARROW, DEFINITION_MARK))
    is_at_risk = (has_a_sign or is_sentence(term.text)) and '"' not in term.text
    return f'"{term}"' if is_at_risk and not term.sounds_like else str(term)
