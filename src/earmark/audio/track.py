"""Decoding one audio track to its end, past any damage, and on the recording's clock."""

from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from datetime import timedelta
from itertools import groupby, islice
from typing import Any, TypeAlias

import av
import numpy as np
from av.container import InputContainer
from av.error import PatchWelcomeError

from earmark.audio.failures import check_memory
from earmark.audio.samples import HIGHEST_RATE, LOWEST_RATE, Chunk, floats_of
from earmark.audio.spikes import SpikeFinder
from earmark.errors import check_cancelled

Packets: TypeAlias = Iterator["av.Packet[Any]"]

# Smaller gaps are jitter in the timestamps. Larger ones are a clock that was set anew.
_SHORTEST_GAP_SECONDS, _LONGEST_GAP_SECONDS = 0.1, 3600.0
# These formats' length is the distance from their first timestamp to their last.
_TIMESTAMPED = {"mpegts", "mpeg", "ogg", "matroska,webm", "flv", "asf", "nut"}
# Declared lengths include the encoder's padding.
_LENGTH_TOLERANCE_SECONDS = 0.5
# Without a header that says otherwise, FFmpeg guesses these formats' length from their size.
_BARE_FRAMES = {"mp3", "aac", "ac3", "eac3", "dts", "amr", "loas"}
# Padding or junk after such a frame arrives in the same packet.
_LARGEST_BARE_FRAME_BYTES = 16_384
# Other codecs state their channels in every packet. A look at one in about half a second will do.
_FIXED_LAYOUTS, _PACKETS_A_LOOK = ("pcm_", "adpcm_", "flac", "alac"), 16


