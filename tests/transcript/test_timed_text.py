from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from earmark import Transcript
from earmark.errors import UsageError
from earmark.transcript import Correction, Passage, Segment, Word, segment
from earmark.transcript.formats import render
from tests.transcript.talks import talk

CALL = talk(
    ("A", 0, "We met Kessar in today."), ("B", 4, "We grew. Thank you."), ("A", 8, "Thank Zintara.")
)


def spans(found):
    return [(each.text, each.start, each.end, each.speaker) for each in found]


def test_the_same_text_changes_nothing():
    assert CALL.edited(CALL.text) == CALL
    with pytest.raises(UsageError, match="takes text"):
        CALL.edited(None)


def test_a_new_word_takes_the_time_of_those_it_replaces():
    result = CALL.edited(CALL.text.replace("Kessar in", "Kessaryn"))
    assert result.words == [*CALL.words[:2], Word("Kessaryn", 1, 2, None, "A"), *CALL.words[4:]]
    assert spans(result.segments)[0] == ("We met Kessaryn today.", 0, 2.5, "A")


def test_a_word_keeps_its_confidence_through_a_change_of_case_or_punctuation():
    assert CALL.edited(CALL.text.replace("met", "MET,")).words[1] == Word("MET,", 0.5, 1, 0.9, "A")


def test_a_deleted_sentence_lends_no_word_to_the_next():
    result = CALL.edited("We grew. Thank Zintara.")
    assert result.words == [*CALL.words[5:7], *CALL.words[9:]]
    assert spans(result.segments) == [("We grew.", 4, 5, "B"), ("Thank Zintara.", 8, 9, "A")]


def test_a_change_across_two_turns_gives_each_speaker_their_own_words():
    call = talk(("A", 0, "It is, um, you know."), ("B", 5, "Kessarin agrees."))
    assert spans(call.edited("It is. Kessaryn agrees.").segments) == [
        ("It is.", 0, 1, "A"),
        ("Kessaryn agrees.", 5, 6, "B"),
    ]


def test_added_words_lie_in_the_pause_beside_their_sentence():
    result = CALL.edited(CALL.text.replace("today. We", "today, happily. Well, we"))
    assert spans(result.words[5:7]) == [("happily.", 2.5, 2.9, "A"), ("Well,", 3.6, 4, "B")]
    assert result.words[7] == replace(CALL.words[5], text="we")


def test_words_typed_over_a_short_one_take_the_pauses_beside_it():
    words = [Word("Yes.", 0, 1), Word("Uh", 2, 2.12), Word("Thanks.", 3, 4)]
    result = Transcript("Yes. Uh Thanks.", words).edited("Yes. Now for the next. Thanks.")
    assert (result.words[1].start, result.words[-2].end) == pytest.approx((1.4, 3))
    assert (result.words[0], result.words[-1]) == (words[0], words[-1])


def test_words_added_at_the_end_stay_inside_the_recording():
    assert replace(CALL, duration=10).edited(f"{CALL.text} That is all now.").words[-1].end == 10


def test_segments_alone_take_a_new_text():
    result = replace(CALL, words=None).edited("We met Kessaryn today. Thank you. Thank Zyntara.")
    assert result.words is None
    assert spans(result.segments) == [
        ("We met Kessaryn today.", 0, 2.5, "A"),
        ("Thank you.", 5, 6, "B"),
        ("Thank Zyntara.", 8, 9, "A"),
    ]


def test_a_script_without_spaces_keeps_its_words_and_gains_no_spaces():
    words = [
        Word("你好", 0, 1, None, "A"),
        Word("世界。", 1, 2, None, "A"),
        Word("再见", 5, 6, None, "B"),
    ]
    call = Transcript(
        "你好世界。再见", words, [Segment("你好世界。", 0, 2, "A"), Segment("再见", 5, 6, "B")]
    )
    result = call.edited("你好世间。再见")
    assert (result.words[0], result.words[-1]) == (words[0], words[-1])
    assert render(result, "txt") == "A: 你好世间。\n\nB: 再见\n"


def test_an_empty_line_in_the_text_ends_a_paragraph():
    result = CALL.edited(CALL.text.replace("grew. ", "grew.\n\n"))
    assert "B: We grew.\n\nB: Thank you.\n" in render(result, "txt")


WORDS = st.lists(st.sampled_from("We we met. met Ana Anna? the, 你 好。 —".split()), max_size=12)


@given(WORDS.filter(bool), WORDS, WORDS)
def test_any_new_text_is_in_every_field_and_in_order(first, second, new):
    call = talk(("A", 1, " ".join(first)), ("B", 9, " ".join(second)))
    result = call.edited(" ".join(new))
    assert result.text.split() == [word.text for word in result.words] == new
    assert " ".join(each.text for each in result.segments) == result.text
    assert all(a.start <= a.end <= b.start + 1e-3 for a, b in pairwise(result.words))
    speakers = [word.speaker for word in result.words]
    assert speakers == sorted(speakers)
    assert speakers == [s.speaker for s in result.segments for _ in s.text.split()]


def test_a_passage_is_shifted_and_sliced_with_its_changes():
    words = [Word("a", 0, 1), Word("b", 1, 2)]
    passage = Passage(words, [Correction("a", "x", 0, 1)], [Correction("y", "b", 1, 2)])
    assert passage.shifted(0.1).sliced(1, 9) == Passage(
        [Word("b", 1.1, 2.1)], [], [Correction("y", "b", 1.1, 2.1)]
    )
    assert segment(words)[0].clamped(0.5, 1) == Segment("a b", 0.5, 1)
