"""Writing slurred words in full: `gonna` is `going to`."""

from collections.abc import Sequence
from dataclasses import replace

from earmark.language.english.function_words import DETERMINERS
from earmark.language.tokens import TextToken, opens_sentence, word_after, word_before

_IN_FULL = {
    "gonna": "going to",
    "wanna": "want to",
    "gotta": "got to",
    "kinda": "kind of",
    "sorta": "sort of",
}


def in_full(tokens: Sequence[TextToken]) -> list[TextToken]:
    return [_in_full(tokens, at) for at in range(len(tokens))]


def _in_full(tokens: Sequence[TextToken], index: int) -> TextToken:
    token = tokens[index]
    if token.word not in _IN_FULL or token.is_fixed or (token.lead and token.trail):
        return token
    following = tokens[index + 1].core if word_after(tokens, index) else ""
    is_title = not token.core.islower() and (
        not opens_sentence(tokens, index) or following[:1].isupper()
    )
    if is_title or word_before(tokens, index) in DETERMINERS | {"word"}:
        return token
    return replace(token, core=token.core[0] + _IN_FULL[token.word][1:])
