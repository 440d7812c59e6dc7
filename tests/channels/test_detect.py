import io
import tracemalloc

import numpy as np
import pytest

from earmark.audio import Recording
from earmark.audio.track import Track
from earmark.channels.detect import find_sides
from tests.audio.sounds import clock, hiss
from tests.channels.stereo import (
    DIFFERENT,
    ORDINARY,
    array,
    delayed,
    filtered,
    microphones,
    stacked,
    talks,
    tune,
)
from tests.media import level, media, tone


def found(*channels):
    return [side.index for side in find_sides(array(*channels))]


@pytest.mark.parametrize("kind", DIFFERENT)
def test_different_speech_is_found(kind):
    assert found(*DIFFERENT[kind](*talks())) == [0, 1]


# In a mix, these would put an echo or loud noise over the speech.
ONE_CHANNEL = {
    "delayed 500 ms": [0],
    "delayed 4 s": [0],
    "delayed, inverted and filtered": [1],
    "one hissing": [0],
    "one with music": [0],
}


@pytest.mark.parametrize("kind", ORDINARY)
def test_ordinary_stereo_is_mixed_unless_one_channel_is_better(kind):
    assert found(*ORDINARY[kind](*talks())) == ONE_CHANNEL.get(kind, [])


@pytest.mark.parametrize("delay", [1.3, 9, 25])
@pytest.mark.parametrize("order", [1, -1])
def test_of_a_late_copy_and_its_source_the_complete_one_is_taken(delay, order):
    a, b = talks()
    talk = np.concatenate([a, b, a[::-1], b[::-1]])
    (side,) = find_sides(array(*(talk, -delayed(talk, delay))[::order]))
    assert np.array_equal(side.read(), talk)


def test_copies_that_each_lack_one_end_are_joined():
    talk = np.concatenate(talks())
    (side,) = find_sides(array(talk[48_000:], talk[:-48_000]))
    assert side.read() == pytest.approx(talk, rel=0.2)


def test_a_second_voice_may_start_after_minutes_and_memory_stays_flat():
    a, b = talks()
    peaks = []
    for times in (8, 14):
        # The ends are new sound: another round of the loop would be a late copy of the other side.
        recording = array(*(np.concatenate([np.tile(a, times - 1), end]) for end in (a[::-1], b)))
        tracemalloc.start()
        _, second = find_sides(recording)
        assert sum(map(len, second.blocks())) == times * len(a)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.05 * peaks[0]


def test_of_many_channels_each_voice_is_taken_once():
    a, b = talks()
    assert found(0 * a, a / 2, b, a, b) == [2, 3]


@pytest.mark.parametrize(("count", "bleed"), [(4, -16), (6, -30), (8, -16)])
def test_a_field_recorder_has_a_side_for_each_microphone_in_use(count, bleed):
    a, b = talks()
    turn = clock(12) // 3
    used = microphones([x * (turn == n) for n, x in enumerate((a, b, a, b))], bleed)
    spare = [hiss(12, 9) / 30, sum(used) / 2, 0 * a, used[0] + used[1] / 2]
    assert found(*[*used, *spare][:count]) == [0, 1, 2, 3]


def test_a_microphone_with_only_a_whisper_is_kept():
    a, b = talks()
    assert found(a, b, hiss(12) * (0.01 + (clock(12) // 1 == 5))) == [0, 1, 2]


def test_a_track_of_the_mix_is_passed_over_unless_it_has_more():
    a, b = talks()
    assert found(a + b, a, b) == [1, 2]
    assert found(a + b + b[::-1], a, b) == [0, 1, 2]


def test_surround_sound_is_judged_by_what_it_holds():
    a, b = talks()
    music = [tune(a, seed) for seed in range(4)]
    bass = filtered(a, 0, 120)
    assert found(*music[:2], a, bass, *music[2:]) == [2]
    assert found(a, a, 1.4 * a, bass, delayed(a, 0.02) / 3, -delayed(a, 0.02) / 3) == []
    assert found(b / 4, b / 4, a, 0 * a, b / 8, b / 8) == [0, 2]


def test_tracks_count_as_channels():
    a, b = talks()
    file = io.BytesIO(media("matroska", "flac", stacked(a, a), b[:80_000]))
    assert [side.index for side in find_sides(Recording(file))] == [0, 2]


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    ("container", "codec"),
    [("adts", "aac"), ("mp3", "libmp3lame"), ("mpegts", "mp2"), ("ogg", "libopus")],
)
def test_a_file_may_turn_from_mono_to_stereo_and_back(container, codec, order):
    a, b = talks()
    parts = [media(container, codec, part) for part in (a[:64_000], stacked(a, b)[64_000:])]
    sides = find_sides(Recording(io.BytesIO(b"".join(parts[::order]))))
    mono = slice(8000, 56_000) if order == 1 else slice(-56_000, -8000)
    absent, present = sorted(side.read()[mono].std() for side in sides)
    assert absent < 0.001 < 0.03 < present


@pytest.mark.parametrize("length", [1, 5, 479, 480, 3000, 192_001])
def test_any_length_can_be_checked(length):
    assert found(*(np.resize(talks()[0], length) for _ in range(2))) == []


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
