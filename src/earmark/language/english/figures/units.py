"""What numbers are counted in."""

from typing import NamedTuple

from earmark.language.english.figures.money import SIGNS, pounds_are_money
from earmark.language.english.figures.phrases import Phrase
from earmark.language.english.figures.values import SCALES
from earmark.language.english.function_words import FUNCTION_WORDS

# With these, numbers under ten are figures too.
_MEASURES = frozenset(
    "cent pence yuan renminbi rupee peso franc rand reais krona kronor krone kroner ruble rouble "
    "lira dirham riyal shekel zloty baht ringgit rupiah naira lakh crore bp bps percentage basis "
    "milligram microgram gram kilogram kilo mg mcg g kg milliliter millilitre liter litre ml cc iu "
    "millimole mmol milliequivalent millimeter millimetre centimeter centimetre mm cm km".split()
)
_COUNTRIES = frozenset(
    "us canadian australian singapore swiss mexican philippine indian japanese".split()
)
_COUNTED = frozenset(
    "second minute hour day week month year time people employee patient customer store share "
    "mile meter metre kilometer kilometre feet foot inch inche yard ton tonne buck unit".split()
)


class Unit(NamedTuple):
    sign: str = ""
    """`%`, or a currency's."""
    length: int = 0
    """How many words the sign replaces."""
    wants_figure: bool = False


def unit_after(phrase: Phrase) -> Unit:
    word, second = phrase.after(), phrase.after(2)
    if phrase.suffix == "%":
        return Unit("%", 0, True)
    if phrase.suffix:
        first = phrase.suffix[1:].partition("-")[0]
        return Unit(wants_figure=first in (*_MEASURES, "percent"))
    if word == "percent" or (word, second) == ("per", "cent"):
        return Unit("%", 1 + (word == "per"), True)
    if word in ("pound", "pounds") and not pounds_are_money(phrase):
        return Unit(wants_figure=True)
    if word in _COUNTRIES and second in ("dollars", "francs", "pesos", "rupees", "yen"):
        return Unit(wants_figure=True)
    # In `the two dollar stores` and `the two euro countries`, the word may be no unit.
    if word.removesuffix("s") in SIGNS:
        if phrase.tokens[phrase.stop].trail in ("'", "’"):
            return Unit(wants_figure=True)
        is_sure = (
            word.endswith(("s", "yen")) or not second.endswith("s") or phrase.words[-1] in SCALES
        )
        is_sure = is_sure or phrase.words == ["one"] or phrase.before() in ("a", "an")
        length = 1 + (second == "sterling")
        return Unit(SIGNS[word.removesuffix("s")], length, True) if is_sure else Unit()
    if word in ("percentage", "basis"):
        return Unit(wants_figure=second in ("point", "points"))
    if word in ("cents", "cent"):  # `my two cents`
        return Unit(wants_figure=phrase.before() not in ("my", "your", "his", "her", "our"))
    if word.removesuffix("s") == "degree":  # `two degrees in law`
        return Unit(wants_figure=second in ("celsius", "fahrenheit", "centigrade"))
    return Unit(wants_figure=word in _MEASURES or word.removesuffix("s") in _MEASURES)


def counts_something(phrase: Phrase) -> bool:
    """Whether a unit follows, or a thing that is often counted."""
    word = phrase.after() or phrase.suffix[1:].partition("-")[0]
    is_counted = word in ("people", "feet") or (word.endswith("s") and word[:-1] in _COUNTED)
    return is_counted or unit_after(phrase).wants_figure or word in SIGNS


def is_plural(word: str) -> bool:
    """Whether it looks like one. So does a verb such as `grows`."""
    is_regular = word.endswith("s") and not word.endswith(("ss", "us", "is", "'s"))
    return (is_regular and word not in FUNCTION_WORDS) or word in ("people", "feet", "children")