class Track:
    """`packets` stands in for the container's own, where several tracks share one reading."""

    def __init__(
        self, container: InputContainer, index: int, packets: Packets | None = None
    ) -> None:
        self._demuxed = packets
        self.reopen: Callable[[int], InputContainer | None] | None = None
        """Opens the next stream of an Ogg chain, where FFmpeg stops if the channels change."""
        self._container, self.index = container, index
        stream = container.streams[index]
        assert isinstance(stream, av.AudioStream)
        self._stream = stream
        self._origin = (container.start_time or 0) / av.time_base
        self._furthest = 0.0
        self._bytes_decoded = 0
        self._has_clock_jump, self._last_jump = False, 0.0
        self._find_spikes = SpikeFinder()
        self.seconds = 0.0
        """How much has been decoded."""
        self.damage: list[float] = []
        """The times at which audio was missing or unreadable."""

    @property
    def seconds_declared(self) -> float | None:
        if self._stream.duration and self._stream.time_base:
            return float(self._stream.duration * self._stream.time_base)
        return self._container.duration / av.time_base if self._container.duration else None

    @property
    def is_cut_short(self) -> bool:
        """Once it is read: whether the file declares more than it holds."""
        declared = self.seconds_declared
        if declared is None or self._has_clock_jump or self._length_is_guessed(declared):
            return False
        # A track with no length of its own is given the container's, which may be the picture's.
        is_shared = abs(declared - (self._container.duration or 0) / av.time_base) < 0.001
        reached = max(self.seconds + max(self._origin, 0), self._furthest if is_shared else 0)
        return declared - reached > _LENGTH_TOLERANCE_SECONDS

    def find_clock_jump(self) -> bool:
        """Whether the declared length spans two clocks. Uses up the track, but decodes nothing."""
        if self._container.format.name not in _TIMESTAMPED:
            return False
        last = None
        for packet in self._packets():
            if packet is not None and packet.pts is not None and packet.time_base:
                time = float(packet.pts * packet.time_base)
                if last is not None and abs(time - last) >= _LONGEST_GAP_SECONDS:
                    return True
                last = time
        return False

    def most_channels(self) -> int:
        """A broadcast or a joined file may turn from mono to stereo. Uses up the track."""
        context = self._stream.codec_context
        most = max(context.layout.nb_channels, 1)
        if not context.name.startswith(_FIXED_LAYOUTS):
            for packet in islice(self._packets(), 0, None, _PACKETS_A_LOOK):
                check_cancelled()
                with suppress(av.FFmpegError):  # Damage is reported when the track is read.
                    most = max([most, *(f.layout.nb_channels for f in self._stream.decode(packet))])
        return most

    def chunks(self, least_seconds: float = 1.0) -> Iterator[Chunk]:
        """Silence stands in for what is missing, so that later words keep their times.

        Converting a second at a time, not a frame at a time, halves the cost of reading.
        """
        due = self._origin
        for (rate, channels, *_), frames in groupby(self._frames(), _shape):
            queue = av.AudioFifo()
            # Packed, since some PyAV versions cannot take the planes of eight channels or more.
            packer = av.AudioResampler("flt")
            for frame in frames:
                time, seconds = frame.time, frame.samples / rate
                if time is None:
                    time = due
                elif abs(time - due) > _SHORTEST_GAP_SECONDS and self._is_gap(time - due):
                    if self.seconds:
                        self._damaged()
                    yield from self._drained(queue, packer)
                    yield from _silence(time - due, rate, channels)
                    self.seconds += time - due
                due = time + seconds
                self.seconds += seconds
                frame.pts = None
                queue.write(frame)
                if queue.samples >= rate * least_seconds:
                    yield from self._drained(queue, packer)
            yield from self._drained(queue, packer)

    def _is_gap(self, step: float) -> bool:
        """Whether audio is missing, or the timestamps only jumped, as at an inserted clip."""
        is_return = abs(step + self._last_jump) <= _SHORTEST_GAP_SECONDS
        if 0 < step < _LONGEST_GAP_SECONDS and not is_return:
            return True
        if self.seconds:
            self._has_clock_jump |= abs(step) > _LENGTH_TOLERANCE_SECONDS
            self._last_jump = 0 if is_return or -1 < step < 0 else step
        return False

    def _drained(self, queue: av.AudioFifo, packer: av.AudioResampler) -> Iterator[Chunk]:
        if (held := queue.read() if queue.samples else None) is None:
            return
        is_packed = held.format.name == "fltp" and held.layout.nb_channels == 1
        frames = [held] if is_packed else packer.resample(held)
        if not frames:  # When it cannot allocate, it reports no error.
            raise MemoryError("FFmpeg's resampler dropped audio")
        for frame in frames:
            samples = floats_of(frame).reshape(frame.samples, -1)
            if (spikes := self._find_spikes(samples)) is not None:
                self._damaged()
                samples = np.where(spikes, np.float32(0), samples)
            yield Chunk(frame.sample_rate, samples)

    def _frames(self) -> Iterator[av.AudioFrame]:
        failures = 0
        for packet in self._packets():
            try:
                frames = self._stream.decode(packet)
            except MemoryError:
                raise
            except av.FFmpegError:
                failures += 1
                continue
            self._bytes_decoded += min(packet.size, _LARGEST_BARE_FRAME_BYTES) if packet else 0
            for frame in frames:
                if not LOWEST_RATE <= frame.sample_rate <= HIGHEST_RATE:
                    failures += 1
                    continue
                if failures:
                    self._damaged()
                    failures = 0
                yield frame
        # One bad packet at the very end is a tag, or a frame that the recorder did not finish.
        if failures > 1:
            self._damaged()

    def _packets(self) -> Iterator["av.Packet[Any] | None"]:
        """Ends with `None`, which drains the decoder."""
        while (position := (yield from self._packets_to_stop())) is not None:
            if not (self.reopen and (following := self.reopen(position))):
                self._damaged()
                break
            self._container, self._stream = following, following.streams.audio[0]
            self._has_clock_jump = True
        yield None

    def _packets_to_stop(self) -> Generator["av.Packet[Any]", None, int | None]:
        """Returns the last packet's position, if FFmpeg would not go on to a chained stream."""
        index, position = self._stream.index, 0
        try:
            for packet in self._demuxed or self._container.demux():
                if packet.stream_index == index:
                    if packet.size:
                        position = packet.pos or position
                        yield packet
                elif packet.pts is not None and packet.time_base:
                    end = float((packet.pts + (packet.duration or 0)) * packet.time_base)
                    self._furthest = max(self._furthest, end)
        except av.FFmpegError as error:
            check_memory(error)
            if self._container.format.name == "ogg" and isinstance(error, PatchWelcomeError):
                return position
            self._damaged()
        return None

    def _damaged(self) -> None:
        if not self.damage or self.seconds - self.damage[-1] > 1:
            self.damage.append(self.seconds)

    def _length_is_guessed(self, seconds: float) -> bool:
        """A guess is the bytes that are there over the bit rate, so they all get decoded."""
        needed = seconds * (self._stream.codec_context.bit_rate or 0) / 8
        return self._container.format.name in _BARE_FRAMES and self._bytes_decoded > 0.98 * needed


def clock(seconds: float) -> str:
    """A time in a message."""
    return str(timedelta(seconds=round(seconds)))


def _shape(frame: av.AudioFrame) -> tuple[int, int, str, str]:
    layout = frame.layout
    return frame.sample_rate, layout.nb_channels, layout.name, frame.format.name


def _silence(seconds: float, rate: int, channels: int) -> Iterator[Chunk]:
    length = round(seconds * rate)
    for start in range(0, length, rate):
        yield Chunk(rate, np.zeros((min(rate, length - start), channels), np.float32))
