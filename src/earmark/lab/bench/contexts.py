"""The conditions of a run: what a system is told, and what it is scored on.

The first three are the paper's. Under `lookalike` the list is wrong for the clip: it is the global
one, with each term that is said exchanged for a near word that is not.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from earmark.errors import UsageError
from earmark.lab.bench.lookalikes import real_swaps
from earmark.language.identification import language_for

if TYPE_CHECKING:
    from earmark.lab.dataset import Clip

CONTEXTS = ("none", "local", "global", "lookalike")


def parse_contexts(given: str) -> list[str]:
    """From `none,global`."""
    contexts = list(dict.fromkeys(given.lower().replace(",", " ").split()))
    if not contexts or not set(contexts) <= set(CONTEXTS):
        raise UsageError(f"--context takes one or more of {','.join(CONTEXTS)}, not {given!r}")
    return contexts


def given_terms(clip: Clip, context: str) -> tuple[str, ...]:
    if context == "lookalike":
        said = set(map(str.casefold, clip.dictionary))
        others = (term for term in clip.keywords if term.casefold() not in said)
        return tuple(sorted({*others, *lookalikes(clip)}))
    return () if context == "none" else scored_terms(clip, context)


def scored_terms(clip: Clip, context: str) -> tuple[str, ...]:
    if context == "lookalike":
        return clip.dictionary + lookalikes(clip)
    return clip.keywords if context == "global" else clip.dictionary


def lookalikes(clip: Clip) -> tuple[str, ...]:
    """One for each term that is said, unless no real word is near it."""
    return tuple(real_swaps(clip.dictionary, clip.text, language_for(clip.text)).values())
