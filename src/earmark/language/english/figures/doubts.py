"""Number words that stay as words, because a figure might change their meaning."""

from collections.abc import Iterable
from math import sqrt

from earmark.language.english.figures import values
from earmark.language.english.figures.calendar import follows_month
from earmark.language.english.figures.phrases import Phrase
from earmark.language.english.figures.shorthand import short_amount
from earmark.language.english.figures.units import Unit, counts_something
from earmark.language.english.figures.values import NAMED_SCALES, ORDINALS, SCALES, SMALL
from earmark.language.english.function_words import COORDINATORS, DETERMINERS
from earmark.language.english.numbers import TENS, continues_number

_FRACTIONS = frozenset(["half", "quarter", "quarters", "thirds", *ORDINALS])
_BEFORE_DECIMAL = frozenset(
    "of by to from at was is were are be about around up down only just plus minus and or than "
    "take takes took give gave grew rose fell increased decreased declined".split()
)
_BEFORE_BOUND = frozenset("than below above under over about around to from at".split())
_BEFORE_RANK = (DETERMINERS - {"a", "an"}) | {"his", "her", "ranked", "finished", "came"}
_AFTER_RANK = frozenset(
    "of century anniversary birthday annual consecutive straight floor edition street".split()
)
_IDIOMS = {("eleventh", "hour"), ("forty", "winks"), ("hang", "ten"), ("take", "ten")}
_REACH_OF_BETWEEN = 3  # Words from a number to its `and`, as in `between 150 basis points and`.


def is_doubtful(phrase: Phrase, unit: Unit) -> bool:
    words = phrase.words
    if phrase.is_name and not unit.sign:
        return True
    affixes = f"{phrase.prefix} {phrase.suffix}".lower().replace("/", "-").replace(" ", "-")
    if any(part in SMALL or part in _FRACTIONS or part.isdigit() for part in affixes.split("-")):
        return True  # `fifty/fifty`, `ten-to-one`, `twelve-and-a-half`
    if phrase.suffix.startswith("-") and phrase.stop - phrase.first > 1 and _may_count(phrase):
        return True
    if (words[0], phrase.after()) in _IDIOMS or (phrase.before(), words[0]) == ("hang", "ten"):
        return True
    if phrase.before() in ("dollar", "euro", "pound") and phrase.before(2) == "a":
        return not unit.wants_figure  # `a dollar fifty`
    if unit.sign and phrase.after(2) == "and" and phrase.after(4) in _FRACTIONS:
        return phrase.after(3) == "a" and not phrase.after(5)  # `two dollars and a half`
    if phrase.after() in ("dollar", "euro") and not unit.sign:
        return True  # `twenty dollar bills`
    return any(
        test(phrase, unit) for test in (_is_vague, _has_idle_point, _may_be_two, _may_be_date)
    )


def _may_count(phrase: Phrase) -> bool:
    """Whether the words may be a count and an adjective: `twenty five-year plans`."""
    is_split = phrase.words[-1] in SMALL and "point" not in phrase.words
    return is_split and phrase.before() not in ("a", "an")


def _is_vague(phrase: Phrase, unit: Unit) -> bool:
    """Whether no exact amount is meant: `thanks a million`, `half a billion`, `a million five`."""
    words = phrase.words
    if words[0] == "a":
        if phrase.before() in _FRACTIONS or (
            phrase.before() == "of" and phrase.before(2) in _FRACTIONS
        ):
            return True
        if len(words) == 2 and not unit.wants_figure:
            is_count = words[1] == "hundred" and counts_something(phrase)
            is_bound = words[1] not in NAMED_SCALES and phrase.before() in _BEFORE_BOUND
            starts_range = words[1] == "hundred" and phrase.after() == "to" and phrase.next(skip=1)
            return not (is_count or is_bound or starts_range) or phrase.after() == "times"
    if len(words) > 2 and words[-2] in NAMED_SCALES:
        return SMALL.get(words[-1], 10) < 10
    return False


def _has_idle_point(phrase: Phrase, unit: Unit) -> bool:
    """Whether `point` may be a noun, not a decimal point: `At one point five people left`."""
    words = phrase.words
    has_unit = unit.wants_figure or words[-1] in SCALES
    if words[0] == "point":
        return not (has_unit and phrase.before() in _BEFORE_DECIMAL | {""})
    if words[:2] == ["one", "point"] and phrase.before() == "at":
        opens = phrase.before(2) in COORDINATORS | {"", "so", "that", "because"}
        return opens or not (has_unit or phrase.after() in ("", "times"))
    return False


