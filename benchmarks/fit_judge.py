"""Fit the judge's weights, and score them on speakers that they were not fitted to.

    python -m benchmarks.fit_judge DATA [--system parakeet-dual --no-calls]

DATA holds `names.parquet`, `synthetic.parquet`, `plain.parquet`, `terms-1782.txt` and `calls/`.
The printed weights go in `earmark/decoding/judge.py`. Those already there decide which proposals
are seen, so a new fit can differ a little from them.
"""

import argparse
import copy
import io
import math
import re
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import chain
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
from rapidfuzz.distance import Levenshtein
from wordfreq import top_n_list

import earmark
from benchmarks.degrade import CHANNELS
from earmark.audio import SAMPLE_RATE, Recording
from earmark.decoding.biasing import Bias, Case, changes
from earmark.decoding.edits import edited_text
from earmark.decoding.findings import Finding, with_repeats
from earmark.decoding.judge import Evidence
from earmark.decoding.plain import Plain
from earmark.decoding.proposals import Proposal
from earmark.decoding.spans import Span
from earmark.lab.dataset import open_dataset
from earmark.systems.base import Request
from earmark.systems.parakeet import Encoding, Parakeet
from earmark.vocabulary.glossary import glossary_of
from earmark.vocabulary.sounds import blurred, is_word, phones, zipf
from earmark.vocabulary.spoken import letters

SETS = ("names", "synthetic", "plain", *CHANNELS)
FOLDS = 5
SLACK = 6.0  # Nats past today's allowance, so that the fit sees both sides of its line.
RIDGE = 0.3
# The degraded copies repeat the clean clips, and the long list repeats their true terms.
SET_WEIGHTS = {"telephone": 0.5, "noise": 0.5}
LIST_WEIGHTS = {"local": 0.0, "global": 1.0, "long": 0.5, "decoys": 0.6}
MISPLACED_WEIGHT = 0.3  # Such a case loses to its rival anyway.
DECOY_ZIPF = 3.6
# The sets hold almost no plurals of terms, so this weight is set: one mention in twenty is one.
INFLECTED = -8.0


@dataclass
class Clip:
    set: str
    speaker: str
    reference: str
    encoding: Encoding
    lists: dict[str, list[str]]


@dataclass
class Trial:
    """One clip under one list."""

    set: str
    context: str
    fold: int
    reference: str
    terms: list[str]
    text: str
    runs: list[Span]
    said: list[Finding]
    cases: list[Case]
    labels: list[bool | None]


def distractors(data: Path) -> list[str]:
    return [term.text for term in earmark.Vocabulary.read(data / "terms-1782.txt")]


@cache
def rare_words_by_sound() -> dict[str, list[str]]:
    found = defaultdict(list)
    for word in top_n_list("en", 100_000):
        if word.isalpha() and len(word) > 2 and zipf(word) < DECOY_ZIPF and is_word(word):
            found[blurred(phones(word))].append(word.capitalize())
    return found


def decoys(text: str) -> list[str]:
    """For each everyday word, a name that sounds almost the same: `Citi` for `city`."""
    words = [word for word in re.findall(r"\b[a-z]{3,}\b", text) if zipf(word) > DECOY_ZIPF]
    alike = (rare_words_by_sound().get(blurred(phones(word)), []) for word in words)
    return [name for names in alike for name in names[:1] if name.lower() not in text.lower()]


def clips(system: Parakeet, data: Path, name: str) -> Iterator[Clip]:
    channel = CHANNELS.get(name)
    path = data / f"{'names' if channel else name}.parquet"
    dataset, table, others = open_dataset(path), pq.read_table(path), distractors(data)
    whole = copy.copy(system)
    whole.window_seconds = 32  # Every clip is then one window, with one reference.
    for number, (clip, samples) in enumerate(dataset.audio(dataset.clips)):
        lists = {"global": list(clip.keywords)}
        if channel:
            samples = Recording(io.BytesIO(channel(samples, number))).read()
        elif name == "plain":
            lists["decoys"] = decoys(clip.text)
        else:
            lists["local"] = list(clip.dictionary)
        if not channel and number % 2:
            lists["long"] = [*clip.keywords, *others]
        speaker = table["speaker"][number] if "speaker" in table.column_names else clip.call
        [(_, encoding)] = whole.encode(samples, sample_rate=SAMPLE_RATE).windows
        yield Clip(name, str(speaker), clip.text, encoding, lists)


def calls(system: Parakeet, data: Path) -> Iterator[Clip]:
    others = distractors(data)
    for path in sorted(data.glob("calls/*.opus")):
        terms = [term.text for term in earmark.Vocabulary.read(path.with_suffix(".terms.txt"))]
        encodings = [encoding for _, encoding in system.encode(path).windows]
        heard = [system.tdt.pieces.text(encoding.path.tokens).split() for encoding in encodings]
        references = shared_out(path.with_suffix(".txt").read_text("utf-8").split(), heard)
        for reference, encoding in zip(references, encodings, strict=True):
            lists = {"global": terms, "long": [*terms, *others]}
            yield Clip("calls", path.stem, reference, encoding, lists)


