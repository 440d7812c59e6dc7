"""Quarters, dates, times of day, years and decades.

A year is written only where it cannot be a price or a time: `nineteen ninety nine`.
"""

from earmark.language.english import cues
from earmark.language.english.figures import values
from earmark.language.english.figures.phrases import Figure, Phrase, phrases_in
from earmark.language.english.figures.units import counts_something, is_plural, unit_after
from earmark.language.english.figures.values import DECADES, ORDINALS, SMALL
from earmark.language.english.function_words import DETERMINERS, FUNCTION_WORDS, OBJECTS

_RANKED = frozenset("quarter half time place year week".split())
_HALVES_OF_DAY = ("am", "pm", "a.m", "p.m", "o'clock")
# A price or a measurement is seldom given with these.
_ONLY_AFTER_TIME = frozenset("tomorrow tonight eastern pacific central gmt utc cet est et".split())
_APPOINTMENTS = cues.inflected(
    "meet meeting appointment interview session webinar train bus flight ferry depart arrive "
    "breakfast lunch dinner wake woke alarm kickoff"
)
# These may stand between such a word and its time: `the train tomorrow leaves at`.
_PASSED_OVER = (FUNCTION_WORDS | OBJECTS | cues.DAYS) | cues.inflected("start begin end leave")

_MONTHS = frozenset(month.lower() for month in cues.MONTHS)
_BEFORE_YEAR = (_MONTHS | cues.SEASONS).union(
    "in year fiscal calendar fy quarter half q1 q2 q3 q4 early late mid during throughout "
    "circa".split()
)
_BEFORE_YEAR_OR_TIME = frozenset("since until till by before after through".split())
_BEFORE_ANY_NUMBER = frozenset("of for from to and versus our".split())
_BEFORE_PRICE_OR_SCORE = frozenset(
    "cost costs pay paid pays charge charges charged owe owes spent save tipped at only just "
    "won lost led score scored".split()
)
_BEFORE_VALUE = frozenset("is are was were be it's that's one's".split())
_SOLD_FOR = frozenset("it them one sale sell sells sold go goes went retails yours".split())
_BEFORE_GUESS = frozenset("about around maybe like roughly approximately another probably".split())
_AFTER_NO_YEAR = frozenset("vision hindsight eyesight split each apiece per hours plus".split())
# These are said so often as years that only the words next to them can show otherwise.
_RECENT = range(2001, 2030)
_BEFORE_TIME = _BEFORE_YEAR_OR_TIME | {"from", "to", "around", "between", "and"}
_OF_TIMETABLES = (cues.DAYS - {"today", "daily"}) | cues.inflected(
    "train bus flight depart dinner appointment kickoff"
)
_OF_ROUTINES = frozenset("open opens close closes shuts starts begins leaves arrives".split())
# A time is proposed: `can we do twenty fifteen`, `does twenty ten suit you`.
_OF_PROPOSALS = frozenset("can could shall should would does is let how what me you".split())
_BEFORE_PROPOSED = frozenset("do make it say try manage".split())
_AFTER_PROPOSED = frozenset("work works suit suits okay ok instead".split())
_OF_FORECASTS = cues.inflected(
    "aim target goal plan expect hope project forecast commit pledge reach achieve double triple "
    "grow growth zero neutral emission plant percent million billion"
)
# A time of day may go with these, but hardly a price.
_OF_CAREERS = frozenset("worked lived served taught studied moved joined played".split())
_OF_WORKS = frozenset("film movie album song season edition act model".split())
_PARTS_OF_YEAR = _BEFORE_YEAR | {"class", "end", "start", "beginning", "middle", "rest"}


def calendar_figure(phrase: Phrase) -> Figure | None:
    kinds = _quarter, _date, _time, _year_figure, _decade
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
    return bool(phrase.before()) and phrase.tokens[phrase.first - 1].core in cues.MONTHS


def _precedes_month(phrase: Phrase) -> bool:
    is_near = phrase.after() == "of" and bool(phrase.after(2))
    return is_near and phrase.tokens[phrase.stop + 1].core in cues.MONTHS


def _time(phrase: Phrase) -> Figure | None:
    """A time of day, if the context shows one. `Ten thirty` alone could be a price or a dose."""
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
    is_sure = is_sure or _is_appointed(phrase, minute)
    return phrase.figure(f"{hour}:{minute:02}") if is_sure else None


