import numpy as np
import pytest

from earmark.audio.voicing import Voicing, voiced
from tests.audio.sounds import NOISES, fan, vowel


@pytest.mark.parametrize("hertz", [90, 140, 280])
@pytest.mark.parametrize("gain", [1, 0.001])
def test_a_voice_is_found_where_it_sounds_at_any_pitch_or_level(hertz, gain):
    sound = fan(3)
    sound[16_000:32_000] += vowel(1, hertz)
    found = voiced(gain * sound)
    assert found[100:200].sum() == found.sum() > 35


@pytest.mark.parametrize("noise", NOISES)
@pytest.mark.parametrize("seconds", [0.5, 4])
def test_noise_is_no_voice(noise, seconds):
    assert not voiced(noise(seconds)).any()


@pytest.mark.parametrize("count", [0, 1, 500, 640, 16_000])
def test_silence_of_any_length_gives_a_flag_every_10_ms(count):
    assert voiced(np.zeros(count, np.float32)).tolist() == [False] * (count // 160)


@pytest.mark.parametrize("seconds", [0.03, 0.05, 3, 24])
def test_a_stretch_has_the_flags_that_it_has_in_the_whole(seconds):
    sound = (fan(24) + np.tile(np.pad(vowel(0.3, 140), 3200), 35)[:384_000])[
        : int(seconds * 16_000)
    ]
    whole, voicing = voiced(sound), Voicing(sound)
    assert whole.any() == (seconds > 1)
    for start, stop in np.random.default_rng(0).integers(0, len(whole) + 6, (100, 2)):
        assert voicing.within(slice(start, stop)).tolist() == whole[start:stop].tolist()
