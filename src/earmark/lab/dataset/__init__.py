"""The benchmark's format: clips, each with its words and its two lists of terms."""

from earmark.lab.dataset.clips import Clip
from earmark.lab.dataset.reader import Dataset, open_dataset

__all__ = ["Clip", "Dataset", "open_dataset"]
