"""Faults of the clock, the wiring and single samples, and a process that is out of memory."""

import errno
import io
import subprocess
import sys

import av
import numpy as np
import pytest

from earmark.audio import Recording, containers, failures, opening, track
from earmark.audio.samples import Mixer
from earmark.errors import EarmarkError, InputError, OutOfMemoryError
from tests.audio.sounds import clock, harmonics, hiss, vowel
from tests.media import media, tone

SPEECH = vowel(3)


def read(data):
    return Recording(io.BytesIO(data), name="call").read()


def broadcast(*starts):
    return b"".join(media("mpegts", "mp2", tone(2), delay=start) for start in starts)


@pytest.mark.parametrize(
    "starts", [(100, 0), (30, 20), (0, 2 * 3600), (40_000, 5, 9_000), (30, 10, 34)], ids=str
)
def test_a_broadcast_whose_clock_jumps_is_read_whole_and_no_longer(starts, caplog):
    assert len(read(broadcast(*starts))) / 16_000 == pytest.approx(2 * len(starts), abs=0.3)
    assert not caplog.messages


def test_a_gap_after_a_jump_is_still_filled(caplog):
    assert len(read(broadcast(100, 0, 7))) / 16_000 == pytest.approx(11, abs=0.3)
    assert "damaged or missing at 0:00:04" in caplog.text


def share_of_speech(mix):
    return abs(mix @ SPEECH) / (SPEECH @ SPEECH)


@pytest.mark.parametrize("piece", [320, 16_000])
@pytest.mark.parametrize(("hertz", "overtones"), [(50, 1), (60.04, 20), (1003, 1)])
@pytest.mark.parametrize("speech_sign", [1, -1])
def test_speech_and_not_hum_decides_the_polarity(piece, hertz, overtones, speech_sign):
    hum = 0.4 * harmonics(2 * np.pi * hertz * clock(3), overtones)
    left, right = SPEECH + hum + hiss(3), speech_sign * (SPEECH - hum) + hiss(3, seed=1)
    stereo, mix = np.stack([left, right], 1).astype(np.float32), Mixer(16_000)
    mixed = np.concatenate([mix(stereo[at : at + piece]) for at in range(0, len(stereo), piece)])
    assert share_of_speech(mixed) > 0.9


def test_an_inverted_channel_stays_so_through_a_long_pause():
    mix = Mixer(16_000)
    mix(np.stack([SPEECH, -SPEECH], 1))
    for second in range(30):
        mix(np.stack([hiss(1, second), hiss(1, 100 + second)], 1))
    start = SPEECH[:160] / 100
    assert mix(np.stack([start, -start], 1)) == pytest.approx(start)


def from_file(samples):
    return read(media("wav", "pcm_f32le", samples))


def from_array(samples):
    return Recording(samples, 16_000).read()


@pytest.mark.parametrize("reader", [from_file, from_array])
@pytest.mark.parametrize("spike", [1e30, -3e38, 1e6, 40])
@pytest.mark.parametrize("at", [0, 20_000])
def test_a_spike_costs_only_its_own_sample(reader, spike, at, caplog):
    samples = SPEECH.copy()
    samples[at] = spike
    assert np.array_equal(reader(samples), np.where(samples == np.float32(spike), 0, SPEECH))
    assert len(caplog.messages) == 1


def test_a_run_of_random_bytes_costs_nothing_round_it():
    samples = SPEECH.copy()
    samples[8000:9000] = np.frombuffer(np.random.default_rng(0).bytes(4000), np.float32)
    found = from_file(samples)
    assert np.abs(found).max() <= 8
    assert np.array_equal(found[9000:], SPEECH[9000:])


@pytest.mark.parametrize("scale", [2**15, 2**31])
def test_floats_at_the_scale_of_integers_are_no_spikes(scale, caplog):
    samples = np.pad(SPEECH, (20_000, 0))
    assert np.array_equal(from_file(samples * scale), samples * scale)
    assert np.array_equal(from_array(samples * scale), samples)
    assert not caplog.messages
    spiked = samples.astype(np.float64) * scale
    spiked[5] = 1e300
    assert np.array_equal(from_array(spiked), samples)


def failing(error):
    def fail(*arguments, **options):
        raise error

    return fail


NO_MEMORY = av.error.MemoryError(errno.ENOMEM, "Cannot allocate memory")
INVALID = av.error.InvalidDataError(1, "Invalid data found when processing input")


@pytest.mark.parametrize("error", [NO_MEMORY, INVALID, MemoryError(), ImportError()], ids=repr)
@pytest.mark.parametrize("step", [(containers, "open_bytes"), (track, "floats_of")])
def test_a_failure_without_memory_is_not_blamed_on_the_recording(monkeypatch, step, error):
    monkeypatch.setattr(*step, failing(error))
    monkeypatch.setattr(failures, "is_memory_short", lambda: True)
    with pytest.raises(OutOfMemoryError, match=r"^call: out of memory"):
        from_file(SPEECH)


def test_a_header_that_asks_for_too_much_is_blamed_while_memory_is_spare(monkeypatch):
    monkeypatch.setattr(containers, "open_bytes", failing(NO_MEMORY))
    with pytest.raises(InputError, match="more memory than there is; its header may be damaged"):
        from_file(SPEECH)


@pytest.mark.skipif(sys.platform != "linux", reason="needs a limit on the address space")
def test_under_a_real_limit_a_recording_is_read_whole_or_memory_is_blamed(tmp_path):
    (tmp_path / "call.m4a").write_bytes(media("mp4", "aac", tone(3, 48_000), rate=48_000))
    script = """
import os, resource
from earmark.audio import Recording
size = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
for spare in [*range(0, 2**22, 2**18), 2**30]:
    if not os.fork():
        resource.setrlimit(resource.RLIMIT_AS, (size + spare, -1))
        try:
            outcome = len(Recording("call.m4a").read()) // 16_000
        except Exception as error:
            outcome = "memory" if isinstance(error, MemoryError) else error
        print(outcome, flush=True)
        os._exit(0)
    os.wait()
"""
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True
    )
    assert set(done.stdout.splitlines()) == {"3", "memory"}
    assert "damaged" not in done.stderr


def test_a_full_disk_is_not_blamed_on_a_pipe(monkeypatch):
    class Pipe(io.BytesIO):
        def seekable(self):
            return False

    full = OSError(errno.ENOSPC, "No space left on device")
    monkeypatch.setattr(opening.tempfile, "TemporaryFile", failing(full))
    with pytest.raises(EarmarkError, match="cannot write a temporary copy: No space") as caught:
        Recording(Pipe(b"RIFF")).read()
    assert not isinstance(caught.value, InputError)