def shared_out(reference: list[str], windows: list[list[str]]) -> Iterator[str]:
    """The part of a call's transcript that lines up with each window's words."""
    heard = [letters(word) for window in windows for word in window]
    places = [
        min(block.dest_start + step, block.dest_end)
        for block in Levenshtein.opcodes(heard, [letters(word) for word in reference])
        for step in range(block.src_end - block.src_start)
    ] + [len(reference)]
    done = 0
    for window in windows:
        yield " ".join(reference[max(0, places[done] - 3) : places[done + len(window)] + 3])
        done += len(window)


def trials(system: Parakeet, clip: Clip) -> Iterator[Trial]:
    plain = Plain(clip.encoding.path, system.tdt.pieces)
    fold = zlib.crc32(clip.speaker.encode()) % FOLDS
    for name, terms in clip.lists.items():
        request = Request.of(terms)
        bias = Bias(system.tdt, glossary_of(request.vocabulary))
        runs = bias.spans(plain.text)
        said = bias.said(plain, runs)
        cases = bias.cases(plain, runs, said, system.witness(clip.encoding, request), SLACK)
        truth = labels(clip.reference, plain.text, cases)
        yield Trial(
            clip.set, name, fold, clip.reference, terms, plain.text, runs, said, cases, truth
        )


def labels(reference: str, text: str, cases: list[Case]) -> list[bool | None]:
    """True if a case gains a hit, or None if another placing of its term does that better."""
    reference = re.sub(r"'s\b", "", reference)
    hits = {}
    for case in cases:
        edits = case.finding(text).edits
        terms = [edit.text for edit in edits]
        before, after = (
            earmark.score(reference, re.sub(r"'s\b", "", each), terms)
            for each in (text, edited_text(text, edits))
        )
        if after.tp > before.tp and after.fp <= before.fp:
            hits[case.proposal] = after.errors

    def label(proposal: Proposal) -> bool | None:
        beaten = any(
            errors < hits.get(proposal, math.inf)
            for other, errors in hits.items()
            if other.entries == proposal.entries and other.span.overlaps(proposal.span)
        )
        return None if beaten else proposal in hits

    return [label(case.proposal) for case in cases]


def fit(found: list[Trial]) -> Evidence:
    """Logistic regression by Newton's method, scaled so that a nat of deficit weighs -1."""
    rows = [(t, c, label) for t in found for c, label in zip(t.cases, t.labels, strict=True)]
    rows = [row for row in rows if not row[1].evidence.inflected]
    x = np.array([[*case.evidence, max(case.heard.deficit, 0)] for _, case, _ in rows])
    y = np.array([bool(label) for _, _, label in rows])
    weight = np.array([SET_WEIGHTS.get(t.set, 1) * LIST_WEIGHTS[t.context] for t, _, _ in rows])
    weight *= [MISPLACED_WEIGHT if label is None else 1 for _, _, label in rows]
    ridge = np.diag(RIDGE * x.var(axis=0) + 1e-6)
    slopes = np.zeros(x.shape[1])
    for _ in range(30):
        p = 1 / (1 + np.exp(-np.clip(x @ slopes, -30, 30)))
        curvature = (x.T * (weight * p * (1 - p))) @ x + ridge
        slopes -= np.linalg.solve(curvature, x.T @ (weight * (p - y)) + ridge @ slopes)
    return Evidence(*(slopes[:-1] / -slopes[-1]).round(1).tolist())._replace(inflected=INFLECTED)


def written(system: Parakeet, trial: Trial, weights: Evidence) -> str:
    bias = Bias(system.tdt, glossary_of(earmark.Vocabulary()))
    found = bias.decide(trial.text, trial.said, trial.cases, weights)
    findings = with_repeats(trial.text, trial.runs, found)
    return edited_text(trial.text, changes(trial.text, findings))


def cross_validate(system: Parakeet, found: list[Trial]) -> None:
    """The calls only train: their edited transcripts are too loose to score a window against."""
    weights = [fit([trial for trial in found if trial.fold != fold]) for fold in range(FOLDS)]
    totals = defaultdict(earmark.Score)
    for trial in found:
        if trial.context != "long" and trial.set != "calls":
            text = written(system, trial, weights[trial.fold])
            totals[trial.set, trial.context] += earmark.score(trial.reference, text, trial.terms)
    for (name, terms), total in totals.items():
        print(
            f"{name:<10} {terms:<7} F {total.f or 0:.3f}  "
            f"TP {total.tp:3}  FP {total.fp:2}  FN {total.fn:2}  WER {total.wer:.2%}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--system", default="parakeet", choices=["parakeet", "parakeet-dual"])
    parser.add_argument("--no-calls", action="store_true", help="fit to the clips alone")
    arguments = parser.parse_args()
    system = earmark.load(arguments.system)
    sets = [clips(system, arguments.data, name) for name in SETS]
    if not arguments.no_calls:
        sets.append(calls(system, arguments.data))
    found = [trial for clip in chain(*sets) for trial in trials(system, clip)]
    cross_validate(system, found)
    print(fit(found))


if __name__ == "__main__":
    main()
