import numpy as np
import pytest

from earmark.lab.fitting.speakers import examples, fit
from earmark.models.probe import Probe


def halves(count, seed):
    """The voice is in 70 of the numbers. In the other 30, the halves differ far more."""
    random = np.random.default_rng(seed)
    voices = random.normal(size=(count, 1, 70)) + random.normal(0, 0.3, (count, 2, 70))
    return np.concatenate([voices, random.normal(5, 20, (count, 2, 30))], axis=2)


def test_the_stored_projection_matches_the_halves_of_new_voices():
    weight, bias = fit([halves(600, 0)])
    probe = Probe.from_bytes(Probe([3, 5], weight, bias, np.ones(4)).to_bytes())
    first, second = (halves(50, 1) @ probe.weight + probe.bias).transpose(1, 0, 2)
    distances = np.square(first[:, None] - second).sum(axis=2)
    assert distances.argmin(axis=1).tolist() == list(range(50))
    assert distances.diagonal().mean() == pytest.approx(1, rel=0.15)
    assert probe.layers == [3, 5]


class Spectra:
    hop = 1280

    def encode(self, samples):
        frames = samples[: len(samples) // self.hop * self.hop].reshape(-1, self.hop)
        return np.abs(np.fft.rfft(frames))


@pytest.mark.parametrize("condition", ["clean", "room", "telephone"])
def test_both_halves_of_an_example_are_of_its_own_clip(condition):
    bins = list(range(40, 160, 15))
    clips = [np.sin(2 * np.pi * each * np.arange(26_000) / Spectra.hop) for each in bins]
    found = examples(Spectra(), clips, condition, np.random.default_rng(0))
    assert found.argmax(axis=2).tolist() == [[each, each] for each in bins]
