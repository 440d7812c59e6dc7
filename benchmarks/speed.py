"""Speed against onnx-asr, against an earlier release, and against the limit that int8 sets.

    python -m benchmarks.speed RECORDING TERMS [--peer FOLDER] [--release SRC] [--long FILE]

FOLDER holds the same model in onnx-asr's layout, and SRC is the `src` folder of another checkout.
Each row has a new process and all the cores, and gives the least of `--repeats` times. Loading a
model and its first second of audio are not timed. Decoding the file (for Earmark's rows only) and
compiling a list are.
"""

import argparse
import json
import math
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import av
import numpy as np
import onnx

from benchmarks.changes import print_changes
from benchmarks.command import command
from earmark.audio import SAMPLE_RATE, Recording, encode
from earmark.models.graph import Graph
from earmark.models.parakeet import ParakeetTdt
from earmark.models.runtime import open_graph
from earmark.models.scheduling import Scheduler, cores

PIECE_SECONDS, FRAME_SECONDS = 20, 0.08
CLIP_REPEATS = 7

# Only the public interface, so that any release can run it.
EARMARK = """
import json, sys, time
import numpy as np, earmark
recording, arrays, system, repeats, *lists = sys.argv[1:]
recognizer = earmark.load(system)
recognizer.transcribe(np.load(arrays)["clip"][:16000], sample_rate=16000)
start = time.perf_counter()
terms = sum(map(earmark.Vocabulary.read, lists), earmark.Vocabulary())
text = recognizer.transcribe(recording, terms).text
times = {"whole": time.perf_counter() - start}
for name, samples in np.load(arrays).items():
    for _ in range(int(repeats) if name == "clip" else 1):
        start = time.perf_counter()
        recognizer.transcribe(samples, terms, sample_rate=16000)
        times[name] = min(time.perf_counter() - start, times.get(name, 1e9))
print(json.dumps([times, text]))
"""


def of_earmark(recording, arrays, system, lists, source=None):
    environment = os.environ | ({"PYTHONPATH": str(source)} if source else {})
    command = [sys.executable, "-c", EARMARK, recording, arrays, system, str(CLIP_REPEATS), *lists]
    return json.loads(subprocess.check_output(command, env=environment))


