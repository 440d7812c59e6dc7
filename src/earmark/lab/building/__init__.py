"""The paper's pipeline: recordings and transcripts in, a benchmark out."""

from earmark.lab.building.pipeline import Builder

__all__ = ["Builder"]
