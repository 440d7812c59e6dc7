"""Pairing the recordings in a folder with their transcripts and lists."""

import logging
import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from earmark.audio import SUFFIXES
from earmark.errors import InputError

log = logging.getLogger(__name__)

_LIST = ".terms.txt"
_TRANSCRIPTS = (".nlp", ".txt", ".srt", ".vtt")  # In order of preference.


@dataclass(frozen=True)
class CallFiles:
    name: str
    recording: Path
    transcript: Path
    terms: Path | None


def find_sources(folder: Path) -> tuple[list[CallFiles], list[InputError]]:
    """The calls in order of name, and an error for each recording that cannot be used."""
    try:
        paths = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    except OSError as error:
        raise InputError(f"{folder}: {error.strerror}") from error
    groups: defaultdict[str, list[Path]] = defaultdict(list)
    for path in paths:
        if (ending := _ending(path)) in (*SUFFIXES, *_TRANSCRIPTS, _LIST):
            groups[_name(path.name[: -len(ending)].casefold())].append(path)
    sources, problems = [], []
    for _, group in sorted(groups.items()):
        if not any(_ending(path) in SUFFIXES for path in group):
            log.warning("%s: not used, since no recording has that name", group[0])
            continue
        try:
            sources.append(_source(group))
        except InputError as error:
            problems.append(error)
    if not sources and not problems:
        raise InputError(f"{folder}: no recordings in this folder")
    return sources, problems


def _source(paths: list[Path]) -> CallFiles:
    recording, *others = (path for path in paths if _ending(path) in SUFFIXES)
    if others:
        raise InputError(f"{recording}: {others[0].name} has the same name; rename or move one")
    transcripts = [path for ending in _TRANSCRIPTS for path in paths if _ending(path) == ending]
    if not transcripts:
        raise InputError(f"{recording}: no transcript ({recording.stem}.txt, .nlp, .srt or .vtt)")
    for unused in transcripts[1:]:
        log.warning("%s: not used, since there is %s", unused, transcripts[0].name)
    terms = next((path for path in paths if _ending(path) == _LIST), None)
    return CallFiles(_name(recording.stem), recording, transcripts[0], terms)


def _ending(path: Path) -> str:
    return _LIST if path.name.lower().endswith(_LIST) else path.suffix.lower()


def _name(stem: str) -> str:
    """A call's name, the same on any file system. In a `file_id`, `_chunk` marks its end."""
    text = unicodedata.normalize("NFC", stem).encode(errors="backslashreplace").decode()
    return text.replace("_chunk", "-chunk")
