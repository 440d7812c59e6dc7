"""Markdown as a list: its items, table rows and glossary entries."""

import html
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from typing import Any

from markdown_it.token import Token

from earmark.errors import InputError, check_cancelled
from earmark.extraction.markup import markdown_blocks, markdown_line
from earmark.language.english.term_lists import is_lower_case, is_sentence
from earmark.vocabulary.cells import (
    ARROW,
    Item,
    Table,
    TableRow,
    is_address,
    is_comment,
    limited,
    most,
)
from earmark.vocabulary.delimited import BULLET
from earmark.vocabulary.headings import WRITTEN_ROLES, Role, has_term_column, is_category, role_of
from earmark.vocabulary.lines import item_entries
from earmark.vocabulary.prose import one_term_each
from earmark.vocabulary.reading import Entry, Reading, example
from earmark.vocabulary.tables import column_entries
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
_OPENS = ("strong_open", "em_open", "link_open")
_CLOSES = ("strong_close", "em_close", "link_close")
# A glossary of the largest size may spend several lines on a term.
_MOST_LINES = 4 * MAX_TERMS


@dataclass
class _Block:
    kind: str
    """`item`, `paragraph`, `table`, or a heading's tag, such as `h2`."""
    lines: list[str] = field(default_factory=list)
    depth: int = 0
    """How many lists it is in."""
    rows: list[TableRow] = field(default_factory=list)


def markdown_entries(text: str, reading: Reading, *, bare_lines: bool) -> Iterator[Entry]:
    """With `bare_lines`, a line outside any list is a term too, as it is in a text file."""
    document = _Document(text, reading)
    blocks = document.blocks
    found = [*document.items(bare_lines=bare_lines)]
    if _only_describe(found) and (headings := document.defined_headings()):
        reading.warn("its headings are taken for the terms, and the text under them is not read")
        found = [("headings", item) for item in headings]
    elif not found or reading.is_prompt:
        found = [*document.items(bare_lines=True)]
        prose = [("lines", Item(text)) for text in document.unread if is_sentence(text)]
        if reading.is_prompt or 2 * len(prose) > len(found):
            found += prose
            document.unread = [text for text in document.unread if not is_sentence(text)]
    if document.unread:
        say = reading.note if all(map(is_sentence, document.unread)) else reading.warn
        say(f"text outside the lists and tables is not read: {example(document.unread)}")
    headed = any(has_term_column(block.rows[0].cells) for block in blocks if block.rows)
    for kind, run in groupby(found, key=lambda each: each[0]):
        parts = [part for _, part in run]
        if items := [part for part in parts if isinstance(part, Item)]:
            reading.source(f"its {kind}")
            if kind == "lines" or reading.is_prompt:
                items = one_term_each(items, reading)
            yield from item_entries(items, reading, is_glossary=kind != "lines")
        for table in (part for part in parts if isinstance(part, Table)):
            yield from _table_entries(table, reading, others_are_headed=headed)


def _only_describe(found: list[tuple[str, Item | Table]]) -> bool:
    """Whether there is no list or table, or the list items are mostly descriptions."""
    parts = [part for kind, part in found if kind != "lines"]
    return not parts or most(isinstance(part, Item) and _is_description(part) for part in parts)


def _table_entries(table: Table, reading: Reading, *, others_are_headed: bool) -> Iterator[Entry]:
    header = table.rows[0]
    roles = {role_of(cell) for cell in header.cells}
    # `Service | Meaning` is a glossary, and `Version | Date` is not.
    if others_are_headed and not has_term_column(header.cells) and role_of(header.cells[0]):
        reading.warn("the table is not read, as it has no term column", table.where(header))
    elif len(table.rows) > 1:
        if roles == {None} and len(header.cells) == 1 and header.filled:
            reading.note(f"{header.filled[0]!r:.60} is taken for a heading", table.where(header))
        yield from column_entries(table, 0, reading)


