"""Finding the term in each line of a list.

Each step takes the lines and gives them back nearer to the plain `term | alias`. A sign such as `:`
or `\\` may also be part of a term, so a step goes by what the other lines of the list do.
"""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeVar
from urllib.parse import unquote_plus

from earmark.errors import check_cancelled
from earmark.language.english.term_lists import COMMA, PRONOUNCED, is_lower_case
from earmark.vocabulary.aliases import are_replacements, confirmed, likeness
from earmark.vocabulary.cells import (
    ARROW,
    DEFINITION_MARK,
    QUOTED,
    Line,
    is_only_quotations,
    most,
    typed_term,
    unquoted,
)
from earmark.vocabulary.headings import Role, is_category, is_plural_category, roles_of
from earmark.vocabulary.notes import Reading
from earmark.vocabulary.prose import one_term_each
from earmark.vocabulary.terms import Term, tidy

_FoundT = TypeVar("_FoundT")

_SEVERAL_TERMS = re.compile(r";|,[^,]*+,")
# These signs may also open a definition, so they mark a replacement only if the sides sound alike.
_MAY_REPLACE = re.compile(r"=(?!>)|: | (?:--?|–|>>?|») ")
# A `>` marks one whatever the sound, if most lines have it. `p > 0.05` is a comparison.
_ANGLE = re.compile(r" > [^\W\d]")
_UNLIKE = 0.5
_WEIGHTED = re.compile(r"([^|]*[^\s|:]): ?([-+]?(?:\d{1,3}(?:\.\d+)?|\.\d+))")
_COLON_WITHIN = re.compile(r":\S|: -?\d")
_DEEPGRAM_QUERY = re.compile(r"(?:^|[?&])key(?:words|term)=")
# Deepgram's own examples go from -10 to 10. Past that, `localhost:80` is more likely.
_MOST_WEIGHT = 10
# Dragon 11 and later write two backslashes, and may put a category between them.
_WRITTEN_AND_SPOKEN = re.compile(r"([^\\|]*[^\\|:])\\(?:[\w -]*\\)?([^\\|]*)")


def text_entries(texts: list[str], reading: Reading, *, may_be_prose: bool) -> list[Term]:
    """The terms in lines with no markup: those of a text file, or the cells of one column."""
    lines = _read_dragon_pairs([Line(text) for text in map(tidy, texts) if text], reading)
    terms = [*line_entries(one_term_each(lines, reading) if may_be_prose else lines, reading)]
    # One comma is doubtful only if the whole file is that line, unquoted.
    sign = COMMA if len(terms) == 1 and terms[0].text in texts else _SEVERAL_TERMS
    if several := [term.text for term in terms if sign.search(term.text)]:
        # Firms do have names such as `Merrill Lynch, Pierce, Fenner & Smith`, so it is kept.
        reading.warn(f"{several[0]!r:.60} is read as one term; put each on its own line")
    return terms


def line_entries(lines: list[Line], reading: Reading, is_glossary: bool = False) -> Iterator[Term]:
    """A term for each line. In a glossary a definition is expected, and dropped more readily."""
    lines = [each for line in lines for each in _split_keywords(line) or _drop_label(line, reading)]
    lines = _read_replacements(lines, reading)
    lines = [each for line in lines for each in _drop_quotes(line)]
    lines = _read_weights(lines, reading)
    for line in _drop_definitions(lines, reading, is_glossary):
        check_cancelled()
        yield typed_term(line.text, line.weight)


def string_entries(texts: list[str], reading: Reading) -> Iterator[Term]:
    """The terms in strings of JSON or YAML, whose quotes and labels are already taken off."""
    for line in _read_weights(_read_replacements([*map(Line, texts)], reading), reading):
        text, *sounds_like = line.text.split("|")
        yield Term(text, tuple(sounds_like), line.weight)


def _found(lines: list[Line], find: Callable[[Line], _FoundT | None]) -> dict[int, _FoundT]:
    """What `find` gives for each line in which it finds something, by the line's index."""
    return {at: found for at, line in enumerate(lines) if (found := find(line))}


def _changed(lines: list[Line], changes: dict[int, Line]) -> list[Line]:
    return [changes.get(at, line) for at, line in enumerate(lines)]


