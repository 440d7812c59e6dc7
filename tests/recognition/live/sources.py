"""Pipes and a stand-in for PortAudio, for tests of live input."""

import os
import threading
from contextlib import contextmanager, suppress
from types import SimpleNamespace

import numpy as np


def pcm(samples):
    return (samples * 2**15).astype("<i2").tobytes()


@contextmanager
def piped(data, stays_open=False):
    """The reading end of a pipe that is sent `data`."""
    reading, writing = os.pipe()
    done = threading.Event()

    def send():
        with suppress(BrokenPipeError), os.fdopen(writing, "wb") as file:
            file.write(data)
            file.flush()
            if stays_open:
                done.wait()

    sender = threading.Thread(target=send, daemon=True)
    sender.start()
    # Never closed: the next test would reuse its number while a thread still reads it.
    yield os.fdopen(reading, "rb", closefd=False)
    done.set()


class PortAudio:
    """The part of `sounddevice` that Earmark uses. Starting a stream delivers all of `blocks`."""

    class PortAudioError(Exception):
        pass

    def __init__(self, blocks=(), overflows=(), names=("Speakers", "USB Mic", "USB Mic 2")):
        self.blocks, self.overflows, self.names = blocks, overflows, names
        self.default = SimpleNamespace(device=(1, 0))
        self.active, self.is_closed, self.settings = True, False, None

    def query_devices(self):
        return [
            {"index": n, "name": name, "max_input_channels": n, "default_samplerate": 48_000.0}
            for n, name in enumerate(self.names)
        ]

    def check_input_settings(self, samplerate, **settings):
        if samplerate not in (16_000, 48_000):
            raise self.PortAudioError("Invalid sample rate", -9997)

    def InputStream(self, **settings):  # noqa: N802
        self.settings = settings
        return self

    def start(self):
        for number, block in enumerate(self.blocks):
            buffer = np.array(block, np.float32)[:, None]
            status = SimpleNamespace(input_overflow=number in self.overflows)
            self.settings["callback"](buffer, len(buffer), None, status)
            buffer[:] = 0  # PortAudio reuses it.

    def stop(self):
        self.active = False

    def close(self):
        self.is_closed = True
