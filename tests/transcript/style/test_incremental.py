import pytest

from earmark.transcript import Passage
from earmark.transcript.style import restyled
from earmark.transcript.style.incremental import Restyler
from tests.transcript.talks import talk


@pytest.mark.parametrize("step", [1, 2, 5])
@pytest.mark.parametrize(
    "text",
    [
        "We raised our target for fiscal twenty one to forty million dollars this year.",
        "Write to ana dot reyes at mail dot example dot co dot uk today, if you can.",
        "Please email the desk or write to ana at example dot com for more.",
        "The slides are on w w w dot example dot com slash investors slash news as always.",
        "Call me on four one five, five five five, zero one nine eight if it fails.",
        "After World War I, I think the borders changed a lot.",
        "It is on sale for nineteen ninety nine this week in all our shops.",
        "Um, she was born in nineteen ninety nine and, uh, sold twenty two of the the units.",
    ],
)
def test_words_that_come_a_few_at_a_time_read_as_they_would_together(text, step):
    whole = talk((None, 0, text), language="en")
    restyler, given = Restyler("readable", "en"), []
    for start in range(0, len(whole.words), step):
        given += restyler.add(Passage(whole.words[start : start + step]))
    assert [each.word for each in given + restyler.flush()] == restyled(whole, "readable").words


def test_words_are_held_longer_only_while_an_address_may_go_on():
    restyler, held = Restyler("readable", "en"), []
    for word in talk((None, 0, "See example dot com for all the news that we have")).words:
        restyler.add(Passage([word]))
        held.append(len(restyler.held))
    assert (max(held) > 3, held[-1]) == (True, 3)


def test_a_word_that_would_change_one_already_given_out_is_not_lost():
    first, second = talk((None, 0, "twenty five")).words
    restyler, given = Restyler("readable", "en"), []
    for word in first, second:
        given += restyler.add(Passage([word])) + restyler.flush()
    assert [each.word.text for each in given] == ["20", "five"]
