import math
import re
from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from earmark import Transcript
from earmark.language.bonds import Bond
from earmark.transcript import Correction, Segment, Word
from earmark.transcript.formats import Layout, render
from earmark.transcript.formats.subtitles.breaks import Typesetter
from earmark.transcript.formats.subtitles.pieces import Piece
from tests.transcript.talks import talk
from tests.transcript.test_formats import cues, timed

SHORTEST = 5 / 6


def paced(*turns, **fields):
    """Each turn is a speaker, a start, an end and a text."""
    words = []
    for speaker, start, end, text in turns:
        step = (end - start) / len(text.split())
        for n, word in enumerate(text.split()):
            words.append(Word(word, start + n * step, start + (n + 1) * step, 0.9, speaker))
    return timed(words, **fields)


def texts(transcript, format="srt", width=42):
    return [text for *_, text in cues(render(transcript, format, Layout(width)))]


def test_cues_and_lines_end_between_phrases():
    text = (
        "On March 3, 2021, we paid $4.5 million to Dr. Karla Duarte for the rights to a drug "
        "that she had tested in the north of Spain."
    )
    assert texts(paced((None, 0, 9, text))) == [
        "On March 3, 2021,\nwe paid $4.5 million to Dr. Karla Duarte",
        "for the rights to a drug\nthat she had tested in the north of Spain.",
    ]


def test_a_term_that_the_list_wrote_stays_on_one_line():
    call = paced((None, 0, 4, "We watch the total cost to serve every single week."))
    assert "cost\nto serve" in texts(call)[0]
    listed = replace(call, corrections=[Correction("cost to serve", "costa serve", 1.6, 2.8)])
    assert any("cost to serve" in text for text in texts(listed))


FAST = "Our sales grew much faster than we planned."  # 43 characters need 2.15 s.


def test_a_fast_cue_stays_into_the_pause_after_it():
    assert cues(render(paced((None, 1, 2.5, FAST), duration=9), "srt"))[0][:2] == (1, 3.151)


def test_a_fast_cue_borrows_from_slow_neighbours_on_both_sides():
    call = paced((None, 0, 2, "We did well."), (None, 2, 3.75, FAST), (None, 3.75, 6, "We hired."))
    assert [each[:2] for each in cues(render(call, "srt"))] == [
        (0, 1.799),
        (1.799, 3.95),
        (3.95, 6),
    ]


def test_a_last_cue_comes_early_so_as_to_end_with_the_recording():
    call = paced((None, 0, 2, "We did well."), (None, 5.8, 6, "Bye."), duration=6)
    assert cues(render(call, "srt"))[-1] == (5.166, 6, "Bye.")


def test_a_recording_shorter_than_any_cue_is_outlasted():
    assert cues(render(paced((None, 0, 0.3, "Hi."), duration=0.3), "srt")) == [(0, 0.834, "Hi.")]


def test_quick_turns_share_a_cue_with_a_line_each():
    turns = ("A", 0, 0.4, "Ready?"), ("B", 0.4, 0.8, "Yes."), ("A", 0.8, 1.2, "Sure?")
    call = paced(*turns, ("B", 1.2, 1.7, "Sure."))
    assert texts(call) == ["A: Ready?\nB: Yes.", "A: Sure?\nB: Sure."]
    assert texts(call, "vtt")[0] == "<v A>Ready?</v>\n<v B>Yes."


def test_a_short_turn_between_long_ones_is_stretched_and_not_joined():
    call = paced(("A", 0, 3, "Did it go well?"), ("B", 3, 3.3, "Yes."), ("A", 3.3, 6, "I am glad."))
    assert cues(render(call, "srt"))[1] == (2.733, 3.567, "B: Yes.")


def test_a_long_segment_is_divided_and_short_ones_keep_their_times():
    long = "We opened forty stores in the north, " * 6 + "and that was all."
    segments = [Segment("good morning", 0, 2), Segment("welcome back", 2, 4), Segment(long, 5, 25)]
    call = Transcript(" ".join(each.text for each in segments), segments=segments)
    first, second, *rest = cues(render(call, "srt"))
    assert (first, second) == ((0, 2, "good morning"), (2, 4, "welcome back"))
    assert " ".join(text for *_, text in rest).split() == long.split()
    assert all(end - start <= 7 and text.count("\n") < 2 for start, end, text in rest)


def test_a_script_without_spaces_breaks_at_its_marks_and_gains_no_spaces():
    parts = "我们 今年 开了 四十家 新店， 销售额 也 增长 得 很快。".split()
    words = [Word(text, n / 2, (n + 1) / 2) for n, text in enumerate(parts)]
    text = "".join(parts)
    for call in Transcript(text, words), Transcript(text, segments=[Segment(text, 0, 5)]):
        assert texts(call, width=16) == ["我们今年开了四十家新店，\n销售额也增长得很快。"]


