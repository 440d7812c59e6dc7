import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from earmark import Term, Vocabulary
from earmark.errors import UsageError
from earmark.vocabulary import term_list
from earmark.vocabulary.adding import ListFile
from earmark.vocabulary.terms import as_object
from tests.vocabulary.reading import notes, ods, read


def ids(vocabulary):
    return {term.text: term.id for term in vocabulary}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "ID,Name\n007,Ann Lee\n12,Bob Ray\n,Cy Dee\n"),
        ("a.csv", "First name;Last name;id\nAnn;Lee; 007 \nBob;Ray;12\nCy;Dee\n"),
        ("a.csv", "Record ID,Name,Contact ID\n007,Ann Lee,1\n12,Bob Ray,2\nNULL,Cy Dee,3\n"),
        ("a.csv", "Account ID,contact_id,Name\n1,007,Ann Lee\n2,12,Bob Ray\n3,n/a,Cy Dee\n"),
        ("a.md", "| Id | Term |\n|-|-|\n| 007 | Ann Lee |\n| 12 | Bob Ray |\n| | Cy Dee |\n"),
        ("a.json", '[{"term":"Ann Lee","id":"007"}, {"text":"Bob Ray","id":12}, "Cy Dee"]'),
        ("a.yaml", "- term: Ann Lee\n  id: 007\n- term: Bob Ray\n  id: 12\n- Cy Dee\n"),
    ],
)
def test_an_id_is_read_as_text(name, content):
    assert ids(read(content, name)) == {"Ann Lee": "007", "Bob Ray": "12", "Cy Dee": None}


def test_a_spreadsheet_number_is_an_id_unless_it_has_lost_digits():
    def row(*cells):
        text = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
        number = '<table:table-cell office:value-type="float" office:value="{}"/>'
        written = "".join((text if isinstance(c, str) else number).format(c) for c in cells)
        return f"<table:table-row>{written}</table:table-row>"

    book = ods(row("id", "term") + row(1042, "Exane") + row(12345678901234567890, "Sify"))
    assert ids(read(book, "a.ods")) == {"Exane": "1042", "Sify": None}
    assert "is not read" in notes(book, "a.ods")


def test_an_id_that_a_spreadsheet_rounded_on_saving_is_not_read():
    table = "id,term\n1.23457E+11,Exane\n12E45,Sify\n"
    assert ids(read(table, "a.csv")) == {"Exane": None, "Sify": "12E45"}
    assert "has lost digits" in notes(table, "a.csv")


def test_a_contacts_id_is_not_given_to_the_company():
    assert ids(read("Contact ID,Company\n1,Exane\n", "a.csv")) == {"Exane": None}
    table = "id,name,company\n1,Ann Lee,Exane\n2,Bob Ray,Exane\n3,,Sify\n"
    assert ids(read(table, "a.csv")) == {
        "Ann Lee": "1",
        "Exane": None,
        "Bob Ray": "2",
        "Sify": None,
    }


def test_a_bad_id_in_a_file_costs_only_the_id():
    content = '[{"term": "Exane", "id": {"oid": 1}}]'
    assert ids(read(content, "a.json")) == {"Exane": None}
    assert "is not read" in notes(content, "a.json")


@pytest.mark.parametrize("bad", [1.5, True, ["a"], "x" * 201, "a\0", "\ud800"])
def test_a_bad_id_in_python_is_refused(bad):
    with pytest.raises(UsageError, match="the id of 'Exane'"):
        Term("Exane", id=bad)


def test_namesakes_keep_no_id_however_lists_are_joined():
    twice = read("id,name\n1,Ann Lee\n2,ANN LEE\n1,Ann Lee\n", "a.csv")
    assert "several ids" in twice.warnings[0]
    rewritten = read(json.dumps([*map(as_object, twice.entries())]), "a.json")
    for each in (twice, Vocabulary(twice), twice + [Term("Ann Lee", id="1")], rewritten):  # noqa: RUF005
        assert (ids(each), each.namesakes) == ({"Ann Lee": None}, {"Ann Lee": ("1", "2")})
    assert ids(Vocabulary(["Ann Lee", Term("Ann Lee", id=0)])) == {"Ann Lee": "0"}


def test_ids_tell_lists_apart_but_not_what_is_compiled():
    one, other = (Vocabulary([Term("Exane", id=each)]) for each in "12")
    assert one.digest != other.digest
    assert one.without_ids == other.without_ids == Vocabulary(["Exane"])


def test_no_list_waits_while_another_is_indexed(monkeypatch):
    both = threading.Barrier(2, timeout=30)

    def index(vocabulary):
        both.wait()
        return vocabulary.terms[0].text

    monkeypatch.setattr(term_list, "_index", index)
    with ThreadPoolExecutor(2) as pool:
        assert [*pool.map(lambda text: Vocabulary([text]).index, "AB")] == ["A", "B"]


def test_adding_to_a_list_keeps_its_ids(tmp_path):
    (path := tmp_path / "a.csv").write_text("id,term\n007,Exane\n")
    ListFile(path).add([Term("Exane", ("exayne",)), Term("Sify")])
    assert Vocabulary.read(path).terms == (Term("Exane", ("exayne",), id="007"), Term("Sify"))
