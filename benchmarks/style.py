"""How near the readable style comes to published transcripts.

python -m benchmarks.style DATA [--saved DIR]

The calls are transcribed with their term lists, unless DIR holds NAME.json for them. The rules
were written while looking at the first half of each set.
"""

import argparse
import json
import re
from collections import Counter
from pathlib import Path

from rapidfuzz.distance import Levenshtein

import earmark
from earmark.transcript.style import STYLES, restyled


def words(text):
    """Case and punctuation aside. Signs and the marks inside a figure stay."""
    return re.findall(r"[$€£]?\w+(?:(?:'|(?<=\d)[.,:](?=\d))\w+)*%?", text.lower())


def figures(text):
    return Counter(word for word in words(text) if re.search(r"\d", word))


def clips(data):
    lines = (data / "scoring/earnings22.jsonl").read_text(encoding="utf-8").splitlines()
    rows = [json.loads(line) for line in lines]
    calls = sorted({row["file_id"] for row in rows})
    for name, half in ("first half", calls[::2]), ("second half", calls[1::2]), ("all", calls):
        for style in STYLES:
            same = total = 0
            for row in (row for row in rows if row["file_id"] in half):
                text = restyled(earmark.Transcript(row["hypothesis"]), style).text
                same += (figures(row["text"]) & figures(text)).total()
                total += figures(row["text"]).total()
            print(f"Figures as published, {name}, {style}: {same} of {total}, {same / total:.1%}")


def transcribed(audio, saved):
    if saved:
        return earmark.Transcript.read(saved / f"{audio.stem}.json")
    terms = earmark.Vocabulary.read(audio.with_suffix(".terms.txt"))
    return earmark.load().transcribe(audio, terms)


def calls(data, saved):
    totals = Counter()
    for audio in sorted((data / "calls").glob("*.opus")):
        transcript = transcribed(audio, saved)
        reference = words(audio.with_suffix(".txt").read_text(encoding="utf-8"))
        errors = {
            style: Levenshtein.distance(reference, words(restyled(transcript, style).text))
            for style in STYLES
        }
        report(audio.stem, errors, len(reference))
        totals.update(errors, words=len(reference))
    report("all", totals, totals["words"])


def report(name, errors, length):
    before, after = errors["verbatim"], errors["readable"]
    print(f"Word errors, {name}: {before} to {after} in {length}, {1 - after / before:.1%} fewer")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--saved", type=Path)
    arguments = parser.parse_args()
    clips(arguments.data)
    calls(arguments.data, arguments.saved)
