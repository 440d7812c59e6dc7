import numpy as np
import pytest

from earmark.decoding.transducer import greedy, greedy_batch
from tests.decoding.toys import ToyTransducer

TOY = ToyTransducer()


def test_it_writes_what_is_said():
    assert TOY.pieces.text(greedy(TOY, TOY.saying("Hi, Al.")).tokens) == " Hi, Al."


def test_a_jump_passes_over_frames_and_times_its_token():
    frames = np.array([TOY.frame(text, 2) for text in ("▁a", "x", "", "y", "b")])
    tokens = greedy(TOY, frames).tokens
    assert TOY.pieces.text(tokens) == " ab"
    assert [(token.frame, token.end) for token in tokens] == [(0, 2), (4, 5)]


def test_a_model_that_never_moves_on_is_made_to():
    frames = np.array([TOY.frame("", 0), TOY.frame("a", 0), TOY.frame("b")])
    assert TOY.pieces.text(greedy(TOY, frames).tokens) == "a" * 10 + "b"


def test_a_banned_token_gives_way_to_the_next_best():
    frames = TOY.frames({"a": 0.7, "b": 0.3})
    [token] = greedy(TOY, frames, np.array([TOY.ids["a"]])).tokens
    assert (token.id, token.log_prob) == (TOY.ids["b"], pytest.approx(np.log(0.3), abs=1e-4))


def test_the_chance_of_a_capital_is_kept():
    path = greedy(TOY, TOY.frames({"▁a": 0.6, "▁A": 0.3, "E": 0.1}, "b"))
    assert path.capital == pytest.approx([0.4, 0], abs=1e-4)


def test_no_frames_give_no_tokens():
    assert greedy(TOY, TOY.frames()).tokens == []


@pytest.mark.parametrize("seed", range(10))
def test_a_search_can_take_up_from_any_token(seed):
    model = ToyTransducer(["▁a", "b", "c"], seed=seed)
    path, state = greedy(model, model.noise(20, seed)), model.start
    assert path.tokens
    for token, stored in zip(path.tokens, path.states, strict=True):
        np.testing.assert_array_equal(stored, state)
        [scores], _ = model.join(path.frames[token.frame][None], state[None])
        assert (token.id, token.log_prob) == (scores.argmax(), scores.max())
        state = model.predict([token.id], state[None])[0]


@pytest.mark.parametrize("seed", range(10))
def test_windows_of_any_lengths_give_together_what_they_give_alone(seed):
    model = ToyTransducer(["▁a", "b", "c"], seed=seed)
    windows = [model.noise(count, seed + count) for count in (7, 0, 30, 1, 18)]
    for window, path in zip(windows, greedy_batch(model, windows), strict=True):
        alone = greedy(model, window)
        assert [(t.id, t.frame, t.end) for t in path.tokens] == [
            (t.id, t.frame, t.end) for t in alone.tokens
        ]
        np.testing.assert_allclose(path.states, alone.states, atol=1e-5)
        np.testing.assert_allclose(path.capital, alone.capital, atol=1e-5)
