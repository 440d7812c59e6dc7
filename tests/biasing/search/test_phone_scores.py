from functools import cache

import numpy as np
import pytest

from earmark.biasing.search import phone_scores
from earmark.biasing.search.phone_scores import PhoneScores, greedy_phones
from earmark.language.phones import PHONES, distance
from tests.biasing.search.searching import phone_logits


def by_recursion(logits, phones):
    """The lowest cost of explaining every step, trying each choice at each one."""
    costs = logits.max(axis=1, keepdims=True) - logits

    def said(step, phone):
        swaps = (phone_scores._SUBSTITUTION * distance(phone, other) for other in PHONES)
        return min(cost + swap for cost, swap in zip(costs[step, 1:], swaps, strict=True))

    @cache
    def rest(step, at, held):
        choices = [0] if (step, at) == (len(costs), len(phones)) else []
        if at < len(phones):
            choices.append(phone_scores._DELETION + rest(step, at + 1, None))
        if step < len(costs):
            idle = min(costs[step, 0], phone_scores._INSERTION, said(step, held) if held else 99)
            choices.append(idle + rest(step + 1, at, held))
            if at < len(phones):
                choices.append(said(step, phones[at]) + rest(step + 1, at + 1, phones[at]))
        return min(choices)

    return rest(0, 0, None)


@pytest.mark.parametrize("seed", range(5))
def test_a_loss_is_the_change_in_the_cost_of_the_whole_text(seed):
    logits = np.random.default_rng(seed).normal(0, 4, (12, 1 + len(PHONES))).astype("f")
    words = ["kæt", "ɪn", "ðə"]
    places = [range(1), range(1, 3), range(2, 2), range(3)]
    terms = ["dɑɡ", "s", "mi", "bətəɹflI"]
    texts = [
        "".join([*words[: p.start], t, *words[p.stop :]])
        for p, t in zip(places, terms, strict=True)
    ]
    plain, scores = by_recursion(logits, "".join(words)), PhoneScores(logits, words)
    expected = [by_recursion(logits, text) - plain for text in texts]
    # Each step's cost is rounded to a sixteenth of a nat.
    assert scores.losses(places, terms) == pytest.approx(expected, abs=12 / 16)


def test_a_term_is_spotted_with_the_words_that_it_lies_in():
    scores = PhoneScores(phone_logits("wi_sɑ_pɹɪzmiən_tuɛl"), ["wi", "sɑ", "pɹɪz", "miən", "tuɛl"])
    found = [each for each in scores.spotted(["kɛlvɪnetəɹ", "pɹɪzmiən"]) if each.steps.stop < 30]
    assert (1, range(12, 27), range(2, 4)) in found
    assert {each.pronunciation for each in found} == {1}


def test_the_best_place_needs_no_words():
    [(cost, steps)] = PhoneScores(phone_logits("wi_sɑ_mɑɹk"), []).best(["sɑ"])
    assert (cost, steps) == (0, range(6, 9))


def test_greedy_phones_leave_out_the_blanks():
    assert greedy_phones(phone_logits("sɑ__ɑn")) == "sɑɑn"
