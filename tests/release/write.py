"""Has the release write the stored examples, and records its interface.

    RELEASE/.venv/bin/python -m tests.release.write

Run it from this repository's root, with the Python of an environment that holds the release
(commit 499d251) and its `dev` extra. It refuses to replace what is already there.
"""

import json
import shutil
from importlib.metadata import version
from pathlib import Path

import av
import numpy as np
import openpyxl

import earmark
from tests.release import interface, opening
from tests.release.using import EXAMPLES, HERE, RELEASE, STORED, VERSION, run, serving

# The sample, cut at its pauses, since it takes four calls to get a `dev` split. The tag in the
# last text gets its clip flagged.
CALLS = {
    "welcome": (0.0, 3.2, "Good morning, and welcome to the Kessaryn earnings call."),
    "launch": (3.2, 7.05, "This quarter we launched Zyntara, our new billing platform,"),
    "purchase": (7.05, 9.85, "and completed the purchase of Dravonyx Labs."),
    "demand": (9.85, 12.35, "Demand for Quorvia remains <inaudible> strong."),
}
EDITS = {
    "launch": {
        "verdict": "accepted",
        "text": "This quarter we launched Zyntara, our new Billing platform…",
        "add": ["Billing"],
    },
    "welcome": {
        "verdict": "open",
        "text": "Good morning. Welcome to the Kessaryn earnings call.",
        "remove": ["Kessaryn earnings"],
    },
    "purchase": {"verdict": "rejected", "text": "and completed the purchase"},
}
TABLE = [
    ["term", "sounds_like", "weight"],
    ["Quorvia", "corvia; kwor-vee-a", None],
    ["Zyntara", None, 2],
    ["Kessaryn, Inc.", None, 0],
    ["Nestlé", None, 0.5],
]


def write_recordings(calls):
    calls.mkdir(parents=True)
    with av.open(EXAMPLES / "sample.opus") as file:
        samples = np.concatenate([frame.to_ndarray() for frame in file.decode(audio=0)], axis=1)
    for name, (start, end, text) in CALLS.items():
        part = samples[:, round(start * 48_000) : round(end * 48_000)]
        frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(part), "fltp", "mono")
        frame.sample_rate = 48_000
        with av.open(calls / f"{name}.opus", "w") as file:
            stream = file.add_stream("libopus", 48_000, layout="mono", bit_rate=24_000)
            file.mux([*stream.encode(frame), *stream.encode()])
        (calls / f"{name}.txt").write_text(f"{text}\n")
        terms = (EXAMPLES / "sample.terms.txt").read_text()
        (calls / f"{name}.terms.txt").write_text(f"{terms}Kessaryn earnings\n")
    opening.date_recordings(STORED)


def write_lists(lists):
    lists.mkdir()
    terms = (EXAMPLES / "sample.terms.txt").read_text()
    (lists / "terms.txt").write_text(f"{terms}- Nguyen | win | noo-yen\nC#\nR&D;\n???\n", "utf-8")
    objects = ["Exane", {"term": "Quorvia", "sounds_like": ["corvia"], "weight": 2}]
    (lists / "terms.json").write_text(json.dumps(objects) + "\n")
    for name, separator, encoding in ("terms.csv", ",", "cp1252"), ("terms.tsv", "\t", "utf-16"):
        lines = (separator.join(f'"{"" if c is None else c}"' for c in row) for row in TABLE)
        (lists / name).write_bytes("\r\n".join(lines).encode(encoding))
    book = openpyxl.Workbook()
    for row in TABLE:
        book.active.append(row)
    book.save(lists / "terms.xlsx")
    found = run(STORED, "terms " + " ".join(f"recordings/calls/{name}.txt" for name in CALLS))
    (lists / "found.txt").write_text(found.stdout, "utf-8")
    return {path.name: opening.term_list(path) for path in sorted(lists.iterdir())}


def write_transcripts():
    # Quorvia is left off the list, so that `correct` has a name to mend.
    options = "--term Kessaryn --term Zyntara --term 北京 --format json"
    shutil.copy(EXAMPLES / "sample.opus", STORED)
    transcript = run(STORED, f"transcribe sample.opus {options}").stdout
    (STORED / "sample.opus").unlink()
    (STORED / "transcript.json").write_text(transcript, "utf-8")
    # With its first choice of name taken, only a receipt ties demand.opus to its transcript.
    (STORED / "transcripts/calls").mkdir(parents=True)
    (STORED / "transcripts/calls/demand.txt").write_text("Notes that Earmark did not write.\n")
    run(STORED, opening.TRANSCRIBE_FOLDER)


def write_dataset():
    run(STORED, "build recordings/calls --out dataset")
    with serving(STORED, "review dataset") as client:
        clips = opening.reviewed_clips(client)
        for call, edit in EDITS.items():
            client.put(f"/clips/{clips[f'{call}_chunk0']['key']}", json=edit).raise_for_status()
        return opening.reviewed_clips(client)


def write_bench_and_settings():
    systems = "--system parakeet --system own_system:Echo --set own_system:Echo:fails_on=Billing"
    run(STORED, f"bench dataset --out bench {systems}", status=1)
    pinned = "--set bonus=4 --set beam=6 --set greedy_bonus=1"
    run(STORED, f"tune dataset --system ctc-ws {pinned} --grid bonus=3,4 --out settings.json")


def describe_interface():
    return {
        "commands": {name: interface.command(name) for name in interface.commands()},
        "command_lines": {
            line: interface.command_line(STORED, line) for line in interface.COMMAND_LINES
        },
        "routes": interface.routes(STORED),
    }


def save(name, record):
    (RELEASE / name).write_text(json.dumps(record, ensure_ascii=False, indent=1) + "\n", "utf-8")


def main():
    if version("earmark") != VERSION or HERE.parents[1] / "src" in Path(earmark.__file__).parents:
        raise SystemExit(f"this must run on the release {VERSION}, not on {earmark.__file__}")
    STORED.mkdir(parents=True)
    shutil.copy(HERE / "own_system.py", STORED)
    write_recordings(STORED / "recordings/calls")
    lists = write_lists(STORED / "lists")
    write_transcripts()
    clips = write_dataset()
    write_bench_and_settings()
    save("opened.json", {"lists": lists, "clips": clips})
    save("interface.json", describe_interface())
    (STORED / "own_system.py").unlink()
    shutil.rmtree(STORED / "__pycache__", ignore_errors=True)


if __name__ == "__main__":
    main()
