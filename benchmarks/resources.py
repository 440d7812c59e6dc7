"""Peak memory, and the time to start.

    python -m benchmarks.resources RECORDING TERMS [--only conversion|transcription|start]

The recording is cut or repeated to each length. Needs Linux or macOS.
"""

import argparse
import statistics
import tempfile
import timeit
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np

import earmark
from benchmarks.command import command
from earmark.audio import SAMPLE_RATE, Recording, encode

CLIP_SECONDS = 5
PARTS = ("conversion", "transcription", "start")


def write_cut(recording: Path, seconds: int, path: Path) -> None:
    samples = np.resize(Recording(recording).read(), seconds * SAMPLE_RATE)
    path.write_bytes(encode(samples, "wav", "pcm_s16le"))


def cut(recording: Path, seconds: int, folder: str) -> Path:
    # In another process, as a child's peak memory starts from its parent's.
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        process.submit(write_cut, recording, seconds, path := Path(folder, "cut.wav")).result()
    return path


def main(given: argparse.Namespace, folder: str) -> None:
    parts = [given.only] if given.only else PARTS
    listed = ("--vocab", given.terms, "--system", given.system)
    command("download", given.system)
    if "conversion" in parts:
        seconds, _, peak, _ = command("download", given.system, EARMARK_HOME=folder)
        print(f"conversion: {peak:.2f} GB, {seconds:.0f} s")
    if "transcription" in parts:
        short, long = (
            command("transcribe", cut(given.recording, seconds, folder), *listed).gigabytes
            for seconds in (given.seconds, 10 * given.seconds)
        )
        print(
            f"transcription: {short:.2f} GB for {given.seconds} s, "
            f"{long:.2f} GB for {10 * given.seconds} s ({long / short - 1:+.0%})"
        )
    if "start" in parts:
        clip = cut(given.recording, CLIP_SECONDS, folder)
        for name, arguments in (
            ("--help", ["--help"]),
            (f"a {CLIP_SECONDS} s clip, from command to text", ["transcribe", clip, *listed]),
        ):
            seconds = statistics.median(command(*arguments).seconds for _ in range(given.repeats))
            print(f"{name}: {seconds:.2f} s")
        recognizer, terms = earmark.load(given.system), earmark.Vocabulary.read(given.terms)
        first, *later = timeit.repeat(
            lambda: recognizer.transcribe(clip, terms), number=1, repeat=1 + given.repeats
        )
        print(f"once loaded: {statistics.median(later):.2f} s ({first:.2f} s the first time)")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("recording", type=Path)
    parser.add_argument("terms", type=Path)
    parser.add_argument("--only", choices=PARTS)
    parser.add_argument("--system", default="parakeet")
    parser.add_argument("--seconds", type=int, default=120, help="the shorter of the two lengths")
    parser.add_argument("--repeats", type=int, default=3, help="a time is the median of this many")
    with tempfile.TemporaryDirectory() as scratch:
        main(parser.parse_args(), scratch)
