import builtins
import sys
from types import SimpleNamespace

import numpy as np
import pytest

from earmark.errors import EarmarkError, InputError, UsageError
from earmark.recognition.live import microphone
from earmark.recognition.live.microphone import Microphone
from tests.media import tone
from tests.recognition.live.sources import PortAudio


@pytest.fixture
def plug_in(monkeypatch):
    def plug_in(*arguments, **options):
        monkeypatch.setitem(sys.modules, "sounddevice", PortAudio(*arguments, **options))
        return sys.modules["sounddevice"]

    return plug_in


def recorded():
    source = Microphone()
    source.stop()
    return list(source.chunks())


def test_stopping_keeps_what_was_recorded_and_frees_the_device(plug_in):
    portaudio = plug_in(np.split(tone(1, 48_000), 20))
    chunks = recorded()
    assert {chunk.rate for chunk in chunks} == {48_000}
    assert np.array_equal(np.concatenate([each.samples[:, 0] for each in chunks]), tone(1, 48_000))
    assert portaudio.is_closed


def test_an_overflow_is_reported_with_its_time(plug_in, caplog):
    plug_in([tone(1, 48_000)] * 4, overflows=[2])
    assert len(recorded()) == 4
    assert caplog.messages[-1] == "USB Mic: its buffer overflowed: audio is lost at 0:00:02"


@pytest.mark.parametrize(
    ("arrivals", "warnings"),
    [
        ([*range(1, 6), *[11] * 6, *range(12, 21)], []),
        ([*range(1, 6), *range(14, 29)], ["USB Mic: about 8 s of audio is lost before 0:00:10"]),
    ],
)
def test_lost_audio_is_told_from_late_audio_by_the_clock(
    plug_in, monkeypatch, caplog, arrivals, warnings
):
    plug_in([tone(1, 48_000)] * 20)
    monkeypatch.setattr(microphone, "time", SimpleNamespace(monotonic=iter(arrivals).__next__))
    recorded()
    assert [each for each in caplog.messages if "lost" in each] == warnings


def test_a_muted_microphone_is_pointed_out_once(plug_in, caplog):
    plug_in([np.zeros(48_000)] * 12)
    recorded()
    assert caplog.text.count("is it muted") == 1


@pytest.mark.parametrize("says_so", [True, False])
def test_an_unplugged_microphone_fails_after_its_audio(plug_in, monkeypatch, says_so):
    plug_in([tone(1)]).active = not says_so
    monkeypatch.setattr(microphone, "_LONGEST_WAIT_SECONDS", 1e9 if says_so else 0.1)
    chunks = Microphone().chunks()
    assert len(next(chunks).samples) == 16_000
    with pytest.raises(InputError, match="USB Mic: stopped giving audio"):
        next(chunks)


@pytest.mark.parametrize(
    ("wanted", "name"),
    [(None, "USB Mic"), ("2", "USB Mic 2"), ("usb mic", "USB Mic"), ("c 2", "USB Mic 2")],
)
def test_a_device_is_chosen_by_number_or_name(plug_in, wanted, name):
    plug_in()
    assert Microphone(wanted).name == name


@pytest.mark.parametrize("wanted", ["usb", "0", "Speakers", "9"])
def test_a_wrong_choice_lists_the_microphones(plug_in, wanted):
    plug_in()
    with pytest.raises(UsageError, match=r"one of: 1 \(USB Mic\); 2 \(USB Mic 2\)$"):
        Microphone(wanted)


def test_a_rate_that_the_device_refuses_is_named(plug_in):
    plug_in()
    with pytest.raises(InputError, match="cannot record at 11025 Hz: Invalid sample rate"):
        Microphone(rate=11_025)


def test_no_microphone(plug_in):
    plug_in(names=["Speakers"])
    with pytest.raises(InputError, match=r"no microphone was found.*earmark listen -"):
        Microphone()


@pytest.mark.parametrize(
    ("failure", "advice"),
    [
        (ModuleNotFoundError(name="sounddevice"), r"pip install '\.\[microphone\]'"),
        (OSError("PortAudio library not found"), "apt install libportaudio2"),
        (PortAudio.PortAudioError("no host"), r"cannot start \(no host\)"),
    ],
)
def test_a_missing_library_says_what_to_do(monkeypatch, failure, advice):
    real_import = builtins.__import__

    def failing(name, *arguments, **options):
        if name == "sounddevice":
            raise failure
        return real_import(name, *arguments, **options)

    monkeypatch.setattr(builtins, "__import__", failing)
    with pytest.raises(EarmarkError, match=advice):
        Microphone()
