"""From the lines of a list to terms: dropping labels, quotation marks and definitions."""

import re
from collections.abc import Iterator

from earmark.errors import check_cancelled
from earmark.language.english.term_lists import COMMA, PRONOUNCED, is_lower_case
from earmark.vocabulary.aliases import confirmed
from earmark.vocabulary.cells import (
    DEFINITION_MARK,
    QUOTED,
    Item,
    is_only_quotations,
    typed_term,
    unquoted,
)
from earmark.vocabulary.dialects import (
    deepgram_keywords,
    with_deepgram_weights,
    with_replacements,
    without_dragons_marks,
)
from earmark.vocabulary.headings import is_category, is_plural_category
from earmark.vocabulary.prose import one_term_each
from earmark.vocabulary.reading import Entry, Reading, example, listed
from earmark.vocabulary.terms import Term, tidy

_SEVERAL_TERMS = re.compile(r";|,[^,]*+,")


def line_entries(lines: list[str], reading: Reading, column: str | None = None) -> Iterator[Entry]:
    """`column` names the column, if the lines are the cells of one."""
    items = [*map(Item, without_dragons_marks([*filter(None, map(tidy, lines))], reading))]
    items = items if column else one_term_each(items, reading)
    terms = [*item_entries(items, reading, is_glossary=False)]
    reading.source(column or "its lines")
    # One comma is doubtful only if the whole file is that line, unquoted.
    sign = COMMA if len(terms) == 1 and terms[0].text in lines else _SEVERAL_TERMS
    if several := [term.text for term in terms if sign.search(term.text)]:
        # Firms do have names such as `Merrill Lynch, Pierce, Fenner & Smith`, so it is kept.
        reading.warn(f"{several[0]!r:.60} is read as one term; put each on its own line")
    yield from terms


def item_entries(items: list[Item], reading: Reading, *, is_glossary: bool) -> Iterator[Term]:
    """With `is_glossary`, a definition after a term is expected, and dropped more readily."""
    labels: list[str] = []
    items = [each for item in items for each in _without_label(item, labels)]
    if labels:
        reading.note(f"labels not read: {listed(labels)}")
    items = [each for item in with_replacements(items, reading) for each in _without_quotes(item)]
    items = with_deepgram_weights(items, reading)
    lines = _without_definitions(items, reading, is_glossary=is_glossary)
    for line, item in zip(lines, items, strict=True):
        check_cancelled()
        yield typed_term(line, item.weight)


def _without_label(item: Item, labels: list[str]) -> list[Item]:
    """`Companies:` alone is no term, and `People: Ann Lee, Bob Ray` is two."""
    text = item.text
    if not text.startswith('"') and (keywords := deepgram_keywords(text)):
        return [*map(Item, keywords)]
    label, colon, rest = text.partition(":")
    if not colon or rest[:1].strip() or "|" in label:
        return [item]
    if is_plural_category(label) or (not rest and is_category(label)):
        labels.append(label)
        return [Item(part.strip()) for part in COMMA.split(rest) if part.strip()]
    if not rest and not item.term_ends and len(label) > 3:
        labels.append(label)
        return []
    return [item]


def _without_quotes(item: Item) -> list[Item]:
    """Quotation marks show where a term ends, as emphasis does. A line may hold several."""
    text = item.text
    if text[:1].isalnum() or item.term_ends or not (first := QUOTED.match(text)):
        return [item]
    if is_only_quotations(text):
        terms = [unquoted(found[0]) for found in QUOTED.finditer(text)]
        return [Item(term, len(term)) for term in terms if term]
    rest = text[first.end() :]
    # In `"Weird Al" Yankovic`, the marks belong to the name.
    if re.match(r" ?[-–—:=(]", rest):
        term = unquoted(first[0])
        return [Item(term + rest, len(term))]
    return [item]


def _without_definitions(items: list[Item], reading: Reading, *, is_glossary: bool) -> list[str]:
    """The items' terms, each with its pronunciation after a `|` if the item gives one.

    A plain list may hold `Mission: Impossible`, so it is cut only where most lines define a term.
    """
    marks = [_mark(item) for item in items]
    signs = [
        _shows_a_glossary(item, *mark) for item, mark in zip(items, marks, strict=True) if mark
    ]
    if not signs:
        return [item.text for item in items]
    mostly = 2 * (len(signs) if is_glossary else sum(signs)) > len(items)
    terms, cut, kept = [], [], []
    for item, mark in zip(items, marks, strict=True):
        if not mark:
            terms.append(item.text)
            continue
        end, sign = mark
        rest = item.text[end:]
        sound = PRONOUNCED.search(rest)
        plain = is_glossary and (sign != ":" or is_lower_case(rest))
        if sound or mostly or plain or not sign:
            term = item.text[:end]
            terms.append(str(confirmed(Term.parse(f"{term}|{sound[1]}"))) if sound else term)
            cut += [] if sound else [item.text]
        else:
            terms.append(item.text)
            kept += [item.text] if is_glossary or _shows_a_glossary(item, *mark) else []
    if cut:
        reading.note(
            f"what follows the term in {example(cut)} is taken for a definition, and not read; "
            "put quotes round a term to keep it whole"
        )
    if kept:
        reading.warn(f"{example(kept)} is read as one term, though it may hold a definition")
    return terms


def _mark(item: Item) -> tuple[int, str] | None:
    """Where a definition may start, and the sign before it: "" if emphasis ends the term."""
    text = item.text
    if 0 < item.term_ends < len(text) and text[item.term_ends :].lstrip()[:1] != "|":
        return item.term_ends, ""
    if item.term_ends or not (found := DEFINITION_MARK.search(text)) or not found.start():
        return None
    before = text[: found.start()]
    if "|" in before and found[0] != " (":
        return None
    return found.start(), found[0].strip()


def _shows_a_glossary(item: Item, end: int, sign: str) -> bool:
    """Whether the rest reads as a definition, unlike that of `Mission: Impossible`."""
    rest = item.text[end:]
    if sign == ":" and item.text[:end].isupper() and len(rest.split()) > 2:
        return True  # An acronym, spelled out.
    return sign not in (":", "(") or is_lower_case(rest)
