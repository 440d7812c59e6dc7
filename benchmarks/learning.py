"""What is learnt from corrected drafts, and what the learnt list then does.

It counts the look-alike drugs and terms that are learnt when one is put for the other, and the
entries that whole calls give when they are edited for reading. Then it learns from the drafts of
some clips, and decodes the same clips by telephone, and others that have no term.

python -m benchmarks.learning DATA [--skip N]
"""

import argparse
from pathlib import Path

import pyarrow.parquet

import earmark
from earmark.audio import SAMPLE_RATE
from earmark.correcting import learn
from earmark.lab.dataset import open_dataset
from earmark.lab.fitting.degrading import telephone

DRAFTS, PLAIN_CLIPS = 60, 75


def look_alikes(data: Path) -> None:
    columns = ["file_id", "text", "dictionary", "neighbour"]
    edits = []
    for row in pyarrow.parquet.read_table(data / "neighbours.parquet", columns=columns).to_pylist():
        if row["file_id"] in ("drug", "term"):
            text, [said], other = row["text"], row["dictionary"], row["neighbour"]
            swapped = text.replace(said, other)
            edits += [(learn(swapped, text), said), (learn(text, swapped), other)]
    found = sum(any(word in term.text for term in learnt) for learnt, word in edits)
    aliases = sum(bool(term.sounds_like) for learnt, _ in edits for term in learnt)
    print(f"Look-alikes learnt: {found} of {len(edits)}, {aliases} with an alias")


def edited_calls(data: Path) -> None:
    for spoken in sorted((data / "edited").glob("*.spoken.txt")):
        edited = spoken.with_name(spoken.name.replace("spoken", "edited"))
        learnt = learn(spoken.read_text("utf-8"), edited.read_text("utf-8"))
        print(f"{len(learnt)} entries from {edited.name}: {'; '.join(map(str, learnt))}")


def main(data: Path, skip: int, threads: int | None) -> None:
    look_alikes(data)
    edited_calls(data)
    system = earmark.load(threads=threads)
    names, plain = (open_dataset(data / f"{name}.parquet") for name in ("names", "plain"))
    clips = list(names.audio(names.clips[skip : skip + DRAFTS]))
    learnt = earmark.Vocabulary()
    for clip, samples in clips:
        learnt += learn(system.transcribe(samples, sample_rate=SAMPLE_RATE).text, clip.text)
    aliases = sum(bool(term.sounds_like) for term in learnt)
    print(f"Learnt {len(learnt)} terms from {len(clips)} drafts, {aliases} with an alias")

    before, after = earmark.Score(), earmark.Score()
    for clip, samples in clips:
        encoded = system.encode(telephone(samples), sample_rate=SAMPLE_RATE)
        before += earmark.score(clip.text, system.decode(encoded).text, clip.dictionary)
        after += earmark.score(clip.text, system.decode(encoded, learnt).text, clip.dictionary)
    print(f"Keyword errors by telephone: {before.fn + before.fp} to {after.fn + after.fp}")
    print(f"Word errors by telephone: {before.errors} to {after.errors}")

    changed = 0
    for _, samples in plain.audio(plain.clips[:PLAIN_CLIPS]):
        encoded = system.encode(samples, sample_rate=SAMPLE_RATE)
        changed += system.decode(encoded).text != system.decode(encoded, learnt).text
    print(f"Clips with no term that changed: {changed} of {PLAIN_CLIPS}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--skip", type=int, default=0, help="Start after so many clips of names.")
    parser.add_argument("--threads", type=int)
    arguments = parser.parse_args()
    main(arguments.data, arguments.skip, arguments.threads)
