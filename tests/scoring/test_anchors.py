import random
from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from earmark.scoring.anchors import anchors

SPEECH = [str(word) for word in random.Random(1).choices(range(300), k=3000)]


@given(*[st.lists(st.sampled_from("ab"), max_size=200)] * 2)
def test_anchors_are_in_order_and_inside_shared_runs(written, heard):
    found = anchors(written, heard)
    assert all(one[0] < next[0] and one[1] < next[1] for one, next in pairwise(found))
    assert all(written[w - 2 : w + 3] == heard[h - 2 : h + 3] for w, h in found)


def test_leaves_only_short_stretches_to_search():
    found = anchors(SPEECH, SPEECH)
    assert all(written == heard for written, heard in found)
    edges = [0, *(written for written, _ in found), len(SPEECH)]
    assert max(later - earlier for earlier, later in pairwise(edges)) < 50


def test_is_not_led_astray_by_a_passage_from_elsewhere():
    written = SPEECH[:1000] + SPEECH[2500:2650] + SPEECH[1150:]
    found = anchors(written, SPEECH)
    assert all(written == heard for written, heard in found)
    assert {997, 1152} <= {written for written, _ in found}


def test_a_phrase_said_over_and_over_still_divides():
    loop = ["please", "hold", "the", "line"] * 2000
    assert len(anchors(loop, loop)) > 150
