import os

import numpy as np
import pytest

from earmark.audio.samples import to_mono
from earmark.errors import InputError
from earmark.recognition.live.pipe import Pipe
from tests.media import level, media, tone
from tests.recognition.live.sources import pcm, piped

pytestmark = pytest.mark.filterwarnings("error")  # A user would see them.

STREAMABLE = [
    ("wav", "pcm_s16le"),
    ("ogg", "libopus"),
    ("webm", "libopus"),
    ("mp3", "libmp3lame"),
    ("adts", "aac"),
    ("mpegts", "aac"),
    ("flv", "aac"),
    ("flac", "flac"),
]


def heard(data, rate=None):
    with piped(data) as file:
        return np.concatenate(list(to_mono(Pipe(file.fileno(), "stdin", rate).chunks())))


@pytest.mark.parametrize(("container", "codec"), [*STREAMABLE, ("wav", "pcm_f32le")])
def test_a_container_is_read_whole(container, codec):
    stereo = np.stack([tone(3, 48_000)] * 2, 1)
    samples = heard(media(container, codec, stereo, rate=48_000))
    assert len(samples) / 16_000 == pytest.approx(3, abs=0.1)
    assert level(samples[8_000:40_000]) == pytest.approx(0.3, abs=0.03)


@pytest.mark.parametrize(("container", "codec"), STREAMABLE[:-1])
def test_the_first_second_comes_out_while_the_sender_is_still_there(container, codec):
    noise = np.random.default_rng(0).normal(0, 0.1, 24_000).astype("f4")
    with piped(media(container, codec, noise), stays_open=True) as file:
        pipe, seconds = Pipe(file.fileno(), "stdin"), 0
        chunks = pipe.chunks()
        while seconds < 1:
            chunk = next(chunks)
            seconds += len(chunk.samples) / chunk.rate
        pipe.stop()
        seconds += sum(len(chunk.samples) / chunk.rate for chunk in chunks)
    assert seconds == pytest.approx(1.5, abs=0.15)


@pytest.mark.parametrize("codec", ["pcm_s16le", "pcm_s24le"])
@pytest.mark.parametrize("declared", [0, 640, 0x7FFF_FFFF, 0xFFFF_FFFF])
def test_the_length_in_a_wav_header_is_not_believed(codec, declared):
    data, size = bytearray(media("wav", codec, tone(2))), declared.to_bytes(4, "little")
    at = data.index(b"data") + 4
    data[4:8] = data[at : at + 4] = size
    assert heard(bytes(data)) == pytest.approx(tone(2), abs=1e-4)


def test_raw_samples_may_be_split_between_reads():
    reading, writing = os.pipe()
    os.set_blocking(reading, False)
    data, chunks = pcm(tone(0.1)), Pipe(reading, "stdin", 16_000).chunks()
    os.write(writing, data[:101])
    first = next(chunks)
    os.write(writing, data[101:])
    os.close(writing)
    assert np.concatenate(list(to_mono([first, *chunks]))) == pytest.approx(tone(0.1), abs=1e-4)


def test_a_container_keeps_its_own_rate(caplog):
    assert len(heard(media("wav", "pcm_s16le", tone(1)), rate=8_000)) == 16_000
    assert "not --rate" in caplog.text


def test_every_track_is_heard(caplog):
    samples = heard(media("matroska", "flac", tone(1), tone(2, hertz=700)))
    assert len(samples) == 32_000
    assert min(level(samples[:16_000]), level(samples, 700)) > 0.14
    assert not caplog.text


def test_a_track_that_stops_does_not_hold_up_the_others(caplog):
    with piped(media("matroska", "pcm_s16le", tone(1), tone(40)), stays_open=True) as file:
        pipe, seconds = Pipe(file.fileno(), "stdin"), 0
        for chunk in pipe.chunks():
            seconds += len(chunk.samples) / chunk.rate
            if seconds > 30:
                pipe.stop()
    assert seconds == pytest.approx(40)
    assert "an audio track has stopped" in caplog.text


def test_damage_is_reported_and_the_clock_is_kept(caplog):
    data = media("mpegts", "mp2", tone(6))
    assert len(heard(data[: 188 * 200] + data[188 * 400 :])) / 16_000 == pytest.approx(6, abs=0.2)
    assert "damaged or missing at 0:00:0" in caplog.text


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (lambda: b"", "is empty"),
        (lambda: media("wav", "pcm_s16le", tone(0)), "holds no audio"),
        (lambda: b"Dear Sir,\n" * 50, "not a recording"),
        (lambda: pcm(tone(6)), "give --rate"),
        (lambda: media("mp4", "aac", tone(20)), "earmark transcribe -"),
    ],
)
def test_what_cannot_be_heard_is_named(data, message):
    with pytest.raises(InputError, match=f"^stdin: .*{message}"):
        heard(data())


@pytest.mark.parametrize("sent", [b"", b"RIFF\xff\xff\xff\xffWAVEfm"])
def test_stopping_before_any_audio_is_no_error(sent):
    with piped(sent, stays_open=True) as file:
        pipe = Pipe(file.fileno(), "stdin")
        pipe.stop()
        assert not list(pipe.chunks())


def test_stopping_a_sender_that_is_far_ahead_says_so(caplog):
    with piped(pcm(tone(100))) as file:
        pipe = Pipe(file.fileno(), "stdin", 16_000)
        pipe.stop()
        assert sum(len(chunk.samples) for chunk in pipe.chunks()) < 40 * 16_000
    assert "stopped before the end" in caplog.text
