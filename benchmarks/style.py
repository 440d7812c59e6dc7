"""How near the readable style comes to published transcripts.

python -m benchmarks.style DATA [--only edited|clips|calls] [--saved DIR]

`edited` are calls that people typed twice, as spoken and edited for reading. `clips` is a
recogniser's stored text. `calls` are transcribed with their term lists, unless DIR holds NAME.json
for them.
"""

import argparse
import json
import re
from collections import Counter
from pathlib import Path

from rapidfuzz.distance import Indel, Levenshtein

import earmark
from earmark.transcript.style import STYLES, restyled

NEAR = 4  # A dropped word counts as a repeat if it still stands within this many words of the gap.


def words(text):
    """Case and punctuation aside. Signs and the marks inside a figure stay."""
    return re.findall(r"[$€£]?\w+(?:(?:'|(?<=\d)[.,:](?=\d))\w+)*%?", text.lower())


def figures(text):
    return Counter(word for word in words(text) if re.search(r"\d", word))


def lost(spoken, edited, ours):
    """The places of spoken words that the editor kept and we dropped, repeats aside."""
    same = [step for step in Indel.opcodes(spoken, edited) if step.tag == "equal"]
    kept = {at for step in same for at in range(step.src_start, step.src_end)}
    for step in Levenshtein.opcodes(spoken, ours):
        near = ours[max(0, step.dest_start - NEAR) : step.dest_start + NEAR]
        # Words that became a figure were not dropped.
        beside = ours[max(0, step.dest_start - 1) : step.dest_start + 1]
        if step.tag == "delete" and not any(re.search(r"\d", word) for word in beside):
            gap = range(step.src_start, step.src_end)
            yield from (at for at in gap if at in kept and spoken[at] not in near)


def against_editor(spoken, edited):
    ours = restyled(earmark.Transcript(spoken), "readable").text
    said, theirs, written = map(words, (spoken, edited, ours))
    return Counter(
        words=len(theirs),
        edits=Levenshtein.distance(said, theirs),
        left=Levenshtein.distance(written, theirs),
        lost=len(list(lost(said, theirs, written))),
        theirs=figures(edited).total(),
        ours=figures(ours).total(),
        alike=(figures(edited) & figures(ours)).total(),
    )


def edited_calls(data):
    rows = {}
    for path in sorted((data / "edited").glob("*.spoken.txt")):
        name = path.name.removesuffix(".spoken.txt")
        pair = path, path.with_name(f"{name}.edited.txt")
        rows[name] = against_editor(*(each.read_text(encoding="utf-8") for each in pair))
    for name, n in {**rows, "all": sum(rows.values(), Counter())}.items():
        print(
            f"Edited, {name}: {1 - n['left'] / n['edits']:.1%} of {n['edits']} word edits made; "
            f"{n['alike'] / n['theirs']:.1%} of their {n['theirs']} figures and "
            f"{n['alike'] / n['ours']:.1%} of our {n['ours']} alike; "
            f"{n['lost']} of their {n['words']} words dropped"
        )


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
    parser.add_argument("--only", choices=["edited", "clips", "calls"])
    parser.add_argument("--saved", type=Path)
    arguments = parser.parse_args()
    if arguments.only in (None, "edited"):
        edited_calls(arguments.data)
    if arguments.only in (None, "clips"):
        clips(arguments.data)
    if arguments.only in (None, "calls"):
        calls(arguments.data, arguments.saved)
