import csv
import html
import io
import re
import sys
import time
from dataclasses import replace
from itertools import pairwise

import av
import docx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from earmark import EarmarkError, Transcript
from earmark.errors import UsageError
from earmark.transcript import Word
from earmark.transcript.formats import FORMATS, Layout, encoded, render
from tests.transcript.talks import interview, talk
from tests.transcript.test_formats import cues

INTERVIEW = "Ana: Hello there. Sales grew?\n\nBo Li: They did.\n\nAna: Good.\n"


def word_paragraphs(transcript):
    document = docx.Document(io.BytesIO(encoded(transcript, "docx")))
    return [each for each in document.paragraphs if each.style.name == "Transcript Text"]


def test_each_format_has_its_own_convention():
    transcript = interview("Ana", "Bo Li", recording="my call")
    assert render(transcript, "txt") == INTERVIEW
    assert [text for *_, text in cues(render(transcript, "srt"))] == [
        *("Ana: Hello there.", "Sales grew?", "Bo Li: They did.", "Ana: Good.")
    ]
    assert [text for *_, text in cues(render(transcript, "vtt"))] == [
        *("<v Ana>Hello there.", "<v Ana>Sales grew?", "<v Bo Li>They did.", "<v Ana>Good.")
    ]
    assert render(transcript, "tsv").startswith(
        "start\tend\ttext\tspeaker\n0.000\t1.000\tHello there.\tAna\n"
    )
    assert render(transcript, "rttm").splitlines() == [
        "SPEAKER my_call 1 0.000 2.000 <NA> <NA> Ana <NA> <NA>",
        "SPEAKER my_call 1 2.000 1.000 <NA> <NA> Bo_Li <NA> <NA>",
        "SPEAKER my_call 1 4.000 0.500 <NA> <NA> Ana <NA> <NA>",
    ]
    paragraphs = word_paragraphs(transcript)
    assert [each.text for each in paragraphs] == INTERVIEW.strip().split("\n\n")
    assert [run.text for run in paragraphs[1].runs if run.bold] == ["Bo Li: "]


@pytest.mark.parametrize("format", [each for each in FORMATS if each != "json"])
def test_labels_on_only_the_words_or_only_the_segments_are_enough(format):
    whole = interview()
    bare = {
        key: [replace(span, speaker=None) for span in getattr(whole, key)]
        for key in ("words", "segments")
    }
    for change in ({"words": None}, {"segments": None}, *({key: bare[key]} for key in bare)):
        assert encoded(replace(whole, **change), format) == encoded(whole, format)


def test_edits_to_the_text_alone_are_kept_under_the_right_speakers():
    text = "Well, hello there. Revenue grew? They surely did. Good."
    assert render(replace(interview("A", "B"), text=text), "txt") == (
        "A: Well, hello there. Revenue grew?\n\nB: They surely did.\n\nA: Good.\n"
    )


def test_a_name_with_markup_stays_text():
    transcript = interview("=<i>A</i>\n\n--> &\x07", "B")
    name = "=<i>A</i> --> &\x07"
    with av.open(io.BytesIO(encoded(transcript, "srt"))) as container:
        (cue,) = next(container.demux()).decode()
    assert cue.ass.decode().replace("\u2060", "").endswith(f",{name}: Hello there.")
    voice = re.search("<v ([^<>]*)>Hello", render(transcript, "vtt"))[1]
    assert html.unescape(voice) == name
    row = next(csv.DictReader(io.StringIO(render(transcript, "tsv")), delimiter="\t"))
    assert row["speaker"] == f"'{name}"
    assert {len(line.split()) for line in render(transcript, "rttm").splitlines()} == {10}
    assert word_paragraphs(transcript)[0].text.startswith("=<i>A</i> --> &\ufffd: Hello")


