"""The named systems. Each is a subclass of `recognizer.Recognizer`."""

from earmark.systems.registry import SYSTEMS, download, load

__all__ = ["SYSTEMS", "download", "load"]
