"""The paper's clean-up: normalise punctuation and spaces, drop generic strings, merge duplicates.

The paper names these three steps and publishes none of their rules.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import TypeAlias

from earmark.errors import check_cancelled
from earmark.extraction.names import Kind, Name
from earmark.language.english.generic import is_generic
from earmark.language.english.names import HONORIFIC, INITIAL, LEGAL_FORM, POSSESSIVE
from earmark.language.marks import without_surplus_marks
from earmark.language.text import fold

_Words: TypeAlias = tuple[str, ...]

MOST_WORDS = 8
_MOST_CHARACTERS = 80
_PLAIN = str.maketrans("‘’ʼ‐‑", "'''--")
_UNSAID = re.compile(
    "[™℠®©¹²³\u00ad\u200b\ufeff]|\x1b\\[[\\d;]*+[mK]"
)  # With a terminal's colours.
_WORD = re.compile(r"(?:(?<![\w.])\.(?=NET\b|Net\b))?[^\W_]+[+#]*")
_SIGNED = re.compile(r"\.\w+|[^\W\d_]\w*[+#]+|[A-Z]\*[A-Z]{2,}")
_EDGES = re.compile(r"^(?:(?!\.(?:NET|Net)\b)[\W_])+|[^\w+#]+$")
# Punctuation that breaks a mention: "Dan. Smith" is not Dan Smith.
_DIVIDERS = frozenset('.,;:?!…()[]"“”')


def clean(names: Iterable[Name], source: str) -> list[Name]:
    """The distinct names that are in `source`, as it spells them, in order of first mention."""
    tidied = [Name(_tidy(name.text), name.kind) for name in dict.fromkeys(names)]
    texts = {name.text for name in tidied}
    proposed: dict[_Words, list[Name]] = defaultdict(list)
    for name in tidied:
        owner = name.text.removesuffix(POSSESSIVE)
        if _is_name(name.text) and (owner == name.text or owner not in texts):
            proposed[_words(name.text)].append(name)

    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    kinds: dict[str, Kind] = {}
    for name, written in _mentions(proposed, normalize(source)):
        key = _key(name.text)
        # A lower-case mention (`steam`) counts for the extractor's spelling (`Steam`).
        spellings[key][name.text if written.islower() else written] += 1
        if name.kind:
            kinds.setdefault(key, name.kind)
    return [Name(_best_spelling(forms), kinds.get(key)) for key, forms in spellings.items()]


def distinct(terms: Iterable[str]) -> list[str]:
    """One form of each term, for lists that are joined from several texts."""
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for term in terms:
        spellings[_key(term)][term] += 1
    return [_best_spelling(forms) for forms in spellings.values()]


def normalize(text: str) -> str:
    """Unify apostrophes and hyphens, expand ligatures and drop trade marks."""
    # NFKC would turn Acme™ into AcmeTM, and the footnote in Acme² into Acme2.
    text = without_surplus_marks(_UNSAID.sub("", text))
    return unicodedata.normalize("NFKC", text).translate(_PLAIN)


def _tidy(text: str) -> str:
    text = " ".join(normalize(text).split())
    if len(text) > _MOST_CHARACTERS:
        return ""
    text = re.sub(r" \([^()]*\)$", "", text)
    text = LEGAL_FORM.sub("", HONORIFIC.sub("", _EDGES.sub("", text)))
    return _EDGES.sub("", text)


def has_a_sign(text: str) -> bool:
    """Whether a symbol is part of the name, as in `A+` and `.NET`."""
    return bool(_SIGNED.fullmatch(text))


def _is_name(text: str) -> bool:
    # In a vocabulary file, | would start a pronunciation.
    usable = 1 < len(text) <= _MOST_CHARACTERS and "|" not in text and text.isprintable()
    return (
        usable
        and 0 < len(_words(text)) <= MOST_WORDS
        and (has_a_sign(text) or not is_generic(text))
    )


def _words(text: str) -> _Words:
    return tuple(map(fold, _WORD.findall(text)))


def _key(text: str) -> str:
    """A key that is the same for forms that differ in case, accents, spaces or punctuation."""
    return "".join(_words(text))


def _mentions(names: dict[_Words, list[Name]], source: str) -> Iterator[tuple[Name, str]]:
    """Each occurrence of a name in `source`, with its spelling there."""
    prefixes = {words[:end] for words in names for end in range(1, len(words))}
    partial: list[tuple[_Words, int]] = []
    for word in _WORD.finditer(source):
        check_cancelled()
        folded = word[0].lower() if word[0].isascii() else fold(word[0])
        longer = [((*words, folded), start) for words, start in [*partial, ((), word.start())]]
        partial = [(words, start) for words, start in longer if words in prefixes]
        for words, start in longer:
            for name in names.get(words, ()):
                written = " ".join(source[start : word.end()].split())
                dividers = _DIVIDERS.intersection(INITIAL.sub("", written))
                if dividers <= set(name.text) and _is_name(written):
                    yield name, written


def _best_spelling(forms: Counter[str]) -> str:
    """The commonest form, preferring mixed case. All capitals usually come from a heading."""
    return max(forms, key=lambda form: (not form.isupper(), not form.islower(), forms[form]))
