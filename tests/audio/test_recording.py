import io
import socket
import tracemalloc

import numpy as np
import pytest

from earmark.audio import Recording, encode
from earmark.errors import InputError, UsageError
from tests.media import level, media, tone

CODECS = [
    ("wav", "pcm_u8", 8_000),
    ("wav", "pcm_mulaw", 8_000),
    ("wav", "pcm_s24le", 96_000),
    ("flac", "flac", 22_050),
    ("mp3", "libmp3lame", 44_100),
    ("adts", "aac", 44_100),
    ("ogg", "libopus", 48_000),
    ("mp4", "aac", 48_000),
    ("mpegts", "mp2", 32_000),
]


def read(data):
    return Recording(io.BytesIO(data), name="call").read()


def wav(samples, **options):
    return media("wav", "pcm_s16le", samples, **options)


def hiss(seconds):
    return np.random.default_rng(0).normal(0, 0.1, 16_000 * seconds).astype("f4")


@pytest.mark.parametrize(("container", "codec", "rate"), CODECS)
def test_any_format_and_rate_keeps_its_pitch_level_and_length(container, codec, rate, caplog):
    samples = read(media(container, codec, tone(2, rate), rate=rate))
    assert samples.dtype == np.float32
    assert len(samples) / 16_000 == pytest.approx(2, abs=0.06)
    assert level(samples) == pytest.approx(0.3, abs=0.03)
    assert not caplog.text


@pytest.mark.parametrize("container", ["mp4", "matroska"])
def test_a_picture_that_outlasts_the_sound_is_no_damage(container, caplog):
    assert level(read(media(container, "aac", tone(2), video=5))) > 0.25
    assert not caplog.text


def test_sound_that_starts_late_keeps_the_pictures_clock(caplog):
    samples = read(media("matroska", "flac", tone(1), video=3, delay=2))
    assert not samples[:32_000].any()
    assert level(samples[32_000:]) > 0.29
    assert not caplog.text


@pytest.mark.parametrize(("layout", "count"), [("stereo", 2), ("5.1", 6), ("7.1", 8)])
def test_every_channel_is_heard(layout, count):
    for channel in range(count):
        channels = np.zeros((8000, count), "f4")
        channels[:, channel] = tone(0.5)
        assert level(read(wav(channels, layout=layout))) == pytest.approx(0.3 / count, rel=0.01)


def test_channels_of_opposite_polarity_do_not_cancel():
    assert level(read(wav(np.stack([tone(3), -tone(3)], 1)))) == pytest.approx(0.3, rel=0.01)


def test_a_track_for_each_microphone_is_mixed(caplog):
    samples = read(media("matroska", "flac", tone(1), tone(3, hertz=700)))
    assert len(samples) == 48_000
    assert min(level(samples[:16_000]), level(samples, 700)) > 0.14
    assert not caplog.text


def test_a_track_in_another_language_is_left_out_and_named(caplog):
    samples = read(media("matroska", "flac", tone(1), tone(1, hertz=700), languages=["eng", "fra"]))
    assert level(samples, 700) < 0.01 < level(samples)
    assert "track 2 is left out: it is in fra" in caplog.text


@pytest.mark.parametrize(("container", "codec"), [("wav", "pcm_s16le"), ("flac", "flac")])
def test_a_tag_that_is_not_utf8_does_not_stop_a_file(container, codec, caplog):
    data = media(container, codec, tone(1))
    assert b"Lavf" in data  # The tag that names the encoder.
    assert level(read(data.replace(b"Lavf", "Café".encode("latin-1")))) > 0.29
    assert not caplog.text


def test_a_language_that_is_not_utf8_is_named_in_text_that_can_be_written(caplog):
    data = media("matroska", "flac", tone(1), tone(1, hertz=700), languages=["eng", "fra"])
    assert level(read(data.replace(b"fra", b"fr\xe4"))) > 0.29
    assert "it is in fr\N{REPLACEMENT CHARACTER}," in caplog.text


