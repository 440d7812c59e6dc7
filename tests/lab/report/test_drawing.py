import math
import re
from itertools import combinations
from xml.etree import ElementTree

import pytest

from earmark.lab.report.drawing import figure_files
from earmark.lab.report.figures import sweeps
from earmark.lab.report.runs import build_report
from tests.lab.report.results import row, run, write_folder

HITS = {"none": 12, "local": 12, "distractors:1000": 3, "distractors:20": 9, "missing:50": 6}


@pytest.fixture
def report_of(tmp_path):
    def report_of(contexts=HITS, system="ours"):
        rows = [each for context in contexts for each in run(system, context, HITS[context])]
        return build_report([write_folder(tmp_path, rows)], "paper")

    return report_of


def test_curves_run_in_order_of_n_from_the_local_list(report_of):
    distractors, _ = sweeps(report_of())
    _, recall, harm = distractors.panels.values()
    assert [label for _, label in recall.x.ticks()] == ["1,000", "20", "0"]
    points = recall.lines["ours"]
    assert [point.rates["recall"].value for point in points] == [1, 0.75, 0.25]
    assert [point.rates["harm"].value for point in points] == pytest.approx([0, 83.3, 250], abs=0.1)
    (x0, y0), (x1, y1), (x2, y2) = map(harm.place, points)
    assert x0 < x1 < x2
    assert (y0 - y1) / (y0 - y2) == pytest.approx(1 / 3, abs=0.01)


def test_harm_is_not_drawn_without_a_run_with_no_list(report_of):
    [sweep] = sweeps(report_of(["distractors:20"]))
    assert [panel is not None for panel in sweep.panels.values()] == [True, True, False]


def test_each_figure_is_an_svg_file_in_which_names_are_text(report_of):
    name = "<script>&\"'\x00</svg>"
    files = dict(figure_files(report_of(system=name)))
    assert list(files) == ["f-against-wer", "precision-against-recall", "distractors", "missing"]
    for svg in files.values():
        root = ElementTree.fromstring(svg)
        texts = [each.text for each in root.findall(".//{http://www.w3.org/2000/svg}text")]
        assert name.replace("\x00", r"\x00") in texts
        assert any(text.startswith("Data: calls, 12 clips; not the") for text in texts)
        assert not root.findall(".//{*}script")


def test_a_caption_and_a_legend_describe_only_what_is_drawn(tmp_path):
    wide = write_folder(tmp_path / "a", run("ours", "local", 6), name="wide")
    swept = write_folder(tmp_path / "b", run("theirs", "distractors:5", 2, clips=4), name="small")
    files = dict(figure_files(build_report([wide, swept], "paper")))
    scatter, sweep = (
        " ".join(each.text for each in ElementTree.fromstring(files[name]).findall(".//{*}text"))
        for name in ("f-against-wer", "distractors")
    )
    assert re.findall(r"ours|theirs|Data: .*?;", scatter) == ["ours", "Data: wide, 12 clips;"]
    assert re.findall(r"ours|theirs|Data: .*?;", sweep) == ["theirs", "Data: small, 4 clips;"]


def test_equal_runs_have_marks_that_stand_apart_and_differ_without_colour(tmp_path):
    contexts = "none", "local", "global", "lookalike"
    rows = [each for n in range(12) for c in contexts for each in run(f"s{n}", c, 2, clips=3)]
    _, svg = next(figure_files(build_report([write_folder(tmp_path, rows)], "paper")))
    plot = ElementTree.fromstring(svg).find("{*}g")
    marks = [point.find("{*}g") for point in plot.findall("{*}g[{*}title]")]
    assert len({b"".join(map(ElementTree.tostring, mark)) for mark in marks}) == 48
    places = [[*map(float, re.findall(r"[\d.]+", mark.get("transform")))] for mark in marks]
    assert min(math.dist(a, b) for a, b in combinations(places, 2)) >= 14


def test_a_long_name_is_wrapped_in_the_legend(report_of):
    name = "my_method.py:Fusion," + "weight=2," * 20
    _, svg = next(figure_files(report_of(["local"], name)))
    texts = [each.text for each in ElementTree.fromstring(svg).findall("{*}text")]
    assert name in "".join(texts)
    assert max(map(len, texts)) < 90


def test_a_figure_with_no_points_is_no_file(tmp_path):
    folder = write_folder(tmp_path, [row("a", "a", dictionary=[], keywords=[])])
    assert [svg for _, svg in figure_files(build_report([folder], "paper"))] == [None, None]
