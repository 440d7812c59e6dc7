"""Find jargon, which has no name's capital: `kubectl`, `metformin`, `GAAP`, `10-K`."""

import re
from collections.abc import Iterator
from functools import cache
from string import ascii_lowercase

from earmark.extraction.cleanup import normalize
from earmark.extraction.offline import without_addresses
from earmark.language.english.generic import is_small_word, is_trade_acronym
from earmark.language.english.names import CLITIC
from earmark.language.english.sounds import is_word, zipf
from earmark.language.identification import identify

# With the marks that show it to be broken off, or part of a path, an option or an identifier.
_TOKEN = re.compile(r"[-/\\_]*[^\W_]+(?:[-.&'/\\_][^\W_]+)*[-\\_]?")
_LOWER_CASE = re.compile(r"[a-z]{1,30}(?:-[a-z]{1,30}){0,2}|[a-z]{2,20}\.js")
_BROKEN_AT_A_LINE_END = re.compile(r"(?<=[a-z])-\r?\n *(?=[a-z])")

# On the Zipf scale, where 3 is once in a million words. `ssh` is 3.1, and `tachycardia` 2.6.
_RARE_OUTSIDE_THE_DICTIONARY = 3.2
_RARE = 2.65
# `hyperscaler` and `webhook` are made of ordinary parts, but are hardly ever written.
_COINED = 1.0
_ORDINARY_STEM = 3.0
_ORDINARY_IN_A_COMPOUND = 3.5
# `insulin` is 3.8, and `domain`, which ends like it, is 4.4.
_RARE_IN_MEDICINE = 3.9
_COMMON_WORDS = 15_000
_SHORTEST_MISSPELLING = 7

_MEDICAL = re.compile(
    r"[a-z]{2,}(?:cillin|mycin|cycline|statin|profen|ophen|azole|olol|pril|sartan|azepam|oxetine"
    r"|codone|sone|caine|orphine|parin|pirin|sulin|thyroxine|tamine|mab|tinib|vir|terol|enol"
    r"|itis|osis|ectomy|oscopy|thmia)"
)
# 10-K, S-1, W-2, 401(k), k8s, ec2, x86
_FORM = re.compile(
    r"(?<![\w.$€£/-])(?:(?![23]-D)\d{1,2}-[A-Z](?:/A)?(?=s?\b)|[A-Z]-\d{1,2}|[45]\d\d\([a-z]\)(?:\(\d\))?"
    r"|(?:10[KQ]|[24]0F)(?=s?\b)|(?!(?:q|h|v|p|fy|cy|covid)\d)[a-z]{1,6}\d{1,3}[a-z]{0,3})(?!s?[-/]\w)"
    r"(?=s?(?!\w))"
)
_NOISE = re.compile(r"(.)\1\1|^[aehmu]{3,4}$")
_PREFIX = re.compile("un|re|non|pre|de|dis|mis|over|under|out|sub|multi|inter|co|tele|semi")
_SUFFIXES = (
    "s es ed ing er or ly ally y ness ment able ible ity ability al ive ion ation ize ise ization "
    "isation less ful ee est ist ism ic age ish"
).split()


def find_jargon(text: str) -> list[str]:
    """The distinct jargon terms, in order of first mention."""
    text = without_addresses(_BROKEN_AT_A_LINE_END.sub("", normalize(text)))
    tokens = [(found.start(), CLITIC.sub("", found[0])) for found in _TOKEN.finditer(text)]
    # In another language most words are rare in English. A bare list of commands is in none.
    is_english = identify(text) in ("en", None)
    found = [(form.start(), form[0]) for form in _FORM.finditer(text)]
    places = {token: place for place, token in reversed(tokens)}
    for token, place in places.items():
        for part in token.split("/") if token.count("/") == 1 and token[0] != "/" else [token]:
            if acronym := _trade_acronym(part):
                found.append((place, acronym))
            elif is_english and (word := _rare_word(part)):
                found.append((place, word))
    terms = dict.fromkeys(term for _, term in sorted(found, key=lambda each: each[0]))
    return [term for term in terms if not (term.endswith("s") and term[:-1] in terms)]


def _rare_word(token: str) -> str | None:
    """The jargon in a token: all of `scikit-learn`, but `metformin` of `post-metformin`."""
    if not _LOWER_CASE.fullmatch(token):
        return None
    if token.endswith(".js"):
        return token
    parts = token.split("-")
    rare = [part for part in parts if _is_jargon(part)]
    if not rare or (len(parts) > 1 and len(rare[0]) < 4):
        return None
    return token if rare[0] == parts[0] and not is_small_word(parts[-1]) else rare[0]


def _is_jargon(word: str) -> bool:
    """Whether a lower-case word belongs to a trade, and is not merely uncommon or misspelt."""
    frequency = zipf(word)
    if len(word) < 3 or frequency >= _RARE_IN_MEDICINE or _NOISE.search(word):
        return False
    if _MEDICAL.fullmatch(word):
        return True
    known = is_word(word)
    if frequency >= (_RARE if known else _RARE_OUTSIDE_THE_DICTIONARY):
        return False
    if _is_misspelt(word):
        return False
    return (frequency < _COINED and not known) or not _is_made_of_ordinary_words(word)


def _trade_acronym(token: str) -> str | None:
    """The known acronym in a token, if any: `GAAP`, `non-GAAP`, or `KPI` for `KPIs`."""
    singular = token.removesuffix("s") if token[:-1].isupper() else token
    core = singular.removeprefix("non-").removeprefix("Non-")
    if sum(map(str.isupper, core)) < 2 or not is_trade_acronym(core):
        return None
    return core if core == singular else f"non-{core}"


def _is_misspelt(word: str) -> bool:
    """Whether a long word is one edit from a common one. Its last letter is exempt: `systemd`."""
    if len(word) < _SHORTEST_MISSPELLING:
        return False
    slips = set()
    for place in range(1, len(word) - 1):
        start, rest = word[:place], word[place:]
        slips |= {start + rest[1:], start + rest[1] + rest[0] + rest[2:]}
        slips |= {start + letter + end for letter in ascii_lowercase for end in (rest, rest[1:])}
    return not slips.isdisjoint(_common_words())


@cache
def _common_words() -> frozenset[str]:
    from wordfreq import top_n_list

    return frozenset(top_n_list("en", _COMMON_WORDS))


def _is_made_of_ordinary_words(word: str) -> bool:
    forms = {word}
    for _ in range(3):
        forms |= {stem for form in forms for stem in _stems(form)}
    stems = forms - {word}
    return any(zipf(stem) >= _ORDINARY_STEM and is_word(stem) for stem in stems) or any(
        map(_is_compound, forms)
    )


def _stems(word: str) -> Iterator[str]:
    """The word without a prefix or a suffix. Stems under four letters match by chance: `redis`."""
    if (prefix := _PREFIX.match(word)) and len(word) - prefix.end() >= 4:
        yield word[prefix.end() :]
    for suffix in _SUFFIXES:
        if word.endswith(suffix) and len(stem := word.removesuffix(suffix)) >= 3:
            spellings = (stem, stem + "e", re.sub(r"(.)\1$", r"\1", stem), re.sub("i$", "y", stem))
            yield from (each for each in spellings if len(each) >= 4)


def _is_compound(word: str) -> bool:
    halves = ((word[:cut], word[cut:]) for cut in range(4, len(word) - 3))
    return any(
        all(zipf(half) >= _ORDINARY_IN_A_COMPOUND and is_word(half) for half in pair)
        for pair in halves
    )
