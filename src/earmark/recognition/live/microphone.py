"""Audio from a microphone, through PortAudio."""

import logging
import math
import queue
import time
from collections.abc import Iterator
from typing import Any

from earmark.audio.samples import Chunk, Samples
from earmark.audio.track import clock
from earmark.errors import EarmarkError, InputError, UsageError, needs_extra

log = logging.getLogger(__name__)

_BLOCK_SECONDS = 0.05
# What PortAudio holds while another thread keeps Python from running the callback.
_BUFFER_SECONDS = 0.5
# On some systems an unplugged device only falls quiet. Bluetooth takes 2 or 3 s to start.
_LONGEST_WAIT_SECONDS = 5.0
_MUTED_SECONDS = 5.0
# Late audio catches up within this time. What is still missing then, beyond jitter, is lost.
_CATCHING_UP_SECONDS, _JITTER_SECONDS = 3.0, 0.75
_USE_A_PIPE = "or pipe audio into `earmark listen -`"


class Microphone:
    """`device` is a number or a part of a name. It records only while `chunks` is read."""

    def __init__(self, device: str | None = None, rate: int | None = None) -> None:
        self._portaudio = _portaudio()
        found = _chosen(self._portaudio, device)
        self.name: str = found["name"]
        self._rate = rate or round(found["default_samplerate"])
        self._settings = {
            "device": found["index"],
            "samplerate": self._rate,
            # An audio interface may have the microphone on its second input.
            "channels": min(found["max_input_channels"], 2),
            "dtype": "float32",
        }
        self._is_stopped = False
        try:
            self._portaudio.check_input_settings(**self._settings)
        except self._portaudio.PortAudioError as error:
            raise self._refusal(error) from error

    def stop(self) -> None:
        self._is_stopped = True

    def chunks(self) -> Iterator[Chunk]:
        seconds, warned_at, is_muted = 0.0, -1.0, True
        shortfall = _Shortfall()
        for samples, follows_loss in self._blocks():
            if follows_loss and seconds - warned_at >= 1:
                warned_at = seconds
                log.warning(
                    "%s: its buffer overflowed: audio is lost at %s", self.name, clock(seconds)
                )
            seconds += len(samples) / self._rate
            if lost := shortfall.newly_lost(seconds):
                log.warning(
                    "%s: about %.0f s of audio is lost before %s", self.name, lost, clock(seconds)
                )
            is_muted = is_muted and not samples.any()
            if is_muted and seconds >= _MUTED_SECONDS:
                is_muted = False
                log.warning(
                    "%s: gives pure silence; is it muted, or barred to this program?", self.name
                )
            yield Chunk(self._rate, samples)

    def _blocks(self) -> Iterator[tuple[Samples, bool]]:
        arrived: queue.SimpleQueue[tuple[Samples, bool]] = queue.SimpleQueue()

        def keep(samples: Samples, _count: int, _times: object, status: Any) -> None:
            arrived.put((samples.copy(), bool(status.input_overflow)))

        try:
            stream = self._portaudio.InputStream(
                **self._settings,
                blocksize=round(self._rate * _BLOCK_SECONDS),
                latency=_BUFFER_SECONDS,
                callback=keep,
            )
            stream.start()
        except self._portaudio.PortAudioError as error:
            raise self._refusal(error) from error
        try:
            log.info("listening to %s; Ctrl+C ends", self.name)
            empty_waits = 0
            while not self._is_stopped:
                try:
                    yield arrived.get(timeout=_BLOCK_SECONDS)
                    empty_waits = 0
                except queue.Empty:
                    # Counted, not timed, so that a suspended process does not blame the device.
                    empty_waits += 1
                    if not stream.active or empty_waits * _BLOCK_SECONDS > _LONGEST_WAIT_SECONDS:
                        raise InputError(
                            f"{self.name}: stopped giving audio; was it unplugged?"
                        ) from None
            stream.stop()
            while not arrived.empty():
                yield arrived.get()
        finally:
            stream.close()

    def _refusal(self, error: Exception) -> InputError:
        return InputError(f"{self.name}: cannot record at {self._rate} Hz: {error.args[0]}")


class _Shortfall:
    """Holds the audio against the clock, since PulseAudio drops some without any flag."""

    def __init__(self) -> None:
        self._usual = self._least = math.inf  # The clock's lead: in the last period, and in this.
        self._period_end: float | None = None

    def newly_lost(self, seconds_heard: float) -> float:
        now = time.monotonic()
        self._period_end = self._period_end or now + _CATCHING_UP_SECONDS
        self._least = min(self._least, now - seconds_heard)
        if now < self._period_end:
            return 0.0
        lost = self._least - self._usual
        self._usual, self._least, self._period_end = self._least, math.inf, None
        return lost if lost > _JITTER_SECONDS else 0.0


def _portaudio() -> Any:
    try:
        with needs_extra("microphone"):
            import sounddevice
    except OSError as error:
        raise EarmarkError(
            "the microphone needs the PortAudio library: install it (on Debian or Ubuntu, "
            f"`apt install libportaudio2`), {_USE_A_PIPE}"
        ) from error
    except EarmarkError:
        raise
    except Exception as error:  # Its own class of error is out of reach when the import fails.
        raise EarmarkError(f"PortAudio cannot start ({error}): mend that, {_USE_A_PIPE}") from error
    return sounddevice


def _chosen(portaudio: Any, wanted: str | None) -> dict[str, Any]:
    inputs = [each for each in portaudio.query_devices() if each["max_input_channels"] > 0]
    if not inputs:
        raise InputError(f"no microphone was found: connect one, {_USE_A_PIPE}")
    if wanted is None:
        problem = "no microphone is the default"
        found = [each for each in inputs if each["index"] == portaudio.default.device[0]]
    elif wanted.isdecimal():
        problem = f"no microphone has the number {wanted}"
        found = [each for each in inputs if str(each["index"]) == wanted]
    else:
        problem = f"no microphone is named {wanted!r}"
        found = [each for each in inputs if wanted.casefold() in each["name"].casefold()]
        found = [each for each in found if wanted.casefold() == each["name"].casefold()] or found
    if len(found) == 1:
        return dict(found[0])
    if found:
        problem = f"several microphones match {wanted!r}"
    choices = "; ".join(f"{each['index']} ({each['name']})" for each in found or inputs)
    raise UsageError(f"{problem}; give --input one of: {choices}")
