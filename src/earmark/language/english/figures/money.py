"""Currency signs, and the cents of a price."""

from earmark.language.english import cues
from earmark.language.english.figures import values
from earmark.language.english.figures.phrases import Phrase
from earmark.language.english.function_words import FUNCTION_WORDS
from earmark.language.english.numbers import is_number

# Many countries have a peso, a franc or a rupee, so those stay words.
SIGNS = {"dollar": "$", "euro": "€", "pound": "£", "yen": "¥"}
_SUBUNITS = {"$": ("cent", "cents"), "€": ("cent", "cents"), "£": ("pence", "p")}
# These may stand between an amount and the word that shows it to be money.
_PASSED_OVER = (FUNCTION_WORDS - {"for", "over", "under"}) | cues.inflected(
    "me us him them just only around nearly almost approximately roughly up down increase rose "
    "grew fell reach total stood point pound million billion year half quarter range"
)
_OUNCES_IN_POUND = 16
_AFTER_PRICE = (FUNCTION_WORDS - {"of"}) | frozenset(
    "each per apiece plus including please today now altogether last yesterday".split()
)


def pounds_are_money(phrase: Phrase) -> bool:
    """Whether the `pounds` after the phrase are no weight: the nearest noun or verb is of money."""
    link, noun = phrase.after(2), phrase.after(3)
    cents, _ = cents_after(phrase, "£") or (0, 0)
    if link == "sterling" or phrase.is_near({"pence"}) or cents >= _OUNCES_IN_POUND:
        return True
    if phrase.is_near(cues.WEIGHTS):
        return False
    if link == "of" or (link == "in" and noun in cues.MONEY):
        return noun in cues.MONEY
    if phrase.before() == "for" and phrase.before(2) in ("it", "them"):
        return phrase.before(3) in ("buy", "bought", "sell", "sold", "got")
    earlier = (
        word
        for word in phrase.earlier
        if not (word in _PASSED_OVER or is_number(word.partition("-")[0]) or not word[:1].isalpha())
    )
    return next(earlier, "") in cues.MONEY


def cents_after(phrase: Phrase, sign: str) -> tuple[int, int] | None:
    """The cents of `five dollars and ten cents` or `five dollars ten`, and the index after them."""
    has_and = phrase.after(2) == "and"
    if sign not in _SUBUNITS or not phrase.after(2 + has_and):
        return None
    if not (rest := phrase.next(skip=1 + has_and)) or rest.prefix or rest.suffix:
        return None
    if rest.tokens[rest.first].follows_pause or not (count := _count(rest.words)):
        return None
    if rest.after() in _SUBUNITS[sign]:
        is_range = has_and and phrase.before() == "between" and rest.after(2) != "and"
        return None if is_range else (count, rest.stop + 1)
    if has_and or (count < 10 and rest.words[0] not in values.NOUGHTS):
        return None
    # Not `five dollars twenty times`, nor `five dollars twenty or thirty times`.
    other = rest.next(skip=1 if rest.after() else 0) if rest.after() in ("", "to", "or") else None
    is_count = other and other.before() and other.after().removesuffix("s") not in SIGNS
    return (count, rest.stop) if rest.after() in {"", *_AFTER_PRICE} and not is_count else None


def _count(words: list[str]) -> int:
    """From 1 to 99, or else 0."""
    digits = values.digit_string(words)
    is_one_number = len(words) == 1 or words[0] in values.NOUGHTS or values.cardinal(words)
    return int(digits) if is_one_number and 0 < len(digits) <= 2 else 0
