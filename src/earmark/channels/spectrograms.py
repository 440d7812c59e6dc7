"""The signal processing that `detect.py` and `split.py` share: spectrograms, delays and copies.

Two voices seldom fill the same cell of a spectrogram, so a channel's own voice stands out from
what another channel would explain, even while both speak.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import TypeAlias

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from earmark.audio import SAMPLE_RATE, Recording, Samples
from earmark.audio.voicing import voiced
from earmark.errors import check_cancelled

Frames: TypeAlias = NDArray[np.bool_]
Cells: TypeAlias = NDArray[np.float32]
"""Time by frequency."""
Spectrum: TypeAlias = NDArray[np.complex64]

HOP = 3 * SAMPLE_RATE // 100
# A sine window: used for analysis and again for synthesis, its overlapping halves sum to one.
_WINDOW = np.sin(np.pi * (np.arange(2 * HOP) + 0.5) / (2 * HOP)).astype(np.float32)
_BINS = slice(12, 204)  # 200 to 3,400 Hz, which a telephone passes.
# In samples: 12 s are handled at a time, with 1.5 s more to either side.
_BLOCK, _CONTEXT, _LONGEST_DELAY = 400 * HOP, 50 * HOP, 30 * SAMPLE_RATE
_DELAY_STEP = 4  # Delays are found at 4 kHz.
# Between unrelated channels, the highest correlation is about 5 times the RMS of those round it.
_LEAST_PEAK = 7
_WHITENED_BINS = 256
# A room in which sound takes a second to fall by 60 dB.
_DECAY_DECIBELS_A_FRAME = 1.8
# Steady noise passes its 20th percentile by 15 dB in one cell of a thousand.
_NOISE_PERCENTILE, _NOISE_FACTOR = 20, 10 ** (15 / 20)
_SILENCE = np.float32(10 ** (-90 / 20))
_NOTE_FRAMES, _NOTE_CORRELATION, _LONGEST_VOWEL_FRAMES = 5, 0.9, 20
_ROUNDS, _MOST_RISE = 4, 1.5


class Spectrogram:
    """One channel in frames 30 ms apart. All but `spectrum` cover only the telephone band."""

    def __init__(self, samples: Samples) -> None:
        self.samples = samples
        frames = sliding_window_view(np.pad(samples, (HOP, 2 * HOP)), 2 * HOP)[::HOP]
        self.spectrum: Spectrum = np.fft.rfft(frames * _WINDOW).astype(np.complex64)
        self.band = self.spectrum[:, _BINS]
        self.magnitude: Cells = np.abs(self.band) + _SILENCE
        self.decibels: Cells = 20 * np.log10(self.magnitude)

    def waveform(self, spectrum: Spectrum) -> Samples:
        """Turn an edited copy of `self.spectrum` back into samples."""
        frames = np.fft.irfft(spectrum) * _WINDOW
        joined = (frames[:-1, HOP:] + frames[1:, :HOP]).ravel()
        return np.asarray(joined[: len(self.samples)], np.float32)

    @cached_property
    def sound(self) -> Cells:
        """The magnitude of the cells that stand out from the steady noise."""
        return _above_noise(self.magnitude)

    @cached_property
    def speech(self) -> Frames:
        """The frames that may hold a voice. Much music passes too, which costs only time."""
        total = self.sound.sum(axis=1)
        bass = _above_noise(np.abs(self.spectrum[:, : _BINS.start])).sum(axis=1)
        is_sound = (total > self.magnitude.sum(axis=1) / 2) & (total > bass / 2)
        is_sound &= total > total.max() / 100  # Not a filter's ringing or a codec's pre-echo.
        pitched = voiced(self.samples)[:: HOP * 100 // SAMPLE_RATE]
        # A voice glides, but for a vowel or two. In notes or a ringing tone the spectrum stays.
        unit = self.sound / (np.linalg.norm(self.sound, axis=1, keepdims=True) + 1e-12)
        same = (unit * np.roll(unit, _NOTE_FRAMES, axis=0)).sum(axis=1) > _NOTE_CORRELATION
        held = smoothed(np.roll(same, -(_NOTE_FRAMES // 2)), _NOTE_FRAMES // 2 + 1) > 0
        found = np.pad(pitched, (0, len(held) - len(pitched))) & is_sound
        return np.asarray(found & ~held if (found & held).sum() > _LONGEST_VOWEL_FRAMES else found)

    @cached_property
    def with_echoes(self) -> Cells:
        """The level in decibels that an echo could reach: each cell decays as in a room.

        It also starts a frame early, since a delay is never known exactly.
        """
        ramp = _DECAY_DECIBELS_A_FRAME * np.arange(len(self.decibels), dtype=np.float32)[:, None]
        tails = np.maximum.accumulate(self.decibels + ramp) - ramp
        return np.asarray(np.maximum(tails, np.concatenate([tails[1:], tails[-1:]])))

    def lead(self, ceiling: Cells, share: float) -> Samples:
        """For each frame, the decibels by which `share` of its sound is above `ceiling`.

        It is the least of three frames in a row, so that a click does not count.
        """
        under = ceiling - self.decibels
        order = under.argsort(axis=1)
        sums = np.take_along_axis(self.sound, order, axis=1).cumsum(axis=1)
        rows = np.arange(len(sums))
        lead = -under[rows, order[rows, (sums >= share * sums[:, -1:]).argmax(axis=1)]]
        lead[sums[:, -1] <= share / 2 * self.magnitude.sum(axis=1)] = -np.inf
        return np.asarray(sliding_window_view(np.pad(lead, 1, "edge"), 3).min(axis=1))


class Stretch:
    """A block of a recording, with enough audio round it to find and undo a delay of 30 s."""

    def __init__(self, audio: Samples, start: int, delays: dict[tuple[int, int], int]) -> None:
        self.audio, self._delays = audio, delays
        self._start = max(start - _CONTEXT, 0)
        self._stop = min(start + _BLOCK + _CONTEXT, len(audio))
        self.block = slice(start - self._start, start - self._start + _BLOCK)
        """The part of a spectrogram's samples that is the block itself, without its context."""
        self._spectrograms: dict[tuple[int, int], Spectrogram] = {}
        self._whitened: dict[int, Spectrum] = {}

    def spectrogram(self, channel: int, delay: int = 0) -> Spectrogram:
        if (channel, delay) not in self._spectrograms:
            indices = np.arange(self._start, self._stop) - delay
            samples = self.audio[indices % len(self.audio), channel] * self._holds(indices)
            self._spectrograms[channel, delay] = Spectrogram(samples)
        return self._spectrograms[channel, delay]

    def overlap(self, delay: int) -> Frames:
        """The frames for which the recording was also running `delay` samples earlier."""
        return self._holds(np.arange(self._start, self._stop + HOP + 1, HOP) - delay)

    def delay(self, source: int, channel: int) -> int:
        """How many samples late a copy of `source` is in `channel`, by whitened cross-correlation.

        Where no copy shows, as in a pause, the delay that was last found holds.
        """
        fit = np.fft.irfft(self._spectra(channel)[0] * self._spectra(source)[1].conj())
        most = -(-min(_LONGEST_DELAY, len(self.audio)) // _DELAY_STEP)
        lags = np.arange(-most, most)
        fit = fit[lags] ** 2
        # Where the audio repeats, as a loop does, the nearest good match wins.
        near, good = SAMPLE_RATE // _DELAY_STEP, fit >= fit.max() / 5
        best = int((fit * (np.abs(lags) < np.abs(lags[good]).min() + near)).argmax())
        if fit[best] > _LEAST_PEAK**2 * fit[max(best - near, 0) : best + near].mean():
            self._delays[source, channel] = int(lags[best]) * _DELAY_STEP
        return self._delays.get((source, channel), 0)

    def _holds(self, indices: NDArray[np.int_]) -> NDArray[np.bool_]:
        return (indices >= 0) & (indices < len(self.audio))

    def _spectra(self, channel: int) -> Spectrum:
        """Two whitened spectra: row 0 is of this block alone, and row 1 of all the audio held."""
        if channel not in self._whitened:
            column = np.pad(self.audio[:, channel], (0, -len(self.audio) % _DELAY_STEP))
            whole = np.diff(column.reshape(-1, _DELAY_STEP).sum(axis=1), prepend=np.float32(0))
            # Signs alone, so that a faint copy in the channel's pauses counts as much as its voice.
            signs = np.zeros_like(whole)
            inside = slice(self._start // _DELAY_STEP, self._stop // _DELAY_STEP)
            signs[inside] = np.sign(whole[inside])
            length = (
                len(whole) + min(len(whole), _LONGEST_DELAY // _DELAY_STEP) + 2 * _WHITENED_BINS
            )
            spectra = np.fft.rfft([signs, whole], 1 << length.bit_length())[:, 1:]
            # In narrow bands: bin by bin, whitening would undo a loop's repeats.
            bands = spectra.astype(np.complex64).reshape(2, -1, _WHITENED_BINS)
            bands /= np.linalg.norm(bands, axis=2, keepdims=True) + 1e-12
            self._whitened[channel] = np.asarray(np.pad(bands.reshape(2, -1), ((0, 0), (1, 0))))
        return self._whitened[channel]


def stretches(recording: Recording) -> Iterator[Stretch]:
    """Read the recording block by block, holding only the audio that a `Stretch` needs."""
    blocks, margin = recording.channel_blocks(), _CONTEXT + _LONGEST_DELAY
    audio, start = next(blocks), 0
    delays: dict[tuple[int, int], int] = {}
    while True:
        held = [audio]
        while sum(map(len, held)) < start + _BLOCK + margin:
            if (block := next(blocks, None)) is None:
                break
            held.append(block)
        audio = np.concatenate(held)
        if start >= len(audio):
            return
        check_cancelled()
        yield Stretch(audio, start, delays)
        passed = max(start + _BLOCK - margin, 0)
        audio, start = audio[passed:], start + _BLOCK - passed


def fitted_copy(source: Spectrum, channel: Spectrum, most_gain: float) -> tuple[Spectrum, float]:
    """Estimate the leak of `source` into `channel`, as one complex gain for each frequency.

    Also returns how well it fits: the decibels that subtracting it cancels where `source` is loud.
    """
    power, product = np.abs(source) ** 2, channel * source.conj()
    floor = 1e-6 * power.mean(axis=0) + 1e-12
    gain = np.zeros(power.shape[1], np.complex64)
    for _ in range(_ROUNDS):
        # Least squares for each frequency, weighted towards cells without the channel's own voice.
        weight = 1 / (np.abs(channel - gain * source) ** 2 + floor)
        gain = (weight * product).sum(axis=0) / ((weight * power).sum(axis=0) + 1e-12)
    copy: Spectrum = np.where(np.abs(gain) < most_gain, gain, 0) * source
    # Not in the frames where it would bring in a voice that `source` alone has.
    copy[np.linalg.norm(channel - copy, axis=1) > _MOST_RISE * np.linalg.norm(channel, axis=1)] = 0
    loud = power >= np.percentile(power, 99)
    left = (np.abs((channel - copy)[loud]) + 1e-12) / (np.abs(channel[loud]) + 1e-12)
    return copy, float(-20 * np.log10(np.median(left)))


def _above_noise(magnitude: Cells) -> Cells:
    noise = np.percentile(magnitude, _NOISE_PERCENTILE, axis=0)
    return np.asarray(magnitude * (magnitude > _NOISE_FACTOR * noise))


def smoothed(values: Frames | Samples, frames: int) -> NDArray[np.float64]:
    """The mean over `frames` to either side."""
    width = 2 * frames + 1
    return np.convolve(np.pad(values, frames, "edge"), np.full(width, 1 / width), "valid")
