import pytest

from earmark.lab.report.captions import describe
from earmark.lab.report.runs import build_report
from tests.lab.report.results import row, run, write_folder, write_rows

DISCLAIMER = "; not the Contextual Earnings-22 test set."


def caption(*sources):
    report = build_report(sources, "openbench")
    return describe(report, report.runs).removesuffix(" Scoring follows OpenBench.")


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        ({"clips": 12}, f"Data: calls, 12 clips{DISCLAIMER}"),
        ({"clips": 1200, "split": "dev"}, f"Data: calls (dev), 12 of 1,200 clips{DISCLAIMER}"),
        ({"clips": 772, "published": True}, "Data: calls, 12 of 772 clips."),
        ({"clips": 12, "published": True}, f"Data: calls, 12 clips{DISCLAIMER}"),
    ],
)
def test_only_the_published_split_passes_for_the_benchmark(tmp_path, data, expected):
    assert caption(write_folder(tmp_path, run("ours", "none", 3), **data)) == expected


def test_another_tools_rows_are_on_the_dataset_that_has_their_clips(tmp_path):
    folder = write_folder(tmp_path / "bench", run("ours", "none", 3))
    theirs = write_rows(tmp_path / "theirs.jsonl", run("theirs", "none", 3, clips=5))
    other = write_rows(tmp_path / "other.jsonl", [row("Dan", "", error="timed out")])
    assert caption(theirs, folder, other) == (
        f"Data: calls, 5 to 12 clips{DISCLAIMER} The runs cover different clips. "
        "Data: the 1 clip of other.jsonl. Clips that failed, up to 1 in a run, count as empty."
    )
