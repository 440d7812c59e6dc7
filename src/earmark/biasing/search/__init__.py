"""Earmark's search: pick candidate terms, rescore them against the audio, and decide."""
