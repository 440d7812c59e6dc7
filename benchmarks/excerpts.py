"""Speech that is lost or made up, with no list.

    python -m benchmarks.excerpts DATA [--count N] [--seed N] [--threads N]

Whole conversations are compared with their transcripts. Excerpts, cut at random from those and from
the calls, are compared with the words that the whole recording gave for the same time.
"""

import argparse
import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

import numpy as np

import earmark
from earmark.audio import SAMPLE_RATE, Recording
from earmark.scoring.align import align
from earmark.scoring.normalize import whisper_english_tidied

SHORTEST_SECONDS, LONGEST_SECONDS = 5, 60
PASSAGE_WORDS = 4


def passages(reference: str, hypothesis: str) -> Iterator[tuple[str, str]]:
    """Each run of errors in which one text has at least four words more: "lost" or "gained"."""
    words = map(whisper_english_tidied, (reference, hypothesis))
    for _, run in groupby(align(*words, fewest_edits=True), lambda pair: pair[0] == pair[1]):
        said, written = ([word for word in side if word] for side in zip(*run, strict=True))
        if abs(len(said) - len(written)) >= PASSAGE_WORDS:
            kind = "lost" if len(said) > len(written) else "gained"
            yield kind, f"{' '.join(said)} -> {' '.join(written)}"


def spans(seconds: dict[Path, float], count: int, seed: int) -> Iterator[tuple[Path, float, float]]:
    """Every recording is as likely as any other, so that a long one does not outweigh the rest."""
    random, paths = np.random.default_rng(seed), list(seconds)
    for _ in range(count):
        path = paths[random.integers(len(paths))]
        length = min(random.uniform(SHORTEST_SECONDS, LONGEST_SECONDS), seconds[path])
        start = random.uniform(0, seconds[path] - length)
        yield path, round(start, 2), round(start + length, 2)


def print_conversations(wholes: dict[Path, earmark.Transcript]) -> None:
    total, kinds = earmark.Score(), []
    for path, whole in wholes.items():
        said = re.sub(r"(?m)^[DP]:", "", path.with_suffix(".txt").read_text("utf-8"))
        total += earmark.score(said, whole.text)
        for kind, change in passages(said, whole.text):
            kinds.append(kind)
            print(f"  {path.stem} {kind}: {change}")
    print(
        f"Conversations: WER {total.wer:.2%} ({total.errors} of {total.words:,} words); "
        f"passages lost {kinds.count('lost')}, gained {kinds.count('gained')}"
    )


def main(data: Path, count: int, seed: int, threads: int | None) -> None:
    recognizer = earmark.load(threads=threads)
    conversations, calls = (
        sorted(data.glob(f"{kind}/*.opus")) for kind in ("conversations", "calls")
    )
    audio = {path: Recording(path).read() for path in conversations + calls}
    wholes = {path: recognizer.transcribe(audio[path], sample_rate=SAMPLE_RATE) for path in audio}
    print_conversations({path: wholes[path] for path in conversations})

    seconds, failed = {path: len(audio[path]) / SAMPLE_RATE for path in audio}, 0
    for path, start, stop in spans(seconds, count, seed):
        excerpt = audio[path][round(start * SAMPLE_RATE) : round(stop * SAMPLE_RATE)]
        inside = [w.text for w in wholes[path].words if start <= (w.start + w.end) / 2 < stop]
        text = recognizer.transcribe(excerpt, sample_rate=SAMPLE_RATE).text
        found = list(passages(" ".join(inside), text))
        failed += bool(found)
        for kind, change in found:
            print(f"  {path.stem} {start}-{stop} s {kind}: {change}")
    print(f"Excerpts: {failed} of {count} lose or gain {PASSAGE_WORDS} words in a row")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--count", type=int, default=120)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--threads", type=int)
    main(**vars(parser.parse_args()))
