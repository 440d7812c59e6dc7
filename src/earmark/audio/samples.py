"""From channels at any rate and scale to 16 kHz, mixed or apart."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, chain, groupby, pairwise, zip_longest
from numbers import Real
from typing import Any, NamedTuple, TypeAlias

import av
import numpy as np
from numpy.typing import NDArray

from earmark.audio.polarity import Polarity
from earmark.audio.spikes import MOST_OVERSHOOT, SpikeFinder
from earmark.errors import InputError, UsageError

log = logging.getLogger("earmark.audio")

SAMPLE_RATE = 16_000
LOWEST_RATE, HIGHEST_RATE = 1_000, 3_072_000
_MOST_CHANNELS = 64
# The resampler holds back 16 ms at the lowest rate. When it cannot allocate, it reports no error.
_MOST_HELD_SECONDS = 0.05

Samples: TypeAlias = NDArray[np.float32]


class Chunk(NamedTuple):
    rate: int
    samples: Samples
    """Time by channel."""


def array_reader(
    array: NDArray[Any], sample_rate: object, warn: Callable[[str], None]
) -> Callable[[], Iterator[Chunk]]:
    """Checks the array at once, and converts it each time that it is read."""
    rate = checked_rate(sample_rate)
    check_array(array)
    if not array.size:
        raise InputError("the array is empty")
    columns = array[:, None] if array.ndim == 1 else array
    if columns.shape[0] < columns.shape[1]:
        columns = columns.T
    zero, full_scale = scale_of(array, warn)
    return lambda: (
        Chunk(rate, scaled(columns[start : start + rate], zero, full_scale))
        for start in range(0, len(columns), rate)
    )


def checked_rate(sample_rate: object) -> int:
    if sample_rate is None:
        raise UsageError("an array needs its rate, such as sample_rate=16000")
    if not (isinstance(sample_rate, Real) and LOWEST_RATE <= float(sample_rate) <= HIGHEST_RATE):
        raise UsageError(f"sample_rate is in hertz, such as 16000, not {sample_rate!r:.40}")
    return round(float(sample_rate))


def check_array(array: NDArray[Any]) -> None:
    if array.dtype.kind not in "iuf":
        raise UsageError(f"an array of audio holds integers or floats, not {array.dtype}")
    if array.ndim not in (1, 2) or (array.ndim == 2 and min(array.shape) > _MOST_CHANNELS):
        raise UsageError(
            f"an array of audio is 1-D, or 2-D with up to {_MOST_CHANNELS} channels, "
            f"not of shape {array.shape}"
        )


def to_mono(chunks: Iterable[Chunk], seconds: float = 1) -> Iterator[Samples]:
    """The rate and the channels may change on the way, as in a broadcast or in joined files."""
    for (rate, _), alike in groupby(chunks, lambda chunk: (chunk.rate, chunk.samples.shape[1])):
        blocks = regrouped((chunk.samples for chunk in alike), round(rate * seconds))
        yield from filter(len, map(Resampler(rate), chain(map(Mixer(rate), blocks), [None])))


def to_channels(chunks: Iterable[Chunk], count: int) -> Iterator[Samples]:
    """Time by channel. Where the number of channels changes, they are spread over `count`."""
    for (rate, given), alike in groupby(chunks, lambda chunk: (chunk.rate, chunk.samples.shape[1])):
        resamplers = [Resampler(rate) for _ in range(given)]
        for block in chain(regrouped((chunk.samples for chunk in alike), rate), [None]):
            columns = [
                resample(None if block is None else block[:, at])
                for at, resample in enumerate(resamplers)
            ]
            yield np.stack([np.mean(columns[at % given :: count], 0) for at in range(count)], 1)


def overlaid(tracks: Sequence[Iterable[Samples]], seconds: float = 1) -> Iterator[Samples]:
    """Mono tracks played together, in blocks of `seconds`."""
    return map(Mixer(SAMPLE_RATE), side_by_side(tracks, [1] * len(tracks), seconds))


def side_by_side(
    tracks: Iterable[Iterable[Samples]], counts: Sequence[int], seconds: float = 1
) -> Iterator[Samples]:
    """Tracks of `counts` channels as one of time by channel, to the end of the longest."""
    edges = list(pairwise([0, *accumulate(counts)]))
    even = (regrouped(track, round(SAMPLE_RATE * seconds)) for track in tracks)
    for blocks in zip_longest(*even, fillvalue=np.zeros(0, np.float32)):
        joined = np.zeros((max(map(len, blocks)), sum(counts)), np.float32)
        for block, (first, stop) in zip(blocks, edges, strict=True):
            joined[: len(block), first:stop] = block.reshape(len(block), stop - first)
        yield joined


def scale_of(array: NDArray[Any], warn: Callable[[str], None] = log.warning) -> tuple[float, float]:
    """The values of silence and, measured from it, of full scale."""
    half_range = 2.0 ** (8 * array.itemsize - 1)
    if array.dtype.kind == "u":
        return half_range, half_range
    if array.dtype.kind == "i" and array.itemsize <= 2:
        return 0.0, half_range
    peak = max(-float(array.min()), float(array.max()))
    if not np.isfinite(peak):
        raise InputError("the array holds NaN or infinity")
    if array.dtype.kind == "f" and peak > MOST_OVERSHOOT:
        peak = _peak_without_spikes(array, warn) or peak
    if array.dtype.kind == "f" and peak <= MOST_OVERSHOOT:
        return 0.0, 1.0
    return 0.0, next((scale for scale in (2.0**15, 2.0**23, 2.0**31) if peak <= scale), peak)


def _peak_without_spikes(array: NDArray[Any], warn: Callable[[str], None]) -> float | None:
    """`None` if most samples would be spikes, which makes that the array's scale."""
    find, peak, count = SpikeFinder(), 1.0, 0
    columns = array.T if len(array) < array.shape[-1] else array
    for start in range(0, len(columns), SAMPLE_RATE):
        block = columns[start : start + SAMPLE_RATE]
        if (spikes := find(block)) is not None:
            block, count = block[~spikes], count + int(spikes.sum())
        peak = max(peak, float(np.abs(block).max(initial=0)))
    if count > array.size / 2:
        return None
    if count:
        warn(f"the array has samples far louder than all its sound: {count}, left out")
    return peak