def test_two_who_talk_at_once_keep_their_own_times():
    transcript = talk(("A", 0, "One two three four. Five six seven eight."), ("B", 1, "Yes I see."))
    assert cues(render(transcript, "srt")) == [
        (0, 2, "A: One two three four."),
        (1, 2.5, "B: Yes I see."),
        (2, 4, "A: Five six seven eight."),
    ]
    turns = [line.split()[3:5] for line in render(transcript, "rttm").splitlines()]
    assert turns == [["0.000", "4.000"], ["1.000", "1.500"]]


def test_rttm_ends_a_turn_at_a_pause_or_at_a_word_from_another():
    spans = [("A", 0, 1), ("A", 1.2, 2), ("B", 2, 2.3), ("A", 2.3, 3), ("A", 5, 6)]
    transcript = Transcript("x", [Word("x", start, end, None, who) for who, start, end in spans])
    starts = [float(line.split()[3]) for line in render(transcript, "rttm").splitlines()]
    assert starts == [0, 2, 2.3, 5]


def test_rttm_needs_speakers_unless_nothing_was_said():
    assert render(Transcript(""), "rttm") == ""
    with pytest.raises(UsageError, match="no speakers"):
        render(talk((None, 0, "Hello.")), "rttm")


def test_only_the_readable_style_breaks_a_short_text_at_long_pauses():
    transcript = talk((None, 0, "One. Two."), (None, 4, "Three and"), (None, 8, "four."))
    assert render(transcript, "txt") == "One. Two. Three and four.\n"
    assert render(replace(transcript, style="readable"), "txt") == "One. Two.\n\nThree and four.\n"


def test_a_long_turn_is_divided_and_each_part_is_labelled():
    paragraphs = render(talk(("A", 0, "We sold more this year. " * 50)), "txt").split("\n\n")
    assert len(paragraphs) == 2
    assert all(each.startswith("A: We sold") for each in paragraphs)


def test_a_word_file_does_not_depend_on_the_clock(monkeypatch):
    first = encoded(interview(), "docx")
    monkeypatch.setattr(time, "time", lambda: 2e9)
    assert encoded(interview(), "docx") == first


def test_word_output_names_its_extra_and_is_not_text(monkeypatch):
    with pytest.raises(UsageError, match="not text"):
        render(interview(), "docx")
    monkeypatch.setitem(sys.modules, "docx", None)
    with pytest.raises(EarmarkError, match=r"pip install '.\[documents\]'"):
        encoded(interview(), "docx")


@given(
    st.lists(
        st.tuples(
            st.sampled_from(["Ana", "Speaker 2"]),
            st.floats(0, 3),
            st.lists(st.text("aB,.", min_size=1, max_size=12), min_size=1, max_size=20),
        ),
        max_size=6,
    ),
    st.integers(12, 80),
)
def test_labelled_cues_fit_the_width_and_give_each_word_to_its_speaker(parts, width):
    turns, clock = [], 0
    for speaker, pause, texts in parts:
        turns.append((speaker, clock + pause, " ".join(texts)))
        clock += pause + len(texts) / 2
    transcript = talk(*turns)
    found, said, speaker = cues(render(transcript, "srt", Layout(width))), [], None
    for *_, text in found:
        assert text.count("\n") < 2
        assert max(map(len, text.split("\n"))) <= width
        for line in text.split("\n"):
            name, _, speech = line.rpartition(":")
            speaker = name or speaker
            said += [(speaker, word) for word in speech.split()]
    assert said == [(word.speaker, word.text) for word in transcript.words]
    assert all(first[1] <= second[0] for first, second in pairwise(found))


def test_a_turn_with_no_speaker_is_not_given_to_the_one_before():
    transcript = interview("Ana", None)
    text = render(transcript, "txt")
    assert text == INTERVIEW.replace("Bo Li", "Unknown")
    assert "Unknown: They did." in render(transcript, "srt")
    assert "\nThey did." in render(transcript, "vtt")
    assert word_paragraphs(transcript)[1].text == "Unknown: They did."
    assert transcript.edited(text) == transcript