def _drop_label(line: Line, reading: Reading) -> list[Line]:
    """Turn `Companies:` into no lines, and `People: Ann Lee, Bob Ray` into two."""
    label, colon, rest = line.text.partition(":")
    if not colon or rest[:1].strip() or "|" in label:
        return [line]
    stands_alone = not rest and (is_category(label) or (len(label) > 3 and not line.term_ends))
    if not (stands_alone or is_plural_category(label)):
        return [line]
    reading.note("labels not read: {all}", cases=[label])
    return [Line(part.strip()) for part in COMMA.split(rest) if part.strip()]


def _drop_quotes(line: Line) -> list[Line]:
    """Take off quotation marks, and record where the term ends. A line may hold several."""
    text = line.text
    if text[:1].isalnum() or line.term_ends or not (first := QUOTED.match(text)):
        return [line]
    if is_only_quotations(text):
        terms = [unquoted(found[0]) for found in QUOTED.finditer(text)]
        return [Line(term, len(term)) for term in terms if term]
    term, rest = unquoted(first[0]), text[first.end() :]
    # Only before a definition: in `"Weird Al" Yankovic`, the marks belong to the name.
    return [Line(term + rest, len(term)) if re.match(r" ?[-–—:=(]", rest) else line]


class _Definition(NamedTuple):
    """A line cut where a definition may start."""

    term: str
    sign: str
    """Such as `:` or `-`. It is empty if emphasis or quotes end the term."""
    rest: str

    @property
    def is_likely(self) -> bool:
        """Whether the rest reads as a definition, unlike that of `Mission: Impossible`."""
        spells_out = self.sign == ":" and self.term.isupper() and len(self.rest.split()) > 2
        return spells_out or self.sign not in (":", "(") or is_lower_case(self.rest)


def _definition(line: Line) -> _Definition | None:
    text, end, sign = line.text, line.term_ends, ""
    if not end and (mark := DEFINITION_MARK.search(text)):
        end, sign = mark.start(), mark[0].strip()
    term, rest = text[:end], text[end:]
    # What follows a bar is an alias, even if it has a dash or colon in it.
    is_alias = "|" in term and sign != "(" if sign else rest.lstrip().startswith("|")
    return _Definition(term, sign, rest) if term and rest and not is_alias else None


def _drop_definitions(lines: list[Line], reading: Reading, is_glossary: bool) -> list[Line]:
    """Turn `Exane - a broker` into `Exane`, and `Nguyen (pronounced win)` into `Nguyen | win`."""
    definitions = _found(lines, _definition)
    mostly = 2 * sum(is_glossary or each.is_likely for each in definitions.values()) > len(lines)
    changes, cut, kept = {}, [], []
    for at, found in definitions.items():
        term, sign, rest = found
        if sound := PRONOUNCED.search(rest):
            changes[at] = lines[at]._replace(text=str(confirmed(Term.parse(f"{term}|{sound[1]}"))))
        elif mostly or not sign or (is_glossary and (sign != ":" or is_lower_case(rest))):
            changes[at] = lines[at]._replace(text=term)
            cut.append(lines[at].text)
        elif is_glossary or found.is_likely:
            kept.append(lines[at].text)
    reading.note(
        "what follows the term in {example} is taken for a definition, and not read; "
        "put quotes round a term to keep it whole",
        cases=cut,
    )
    reading.warn("{example} is read as one term, though it may hold a definition", cases=kept)
    return _changed(lines, changes)


def _read_replacements(lines: list[Line], reading: Reading) -> list[Line]:
    """Turn a dictation tool's `cube control -> kubectl` into `kubectl | cube control`."""
    arrows = _found(lines, lambda line: _heard_and_written(line.text, ARROW))
    pairs = {
        at: pair
        for at, pair in arrows.items()
        # The odd arrow with no space round it is code, as in `node->next`.
        if " " in lines[at].text or 2 * len(arrows) > len(lines) or are_replacements([pair])
        if not _is_defined(*pair)
    }
    others = _found(lines, lambda line: _heard_and_written(line.text, _MAY_REPLACE))
    is_angled = len(lines) > 1 and most(_ANGLE.search(line.text) for line in lines)
    is_angled = is_angled and not any(_is_defined(*pair) for pair in others.values())
    if is_angled or are_replacements([*others.values()]):
        pairs = others | pairs
        reading.warn(
            "{example} is read as what is heard and then what to write; "
            "if that is wrong, write the term | how it sounds",
            cases=[lines[at].text for at in others],
        )
    changes = {}
    for at, (heard, written) in pairs.items():
        reading.convention("heard -> written")
        text = " | ".join([written, *map(unquoted, re.split("[,;|]", heard))])
        is_header = at == 0 and roles_of((heard, written)) == [Role.SOUNDS_LIKE, Role.TERM]
        changes[at] = Line("") if is_header else Line(text, len(text))
    return _changed(lines, changes)


