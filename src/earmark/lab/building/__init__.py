"""The paper's pipeline, a stage a module: recordings and transcripts in, a benchmark out."""

from earmark.lab.building.pipeline import Builder

__all__ = ["Builder"]
