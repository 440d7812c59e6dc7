"""How well subtitles keep the trade's rules.

python -m benchmarks.subtitles TRANSCRIPT.json... [--show]

Judges the SubRip file of each transcript, in the verbatim and readable styles. The judge reads only
that file and the words' times, and shares no code or word list with what chose the breaks.
A line ends inside a phrase if it ends, with no punctuation, in a word that leads into the next,
or between two capitals, or inside a figure or date. Fillers at a line's end are looked past.
"""

import argparse
import re
from collections import Counter
from itertools import pairwise
from pathlib import Path

import earmark
from earmark.transcript.formats import render
from earmark.transcript.style import restyled

LEADING = set(
    """a an the this these those each every some any no another my your his her its our their
    about above across after against along among around as at before behind below between by
    despite during for from in including inside into like of on onto over per since than through
    throughout to toward towards under until upon versus via with within without
    and or but nor so because although though if unless while whether when where which who whose
    that what how am is are was were be been being have has had do does did will would shall should
    can could may might must not i we he she they very mr. mrs. ms. dr.""".split()
)
NUMBER = (
    r"[$€£]?\d[\d.,]*(st|nd|rd|th)?|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
    r"|\w+teen|(twen|thir|for|fif|six|seven|eigh|nine)ty(-\w+)?|hundred|thousand|[mb]illion|point"
)
UNIT = r"percent|per|basis|points?|dollars?|cents?|euros?|(year|month|week|day|hour)s?|times"
MONTH = r"(jan|febr)uary|march|april|may|june|july|august|(septem|octo|novem|decem)ber"
FIGURE = re.compile(rf"({NUMBER}|{MONTH}) ({NUMBER}|{UNIT}|{MONTH})\W*|\d\w*, (19|20)\d\d\W*")


def cues(subtitles):
    """Each cue's start and end in seconds, and its lines."""
    for block in subtitles.strip().split("\n\n"):
        _, times, *lines = block.split("\n")
        parts = re.findall(r"(\d+):(\d+):(\d+),(\d+)", times)
        yield (
            *(int(h) * 3600 + int(m) * 60 + int(s) + int(ms) / 1e3 for h, m, s, ms in parts),
            lines,
        )


def fault(line, following):
    """Why the line ends inside a phrase, or None."""
    words = re.sub(r"(?i)( u[hm],?)+$", "", line).split()
    last, first = words[-1], following.split()[0]
    if FIGURE.fullmatch(f"{last} {first}".lower()):
        return "figure"
    if last.lower() in LEADING or re.search(r"\w['’](s|re|ve|ll|d|m|t)$", last):
        return "leading word"
    is_name = last[0].isupper() and last[-1].isalnum() and first[0].isupper()
    return "name" if is_name and not re.match(r"I\b|Speaker", first) else None


def judged(transcript, show):
    found = list(cues(render(transcript, "srt")))
    lines = [line for *_, each in found for line in each]
    faults = [(fault(a, b), a, b) for a, b in pairwise(lines) if fault(a, b)]
    if show:
        print(*(f"  {why}: {a} | {b}" for why, a, b in faults), sep="\n")
    counts, shifts, done = Counter(), [], 0
    labels = "|".join(re.escape(f"{name}:") for name in transcript.speakers)
    for start, end, each in found:
        speed = len(" ".join(each)) / (end - start)
        counts.update(fast=speed > 20, hurried=speed > 25.001)
        counts.update(short=end - start < 5 / 6, long=end - start > 7.001)
        counts.update(orphans=sum(" " not in line and line[-1] not in ".?!" for line in each))
        shifts.append(abs(start - transcript.words[done].start))
        done += len(re.sub(labels, "", " ".join(each)).split())
    return (
        f"{len(faults)} of {len(lines)} lines ({len(faults) / len(lines):.1%}) end inside a phrase,"
        f" {counts['orphans']} are one word; of {len(found)} cues, {counts['fast']}"
        f" ({counts['fast'] / len(found):.1%}) are over 20 characters a second, {counts['hurried']}"
        f" over 25, {counts['short']} too short, {counts['long']} too long; starts are"
        f" {sum(shifts) / len(shifts):.2f} s from the speech on average, {max(shifts):.2f} at most"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("transcripts", type=Path, nargs="+")
    parser.add_argument("--show", action="store_true", help="print each line that is faulted")
    arguments = parser.parse_args()
    for path in arguments.transcripts:
        for style in ("verbatim", "readable"):
            styled = restyled(earmark.Transcript.read(path), style)
            print(f"{path.stem}, {style}: {judged(styled, arguments.show)}")
