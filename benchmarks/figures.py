"""Measure accuracy, speed and memory, and write the tables of docs/figures.md.

    python -m benchmarks.figures DATA

It takes about 15 minutes on two cores, and the times need a quiet machine.
"""

import argparse
import json
import re
import subprocess
import sys
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq

import earmark
from earmark.audio import SAMPLE_RATE
from earmark.lab.fitting.lists import lookalikes
from earmark.lab.fitting.sets import audio
from earmark.models.scheduling import cores

PAGE = Path(__file__).parents[1] / "docs/figures.md"
PAPERS = "tdt-ctc-ws"
HELD_OUT = json.loads((files("earmark.biasing.search") / "weights.json").read_bytes())["held_out"]
CONDITIONS = {
    "clean": "",
    "telephone": " by telephone",
    "steady": " in a room with steady noise",
    "babble": " in a room with babble",
    "clatter": " in a room with clatter",
    "steady+telephone": " in a room, by telephone",
}
TIMED = """
import json, resource, sys, time, earmark
from earmark.audio import Recording
system, recording, *lists = sys.argv[1:]
recognizer, samples = earmark.load(system), Recording(recording).read()[: 300 * 16000]
recognizer.transcribe(samples[:16000], sample_rate=16000)
start = time.perf_counter()
terms = sum(map(earmark.Vocabulary.read, lists), earmark.Vocabulary())
recognizer.transcribe(samples, terms, sample_rate=16000)
seconds = time.perf_counter() - start
print(json.dumps([300 / seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20]))
"""


def rows_of(data, name):
    return pq.read_table(data / f"{name}.parquet").drop_columns("audio").to_pylist()


def measured(system, data, name, condition="clean"):
    """The counts of `clip_counts`, summed over a set."""

    def count(row, samples):
        encoded = system.encode(samples, sample_rate=SAMPLE_RATE)
        return clip_counts(name, row, lambda terms: system.decode(encoded, terms).text)

    with ThreadPoolExecutor(cores()) as pool:
        return sum(pool.map(count, rows_of(data, name), audio(data, name, condition)), Counter())


def clip_counts(name, row, text_with):
    said, plain, text = row["text"], text_with([]), text_with(row["keywords"])
    found = scored(said, text, row["keywords"]) + scored(said, plain, row["keywords"], "plain_")
    found += scored(said, text_with(row["dictionary"]), row["dictionary"], "local_")
    if name == "phrases":
        is_ours = row["file_id"] == "named" or row["term"] not in plain
        found.update(
            {row["file_id"]: 1, f"{row['file_id']}_written": is_ours and row["term"] in text}
        )
    elif name == "neighbours":
        kind = row["file_id"] if row["file_id"] in ("number", "everyday") else "rare"
        before, after = (t.count(row["neighbour"]) for t in (plain, text_with(row["neighbours"])))
        found.update({kind: 1, f"{kind}_written": after > before})
    elif name == "names":
        swaps = lookalikes(row)["nearest"]
        wrong = text_with([swaps.get(term, term) for term in row["keywords"]])
        for term, other in swaps.items():
            kind = "right" if earmark.score(said, plain, [term]).tp else "misspelt"
            found.update({kind: 1, f"{kind}_overwritten": wrong.count(other) > plain.count(other)})
    return found


def scored(reference, text, terms, prefix=""):
    score = earmark.score(reference, text, terms)
    return Counter({prefix + name: getattr(score, name) for name in ("tp", "fp", "fn")})


