"""Markdown: its list items and glossary entries are read as lines, and its tables as tables."""

import html
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from pathlib import PurePath
from typing import Any, TypeAlias

from earmark.errors import InputError, check_cancelled
from earmark.extraction.markup import markdown_blocks, markdown_line
from earmark.language.english.term_lists import (
    COMMA,
    LABEL,
    SENTENCE_END,
    is_lower_case,
    is_sentence,
)
from earmark.vocabulary.cells import (
    ARROW,
    BULLET,
    DEFINITION_MARK,
    Line,
    Row,
    Table,
    is_address,
    is_comment,
    is_number,
    most,
)
from earmark.vocabulary.headings import (
    WRITTEN_ROLES,
    Role,
    has_term_column,
    is_category,
    role_of,
    roles_of,
)
from earmark.vocabulary.lines import line_entries
from earmark.vocabulary.notes import Entry, Reading
from earmark.vocabulary.prose import one_term_each
from earmark.vocabulary.tables import table_entries
from earmark.vocabulary.terms import MAX_TERMS, tidy

_FRONT_MATTER = re.compile(r"\A---\n(?=\w+:)(?:.*\n){1,50}?---\n")
_CHECKBOX = re.compile(r"\[[ xX]\] +")
_WIKI_LINK = re.compile(r"\[\[(?:[^\[\]|]*\|)?([^\[\]|]*)\]\]")
_FOOTNOTE = re.compile(r"\[\^[^\[\]]*\]|\{#[\w-]+\}")
_MARKUP = re.compile(r"[*_`\[<\\~&]")
# The commonest line of a glossary. The parser would take five seconds over 50,000 of them.
_BOLD_TERM = re.compile(r"\*\*([^\W_](?:[^*_`\[<\\~&]*[^\W_])?)\*\* ?([^*_`\[<\\~&]*)")
_HTML_STYLE = re.compile(r"</?(?:a|b|i|u|em|strong|code|span|abbr|dfn|kbd|mark|sup|sub)\b|<!--")
_HTML_ITEM = re.compile(r"<(?:dt|li)\b[^<>]*>(?:<\w[^<>]*>)*([^<]+)")
_MARKS_A_TERM = ("strong_open", "strong_close", "em_open", "em_close", "link_open", "link_close")
_OPENS_A_DEFINITION = (": ", ":\t", "~ ")
# A glossary of the largest size may spend several lines on a term.
_MOST_LINES = 4 * MAX_TERMS
# A list may open with a few words of advice. Minutes and letters have short lines too, but fewer.
_TERMS_A_SENTENCE = 2
_SENTENCES_A_DEFINITION = 2
_JOINING_WORDS = frozenset("a an and for the to with".split())
_MOST_PLAIN_WORDS = 3  # `Net promoter score` is a term, and `Hire two more engineers` is not.

_Part: TypeAlias = tuple[str, Line | Table]
"""A line or table, and where it was found: `list items`, `definitions`, `headings`, `tables`,
`lines` for those outside any list, or `unread` for text that holds no term."""


@dataclass
class _Block:
    kind: str
    """`item`, `paragraph`, `table`, or a heading's tag, such as `h2`."""
    depth: int = 0
    """How many lists it is in."""
    source: list[str] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    """The lines of `source`, without their markup."""
    table: Table | None = None


def markdown_entries(text: str, reading: Reading, *, bare_lines: bool) -> Iterator[Entry]:
    """With `bare_lines`, a line outside any list is a term too, as it is in a text file."""
    blocks = [*_Parser(reading).blocks(text)]
    return _entries(blocks, reading, bare_lines, is_document=False)


def listed_entries(text: str, reading: Reading) -> list[Entry] | None:
    """The entries of a document that is mainly a list, or None if it is prose.

    It was not written for this reader, so a bullet may hold several terms and a table no header.
    """
    blocks = [*_Parser(reading).blocks(text)]
    if not _is_a_list(blocks, reading.name):
        return None
    return [*_entries(blocks, reading, bare_lines=True, is_document=True)]


