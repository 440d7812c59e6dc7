import copy
import subprocess
import sys
from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from earmark.errors import UsageError
from earmark.transcript import Correction, Segment, Transcript, Word
from earmark.transcript.segments import segment
from earmark.transcript.style import restyled


def spoken(text, speakers=None, **fields):
    """A word a second."""
    words = [
        Word(word, index, index + 1, 1 - index / 100, speakers and speakers[index])
        for index, word in enumerate(text.split())
    ]
    return Transcript(text, words, segment(words), language="en", **fields)


def readable(transcript):
    return restyled(transcript, "readable")


def times(spans):
    return [(span.text, span.start, span.end) for span in spans]


def test_verbatim_changes_nothing_and_other_styles_are_refused():
    transcript = spoken("Um, ten.")
    assert restyled(transcript, "verbatim") is transcript
    with pytest.raises(UsageError, match="verbatim, readable, dictation, not 'neat'"):
        restyled(transcript, "neat")


def test_a_figure_has_the_time_and_the_least_confidence_of_its_words():
    result = readable(spoken("Um, forty three point seven billion dollars, uh. Uh. Yes."))
    assert times(result.words) == [("$43.7", 1, 5), ("billion.", 5, 7), ("Yes.", 9, 10)]
    assert times(result.segments) == [("$43.7 billion.", 1, 7), ("Yes.", 9, 10)]
    assert result.words[0].confidence == 0.96
    assert (result.text, result.style) == ("$43.7 billion. Yes.", "readable")


def test_a_word_that_becomes_two_shares_its_time():
    result = readable(spoken("five to ten million dollars", "AAAAA"))
    assert [word.text for word in result.words] == "$5 million to $10 million".split()
    assert (result.words[0].start, result.words[1].end) == (0, 1)
    assert {word.speaker for word in result.words} == {"A"}


def test_nothing_is_joined_across_speakers():
    result = readable(spoken("about twenty five and the the um", "AABBBAC"))
    assert [(s.speaker, s.text) for s in result.segments] == [
        ("A", "about 20"),
        ("B", "five and the"),
        ("A", "the"),
    ]


def test_a_long_pause_inside_a_number_leaves_its_words():
    words = [Word("twenty", 0, 1), Word("five", 4, 5)]
    assert readable(Transcript("twenty five", words)).words == words


def test_segments_alone_follow_the_text_and_join_if_they_share_a_figure():
    segments = [Segment("Uh, up twenty", 0, 2), Segment("two percent.", 2, 4), Segment("Um.", 4, 5)]
    result = readable(Transcript("Uh, up twenty two percent. Um.", segments=segments))
    assert (result.text, result.words) == ("Up 22%.", None)
    assert times(result.segments) == [("Up 22%.", 0, 4)]


def test_words_without_punctuation_follow_the_text():
    transcript = replace(spoken("um we had twenty two then"), text="Um, we had twenty two. Then...")
    result = readable(transcript)
    assert result.text == "We had 22. Then..."
    assert times(result.words) == [("We", 1, 2), ("had", 2, 3), ("22.", 3, 5), ("Then...", 5, 6)]


def test_text_alone_keeps_its_line_breaks():
    text = "We had twenty\n\nUm, five of the\nthe rest.\n"
    assert readable(Transcript(text)).text == "We had 20\n\nFive of\nthe rest.\n"


@pytest.mark.parametrize("term", ["twenty one", "um", "the the", "eBay", "ten percent"])
@pytest.mark.parametrize("is_timed", [True, False])
def test_a_term_that_a_correction_wrote_stays(term, is_timed):
    corrections = [Correction(term, "other", 1, 1 + len(term.split()))]
    transcript = spoken(f"Uh, {term} sold twelve.", corrections=corrections)
    result = readable(transcript if is_timed else replace(transcript, words=None, segments=None))
    assert (result.text, result.corrections) == (f"{term} sold 12.", corrections)


def test_words_that_a_suggestion_would_replace_stay():
    suggestions = [Correction("Forti", "forty", 1, 2)]
    result = readable(spoken("Ask forty about forty.", suggestions=suggestions))
    assert (result.text, result.suggestions) == ("Ask forty about 40.", suggestions)


def test_a_filler_goes_with_the_suggestion_that_would_replace_it():
    suggestions = [Correction("Darin", "uh in", 1, 3), Correction("Wynn", "when", 4, 5)]
    result = readable(spoken("Sales uh in May when ready.", suggestions=suggestions))
    assert (result.text, result.suggestions) == ("Sales in May when ready.", suggestions[1:])


PIECES = (
    "uh Um, um. the The I we we're that a and to of between half point oh one two five ten twenty "
    "twenty-one Twenty nineteen hundred thousand million first second thirds nineties percent "
    "dollars dollar cents Q March p.m. 5 2021 3% $4 mid-forties ten-year th- — ... ² ٣ İ ſix"
).split()
texts = st.builds(
    "{}{}{}".format,
    st.sampled_from([""] * 9 + ['"']),
    st.sampled_from(PIECES),
    st.sampled_from([""] * 9 + [",", ",", ".", "..."]),
)


@settings(max_examples=400)
@given(st.lists(st.tuples(texts, st.sampled_from("AAAAAAAB")), max_size=12))
def test_any_transcript_stays_in_step_and_is_settled_at_once(said):
    transcript = spoken(" ".join(text for text, _ in said), [speaker for _, speaker in said])
    untouched = copy.deepcopy(transcript)
    result = readable(transcript)
    assert transcript == untouched
    assert readable(result) == result
    assert [word.text for word in result.words] == result.text.split()
    assert " ".join(each.text for each in result.segments) == result.text
    for spans in (result.words, result.segments):
        assert all(a.start < a.end <= b.start for a, b in pairwise(spans))
    for word in result.words:
        assert {speaker for _, speaker in said[int(word.start) : int(word.end)]} <= {word.speaker}


def test_no_model_runtime_is_imported():
    script = (
        "import sys, earmark; from earmark.transcript.style import restyled;"
        "assert restyled(earmark.Transcript('Um, ten.'), 'readable').text == '10.';"
        "assert not {'onnxruntime', 'torch', 'ctranslate2'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