def _has_half_of_day(phrase: Phrase) -> bool:
    word, second = phrase.after(), phrase.after(2)
    return (word in _HALVES_OF_DAY and second != "i") or (word in ("a", "p") and second == "m")


def _is_appointed(phrase: Phrase, minute: int) -> bool:
    """Whether a day or an event makes it a time: `meet at ten thirty`, not `gas was at ...`."""
    if phrase.before() not in ("at", "until", "by", "around") or phrase.is_near(cues.PRICES):
        return False
    is_round = minute % 5 == 0 and minute not in cues.USUAL_CENTS
    ends_phrase = phrase.after() in {"", "sharp", *FUNCTION_WORDS} - {"a", "an"}
    subject = next((w for w in phrase.earlier if w not in _PASSED_OVER and w not in SMALL), "")
    if is_round and ends_phrase and subject in _APPOINTMENTS:
        return True
    has_day = any(phrase.after(distance) in cues.DAYS for distance in (1, 2, 3))
    is_event = phrase.is_near(cues.EVENTS - cues.OF_SHOPS_AND_SHARES)
    return phrase.after() in _ONLY_AFTER_TIME or (has_day and is_event)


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


def _year_of(words: list[str], earliest: int = 1900) -> int | None:
    if len(words) == 1 and len(words[0]) == 4 and words[0].isdecimal():
        year = int(words[0])
    elif halves := values.pair(words):
        year = 100 * halves[0] + halves[1]
    else:
        year = values.cardinal(words) or 0
    return year if earliest <= year < 2100 else None


def _year_figure(phrase: Phrase) -> Figure | None:
    year = _year_of(phrase.words, earliest=1001)
    if not year or phrase.words[0].isdigit() or unit_after(phrase).wants_figure:
        return None
    is_year = _is_counted_year if values.cardinal(phrase.words) else _is_paired_year
    return phrase.figure(str(year)) if is_year(phrase, year) else None


def _is_counted_year(phrase: Phrase, year: int) -> bool:
    """Whether `two thousand eight` is a year. A wrong guess only drops a thousands separator."""
    if counts_something(phrase):
        return False
    if year in _RECENT:
        return not (is_plural(phrase.after()) and phrase.before() in {*_BEFORE_GUESS, "than"})
    if is_plural(phrase.after()):
        return phrase.before() != "in" and _is_dated(phrase)
    is_cued = _is_dated(phrase) or phrase.before() in _BEFORE_YEAR_OR_TIME - {"by"}
    is_said_as_year = year > 2000 or year == 1900 or phrase.words[1:3] == ["hundred", "and"]
    return is_cued or is_said_as_year or (year >= 1900 and _has_history(phrase))


def _is_paired_year(phrase: Phrase, year: int) -> bool:
    """Whether `nineteen thirty` is a year, and not 19.30, 19:30, or nineteen or thirty."""
    before, after, is_dated = phrase.before(), phrase.after(), _is_dated(phrase)
    century, rest = divmod(year, 100)
    is_guess = year == 1920 or (century < rest <= 2 * century + 10 and rest % 5 == 0)
    if after in _AFTER_NO_YEAR or (counts_something(phrase) and (is_guess or not is_dated)):
        return False
    if year < 1900:
        may_be_time = century <= 12 and rest < 60 and before not in ("in", "year")
        is_cued = is_dated or (before in ("since", "until") and not _may_be_time(phrase, year))
        return is_cued and not (may_be_time or (is_guess and is_plural(after)))
    if is_dated:
        return True
    if (
        phrase.is_near({"hindsight", "score"})
        or _may_be_price(phrase, year)
        or _may_be_time(phrase, year)
    ):
        return False
    if year == 2025:
        return before not in _BEFORE_GUESS
    is_cued = before in _BEFORE_YEAR_OR_TIME or before in _BEFORE_ANY_NUMBER
    return not is_guess or ((is_cued or _has_history(phrase)) and not is_plural(after))