def scaled(block: NDArray[Any], zero: float, full_scale: float) -> Samples:
    """Some of an array, by the result of `scale_of`, with silence in place of its spikes."""
    if block.dtype.kind == "f":
        block = np.where(np.abs(block) > np.float64(MOST_OVERSHOOT * full_scale), 0, block)
    return np.asarray((block.astype(np.float32) - zero) / full_scale, np.float32)


def regrouped(blocks: Iterable[Samples], size: int) -> Iterator[Samples]:
    """Blocks of exactly `size`, but for the last."""
    pending: list[Samples] = []
    held = 0
    for block in blocks:
        pending.append(block)
        held += len(block)
        if held >= size:
            whole, held = block if held == len(block) else np.concatenate(pending), held % size
            yield from (whole[at : at + size] for at in range(0, len(whole) - held, size))
            pending = [whole[len(whole) - held :]]
    if held:
        yield np.concatenate(pending)


class Mixer:
    """The mean of the channels, after turning over any that would cancel the loudest."""

    def __init__(self, rate: int) -> None:
        self._rate, self._polarity = rate, Polarity(rate, 1)

    def __call__(self, block: Samples) -> Samples:
        channels = block.shape[1]
        if channels == 1 or not len(block):
            return block[:, 0]
        if len(self._polarity.signs) != channels:
            self._polarity = Polarity(self._rate, channels)
        self._polarity.update(block)
        return np.asarray(block @ (self._polarity.signs / channels).astype(np.float32))


class Resampler:
    """Resamples one channel, block by block. Pass `None` for the samples that it still holds."""

    def __init__(self, rate: int) -> None:
        self._rate, self._resampler = rate, av.AudioResampler("fltp", "mono", SAMPLE_RATE)
        self._seconds_held = 0.0

    def __call__(self, block: Samples | None) -> Samples:
        nothing = np.zeros(0, np.float32)
        if self._rate == SAMPLE_RATE:
            return nothing if block is None else block
        frames = self._resampler.resample(None if block is None else mono_frame(block, self._rate))
        samples = np.concatenate([nothing, *map(floats_of, frames)])
        self._seconds_held += 0 if block is None else len(block) / self._rate
        self._seconds_held -= len(samples) / SAMPLE_RATE
        if self._seconds_held > _MOST_HELD_SECONDS:
            raise MemoryError("FFmpeg's resampler dropped audio")
        return samples


def mono_frame(samples: Samples, rate: int) -> av.AudioFrame:
    """Planar, as FFmpeg's resampler works, which spares it a copy each way."""
    frame = av.AudioFrame("fltp", "mono", len(samples))
    floats_of(frame)[:] = samples
    frame.sample_rate = rate
    return frame


def floats_of(frame: av.AudioFrame) -> Samples:
    """A view of a frame of floats that is packed or has one channel."""
    plane: Any = frame.planes[0]
    return np.frombuffer(plane, np.float32, frame.samples * frame.layout.nb_channels)
