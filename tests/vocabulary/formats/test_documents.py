"""Word files, and Markdown that is dropped on the page: a list is read whole, prose for names."""

import io

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from earmark.extraction import terms_in_document
from earmark.vocabulary import Vocabulary
from earmark.vocabulary.reader import read_list

TERMS = ["Karla Duarte", "kubectl", "Summit", "net promoter score", "AT&T", "Nguyen | win"]
MINUTES = (
    "Karla Duarte opened the meeting and said that Veltrane had bought Ostrava Mills. "
    "She thanked the team. We expect the deal with Quorvia to close in the spring."
)


def word(*blocks):
    """A string is a paragraph, a pair a style and its text, and a list a table's rows."""
    document = docx.Document()
    for block in blocks:
        if callable(block):
            block(document)
        elif isinstance(block, list):
            table = document.add_table(0, len(block[0]))
            for row in block:
                for cell, text in zip(table.add_row().cells, row, strict=True):
                    cell.text = text
        else:
            style, text = block if isinstance(block, tuple) else (None, block)
            document.add_paragraph(text, style)
    document.save(saved := io.BytesIO())
    return saved.getvalue()


def bulleted(text, level):
    """As Word's own bullet button makes it."""

    def add(document):
        numbering = f'<w:ilvl w:val="{level}"/><w:numId w:val="1"/>'
        properties = document.add_paragraph(text)._p.get_or_add_pPr()
        properties.append(parse_xml(f"<w:numPr {nsdecls('w')}>{numbering}</w:numPr>"))

    return add


def defined(term, definition):
    def add(document):
        paragraph = document.add_paragraph()
        paragraph.add_run(term).bold = True
        paragraph.add_run(definition)

    return add


def read(content, name="a.docx"):
    data = content.encode() if isinstance(content, str) else content
    return [*map(str, Vocabulary.of(read_list(data, name, for_page=True)))]


@pytest.mark.parametrize(
    "blocks",
    [
        TERMS,
        ["\n".join(TERMS)],
        [("List Bullet", term) for term in TERMS],
        [("List Number", term) for term in TERMS],
        [bulleted(term, 0) for term in TERMS],
        [bulleted(term, 3) for term in TERMS],
        [f"•\t{term}" for term in TERMS],
        [f"{number}.\t{term}" for number, term in enumerate(TERMS, 1)],
        [[[term] for term in TERMS]],
        [[["\n".join(TERMS)]]],
        [[["Term", "Meaning"], *([term, "what we call it"] for term in TERMS)]],
        [[["No.", "Name"], *([str(n), term] for n, term in enumerate(TERMS))]],
        ["People", *TERMS[:2], ("Heading 2", "Others"), *(("List Bullet", t) for t in TERMS[2:])],
        ["Please use these spellings in the transcript.", "", *TERMS],
    ],
    ids="paragraphs breaks bullets numbers button indented typed-bullets typed-numbers column "
    "one-cell glossary numbered-table mixed introduced".split(),
)
def test_a_word_list_is_read_whole(blocks):
    data = word(("Title", "Spellings"), *blocks)
    assert read(data) == TERMS
    assert [*map(str, Vocabulary.parse(data, "a.docx"))] == TERMS


def test_signs_in_a_word_list_are_not_taken_for_markup():
    terms = ["M*A*S*H", "__init__", "List<T>", "C#", "#MeToo", "R&D", "3M", "[redacted] Inc"]
    assert read(word(*terms)) == terms


def test_a_word_table_needs_no_header_and_a_bold_term_no_colon():
    rows = [["Karla Duarte", "Veltrane"], ["Bo Ng", "Exane"]]
    assert read(word(rows)) == [cell for row in rows for cell in row]
    glossary = word(defined("churn", " how many leave"), defined("Summit:", " our yearly meeting"))
    assert read(glossary) == ["churn", "Summit"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Karla Duarte\n\nSummit\n\n## Tools\n\n- kubectl\n",
            ["Karla Duarte", "Summit", "kubectl"],
        ),
        ("1. Karla Duarte\n2. kubectl\n", ["Karla Duarte", "kubectl"]),
        (
            "- Bo Ng, Ann Lee, kubectl\n- Exane, Sify\n",
            ["Bo Ng", "Ann Lee", "kubectl", "Exane", "Sify"],
        ),
        ("| Bo Ng | Exane |\n|-|-|\n| Ann Lee | Sify |\n", ["Bo Ng", "Exane", "Ann Lee", "Sify"]),
        ("- Bo Ng - analyst at Quorvia\n- churn - a rate\n", ["Bo Ng", "churn", "Quorvia"]),
        ("- churn\n- Summit\n\nWe have a guest from Quorvia.\n", ["churn", "Summit", "Quorvia"]),
        ("- Siobhan | Shivawn\n- ~~Quorvia~~\n- Exane\n", ["Siobhan | Shivawn", "Exane"]),
        (
            "# Glossary\n\n## churn\n\nIt is a rate.\n\n## Summit\n\nIt is a meeting.\n",
            ["churn", "Summit"],
        ),
        ("```\nExane\nkubectl\n```\n", ["Exane", "kubectl"]),
    ],
)
def test_a_dropped_markdown_list_is_read_whole(text, expected):
    assert read(text, "a.md") == expected


PROSE = {
    "minutes": [MINUTES, "- lower costs", "- higher margins"],
    "actions": ["- Send the report to Veltrane", "- Hire two more engineers", "- Budget"],
    "agenda": ["1. Welcome and introductions", "2. Review of the Veltrane deal", "3. Questions"],
    "letter": ["Ostrava Mills", "12 Mill Road", "4 March 2025", "Dear Karla,", MINUTES, "Regards"],
    "turns": ["Ann Lee: We bought Veltrane.", "Operator: Thank you."] * 3,
    "sections": ["## Background", MINUTES, "## Next steps", "We will write to Exane."],
}


@pytest.mark.parametrize("kind", PROSE)
def test_prose_gives_only_its_names(kind):
    for name, data in (("a.docx", word(*PROSE[kind])), ("a.md", "\n\n".join(PROSE[kind]).encode())):
        assert read(data, name) == terms_in_document(data, name) != []


def test_a_name_or_title_that_says_so_makes_phrases_terms():
    phrases = ["Cost of goods sold", "Mergers and acquisitions"]
    assert read(word(*phrases), "finance-terms.docx") == phrases
    assert read(word(("Title", "Glossary"), *phrases)) == phrases


def test_a_table_that_the_list_reader_refuses_still_gives_its_names():
    data = word([["Product", "Weight"], ["Zyntara", "-3"], ["Quorvia", "heavy"]])
    assert {"Zyntara", "Quorvia"} <= {*read(data)}


def test_a_table_of_figures_does_not_make_a_report_a_list():
    lines = "Revenue Costs Margin Tax Interest Debt Cash Profit Dividend Capital".split()
    data = word(MINUTES, [["", "2024", "2025"], *([line, "1,200", "4%"] for line in lines)])
    assert read(data) == terms_in_document(data, "a.docx")
    assert "Veltrane" in read(data)