class _Document:
    """The blocks of a Markdown file. `unread` collects the text that is passed over."""

    def __init__(self, text: str, reading: Reading) -> None:
        lines = text.splitlines()
        if len(lines) > _MOST_LINES:
            raise InputError(f"{reading.name}: more than {_MOST_LINES:,} lines, which is the limit")
        text = _FRONT_MATTER.sub(lambda found: "\n" * found[0].count("\n"), "\n".join([*lines, ""]))
        self._reading = reading
        self._lines = text.split("\n")
        self._links: dict[str, Any] = {}
        # Most lines have no markup, so only those that do are parsed further, in `_item`.
        self.blocks = [*self._blocks(markdown_blocks(text, self._links, reading.name))]
        self.unread: list[str] = []

    def items(self, *, bare_lines: bool) -> Iterator[tuple[str, Item | Table]]:
        """The items and tables, each with the kind of place that it is in, as notes name it."""
        self.unread = []
        skip_below = None
        blocks = [*self.blocks, _Block("end"), _Block("end")]
        for block, following, third in zip(blocks, blocks[1:], blocks[2:], strict=False):
            if skip_below is not None and block.depth > skip_below:
                continue
            skip_below = None
            if block.kind == "table":
                yield "tables", Table(self._reading.name, block.rows)
            elif block.kind == "item":
                has_children = following.kind == "item" and following.depth > block.depth
                items = self._list_item(block)
                if has_children and items and self._is_described(items[0], following, third):
                    skip_below = block.depth
                    self.unread += following.lines[:1]
                    items = [Item(items[0].text.removesuffix(":"), items[0].term_ends)]
                elif has_children and items and _is_label(items[0].text):
                    items = [Item(f"{items[0].text.removesuffix(':')}:")]
                yield from (("list items", item) for item in items)
            elif block.kind == "paragraph" and not block.depth:
                yield from self._paragraph(block, following, bare_lines=bare_lines)

    def defined_headings(self) -> list[Item]:
        """The deepest headings as terms, if there are several and a description follows most."""
        level = max((block.kind for block in self.blocks if block.kind[0] == "h"), default=None)
        pairs = [pair for pair in pairwise([*self.blocks, _Block("end")]) if pair[0].kind == level]
        described = sum(
            after.kind == "paragraph" and " " in after.lines[0] and is_lower_case(after.lines[0])
            for heading, after in pairs
            if not is_category(heading.lines[0])
        )
        if described < 2 or 2 * described <= len(pairs):
            return []
        self.unread = []
        return [self._item(heading.lines[0]) for heading, _ in pairs]

    def _blocks(self, tokens: list[Token]) -> Iterator[_Block]:
        depth = 0
        rows: list[TableRow] = []
        for index, token in enumerate(tokens):
            if token.type in ("list_item_open", "list_item_close"):
                depth += token.nesting
            elif token.type == "tr_open" and token.map:
                rows.append(self._row(token.map[0], rows[0].cells if rows else None))
            elif token.type == "table_close":
                filled = [rows[0], *(row for row in rows[1:] if row.filled)]
                yield _Block("table", rows=limited(filled, self._reading.name))
                rows = []
            elif token.type in ("fence", "code_block") and token.content.strip():
                yield _Block("paragraph", _filled_lines(token.content), depth)
            elif token.type == "html_block":
                for text in _HTML_ITEM.findall(token.content):
                    yield _Block("item", [html.unescape(text).strip()], depth + 1)
            elif token.type == "inline" and not rows and token.content.strip():
                kind = tokens[index - 1].tag
                if kind == "p":
                    kind = "item" if tokens[index - 2].type == "list_item_open" else "paragraph"
                yield _Block(kind, _filled_lines(token.content), depth)

    def _row(self, line: int, header: Sequence[object] | None) -> TableRow:
        """Split the line here, since the parser drops cells beyond the header's width."""
        text = self._lines[line].strip().lstrip("> ").removeprefix("|")
        raw = re.split(r"(?<!\\)\|", re.sub(r"(?<!\\)\|$", "", text))
        cells = [self._item(cell.strip().replace("\\|", "|")).text for cell in raw]
        if header is None:
            return TableRow(line + 1, ["No." if cell == "#" else cell for cell in cells])
        last = role_of(header[-1])
        if last is Role.SOUNDS_LIKE or (last and last not in WRITTEN_ROLES):
            cells[len(header) - 1 :] = ["|".join(cells[len(header) - 1 :])]
        return TableRow(line + 1, cells)

    def _list_item(self, block: _Block) -> list[Item]:
        """Lines that follow without a bullet are the wrapped definition, or else more terms."""
        first, *rest = (self._item(_CHECKBOX.sub("", line, count=1)) for line in block.lines)
        if any(map(_is_description, rest)) or re.search(r": | [-–—] |:$", first.text):
            self.unread += [item.text for item in rest[:1]]
            term = Item(first.text.removesuffix(":"), first.term_ends)
            return [term if rest else first]
        if not first.term_ends and is_sentence(first.text) and "(" not in first.text:
            self.unread.append(first.text)
            return []
        return [item for item in (first, *rest) if item.text and not is_address(item.text)]

    def _is_described(self, parent: Item, child: _Block, after: _Block) -> bool:
        """Whether a nested item defines its parent. Several short phrases are terms instead."""
        item = self._item(child.lines[0])
        is_alone = after.kind != "item" or after.depth < child.depth
        is_worded = is_sentence(item.text) or re.match(
            r"(?i)(?:the|an?|our) |\w[\w ]*: ", item.text
        )
        return (
            not is_category(parent.text) and _is_description(item) and bool(is_alone or is_worded)
        )

    def _paragraph(
        self, block: _Block, following: _Block, *, bare_lines: bool
    ) -> Iterator[tuple[str, Item]]:
        after = following.lines[:1] if following.kind == "paragraph" else []
        items = [self._item(line) for line in block.lines]
        in_definition = False
        for item, (line, below) in zip(items, pairwise([*block.lines, *after, ""]), strict=False):
            rest = item.text[item.term_ends :]
            if line.startswith((": ", ":\t", "~ ")):
                in_definition = True
            elif below.startswith((": ", ":\t", "~ ")):
                yield "definitions", Item(item.text, len(item.text))
            elif not item.text or is_comment(line):
                continue
            elif BULLET.match(line):
                yield "list items", self._item(BULLET.sub("", line))
            elif item.term_ends and not rest and following.kind in ("item", "table") and not below:
                self.unread.append(item.text)
            elif item.term_ends and line[0] in "*_`" and not _is_remark(item):
                in_definition = not rest and not below.startswith(line[0])
                yield "definitions", item
            elif in_definition and (not bare_lines or _is_description(item)):
                continue
            elif bare_lines and not _is_prose(item.text):
                yield "lines", item
            else:
                self.unread.append(item.text)

    def _item(self, line: str) -> Item:
        """A line without its markup. Common forms skip the parser, which is slow."""
        check_cancelled()
        if not _MARKUP.search(line):
            return Item(tidy(line).rstrip(",;"))
        if (bold := _BOLD_TERM.fullmatch(line)) and bold[2][:1] in ":(-–—":
            return Item(tidy(bold[1] + line[bold.end(1) + 2 :]).rstrip(",;"), len(tidy(bold[1])))
        return self._parsed_item(_WIKI_LINK.sub(r"[\1](#)", _FOOTNOTE.sub("", line)))

    def _parsed_item(self, line: str) -> Item:
        text, term_ends, depth, struck = "", 0, 0, False
        opens_marked = in_word = False
        for token in markdown_line(line, self._links):
            if token.type == "em_open" and text[-1:].isalnum():  # M*A*S*H
                text, in_word = text + token.markup, True
            elif token.type == "em_close" and in_word:
                text, in_word = text + token.markup, False
            elif token.type in ("s_open", "s_close"):
                struck = token.nesting > 0
            elif token.type in _OPENS or token.type in _CLOSES:
                opens_marked |= not text
                depth += token.nesting
            elif struck:
                self._reading.note("text that is struck out is not read")
                if not text:
                    return Item("")
            elif token.type == "html_inline":
                is_break = token.content.lower().startswith("<br")
                text += (
                    "; " if is_break else "" if _HTML_STYLE.match(token.content) else token.content
                )
            elif token.type != "image":
                opens_marked |= token.type == "code_inline" and not text
                text += token.content
            if opens_marked and text and not depth and not term_ends:
                term_ends = len(tidy(text).rstrip(":,; "))
        text = tidy(text).rstrip(",;")
        # In `**Dravonyx** Labs`, the name goes on.
        rest = text[term_ends:]
        goes_on = re.match(r" ?\w", rest) and not is_lower_case(rest)
        return Item(text, 0 if goes_on else term_ends)


def _filled_lines(text: str) -> list[str]:
    return [line.strip() for line in text.split("\n") if line.strip()]


def _is_description(item: Item) -> bool:
    """Several words that are neither a name nor a term with a definition of its own."""
    text = item.text
    if item.term_ends or "|" in text or " " not in text or ARROW.search(text):
        return False
    label = re.split(r": | [-–—] | \(", text)[0]
    return role_of(label) is not None or (" " in label and is_lower_case(label))


def _is_label(text: str) -> bool:
    return text.endswith(":") or is_category(text)


def _is_prose(text: str) -> bool:
    label = re.split(r": | [-–—] ", text)[0]
    return is_sentence(label)


def _is_remark(item: Item) -> bool:
    """Whether emphasis opens a remark, not a term: `**Note:** keep this sorted`."""
    marked = item.text[: item.term_ends]
    return (
        role_of(marked) is Role.OTHER or is_sentence(marked) or marked.lower().startswith("last ")
    )
