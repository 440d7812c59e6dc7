from itertools import pairwise

import numpy as np
import pytest

from earmark.recognition.seams import new_words, overhang_of
from earmark.recognition.windows import Window
from earmark.transcript import Correction, Passage, Word


def window(offset, cut, last=False):
    return Window(np.zeros(0, np.float32), offset, cut, last)


def join(windows):
    words, corrections, overhang = [], [], Passage([])
    for each, passage in windows:
        final = new_words(each, passage, words[-1] if words else None, overhang)
        overhang = overhang_of(each, passage)
        words += final.words
        corrections += final.corrections
    return Passage(words, corrections)


def texts(passage):
    return [word.text for word in passage.words]


def talk(random, seconds):
    """Words from a small stock, so that they repeat, mostly with no pause between."""
    words, time = [], 0.2
    while time < seconds - 1:
        end = time + random.uniform(0.16, 0.6)
        words.append(Word(random.choice(["no", "very", "well", "I"]), time, end))
        time = end + random.choice([0, 0, 0, 0.1, 1.5])
    return words


def as_heard(words, start, stop, random):
    """The words wholly inside, timed a little differently and punctuated as if all alone."""
    shift = random.uniform(-0.03, 0.03) - start
    inside = [word for word in words if start <= word.start and word.end <= stop]
    heard = [Word(word.text, word.start + shift, word.end + shift) for word in inside]
    if heard:
        heard[0] = Word(heard[0].text.title(), heard[0].start, heard[0].end)
        heard[-1] = Word(f"{heard[-1].text}.", heard[-1].start, heard[-1].end)
    return Passage(heard)


@pytest.mark.parametrize("seed", range(40))
def test_no_word_is_lost_or_doubled_wherever_the_cuts_fall(seed):
    random = np.random.default_rng(seed)
    cuts = [0, *np.cumsum(random.uniform(3, 6, 25)).tolist()]
    said = talk(random, cuts[-1])
    windows = [window(max(0, a - 1), b, b == cuts[-1]) for a, b in pairwise(cuts)]
    whole = join((w, as_heard(said, w.offset, w.cut + 1, random)) for w in windows)
    assert [text.lower().strip(".") for text in texts(whole)] == [w.text.lower() for w in said]
    assert [w.end for w in whole.words] == pytest.approx([w.end for w in said], abs=0.07)
    assert all(a.start <= a.end <= b.start for a, b in pairwise(whole.words))


def test_a_word_spelled_two_ways_at_a_seam_stands_once():
    first = Passage([Word("Smyth", 9.6, 10.2), Word("said", 10.2, 10.6)])
    second = Passage([Word("Smith", 0.8, 1.3), Word("said", 1.3, 1.6)])
    assert texts(join([(window(0, 10), first), (window(9, 12, True), second)])) == ["Smyth", "said"]


@pytest.mark.parametrize(("word", "times"), [("approximately", 1), ("very", 2)])
def test_half_a_second_apart_a_long_word_is_the_same_one_and_a_short_word_is_repeated(word, times):
    first, second = Passage([Word(word, 9.4, 10.0)]), Passage([Word(word, 1.0, 1.4)])
    assert texts(join([(window(0, 10), first), (window(9, 12, True), second)])) == [word] * times


def test_a_term_across_the_cut_stays_whole_and_is_reported_once():
    def passage(at):
        words = [Word("Dan", at, at + 0.4), Word("Lee", at + 0.4, at + 0.8)]
        return Passage(
            [*words, Word("spoke", at + 0.8, at + 1.2)],
            [Correction("Dan Lee", "Danley", at, at + 0.8)],
        )

    whole = join([(window(0, 10), passage(9.7)), (window(9, 12, True), passage(0.75))])
    assert texts(whole) == ["Dan", "Lee", "spoke"]
    assert whole.corrections == [Correction("Dan Lee", "Danley", 9.7, 10.5)]


def test_times_never_run_backwards_when_two_windows_disagree():
    first = Passage([Word("so", 9.4, 10.2)])
    second = Passage([Word("so", 0.5, 0.7), Word("I", 0.7, 0.8), Word("do", 0.8, 1.5)])
    whole = join([(window(0, 10), first), (window(9, 12, True), second)])
    assert [(w.start, w.end) for w in whole.words] == [(9.4, 10.2), (10.2, 10.2), (10.2, 10.5)]


def test_nothing_ends_after_the_recording():
    passage = Passage([Word("Dan", 0.8, 1.04)], [Correction("Dan", "Don", 0.8, 1.04)])
    whole = join([(window(0, 1.01, True), passage)])
    assert whole.words[0].end == whole.corrections[0].end == 1.01


def across_a_seam(first, second, fixes=()):
    """Two windows that meet at 10 s. Each word is its text and its times in the recording."""
    before = Passage([Word(*word) for word in first], list(fixes))
    after = Passage([Word(text, start - 9, end - 9) for text, start, end in second])
    return join([(window(0, 10), before), (window(9, 14, True), after)])


@pytest.mark.parametrize(("kept", "again"), [("18,", "eighteen."), ("Smyth", "Smith")])
def test_a_word_that_is_written_another_way_and_timed_late_stands_once(kept, again):
    whole = across_a_seam(
        [(kept, 9.3, 9.7), ("some", 10.2, 10.4)], [(again, 9.7, 10.1), ("some", 10.4, 10.6)]
    )
    assert texts(whole) == [kept, "some"]


def test_percent_is_not_written_after_its_sign():
    second = [("five", 9.3, 9.6), ("percent", 9.6, 10.1), ("Next", 12, 12.4)]
    assert texts(across_a_seam([("5%", 9.1, 9.6)], second)) == ["5%", "Next"]


def test_a_word_that_only_the_later_window_heard_is_kept():
    second = [("and", 10.1, 10.3), ("so", 10.5, 10.7)]
    whole = across_a_seam([("18", 9.1, 9.5), ("so", 10.4, 10.6)], second)
    assert texts(whole) == ["18", "and", "so"]


@pytest.mark.parametrize("second", [[], [("Okay", 11.5, 11.9)]])
def test_words_past_the_cut_that_the_later_window_missed_are_kept_with_their_terms(second):
    first = [("ask", 9.5, 9.9), ("Dan", 10.1, 10.4), ("Lee", 10.4, 10.8)]
    fix = Correction("Dan Lee", "Danley", 10.1, 10.8)
    whole = across_a_seam(first, second, [fix])
    assert texts(whole) == [text for text, _, _ in first + second]
    assert whole.corrections == [fix]


@pytest.mark.parametrize("heard", [("Dan", 10.7, 11), ("Don", 10.45, 10.8)])
def test_a_word_past_the_cut_that_the_later_window_times_late_stands_once(heard):
    whole = across_a_seam([("ask", 9.5, 9.9), ("Dan", 10.1, 10.3)], [heard])
    assert texts(whole) == ["ask", heard[0]]
