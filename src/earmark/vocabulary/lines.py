"""From the lines of a list to terms, whoever's conventions they follow."""

import re
from collections.abc import Iterator

from earmark.errors import check_cancelled
from earmark.language.english.term_lists import COMMA, PRONOUNCED, is_lower_case
from earmark.vocabulary.aliases import are_replacements, confirmed, likeness
from earmark.vocabulary.cells import ARROW, DEFINITION_MARK, QUOTED, Item, typed_term, unquoted
from earmark.vocabulary.dialects import deepgram_keywords, deepgram_weights, without_dragons_marks
from earmark.vocabulary.headings import Role, is_category, roles_of
from earmark.vocabulary.prose import one_term_each
from earmark.vocabulary.reading import Entry, Reading, example, listed
from earmark.vocabulary.terms import Term, tidy

_SEVERAL_TERMS = re.compile(r";|,[^,]*+,")
# These also stand before a definition, so the two sides must sound alike to be a replacement.
_MAY_REPLACE = re.compile(r"=(?!>)|: | (?:--?|–|>>?|») ")
_UNLIKE = 0.5


def line_entries(lines: list[str], reading: Reading, column: str | None = None) -> Iterator[Entry]:
    """`column` names the column, if the lines are the cells of one."""
    items = [*map(Item, without_dragons_marks([*filter(None, map(tidy, lines))], reading))]
    items = items if column else one_term_each(items, reading)
    terms = [*item_entries(items, reading, is_glossary=False)]
    reading.source(column or "its lines")
    if several := [term.text for term in terms if _SEVERAL_TERMS.search(term.text)]:
        # Firms do have names such as `Merrill Lynch, Pierce, Fenner & Smith`, so it is kept.
        reading.warn(f"{several[0]!r:.60} is read as one term; put each on its own line")
    yield from terms


def item_entries(items: list[Item], reading: Reading, *, is_glossary: bool) -> Iterator[Term]:
    labels: list[str] = []
    items = [each for item in items for each in _without_label(item, labels)]
    if labels:
        reading.note(f"labels not read: {listed(labels)}")
    items = [each for item in with_replacements(items, reading) for each in _without_quotes(item)]
    texts, weights = deepgram_weights([item.text for item in items], reading)
    items = [
        item if text is item.text else Item(text, min(item.term_ends, len(text)))
        for item, text in zip(items, texts, strict=True)
    ]
    lines = _without_definitions(items, reading, is_glossary=is_glossary)
    for line, weight in zip(lines, weights, strict=True):
        check_cancelled()
        term = typed_term(line)
        yield term if weight == 1 else Term(term.text, term.sounds_like, weight)


def with_replacements(items: list[Item], reading: Reading) -> list[Item]:
    """`cube control -> kubectl`, as dictation tools keep it, becomes `kubectl | cube control`."""
    pairs = {at: pair for at, item in enumerate(items) if (pair := _sides(item.text, ARROW))}
    for at, pair in [*pairs.items()]:
        is_code = " " not in items[at].text and 2 * len(pairs) <= len(items)  # `node->next`
        if (is_code and not are_replacements([pair])) or _defines(*pair):
            del pairs[at]
    others = {
        at: pair for at, item in enumerate(items) if (pair := _sides(item.text, _MAY_REPLACE))
    }
    if are_replacements([*others.values()]):
        pairs = others | pairs
        reading.warn(
            f"{example([items[at].text for at in others])} is read as what is heard and then "
            "what to write; if that is wrong, write the term | how it sounds"
        )
    if not pairs:
        return items
    reading.convention("heard -> written")
    items = list(items)
    for at, (heard, written) in pairs.items():
        line = " | ".join([written, *map(unquoted, re.split("[,;|]", heard))])
        is_header = at == 0 and roles_of((heard, written)) == [Role.SOUNDS_LIKE, Role.TERM]
        items[at] = Item("") if is_header else Item(line, len(line))
    return items


def _sides(text: str, sign: re.Pattern[str]) -> tuple[str, str] | None:
    """What was heard and what to write, if the sign stands once between two texts."""
    found = sign.search(text)
    if not found or sign.search(text, found.end()) or QUOTED.fullmatch(text):
        return None
    left, right = unquoted(text[: found.start()]), unquoted(text[found.end() :])
    if not (left and right):
        return None
    return (right, left) if found.lastgroup == "back" else (left, right)


def _defines(left: str, right: str) -> bool:
    """As `Exane -> a broker` does: a name, and then lower-case words that are not its sound."""
    if left == left.lower() or not is_lower_case(right) or roles_of((left, right))[1] is Role.TERM:
        return False
    return len(right.split()) > len(left.split()) or likeness(right, left) < _UNLIKE


def _without_label(item: Item, labels: list[str]) -> list[Item]:
    """`Companies:` alone is no term, and `People: Ann Lee, Bob Ray` is two."""
    text = item.text
    if not text.startswith('"') and (keywords := deepgram_keywords(text)):
        return [*map(Item, keywords)]
    label, colon, rest = text.partition(":")
    if not colon or rest[:1].strip() or "|" in label:
        return [item]
    plural = label.lower().endswith(("s", "people"))
    if is_category(label) and (plural or not rest):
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
    if not QUOTED.sub("", text).strip(",;、， "):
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
    """Where the term would end, and the sign there: none after emphasis, which settles it."""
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
    rest = item.text[end:]
    if sign == ":" and item.text[:end].isupper() and len(rest.split()) > 2:
        return True  # An acronym, spelled out.
    return sign not in (":", "(") or is_lower_case(rest)
