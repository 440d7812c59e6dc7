"""Another tool's transcript: its spoken text out, edits back in, and nothing else changed."""

from earmark.correcting.draft import Draft

__all__ = ["Draft"]
