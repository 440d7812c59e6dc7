"""Speech-to-text that gets your names right, and the benchmark that proves it."""

import os

# These libraries report on their use by default, and read the switch once, as they are imported.
# Every process that runs Earmark's code passes here first, Ray's workers included.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"  # Also read by hf-xet and transformers.

from earmark.errors import EarmarkError
from earmark.scoring import Score, score
from earmark.systems import Recognizer, load
from earmark.transcript import Transcript
from earmark.vocabulary import Term, Vocabulary

__all__ = [
    "EarmarkError",
    "Recognizer",
    "Score",
    "Term",
    "Transcript",
    "Vocabulary",
    "load",
    "score",
]
