"""The paper's three conditions: what a system is told, and what it is scored on."""

from __future__ import annotations

from typing import TYPE_CHECKING

from earmark.errors import UsageError

if TYPE_CHECKING:
    from earmark.lab.dataset import Clip

CONTEXTS = ("none", "local", "global")


def parse_contexts(given: str) -> list[str]:
    """From `none,global`."""
    contexts = list(dict.fromkeys(given.lower().replace(",", " ").split()))
    if not contexts or not set(contexts) <= set(CONTEXTS):
        raise UsageError(f"--context takes one or more of {','.join(CONTEXTS)}, not {given!r}")
    return contexts


def given_terms(clip: Clip, context: str) -> tuple[str, ...]:
    return () if context == "none" else scored_terms(clip, context)


def scored_terms(clip: Clip, context: str) -> tuple[str, ...]:
    return clip.keywords if context == "global" else clip.dictionary
