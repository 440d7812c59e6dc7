import math
from itertools import groupby, permutations, product

import numpy as np
import pytest

from earmark.biasing.spotter.spotter import Spotter, shared
from earmark.decoding.ctc import greedy_tokens
from tests.decoding.toys import log_softmax, pieces_of

TEXTS = ["▁dan", "▁ann", "▁the", "▁zed", "ger", "a", "b", "c", "d", "e", "'", "s"]
PIECES = pieces_of(TEXTS)
IDS = {text: token for token, text in enumerate([*TEXTS, ""])}


def heard(*frames):
    """Each frame is a piece, "" for the blank, or several of these with their probabilities."""
    log_probs = np.full((len(frames), len(IDS)), -15, np.float32)
    for row, frame in zip(log_probs, frames, strict=True):
        for text, chance in ({frame: 1} if isinstance(frame, str) else frame).items():
            row[IDS[text]] = math.log(chance)
    return log_probs


def spot(terms, log_probs, bonus=4, beam=9, greedy_bonus=0.5):
    """A term is its pieces with spaces between."""
    spotter = Spotter([(t, [IDS[text] for text in t.split()], bonus) for t in terms], PIECES)
    return [(find.term, find.frames) for find in spotter.spot(log_probs, beam, greedy_bonus)]


def by_brute_force(spellings, log_probs, blank, bonus):
    """For each term and last frame, the best score and its first frame, over all labellings."""
    terms, best = {tokens: term for term, tokens in spellings.items()}, {}
    for start, first in enumerate(np.exp(log_probs)):
        for length in range(1, len(log_probs) - start + 1):
            for labels in product(range(blank + 1), repeat=length):
                said = tuple(label for label, _ in groupby(labels) if label != blank)
                term = terms.get(said)
                gated = first[blank] > 0.8 or first[labels[0]] < 0.001
                # A path ends on reaching a term that begins no other.
                overstays = labels[-2:] == labels[-1:] * 2 and not any(
                    other[: len(said)] == said != other for other in terms
                )
                if term and not (gated or overstays or blank in (labels[0], labels[-1])):
                    score = sum(
                        log_probs.item(frame, label) + bonus * (label != blank)
                        for frame, label in enumerate(labels, start)
                    )
                    if score > best.get((term, start + length), (-5,))[0]:
                        best[term, start + length] = score, start
    return best


@pytest.mark.parametrize("seed", range(25))
def test_with_no_beam_it_finds_what_brute_force_finds(seed):
    random = np.random.default_rng(seed)
    drawn = {tuple(random.integers(0, 2, size).tolist()) for size in (1, 2, 2, 3, 3)}
    spellings = {str(tokens): tokens for tokens in drawn}
    log_probs = log_softmax(random.normal(0, 3, (6, 3)))
    spotter = Spotter([(*each, 3.0) for each in spellings.items()], pieces_of(["▁a", "b"]))
    found = {
        (find.term, find.frames.stop): (pytest.approx(find.score), find.frames.start)
        for find in spotter.detect(log_probs, math.inf)
    }
    assert found == by_brute_force(spellings, log_probs, 2, 3.0)


@pytest.mark.parametrize("terms", list(permutations(["▁ann", "▁ann a", "▁ann a b"])))
def test_a_term_that_begins_another_is_found_in_any_order_of_the_list(terms):
    found = spot(terms, heard("▁ann", "", "▁the", "▁ann", "a", "", "▁the", "▁ann", "a", "b"))
    assert found == [("▁ann", range(1)), ("▁ann a", range(3, 5)), ("▁ann a b", range(7, 10))]


def test_a_term_does_not_swallow_a_longer_word():
    assert spot(["▁dan"], heard("▁dan", "ger", "▁the")) == []
    assert spot(["▁dan"], heard("▁dan", "", "ger", "'", "s")) == []


@pytest.mark.parametrize("after", [("▁the",), ("'", "s"), ({"a": 0.6, "": 0.4},)])
def test_a_term_may_end_before_a_word_a_possessive_or_a_doubtful_sound(after):
    assert spot(["▁dan"], heard("▁dan", *after)) == [("▁dan", range(1))]


def test_a_long_term_does_not_prune_the_one_after_it():
    # The last token's run may be taken to end early, which leaves a rich path in the tree.
    long, longer = "▁dan a b c d e", "▁dan a b c d e s"
    log_probs = heard(*long.split(), {"▁ann": 0.6, "": 0.4}, {"a": 0.6, "": 0.4})
    assert spot([long, longer, "▁ann a"], log_probs) == [(long, range(6)), ("▁ann a", range(6, 8))]


@pytest.mark.parametrize("seed", range(20))
def test_finds_are_in_order_and_none_overlaps_a_better_one(seed):
    random = np.random.default_rng(seed)
    spellings = [(str(n), random.integers(0, len(TEXTS), 2).tolist(), 5.0) for n in range(30)]
    log_probs = log_softmax(random.normal(0, 3, (40, len(IDS))))
    finds = Spotter(spellings, PIECES).spot(log_probs, 9, 0.5)
    assert len(finds) > 1
    assert finds == sorted(finds, key=lambda find: find.frames.start)
    for one, better in permutations(finds, 2):
        if better.score > one.score:
            assert shared(one.frames, better.frames) < 0.1 * len(better.frames)


def test_the_two_bonuses_decide_between_a_term_and_the_models_own_word():
    log_probs = heard({"▁the": 0.95, "▁zed": 0.05})
    assert spot(["▁zed"], log_probs) == [("▁zed", range(1))]
    assert spot(["▁zed"], log_probs, bonus=3) == []
    assert spot(["▁zed"], log_probs, greedy_bonus=1.5) == []


@pytest.mark.parametrize("first", [{"▁the": 0.9995, "▁zed": 0.0005}, {"": 0.85, "▁zed": 0.15}])
def test_no_bonus_starts_a_term_where_the_gates_are_shut(first):
    assert spot(["▁zed a"], heard(first, "a"), bonus=20) == []


def test_a_doubled_token_needs_a_blank_between():
    assert spot(["▁ann a a"], heard("▁ann", "a", "a")) == []
    assert spot(["▁ann a a"], heard("▁ann", "a", "", "a")) == [("▁ann a a", range(4))]


def test_a_find_between_words_stands_only_if_the_model_heard_no_word_at_all():
    faint = {"": 0.6, "▁zed": 0.4}
    assert spot(["▁zed"], heard("▁the", "", faint)) == []
    assert spot(["▁zed"], heard("", "", faint)) == [("▁zed", range(2, 3))]


def test_any_spelling_of_a_term_gives_that_term():
    spotter = Spotter([("Zed", [IDS["▁zed"]], 4), ("Zed", [IDS["▁the"], IDS["d"]], 4)], PIECES)
    finds = spotter.spot(heard("▁zed", "", "▁the", "d"), 9, 0.5)
    assert [find.term for find in finds] == ["Zed", "Zed"]


def test_no_terms_no_frames_or_silence_give_nothing():
    assert spot([], heard("▁dan")) == spot(["▁dan"], heard()) == spot(["▁dan"], heard("", "")) == []


def test_greedy_tokens_join_repeats_unless_a_blank_parts_them():
    tokens = greedy_tokens(heard("", "a", "a", "", "a", "b"), PIECES.blank)
    assert [(TEXTS[t.id], t.frame, t.end) for t in tokens] == [
        ("a", 1, 3),
        ("a", 4, 5),
        ("b", 5, 6),
    ]
