"""Numbers as words in languages other than English, from Unicode's CLDR spelling rules."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from earmark.language.codes import SCRIPTS

_SCALES = [times * 10**power for power in (3, 6, 9) for times in (1, 2, 5, 21)]
# Between them, these hold every word that a number is made of.
_SAMPLES = [*range(102), *range(200, 1000, 100), *_SCALES]
_SHORTEST_COMPOUND, _LONGEST_COMPOUND = 7, 100  # In letters. The Hungarian `százegy` is 101.
_JOINT = "\N{SOFT HYPHEN}"  # CLDR puts it between the parts of a compound.
_ROMANIAN = str.maketrans("şţ", "șț")  # CLDR has cedillas where Romanian writes commas.
_WORD = re.compile(r"[^\W\d_]+")


class NumberWords(NamedTuple):
    words: frozenset[str]
    """In lower case, in every gender and case that CLDR has. Links such as `und` are among them."""
    neighbours: frozenset[tuple[str, ...]]
    """Pairs of words within one figure: `vingt et`, `minus drei`, `drei komma`."""

    def spells(self, word: str) -> bool:
        """Whether it is one of the words, or several run together: `dreihundertzwölf`."""
        if not _SHORTEST_COMPOUND <= len(word) <= _LONGEST_COMPOUND:
            return word in self.words
        ends = [0]
        for stop in range(1, len(word) + 1):
            if any(stop - start > 2 and word[start:stop] in self.words for start in ends):
                ends.append(stop)
        return ends[-1] == len(word)


@cache
def number_words(code: str) -> NumberWords:
    if code not in SCRIPTS:
        return NumberWords(frozenset(), frozenset())
    whole = " ".join(_spellings(code, _SAMPLES, ("cardinal", "ordinal", "numbering")))
    decimals = [f"-{number}.{number % 9 + 1}" for number in range(101)]
    signed = (text.replace(_JOINT, "") for text in _spellings(code, decimals, ["numbering"]))
    return NumberWords(
        frozenset(_WORD.findall(f"{whole} {whole.replace(_JOINT, '')}")),
        frozenset(pair for text in signed for pair in pairwise(_WORD.findall(text))),
    )


def _spellings(code: str, numbers: Iterable[int | str], kinds: Iterable[str]) -> Iterator[str]:
    from unicode_rbnf import FormatOptions, RbnfEngine  # Only needed outside English.

    engine = RbnfEngine.for_language(code)
    prefixes = tuple(f"spellout-{kind}" for kind in kinds)
    names = [
        n for n, rules in engine.rulesets.items() if n.startswith(prefixes) and not rules.is_private
    ]
    for number in numbers:
        result = engine.format_number(
            number, ruleset_names=names, options=FormatOptions.PRESERVE_SOFT_HYPENS
        )
        yield from (text.lower().translate(_ROMANIAN) for text in result.text_by_ruleset.values())
