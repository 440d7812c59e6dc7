"""Audio from a pipe, decoded as it arrives."""

import logging
import os
import queue
import struct
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, tee

import av
import numpy as np

from earmark.audio.containers import chosen_tracks, open_bytes
from earmark.audio.failures import check_memory, reading
from earmark.audio.samples import HIGHEST_RATE, LOWEST_RATE, SAMPLE_RATE, Chunk, overlaid, to_mono
from earmark.audio.track import Packets, Track, clock
from earmark.errors import InputError

log = logging.getLogger(__name__)

_READ_BYTES = 65_536
# After `stop`, what was sent is still read: until it has been waited for this long,
_LAST_WAIT_SECONDS = 0.2
# or, from a sender that is far ahead of the clock, up to this much audio.
_LAST_AUDIO_SECONDS = 30
_CHUNK_SECONDS = 0.05
# Muxers keep tracks far closer together than this; FFmpeg's allows 10 s at the most.
_LONGEST_WAIT_SECONDS = 12
# With its defaults, FFmpeg studies 2 to 5 s of MP3, AAC or FLV before it gives any of it.
_OPTIONS = {"analyzeduration": "100000", "max_probe_packets": "1", "formatprobesize": "131072"}
_SIGNATURES = (b"RIFF", b"RF64", b"OggS", b"fLaC", b"\x1aE\xdf\xa3", b"ID3\3", b"ID3\4", b"FLV\1")
_LONGEST_WAV_HEADER = 65_536


class Pipe:
    """A container that needs no seeking, or with `rate`, raw 16-bit little-endian mono."""

    def __init__(self, descriptor: int, name: str, rate: int | None = None) -> None:
        self.name, self._rate = name, rate
        self._bytes = _Bytes(descriptor, name)

    def stop(self) -> None:
        self._bytes.is_stopped = True

    def chunks(self) -> Iterator[Chunk]:
        is_empty, since_stop = True, 0.0
        try:
            with reading(self.name):
                for chunk in self._chunks():
                    is_empty = False
                    yield chunk
                    since_stop += self._bytes.is_stopped * len(chunk.samples) / chunk.rate
                    if since_stop > _LAST_AUDIO_SECONDS:
                        log.warning("%s: stopped before the end of what was sent", self.name)
                        return
        except InputError:
            # Stopping may have cut a header in two, and a failed read is the cause of the rest.
            if not (self._bytes.is_stopped or self._bytes.failure):
                raise
        if self._bytes.failure:
            raise self._bytes.failure
        if is_empty and not self._bytes.is_stopped:
            raise InputError(f"{self.name}: holds no audio")

    def _chunks(self) -> Iterator[Chunk]:
        start = self._bytes.peek(12)
        if not start:
            raise InputError(f"{self.name}: is empty")
        if self._rate:
            if not (start.startswith(_SIGNATURES) or start[4:8] == b"ftyp"):
                return self._raw(self._rate, 1)
            log.warning("%s: is not raw audio, so its own rate is used, not --rate", self.name)
        # FFmpeg reads 64 kB of such a WAV before it gives any: 2 s at 16 kHz.
        if layout := _skip_wav_header(self._bytes):
            return self._raw(*layout)
        return self._decoded(start)

    def _raw(self, rate: int, channels: int) -> Iterator[Chunk]:
        data = b""
        while more := self._bytes.read(_READ_BYTES):
            data += more
            if count := len(data) // (2 * channels) * channels:
                samples = np.frombuffer(data, "<i2", count).reshape(-1, channels)
                yield Chunk(rate, np.divide(samples, 2**15, dtype=np.float32))
                data = data[2 * count :]

    def _decoded(self, start: bytes) -> Iterator[Chunk]:
        is_mp4 = start[4:8] == b"ftyp"
        # Programs that write WAV to a pipe cannot go back and put its length in.
        options = _OPTIONS | ({"ignore_length": "1"} if start[8:] == b"WAVE" else {})
        try:
            container = open_bytes(self._bytes, options)
        except av.FFmpegError as error:
            check_memory(error)
            raise self._undecodable(is_mp4) from error
        with container:
            if not container.streams.audio and container.format.name.endswith("_pipe"):
                raise self._undecodable(is_mp4)  # Raw samples can pass for a picture.
            indices = chosen_tracks(
                container, self.name, lambda why: log.warning("%s: %s", self.name, why)
            )
            tracks = [
                Track(container, index, self._while_sent(packets, index, indices))
                for index, packets in zip(
                    indices, tee(container.demux(), len(indices)), strict=True
                )
            ]
            chunks = [self._reported(track) for track in tracks]
            if len(chunks) == 1:
                yield from chunks[0]
            else:
                mix = overlaid([to_mono(each, _CHUNK_SECONDS) for each in chunks], _CHUNK_SECONDS)
                yield from (Chunk(SAMPLE_RATE, block[:, None]) for block in mix)
            if not any(track.seconds for track in tracks) and (tracks[0].damage or is_mp4):
                raise self._undecodable(is_mp4)

    def _while_sent(self, packets: Packets, index: int, indices: list[int]) -> Packets:
        """Ends if only other tracks arrive, which would otherwise wait for this one."""
        waited = dict.fromkeys(indices, 0.0)
        for packet in packets:
            if packet.stream_index == index:
                waited = dict.fromkeys(indices, 0.0)
            elif packet.stream_index in waited and packet.duration and packet.time_base:
                waited[packet.stream_index] += float(packet.duration * packet.time_base)
                if waited[packet.stream_index] > _LONGEST_WAIT_SECONDS:
                    log.warning("%s: an audio track has stopped, and is left out", self.name)
                    return
            yield packet

    def _reported(self, track: Track) -> Iterator[Chunk]:
        reported = 0
        for chunk in chain(track.chunks(_CHUNK_SECONDS), [None]):
            if track.seconds and not self._bytes.is_stopped:
                for seconds in track.damage[reported:]:
                    log.warning("%s: audio is damaged or missing at %s", self.name, clock(seconds))
            reported = len(track.damage)
            if chunk:
                yield chunk

    def _undecodable(self, is_mp4: bool) -> InputError:
        if is_mp4:
            return InputError(
                f"{self.name}: this MP4 is damaged, or keeps its index at the end and so cannot "
                "be decoded as it arrives; use `earmark transcribe -`"
            )
        return InputError(
            f"{self.name}: not a recording that can be decoded as it arrives; "
            "for raw 16-bit mono, give --rate HZ"
        )


