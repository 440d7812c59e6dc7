import tracemalloc
from itertools import pairwise

import numpy as np
import pytest

from earmark.audio import SAMPLE_RATE
from earmark.decoding.windows import Passage, Window, join, split
from earmark.transcript import Correction, Word


def noise(seconds, seed=0):
    return np.random.default_rng(seed).random(round(seconds * SAMPLE_RATE), np.float32) - 0.5


def window(offset, cut, last=False):
    return Window(np.zeros(0, np.float32), offset, cut, last)


def texts(passage):
    return [word.text for word in passage.words]


@pytest.mark.parametrize("margin", [0, 1])
@pytest.mark.parametrize("seed", range(8))
def test_windows_hold_every_sample_however_the_blocks_come(seed, margin):
    random = np.random.default_rng(seed)
    samples = noise(random.uniform(0.1, 40), seed)
    blocks = np.split(samples, np.sort(random.integers(0, len(samples), random.integers(30))))
    windows = list(split(blocks, 8, margin))
    assert [w.cut for w in windows] == [w.cut for w in split([samples], 8, margin)]
    assert [w.last for w in windows] == [False] * (len(windows) - 1) + [True]
    assert (windows[0].offset, windows[-1].cut) == (0, len(samples) / SAMPLE_RATE)
    assert all(b.offset == pytest.approx(a.cut - margin) for a, b in pairwise(windows))
    for each in windows:
        start, stop = (round(t * SAMPLE_RATE) for t in (each.offset, each.cut + margin))
        np.testing.assert_array_equal(each.samples, samples[start:stop])
        assert len(each.samples) <= 8 * SAMPLE_RATE


def test_the_cut_is_in_a_pause_and_not_in_a_deeper_dip_inside_a_word():
    samples = noise(30)
    samples[17 * SAMPLE_RATE :][: SAMPLE_RATE // 12] = 0
    samples[20 * SAMPLE_RATE :][: SAMPLE_RATE // 2] *= 0.05
    assert next(split([samples], 24, 1)).cut == pytest.approx(20.25, abs=0.05)


def test_no_audio_gives_no_window():
    assert list(split([], 24, 1)) == []


def test_memory_does_not_grow_with_length():
    block = noise(5)

    def peak(seconds):
        tracemalloc.start()
        try:
            blocks = (block.copy() for _ in range(seconds // 5))
            join((each, Passage([Word("a", 2, 3)])) for each in split(blocks, 24, 1))
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(1500) < 1.25 * peak(150)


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
