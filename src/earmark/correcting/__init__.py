"""Edit the spoken text in another tool's transcript file, and change nothing else."""

from earmark.correcting.draft import Draft

__all__ = ["Draft"]