class _Bytes:
    """What has arrived. A thread reads it, since nothing portable interrupts a blocked read."""

    def __init__(self, descriptor: int, name: str) -> None:
        self.failure: InputError | None = None
        self._arrived: queue.Queue[bytes] = queue.Queue(maxsize=16)
        self._buffer, self._has_ended = b"", False
        self.is_stopped, self._waited_since_stop = False, 0.0
        _widen(descriptor)
        threading.Thread(target=self._receive, args=[descriptor, name], daemon=True).start()

    def peek(self, size: int) -> bytes:
        """Fewer bytes only at the end."""
        while len(self._buffer) < size and not self._has_ended:
            began = time.monotonic()
            try:
                data = self._arrived.get(timeout=0.1)
                self._buffer, self._has_ended = self._buffer + data, not data
            except queue.Empty:
                pass
            self._waited_since_stop += self.is_stopped * (time.monotonic() - began)
            if self._waited_since_stop > _LAST_WAIT_SECONDS and self._arrived.empty():
                self._has_ended = True
        return self._buffer[:size]

    def read(self, size: int) -> bytes:
        """Waits for one byte, not for `size` of them."""
        self.peek(1)
        data, self._buffer = self._buffer[:size], self._buffer[size:]
        return data

    def _receive(self, descriptor: int, name: str) -> None:
        while True:
            try:
                data = os.read(descriptor, _READ_BYTES)
            except BlockingIOError:  # Some parents, such as Node.js, leave the pipe non-blocking.
                time.sleep(0.02)
                continue
            except OSError as error:
                self.failure, data = InputError(f"{name}: {error.strerror}"), b""
            self._arrived.put(data)
            if not data:
                return


def _widen(descriptor: int) -> None:
    """Loading a model stalls every thread, and a recorder that finds the pipe full drops audio."""
    if sys.platform == "linux":
        import fcntl

        with suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_SETPIPE_SZ, 2**20)


def _skip_wav_header(source: _Bytes) -> tuple[int, int] | None:
    """The rate and the channels, if it is 16-bit PCM. Otherwise nothing is read."""
    start, at, layout = source.peek(12), 12, None
    if start[:4] + start[8:] != b"RIFFWAVE":
        return None
    while at < _LONGEST_WAV_HEADER and len(header := source.peek(at + 8)[at:]) == 8:
        kind, size = struct.unpack("<4sI", header)
        at += 8
        if kind == b"data":
            if layout:
                source.read(at)
            return layout
        if kind == b"fmt " and len(fields := source.peek(at + 16)[at:]) == 16:
            tag, channels, rate, _, _, bits = struct.unpack("<HHIIHH", fields)
            if (
                (tag, bits) == (1, 16)
                and channels in (1, 2)
                and LOWEST_RATE <= rate <= HIGHEST_RATE
            ):
                layout = rate, channels
        at += size + size % 2
    return None