def test_an_ogg_chain_whose_channels_change_is_read_whole(caplog):
    parts = tone(2), np.stack([tone(2, hertz=700)] * 2, 1), tone(2, hertz=900)
    samples = read(b"".join(media("ogg", "libopus", part) for part in parts))
    assert len(samples) / 16_000 == pytest.approx(6, abs=0.1)
    assert min(level(samples[40_000:56_000], 700), level(samples[72_000:88_000], 900)) > 0.25
    assert not caplog.text


def test_rate_and_channels_may_change_midway():
    stereo = np.stack([tone(2, 48_000, 700)] * 2, 1)
    samples = read(media("adts", "aac", tone(2)) + media("adts", "aac", stereo, rate=48_000))
    assert len(samples) / 16_000 == pytest.approx(4, abs=0.2)
    assert min(level(samples[8000:24_000]), level(samples[-24_000:-8000], 700)) > 0.25


@pytest.mark.parametrize(
    ("container", "codec"),
    [("mp3", "libmp3lame"), ("flac", "flac"), ("ogg", "libopus"), ("mp4", "aac"), ("adts", "aac")],
)
def test_reading_goes_on_past_damage_and_says_where(container, codec, caplog):
    data = bytearray(media(container, codec, np.concatenate([hiss(6), tone(2)])))
    start, size = len(data) // 3, len(data) // 10
    data[start : start + size] = bytes(size)
    samples = read(data)
    assert level(samples[-24_000:-8000]) > 0.25
    assert "call: audio is damaged or missing at 0:00:0" in caplog.text
    if container not in ("mp3", "adts"):  # These two have no clock.
        assert len(samples) / 16_000 == pytest.approx(8, abs=0.1)


