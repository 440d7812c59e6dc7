"""English speech with its stumbles taken out, for matching phrases.

It drops more than the readable style dares to, so its result is never shown.
"""

from collections.abc import Sequence
from dataclasses import replace

from earmark.language.english.function_words import DETERMINERS, PREPOSITIONS
from earmark.language.fillers import is_filler
from earmark.language.tokens import TextToken

# A comma after one of these is only a pause: `this is, uh, Ana`.
_LEADS_ON = DETERMINERS | (PREPOSITIONS - {"in", "on", "over"}) | {"is", "am", "i'm", "it's"}


def fluent(tokens: Sequence[TextToken]) -> list[TextToken]:
    """The tokens without fillers, cut-off words, words said twice and commas of hesitation."""
    kept: list[TextToken] = []
    for token in tokens:
        if not token.core or is_filler(token.core, "en") or token.core.endswith("-"):
            if kept and token.trail.strip(",") and not kept[-1].has_full_stop:
                kept[-1] = replace(kept[-1], trail=token.trail)
            continue
        hesitates = token.trail == "," and token.word in _LEADS_ON
        kept.append(replace(token, trail="") if hesitates else token)
        for length in 1, 2:
            once, again = kept[-2 * length : -length], kept[-length:]
            is_repeat = [each.word for each in once] == [each.word for each in again]
            if is_repeat and not any(each.has_full_stop for each in once):
                kept[-2 * length :] = [replace(again[0], lead=once[0].lead), *again[1:]]
    return kept
