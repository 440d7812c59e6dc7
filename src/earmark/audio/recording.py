"""A path, binary file or array, checked and read a block at a time."""

import io
import logging
import os
import weakref
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO, TypeAlias

import numpy as np
from numpy.typing import NDArray

from earmark.audio.containers import chosen_tracks, ends_early, next_in_chain, open_container
from earmark.audio.failures import reading
from earmark.audio.opening import copied, opened
from earmark.audio.samples import (
    SAMPLE_RATE,
    Chunk,
    Samples,
    array_reader,
    overlaid,
    side_by_side,
    to_channels,
    to_mono,
)
from earmark.audio.track import Track, clock
from earmark.errors import InputError, UsageError, check_cancelled

MAX_HOURS = 24

Audio: TypeAlias = str | os.PathLike[str] | BinaryIO | NDArray[Any]

log = logging.getLogger("earmark.audio")


class Recording:
    """What is damaged or left out is named in `warnings`, and the rest is read.

    Each warning is also logged, unless a caller that shows them itself asks for `quiet`.
    """

    def __init__(
        self,
        audio: Audio,
        sample_rate: int | None = None,
        name: str | None = None,
        *,
        quiet: bool = False,
    ) -> None:
        self.warnings: list[str] = []
        self.quiet = quiet
        self._audio: Audio = audio
        self.name = name or _name(audio)
        self.seconds_expected: float | None = None
        """The length that the file declares, known once reading has begun."""
        self.seconds_read = 0.0
        self._chosen: list[int] = []
        self._channel_counts: list[int] = []
        self._is_reported = False
        if isinstance(audio, np.ndarray):
            self._array_chunks = array_reader(audio, sample_rate, self.warn)
            self._expect(max(audio.shape) / (sample_rate or SAMPLE_RATE))
            return
        is_binary = hasattr(audio, "read") and not isinstance(audio, io.TextIOBase)
        if not (is_binary or isinstance(audio, str | os.PathLike)):
            raise UsageError(
                "audio is a path, a binary file such as open(path, 'rb') or io.BytesIO(data), "
                f"or a numpy array, not {type(audio).__name__}"
            )
        if sample_rate is not None:
            raise UsageError("sample_rate is for arrays; a file states its own")

    def warn(self, sentence: str) -> None:
        if sentence not in self.warnings:
            self.warnings.append(sentence)
            if not self.quiet:
                log.warning("%s: %s", self.name, sentence)

    @property
    def channel_counts(self) -> list[int]:
        """The most that each track has at any time. Little or no audio is decoded for this."""
        if isinstance(self._audio, np.ndarray):
            return [min(self._audio.shape) if self._audio.ndim == 2 else 1]
        if not self._channel_counts:
            with self._tracks() as (tracks, _):
                self._channel_counts = [track.most_channels() for track in tracks]
        return self._channel_counts

    def seconds_in_header(self) -> float | None:
        """`seconds_expected`, before reading has begun."""
        if not isinstance(self._audio, np.ndarray):
            with self._tracks():
                pass
        return self.seconds_expected

    def blocks(self) -> Iterator[Samples]:
        """The mix of all channels, from the start."""
        with self._chunks() as tracks:
            yield from self._counted(overlaid([to_mono(track) for track in tracks]))
        self._check_not_empty()

    def channel_blocks(self) -> Iterator[Samples]:
        """The channels of all tracks, as time by channel, from the start."""
        counts = self.channel_counts
        with self._chunks() as tracks:
            yield from self._counted(side_by_side(map(to_channels, tracks, counts), counts))
        self._check_not_empty()

    def read(self) -> Samples:
        """The whole recording at once, for clips."""
        return np.concatenate(list(self.blocks()))

    def _counted(self, blocks: Iterable[Samples]) -> Iterator[Samples]:
        count = 0
        for block in blocks:
            check_cancelled()
            count += len(block)
            self.seconds_read = count / SAMPLE_RATE
            self._check_length(self.seconds_read)
            yield block

    @contextmanager
    def _chunks(self) -> Iterator[list[Iterator[Chunk]]]:
        if isinstance(self._audio, np.ndarray):
            with reading(self.name):
                yield [self._array_chunks()]
            return
        with self._tracks() as (tracks, file):
            yield [track.chunks() for track in tracks]
            if not self._is_reported:
                self._report(tracks, file)
                self._is_reported = True

    @contextmanager
    def _tracks(self) -> Iterator[tuple[list[Track], BinaryIO]]:
        try:
            with reading(self.name), ExitStack() as stack:
                file = self._opened(stack)
                container = stack.enter_context(open_container(file, self.name))
                self._chosen = self._chosen or chosen_tracks(container, self.name, self.warn)
                main, *others = self._chosen
                tracks = [Track(container, main)]
                tracks[0].reopen = partial(next_in_chain, file, self.name)
                for index in others:
                    tracks.append(
                        Track(stack.enter_context(open_container(file, self.name)), index)
                    )
                self._expect(self._seconds_declared(tracks, file))
                yield tracks, file
        except OSError as error:
            raise InputError(f"{self.name}: {error.strerror or f'cannot {error}'}") from error

    def _seconds_declared(self, tracks: list[Track], file: BinaryIO) -> float:
        """The declared length, or 0 if there is none or it comes from a jump in timestamps."""
        longest = max(tracks, key=lambda track: track.seconds_declared or 0)
        seconds = longest.seconds_declared or 0
        if seconds > MAX_HOURS * 3600:
            with open_container(file, self.name) as container:
                if Track(container, longest.index).find_clock_jump():
                    return 0
        return seconds

    def _opened(self, stack: ExitStack) -> BinaryIO:
        file: BinaryIO
        source = self._audio
        assert not isinstance(source, np.ndarray)
        if isinstance(source, str | os.PathLike):
            if "\0" in str(source) or ("://" in str(source) and not Path(source).exists()):
                raise InputError(f"{self.name}: not a file; Earmark does not fetch URLs")
            file = opened(Path(source))
            file = stack.enter_context(file) if Path(source).is_file() else self._kept(file)
        elif getattr(source, "closed", False):
            raise UsageError(f"{self.name}: the file is closed")
        else:
            file = source
        if not (hasattr(file, "seekable") and file.seekable()):
            file = self._kept(copied(file, self.name))
        file.seek(0)
        if not file.read(1):
            raise InputError(f"{self.name}: the file is empty")
        return file

    def _kept(self, copy: BinaryIO) -> BinaryIO:
        """A pipe can be read only once, so its copy stands for it from now on."""
        self._audio = copy
        weakref.finalize(self, copy.close)
        return copy

    def _expect(self, seconds: float) -> None:
        self._check_length(seconds)
        self.seconds_expected = seconds or None

    def _check_not_empty(self) -> None:
        if not self.seconds_read:
            raise InputError(f"{self.name}: holds no audio")

    def _check_length(self, seconds: float) -> None:
        if seconds > MAX_HOURS * 3600:
            raise InputError(f"{self.name}: longer than {MAX_HOURS} hours, which is the limit")

    def _report(self, tracks: list[Track], file: BinaryIO) -> None:
        if not any(track.seconds for track in tracks):
            if any(track.damage for track in tracks):
                raise InputError(f"{self.name}: not a recording, or too damaged to decode")
            return
        if damage := sorted(time for track in tracks for time in track.damage):
            places = list(dict.fromkeys(map(clock, damage)))
            more = f" and {len(places) - 5} more places" if len(places) > 5 else ""
            shown = ", ".join(places[:5])
            self.warn(f"audio is damaged or missing at {shown}{more}; the rest was read")
        if short := next((track for track in tracks if track.is_cut_short), None):
            declared, held = clock(short.seconds_declared or 0), clock(short.seconds)
            self.warn(f"cut short or damaged: it declares {declared} of audio, but holds {held}")
        elif ends_early(file):
            self.warn(f"cut short at {clock(self.seconds_read)}")


def _name(audio: object) -> str:
    name = audio if isinstance(audio, str | os.PathLike) else getattr(audio, "name", None)
    return os.fsdecode(name) if isinstance(name, str | os.PathLike) else "the recording"
