"""The stages in order, for each call of a folder."""

import hashlib
import logging
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from pathlib import Path

from earmark.audio import Recording, encode
from earmark.errors import InputError
from earmark.extraction import Extractor, Speech, read_transcript
from earmark.files import write_atomically
from earmark.lab.building import fit
from earmark.lab.building.cutting import Span, cut, within
from earmark.lab.building.inventory import inventory
from earmark.lab.building.listening import Advance, CtcModel, Hearing, listen
from earmark.lab.building.sources import Source, find_sources
from earmark.lab.building.splits import development_calls
from earmark.lab.building.timing import TimedWord, time_words
from earmark.lab.dataset.sound import Sound, decode
from earmark.lab.dataset.workspace import Workspace
from earmark.lab.dataset.workspace.mentions import find_mentions
from earmark.lab.dataset.workspace.records import BuiltCall, BuiltClip

log = logging.getLogger(__name__)

_LEAST_FOUND = 0.25


@dataclass
class Builder:
    extract: Extractor
    load_model: Callable[[], CtcModel]
    progress: Callable[[str], AbstractContextManager[Advance]]
    report: Callable[[InputError], None]
    """Told of each call that fails. The others are still built."""

    def build(self, folder: Path, out: Path) -> tuple[str, bool]:
        """The statistics of the set as a table, and whether every call was built."""
        sources, problems = find_sources(folder)
        for problem in problems:
            self.report(problem)
        with Workspace.open(out, create=True) as workspace:
            calls = []
            for source in sources:
                try:
                    calls.append(self._call(source, workspace))
                except InputError as error:
                    self.report(error)
                    problems.append(error)
            if not any(call.clips for call in calls):
                raise InputError(f"{folder}: gave no clips, so no dataset was written")
            calls = [call for call in calls if call.clips]
            dev = development_calls([call.name for call in calls])
            calls = [replace(call, split="dev") if call.name in dev else call for call in calls]
            workspace.replace_calls(calls, str(self._model.checkpoint), prune=not problems)
            return workspace.summary(), not problems

    @cached_property
    def _model(self) -> CtcModel:
        return self.load_model()

    def _call(self, source: Source, workspace: Workspace) -> BuiltCall:
        speech = read_transcript(source.transcript)
        terms = inventory(source, speech, self.extract)
        call = BuiltCall(source.name, _digest(source.recording), terms)
        # A clip that someone has checked keeps its place, whatever else has changed.
        reviewed = workspace.reviewed_windows(call)
        if not reviewed and not find_mentions(speech.words, terms):
            log.warning("%s: mentions no term, so it gives no clips", source.transcript)
            return call
        with self.progress(f"Aligning {source.name}") as advance:
            hearing = listen(self._model, Recording(source.recording), workspace.frames, advance)
        words, gaps = _spoken(time_words(speech.words, hearing, self._model), speech, source)
        mentions = find_mentions([word.text for word in words], terms)
        said = {term for term, _ in mentions}
        if absent := [term for term in terms if term not in said]:
            log.info("%s: not said, so only in the global list: %s", call.name, "; ".join(absent))
        windows = cut(words, [place for _, place in mentions], hearing.loudness, reviewed)
        clips = [_clip(window, words, gaps, hearing, terms) for window in windows]
        call = replace(call, seconds=round(hearing.seconds, 2), clips=clips)
        _save_audio(call, source.recording, workspace)
        flagged = sum(bool(clip.doubts) for clip in clips)
        log.info("%s: terms %d, clips %d, flagged %d", call.name, len(terms), len(clips), flagged)
        return call


def _spoken(
    words: list[TimedWord], speech: Speech, source: Source
) -> tuple[list[TimedWord], list[tuple[float, bool]]]:
    """The words that were said. And when the text has a hole, and whether a tag marks it."""
    share = sum(word.evidence == "found" for word in words) / len(words)
    if share < _LEAST_FOUND:
        raise InputError(
            f"{source.transcript}: only {share:.0%} of its words are found in "
            f"{source.recording.name}; is it the transcript of that recording, and in English?"
        )
    edges = [words[0].start, *(word.end for word in words)]
    gaps = [(edges[index], True) for index in speech.gaps]
    for is_unsaid, group in groupby(words, lambda word: word.evidence == "unsaid"):
        if is_unsaid:
            passage = list(group)
            gaps.append((passage[0].start, False))
            log.warning(
                '%s: %d words are not in the recording, so no clip has them: "%s ... %s"',
                source.transcript,
                len(passage),
                *(" ".join(word.text for word in end) for end in (passage[:3], passage[-2:])),
            )
    return [word for word in words if word.evidence != "unsaid"], gaps


def _clip(
    window: Span,
    words: Sequence[TimedWord],
    gaps: Sequence[tuple[float, bool]],
    hearing: Hearing,
    terms: Sequence[str],
) -> BuiltClip:
    start, end = window
    own, heard = within(window, words), within(window, hearing.words)
    doubts = fit.doubts(own, heard, terms)
    holes = {is_tagged for time, is_tagged in gaps if start <= time <= end}
    if True in holes:
        doubts.append("The transcript marks speech here as inaudible.")
    if False in holes:
        doubts.append("The transcript has a passage here that was not heard, and is left out.")
    return BuiltClip(
        start,
        end,
        text=" ".join(word.text for word in own),
        fit=fit.fit(own, heard),
        doubts=doubts,
        inaudible=True in holes,
        heard=fit.compared(own, heard, start),
    )


def _save_audio(call: BuiltCall, recording: Path, workspace: Workspace) -> None:
    new = [clip for clip in call.clips if not workspace.audio(call, clip).exists()]
    sounds = (Sound(recording, clip.start, clip.end - clip.start) for clip in new)
    for clip, samples in zip(new, decode(sounds), strict=True):
        if isinstance(samples, InputError):
            raise samples
        write_atomically(workspace.audio(call, clip), encode(samples, "flac", "flac"))


def _digest(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()[:16]
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
