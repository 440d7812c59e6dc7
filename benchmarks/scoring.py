"""Time `earmark score` as a user runs it, start-up included.

    python -m benchmarks.scoring DATA

DATA holds `scoring/librispeech.jsonl` and `scoring/earnings22.jsonl`. Needs Linux or macOS.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

REPEATS = 3


def measure(name: str, *arguments: object) -> None:
    """Print the run with the median wall time."""
    command = [sys.executable, "-m", "earmark", "score", "--json", *map(str, arguments)]
    runs = []
    for _ in range(REPEATS):
        start = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as child:
            score = json.load(child.stdout)
            usage = os.wait4(child.pid, 0)[2]
        megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
        runs.append((time.perf_counter() - start, usage.ru_utime + usage.ru_stime, megabytes))
    wall, cpu, megabytes = sorted(runs)[REPEATS // 2]
    print(
        f"{name:<44} {wall:5.2f} s ({cpu:.2f} s CPU) {megabytes:4.0f} MB   "
        f"{score['words']:,} words, WER {score['wer']:.2%}"
    )


def joined(rows: list[dict], hypotheses: list[dict]) -> str:
    """One row of all the clips: about 90 minutes of speech."""
    terms = sorted({term for row in rows for term in row["dictionary"]})
    text, hypothesis = " ".join(r["text"] for r in rows), [r["hypothesis"] for r in hypotheses]
    return json.dumps({"text": text, "hypothesis": hypothesis, "dictionary": terms})


def main(data: Path) -> None:
    librispeech = data / "scoring" / "librispeech.jsonl"
    measure("LibriSpeech rows, --normalizer none", librispeech, "--normalizer", "none")
    measure("LibriSpeech rows", librispeech)
    with (data / "scoring" / "earnings22.jsonl").open(encoding="utf-8") as lines:
        rows = list(map(json.loads, lines))
    with tempfile.TemporaryDirectory() as folder:
        call = Path(folder, "call.jsonl")
        call.write_text(joined(rows, rows))
        measure("90 minutes as one row", call)
        measure("90 minutes as one row, --rules openbench", call, "--rules", "openbench")
        call.write_text(joined(rows, rows[::-1]))
        measure("90 minutes as one row, nearly all wrong", call)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
