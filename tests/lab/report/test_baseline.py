import pytest

from earmark.errors import UsageError
from earmark.lab.report.baseline import differences
from earmark.lab.report.runs import build_report
from tests.lab.report.results import run, write_folder


@pytest.fixture
def compare(tmp_path):
    def compare(*runs, baseline=None):
        rows = [each for arguments in runs for each in run(*arguments, clips=40)]
        return differences(build_report([write_folder(tmp_path, rows)], "paper"), baseline)

    return compare


def values(table):
    return [[value for value, _ in row] for row in table.with_intervals()]


def test_a_difference_is_the_run_minus_the_baseline_and_a_clear_one_is_starred(compare):
    table = compare(("a", "local", 40), ("b", "local", 20), ("c", "local", 21), baseline="b")
    assert values(table) == [
        ["a", "local", "40", "−16.67*", "−50.00*", "0.00", "+0.333*"],
        ["c", "local", "40", "−0.83", "−2.50", "0.00", "+0.022"],
    ]
    low, high = map(float, table.rows[0][-1].split(", "))
    assert 0 < low < 0.333 < high


def test_a_lone_system_is_compared_with_its_run_with_no_list(compare):
    table = compare(("a", "local", 30), ("a", "none", 20))
    assert [row[:4] for row in values(table)] == [["a", "local", "40", "−8.33*"]]
    assert "of a under the context none" in table.note


def test_runs_with_no_counterpart_are_counted(compare):
    runs = ("a", "none", 20), ("a", "local", 30), ("b", "global", 30)
    assert compare(*runs) is None
    assert compare(*runs, ("b", "local", 30)).note.endswith("counterpart: 1.")
    with pytest.raises(UsageError, match="in common with 'a'"):
        compare(*runs, baseline="a")