def _may_be_two(phrase: Phrase, unit: Unit) -> bool:
    """Whether the words may be two numbers: `between one hundred and fifty thousand`."""
    words = phrase.words
    joints = [words[i - 1] for i, word in enumerate(words) if word == "and" and words[i + 1] != "a"]
    if joints and phrase.before() == "between":
        return all(phrase.after(i + 1) != "and" for i in range(_REACH_OF_BETWEEN))
    if any(joint in NAMED_SCALES for joint in joints):
        return words[-1] in SCALES or (bool(phrase.after()) and unit.sign in ("", "%"))
    starts_as_year = words[:2] == ["two", "thousand"] and len(words) > 2 and "hundred" not in words
    return unit.sign == "%" and (starts_as_year or any(word in NAMED_SCALES for word in words))


def may_be_one_number(first: Phrase, second: Phrase) -> bool:
    """Whether two phrases with a mark between may be one: `two thousand, three hundred`."""
    is_pause = first.tokens[first.stop].follows_pause
    mark = first.tokens[first.stop - 1].trail or "…" * is_pause
    last, following = first.words[-1], second.words[0]
    if first.suffix or second.prefix or mark not in (",", "...", "…", "—", "–"):
        return False
    if following in SCALES or following == "point":
        return True
    if last in SCALES:
        rest = values.amount(second.words)
        is_rate = second.after() in ("percent", "per") and last != "hundred"
        return bool(rest and rest.value < SCALES[last]) and not is_rate
    if mark == ",":
        return last in TENS and SMALL.get(following, 10) < 10
    return continues_number(last, following) or bool(values.pair(first.words + second.words))


def lacks_scale(first: Phrase, second: Phrase) -> bool:
    """Whether the first seems to borrow the second's scale: `twenty to thirty thousand`."""
    low, high = values.amount(first.words), values.amount(second.words)
    scale = max(SCALES.get(word, 1) for word in second.words)
    if not (low and high and low.value) or low.scale or scale == 1:
        return False
    return low.value * sqrt(scale) <= high.value


def outside_codes(phrases: Iterable[Phrase]) -> list[Phrase]:
    """The phrases that are not part of a code or phone number: `five five five, twenty twenty`."""
    chains: list[list[Phrase]] = []
    for phrase in phrases:
        last = chains[-1][-1] if chains else None
        if last and last.stop == phrase.first and last.tokens[last.stop - 1].trail == ",":
            chains[-1].append(phrase)
        else:
            chains.append([phrase])
    return [phrase for chain in chains if not any(map(_is_code, chain)) for phrase in chain]


def _is_code(phrase: Phrase) -> bool:
    digits = (word in values.NOUGHTS or SMALL.get(word, 10) < 10 for word in phrase.words)
    return len(phrase.words) > 2 and all(digits) and not short_amount(phrase)


def _may_be_date(phrase: Phrase, unit: Unit) -> bool:
    """Whether a date or a time may be meant: `in two thousand nine patients`."""
    words = phrase.words
    if words[1:3] == ["two", "thousand"] and follows_month(phrase):
        return not counts_something(phrase)
    if words[:2] == ["two", "thousand"] and phrase.before() == "in" and not unit.wants_figure:
        return 2000 < (values.cardinal(words) or 0) < 2100
    return (phrase.before(), words[-1], phrase.after()) == ("at", "hundred", "hours")


def is_clock_time(first: Phrase, link: str, second: Phrase, unit: Unit) -> bool:
    """Whether a seeming range, such as `ten to five`, may be a time of day."""
    minutes, hour = values.cardinal(first.words), values.cardinal(second.words)
    if link not in ("to", "past") or first.before() == "from" or unit.wants_figure:
        return False
    return minutes in (10, 20, 25) and bool(hour and hour <= min(12, minutes or 0))


def is_rank(phrase: Phrase) -> bool:
    """Whether an ordinal is a rank, unlike those in `a tenth` and `a thirty second delay`."""
    words, before, after = phrase.words, phrase.before(), phrase.after()
    if phrase.is_name or phrase.prefix or (words[0], after or phrase.suffix[1:]) in _IDIOMS:
        return False
    if len(words) > 1 and phrase.suffix:  # `twenty first-time buyers`
        return phrase.suffix == "-century"
    if after in _AFTER_RANK - {"of"}:
        return True
    if words[-1] == "second" and after:
        return after == "of" and before == "the"
    return before in _BEFORE_RANK or before.endswith("'s")
