"""Peak memory, the time to start, and the time for a folder of short clips.

    python -m benchmarks.resources RECORDING TERMS [--only PART]

The recording is cut or repeated to each length. The long list is rare words from wordfreq, alone
and in pairs, after TERMS. Needs Linux or macOS.
"""

import argparse
import random
import statistics
import tempfile
import time
import timeit
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import wordfreq

import earmark
from benchmarks.command import command
from earmark.audio import SAMPLE_RATE, Recording, encode
from earmark.batch.mapping import InProcess
from earmark.batch.sources import find_sources
from earmark.batch.transcribing import transcribe_all
from earmark.files import home
from earmark.recognition.options import Options

CLIP_SECONDS = 5
PARTS = ("conversion", "transcription", "start", "list", "clips")
CLIPS_A_ROUND = 50


def write_cut(recording: Path, seconds: int, path: Path) -> None:
    samples = np.resize(Recording(recording).read(), seconds * SAMPLE_RATE)
    path.write_bytes(encode(samples, "wav", "pcm_s16le"))


def cut(recording: Path, seconds: int, folder: str) -> Path:
    # In another process, as a child's peak memory starts from its parent's.
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        process.submit(write_cut, recording, seconds, path := Path(folder, "cut.wav")).result()
    return path


def long_list(given: argparse.Namespace, folder: str) -> None:
    """The whole command on a short clip, with the list cut or filled to each size."""
    chance = random.Random(0)
    rare = [word.title() for word in wordfreq.top_n_list("en", 250_000)[30_000:] if word.isalpha()]
    terms = dict.fromkeys(map(str, earmark.Vocabulary.read(given.terms)))
    while len(terms) < given.list_size:
        terms[" ".join(chance.sample(rare, chance.choice([1, 2, 2])))] = None
    # The same models, and no compiled lists.
    Path(folder, "home").mkdir()
    Path(folder, "home", "models").symlink_to(home().resolve() / "models")
    clip, sizes = cut(given.recording, CLIP_SECONDS, folder), (46, given.list_size)
    for size in sizes:
        Path(folder, f"{size}.txt").write_text("\n".join(list(terms)[:size]), encoding="utf-8")

    def seconds(size: int) -> float:
        listed = ("--vocab", Path(folder, f"{size}.txt"), "--system", given.system)
        return command("transcribe", clip, *listed, EARMARK_HOME=f"{folder}/home").seconds

    first = seconds(given.list_size)
    rounds = [[seconds(size) for size in sizes] for _ in range(given.repeats)]
    short, long = map(statistics.median, zip(*rounds, strict=True))
    print(
        f"46 terms: {short:.2f} s; {given.list_size:,} terms: {long:.2f} s ({long / short:.2f}x), "
        f"and {first:.0f} s the first time"
    )


def short_clips(given: argparse.Namespace, folder: str) -> None:
    """A folder as the command takes it, against a loop over `transcribe`. Loading is not timed."""
    samples = np.resize(
        Recording(given.recording).read(), (given.clips, CLIP_SECONDS * SAMPLE_RATE)
    )
    paths = [Path(folder, f"{number:04}.wav") for number in range(given.clips)]
    for path, clip in zip(paths, samples, strict=True):
        path.write_bytes(encode(clip, "wav", "pcm_s16le"))
    recognizer, terms = earmark.load(given.system), earmark.Vocabulary.read(given.terms)
    recognizer.transcribe(paths[0], terms)

    def alone(some: list[Path]) -> list[earmark.Transcript]:
        return [recognizer.transcribe(path, terms) for path in some]

    def together(some: list[Path]) -> list[earmark.Transcript]:
        system, sources = InProcess(recognizer), find_sources(some)[0]
        done = transcribe_all(system, sources, Options.of(terms), None, lambda *progress: None)
        return [each.transcript for each in done]

    seconds, words = {alone: 0.0, together: 0.0}, {alone: [], together: []}
    for turn, first in enumerate(range(0, len(paths), CLIPS_A_ROUND)):
        # Whichever goes second finds the words' sounds in memory, so they take turns at that.
        for run in (together, alone) if turn % 2 == 0 else (alone, together):
            start = time.perf_counter()
            words[run] += [each.words for each in run(paths[first : first + CLIPS_A_ROUND])]
            seconds[run] += time.perf_counter() - start
    same = sum(one == other for one, other in zip(*words.values(), strict=True))
    print(
        f"{len(paths)} clips of {CLIP_SECONDS} s: {seconds[alone]:.1f} s one at a time, "
        f"{seconds[together]:.1f} s as a folder ({seconds[alone] / seconds[together]:.2f}x); "
        f"{same} have the same words"
    )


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
    if "list" in parts:
        long_list(given, folder)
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
    if "clips" in parts:
        short_clips(given, folder)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("recording", type=Path)
    parser.add_argument("terms", type=Path)
    parser.add_argument("--only", choices=PARTS)
    parser.add_argument("--system", default="parakeet")
    parser.add_argument("--seconds", type=int, default=120, help="the shorter of the two lengths")
    parser.add_argument("--repeats", type=int, default=3, help="a time is the median of this many")
    parser.add_argument("--list-size", type=int, default=20_000)
    parser.add_argument("--clips", type=int, default=200)
    with tempfile.TemporaryDirectory() as scratch:
        main(parser.parse_args(), scratch)
