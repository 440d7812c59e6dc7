"""What int8 costs: word error rate with no list, against transformers in float32.

    python -m benchmarks.precision DATASET [--limit N]

Both sides decode each clip whole and greedily, so the recovery of dropped speech, which only
Earmark has, plays no part.
"""

import argparse
from collections import defaultdict

import earmark
from benchmarks.fp32 import load_fp32
from earmark.audio import SAMPLE_RATE
from earmark.decoding.transducer import greedy
from earmark.lab.dataset import open_dataset
from earmark.scoring import Score


def main(name: str, limit: int | None) -> None:
    dataset, fp32, model = open_dataset(name), load_fp32(), earmark.load().acoustic_model.tdt
    clips = (
        dataset.clips[:: max(1, len(dataset.clips) // limit)][:limit] if limit else dataset.clips
    )
    scores, seconds = defaultdict(list), 0.0
    for clip, samples in dataset.audio(clips):
        seconds += len(samples) / SAMPLE_RATE
        for side, text in (
            ("transformers fp32", fp32(samples)),
            ("int8", model.pieces.text(greedy(model, model.encode(samples)).tokens)),
        ):
            scores[side].append(earmark.score(clip.text, text))
    totals: dict[str, Score] = {side: sum(each) for side, each in scores.items()}
    print(f"{len(clips)} clips, {seconds / 60:.1f} minutes")
    for side, total in totals.items():
        points = 100 * (total.wer - totals["transformers fp32"].wer)
        print(
            f"{side:<20} WER {total.wer:.2%} ({total.errors} of {total.words:,} words) "
            f"{points:+.2f} points"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("dataset")
    parser.add_argument("--limit", type=int, help="this many clips, spread over the dataset")
    given = parser.parse_args()
    main(given.dataset, given.limit)
