import math
from functools import cache
from itertools import product

import numpy as np
import pytest

from earmark.biasing.search import rescoring as module
from earmark.biasing.search.rescoring import rescore
from earmark.decoding.transducer import greedy
from tests.decoding.toys import ToyTransducer

SPELLINGS = ["".join(each) for size in (1, 2, 3) for each in product("ab", repeat=size)]


def chance_of(model, path, tokens, first_frame, landing):
    """Every alignment of `tokens`, the last of which is emitted at a frame in `landing`."""
    states = [path.states[0]]
    for token in tokens:
        states.append(model.predict([token], states[-1][None])[0])

    @cache
    def onward(frame, done):
        if frame >= landing.stop:
            return 0.0
        [scores], [jumps] = model.join(path.frames[frame : frame + 1], states[done][None])
        silent, emitted = np.exp(scores[[model.pieces.blank, tokens[done]]], dtype=float)
        total = emitted * (frame in landing) if done == len(tokens) - 1 else 0.0
        for jump, chance in zip(model.durations, np.exp(jumps), strict=True):
            total += silent * chance * onward(frame + max(jump, 1), done)
            if done < len(tokens) - 1:
                total += emitted * chance * onward(frame + jump, done + 1)
        return total

    return onward(first_frame, 0)


def tokenisations(model, spelling):
    if not spelling:
        yield []
    for size in range(1, len(spelling) + 1):
        for token in model.pieces.by_letters.get(spelling[:size], []):
            yield from ([token, *rest] for rest in tokenisations(model, spelling[size:]))


def random_case(seed):
    model = ToyTransducer(["a", "b", "ab", "▁A"], seed=seed)
    return model, greedy(model, model.noise(8, seed))


@pytest.mark.parametrize("seed", range(20))
def test_a_spelling_never_scores_above_the_sum_over_its_alignments_and_is_near_it(
    seed, monkeypatch
):
    monkeypatch.setattr(module, "_best", lambda prefixes, count=0: prefixes)
    monkeypatch.setattr(module, "_FRAME_BEAM", 0)
    model, path = random_case(seed)
    found = rescore(model, path, 0, {(spelling, 1): 100 for spelling in SPELLINGS})
    following = path.tokens[1]
    landing = range(following.frame - 2, min(following.frame + 3, len(path.frames)))
    for spelling in SPELLINGS:
        exact = sum(
            chance_of(
                model, path, [*tokens, following.id], max(0, path.tokens[0].frame - 4), landing
            )
            for tokens in tokenisations(model, spelling)
        )
        assert -0.5 < found[spelling, 1].log_prob - math.log(exact) < 1e-4


@pytest.mark.parametrize("seed", range(20))
def test_a_limit_drops_the_spellings_past_it_and_keeps_those_well_within(seed):
    model, path = random_case(seed)
    free, limited = (
        rescore(model, path, 0, {(spelling, 1): limit for spelling in SPELLINGS})
        for limit in (100, 6)
    )
    assert all(heard.loss <= 6 for heard in limited.values())
    assert {key for key, heard in free.items() if heard.loss < 4} <= set(limited)


def test_the_loss_is_the_log_of_the_odds_against_the_spelling():
    model = ToyTransducer()
    path = greedy(model, model.frames("▁a", {"▁b": 0.9, "▁P": 0.1}, "e", "▁a"))
    heard = rescore(model, path, 1, {("pe", 3): 10, ("de", 3): 10})
    assert list(heard) == [("pe", 3)]
    assert heard["pe", 3].loss == pytest.approx(math.log(9), abs=1e-3)
    assert heard["pe", 3].text == " Pe"


def test_a_spelling_must_cover_all_the_sound_that_it_replaces():
    model = ToyTransducer()
    path = greedy(model, model.saying("a song stuff a"))
    assert rescore(model, path, 1, {("song", 10): 30}) == {}


def test_marks_that_nobody_says_may_stand_inside_a_spelling():
    model = ToyTransducer()
    path = greedy(model, model.saying("O'Neil"))
    assert rescore(model, path, 0, {("oneil", 6): 1})["oneil", 6].text == " O'Neil"
