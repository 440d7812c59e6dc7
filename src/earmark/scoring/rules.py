"""Every way in which the paper's definition and OpenBench's code count differently."""

from dataclasses import dataclass, replace
from functools import cache
from typing import Literal, get_args

import earmark.scoring.normalize as normalize
from earmark.errors import UsageError

RuleName = Literal["paper", "openbench"]
Normalizer = Literal["whisper", "none"]


@dataclass(frozen=True)
class Rules:
    wer_words: normalize.Splitter
    text_words: normalize.Splitter
    """Splits the reference and the hypothesis when finding terms."""
    term_words: normalize.Splitter
    fewest_edits: bool
    """If true, spelling only breaks ties between alignments. If false, it can cost an edit."""
    gaps_break_phrases: bool
    """Whether a word added or dropped inside a phrase makes it wrong."""
    swaps_are_false_alarms: bool
    """Whether a one-word term written in place of another is a false alarm as well as a miss."""


_RULES = {
    "paper": Rules(
        wer_words=normalize.whisper_english_tidied,
        text_words=normalize.fold,
        term_words=normalize.fold,
        fewest_edits=True,
        gaps_break_phrases=True,
        swaps_are_false_alarms=True,
    ),
    "openbench": Rules(
        wer_words=normalize.whisper_english,
        text_words=normalize.whisper_basic,
        term_words=normalize.whisper_basic_untrimmed,
        fewest_edits=False,
        gaps_break_phrases=False,
        swaps_are_false_alarms=False,
    ),
}


@cache
def rules_named(rules: str, normalizer: str) -> Rules:
    if rules not in _RULES:
        raise UsageError(f"rules must be {' or '.join(_RULES)}, not {rules!r}")
    if normalizer not in get_args(Normalizer):
        raise UsageError(f"normalizer must be whisper or none, not {normalizer!r}")
    if normalizer == "whisper":
        return _RULES[rules]
    split = normalize.verbatim
    return replace(_RULES[rules], wer_words=split, text_words=split, term_words=split)


def describe_scoring(rules: RuleName) -> dict[str, str]:
    """The versions to store beside results, since a new normaliser can change a WER."""
    from importlib.metadata import version

    return {"rules": rules, "normalizer": f"whisper-normalizer {version('whisper-normalizer')}"}
