"""Counts, money, percentages, doses and ordinals, alone or in ranges."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from earmark.language.english.figures import doubts, labels, values
from earmark.language.english.figures.calendar import ordinal_figure
from earmark.language.english.figures.money import SIGNS, cents_after
from earmark.language.english.figures.phrases import Figure, Phrase
from earmark.language.english.figures.shorthand import short_amount
from earmark.language.english.figures.units import Unit, unit_after
from earmark.language.english.figures.values import SCALES, Amount

_SMALLEST_FIGURE = 10
# The larger end over the smaller. Beyond that, the ends may not share a unit.
_WIDEST_RANGE, _WIDEST_CHOICE = 10, 3
_ALWAYS_NUMBERED = frozenset("slide page chapter exhibit".split())
_LINKS = frozenset("to or and through over past by".split())


@dataclass
class _Quantity:
    phrase: Phrase
    amount: Amount | None
    """None if the words must stay."""
    unit: Unit
    wants_figure: bool = False


def price_figure(phrase: Phrase) -> Figure | None:
    """A price with its cents: `twelve dollars fifty`, `a dollar and five cents`."""
    if phrase.before(2) == "a" and phrase.before() in SIGNS:
        phrase = Phrase(phrase.tokens, phrase.first - 2, phrase.first - 1, ["one"], "", "")
    amount, unit = values.amount(phrase.words), unit_after(phrase)
    if not amount or amount.scale or "." in amount.digits or unit.length != 1:
        return None
    if doubts.is_doubtful(phrase, unit) or not (cents := cents_after(phrase, unit.sign)):
        return None
    return phrase.figure(f"{unit.sign}{amount.digits}.{cents[0]:02}", cents[1] - phrase.stop)


def quantity_figures(phrases: Sequence[Phrase]) -> Iterator[Figure]:
    quantities = [_quantity(phrase) for phrase in phrases]
    # Backwards, since a list's unit and scale are said at its end.
    for high, low in pairwise(reversed(quantities)):
        _relate(low, high)
    done = 0
    for quantity in quantities:
        figure = _figure(quantity) or _ordinal(quantity.phrase)
        if figure and figure.first >= done:
            yield figure
            done = figure.stop


def _quantity(phrase: Phrase) -> _Quantity:
    amount, unit = values.amount(phrase.words) or short_amount(phrase), unit_after(phrase)
    if not amount or doubts.is_doubtful(phrase, unit):
        return _Quantity(phrase, None, unit)
    is_each = phrase.before(2) in ("a", "per", "each", "this")
    is_label = phrase.before() in _ALWAYS_NUMBERED and not is_each
    is_large = amount.value >= _SMALLEST_FIGURE or "point" in phrase.words
    is_pronoun = phrase.words == ["one"] and phrase.before() in ("no", "any", "every")
    wants_figure = is_large or is_label or (unit.wants_figure and not is_pronoun)
    if "," in amount.digits and phrase.words[0].isalpha() and labels.is_identifier(phrase, amount):
        amount = amount._replace(digits=amount.digits.replace(",", ""))
    return _Quantity(phrase, amount, unit, wants_figure)


def _relate(low: _Quantity, high: _Quantity) -> None:
    """Write two neighbouring numbers alike, or leave both."""
    first, second = low.phrase, high.phrase
    mark = first.tokens[first.stop - 1].trail
    link = first.after() if second.first == first.stop + 1 and second.before() else ""
    is_next = second.first == first.stop
    if (is_next and doubts.may_be_one_number(first, second)) or _splits_at_unit(low, high):
        low.amount = high.amount = None
    elif link in _LINKS or (is_next and mark == ","):
        _relate_range(low, high, link)


def _splits_at_unit(low: _Quantity, high: _Quantity) -> bool:
    """Whether they are one amount with its unit inside: `five dollars fifty`, `five foot ten`."""
    first, second = low.phrase, high.phrase
    if second.first != first.stop + 1 or not second.before() or high.unit.wants_figure:
        return False
    return first.after().removesuffix("s") in ("dollar", "euro", "pound", "foot", "feet")


def _relate_range(low: _Quantity, high: _Quantity, link: str) -> None:
    first, second = low.phrase, high.phrase
    if first.suffix or second.prefix or first.words[-1] in values.ORDINALS:
        return
    if link and labels.stands_apart(first) and high.unit.wants_figure:
        return
    is_range = link in ("to", "or", "through") or (link, first.before()) == ("and", "between")
    if not (low.amount and high.amount):
        # Half of `eleven seventy five to twelve dollars` in figures would mislead.
        unread = second if low.amount else first
        is_open = is_range and doubts.lacks_scale(first, second)
        if is_open or ((is_range or link == "over") and values.pair(unread.words)):
            low.amount = high.amount = None
        return
    if doubts.is_clock_time(first, link, second, high.unit) or (
        (is_range or link in ("", "and"))
        and doubts.lacks_scale(first, second)
        and not high.amount.scale
    ):
        low.amount = high.amount = None
    elif is_range and high.wants_figure and not labels.is_pronoun(first):
        _share_unit(low, high, _WIDEST_CHOICE if link == "or" else _WIDEST_RANGE)
    elif link == "to" and low.wants_figure and not second.after():
        high.wants_figure = True  # `won 21 to 3`


def _share_unit(low: _Quantity, high: _Quantity, widest: int) -> None:
    """Copy a range's unit to its low end: `10% to 15%`. Where in doubt, it stays `10 to 15%`."""
    assert low.amount
    assert high.amount
    phrase, sign = low.phrase, high.unit.sign
    has_scale = bool(low.amount.scale) or "thousand" in phrase.words
    lends_scale = bool(high.amount.scale) and not has_scale
    first = low.amount.value
    second = Amount(high.amount.digits).value if lends_scale else high.amount.value
    is_bounded = phrase.before() in ("from", "between")
    is_year = low.amount.digits.isdecimal() and len(low.amount.digits) == 4
    if is_year or not (first < second or (is_bounded and high.unit.wants_figure)):
        return
    low.wants_figure = True
    is_close = max(first, second) <= widest * min(first, second) or not first
    if not (sign and labels.starts_amount(phrase)) or (sign == "%" and has_scale):
        return
    if lends_scale:
        # The 900 of `nine hundred to one point two billion dollars` is in another scale.
        if not (first < second and is_close):
            return
        low.amount = low.amount._replace(scale=high.amount.scale if first else "")
    if is_close or (is_bounded and first < second):
        low.unit = Unit(sign, 0, high.unit.wants_figure)


def _figure(quantity: _Quantity) -> Figure | None:
    phrase, amount, unit = quantity.phrase, quantity.amount, quantity.unit
    if not (amount and quantity.wants_figure):
        return None
    text = f"{amount.digits} {amount.scale}".rstrip()
    if unit.sign == "%":
        is_bare = amount.scale or phrase.suffix
        return phrase.figure(text) if is_bare else phrase.figure(f"{text}%", unit.length)
    figure = phrase.figure(unit.sign + text, unit.length)
    if phrase.words[0] == "a" and unit.sign and not phrase.after().endswith("s"):
        return figure._replace(first=figure.first + 1)  # `a $1 billion company`
    return figure


def _ordinal(phrase: Phrase) -> Figure | None:
    number = values.ordinal_value(phrase.words)
    if not number or number < _SMALLEST_FIGURE or values.ORDINALS[phrase.words[-1]] in SCALES:
        return None
    return phrase.figure(ordinal_figure(number)) if doubts.is_rank(phrase) else None
