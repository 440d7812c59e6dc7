"""Speed on one recording, against transformers and against the limit that int8 sets.

    python -m benchmarks.speed RECORDING TERMS [--long FILE]

Each row has a new process and all the cores. Loading a model and its first second of audio are
not timed. Decoding the file (for Earmark's rows only) and compiling a list are.
"""

import argparse
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import onnx

import earmark
from benchmarks.changes import print_changes
from benchmarks.fp32 import load_fp32
from earmark.audio import SAMPLE_RATE, Recording, encode
from earmark.models.graph import Graph
from earmark.models.parakeet import ParakeetTdt
from earmark.models.runtime import cores, open_graph
from earmark.models.session_pool import SessionPool
from earmark.recognition.windows import split

PIECE = 15 * SAMPLE_RATE


def baseline(recording: Path, count: int) -> tuple[float, str]:
    """Multiples of real time on `count` pieces spread over the recording, and their text."""
    samples, transcribe = Recording(recording).read(), load_fp32()
    starts = np.unique(np.linspace(0, max(len(samples) // PIECE - 1, 0), count, dtype=int)) * PIECE
    pieces = [samples[start : start + PIECE] for start in starts]
    transcribe(samples[:SAMPLE_RATE])
    start = time.perf_counter()
    texts = [transcribe(piece) for piece in pieces]
    return sum(map(len, pieces)) / SAMPLE_RATE / (time.perf_counter() - start), " ".join(texts)


def whole(recording: Path, system: str, *lists: Path) -> tuple[float, str]:
    recognizer = earmark.load(system)
    recognizer.transcribe(np.zeros(SAMPLE_RATE, np.float32), sample_rate=SAMPLE_RATE)
    start = time.perf_counter()
    vocabulary = sum(map(earmark.Vocabulary.read, lists), earmark.Vocabulary())
    transcript = recognizer.transcribe(recording, vocabulary)
    return transcript.duration / (time.perf_counter() - start), transcript.text


def limit(recording: Path) -> tuple[float, str]:
    """The encoder's int8 products alone, on the windows and threads that `parakeet` uses."""
    model, audio = earmark.load().pipeline.model, Recording(recording)
    frames = [
        round(len(window.samples) / SAMPLE_RATE / model.tdt.pieces.frame_seconds)
        for window in split(audio.blocks(), model.window_seconds, model.margin_seconds)
    ]
    with tempfile.TemporaryDirectory() as folder:
        widths = write_products(Path(folder, "products.onnx"))
        sessions = SessionPool(open_graph(Path(folder, "products.onnx"), cores()), cores())
        values = np.random.default_rng(0).normal(size=max(frames) * max(widths)).astype(np.float32)

        def run(count: int) -> None:
            sessions.run({str(w): values[: count * w].reshape(count, w) for w in widths})

        run(frames[0])
        start = time.perf_counter()
        with ThreadPoolExecutor(sessions.count) as pool:
            list(pool.map(run, frames))
        return audio.seconds_read / (time.perf_counter() - start), ""


def write_products(path: Path) -> set[int]:
    """A graph with a product of the same shape as each of the encoder's, and its inputs' widths."""
    encoder = onnx.load(ParakeetTdt.download() / "encoder.onnx", load_external_data=False).graph
    dims = {tensor.name: tuple(tensor.dims) for tensor in encoder.initializer}
    shapes = [dims[n.input[1]] for n in encoder.node if n.op_type == "DynamicQuantizeMatMul"]
    graph, random, outputs = Graph(path), np.random.default_rng(0), {}
    for width, size in shapes:
        weight, scale = random.integers(-64, 64, (width, size), np.int8), np.ones(size, np.float32)
        product = graph.op("DynamicQuantizeMatMul", str(width), weight, scale)
        # One row is kept, so that the rest of the memory is used again, as in the encoder.
        outputs[f"row{len(outputs)}"] = graph.op("Slice", product, [0], [1])
    widths = {width for width, _ in shapes}
    graph.save({str(width): onnx.TensorProto.FLOAT for width in widths}, outputs)
    return widths


def main(recording: Path, terms: Path, long: Path | None, pieces: int) -> None:
    listed = f"{len(earmark.Vocabulary.read(terms))} terms"
    speeds = []

    def row(name: str, measure: partial) -> tuple[float, str]:
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            speed, text = process.submit(measure).result()
        speeds.append(speed)
        print(f"{name:<48} {speed:5.1f}x real time {speed / speeds[0]:5.2f}x baseline", flush=True)
        return speed, text

    row(f"transformers fp32, up to {pieces} pieces of 15 s", partial(baseline, recording, pieces))
    row("parakeet, no list", partial(whole, recording, "parakeet"))
    speed, text = row(f"parakeet, {listed}", partial(whole, recording, "parakeet", terms))
    row(f"parakeet-dual, {listed}", partial(whole, recording, "parakeet-dual", terms))
    most, _ = row("the limit: int8 products alone", partial(limit, recording))
    print(f"parakeet with {listed} reaches {speed / most:.0%} of the limit, on {cores()} cores")
    if long:
        name = f"parakeet, {listed} and {len(earmark.Vocabulary.read(long)):,} more"
        slower, changed = row(name, partial(whole, recording, "parakeet", terms, long))
        print(f"The long list takes {speed / slower:.2f}x the time")
        print_changes(text, changed)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("recording", type=Path)
    parser.add_argument("terms", type=Path)
    parser.add_argument("--long", type=Path, help="a long list to add to the terms")
    parser.add_argument("--pieces", type=int, default=8, help="how many the baseline hears")
    parser.add_argument("--seconds", type=int, help="use only the start, for a quick trial")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if given.seconds:
            opening = Recording(given.recording).read()[: given.seconds * SAMPLE_RATE]
            given.recording = Path(scratch, "start.wav")
            given.recording.write_bytes(encode(opening, "wav", "pcm_s16le"))
        main(given.recording, given.terms, given.long, given.pieces)
