import numpy as np
import pytest

from earmark.audio import Recording
from earmark.errors import InputError, UsageError
from earmark.recognition.live.stream import PieceConverter


def converted(pieces, rate):
    converter = PieceConverter(rate)
    return np.concatenate([*map(converter.convert, pieces), converter.drain()])


def tone(rate):
    return (0.5 * np.sin(2 * np.pi * 440 * np.arange(2 * rate) / rate)).astype(np.float32)


@pytest.mark.parametrize("rate", [8000, 16000, 22050, 44100, 96000])
def test_the_joins_between_pieces_leave_no_trace(rate):
    cuts = np.sort([0, 1, 2, 2, *np.random.default_rng(0).integers(0, 2 * rate, 200)])
    whole = Recording(tone(rate), rate).read()
    np.testing.assert_allclose(converted(np.split(tone(rate), cuts), rate), whole, atol=1e-5)


def test_a_quiet_piece_of_32_bit_audio_keeps_the_scale_of_the_others():
    pieces = [np.full(4, 2**30, np.int32), np.full(4, 2**10, np.int32)]
    assert converted(pieces, 16000).tolist() == [0.5] * 4 + [2.0**-21] * 4


@pytest.mark.parametrize("by_channel", [False, True])
def test_a_stereo_piece_may_be_one_sample_long(by_channel):
    stereo = np.stack([tone(16000)] * 2, axis=1)
    pieces = [each.T if by_channel else each for each in np.split(stereo, [100, 101])]
    np.testing.assert_allclose(converted(pieces, 16000), tone(16000), atol=1e-6)


def test_what_is_no_audio_is_refused():
    with pytest.raises(UsageError, match="frombuffer"):
        PieceConverter(16000).convert(b"\0\0")
    with pytest.raises(InputError, match="NaN"):
        PieceConverter(16000).convert(np.array([np.nan]))
