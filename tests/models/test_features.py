import numpy as np
import pytest

from earmark.audio import SAMPLE_RATE
from earmark.audio.filters import telephone_band
from earmark.models.features import standard_features

TIME = np.arange(SAMPLE_RATE) / SAMPLE_RATE


@pytest.mark.parametrize("bins", [80, 128])
def test_each_bin_is_normalised_at_100_frames_a_second(bins):
    noise = np.random.default_rng(0).normal(0, 0.1, 16_159).astype(np.float32)
    features = standard_features(bins)(noise)
    assert (features.shape, features.dtype) == ((100, bins), np.float32)
    np.testing.assert_allclose(features.mean(0), 0, atol=1e-4)
    np.testing.assert_allclose(features.std(0, ddof=1), 1, atol=1e-3)


def test_the_empty_bins_of_telephone_audio_are_normalised_too():
    noise = np.random.default_rng(0).normal(0, 0.1, 20 * SAMPLE_RATE)
    samples, log_mel = telephone_band(noise * np.hanning(len(noise))), standard_features(128)
    np.testing.assert_allclose(log_mel(samples).mean(0), 0, atol=1e-3)
    # The transform's own rounding accounts for 0.03. A rounded mean shifts whole bins by 1.
    np.testing.assert_allclose(log_mel(samples), log_mel(samples, precise=True), atol=0.1)


def test_a_rising_tone_passes_through_the_bins_in_order():
    sweep = np.sin(np.pi * 8000 * TIME**2).astype(np.float32)
    peaks = standard_features(80)(sweep).argmax(axis=0)
    assert (np.diff(peaks[5:]) >= 0).all()
    # 1 kHz is 15 of the scale's 45.2 mels, so in bin 26, and the sweep is there at 125 ms.
    assert peaks[26] in (12, 13)
