"""How many speakers get their names from the talk, and how many of those names are right.

python -m benchmarks.introductions DATA [--part development|held-back] [--errors]

The calls are those of DATA/introductions, with no term list. Every third is held back: the rules
were written while reading the others.

A name is right if each word of the shorter of it and the label matches a word of the other, titles
aside. Two words match if 75% of their letters do, since some labels are misspelt, if one is the
other's initial, or if they are forms of one given name (Mike, Michael). So a given name alone is
right, and is counted as partial where the label has more. A name for a speaker whose label is a
number or a role cannot be judged.

Operators are counted apart. They are the speakers whose label is no full name, and who say how to
ask a question. `Operator` for anyone else, or another name for them, counts as a wrong name.
"""

import argparse
import json
import re
from collections import Counter
from pathlib import Path

from rapidfuzz.fuzz import ratio

from earmark.language.english.given_names import formal
from earmark.transcript.introductions import introductions
from earmark.transcript.records import Segment, TranscriptRecord

PARTS = ("development", "held-back")
OPERATOR_TALK = re.compile(
    r"(?i)press star|keypad|your operator|line is (now )?open|question comes"
)


def read(path):
    turns = [line.partition(": ") for line in path.read_text(encoding="utf-8").splitlines() if line]
    segments = [Segment(text, at, at + 1, label) for at, (label, _, text) in enumerate(turns)]
    return TranscriptRecord(" ".join(each.text for each in segments), segments=segments)


def words(name):
    found = re.findall(r"[\w'-]+", name.lower())
    return [word for word in found if word not in ("mr", "ms", "mrs", "dr", "miss")]


def is_same(one, other):
    return (
        ratio(one, other) >= 75
        or one == other[0]
        or other == one[0]
        or formal(one) == formal(other)
    )


def matches(name, label):
    short, long = sorted((words(name), words(label)), key=len)
    return all(any(is_same(word, other) for other in long) for word in short)


def outcomes(path):
    """For each speaker: the outcome, the label, and what was found."""
    transcript = read(path)
    truth = json.loads(path.with_suffix(".names.json").read_text(encoding="utf-8"))
    found = {each.label: each for each in introductions(transcript)}
    for speaker in transcript.speakers:
        label, given = truth.get(speaker, speaker), found.get(speaker)
        is_nameless = bool(re.fullmatch(r"(?i)speaker \d+|.*(host|moderator|unknown).*", label))
        talk = " ".join(each.text for each in transcript.segments if each.speaker == speaker)
        is_operator = "operator" in label.lower() or (
            (is_nameless or len(words(label)) == 1) and OPERATOR_TALK.search(talk)
        )
        if given and given.name == "Operator":
            outcome = "operator" if is_operator else "wrong" if not is_nameless else "false"
        elif is_operator:
            outcome = "operator missed" if not given else "false"
        elif is_nameless:
            outcome = "unjudged" if given else "nameless"
        elif not given:
            outcome = "missed"
        elif matches(given.name, label):
            outcome = "right" if len(words(given.name)) >= min(2, len(words(label))) else "partial"
        else:
            outcome = "wrong"
        yield outcome, f"{path.stem} {speaker} ({label})", given


def calls(data, part):
    paths = sorted((data / "introductions").glob("*.txt"))
    return [path for at, path in enumerate(paths) if PARTS[at % 3 == 2] == part]


def shares(counts):
    """The share of people who get their name, and the share of people's names that are right."""
    right = counts["right"] + counts["partial"]
    people = right + counts["wrong"] + counts["missed"]
    return right / people, right / (right + counts["wrong"] + counts["false"])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--part", choices=PARTS)
    parser.add_argument("--errors", action="store_true", help="show each speaker not fully named")
    arguments = parser.parse_args()
    for part in [arguments.part] if arguments.part else PARTS:
        counts = Counter()
        for path in calls(arguments.data, part):
            for outcome, speaker, given in outcomes(path):
                counts[outcome] += 1
                if arguments.errors and outcome not in ("right", "operator", "nameless"):
                    print(outcome, speaker, f"{given.name}: {given.evidence}" if given else "")
        named, right = shares(counts)
        print(f"{part}: {named:.1%} of people named, {right:.1%} of names right; {dict(counts)}")


if __name__ == "__main__":
    main()
