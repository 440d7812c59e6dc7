"""Words given to the wrong speaker, the count of speakers, known voices, and the time it takes.

python -m benchmarks.speakers DATA [PART]...

The parts are conversations, panels, meetings, excerpts, mixtures, voices and time.
"""

import argparse
import io
import re
import time
from collections import Counter, defaultdict
from itertools import cycle
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
from rapidfuzz.distance import Levenshtein
from scipy.optimize import linear_sum_assignment

import earmark
from earmark.audio import SAMPLE_RATE, Recording
from earmark.lab.fitting.degrading import room, steady, telephone
from earmark.lab.fitting.speakers import trimmed
from earmark.recognition.options import Options


def by_time(turns, words):
    """Each word's speaker, or None unless exactly one speaks at its middle."""
    middles = [(word.start + word.end) / 2 for word in words]
    speaking = [{who for start, end, who in turns if start <= at <= end} for at in middles]
    return [each.pop() if len(each) == 1 else None for each in speaking]


def by_text(turns, words):
    """The speaker of the reference word that each word aligns with, or None for an insertion."""
    said = [(who, word) for who, text in turns for word in text.split()]
    reference, written = (
        [re.sub(r"\W", "", text.lower()) for text in texts]
        for texts in ([word for _, word in said], [word.text for word in words])
    )
    speakers = [None] * len(words)
    for tag, start, end, first, stop in Levenshtein.opcodes(reference, written):
        if tag in ("equal", "replace"):
            speakers[first:stop] = [who for who, _ in said[start:end]]
    return speakers


def reference_of(path, words):
    """Each word's true speaker, and how many speakers there are."""
    if path.with_suffix(".rttm").exists():
        rows = map(str.split, path.with_suffix(".rttm").read_text("utf-8").splitlines())
        turns = [(float(row[3]), float(row[3]) + float(row[4]), row[7]) for row in rows]
        return by_time(turns, words), len({who for _, _, who in turns})
    text = path.with_suffix(".txt").read_text("utf-8")
    parts = re.split(r"^(\w+):", text, flags=re.MULTILINE)[1:]
    return by_text(zip(parts[::2], parts[1::2], strict=True), words), len(set(parts[::2]))


def wrong_words(truth, words):
    """Under the best one-to-one pairing of labels with speakers, and how many are scored."""
    pairs = Counter((who, word.speaker) for who, word in zip(truth, words, strict=True) if who)
    speakers, labels = (set(side) for side in zip(*pairs, strict=True))
    table = np.array([[pairs[who, label] for label in labels] for who in speakers])
    return table.sum() - table[linear_sum_assignment(table, maximize=True)].sum(), table.sum()


def labelled(system, encoded, **options):
    return system.session(Options.of(None, **options)).run_encoded(encoded.sides[0]).words


def score(system, name, cases):
    """`cases` are a name, an encoding, and a function from words to what `reference_of` gives."""
    total = Counter()
    for case, encoded, reference in cases:
        words = labelled(system, encoded, speakers="auto")
        (truth, count), found = reference(words), len({word.speaker for word in words})
        wrong, scored = wrong_words(truth, words)
        given, _ = wrong_words(truth, labelled(system, encoded, speakers=count))
        total.update(wrong=wrong, given=given, scored=scored, right=int(found == count), cases=1)
        print(f"  {case}: {found} of {count} speakers, {wrong} of {scored} words wrong", flush=True)
    print(
        f"{name}: {total['wrong'] / total['scored']:.1%} of {total['scored']} words wrong, "
        f"{total['given'] / total['scored']:.1%} with the count given; "
        f"count right in {total['right']} of {total['cases']}"
    )


def recordings(system, folder):
    for path in sorted(folder.glob("*.opus")):
        yield path.stem, system.encode(path), lambda words, path=path: reference_of(path, words)


