"""Time `earmark score` as a user runs it, start-up included.

    python -m benchmarks.scoring DATA

DATA holds `scoring/librispeech.jsonl` and `scoring/earnings22.jsonl`. Needs Linux or macOS.
"""

import json
import sys
import tempfile
from pathlib import Path

from benchmarks.command import command

REPEATS = 3


def measure(name: str, *arguments: object) -> None:
    """Print the run with the median wall time."""
    runs = sorted(command("score", "--json", *arguments) for _ in range(REPEATS))
    wall, cpu, gigabytes, output = runs[REPEATS // 2]
    score = json.loads(output)
    print(
        f"{name:<44} {wall:5.2f} s ({cpu:.2f} s CPU) {gigabytes * 1e3:4.0f} MB   "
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
