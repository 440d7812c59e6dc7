"""OpenAI's `logprobs`, with a word for each token."""

import math
from collections.abc import Sequence

from earmark.transcript.timed_text import TextWord

# Confidences have four decimals, so one of 0 stands for less than this.
_LEAST_CONFIDENCE = 0.00005


def logprobs(row: Sequence[TextWord]) -> list[dict[str, object]] | None:
    """The tokens add up to the row's text. None if a word has no confidence."""
    entries: list[dict[str, object]] = []
    for word, space, _ in row:
        if word.confidence is None:
            return None
        token = space + word.text
        logprob = round(math.log(max(word.confidence, _LEAST_CONFIDENCE)), 4)
        entries.append(
            {"token": token, "logprob": logprob, "bytes": list(token.encode(errors="replace"))}
        )
    return entries
