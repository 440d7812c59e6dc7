import pytest

from earmark.transcript import Word, segment


def spoken(text, pace=0.3):
    return [Word(word, at * pace, (at + 1) * pace) for at, word in enumerate(text.split())]


@pytest.mark.parametrize(
    "marked",
    [
        "Thanks, Mr. Olsavsky. / Is Dr. Lee there? / Yes!",
        "Acme Inc. grew. / We bought Beta Corp. / The deal closed.",
        "The U.S. Treasury met J. P. Morgan at 9 a.m. Eastern.",
        "Sales fell in the U.S. / We expected that.",
        "We are No. 1 there. / No. / Not yet.",
        'She said "stop." / We did. / eBay did not.',
        "Margins were 3.5 points up, e.g. In Spain.",
    ],
)
def test_sentences_end_where_a_reader_would_end_them(marked):
    found = segment(spoken(marked.replace("/", "")))
    assert " / ".join(each.text for each in found) == marked


def test_a_long_pause_ends_a_segment():
    found = segment([Word("hold", 0, 1), Word("on", 1, 2), Word("right", 9, 10)])
    assert [(s.text, s.start, s.end) for s in found] == [("hold on", 0, 2), ("right", 9, 10)]


def test_an_overlong_sentence_is_cut_at_its_comma():
    found = segment(spoken("so " * 39 + "then, " + "on " * 60))
    assert [len(each.text.split()) for each in found] == [40, 60]


def test_speech_with_no_punctuation_is_cut_and_kept_whole():
    words = spoken(" ".join(map(str, range(5000))))
    found = segment(words)
    assert " ".join(each.text for each in found).split() == [word.text for word in words]
    assert all(5 < each.end - each.start <= 30 for each in found)
