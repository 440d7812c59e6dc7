"""What `correct` does for another model's drafts: Parakeet CTC's, made with no list.

python -m benchmarks.correcting DATASET
"""

import argparse

import earmark
from earmark.audio import SAMPLE_RATE
from earmark.lab.dataset import open_dataset


def main(name: str) -> None:
    dataset, other, recognizer = open_dataset(name), earmark.load("ctc-ws"), earmark.load()
    before, after, unsettled = earmark.Score(), earmark.Score(), 0
    for clip, samples in dataset.audio(dataset.clips):
        draft = other.transcribe(samples, sample_rate=SAMPLE_RATE).text
        once = recognizer.correct(samples, draft, clip.keywords, sample_rate=SAMPLE_RATE).text
        if once != draft:
            twice = recognizer.correct(samples, once, clip.keywords, sample_rate=SAMPLE_RATE).text
            unsettled += twice != once
        before += earmark.score(clip.text, draft, clip.keywords)
        after += earmark.score(clip.text, once, clip.keywords)
    for label, score in (("draft", before), ("corrected", after)):
        print(
            f"{label:<10} F {score.f or 0:.3f}  FP {score.fp}  FN {score.fn}  WER {score.wer:.2%}"
        )
    print(f"A second pass changes {unsettled} of {len(dataset.clips)} clips")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dataset")
    main(parser.parse_args().dataset)
