"""Opening and writing media files, with FFmpeg's libraries."""

import io
import os
from collections.abc import Callable, Iterable
from typing import IO, Any

import av
from av.container import InputContainer
from av.stream import Disposition

from earmark.audio.failures import check_memory
from earmark.audio.samples import SAMPLE_RATE, Samples, mono_frame
from earmark.errors import InputError

SUFFIXES = frozenset(
    """.3gp .aac .ac3 .aif .aifc .aiff .amr .ape .asf .au .avi .caf .dss .flac .flv .gsm .m2ts .m4a
    .m4b .m4v .mka .mkv .mov .mp2 .mp3 .mp4 .mpeg .mpg .mpga .mts .mxf .oga .ogg .ogv .opus .sph
    .spx .ts .w64 .wav .weba .webm .wma .wmv .wv""".split()
)
"""What counts as a recording in a folder. A file that is named outright may have any ending."""

_MOST_TRACKS = 32
_LARGEST_OGG_PAGE = 65_307
_WAV_TAG_BYTES = 16_384
# Programs that write to a pipe declare about 2 GB or 4 GB.
_WAV_LENGTH_UNKNOWN = 0x7FFF_0000
_NOT_THE_PROGRAMME = Disposition.comment | Disposition.visual_impaired | Disposition.dub
# Before 19, PyAV refuses a file whose tags are not UTF-8 unless it is given this option.
# From 19 it always accepts such a file, and the option is gone.
_LENIENT_TAGS: dict[str, Any] = (
    {"metadata_errors": "replace"} if int(av.__version__.partition(".")[0]) < 19 else {}
)


class _Cursor:
    """A position of its own in a shared file, so that each track is read at its own pace."""

    def __init__(self, file: IO[bytes], name: str) -> None:
        self._file, self._position = file, 0
        # Only the ending is passed on: it is all that tells some headerless formats apart.
        suffix = os.path.splitext(name)[1]  # noqa: PTH122
        self.name = f"recording{suffix}" if suffix[1:].isalnum() else "recording"

    def read(self, size: int) -> bytes:
        self._file.seek(self._position)
        data = self._file.read(size)
        self._position += len(data)
        return data

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        if whence == os.SEEK_END:
            self._file.seek(0, os.SEEK_END)
            offset += self._file.tell()
        elif whence == os.SEEK_CUR:
            offset += self._position
        if offset < 0:
            return -1
        self._position = offset
        return offset

    def tell(self) -> int:
        return self._position


def open_container(file: IO[bytes], name: str, start: int = 0) -> InputContainer:
    options = {"skip_initial_bytes": str(start)} if start else {}
    if _wav_surplus(file) > _WAV_TAG_BYTES:
        # A recorder that crashed, or passed 4 GB, left a header that covers only the start.
        options["ignore_length"] = "1"
    try:
        return open_bytes(_Cursor(file, name), options)
    except av.FFmpegError as error:
        check_memory(error)
        if isinstance(error, MemoryError):
            raise InputError(
                f"{name}: opening it takes more memory than there is; its header may be damaged"
            ) from error
        raise InputError(f"{name}: not a recording, or too damaged to open") from error


def open_bytes(reader: Any, options: dict[str, str]) -> InputContainer:
    """FFmpeg gets the bytes and no protocol, so no playlist can send it to a file or a host."""
    options = options | {"protocol_whitelist": "none"}
    container = av.open(reader, "r", container_options=options, **_LENIENT_TAGS)
    assert isinstance(container, InputContainer)
    return container


def next_in_chain(file: IO[bytes], name: str, page: int) -> InputContainer | None:
    """The Ogg stream that follows the one whose last page of audio starts at the byte `page`."""
    cursor = _Cursor(file, "")
    cursor.seek(page)
    # RFC 3533: after the version, the flag 2 marks a stream's first page.
    found = cursor.read(3 * _LARGEST_OGG_PAGE).find(b"OggS\0\2", 1)
    return open_container(file, name, page + found) if found > 0 else None


