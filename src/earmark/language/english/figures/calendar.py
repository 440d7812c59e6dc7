"""Quarters, dates, times of day, years and decades."""

from earmark.language.english.figures import values
from earmark.language.english.figures.phrases import Figure, Phrase
from earmark.language.english.figures.units import counts_something, unit_after
from earmark.language.english.figures.values import DECADES, ORDINALS, SMALL

_MONTHS = frozenset(
    "January February March April May June July August September October November December".split()
)
_BEFORE_YEAR = frozenset(
    "in since until till year fiscal calendar fy quarter half q1 q2 q3 q4 early late mid during "
    "throughout spring summer autumn fall winter".split()
) | {month.lower() for month in _MONTHS}
_MAYBE_BEFORE_YEAR = frozenset("by of for from to through before after and versus our".split())
_BEFORE_PRICE_OR_SCORE = frozenset(
    "cost costs pay paid pays charge charged at only just won lost led score scored".split()
)
_OF_PRICES = ("cost", "pric", "pay", "paid", "sell", "sold", "buy", "bought", "charg", "fee")
_USUAL_CENTS = (49, 50, 75, 95, 98, 99)
_BEFORE_GUESS = frozenset("about around maybe like roughly approximately another probably".split())
_AFTER_NO_YEAR = frozenset("vision hindsight eyesight split each apiece per hours".split())
_RANKED = frozenset("quarter half time place year week".split())
_HALVES_OF_DAY = ("am", "pm", "a.m", "p.m", "o'clock")
_AFTER_TIME = frozenset(
    "tomorrow today tonight yesterday eastern pacific central gmt utc cet est et".split()
)
_DAYS_AND_PARTS = (
    "monday tuesday wednesday thursday friday saturday sunday morning afternoon evening night"
).split()


def calendar_figure(phrase: Phrase) -> Figure | None:
    return _quarter(phrase) or _date(phrase) or _time(phrase) or _year(phrase) or _decade(phrase)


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
    has_year = bool(following and _year_of(following.words) and not counts_something(following))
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
        if (year := _year_of(phrase.words[cut:]))
    ]
    return phrase.figure(readings[0]) if len(readings) == 1 else None


def follows_month(phrase: Phrase) -> bool:
    return bool(phrase.before()) and phrase.tokens[phrase.first - 1].core in _MONTHS


def _precedes_month(phrase: Phrase) -> bool:
    is_near = phrase.after() == "of" and bool(phrase.after(2))
    return is_near and phrase.tokens[phrase.stop + 1].core in _MONTHS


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
    """`at ten thirty tomorrow`, unless a price `closed at` it."""
    later = {phrase.after(distance) for distance in (1, 2, 3)}
    is_price = phrase.before(2).startswith(("clos", "open", "trad", "pric", "was"))
    is_placed = phrase.before() in ("at", "until", "by", "around") and not is_price
    return is_placed and bool(phrase.after() in _AFTER_TIME or later.intersection(_DAYS_AND_PARTS))


def _year(phrase: Phrase) -> Figure | None:
    year = _year_of(phrase.words, earliest=1100)
    if not year or phrase.words[0].isdigit() or unit_after(phrase).wants_figure:
        return None
    before, after = phrase.before() or phrase.prefix[:-1].lower(), phrase.after()
    is_dated = before in _BEFORE_YEAR or _follows_date(phrase)
    if not values.cardinal(phrase.words):
        return None if _may_be_no_year(phrase, year, is_dated) else phrase.figure(str(year))
    # A count and a year differ by a comma here, so a wrong guess changes no value.
    is_plural = after.endswith("s") and after not in ("was", "is", "as", "has", "results")
    is_year = is_dated or (year > 2000 and not is_plural and before not in _BEFORE_GUESS)
    is_year = is_year and 1900 <= year < 2100 and not counts_something(phrase)
    return phrase.figure(str(year)) if is_year else None


def _may_be_no_year(phrase: Phrase, year: int, is_dated: bool) -> bool:
    """A price, `nineteen ninety nine`, or a guess, `twenty thirty minutes`."""
    before, after = phrase.before(), phrase.after()
    century, rest = divmod(year, 100)
    is_guess = year == 1920 or (century < rest <= 2 * century + 10 and rest % 5 == 0)
    if after in _AFTER_NO_YEAR or (counts_something(phrase) and (is_guess or not is_dated)):
        return True
    if is_dated:
        return False
    earlier = [phrase.before(distance) for distance in range(1, 6)]
    if year < 1900 or "hindsight" in earlier or after in ("a", "an"):
        return True
    if before in _BEFORE_PRICE_OR_SCORE and not earlier[1].startswith("look"):
        return True
    if rest in _USUAL_CENTS and any(word.startswith(_OF_PRICES) for word in earlier):
        return True

    return is_guess and (before in _BEFORE_GUESS if year == 2025 else not _is_cued(phrase))


def _is_cued(phrase: Phrase) -> bool:
    return phrase.before() in _MAYBE_BEFORE_YEAR and not phrase.after().endswith("s")


def _follows_date(phrase: Phrase) -> bool:
    """`March first, ...` or `Q four ...`."""
    earlier = phrase.tokens[max(0, phrase.first - 3) : phrase.first]
    if not earlier or earlier[-1].has_full_stop:
        return False
    last = earlier[-1].word.rpartition("-")[2]
    is_number = last in SMALL or last in ORDINALS or last[:1].isdigit()
    return is_number and any(token.core in (*_MONTHS, "Q", "H") for token in earlier)


def _year_of(words: list[str], earliest: int = 1900) -> int | None:
    if len(words) == 1 and len(words[0]) == 4 and words[0].isdecimal():
        year = int(words[0])
    elif halves := values.pair(words):
        year = 100 * halves[0] + halves[1]
    else:
        year = values.cardinal(words) or 0
    return year if earliest <= year < 2100 else None


def _decade(phrase: Phrase) -> Figure | None:
    """`the 1990s`, `in her 40s`."""
    *century, last = phrase.words
    if last not in DECADES:
        return None
    if century:
        year = _year_of([*century, DECADES[last]], earliest=1500)
        return phrase.figure(f"{year}s") if year and len(century) == 1 else None
    return None if phrase.is_name else phrase.figure(f"{SMALL[DECADES[last]]}s")


def ordinal_figure(number: int) -> str:
    endings = {} if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}
    return f"{number:,}{endings.get(number % 10, 'th')}"