def _is_a_list(blocks: list[_Block], name: str) -> bool:
    """Whether it has enough terms for its sentences. Bullets alone prove nothing."""
    titles = [block.lines[0].text for block in blocks[:1] if block.lines]
    is_labelled = any(map(LABEL.fullmatch, [*titles, re.sub("[-_]", " ", PurePath(name).stem)]))
    if is_labelled and _defined_headings(blocks):
        return True
    parts, unread = _parts(blocks, bare_lines=True)
    others = sum(len(SENTENCE_END.split(text)) for text in unread if is_sentence(text))
    openings = []
    for _, part in parts:
        if isinstance(part, Line):
            openings.append(part.text[: part.term_ends or None])
            others += len(SENTENCE_END.split(part.text)[_SENTENCES_A_DEFINITION:])
        elif has_term_column(part.rows[0].cells) or not _is_of_figures(part):
            openings += (min(row.filled[:2], key=_is_wordy) for row in part.rows if row.filled)
    openings = [DEFINITION_MARK.split(text.partition("|")[0])[0] for text in openings]
    # A set, since the label of a speaker's turn comes again and again.
    terms = {text for text in openings if is_labelled or not _is_wordy(text)}
    others += len(openings) - len(terms)
    return bool(terms) and len(terms) >= (1 if is_labelled else _TERMS_A_SENTENCE) * others


def _is_of_figures(table: Table) -> bool:
    return most(most(map(is_number, row.filled[1:])) for row in table.rows)


def _is_wordy(text: str) -> bool:
    """Whether it opens like a sentence, a point of an agenda, a date or an address."""
    opening = COMMA.split(text)[0]
    words = opening.split()
    is_phrase = len(words) > _MOST_PLAIN_WORDS or not _JOINING_WORDS.isdisjoint(words)
    is_phrase = is_phrase and is_lower_case(opening) and not opening.islower()
    return is_phrase or is_sentence(opening) or any(map(is_number, words[:1]))


def _entries(
    blocks: list[_Block], reading: Reading, bare_lines: bool, *, is_document: bool
) -> Iterator[Entry]:
    parts = _chosen_parts(blocks, reading, bare_lines)
    has_terms = any(has_term_column(block.table.rows[0].cells) for block in blocks if block.table)
    for place, run in groupby(parts, key=lambda each: each[0]):
        lines = []
        for _, part in run:
            if isinstance(part, Line):
                lines.append(part)
            elif is_document and not any(roles_of(part.rows[0].cells)):
                yield from table_entries(part, None, reading)
            else:
                yield from _table_entries(part, reading, any_has_terms=has_terms)
        if lines:
            reading.source(f"its {place}")
            if place == "lines" or reading.is_prompt or (is_document and place == "list items"):
                lines = one_term_each(lines, reading)
            yield from line_entries(lines, reading, is_glossary=place != "lines")


def _chosen_parts(blocks: list[_Block], reading: Reading, bare_lines: bool) -> list[_Part]:
    """The lists and tables; failing those, the headings of a glossary; failing those, all lines."""
    parts, unread = _parts(blocks, bare_lines)
    listed = [part for place, part in parts if place != "lines"]
    lists_no_terms = not listed or most(isinstance(p, Line) and _is_description(p) for p in listed)
    if lists_no_terms and (headings := _defined_headings(blocks)):
        reading.warn("its headings are taken for the terms, and the text under them is not read")
        return [("headings", line) for line in headings]
    if not parts or reading.is_prompt:
        parts, unread = _parts(blocks, bare_lines=True)
        prose = [*filter(is_sentence, unread)]
        if reading.is_prompt or 2 * len(prose) > len(parts):
            parts += [("lines", Line(text)) for text in prose]
            unread = [text for text in unread if not is_sentence(text)]
    say = reading.note if all(map(is_sentence, unread)) else reading.warn
    say("text outside the lists and tables is not read: {example}", cases=unread)
    return parts


def _table_entries(table: Table, reading: Reading, *, any_has_terms: bool) -> Iterator[Entry]:
    header = table.rows[0]
    is_known = role_of(header.cells[0]) is not None
    # `Service | Meaning` is a glossary, and `Version | Date` is not.
    if any_has_terms and is_known and not has_term_column(header.cells):
        reading.warn("the table is not read, as it has no term column", header.where)
    elif len(table.rows) > 1:
        if len(header.cells) == 1 and header.filled and not is_known:
            reading.note(f"{header.filled[0]!r:.60} is taken for a heading", header.where)
        yield from table_entries(table, 0, reading)


def _defined_headings(blocks: list[_Block]) -> list[Line]:
    """The deepest headings, if there are several and a description follows most."""
    level = max((block.kind for block in blocks if block.kind[0] == "h"), default=None)
    pairs = [pair for pair in pairwise([*blocks, _Block("end")]) if pair[0].kind == level]
    described = sum(
        after.kind == "paragraph" and " " in after.source[0] and is_lower_case(after.source[0])
        for heading, after in pairs
        if not is_category(heading.source[0])
    )
    is_glossary = described > 1 and 2 * described > len(pairs)
    return [heading.lines[0] for heading, _ in pairs] if is_glossary else []