@pytest.mark.parametrize("pause", [0, 0.12, 1, 5])
@pytest.mark.parametrize("sentences", [1, 5])
def test_typed_sentences_can_be_read_however_short_their_pause(pause, sentences):
    said = "We grew fast. " * 10
    call = talk((None, 0, said), (None, 15 + pause, said), duration=30 + pause)
    text = said + "That part of it was missed by the recogniser. " * sentences + said
    found = cues(render(call.edited(text), "srt"))
    assert " ".join(text for *_, text in found).split() == text.split()
    assert all(end - start >= max(SHORTEST, len(text) / 26) for start, end, text in found)
    assert found[-1][1] <= call.duration


def layouts(run, first, width):
    """Every way to set the pieces from `first` on, as lists of (first, cut, stop)."""

    def fits(start, stop, label):
        line = " ".join(piece.text for piece in run[start:stop])
        is_one_speaker = len({piece.speaker for piece in run[start:stop]}) == 1
        return is_one_speaker and (len(line) + label <= width or (stop - start, label) == (1, 0))

    if first == len(run):
        yield []
    for stop in range(first + 1, len(run) + 1):
        if stop - first > 1 and run[stop - 1].end - run[first].start > 7000:
            break
        label = 3 * run[first].may_open_turn
        cuts = [first] if fits(first, stop, 0) else []
        cuts += [
            cut
            for cut in range(first + 1, stop)
            if fits(first, cut, label) and fits(cut, stop, 3 * run[cut].may_open_turn)
        ]
        for cut in [stop] if fits(first, stop, label) else cuts:
            yield from ([(first, cut, stop), *rest] for rest in layouts(run, stop, width))


@given(
    st.lists(
        st.tuples(
            st.integers(1, 12), st.integers(0, 2500), st.sampled_from(Bond), st.sampled_from("AAAB")
        ),
        min_size=1,
        max_size=8,
    ),
    st.integers(8, 30),
)
def test_no_layout_costs_less_than_the_chosen_one(parts, width):
    run, clock = [], 0
    for size, length, bond, speaker in parts:
        opens = not run or run[-1].speaker != speaker
        run.append(Piece("x" * size, clock, clock := clock + length, speaker, " ", bond, opens))
    typesetter = Typesetter(run, width, clock, has_labels=True)
    chosen, done = [], 0
    for cue in typesetter.cues():
        counts = [len(line.text.split()) for line in cue.lines]
        chosen.append((done, done + counts[0], done := done + sum(counts)))
    costs = {tuple(each): sum(typesetter.cost(*c) for c in each) for each in layouts(run, 0, width)}
    assert costs[tuple(chosen)] == pytest.approx(min(costs.values()))


WORDS = st.sampled_from("the of and we grew sales, Karla Duarte 20 million fast. uh Yes. ?".split())
TURNS = st.tuples(st.sampled_from("AB"), st.lists(WORDS, min_size=1, max_size=25))


@given(st.lists(st.tuples(TURNS, st.floats(0, 3), st.floats(0.25, 0.8)), min_size=1, max_size=6))
def test_speech_at_a_human_pace_keeps_every_limit(parts):
    turns, clock = [], 0
    for (speaker, words), pause, pace in parts:
        start = clock + pause
        turns.append(
            (speaker, start, clock := start + max(pace * len(words), 0.5), " ".join(words))
        )
    call = paced(*turns, duration=clock + 1)
    found, done = cues(render(call, "srt")), 0
    for start, end, text in found:
        words = call.words[done : (done := done + len(re.sub("[AB]:", "", text).split()))]
        assert SHORTEST <= end - start <= 7.001
        assert abs(start - words[0].start) <= 0.501
        assert -0.501 <= end - words[-1].end <= 1.501
    assert done == len(call.words)
    assert all(a[1] <= b[0] for a, b in pairwise([*found, (call.duration + 0.001,)]))


@given(
    st.lists(st.tuples(TURNS, st.floats(0, 9), st.floats(0, 9)), max_size=5), st.integers(14, 50)
)
def test_with_any_times_no_word_is_lost_and_nobody_overlaps_themselves(parts, width):
    call = paced(
        *((who, start, start + long, " ".join(said)) for (who, said), start, long in parts)
    )
    said, ends = [], dict.fromkeys("AB", -math.inf)
    for start, end, text in cues(render(call, "vtt", Layout(width))):
        for speaker, speech in re.findall("<v (.)>([^<]+)", text):
            assert ends[speaker] <= start < end
            ends[speaker] = end
            said += [(speaker, word) for word in speech.split()]
    assert sorted(said) == sorted((word.speaker, word.text) for word in call.words)
    assert all(
        len(line) <= width for text in texts(call, "srt", width) for line in text.split("\n")
    )
