import json

import pytest

from earmark.lab.report import report_folder
from earmark.lab.report.distances import DISTANCES, recall_by_distance
from earmark.lab.report.runs import build_report
from earmark.scoring import Score
from tests.lab.report.results import row, run, write_folder, write_rows


@pytest.fixture
def found(tmp_path):
    def found(rows, system=None):
        return recall_by_distance(build_report([write_folder(tmp_path, rows)], "paper"), system)

    return found


def counts(found):
    return {
        (run.system, run.context): {d: (s.tp, s.fn) for d, s in scores.items() if s != Score()}
        for run, scores in found.scores.items()
    }


@pytest.mark.parametrize(
    ("written", "distance"),
    [
        ("so we all thank Zoë Hart, for this", "right"),
        ("so we all thank Zoe Hart for this", "near"),
        ("so we all thank Zoeheart for this", "near"),
        ("so we all sank so we art four this", "middling"),
        ("so we all thank Joey Heard for this", "middling"),
        ("so we all thank you for this", "far"),
        ("so we all thank " + "la " * 2000 + "for this", "far"),
        ("so we all thank for this", "skipped"),
        ("so Zoe this", "skipped"),
        ("", "skipped"),
    ],
    ids=lambda value: value[:40],
)
def test_a_mention_is_sorted_by_what_was_written_in_its_place(found, written, distance):
    said = "so we all thank Zoë Hart for this"
    rows = [row(said, written, context="none", dictionary=["Zoë Hart"])]
    assert list(counts(found(rows))["ours", "none"]) == [distance]


def test_each_mention_of_a_term_has_its_own_outcome(found):
    outputs = {"none": "Exame and then Philip", "global": "so Exame and then Exane Sify"}
    rows = [row("Exane and then Exane", text, context=each) for each, text in outputs.items()]
    assert counts(found(rows))["ours", "global"] == {"near": (0, 1), "far": (1, 0)}


def test_one_systems_text_sorts_the_mentions_for_all(found):
    rows = run("a", "none", 3) + run("b", "none", 8) + run("c", "global", 10)
    assert counts(found(rows)) == {
        ("a", "none"): {"right": (3, 0), "middling": (0, 9)},
        ("b", "none"): {"right": (3, 0), "middling": (5, 4)},
        ("c", "global"): {"right": (3, 0), "middling": (7, 2)},
    }
    assert counts(found(rows, "b"))["a", "none"] == {"right": (3, 5), "middling": (0, 4)}
    assert found(rows, "c").unaided.system == "a"


def test_a_clip_that_failed_with_no_list_is_not_called_skipped(found):
    rows = run("a", "none", 0, clips=2) + run("a", "local", 2, clips=2)
    rows[0]["error"] = "timed out"
    assert counts(found(rows))["a", "local"] == {"middling": (1, 0)}
    assert found(rows + run("b", "none", 0, clips=2)).unaided.system == "b"


def test_the_report_names_the_unaided_system_or_says_that_it_needs_one(tmp_path):
    rows = run("ours", "global", 9)
    assert "needs a run under the context none" in report_folder(write_folder(tmp_path, rows), None)
    shown = report_folder(write_folder(tmp_path, rows + run("theirs", "none", 3)), None)
    for text in " ".join(shown.split()), (tmp_path / "report.html").read_text("utf-8"):
        assert "67% (6/9)" in text
        assert "what theirs wrote with no list" in text


@pytest.mark.realdata
def test_the_benchmarks_mentions_sort_as_a_separate_implementation_sorts_them(data, tmp_path):
    lines = (data / "scoring/earnings22.jsonl").read_text("utf-8").splitlines()
    rows = write_rows(tmp_path / "r.jsonl", [json.loads(x) | {"context": "none"} for x in lines])
    [scores] = recall_by_distance(build_report([rows], "paper")).scores.values()
    assert [scores[each].tp + scores[each].fn for each in DISTANCES] == [385, 87, 87, 67, 45]