def _parts(blocks: list[_Block], bare_lines: bool) -> tuple[list[_Part], list[str]]:
    """The parts that hold terms, and the text that is passed over."""
    parts: list[_Part] = []
    defined_depth = None  # That of an item whose nested items only define it.
    padded = [*blocks, _Block("end"), _Block("end")]
    for block, following, third in zip(blocks, padded[1:], padded[2:], strict=False):
        if defined_depth is not None and block.depth > defined_depth:
            continue
        defined_depth = None
        if block.table:
            parts.append(("tables", block.table))
        elif block.kind == "paragraph" and not block.depth:
            parts += _paragraph(block, following, bare_lines)
        elif block.kind == "item":
            lines, unread = _list_item(block)
            if lines and following.kind == "item" and following.depth > block.depth:
                parent = lines[0].text
                if not is_category(parent) and _defines_its_parent(following, third):
                    defined_depth = block.depth
                    lines, unread = [_without_colon(lines[0])], [*unread, following.lines[0]]
                elif parent.endswith(":") or is_category(parent):
                    lines = [Line(f"{parent.removesuffix(':')}:")]  # A label, as `lines.py` knows.
            parts += [("list items", line) for line in lines]
            parts += [("unread", line) for line in unread]
    texts = [part.text for place, part in parts if place == "unread" and isinstance(part, Line)]
    return [part for part in parts if part[0] != "unread"], texts


def _list_item(block: _Block) -> tuple[list[Line], list[Line]]:
    """An item's terms, and its unread text. Further lines are a definition, or else more terms."""
    first, *rest = block.lines
    if any(map(_is_description, rest)) or re.search(r": | [-–—] |:$", first.text):
        return [_without_colon(first) if rest else first], rest[:1]
    if not first.term_ends and is_sentence(first.text) and "(" not in first.text:
        return [], [first]
    return [line for line in block.lines if line.text and not is_address(line.text)], []


def _without_colon(line: Line) -> Line:
    return line._replace(text=line.text.removesuffix(":"))


def _defines_its_parent(child: _Block, after: _Block) -> bool:
    """Whether a nested item is a definition. Several short phrases are terms instead."""
    text = child.lines[0].text
    is_alone = after.kind != "item" or after.depth < child.depth
    is_worded = is_sentence(text) or bool(re.match(r"(?i)(?:the|an?|our) |\w[\w ]*: ", text))
    return _is_description(child.lines[0]) and (is_alone or is_worded)


def _paragraph(block: _Block, following: _Block, bare_lines: bool) -> Iterator[_Part]:
    """Sort a paragraph's lines into glossary entries, items with odd bullets, and the rest."""
    after = following.source[:1] if following.kind == "paragraph" else []
    sources = pairwise([*block.source, *after, ""])
    in_definition = False
    for line, (source, below) in zip(block.lines, sources, strict=False):
        is_all_marked = line.term_ends >= len(line.text)
        if source.startswith(_OPENS_A_DEFINITION):
            in_definition = True
        elif below.startswith(_OPENS_A_DEFINITION):
            yield "definitions", Line(line.text, len(line.text))
        elif not line.text or is_comment(source):
            continue
        elif BULLET.match(source):
            yield "list items", line
        elif is_all_marked and not below and following.kind in ("item", "table"):
            yield "unread", line  # A title in bold.
        elif line.term_ends and source[0] in "*_`" and not _is_remark(line):
            in_definition = is_all_marked and not below.startswith(source[0])
            yield "definitions", line
        elif not in_definition or (bare_lines and not _is_description(line)):
            is_prose = is_sentence(re.split(r": | [-–—] ", line.text)[0])
            yield "lines" if bare_lines and not is_prose else "unread", line


def _is_description(line: Line) -> bool:
    """Whether it is several words that are neither a name nor a term with its own definition."""
    text = line.text
    if line.term_ends or "|" in text or " " not in text or ARROW.search(text):
        return False
    label = re.split(r": | [-–—] | \(", text)[0]
    return role_of(label) is not None or (" " in label and is_lower_case(label))


def _is_remark(line: Line) -> bool:
    """Whether emphasis opens a remark, not a term: `**Note:** keep this sorted`."""
    marked = line.text[: line.term_ends]
    return (
        role_of(marked) is Role.OTHER or is_sentence(marked) or marked.lower().startswith("last ")
    )