def ends_early(file: IO[bytes]) -> bool:
    """Whether a WAV or Ogg file is cut off. FFmpeg takes what is left of one for the whole."""
    cursor = _Cursor(file, "")
    if cursor.read(4) != b"OggS":
        # Some writers count the header in the size, or leave out a padding byte.
        return _wav_surplus(file) < -100
    cursor.seek(max(cursor.seek(0, os.SEEK_END) - _LARGEST_OGG_PAGE, 0))
    tail = cursor.read(_LARGEST_OGG_PAGE)
    page = tail[tail.rfind(b"OggS\0") :]
    # RFC 3533: a page has a 27-byte header, whose last byte counts the segment sizes after it.
    return len(page) < 27 or len(page) < 27 + page[26] + sum(page[27 : 27 + page[26]])


def _wav_surplus(file: IO[bytes]) -> int:
    """The bytes that a WAV file has beyond those it declares."""
    cursor = _Cursor(file, "")
    header = cursor.read(12)
    declared = int.from_bytes(header[4:8], "little")
    if header[:4] + header[8:] == b"RF64WAVE" and cursor.read(16)[8:] == bytes(8):
        declared = 0  # Its 64-bit size was never filled in, as when it is written to a pipe.
    elif header[:4] + header[8:] != b"RIFFWAVE":
        return 0
    surplus = cursor.seek(0, os.SEEK_END) - 8 - declared
    return max(surplus, 0) if declared >= _WAV_LENGTH_UNKNOWN else surplus


def chosen_tracks(container: InputContainer, name: str, warn: Callable[[str], None]) -> list[int]:
    """The streams to mix. Recorders give each microphone a track; films give each language one."""
    tracks = container.streams.audio
    if not tracks:
        raise InputError(f"{name}: has no audio track")
    if len(tracks) > _MOST_TRACKS:
        raise InputError(f"{name}: has {len(tracks)} audio tracks; the limit is {_MOST_TRACKS}")
    readable = [track for track in tracks if track.codec_context is not None]
    if not readable:
        raise InputError(f"{name}: FFmpeg has no decoder for its audio")
    main = max(readable, key=lambda track: bool(track.disposition & Disposition.default))
    chosen = [main.index]
    for number, track in enumerate(tracks, 1):
        if track is main:
            continue
        if track not in readable:
            reason = "FFmpeg has no decoder for it"
        elif len({main.language, track.language} - {None, "und"}) > 1:
            reason = f"it is in {_language(track)}, and the main one in {_language(main)}"
        elif track.disposition & _NOT_THE_PROGRAMME:
            reason = "it is a commentary, description or dub"
        else:
            chosen.append(track.index)
            continue
        warn(f"audio track {number} is left out: {reason}")
    return chosen


def _language(track: av.AudioStream) -> str:
    """PyAV 19 keeps bytes that are not UTF-8 as surrogates, which cannot be written out."""
    return (track.language or "").encode(errors="surrogateescape").decode(errors="replace")


def encode(samples: Samples, container: str, codec: str, bit_rate: int | None = None) -> bytes:
    """16 kHz mono samples as a file's bytes, e.g. `encode(samples, "ogg", "libopus", 24_000)`."""
    return encode_blocks([samples], container, codec, bit_rate)


def encode_blocks(
    blocks: Iterable[Samples], container: str, codec: str, bit_rate: int | None = None
) -> bytes:
    """`encode`, without holding all the samples."""
    buffer = io.BytesIO()
    with av.open(buffer, "w", container, options={"fflags": "+bitexact"}) as output:
        stream = output.add_stream(codec, SAMPLE_RATE, layout="mono")
        assert isinstance(stream, av.AudioStream)
        if bit_rate:
            stream.codec_context.bit_rate = bit_rate
        for samples in blocks:
            output.mux(stream.encode(mono_frame(samples, SAMPLE_RATE)))
        output.mux(stream.encode(None))
    return buffer.getvalue()
