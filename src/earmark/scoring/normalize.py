"""Ways to turn text into the words that are compared."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache, lru_cache

from earmark.language.marks import without_surplus_marks
from earmark.language.markup import TAG

Words = tuple[str, ...]
Splitter = Callable[[str], Words]

# The package adds these to OpenAI's rules. The last would turn "the cause" into "the because".
_NOT_IN_WHISPER = ("kinda", "sorta", "dunno", "cause")
_WHOLE_WORD_RULE = re.compile(r"\\b([a-z']+)\\b")
# Marks that are part of a name, as in C++, C#, A+ and .NET.
_NAME_MARKS = re.compile(r"((?<=[^\W\d])(?:\+\+|[+#](?!\w))|(?<!\S)\.(?=[^\W\d]))")
_SPOKEN_MARKS = {"++": " plus plus ", "+": " plus ", "#": " sharp ", ".": " dot "}
_OTHER_SCRIPTS = re.compile("([\u0370-\u1cff]+)")  # From Greek and Cyrillic to the Indic scripts.
_NO_BRACKETS = str.maketrans("<>[]()", "      ")

# A run repeats each reference for every system and context, and each term for every clip of a
# call. The cache holds a 1,000-clip benchmark's references and terms and nine systems' output.
_cached = lru_cache(maxsize=1 << 15)


def verbatim(text: str) -> Words:
    return tuple(text.split())


@_cached
def fold(text: str) -> Words:
    """Without case or punctuation. Accents, fillers, numbers and the `++` of `C++` stay."""
    parts = _NAME_MARKS.split(unicodedata.normalize("NFKC", without_surplus_marks(text)).casefold())
    parts[::2] = ("".join(map(_fold_character, part)) for part in parts[::2])
    return verbatim("".join(parts))


@cache
def _fold_character(character: str) -> str:
    return " " if unicodedata.category(character)[0] in "PS" else _tidy_character(character)


@cache
def _tidy_character(character: str) -> str:
    # Cf is invisible, like a soft hyphen. Cc is a control code, like the NULs that pad an export.
    return {"Cf": "", "Cc": " "}.get(unicodedata.category(character), character)


@_cached
def whisper_english(text: str) -> Words:
    try:
        return verbatim(_english_normalizer()(_without_slow_cases(text)))
    except (AssertionError, ValueError):
        # A system stuck on a digit can write a number too long for Python to read.
        return fold(text)


def whisper_english_tidied(text: str) -> Words:
    """Whisper's rules, mended where they lose speech or miss a variant.

    They delete all that stands between any two brackets, the symbols in names, and the vowel signs
    of other scripts. They know no invisible characters and no curly apostrophe.
    """
    text = "".join(map(_tidy_character, text)).replace("’", "'")
    text = TAG.sub(" ", text).translate(_NO_BRACKETS)
    text = _NAME_MARKS.sub(lambda marks: _SPOKEN_MARKS[marks[0]], text)
    parts = _OTHER_SCRIPTS.split(unicodedata.normalize("NFC", without_surplus_marks(text)))
    return tuple(w for at, part in enumerate(parts) for w in (whisper_english, fold)[at % 2](part))


def whisper_basic(text: str) -> Words:
    return verbatim(_basic(text))


def whisper_basic_untrimmed(term: str) -> Words:
    """Copies an OpenBench fault: outer punctuation leaves an empty word, which never matches."""
    return tuple(_basic(term).split(" "))


@_cached
def _basic(text: str) -> str:
    from whisper_normalizer.basic import BasicTextNormalizer

    return str(BasicTextNormalizer()(_without_slow_cases(text)))


def _without_slow_cases(text: str) -> str:
    """Replace unclosed brackets and long blanks: same result, without the quadratic time."""
    for opening, closing in (r"[<\[]", ">]"), (r"\(", ")"):
        end = max(map(text.rfind, closing)) + 1
        text = text[:end] + re.sub(opening, "{", text[end:])
    return re.sub(r"\s{3,}", "  ", without_surplus_marks(text))


@cache
def _english_normalizer() -> Callable[[str], str]:
    from whisper_normalizer.english import EnglishTextNormalizer

    normalizer = EnglishTextNormalizer()
    # The table's own entry ends in a scrap of HTML, so the two spellings would never match.
    normalizer.standardize_spellings.mapping["archaeology"] = "archeology"
    words, endings = {}, {}
    for pattern, replacement in normalizer.replacers.items():
        if not (rule := _WHOLE_WORD_RULE.fullmatch(pattern)):
            endings[pattern] = replacement
        elif rule[1] not in _NOT_IN_WHISPER:
            words[rule[1]] = replacement
    # One pass over the text for all the whole-word rules, where the package makes one for each.
    normalizer.replacers = {rf"\b({'|'.join(words)})\b": lambda found: words[found[0]], **endings}
    return normalizer  # type: ignore[no-any-return]