class _Parser:
    """Turns markdown-it's tokens into blocks, and takes the markup off their lines."""

    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._links: dict[str, Any] = {}

    def blocks(self, text: str) -> Iterator[_Block]:
        name, lines = self._reading.name, text.splitlines()
        if len(lines) > _MOST_LINES:
            raise InputError(f"{name}: more than {_MOST_LINES:,} lines, which is the limit")
        text = _FRONT_MATTER.sub(lambda found: "\n" * found[0].count("\n"), "\n".join([*lines, ""]))
        tokens = markdown_blocks(text, self._links, name)
        depth = 0
        rows: list[Row] = []
        for index, token in enumerate(tokens):
            if token.type in ("list_item_open", "list_item_close"):
                depth += token.nesting
            elif token.type == "tr_open" and token.map:
                number = token.map[0] + 1
                cells = self._cells(lines[number - 1], rows[0].cells if rows else None)
                rows.append(Row(cells, name, number))
            elif token.type == "table_close":
                filled = [rows[0], *(row for row in rows[1:] if row.filled)]
                yield _Block("table", table=Table(name, filled))
                rows = []
            elif token.type in ("fence", "code_block") and token.content.strip():
                yield self._block("paragraph", depth, token.content)
            elif token.type == "html_block":
                items = (tidy(html.unescape(each)) for each in _HTML_ITEM.findall(token.content))
                yield from (self._block("item", depth + 1, item) for item in items if item)
            elif token.type == "inline" and not rows and token.content.strip():
                kind = tokens[index - 1].tag
                if kind == "p":
                    kind = "item" if tokens[index - 2].type == "list_item_open" else "paragraph"
                yield self._block(kind, depth, token.content)

    def _block(self, kind: str, depth: int, text: str) -> _Block:
        source = [line.strip() for line in text.split("\n") if line.strip()]
        marker = _CHECKBOX if kind == "item" else BULLET
        return _Block(kind, depth, source, [self._line(marker.sub("", each, 1)) for each in source])

    def _cells(self, source: str, header: Sequence[object] | None) -> list[str]:
        """Split a table's row here, since markdown-it drops cells beyond the header's width."""
        source = re.sub(r"(?<!\\)\|$", "", source.strip().lstrip("> ").removeprefix("|"))
        parts = re.split(r"(?<!\\)\|", source)
        cells = [self._line(part.strip().replace("\\|", "|")).text for part in parts]
        if header is None:
            return ["No." if cell == "#" else cell for cell in cells]  # Or it would be a comment.
        if role_of(header[-1]) not in (None, *WRITTEN_ROLES):  # Sounds and notes may hold bars.
            cells[len(header) - 1 :] = ["|".join(cells[len(header) - 1 :])]
        return cells

    def _line(self, source: str) -> Line:
        """A line without its markup. Common forms skip markdown-it, which is slow."""
        check_cancelled()
        if not _MARKUP.search(source):
            return Line(tidy(source).rstrip(",;"))
        if (bold := _BOLD_TERM.fullmatch(source)) and bold[2][:1] in ":(-–—":
            return Line(tidy(bold[1] + source[bold.end(1) + 2 :]).rstrip(",;"), len(tidy(bold[1])))
        return self._parsed_line(_WIKI_LINK.sub(r"[\1](#)", _FOOTNOTE.sub("", source)))

    def _parsed_line(self, source: str) -> Line:
        text, term_ends, depth = "", 0, 0
        opens_marked = in_word = is_struck = False
        for token in markdown_line(source, self._links):
            if token.type == "em_open" and text[-1:].isalnum():  # M*A*S*H
                text, in_word = text + token.markup, True
            elif token.type == "em_close" and in_word:
                text, in_word = text + token.markup, False
            elif token.type in ("s_open", "s_close"):
                is_struck = token.nesting > 0
            elif token.type in _MARKS_A_TERM:
                opens_marked |= not text
                depth += token.nesting
            elif is_struck:
                self._reading.note("text that is struck out is not read")
                if not text:
                    return Line("")
            elif token.type == "html_inline":
                if token.content.lower().startswith("<br"):
                    text += "; "
                elif not _HTML_STYLE.match(token.content):  # List<T>
                    text += token.content
            elif token.type != "image":
                opens_marked |= token.type == "code_inline" and not text
                text += token.content
            if opens_marked and text and not depth and not term_ends:
                term_ends = len(tidy(text).rstrip(":,; "))
        text = tidy(text).rstrip(",;")
        # In `**Dravonyx** Labs`, the name goes on.
        rest = text[term_ends:]
        goes_on = re.match(r" ?\w", rest) and not is_lower_case(rest)
        return Line(text, 0 if goes_on else term_ends)
