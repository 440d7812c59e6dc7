import json

import pytest

from earmark import Term, Vocabulary
from earmark.vocabulary.adding import ListFile
from tests.vocabulary.reading import notes, read, written
from tests.vocabulary.test_files import workbook

PAIRS = [("cube control", "kubectl"), ("vel train", "Veltrane")]
MEANT = ["kubectl | cube control", "Veltrane | vel train"]


def lines(form, pairs=PAIRS):
    return "".join(form.format(*pair) + "\n" for pair in pairs)


@pytest.mark.parametrize(
    "header",
    "word,replacement;From,To;Wrong,Right;Find,Replace;Replace,With;Spoken,Written;When I say,Type;"
    "Original,Replacement;heard,replace_with;Term,Correction;Misheard,Correct".split(";"),
)
def test_the_replacement_is_the_term_in_any_table(header):
    keys = header.split(",")
    records = json.dumps([dict(zip(keys, pair, strict=True)) for pair in PAIRS])
    for name, content in [
        ("a.csv", lines("{},{}", [keys, *PAIRS])),
        ("a.csv", lines("{1};{0}", [keys, *PAIRS])),
        ("a.txt", lines("{}\t{}", [keys, *PAIRS])),
        ("a.txt", lines("{} -> {}", [keys, *PAIRS])),
        ("a.md", lines("| {} | {} |", [keys, "--", *PAIRS])),
        ("a.xlsx", workbook([keys, *PAIRS])),
        ("a.json", records),
        ("a.yaml", f"replacements: {records}"),
    ]:
        assert written(content, name) == MEANT, content


@pytest.mark.parametrize(
    "sign", [" -> ", "->", " => ", " → ", "→", " --> ", " ⇒ ", " > ", " = ", ": "]
)
@pytest.mark.parametrize("form", ["{}#{}", '"{}"#"{}"', "- {}#{}"])
def test_and_after_any_arrow(sign, form):
    text = lines(form.replace("#", sign))
    assert written(text, "a.txt") == written(text, "a.md") == MEANT


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", lines("{1} <- {0}")),
        ("a.txt", "cube control -> kubectl, vel train -> Veltrane"),
        ("a.txt", lines("{}\t{}")),
        ("a.md", lines("- **{}** → `{}`")),
        ("a.csv", lines("{},{}")),
        ("a.json", json.dumps(dict(PAIRS))),
        ("a.json", json.dumps({"version": 1, "replacements": dict(PAIRS)})),
        ("a.json", json.dumps([{"from": [heard], "to": term} for heard, term in PAIRS])),
        ("a.yaml", lines("{}: {}")),
        ("a.yaml", lines("- {}: {}")),
        ("a.yaml", lines("- {} -> {}")),
    ],
)
def test_and_with_no_header(name, text):
    assert written(text, name) == MEANT


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.txt", "Exane -> a broker\nKessaryn -> kess a rin", ["Exane", "Kessaryn"]),
        ("a.txt", "Exane\nnode->next\nSify", ["Exane", "node->next", "Sify"]),
        ("a.txt", "Exane\nSify\nsiffy, sea fee => Sify", ["Exane", "Sify | siffy | sea fee"]),
        (
            "a.txt",
            "churn rate: customers lost\nnet debt: loans less cash",
            ["churn rate", "net debt"],
        ),
        ("a.txt", "Engine X -> nginx", ["nginx | Engine X"]),
        ("a.csv", "phrase,replacement\nExane,\nsiffy,Sify", ["Exane", "Sify | siffy"]),
        ("a.csv", "from,to\num,\nsiffy,Sify", ["Sify | siffy"]),
        ("a.txt", "Jason > JSON\nEngine X > nginx", ["JSON | Jason", "nginx | Engine X"]),
        ("a.txt", "Exane\nSettings > Privacy\nSify", ["Exane", "Settings > Privacy", "Sify"]),
        ("a.txt", "p > 0.05\nn > 30", ["p > 0.05", "n > 30"]),
        ("a.txt", "Exane > a broker\nSify > a firm", ["Exane > a broker", "Sify > a firm"]),
        ("a.csv", "Term,Type\nExane,broker", ["Exane"]),
        ("a.csv", "Term,When I say,Type\nExane,ex ann,broker", ["Exane"]),
        ("a.csv", "Name,From,To\nAnn Lee,May,June", ["Ann Lee"]),
        ("a.yaml", "terms: [Exane]\ncorrections: {btw: by the way}", ["Exane", "by the way | btw"]),
    ],
)
def test_what_only_looks_like_a_replacement(name, text, expected):
    assert written(text, name) == expected


@pytest.mark.parametrize(
    "line",
    [
        *("Veltrane | Ostrava Mills | Quorvia", "Ann Lee | Bob Ray", "John Smith | Mary Smith"),
        *("IBM | SAP | AWS", "Priya | Omar", "Exane | Jean-Luc van Dam", "Ольга | Дмитрий"),
    ],
)
def test_names_in_a_row_are_not_rewritten_as_the_first(line, caplog):
    for vocabulary in (read(line, "a.txt"), read(f"- {line}", "a.md"), Vocabulary([line])):
        assert vocabulary.terms == tuple(map(Term, line.split(" | ")))
        assert "sounds nothing like" in vocabulary.warnings[0]
    assert len(caplog.records) == 1


@pytest.mark.parametrize(
    "line",
    [
        *("Nguyen | win", "Nguyen | Win", "Siobhan | Shivawn", "Caoimhe | Keeva", "SQL | Sequel"),
        *("Geoff | Jeff", "Sadhbh | SYE-v", "C# | C Sharp", "東京 | Tokyo", "IBM | big blue"),
        *("Priya Raghunathan | Pria Ragunatan", "Ann Lee | Ann", "Xochitl | Sochi | So-chee"),
    ],
)
def test_a_real_alias_stays(line):
    vocabulary = read(line, "a.txt")
    assert ([*map(str, vocabulary)], vocabulary.notes) == ([line], ())


def test_an_alias_that_is_plainly_meant_is_obeyed(tmp_path):
    assert written("term,sounds_like\nIBM,Big Blue", "a.csv") == ["IBM | big blue"]
    assert "looks like another name" in notes("term,sounds_like\nIBM,Big Blue", "a.csv")
    assert written("Sadhbh (pronounced Five)", "a.txt") == ["Sadhbh | five"]
    term = Term("IBM", ("Big Blue",))
    assert Vocabulary([term]).terms == (term,)
    ListFile(path := tmp_path / "a.txt").add([term])
    assert path.read_text() == "IBM | big blue\n"


def test_a_table_of_replacements_is_added_to(tmp_path):
    (path := tmp_path / "a.csv").write_text("from,to\nsiffy,Sify\n")
    ListFile(path).add([Term("Sify", ("sea fee",)), Term("Exane", ("ex ann",))])
    assert path.read_text() == "from,to\nsiffy; sea fee,Sify\nex ann,Exane\n"
