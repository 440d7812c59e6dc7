import io
import tracemalloc

import numpy as np
import pytest

from earmark.audio import Recording
from earmark.audio.track import Track
from earmark.channels.detect import find_sides
from earmark.channels.split import Side
from tests.channels.stereo import (
    DIFFERENT,
    ORDINARY,
    delayed,
    gain,
    in_turns,
    leaking,
    room,
    stacked,
    talks,
)
from tests.media import level, media, tone


def array(*channels):
    return Recording(stacked(*channels), 16_000)


def side(index, *channels):
    return Side(array(*channels), index, [1 - index]).read()


def decibels(samples, reference):
    return 10 * np.log10((samples.var() + 1e-20) / reference.var())


@pytest.mark.parametrize("kind", DIFFERENT)
def test_different_speech_is_found(kind):
    assert find_sides(array(*DIFFERENT[kind](*talks()))) == [0, 1]


@pytest.mark.parametrize("kind", ORDINARY)
def test_ordinary_stereo_has_no_sides(kind):
    assert find_sides(array(*ORDINARY[kind](*talks()))) == []


def test_a_second_voice_may_start_after_minutes_and_memory_stays_flat():
    a, b = talks()
    peaks = []
    for times in (4, 16):
        recording = array(np.tile(a, times), np.concatenate([np.tile(a, times - 1), b]))
        tracemalloc.start()
        assert find_sides(recording) == [0, 1]
        assert sum(map(len, Side(recording, 1, [0]).blocks())) == times * len(a)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.05 * peaks[0]


def test_of_many_channels_each_voice_is_taken_once():
    a, b = talks()
    assert find_sides(array(0 * a, a / 2, b, a, b)) == [2, 3]


def test_a_track_of_the_mix_is_passed_over_unless_it_has_more():
    a, b = talks()
    assert find_sides(array(a + b, a, b)) == [1, 2]
    assert find_sides(array(a + b + b[::-1], a, b)) in ([], [0, 1, 2])


def test_a_surround_mix_with_voices_around_the_dialogue_is_mixed():
    a, b = talks()
    assert find_sides(array(b / 4, b / 4, a, 0 * a, b / 8, b / 8)) == []
    assert find_sides(array(a, b, *[0 * a] * 4)) == [0, 1]


def test_tracks_count_as_channels():
    a, b = talks()
    file = io.BytesIO(media("matroska", "flac", stacked(a, a), b[:80_000]))
    assert find_sides(Recording(file)) == [0, 2]


def test_mono_is_not_decoded_to_find_that_it_has_no_sides(monkeypatch):
    monkeypatch.delattr(Track, "chunks")
    assert find_sides(Recording(io.BytesIO(media("flac", "flac", tone(1))))) == []


def test_a_pipe_is_read_again_and_its_damage_is_reported_once(caplog):
    data = media("flac", "flac", stacked(tone(4, 44_100), tone(4, 44_100, 700)), rate=44_100)

    class Pipe:
        read = io.BytesIO(data[: len(data) // 2]).read

    recording = Recording(Pipe())
    left, right = np.concatenate(list(recording.channel_blocks())).T
    assert level(left) > 0.29 > 0.01 > level(right)
    assert level(recording.read(), 700) == pytest.approx(0.15, abs=0.01)
    assert caplog.text.count("cut short") == 1


def test_a_channel_that_goes_mono_midway_keeps_its_place():
    stereo = media("adts", "aac", stacked(tone(2), tone(2, hertz=700)))
    file = io.BytesIO(stereo + media("adts", "aac", tone(2, hertz=900)))
    right = np.concatenate(list(Recording(file).channel_blocks()))[:, -1]
    assert min(level(right[8000:24_000], 700), level(right[-24_000:-8000], 900)) > 0.1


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