@pytest.mark.parametrize(
    ("container", "codec"),
    [
        ("wav", "pcm_s16le"),
        ("mp3", "libmp3lame"),
        ("flac", "flac"),
        ("ogg", "libopus"),
        ("webm", "libopus"),
    ],
)
def test_a_cut_file_is_read_as_far_as_it_goes_and_reported(container, codec, caplog):
    data = media(container, codec, hiss(8))
    assert 2.9 < len(read(data[: len(data) // 2])) / 16_000 < 4.5
    assert "call: cut short" in caplog.text


@pytest.mark.parametrize("declared", [0, 16_000, 0xFFFFFFFF])
def test_a_wav_header_that_was_never_finished_loses_nothing(declared, caplog):
    data = bytearray(wav(tone(3)))
    at = data.index(b"data") + 4
    data[4:8] = data[at : at + 4] = declared.to_bytes(4, "little")
    assert len(read(data)) == 48_000
    assert not caplog.text


def test_a_pipe_may_hold_a_format_that_needs_seeking():
    class Pipe:
        read = io.BytesIO(media("mp4", "aac", tone(20))).read

    assert level(Recording(Pipe()).read()) > 0.25


def test_a_file_is_read_from_its_start_and_left_open():
    file = io.BytesIO()
    file.write(encode(tone(1), "flac", "flac"))
    assert len(Recording(file).read()) == 16_000
    assert not file.closed


def test_memory_does_not_grow_with_length(tmp_path):
    (path := tmp_path / "long.wav").write_bytes(encode(tone(480), "wav", "pcm_u8"))
    recording = Recording(path)
    tracemalloc.start()
    count = sum(map(len, recording.blocks()))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert count / 16_000 == recording.seconds_read == recording.seconds_expected == 480
    assert peak < 2_000_000


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("empty.wav", b"", "the file is empty"),
        ("header.wav", wav(tone(0)), "holds no audio"),
        ("notes.mp3", b"Minutes of the meeting\n" * 50, "not a recording"),
        ("notes.txt", b"Minutes of the meeting\n" * 500, "no audio track|not a recording"),
        ("screen.mp4", media("mp4", None, video=1), "has no audio track"),
        ("missing.wav", None, "No such file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_with_nothing_to_hear_is_named_with_the_cause(tmp_path, name, content, message):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=f"{name}: .*({message})"):
        Recording(tmp_path / name).read()


def test_a_declared_length_past_the_limit_is_refused_before_decoding():
    data = media("matroska", "flac", tone(1), video=1, delay=25 * 3600)
    with pytest.raises(InputError, match="longer than 24 hours"):
        next(Recording(io.BytesIO(data)).blocks())


def playlist(entry):
    return f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{entry}\n#EXT-X-ENDLIST\n"


def test_a_playlist_cannot_open_another_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "other.ts").write_bytes(media("mpegts", "mp2", tone(1)))
    (tmp_path / "list.m3u8").write_text(playlist(tmp_path / "other.ts"))
    (tmp_path / "list.wav").write_text("ffconcat version 1.0\nfile other.ts\n")
    for path in ("list.m3u8", "list.wav", "concat:other.ts", "file:other.ts"):
        with pytest.raises(InputError):
            Recording(path).read()


def test_neither_a_path_nor_a_playlist_reaches_a_host(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/a.ts"
        (tmp_path / "list.m3u8").write_text(playlist(url))
        for path in (url, tmp_path / "list.m3u8"):
            with pytest.raises(InputError):
                Recording(path).read()
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


@pytest.mark.parametrize(
    "convert",
    [
        lambda x: x.astype("f8"),
        lambda x: x * 32768,
        lambda x: (x * 32768).astype("i2"),
        lambda x: (x * 32768).astype("i8"),
        lambda x: (x * 2**31).astype("i4"),
        lambda x: (x * 128 + 128).astype("u1"),
        lambda x: np.stack([x, x]),
        lambda x: np.stack([0 * x, 2 * x], 1),
    ],
)
@pytest.mark.parametrize("rate", [8_000, 44_100])
def test_arrays_of_any_type_shape_and_rate(convert, rate):
    samples = Recording(convert(tone(1.5, rate)), rate).read()
    assert (samples.dtype, len(samples)) == (np.float32, 24_000)
    assert level(samples) == pytest.approx(0.3, abs=0.01)


def test_quiet_samples_at_the_models_rate_pass_unchanged():
    quiet = hiss(3) / 1000
    assert np.array_equal(Recording(quiet, 16_000).read(), quiet)


@pytest.mark.parametrize(
    ("audio", "rate", "error", "message"),
    [
        (tone(1), None, UsageError, "needs its rate"),
        (tone(1), 16, UsageError, "in hertz"),
        (np.zeros((2, 2, 9)), 16_000, UsageError, "shape"),
        (np.zeros((80, 3000)), 16_000, UsageError, "shape"),
        (np.zeros(9, complex), 16_000, UsageError, "integers or floats"),
        (np.array([0, np.nan]), 16_000, InputError, "NaN"),
        (np.zeros(0), 16_000, InputError, "empty"),
        ("call.wav", 8_000, UsageError, "is for arrays"),
        (b"RIFF", None, UsageError, "BytesIO"),
        (io.StringIO(), None, UsageError, "binary file"),
    ],
)
def test_wrong_arguments_are_refused_at_once(audio, rate, error, message):
    with pytest.raises(error, match=message):
        Recording(audio, rate)


def test_an_rf64_file_that_was_written_to_a_pipe_is_read_whole():
    wav = media("wav", "pcm_s16le", tone(2))
    unknown, at = b"\xff" * 4, wav.index(b"data") + 4
    sizes = b"ds64" + (28).to_bytes(4, "little") + bytes(28)
    data = b"RF64" + unknown + b"WAVE" + sizes + wav[12:at] + unknown + wav[at + 4 :]
    assert len(Recording(io.BytesIO(data)).read()) == 32_000
