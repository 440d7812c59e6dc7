"""The body of a Word file as Markdown, which keeps its headings, bullets, tables and bold terms."""

import io
import re
import zipfile
from collections.abc import Iterator
from itertools import takewhile, zip_longest
from xml.etree.ElementTree import Element, iterparse

from earmark.errors import check_cancelled
from earmark.extraction.office import BREAKS

_BODY = "word/document.xml"
_MARKUP = re.compile(r"[\\*_`\[<~&]|^[#>]")
# A bullet or number that was typed, and not made by Word. With no dot, `3 ` may open a name.
_TYPED_MARKER = re.compile(r"\s*(?:[-*+–—]\s+|[•◦▪●○■‣·]\s*|\d+[.)]\s+|[a-z][.)]\t)")


def word_markdown(data: bytes) -> str:
    """`office_text` must have accepted the file, which checks its size and its XML."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if _BODY not in archive.namelist():
            return ""
        with archive.open(_BODY) as xml:
            return "\n".join(_lines(iterparse(xml, ("start", "end"))))


def _lines(events: Iterator[tuple[str, Element]]) -> Iterator[str]:
    """Each paragraph and row is cleared once it is read, so that the tree stays small."""
    tables, depth, has_rule = 0, -1, False
    for event, node in events:
        tag = _tag(node)
        if tag == "tbl":
            tables += 1 if event == "start" else -1
            has_rule, depth = False, -1
            yield ""
        elif event == "start":
            continue
        elif tag == "tr":
            # A cell's paragraphs go in successive rows, as they stand side by side on the page.
            cells = [_texts(cell) for cell in node.iterfind("{*}tc")]
            for row in zip_longest(*cells, fillvalue=""):
                yield "| " + " | ".join(_escaped(text).replace("|", "\\|") for text in row) + " |"
                if not has_rule:
                    yield "|-" * len(row) + "|"
                has_rule = True
        elif tag == "p" and not tables:
            check_cancelled()
            depth = min(_level(node), depth + 1)  # Markdown cannot skip a level.
            yield from _paragraph(node, depth)
        if event == "end" and (tag in ("tr", "moveFrom") or (tag == "p" and not tables)):
            node.clear()


def _paragraph(node: Element, depth: int) -> Iterator[str]:
    is_heading = re.search("(?i)heading|title", _property(node, "pStyle") or "")
    runs = (run for run in node.iterfind(".//{*}r") if _text(run))
    bold = "".join(map(_text, takewhile(_is_bold, runs))).strip()
    for line in filter(str.strip, _text(node).split("\n")):
        typed = _TYPED_MARKER.match(line)
        line = line[typed.end() if typed else 0 :].strip()
        term = bold if line.startswith(bold) and line != bold else ""
        text = f"**{_escaped(term)}**" * bool(term) + _escaped(line[len(term) :])
        marker = "# " if is_heading else "  " * depth + "- " if typed or depth >= 0 else ""
        # What follows a tab is most often a role or a definition.
        yield f"\n{marker}" + " - ".join(filter(None, map(str.strip, text.split("\t"))))


def _level(paragraph: Element) -> int:
    """How deep in a list it is, from 0. It is -1 outside any list."""
    level = _property(paragraph, "numPr/{*}ilvl") or ""
    is_styled = (_property(paragraph, "pStyle") or "").startswith(("ListBullet", "ListNumber"))
    return int(level[:1]) if level.isdecimal() else 0 if is_styled else -1


def _is_bold(run: Element) -> bool:
    bold = run.find("{*}rPr/{*}b")
    return bold is not None and not {"0", "false"}.intersection(bold.attrib.values())


def _property(paragraph: Element, path: str) -> str | None:
    found = paragraph.find(f"{{*}}pPr/{{*}}{path}")
    return None if found is None else next(iter(found.attrib.values()), None)


def _texts(cell: Element) -> list[str]:
    lines = (line for each in cell.iterfind(".//{*}p") for line in _text(each).split("\n"))
    return [line.strip() for line in lines if line.strip()]


def _text(node: Element) -> str:
    """Only a run's children count: a paragraph's properties name its tab stops `tab` too."""
    runs = [node] if _tag(node) == "r" else node.iterfind(".//{*}r")
    parts = (part for run in runs for part in run)
    return "".join(p.text or "" if _tag(p) == "t" else BREAKS.get(_tag(p), "") for p in parts)


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text)


def _tag(node: Element) -> str:
    return node.tag.rpartition("}")[2]
