"""Comparing pronunciations, which are strings of one character a phone."""

import re
from functools import lru_cache

from rapidfuzz.distance import Levenshtein

PHONES = "pbtdkɡfvθðszʃʒCJhmnŋlɹjwəɪiIɛeɑæWouʊY"
_NEAR = "pb td kɡ fv θð sz ʃʒ CJ nŋ ɪijI ɛe əɑæW ouʊwY".split()
_VOWELS = "əɪijIɛeɑæWouʊwY"
_SYLLABIC = _VOWELS.replace("j", "").replace("w", "")
_VOWEL = re.compile(f"[{_VOWELS}]")
_BROAD = f"pbtdkɡ fvθðh szʃʒCJ mnŋ lɹ {_VOWELS}".split()
_UNSAID_R = re.compile(f"ɹ(?![{_VOWELS}])")  # Many accents say it only before a vowel.
_TO_NEAR, _TO_BROAD = (
    {ord(phone): group[0] for group in groups for phone in group} for groups in (_NEAR, _BROAD)
)


def blurred(sounds: str) -> str:
    """Phones that are easily taken for each other, such as `f` and `v`, made the same."""
    return _UNSAID_R.sub("", sounds).translate(_TO_NEAR)


def distance(one: str, other: str) -> float:
    """Edits between two strings of phones. A swap for a near phone costs a third of one."""
    return sum(map(Levenshtein.distance, _at_three_levels(one), _at_three_levels(other))) / 3


def consonants(sounds: str) -> str:
    return _VOWEL.sub("", _UNSAID_R.sub("", sounds))


def syllables(sounds: str) -> int:
    return len(re.findall(f"[{_SYLLABIC}]", sounds))


@lru_cache(100_000)
def indexes(sounds: str) -> tuple[int, ...]:
    """Each phone's place in `PHONES`. What is no phone, such as a digit, is left out."""
    return tuple(PHONES.index(phone) for phone in sounds if phone in PHONES)


@lru_cache(100_000)
def _at_three_levels(sounds: str) -> tuple[str, str, str]:
    near = blurred(sounds)
    return sounds, near, near.translate(_TO_BROAD)
