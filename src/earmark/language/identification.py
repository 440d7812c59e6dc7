"""Finding the language of a text by how common its words are in each."""

import re
import unicodedata
from collections import Counter
from functools import cache
from statistics import fmean

from earmark.language import orthography
from earmark.language.codes import SCRIPTS
from earmark.language.english.language import ENGLISH
from earmark.language.english.numbers import UNITS
from earmark.language.european import UNKNOWN, European
from earmark.language.frequencies import COUNTED, zipf
from earmark.language.protocol import EVERYDAY_ZIPF, Language

_WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)*")
_MOST_WORDS = 400
# Mean Zipf values. Running text has about 5.3 in its own language, and under 3.5 in another.
_SURELY_ENGLISH, _LEAST_MEAN = 4.6, 3.0
# Summed over the words. A short text of names is no reason to leave English.
_ENGLISH_PRIOR = 4.0
_FEWEST_WORDS_TO_TELL, _FEWEST_WORDS_TO_RULE_OUT = 3, 8
_USUAL = {"LATIN": "en", "CYRILLIC": "ru", "GREEK": "el"}


def identify(text: str) -> str | None:
    """The language's code, or None if it is none that has a word list."""
    code, mean = _likeliest(_sample(text))
    return code if mean >= _LEAST_MEAN else None


def language_for(text: str, code: str | None = None) -> Language:
    """The language with this code, or else the one to assume for `text`."""
    if not code:
        words = _sample(text)
        code, mean = _likeliest(words)
        if mean < _LEAST_MEAN and len(words) >= _FEWEST_WORDS_TO_RULE_OUT:
            code = UNKNOWN
    return _language(code)


def load_word_lists() -> None:
    """Load now what the first text that is not plainly English would: 0.1 GB, in about a second."""
    for code in COUNTED:
        zipf("a", code, common_only=True)


def as_english_number(text: str, code: str | None) -> str | None:
    """The English number that a lone foreign word stands for: `Six.` for `Sechs.` or `Seks.`.

    One word is too little for a multilingual model to tell the language by. It hears English's
    short `i` as another language's `e`. If English was given, a homophone counts too: `Nein`.
    """
    if code not in (None, "en") or not (found := _WORD.search(text)):
        return None
    word = found[0]
    if text.rstrip(".,?!") != word or ENGLISH.zipf(word) >= EVERYDAY_ZIPF:
        return None
    heard = orthography.phones(word, "de")  # German spelling fits most of the words seen.
    for number in UNITS:
        sounds = ENGLISH.phones(number)
        if (code and heard == sounds) or ("ɪ" in sounds and heard == sounds.replace("ɪ", "ɛ")):
            return (number if word.islower() else number.title()) + text[len(word) :]
    return None


@cache
def _language(code: str) -> Language:
    return ENGLISH if code == "en" else European(code)


def _sample(text: str) -> list[str]:
    words: list[str] = _WORD.findall(text)
    return words[:: len(words) // _MOST_WORDS + 1]


def _likeliest(words: list[str]) -> tuple[str, float]:
    """A code, and the words' mean Zipf value in that language."""
    if not words:
        return "en", 0.0
    [(script, _)] = Counter(unicodedata.name(w[0], "?").split()[0] for w in words).most_common(1)
    if script not in _USUAL:
        return UNKNOWN, 0.0
    # A capital within a sentence mostly marks a name, which says little about the language.
    common = [words[0], *(word for word in words[1:] if word.islower())]
    prior = _ENGLISH_PRIOR / len(words) if len(common) < _FEWEST_WORDS_TO_TELL else 0
    words = common if len(common) > len(words) / 2 else words

    def mean(code: str) -> float:
        return fmean(zipf(word, code, common_only=True) for word in words)

    # Deciding here saves loading the other lists, which takes about a second.
    if script == "LATIN" and mean("en") >= _SURELY_ENGLISH:
        return "en", mean("en")
    codes = [_USUAL[script], *(code for code in COUNTED if SCRIPTS[code] == script)]
    best = max(codes, key=lambda code: mean(code) + (code == "en") * prior)
    return best, mean(best)