def _heard_and_written(text: str, sign: re.Pattern[str]) -> tuple[str, str] | None:
    """The texts to either side of the sign, if it stands once between two."""
    found = sign.search(text)
    if not found or sign.search(text, found.end()) or QUOTED.fullmatch(text):
        return None
    left, right = unquoted(text[: found.start()]), unquoted(text[found.end() :])
    if not (left and right):
        return None
    return (right, left) if found.lastgroup == "back" else (left, right)


def _is_defined(left: str, right: str) -> bool:
    """Whether the right side defines the left, as in `Exane -> a broker`."""
    if left == left.lower() or not is_lower_case(right) or roles_of((left, right))[1] is Role.TERM:
        return False
    return len(right.split()) > len(left.split()) or likeness(right, left) < _UNLIKE


def _split_keywords(line: Line) -> list[Line]:
    """Split Deepgram's `Exane:2, Sify:3` or a request's query. Any other line gives nothing."""
    text = line.text
    if text.startswith('"'):
        return []
    if "=" in text and (values := _DEEPGRAM_QUERY.split(text)[1:]):
        return [Line(unquote_plus(each.partition("&")[0])) for each in values]
    parts = [part.strip() for part in text.split(",")] if "," in text and ":" in text else []
    weighted = [found for part in parts if (found := _WEIGHTED.fullmatch(part))]
    return [*map(Line, parts)] if sum(found[1][-1].isalpha() for found in weighted) > 1 else []


def _read_weights(lines: list[Line], reading: Reading) -> list[Line]:
    """Read Deepgram's `Exane:2` as a term and its weight. `3:1` and `John 3:16` stay whole."""
    with_colon = _found(lines, lambda line: _COLON_WITHIN.search(line.text))
    possible = {
        at: (found[1], float(found[2]))
        for at in with_colon
        if (found := _WEIGHTED.fullmatch(lines[at].text)) and any(map(str.isalpha, found[1]))
    }
    weighted = {
        at: (term, weight)
        for at, (term, weight) in possible.items()
        if not term.split()[-1].isdecimal() and weight <= _MOST_WEIGHT
    }
    cases = [lines[at].text for at in weighted]
    if 2 * len(weighted) > len(lines):
        weighted = possible  # Among so many, `Halo 3:4` has a weight too.
    elif 2 * len(weighted) > len(with_colon):
        doubt = "{example} is read as a term and its weight; if not, use a term column"
        reading.warn(doubt, cases=cases)
    else:
        doubt = "{example} is read as it stands, though it may end in a Deepgram weight"
        reading.warn(doubt, cases=cases)
        return lines
    reading.convention("Deepgram's term:weight")
    reading.warn(
        "{example} is off (weight 0), as Earmark cannot suppress a word",
        cases=[lines[at].text for at, (_, weight) in weighted.items() if weight < 0],
    )
    changes = {
        at: Line(term, min(lines[at].term_ends, len(term)), max(0.0, weight))
        for at, (term, weight) in weighted.items()
    }
    return _changed(lines, changes)


def _read_dragon_pairs(lines: list[Line], reading: Reading) -> list[Line]:
    """Turn Dragon's `Nguyen\\win` into `Nguyen | win`, unless it is more likely `CORP\\ann`."""
    has_header = bool(lines) and lines[0].text.lower().startswith("@version=")
    lines = lines[1:] if has_header else lines
    pairs = _found(lines, lambda line: _WRITTEN_AND_SPOKEN.fullmatch(line.text))
    if pairs and (has_header or 2 * len(pairs) > len(lines) or any(map(_is_said, pairs.values()))):
        reading.convention("Dragon's written\\spoken")
        terms = {at: confirmed(Term(pair[1], (pair[2],))) for at, pair in pairs.items()}
        return _changed(lines, {at: Line(str(term)) for at, term in terms.items()})
    reading.warn(
        "{example} is read as it stands; if it is Dragon's written\\spoken, use a |",
        cases=[lines[at].text for at in pairs],
    )
    return lines


def _is_said(pair: re.Match[str]) -> bool:
    """Whether what follows the backslash looks like a way of saying what precedes it."""
    from rapidfuzz.fuzz import ratio

    written, spoken = pair[1].lower(), pair[2].strip()
    in_pieces = spoken.islower() and bool(re.search("[ -]", spoken))
    return "\\\\" in pair[0] or in_pieces or ratio(written, spoken.lower()) >= 60