def _may_be_price(phrase: Phrase, year: int) -> bool:
    """Whether dollars and cents are a likely reading, from the nearest evidence outwards."""
    before, earlier = phrase.before(), phrase.before(2)
    if before in _BEFORE_YEAR_OR_TIME:
        return False
    if before in _BEFORE_PRICE_OR_SCORE:
        return not earlier.startswith("look")
    is_total = (earlier, before) in (("comes", "to"), ("came", "to"), ("that'll", "be"))
    is_sold = before == "for" and earlier in _SOLD_FOR
    if is_total or phrase.after() in ("a", "an") or (is_sold and phrase.before(3) == "got"):
        return True
    has_usual_cents, is_value = year % 100 in cues.USUAL_CENTS, is_sold or before in _BEFORE_VALUE
    if is_value and has_usual_cents:
        return True
    if phrase.is_near(cues.PRICES):
        may_be_year = year in _RECENT or before in DETERMINERS or _has_history(phrase)
        return is_value or has_usual_cents or not may_be_year
    # `the headphones are ...` and `a haircut runs about ...`, but not `it was ...`.
    is_stated = (is_value and earlier != "it") or (before in _BEFORE_GUESS and is_plural(earlier))
    is_far_off = year >= 2060 and not cues.follows_label(phrase.tokens, phrase.first)
    is_plainly_recent = year in _RECENT and year % 5 != 0
    is_likely = has_usual_cents or is_far_off or (is_stated and not is_plainly_recent)
    is_cued = phrase.after() in _OF_WORKS or phrase.is_near(_OF_CAREERS)
    is_cued = is_cued or (year >= _RECENT.stop and not is_value and phrase.is_near(_OF_FORECASTS))
    return is_likely and not (is_cued or _has_history(phrase))


def _may_be_time(phrase: Phrase, year: int) -> bool:
    """Whether the 24-hour clock is a likely reading."""
    before, minutes = phrase.before(), year % 100
    is_round = minutes % 5 == 0
    if minutes >= 60:
        return False
    if before in ("is", "it's", "now") and not _has_history(phrase):
        return year < 2020 or year >= _RECENT.stop
    if is_round and phrase.is_near(_OF_PROPOSALS) and not _has_history(phrase):
        is_proposed = before in _BEFORE_PROPOSED or (phrase.before(2), before) == ("how", "about")
        if is_proposed or phrase.after() in _AFTER_PROPOSED:
            return True
    is_timetable = phrase.is_near(_OF_TIMETABLES)
    is_routine = phrase.is_near(_OF_ROUTINES) or phrase.earlier[-1:] == ["be"]  # `Be home by`
    is_routine = is_routine and not phrase.is_near(_OF_FORECASTS)
    if year in _RECENT:
        is_placed = before in _BEFORE_TIME or before == "due" or phrase.after() == "tonight"
        is_asked = "me" in phrase.earlier[1:3]  # `call me after`
        # These speak of what is to come, which a year long past cannot be.
        is_too_late = year < 2020 and (is_routine or is_asked or before == "due")
        return is_round and is_placed and (is_timetable or is_too_late)
    if is_timetable or is_routine:
        return before in _BEFORE_TIME or not _has_history(phrase)
    if year >= _RECENT.stop:
        is_likely = is_round and not phrase.is_near(_OF_FORECASTS)
    else:
        is_likely = phrase.is_near(cues.EVENTS) or (is_round and before != "since")
    return is_likely and not _has_history(phrase)


def _has_history(phrase: Phrase) -> bool:
    """Whether its sentence speaks of dates, or has another number that is surely a year."""
    if phrase.is_near(cues.HISTORY | _MONTHS - {"may"}):
        return True
    return any(
        (year := _year_of(other.words)) and (_is_dated(other) or _is_only_a_year(other, year))
        for other in phrases_in(phrase.sentence)
        if other.words != phrase.words and not counts_something(other)
    )


def _is_only_a_year(phrase: Phrase, year: int) -> bool:
    is_plain = year % 5 != 0 and year % 100 not in cues.USUAL_CENTS
    return is_plain or not values.pair(phrase.words)


def _is_dated(phrase: Phrase) -> bool:
    """Whether the words before it call for a year: `in`, `March first,` or `Q four`."""
    if (phrase.before() or phrase.prefix[:-1].lower()) in _BEFORE_YEAR:
        return True
    if phrase.before() == "of" and phrase.before(2) in _PARTS_OF_YEAR:
        return True
    earlier = phrase.tokens[max(0, phrase.first - 3) : phrase.first]
    if not earlier or earlier[-1].has_full_stop:
        return False
    last = earlier[-1].word.rpartition("-")[2]
    is_number = last in SMALL or last in ORDINALS or last[:1].isdigit()
    return is_number and any(token.core in (*cues.MONTHS, "Q", "H") for token in earlier)
