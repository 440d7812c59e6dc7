import pytest
from hypothesis import given
from hypothesis import strategies as st

from earmark.lab.report.figures import BOTTOM, LEFT, RIGHT, TOP, Axis, Point, Scatter
from earmark.lab.report.intervals import Estimate

rates = st.integers(0, 1000).map(lambda n: n / 1000)


def point(system, context, recall, precision):
    rates = {"recall": Estimate(recall, None), "precision": Estimate(precision, None)}
    return Point(system, context, rates)


def test_only_crowded_marks_move_and_the_enlarged_plot_parts_them():
    points = [point("a", "none", 0.5, 0.6), point("a", "local", 0.98, 0.99)]
    assert Scatter.of(points, "recall", "precision").enlarged() is None
    whole = Scatter.of([*points, point("b", "local", 0.985, 0.995)], "recall", "precision")
    assert [spot.is_moved for _, spot in whole.marks] == [False, True, True]
    assert [spot[2:] for _, spot in whole.marks] == [*map(whole.place, whole.points)]
    assert [spot.is_moved for _, spot in whole.enlarged().marks] == [False, False]
    labels = [label for _, label in whole.enlarged().x.ticks()]
    assert len(set(labels)) == len(labels)


def value_at(axis, pixel):
    start, end = axis.pixels
    return axis.low + (axis.high - axis.low) * (pixel - start) / (end - start)


@given(st.lists(st.tuples(rates, rates), min_size=1, max_size=3))
def test_points_and_curves_lie_inside_the_frame_at_their_values(pairs):
    points = [point("ours", "global", *pair) for pair in pairs]
    x, y = (
        Axis.around(points, "recall", (LEFT, RIGHT)),
        Axis.around(points, "precision", (BOTTOM, TOP)),
    )
    figure = Scatter(x, y, points)
    drawn = [figure.place(point) for point in points]
    for (across, up), pair in zip(drawn, pairs, strict=True):
        assert (value_at(x, across), value_at(y, up)) == pytest.approx(pair, abs=0.001)
    for f, curve in figure.iso_f_curves():
        drawn += curve
        for recall, precision in ((value_at(x, across), value_at(y, up)) for across, up in curve):
            assert 2 * recall * precision / (recall + precision) == pytest.approx(f, abs=0.001)
    assert all(LEFT <= across <= RIGHT and TOP <= up <= BOTTOM for across, up in drawn)
