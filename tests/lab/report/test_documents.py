import csv
import io

import pytest
from markdown_it import MarkdownIt

from earmark.lab.report.documents import markdown, spreadsheet
from earmark.lab.report.runs import build_report
from tests.lab.report.results import run, write_folder

NAMES = [
    "=1+1",
    "1. a|b *c* `d` <b>e</b> [f](g) &amp; ~~h~~",
    r"[x] 5% $&#_^~{\input{y}} a--b",
    "007",
]


@pytest.fixture
def report_of(tmp_path):
    def report_of(name, rules="paper", **data):
        rows = run(name, "none", 12) + run(name, "local", 6)
        return build_report([write_folder(tmp_path, rows, name=name, **data)], rules)

    return report_of


@pytest.mark.parametrize("name", NAMES)
def test_csv_has_numbers_as_numbers_and_names_as_text(report_of, name):
    text = spreadsheet(report_of(name))
    _, listed = csv.DictReader(io.StringIO(text), quoting=csv.QUOTE_NONNUMERIC)
    assert listed["system"] == listed["data"] == ("'=1+1" if name == "=1+1" else name)
    recall = [listed[f"recall{end}"] for end in ("_low", "", "_high")]
    assert recall == pytest.approx([0.224, 0.5, 0.776], abs=0.001)
    assert (listed["broken"], listed["data_keyword_instances"]) == (6, 12)


def test_published_rows_in_csv_say_that_they_are(report_of):
    text = spreadsheet(report_of("ours", "openbench", published=True))
    *_, last = csv.DictReader(io.StringIO(text))
    assert (last["system"], last["f"], last["f_low"]) == ("ElevenLabs (published)", "0.95", "")
    assert "not measured here" in last["cautions"]


@pytest.mark.parametrize("name", NAMES)
def test_markdown_renders_names_as_they_are(report_of, name):
    tokens = MarkdownIt("js-default", {"html": True}).parse(markdown(report_of(name)))
    texts = [token.children for token in tokens if token.children]
    assert {part.type for parts in texts for part in parts} == {"text"}
    cells = ["".join(part.content for part in parts) for parts in texts]
    assert cells.count(name) == 7  # Two runs twice, their difference, one with a list, the data.
    assert {"0.500 (0.224–0.776)", f"{name}: Is not one of the paper's systems."} <= set(cells)


def test_markdown_has_differences_from_the_first_system_or_a_chosen_one(tmp_path):
    rows = run("ours", "local", 12) + run("theirs", "local", 6)
    report = build_report([write_folder(tmp_path, rows)], "paper")
    assert "| theirs | local | 12 | +16.67" in markdown(report)
    assert "| ours | local | 12 | −16.67" in markdown(report, "theirs")