def whole_calls(system, data):
    """`accented`, with each call's clips joined into one recording."""
    calls, found = defaultdict(list), Counter()
    for row, samples in zip(rows_of(data, "accented"), audio(data, "accented"), strict=True):
        calls[row["file_id"]].append((row, np.pad(samples, (0, SAMPLE_RATE // 2))))
    for rows, samples in (zip(*clips, strict=True) for clips in calls.values()):
        terms = rows[0]["keywords"]
        text = system.transcribe(np.concatenate(samples), terms, sample_rate=SAMPLE_RATE).text
        found += scored(" ".join(row["text"] for row in rows), text, terms)
    return found


def held_out(name, condition="clean", context="global", strength=1.0):
    return Counter(HELD_OUT[f"{name} {condition} {context} {strength}"])


def f(counts, prefix=""):
    tp, fp, fn = (counts[prefix + name] for name in ("tp", "fp", "fn"))
    return f"{2 * tp / (2 * tp + fp + fn):.3f}" if tp else ""


def share(counts, kind, what):
    return f"{counts[f'{kind}_{what}']} of {counts[kind]}"


def table(*rows):
    lines = [rows[0], ["---"] * len(rows[0]), *rows[1:]]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)


def accuracy(data):
    tested = ("accented", "neighbours", "phrases")
    system = earmark.load()
    ours = {name: measured(system, data, name) for name in tested}
    joined = whole_calls(system, data)
    system = earmark.load(PAPERS)
    theirs = {name: measured(system, data, name) for name in tested}
    theirs |= {each: measured(system, data, "names", each) for each in ("clean", "clatter")}

    def found(label, own, other):
        errors = f"{own['fn']}; {own['fp']}"
        return (
            label,
            own["tp"] + own["fn"],
            f(own, "plain_"),
            f(own, "local_"),
            f(own),
            errors,
            f(other),
        )

    def harm(label, own, other, *keys):
        return label, share(own, *keys), share(other, *keys)

    none, nearest = Counter(), held_out("names", context="nearest")
    yield (
        "found",
        table(
            (
                "Set",
                "Mentions",
                "No list",
                "Local list",
                "Global list",
                "Its misses; false terms",
                f"`{PAPERS}`, global",
            ),
            found("`accented`, clip by clip", ours["accented"], theirs["accented"]),
            found("`accented`, each call as one recording", joined, none),
            found("`neighbours`", ours["neighbours"], theirs["neighbours"]),
            *(
                found(f"`names`{how} †", held_out("names", each), theirs.get(each, none))
                for each, how in CONDITIONS.items()
            ),
            *(found(f"`{name}` †", held_out(name), none) for name in ("books", "languages")),
        ),
    )
    yield (
        "harm",
        table(
            ("", "`parakeet`", f"`{PAPERS}`"),
            harm(
                "`names`: right names overwritten by a look-alike †",
                nearest,
                theirs["clean"],
                "right",
                "overwritten",
            ),
            harm(
                "The same in a room with clatter †",
                held_out("names", "clatter", "nearest"),
                theirs["clatter"],
                "right",
                "overwritten",
            ),
            harm(
                "`names`: misspelt names replaced by a look-alike †",
                nearest,
                theirs["clean"],
                "misspelt",
                "overwritten",
            ),
            *(
                harm(label, ours[name], theirs[name], kind, "written")
                for label, name, kind in (
                    ("`neighbours`: the neighbour written for a rare word", "neighbours", "rare"),
                    ("The same for a number", "neighbours", "number"),
                    ("The same for an everyday word", "neighbours", "everyday"),
                    ("`phrases`: everyday words made a name", "phrases", "everyday"),
                    ("`phrases`: names written where they were meant", "phrases", "named"),
                )
            ),
            ("`plain`: false terms †", held_out("plain")["fp"], ""),
            (
                "`languages`: clips made worse †",
                "{worse} of {clips}".format_map(held_out("languages")),
                "",
            ),
        ),
    )
    yield (
        "strength",
        table(
            ("`--strength`", "F, clean", "F, with clatter", "Right names overwritten, clean"),
            *(
                (
                    at,
                    *(f(held_out("names", each, strength=at)) for each in ("clean", "clatter")),
                    share(
                        held_out("names", context="nearest", strength=at), "right", "overwritten"
                    ),
                )
                for at in (0.7, 1.0, 1.5)
            ),
        ),
    )


def speed(data):
    own, long = data / "calls/3m.terms.txt", data / "terms-1782.txt"
    runs = {
        "`parakeet`, no list": ["parakeet"],
        "`parakeet`, the call's list": ["parakeet", own],
        "`parakeet`, with 1,782 more terms": ["parakeet", own, long],
        f"`{PAPERS}`, the call's list": [PAPERS, own],
    }
    rows = []
    for label, (system, *lists) in runs.items():
        command = [sys.executable, "-c", TIMED, system, data / "calls/3m.opus", *lists]
        times, memory = json.loads(subprocess.check_output(command))
        rows.append((label, f"{times:.1f}", f"{memory:.1f} GB"))
    yield "speed", table(("System", "Times real time", "Peak memory"), *rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", choices=("speed", "accuracy"))
    given = parser.parse_args()
    for measure in (speed, accuracy):
        for name, text in measure(given.data) if given.only in (None, measure.__name__) else ():
            old = re.compile(rf"(?<=<!-- table: {name} -->\n\n)(\|.*\n)+")
            page, count = old.subn(text + "\n", PAGE.read_text("utf-8"))
            assert count == 1, f"{PAGE} has no table named {name}"
            PAGE.write_text(page, "utf-8")