def seconds_for(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def of_peer(recording, arrays, folder):
    """With no list, on pieces that do not overlap."""
    import onnx_asr

    model = onnx_asr.load_model("nemo-conformer-tdt", folder, quantization="int8")
    samples, clip = Recording(recording).read(), np.load(arrays)["clip"]
    pieces = np.array_split(samples, max(1, round(len(samples) / SAMPLE_RATE / PIECE_SECONDS)))
    model.recognize(clip[:SAMPLE_RATE])
    return {
        "whole": seconds_for(lambda: [model.recognize(piece) for piece in pieces]),
        "clip": min(seconds_for(lambda: model.recognize(clip)) for _ in range(CLIP_REPEATS)),
    }, ""


def of_products(seconds):
    """The conformer layers' int8 products alone, once for each frame, a core for each piece."""
    count = cores() * max(1, round(seconds / PIECE_SECONDS / cores()))
    frames = round(seconds / count / FRAME_SECONDS)
    with tempfile.TemporaryDirectory() as folder:
        widths = write_products(Path(folder, "products.onnx"))
        scheduler = Scheduler()
        run = partial(scheduler.run, open_graph(Path(folder, "products.onnx"), scheduler.threads))
        random = np.random.default_rng(0)
        feed = {str(width): random.standard_normal((frames, width), "f") for width in widths}
        run(feed)
        with ThreadPoolExecutor(scheduler.runs_at_once) as pool:
            return {"whole": seconds_for(lambda: list(pool.map(run, [feed] * count)))}, ""


def product_shapes():
    config = json.loads((ParakeetTdt.download() / "config.json").read_bytes())["encoder_config"]
    narrow, wide = config["hidden_size"], config["intermediate_size"]
    feed_forward = [(narrow, wide), (wide, narrow)]
    attention, convolution = ([(narrow, n * narrow), (narrow, narrow)] for n in (3, 2))
    return [*feed_forward, *attention, *convolution, *feed_forward] * config["num_hidden_layers"]


def share_kept():
    """How much of the products' work is left after pruning."""
    model = onnx.load(ParakeetTdt.download() / "encoder.onnx", load_external_data=False)
    shapes = [t.dims for t in model.graph.initializer if t.data_type == onnx.TensorProto.INT8]
    _subsampling, *layers = (shape for shape in shapes if len(shape) == 2)
    return sum(map(math.prod, layers)) / sum(map(math.prod, product_shapes()))


def write_products(path):
    """Write a graph of the products, and return its inputs' widths."""
    graph, random, outputs = Graph(path), np.random.default_rng(0), {}
    for width, size in product_shapes():
        weight, scale = random.integers(-64, 64, (width, size), np.int8), np.ones(size, np.float32)
        product = graph.op("DynamicQuantizeMatMul", str(width), weight, scale)
        # One row is kept, so that the rest of the memory is used again, as in the encoder.
        outputs[f"row{len(outputs)}"] = graph.op("Slice", product, [0], [1])
    widths = {width for width, _ in product_shapes()}
    graph.save({str(width): onnx.TensorProto.FLOAT for width in widths}, outputs)
    return widths


def in_process(function, *arguments):
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(function, *arguments).result()


def write_opening(source, target, seconds):
    """Packets are copied, so that the cost of decoding stays the same."""
    with av.open(source) as reader, av.open(target, "w") as writer:
        stream = writer.add_stream_from_template(reader.streams.audio[0])
        for packet in reader.demux(reader.streams.audio[0]):
            if packet.pts is not None and packet.pts * packet.time_base < seconds:
                packet.stream = stream
                writer.mux(packet)


def measured(rows, repeats, seconds):
    """Rounds over all the rows, since a shared machine's speed drifts."""
    times, texts = {name: {} for name in rows}, {}
    for _ in range(repeats):
        for name, (function, *arguments) in rows.items():
            found, texts[name] = in_process(function, *arguments)
            times[name] = {key: min(t, times[name].get(key, t)) for key, t in found.items()}
    for name, found in times.items():
        clip = f", a 5 s clip in {found['clip']:.2f} s" if "clip" in found else ""
        print(f"{name:<14} {seconds / found['whole']:5.1f}x real time{clip}")
    return times, texts


def print_commands(path, clip, release):
    """From command to text, taking turns."""
    path.write_bytes(encode(clip, "wav", "pcm_s16le"))
    sides = {"now": {}, "release": {"PYTHONPATH": str(release)}}
    rounds = [
        [command("transcribe", path, **each) for each in sides.values()]
        for _ in range(CLIP_REPEATS)
    ]
    for side, runs in zip(sides, zip(*rounds, strict=True), strict=True):
        seconds, _, gigabytes, _ = min(runs)
        print(f"The command on a 5 s clip, {side}: {seconds:.2f} s and {gigabytes:.2f} GB")


def main(given, scratch):
    recording, arrays = scratch / given.recording.name, scratch / "arrays.npz"
    write_opening(given.recording, recording, given.seconds)
    samples = Recording(recording).read()
    minute = samples[-60 * SAMPLE_RATE :]
    room_tone = np.random.default_rng(0).standard_normal(len(minute), "f") * minute.std() / 100
    np.savez(arrays, clip=minute[: 5 * SAMPLE_RATE], speech=minute, silence=room_tone)
    seconds, ours = len(samples) / SAMPLE_RATE, (of_earmark, recording, arrays)
    rows = {
        "parakeet": (*ours, "parakeet", [given.terms]),
        "no list": (*ours, "parakeet", []),
        "products": (of_products, seconds),
    }
    if given.peer:
        rows["onnx-asr"] = (of_peer, recording, arrays, given.peer)
    if given.release:
        rows["release"] = (*rows["no list"], given.release)
    if given.long:
        rows["long list"] = (*ours, "parakeet", [given.terms, given.long])
    times, texts = measured(rows, given.repeats, seconds)
    own, limit = times["parakeet"], times["products"]["whole"]
    kept = share_kept()
    print(f"{limit / own['whole']:.0%} of the limit, on {cores()} cores")
    print(f"{kept:.1%} of the products are run, in {kept * limit / own['whole']:.0%} of the time")
    print(f"A minute of silence takes {own['silence'] / own['speech']:.0%} of a minute of speech")
    if peer := times.get("onnx-asr"):
        whole, clip = (peer[key] / own[key] for key in ("whole", "clip"))
        print(f"{whole:.2f}x the speed of onnx-asr, and {clip:.2f}x on the clip")
    if release := times.get("release"):
        print(f"{release['whole'] / times['no list']['whole']:.2f}x the release, with no list")
        print_commands(scratch / "clip.wav", minute[: 5 * SAMPLE_RATE], given.release)
    if given.long:
        print_changes(texts["parakeet"], texts["long list"])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("recording", type=Path)
    parser.add_argument("terms", type=Path)
    parser.add_argument("--peer", type=Path, help="the model for onnx-asr")
    parser.add_argument("--release", type=Path, help="the src folder of another checkout")
    parser.add_argument("--long", type=Path, help="a long list to add to the terms")
    parser.add_argument("--seconds", type=int, default=300, help="how much of the start to use")
    parser.add_argument("--repeats", type=int, default=2)
    with tempfile.TemporaryDirectory() as folder:
        main(parser.parse_args(), Path(folder))
