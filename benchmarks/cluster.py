"""Compare `transcribe --out` and `bench` on a local Ray instance with one process.

    python -m benchmarks.cluster DATA [CLIPS]

DATA holds `names.parquet`. The clock starts when a quarter of the clips are done, to leave out
start-up.
"""

import json
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path

from benchmarks.stretches import SECONDS, stretches
from earmark.batch.exports import Exports
from earmark.batch.mapping import loader
from earmark.batch.sources import find_sources
from earmark.batch.transcribing import transcribe_all
from earmark.lab.bench.folder import Folder
from earmark.lab.bench.harness import Bench
from earmark.lab.dataset import open_dataset
from earmark.recognition.options import Options
from earmark.transcript.formats import Layout

SYSTEM = {"system": "parakeet"}


def transcribe(clips: Path, terms: list[str], out: Path, load: Callable) -> tuple[list, dict]:
    """When each clip was finished, and its result."""
    sources, _ = find_sources([clips])
    exports = Exports(out, ["json"], Layout())
    outcomes = transcribe_all(load(**SYSTEM), sources, Options.of(terms), exports, lambda *_: None)
    times = [time.perf_counter() for _ in outcomes]
    return times, {path.name: path.read_bytes() for path in out.glob("*.json")}


def bench(clips: Path, terms: list[str], out: Path, load: Callable) -> tuple[list, dict]:
    manifest, times = clips / "clips.jsonl", []
    rows = [
        {"audio_filepath": path.name, "text": "unknown", "dictionary": [], "keywords": terms}
        for path in sorted(clips.glob("*.wav"))
    ]
    manifest.write_text("\n".join(map(json.dumps, rows)))
    with Folder.open(out) as folder:
        Bench(open_dataset(str(manifest)), folder, ["none", "global"]).run(
            [SYSTEM], lambda _: nullcontext(lambda *_: times.append(time.perf_counter())), load
        )
        return times, {(row.id, row.context): row.hypothesis for row in folder.rows}


def speed(times: list[float]) -> float:
    timed = times[len(times) // 4 :]
    return (len(timed) - 1) * SECONDS / (timed[-1] - timed[0])


def main(data: Path, count: int) -> None:
    made = stretches(data, count)
    with tempfile.TemporaryDirectory() as name:
        (clips := Path(name, "clips")).mkdir()
        for number, (content, _) in enumerate(made):
            (clips / f"{number}.wav").write_bytes(content)
        for job in (transcribe, bench):
            runs = []
            for address in (None, "local"):
                with loader(address) as load:
                    runs.append(
                        job(clips, made[0][1], Path(name, f"{job.__name__}-{address}"), load)
                    )
            (alone, expected), (spread, results) = runs
            same = sum(results.get(key) == value for key, value in expected.items())
            print(
                f"{job.__name__:<10} one process {speed(alone):.1f}x real time, "
                f"Ray {speed(spread):.1f}x ({speed(spread) / speed(alone):.0%}); "
                f"{same} of {len(expected)} results are the same"
            )


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 60)
