import io

import numpy as np
import pytest

from earmark.audio import Recording
from earmark.channels.detect import find_sides
from earmark.channels.split import Side
from tests.channels.stereo import array, delayed, gain, in_turns, leaking, room, stacked, talks
from tests.media import level, media, tone


def side(index, *channels):
    return Side(array(*channels), index, {1 - index: 0}).read()


def decibels(samples, reference):
    return 10 * np.log10((samples.var() + 1e-20) / reference.var())


@pytest.mark.parametrize("quieter", [0, -30])
def test_a_side_without_leakage_is_untouched(quieter):
    a, b = talks()
    assert np.array_equal(side(1, a, gain(b, quieter)), gain(b, quieter))


@pytest.mark.parametrize("delay", [0, 0.003])
def test_crosstalk_is_subtracted_while_both_speak(delay):
    a, b = talks()
    assert decibels(side(0, a + gain(delayed(b, delay), -25), b) - a, a) < -33


@pytest.mark.parametrize("leak", [lambda x: x, room, lambda x: delayed(x, 0.3)])
def test_leakage_is_silenced_and_the_sides_own_voice_is_kept(leak):
    first, second = in_turns(*talks())
    cleaned = side(1, first, second + gain(leak(first), -20))
    assert decibels(cleaned[:100_000], first) < -60
    assert decibels(cleaned[128_000:] - second[128_000:], second) < -25


def test_a_voice_on_both_channels_alike_stays_on_the_first():
    a, _ = talks()
    channels = leaking(a, a, -6)
    assert np.allclose(side(0, *channels), channels[0])
    assert not side(1, *channels).any()


@pytest.mark.parametrize("index", [0, 1])
def test_steady_sounds_that_only_start_and_end_together_are_no_copies(index):
    channels = tone(3, hertz=300), 0.8 * tone(3, hertz=500)
    assert level(side(index, *channels), (300, 500)[index]) > 0.23


@pytest.mark.parametrize(("offset", "louder"), [(0, 0), (0.047, -20), (2, 10)])
@pytest.mark.parametrize("order", [1, -1])
def test_a_microphone_is_subtracted_from_the_mix_that_has_it(offset, louder, order):
    user, others = talks()
    channels = (delayed(user, offset) + others, gain(user, louder))[::order]
    rest, microphone = (each.read() for each in find_sides(array(*channels))[::order])
    assert decibels(rest - others, others) < -15
    assert decibels(microphone - gain(user, louder), gain(user, louder)) < -30


@pytest.mark.parametrize("codec", ["aac", "libopus"])
def test_a_microphone_is_subtracted_from_stereo_tracks_with_a_lossy_codec(codec):
    user, others = talks()
    mix = stacked(user + others, user + others)
    file = io.BytesIO(media("matroska", codec, mix, stacked(user, user)))
    rest, _ = (each.read() for each in find_sides(Recording(file)))
    start = np.correlate(rest[:34_000], others[:32_000]).argmax()  # The encoder's delay.
    assert decibels(rest[start:][:160_000] - others[:160_000], others) < -10
