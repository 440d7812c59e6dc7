"""Telling an amount from a number that names something, as in `week twelve` or `port 3000`."""

from itertools import dropwhile, takewhile

from earmark.language.english import cues
from earmark.language.english import function_words as small
from earmark.language.english.figures.phrases import Phrase
from earmark.language.english.figures.units import counts_something, is_plural, unit_after
from earmark.language.english.figures.values import Amount, cardinal
from earmark.language.english.numbers import is_number

_HEDGES = frozenset(
    "about around approximately roughly nearly almost maybe perhaps probably possibly likely like "
    "say only just still even typically usually generally often another additional extra further "
    "up down plus minus negative positive top bottom least some all aside "
    "somewhere anywhere net gross".split()
)
# These take `to` and a new value: `raise the target to`.
_CHANGES = cues.inflected(
    "raise lower cut move change increase decrease reduce lift boost bump drop bring brought take "
    "took set reset push adjust revise update upgrade downgrade trim slash hike double halve limit "
    "cap compare rise rose risen fall fell fallen grow grew grown climb jump improve decline "
    "expand extend narrow widen shrink shrank slip go went gone come came switch round add"
)
_VERBS_OF_AMOUNTS = (
    small.AUXILIARIES
    | _CHANGES
    | cues.inflected(
        "expect anticipate estimate forecast guide assume see saw cost pay paid spend spent save "
        "earn make made lose lost gain get got give gave need want charge sell sold buy bought "
        "invest offer reach hit average generate return deliver represent mean use hire employ owe"
    )
)
_NEVER_NUMBERED = frozenset(
    "revenue growth margin profit income ebitda capex guidance "
    "usd eur gbp inr jpy cny rmb chf cad aud sek nok dkk zar brl".split()
)
_BEFORE_VERB = small.SUBJECTS | {"will", "would", "could", "should", "we'll", "we'd"}
_AFTER_IDENTIFIER = frozenset("series model block bc bce ad ce".split())
_SHORT_YEARS = set(range(19, 30)) - {20, 25}  # `in twenty two`. Ranges start at round numbers.
_PARTS_OF_YEAR = frozenset("half quarter q1 q2 q3 q4 h1 h2 end rest class".split())
_REACH_OF_IDENTIFIER = 5  # Words, as in `the port from three thousand to`.
_BEFORE_PRONOUN = frozenset("no any every each this that the which some last next new".split())


def starts_amount(phrase: Phrase) -> bool:
    """Whether the words before the number show that it is the low end of a range."""
    before, earlier = phrase.before(), phrase.before(2).rpartition("-")[2]
    if before in ("and", "or", "to") and (is_number(earlier) or earlier.isdigit()):
        return False  # `weeks eleven and twelve to`
    if before in ("over", "under") and (is_plural(earlier) or earlier in ("the", "those")):
        return False  # `people over sixty five to`
    if before in ("for", "in") and cardinal(phrase.words) in _SHORT_YEARS:
        return False
    return follows_opener(phrase) and not _is_changed(phrase)


def stands_apart(phrase: Phrase) -> bool:
    """Whether the number is a label, and so starts no range: `route sixty six to`."""
    return _follows_label(phrase) or (_is_changed(phrase) and not follows_opener(phrase))


def is_pronoun(phrase: Phrase) -> bool:
    """Whether `one` is a pronoun: `add this one to ten others`, `move the blue one to ten`."""
    is_chosen = phrase.before() in _BEFORE_PRONOUN or phrase.before(2) in ("the", "this", "that")
    return phrase.words == ["one"] and is_chosen and phrase.before() not in small.PREPOSITIONS


def is_identifier(phrase: Phrase, amount: Amount) -> bool:
    """Whether the number may name something, and so takes no thousands separator."""
    if amount.scale or "." in amount.digits or unit_after(phrase).wants_figure:
        return False
    following = phrase.tokens[phrase.stop].core if phrase.after() else ""
    if _follows_label(phrase):
        return not (counts_something(phrase) and phrase.tokens[phrase.first - 1].core.islower())
    if phrase.after() in _AFTER_IDENTIFIER:
        return True
    if counts_something(phrase) or (is_plural(phrase.after()) and following.islower()):
        return False
    is_number_of = phrase.before(2) == "number" and phrase.before(3) not in small.FUNCTION_WORDS
    if is_number_of or cues.IDENTIFIERS.intersection(phrase.earlier[:_REACH_OF_IDENTIFIER]):
        return True
    is_round_and_large = amount.value >= 10_000 and not amount.value % 100
    if is_round_and_large or phrase.suffix or is_plural(phrase.after()):
        return False
    is_address = following.istitle() and phrase.after() not in small.FUNCTION_WORDS
    # `at eighteen hundred` may be a time, and `listen on three thousand` a port.
    is_place = phrase.before() in ("at", "on") and phrase.after() in {"", *small.FUNCTION_WORDS}
    return is_address or is_place or not follows_opener(phrase)


def _follows_label(phrase: Phrase) -> bool:
    if phrase.prefix:
        return phrase.prefix[0].isupper()  # `RTX-four thousand`
    return phrase.before() not in _NEVER_NUMBERED and cues.follows_label(
        phrase.tokens, phrase.first
    )


def follows_opener(phrase: Phrase) -> bool:
    """Whether an amount may follow the word before it: anything but a singular noun."""
    word = phrase.before()
    if _follows_label(phrase):
        return False
    is_known = word in small.FUNCTION_WORDS or word in _HEDGES or word in _NEVER_NUMBERED
    return not word or is_known or is_plural(word) or _is_verb(word, phrase.before(2))


def _is_verb(word: str, before: str) -> bool:
    is_past = word.endswith("ed") and not word.endswith("eed") and len(word) > len("shed")
    is_ongoing = word.endswith("ing") and before in small.AUXILIARIES | small.CONTRACTIONS
    return is_past or is_ongoing or before in _BEFORE_VERB or word in _VERBS_OF_AMOUNTS


def _is_changed(phrase: Phrase) -> bool:
    """Whether a `to` after it may belong to a verb: `we cut the goal for twenty two to`."""
    is_part_of_year = phrase.before(2) in _PARTS_OF_YEAR or phrase.before(3) in ("q", "h")
    if phrase.before() in ("a", "an") or (phrase.before() == "of" and not is_part_of_year):
        return False
    clause = takewhile(lambda word: word not in ("to", "from", "by", "between"), phrase.earlier)
    words: list[str] = [*dropwhile(_HEDGES.__contains__, clause), "", ""]
    nearest, *others = words
    is_object = is_plural(nearest) or nearest in _NEVER_NUMBERED  # `raised prices ten to`
    is_object = is_object and others[0] not in small.PREPOSITIONS
    if _is_verb(nearest, others[0]) or (is_object and nearest == phrase.before()):
        return False
    return phrase.after() == "to" and not (_CHANGES.isdisjoint(others) or phrase.is_near({"range"}))
