"""Building a dataset: for each call, find its terms, align it, cut clips and check them."""

import hashlib
import logging
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from pathlib import Path

from earmark.audio import Recording, encode
from earmark.channels.transcribe import as_one
from earmark.errors import InputError, UsageError
from earmark.extraction.cleanup import clean, distinct
from earmark.extraction.documents import read_transcript
from earmark.extraction.llm import LlmExtractor
from earmark.extraction.names import Extractor
from earmark.extraction.speech import Speech
from earmark.files import write_atomically
from earmark.lab.building.cutting import Reference, checked_clip, cut
from earmark.lab.building.emissions import Aligner, Progress, compute_emissions
from earmark.lab.building.sources import CallFiles, find_sources
from earmark.lab.building.timing import TimedWord, time_words
from earmark.lab.dataset.clip_audio import AudioSpan, decode, sha256_of
from earmark.lab.dataset.provenance import PAPER_CLIP_SECONDS, Provenance
from earmark.lab.dataset.workspace import Workspace
from earmark.lab.dataset.workspace.mentions import find_mentions
from earmark.lab.dataset.workspace.records import BuiltCall
from earmark.vocabulary import Vocabulary

log = logging.getLogger(__name__)

_LEAST_FOUND = 0.25  # With a smaller share of its words aligned, it is the wrong transcript.
# Seconds. Each edge may move a second to reach a pause, and the review page accepts 20 kB of text.
_SHORTEST_CLIP, _LONGEST_CLIP = 3, 600
_DEVELOPMENT_SHARE = 9 / 55  # The paper's. A set needs four calls before one goes to dev.


@dataclass
class Builder:
    extract: Extractor
    load_model: Callable[[], Aligner]
    progress: Callable[[str], AbstractContextManager[Progress]]
    report: Callable[[InputError], None]
    """Called with the error of each call that fails. The others are still built."""
    clip_seconds: float = PAPER_CLIP_SECONDS

    def __post_init__(self) -> None:
        if not _SHORTEST_CLIP <= self.clip_seconds <= _LONGEST_CLIP:
            raise UsageError(
                f"--clip-seconds must be from {_SHORTEST_CLIP} to {_LONGEST_CLIP}, "
                f"not {self.clip_seconds:g}"
            )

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
            dev = _development_calls([call.name for call in calls])
            calls = [replace(call, split="dev") if call.name in dev else call for call in calls]
            built = {call.name for call in calls}
            provenance = self._provenance([source for source in sources if source.name in built])
            workspace.replace_calls(calls, provenance, prune=not problems)
            return workspace.summary(), not problems

    @cached_property
    def _model(self) -> Aligner:
        return self.load_model()

    def _provenance(self, sources: Sequence[CallFiles]) -> Provenance:
        listed = sum(source.terms is not None for source in sources)
        extractor = llm_model = None
        if listed < len(sources):
            llm_model = self.extract.model if isinstance(self.extract, LlmExtractor) else None
            extractor = "llm" if llm_model else "offline"
        return Provenance(
            aligner=str(self._model.checkpoint),
            extractor=extractor,
            llm_model=llm_model,
            calls_with_own_terms=listed,
            clip_seconds=self.clip_seconds,
        )

    def _call(self, source: CallFiles, workspace: Workspace) -> BuiltCall:
        speech = read_transcript(source.transcript)
        terms = _call_terms(source, speech, self.extract)
        call = BuiltCall(source.name, sha256_of(source.recording)[:16], terms)
        # A reviewed clip keeps its window, even if the transcript or the list has changed.
        reviewed = workspace.reviewed_windows(call)
        if not reviewed and not find_mentions(speech.words, terms):
            log.warning("%s: mentions no term, so it gives no clips", source.transcript)
            return call
        with self.progress(f"Aligning {source.name}") as advance:
            recording = as_one(Recording(source.recording), "give each channel a file of its own")
            emissions = compute_emissions(
                self._model, recording, workspace.emissions_cache, advance
            )
        reference = _reference(time_words(speech.words, emissions, self._model), speech, source)
        mentions = find_mentions([word.text for word in reference.words], terms)
        said = {term for term, _ in mentions}
        if absent := [term for term in terms if term not in said]:
            log.info("%s: not said, so only in the global list: %s", call.name, "; ".join(absent))
        places = [place for _, place in mentions]
        windows = cut(reference.words, places, emissions.loudness, reviewed, self.clip_seconds)
        if longer := sum(round(end - start, 2) > self.clip_seconds for start, end in windows):
            log.warning(
                "%s: %d clips exceed %g s, since they were reviewed or hold a longer term",
                *(call.name, longer, self.clip_seconds),
            )
        clips = [checked_clip(window, reference, emissions.hypothesis, terms) for window in windows]
        call = replace(call, seconds=round(emissions.seconds, 2), clips=clips)
        _save_audio(call, source.recording, workspace)
        flagged = sum(bool(clip.doubts) for clip in clips)
        log.info("%s: terms %d, clips %d, flagged %d", call.name, len(terms), len(clips), flagged)
        return call


def _call_terms(source: CallFiles, speech: Speech, extract: Extractor) -> list[str]:
    """The global list: the call's own file, or else extracted names with people split in parts."""
    if source.terms is None:
        names = clean(extract(speech.labelled_text), speech.labelled_text)
        return distinct(term for name in names for term in name.parts or [name.text])
    listed = Vocabulary.read(source.terms)
    for skipped in listed.skipped:
        log.warning('%s: skipped "%s": %s', source.terms, skipped.term, skipped.reason)
    return [term.text for term in listed]


def _reference(words: list[TimedWord], speech: Speech, source: CallFiles) -> Reference:
    """Drop the passages that were never said. Fails if the transcript is of another recording."""
    share = sum(word.status == "aligned" for word in words) / len(words)
    if share < _LEAST_FOUND:
        raise InputError(
            f"{source.transcript}: only {share:.0%} of its words are found in "
            f"{source.recording.name}; is it the transcript of that recording, and in English?"
        )
    edges = [words[0].start, *(word.end for word in words)]
    unspoken = []
    for is_unspoken, group in groupby(words, lambda word: word.status == "unspoken"):
        if is_unspoken:
            passage = list(group)
            unspoken.append(passage[0].start)
            log.warning(
                '%s: %d words are not in the recording, so no clip has them: "%s ... %s"',
                source.transcript,
                len(passage),
                *(" ".join(word.text for word in end) for end in (passage[:3], passage[-2:])),
            )
    spoken = [word for word in words if word.status != "unspoken"]
    return Reference(spoken, [edges[index] for index in speech.gaps], unspoken)


def _save_audio(call: BuiltCall, recording: Path, workspace: Workspace) -> None:
    new = [clip for clip in call.clips if not workspace.audio(call, clip).exists()]
    spans = (AudioSpan(recording, clip.start, clip.end - clip.start) for clip in new)
    for clip, samples in zip(new, decode(spans), strict=True):
        if isinstance(samples, InputError):
            raise samples
        write_atomically(workspace.audio(call, clip), encode(samples, "flac", "flac"))


def _development_calls(names: Sequence[str]) -> set[str]:
    """Split by call, so that no speaker or list is used for both tuning and testing.

    Ordering by a hash of the name gives the same split on every machine, and a new call moves few.
    """
    shuffled = sorted(names, key=lambda name: hashlib.sha256(name.encode()).digest())
    return set(shuffled[: round(len(names) * _DEVELOPMENT_SHARE)])
