"""Quarters, dates, times of day, years and decades."""

from earmark.language.english import cues
from earmark.language.english.figures import values
from earmark.language.english.figures.phrases import Figure, Phrase
from earmark.language.english.figures.units import counts_something
from earmark.language.english.figures.values import DECADES, SMALL
from earmark.language.english.figures.years import year_figure, year_of

_RANKED = frozenset("quarter half time place year week".split())
_HALVES_OF_DAY = ("am", "pm", "a.m", "p.m", "o'clock")
# A price or a measurement is seldom given with these.
_ONLY_AFTER_TIME = frozenset("tomorrow tonight eastern pacific central gmt utc cet est et".split())


def calendar_figure(phrase: Phrase) -> Figure | None:
    kinds = _quarter, _date, _time, year_figure, _decade
    return next(filter(None, (kind(phrase) for kind in kinds)), None)


def _quarter(phrase: Phrase) -> Figure | None:
    """`Q4`, `4Q` and `H1`."""
    number = values.cardinal(phrase.words) or 0
    letters = ("Q", "H") if number <= 2 else ("Q",)
    if not 1 <= number <= 4:
        return None
    if phrase.prefix[:-1] in letters:
        return Figure(phrase.first, phrase.stop, f"{phrase.prefix[0]}{number}{phrase.suffix}")
    if phrase.prefix:
        return None
    earlier = phrase.tokens[phrase.first - 1].core if phrase.before() else ""
    later = phrase.tokens[phrase.stop].core if phrase.after() else ""
    if earlier in letters and later != "N":  # `H one N one`
        return Figure(phrase.first - 1, phrase.stop, f"{earlier}{number}{phrase.suffix}")
    if later == "Q" and not phrase.suffix and (phrase.after(2), phrase.after(3)) != ("and", "a"):
        following = phrase.after(2).partition("-")[0]
        return None if 0 < SMALL.get(following, 0) <= 4 else phrase.figure(f"{number}Q", 1)
    return None


def _date(phrase: Phrase) -> Figure | None:
    """The day of `March 31, 2021` or of `the 5th of March`."""
    day = values.ordinal_value(phrase.words)
    if phrase.prefix or phrase.suffix:
        return None
    if not follows_month(phrase):
        is_date = day and day <= 31 and _precedes_month(phrase)
        return phrase.figure(ordinal_figure(day)) if day and is_date else None
    following = phrase.next()
    has_year = bool(following and year_of(following.words) and not counts_something(following))
    if day and day <= 31 and phrase.after() not in _RANKED:
        # `In March first we tested` is no date.
        if phrase.before(2) == "in" and not has_year:
            return None
        return phrase.figure(f"{day}," if has_year and phrase.after() else str(day))
    day = values.cardinal(phrase.words)
    if day and day < 10 and (has_year or not phrase.after() or phrase.before(2) == "on"):
        return phrase.figure(str(day))
    return _day_and_year(phrase)


def _day_and_year(phrase: Phrase) -> Figure | None:
    """`June thirty twenty twenty`. `June twenty two thousand nine` has two readings."""
    if values.amount(phrase.words) or counts_something(phrase):
        return None
    readings = [
        f"{day}, {year}"
        for cut in (1, 2)
        if 0 < (day := values.cardinal(phrase.words[:cut]) or 0) <= 31
        if (year := year_of(phrase.words[cut:]))
    ]
    return phrase.figure(readings[0]) if len(readings) == 1 else None


def follows_month(phrase: Phrase) -> bool:
    return bool(phrase.before()) and phrase.tokens[phrase.first - 1].core in cues.MONTHS


def _precedes_month(phrase: Phrase) -> bool:
    is_near = phrase.after() == "of" and bool(phrase.after(2))
    return is_near and phrase.tokens[phrase.stop + 1].core in cues.MONTHS


def _time(phrase: Phrase) -> Figure | None:
    """`Ten thirty` alone could be a price, a year or a dose."""
    hour, minute = values.pair(phrase.words) or (values.cardinal(phrase.words) or 0, 0)
    if not (0 < hour <= 12 and minute < 60) or phrase.prefix or phrase.suffix:
        return None
    is_sure = _has_half_of_day(phrase)
    if phrase.after() in ("to", "until", "or", "and") and (end := phrase.next(skip=1)):
        may_be_minutes = hour in (5, 10) and not minute and phrase.before() != "from"
        is_linked = phrase.after() != "and" or phrase.before() == "between"
        is_sure = is_linked and _has_half_of_day(end) and not may_be_minutes
    if not minute:
        return phrase.figure(str(hour)) if is_sure else None
    return phrase.figure(f"{hour}:{minute:02}") if is_sure or _has_day(phrase) else None


def _has_half_of_day(phrase: Phrase) -> bool:
    word, second = phrase.after(), phrase.after(2)
    return (word in _HALVES_OF_DAY and second != "i") or (word in ("a", "p") and second == "m")


def _has_day(phrase: Phrase) -> bool:
    """`we meet at ten thirty on Monday`, but not `gas was at three fifty on Monday`."""
    if phrase.before() not in ("at", "until", "by", "around") or phrase.is_near(cues.PRICES):
        return False
    has_day = any(phrase.after(distance) in cues.DAYS for distance in (1, 2, 3))
    is_event = phrase.is_near(cues.EVENTS - cues.OF_SHOPS_AND_SHARES)
    return phrase.after() in _ONLY_AFTER_TIME or (has_day and is_event)


def _decade(phrase: Phrase) -> Figure | None:
    """`the 1990s`, `in her 40s`."""
    *century, last = phrase.words
    if last not in DECADES:
        return None
    if century:
        year = year_of([*century, DECADES[last]], earliest=1500)
        return phrase.figure(f"{year}s") if year and len(century) == 1 else None
    return None if phrase.is_name else phrase.figure(f"{SMALL[DECADES[last]]}s")


def ordinal_figure(number: int) -> str:
    endings = {} if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}
    return f"{number:,}{endings.get(number % 10, 'th')}"
