"""How common words are, from the `wordfreq` package."""

from functools import cache, lru_cache
from threading import Lock

from earmark.language.codes import SCRIPTS
from earmark.language.text import letters

# Those of Parakeet's languages that wordfreq has counted, with its name for each.
COUNTED = {code: code for code in SCRIPTS if code not in ("et", "mt")} | {"hr": "sh"}
_GROUPING = Lock()


@lru_cache(200_000)
def zipf(word: str, code: str, common_only: bool = False) -> float:
    """With `common_only`, a word under 3 counts as 0, and a far smaller table is loaded."""
    from wordfreq import zipf_frequency  # Slow to import.

    return zipf_frequency(word, COUNTED[code], "small" if common_only else "best")


def words_by_length(code: str) -> dict[int, list[str]]:
    """The letters of every counted word, the commonest first."""
    with _GROUPING:  # Otherwise each thread would build the table again.
        return _grouped(code)


@cache
def _grouped(code: str) -> dict[int, list[str]]:
    from wordfreq import iter_wordlist

    found: dict[int, list[str]] = {}
    for word in iter_wordlist(COUNTED[code]) if code in COUNTED else ():
        if word.isalpha():
            spelling = word if word.isascii() else letters(word)
            found.setdefault(len(spelling), []).append(spelling)
    return found
