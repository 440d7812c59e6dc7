import csv
import datetime
import io
import json
import logging
import unicodedata
from contextlib import suppress

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from earmark import Term, Vocabulary
from earmark.errors import InputError
from tests.vocabulary.reading import read, written

ROWS = [
    ["term", "sounds_like", "weight"],
    ["Nestlé", "", ""],
    ["Amazon.com, Inc.", "", 2],
    ["Nguyen", "win | noo-yen", 1.5],
]
EXPECTED = Vocabulary(
    ["Nestlé", Term("Amazon.com, Inc.", weight=2), Term("Nguyen", ("win", "noo-yen"), 1.5)]
)


def delimited(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


def workbook(*sheets, edit=lambda book: None):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    edit(book)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_text_as_notepad_saves_it(tmp_path, encoding, end):
    terms = ["Nestlé", "Amazon.com, Inc.", "Nguyen | win", "#MeToo", "787", "Term", "O’Hare"]
    path = tmp_path / "terms.txt"
    path.write_bytes(end.join(["# analysts", "#", "", *terms]).encode(encoding))
    assert Vocabulary.read(path) == Vocabulary(terms)


def test_text_as_it_is_pasted():
    pasted = '```\n- Exane,\n•\tSify\n"Acme, Inc."\nNguyen\t| win\n  Zürich\tGenève\n```\n'
    assert written(pasted, "a.txt") == [
        *("Exane", "Sify", "Acme, Inc.", "Nguyen | win", "Zürich", "Genève")
    ]


def test_the_numbers_of_a_numbered_list_are_not_part_of_its_terms():
    assert written("1. Exane\n2) 3M\n10.\tSify\n", "a.txt") == ["Exane", "3M", "Sify"]
    assert written("1. FC Köln\n", "a.txt") == ["1. FC Köln"]


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("above", [[], [["Names, for Q3"], [], ["", ""]]])
@pytest.mark.parametrize("header", [ROWS[0], [" Terms", "Sounds Like", "WEIGHT "]])
def test_tables_as_excel_saves_them(separator, above, header):
    rows = [*above, header, ROWS[1], ["", "", ""], *ROWS[2:]]
    assert read(delimited(rows, separator).encode("cp1252"), "TERMS.CSV") == EXPECTED
    assert read(workbook(rows), "terms.xlsx") == EXPECTED


def test_excels_unicode_text_is_a_table():
    assert read(delimited(ROWS, "\t").encode("utf-16"), "terms.txt") == EXPECTED


def test_a_declared_separator_and_a_decimal_comma():
    (term,) = read("sep=;\r\nweight;term\r\n1,5;Sify\r\n", "a.csv")
    assert term == Term("Sify", weight=1.5)


@pytest.mark.parametrize("header", ["", "term\n"])
def test_a_comma_in_a_lone_column_is_part_of_the_term(header):
    terms = ["Exane", "Amazon.com, Inc.", "Sify"]
    assert written(header + "\n".join(terms), "a.csv") == terms


@pytest.mark.parametrize("separator", [",", ", ", ";", "\t"])
def test_with_no_term_column_every_text_cell_is_a_term(separator):
    text = f"1{separator}Exane{separator}3M\n2{separator}Sify{separator}0.5\n"
    assert written(text, "a.csv") == ["Exane", "3M", "Sify"]


def test_what_is_not_read_is_named(tmp_path, caplog):
    caplog.set_level(logging.INFO)
    book = workbook([["About this list"]], [["Q3 names"], ["term", "owner"], ["Exane", "sales"]])
    assert written(book, "a.xlsx") == ["Exane"]
    assert not caplog.text  # Only reading a path is the library's edge.
    (path := tmp_path / "a.xlsx").write_bytes(book)
    Vocabulary.read(path)
    assert "Sheet1: not read" in caplog.text
    assert "Q3 names, owner" in caplog.text


def test_cells_that_excel_took_for_numbers_or_dates():
    vocabulary = read(workbook([["term"], [787], [datetime.date(2025, 3, 1)]]), "a.xlsx")
    assert vocabulary.terms == (Term("787"),)
    assert "made it a date" in vocabulary.skipped[0].reason


def test_all_visible_sheets_are_read():
    def hide_last(book):
        book.worksheets[-1].sheet_state = "hidden"

    book = workbook([["Exane"]], [["Sify"]], [["Lookup"]], edit=hide_last)
    assert written(book, "a.xlsx") == ["Exane", "Sify"]


def test_json_of_strings_and_objects():
    items = [
        "Nestlé",
        {"Term": "Amazon.com, Inc.", "weight": 2, "sounds_like": None},
        {"term": "Nguyen", "sounds_like": ["win", "noo-yen"], "weight": "1.5"},
    ]
    assert read(json.dumps(items).encode("utf-16"), "a.json") == EXPECTED
    assert read(json.dumps({"terms": items}), "a.json") == EXPECTED


def test_a_weight_of_zero_is_not_taken_for_an_empty_cell():
    assert read(workbook([["term", "weight"], ["Sify", 0]]), "a.xlsx").terms[0].weight == 0
    assert read('[{"term": "Sify", "weight": 0}]', "a.json").terms[0].weight == 0


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "term,weight\n\nSify,high", "a.csv, line 3: the weight .* not 'high'"),
        ("a.csv", "term,weight\nSify,-1", "line 2: the weight"),
        ("a.csv", "term,weight\nAcme, Inc.,2", "line 2: more cells than the header"),
        ("a.csv", 'term,weight\n"Sify,1\nExane,2', "line 2: a quote"),
        ("a.csv", "notes,sounds_like\nNguyen,win", "none named term"),
        ("a.csv", "sounds_like\nwin", "a.csv, line 1: has a sounds_like column, but none named"),
        ("a.tsv", "Analysts\n\nSounds Like\nwin", "line 3: has a sounds_like column"),
        ("a.txt", "sounds_like\nwin", "line 1: has a sounds_like column"),
        ("a.csv", "term,Term\nSify,Exane", "more than one term column"),
        ("a.csv", "term" + ",x" * 2000 + "\nSify", "more than 2,000 columns"),
        ("a.csv", "name" + ",company" * 30 + "\nSify", "more than 30 columns of terms"),
        ("a.json", '["Sify",\n"Exane"', "line 2: not valid JSON"),
        ("a.json", '{"Sify": 2}', "must be a list"),
        ("a.json", '["Sify", {"owner": "Exane"}]', 'item 2: has no "term"'),
        ("a.json", '[{"sounds_like": ["win"]}]', 'item 1: has no "term"'),
        ("a.txt", "Exane\nSi\0fy", "line 2: holds a control character"),
        ("a.json", '[["Sify"]]', "item 1: a term is a string"),
        ("a.json", "[" * 500_000, "too deep"),  # Python 3.13 can nest 10,000 deep.
        ("a.xlsx", "Sify", "not an xlsx workbook"),
        ("a.txt", r"{\rtf1\ansi Sify}", "plain text"),
        ("a.wav", b"RIFF\0\0\0\0WAVEfmt \x10\0\0\0\1", "not"),
        ("a.txt", "Sify\n" * 50_100, "a.txt: more than 50,000 terms"),
        ("a.txt", b"x" * 10_000_001, "larger than 10 MB"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_file_that_cannot_be_read_says_why(name, content, message):
    with pytest.raises(InputError, match=message):
        read(content, name)


def test_a_stray_cell_in_the_far_corner_is_refused_before_the_sheet_is_built():
    def add_stray(book):
        book.worksheets[-1]["ZZ9000"] = "x"

    with pytest.raises(InputError, match="spans over"):
        read(workbook([["Sify"]], edit=add_stray), "a.xlsx")


@pytest.mark.parametrize(
    ("header", "row"),
    [("Name,Company", "Name{},Acme"), ("Name,Company", "Name{},"), ("term", "Name{}")],
)
def test_the_limit_counts_terms_and_not_repeats_or_empty_cells(header, row):
    text = "\n".join([header, *map(row.format, range(49_999))])
    assert len(Vocabulary() + read(text, "a.csv") + ["Acme"]) == 50_000


@pytest.mark.parametrize(
    ("name", "template"),
    [
        ("a.txt", "{0}\nSify | {0}\nSify\nExane"),
        ("a.csv", "term,sounds_like,{0}\n{0}\nSify,{0}\nExane"),
        ("a.csv", "Phrase,IPA,DisplayAs\n{0},,{0}\nExane"),
        ("a.md", "- {0}\n- {0} -> Sify\n- Exane"),
        ("a.json", '["{0}", "Exane"]'),
        ("a.html", "<p>We met Exane and {0}.</p>"),
    ],
)
def test_a_pile_of_accents_is_never_normalised(monkeypatch, name, template):
    def normalize(form, text, real=unicodedata.normalize):
        assert len(text) < 1000
        return real(form, text)

    monkeypatch.setattr(unicodedata, "normalize", normalize)
    pile = "A" + "\u0301\u0316" * 20_000
    vocabulary = Vocabulary([pile, f"Sify | {pile}"]) + read(template.format(pile), name)
    assert Term("Exane") in vocabulary
    assert max(len(str(term)) for term in vocabulary) < 100
    assert "longer than 200" in vocabulary.skipped[0].reason


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"none\.txt: No such file"):
        Vocabulary.read(tmp_path / "none.txt")


PIECES = [
    *'\t\n\r ,;|"#[]{}:1é*/\\()“',
    *("term", "weight", "sep=", "- ", "Name", "Surname", "DisplayAs", "\n-|-\n", ": ", "**"),
]
NAMES = st.text("abZé&.,;'\" -", max_size=10).map("X{}".format)


@given(st.lists(NAMES, min_size=1, max_size=5), st.sampled_from(",;\t"))
def test_any_table_of_names_reads_back(names, separator):
    text = delimited([["term", "weight"], *([name, 2] for name in names)], separator)
    assert read(text, "a.csv") == Vocabulary(Term(name, weight=2) for name in names)


@given(
    st.lists(st.sampled_from(PIECES)).map("".join),
    st.sampled_from(["a.txt", "a.csv", "a.json", "a.md", "a.yaml", "a.dic"]),
)
def test_any_text_gives_usable_terms_or_a_message(text, name):
    with suppress(InputError):
        assert all(term.text and term.weight >= 0 for term in read(text, name))