def excerpts(system, data):
    """The first half of each minute of the conversations, as a recording of its own."""
    for path in sorted((data / "conversations").glob("*.opus")):
        samples = Recording(path).read()
        words = system.transcribe(samples, sample_rate=SAMPLE_RATE).words
        said = zip(words, reference_of(path, words)[0], strict=True)
        spans = [(word.start, word.end, who) for word, who in said if who]
        for at in range(0, len(samples) // SAMPLE_RATE - 30, 60):
            turns = [(a - at, b - at, who) for a, b, who in spans if at <= a < at + 30]
            yield made(system, path.stem, samples[at * SAMPLE_RATE :][: 30 * SAMPLE_RATE], turns)


def made(system, name, samples, turns):
    """A case for `score`, from samples and who speaks when."""
    count = len({who for _, _, who in turns})
    encoded = system.encode(samples, sample_rate=SAMPLE_RATE)
    return name, encoded, lambda words: (by_time(turns, words), count)


def held_out_voices(data):
    """The clips of each speaker who has five or more, in two sets that the fit never reads."""
    for name in ("books", "names"):
        clips = defaultdict(list)
        for row in pq.read_table(
            data / f"{name}.parquet", columns=["audio", "speaker"]
        ).to_pylist():
            clips[row["speaker"]].append(row["audio"]["bytes"])
        yield name, {who: each for who, each in clips.items() if len(each) >= 5}


def mixture(clips, speakers, random, each=4):
    """Some clips of each speaker, never the last, in a random order; and the turns."""
    parts, turns, clock = [], [], 0.0
    chosen = [(who, clip) for who in speakers for clip in clips[who][:each]]
    for index in random.permutation(len(chosen)):
        who, clip = chosen[index]
        speech = trimmed(Recording(io.BytesIO(clip)).read())
        parts.append(
            np.pad(speech / speech.std() * 0.05, int(random.uniform(0.1, 0.4) * SAMPLE_RATE))
        )
        turns.append((clock, clock := clock + len(parts[-1]) / SAMPLE_RATE, who))
    return np.concatenate(parts), turns


def mixtures(system, data):
    """Each voice with the none to three that are most like it, in one room or on one line."""
    random = np.random.default_rng(0)
    lines = cycle([lambda clean: clean, lambda clean: room(clean, steady, random), telephone])
    for name, clips in held_out_voices(data):
        prints = {who: voice_of(system, each[-1]) for who, each in clips.items()}
        for who, count in zip(clips, cycle((1, 2, 3, 4))):
            nearest = sorted(clips, key=lambda other: np.square(prints[other] - prints[who]).sum())
            samples, turns = mixture(clips, nearest[:count], random, max(2, 4 // count))
            yield made(system, name, next(lines)(samples), turns)


def voice_of(system, clip):
    _, encoding = system.encode(io.BytesIO(clip)).sides[0][0]
    return encoding.probed["voices"].mean(axis=0)


def voices(system, data):
    """Of four speakers two have a sample, and so do two people who are not there."""
    random, total = np.random.default_rng(0), Counter()
    for _, clips in held_out_voices(data):
        for _ in range(3):
            people = random.choice(list(clips), 6, replace=False).tolist()
            samples, turns = mixture(clips, people[:4], random)
            known = {who: io.BytesIO(clips[who][-1]) for who in people[2:]}
            words = system.transcribe(samples, sample_rate=SAMPLE_RATE, voices=known).words
            truth = by_time(turns, words)
            for who in people[:4]:
                labels = Counter(w.speaker for w, t in zip(words, truth, strict=True) if t == who)
                [(label, _)] = labels.most_common(1)
                given = "own name" if label == who else "wrong name" if label in known else "number"
                total["known" if who in known else "stranger", given] += 1
    print("voices:", ", ".join(f"{who}, {given}: {n}" for (who, given), n in sorted(total.items())))


def timing(system, data):
    """Processor time, which other work on the machine disturbs least."""
    seconds = Counter()
    for speakers in (None, "auto", "auto", None):
        start = time.process_time()
        system.transcribe(data / "panels/one.opus", speakers=speakers)
        seconds[speakers] += time.process_time() - start
    print(f"time: {seconds['auto'] / seconds[None]:.2f} times that without speakers")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    every = ["conversations", "panels", "meetings", "excerpts", "mixtures", "voices", "time"]
    parser.add_argument("parts", nargs="*", default=every)
    parser.add_argument("--threads", type=int)
    arguments = parser.parse_args()
    system, data = earmark.load(threads=arguments.threads), arguments.data
    for part in arguments.parts:
        if part == "voices":
            voices(system, data)
        elif part == "time":
            timing(system, data)
        elif part == "excerpts":
            score(system, part, excerpts(system, data))
        elif part == "mixtures":
            score(system, part, mixtures(system, data))
        else:
            score(system, part, recordings(system, data / part))


if __name__ == "__main__":
    main()
