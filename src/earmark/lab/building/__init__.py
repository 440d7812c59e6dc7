"""`earmark build`: the paper's pipeline from recordings and transcripts to a benchmark dataset."""

from earmark.lab.building.pipeline import Builder

__all__ = ["Builder"]
