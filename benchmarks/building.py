"""Alignment accuracy, and the cost of a build.

    python -m benchmarks.building alignment FOLDER [parakeet|wav2vec2]
    python -m benchmarks.building cost FOLDER/RECORDING

FOLDER holds recordings and transcripts, as for `earmark build`. No person has timed its words, so
an aligned word is compared with the same word in the default system's transcription: a separate
model, which never sees the transcript. `cost` needs Linux or macOS.
"""

import shutil
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from pathlib import Path

import numpy as np

import earmark
from benchmarks.command import command
from earmark.audio import Recording
from earmark.extraction.documents import read_transcript
from earmark.lab.building.emissions import AlignerName, compute_emissions, load_aligner
from earmark.lab.building.sources import find_sources
from earmark.lab.building.timing import time_words
from earmark.language.text import letters
from earmark.transcript import Word

PARAGRAPH = 150  # Words.
TOLERANCE = 0.3  # Seconds.

Variant = list[tuple[int | None, str]]
"""Words, each with its index in the whole transcript."""


def variants(words: Sequence[str]) -> Iterator[tuple[str, Variant]]:
    whole: Variant = list(enumerate(words))
    third = len(words) // 3
    # Text from elsewhere in the same call is the hardest to tell from what was said.
    unsaid: Variant = [(None, word) for word in words[-PARAGRAPH:]]
    yield "as given", whole
    yield "a paragraph removed", whole[:third] + whole[third + PARAGRAPH :]
    yield "the first third removed", whole[third:]
    yield "an unsaid paragraph added", whole[:third] + unsaid + whole[third:]
    yield "a paragraph replaced", whole[:third] + unsaid + whole[third + PARAGRAPH :]


def reference_times(words: Sequence[str], transcribed: Sequence[Word]) -> dict[int, float]:
    """By index, the start of each word that the transcription also has."""
    texts = [letters(word) for word in words], [letters(word.text) for word in transcribed]
    return {
        reference + step: transcribed[hypothesis + step].start
        for reference, hypothesis, size in SequenceMatcher(
            None, *texts, False
        ).get_matching_blocks()
        for step in range(size)
    }


def alignment(folder: str, aligner: AlignerName = "parakeet") -> None:
    recognizer, model = earmark.load(), load_aligner(aligner, None, None)
    for source in find_sources(Path(folder))[0]:
        words = read_transcript(source.transcript).words
        starts = reference_times(words, recognizer.transcribe(source.recording).words or [])
        with tempfile.TemporaryDirectory() as cache:
            emissions = compute_emissions(
                model, Recording(source.recording), Path(cache), lambda *_: None
            )
        for name, variant in variants(words):
            began = time.process_time()
            timed = time_words([word for _, word in variant], emissions, model)
            seconds = time.process_time() - began
            pairs = [(index, word) for (index, _), word in zip(variant, timed, strict=True)]
            errors = np.array([word.start - starts[i] for i, word in pairs if i in starts])
            print(
                f"{source.name:10}{name:27}{np.mean(abs(errors) <= TOLERANCE):7.1%} of "
                f"{len(errors):5} words within {TOLERANCE} s, {sum(abs(errors) > 1):3} over 1 s, "
                f"median {np.median(errors):+.2f} s; search {seconds:.1f} CPU-s"
            )


def cost(recording: Path) -> None:
    """Transcribe one call, and then build it from nothing."""
    (source,) = (each for each in find_sources(recording.parent)[0] if each.recording == recording)
    command("download", "tdt-ctc-ws")  # Both models, so that no conversion is timed.
    with tempfile.TemporaryDirectory() as scratch:
        for path in filter(None, (source.recording, source.transcript, source.terms)):
            shutil.copy(path, scratch)
        transcribing = command("transcribe", source.recording).seconds
        building, _, memory, _ = command("build", scratch, "--out", Path(scratch, "set"))
    print(
        f"{source.name}: transcribe {transcribing:.0f} s, build {building:.0f} s "
        f"({building / transcribing:.2f}x) in {memory:.2f} GB"
    )


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["alignment", folder, *aligner]:
            alignment(folder, *aligner)
        case ["cost", recording]:
            cost(Path(recording))
        case _:
            sys.exit(__doc__)
