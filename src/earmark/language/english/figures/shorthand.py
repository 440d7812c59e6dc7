"""Numbers said in short: `two fifty million`, `one twenty over eighty`, `four X`, `R two`."""

from earmark.language.english import cues
from earmark.language.english.figures import labels, values
from earmark.language.english.figures.money import SIGNS
from earmark.language.english.figures.phrases import Figure, Phrase
from earmark.language.english.figures.units import counts_something, is_plural
from earmark.language.english.figures.values import NAMED_SCALES, Amount
from earmark.language.english.function_words import DETERMINERS, FUNCTION_WORDS

# Nobody gives these to two decimal places, as they do dollars and percentages.
_WHOLE_UNITS = frozenset("basis bps crore crores lakh lakhs people employees".split())
_BEFORE_TIME = DETERMINERS | frozenset("at by until till before after since around from to".split())
_VERBS = frozenset("works sounds seems suits looks means makes feels gives gets leaves".split())
_SYSTOLIC, _DIASTOLIC = range(70, 261), range(30, 161)  # In mmHg.
_OF_PRESSURE = frozenset("pressure pressures bp systolic mmhg mercury vitals reading".split())
_SUFFIXES = {"x": "x", "k": "K", "p": "p"}  # Times, thousands and pence.
_AFTER_MULTIPLE = FUNCTION_WORDS | frozenset(
    "more less faster slower higher lower growth leverage ebitda earnings revenue return".split()
)
_AFTER_COUNT = frozenset("of more or to time day week month year hour minute".split())
_CODE_LETTERS = frozenset("BCDEFGLMPRSTV")  # The others are also words, or unknowns in algebra.


def short_amount(phrase: Phrase) -> Amount | None:
    """An amount said without its `hundred`, where it cannot be a time, a price or two numbers."""
    *words, scale = phrase.words if phrase.words[-1] in NAMED_SCALES else [*phrase.words, ""]
    whole = words[: words.index("point")] if "point" in words else words
    digits, after = values.digit_string(whole), phrase.after()
    if phrase.prefix or phrase.suffix or len(whole) < 2 or not digits or digits[0] == "0":
        return None
    if not labels.follows_opener(phrase) or phrase.before() in ("this", "that", "which", "each"):
        return None
    if after in SIGNS and phrase.before() not in ("a", "an"):  # `two fifty million dollar deals`
        return None
    has_unit = bool(scale) or after in _WHOLE_UNITS
    if (halves := values.pair(whole)) and halves[0] < 10:
        # `five ten million` and `six twelve months` are ranges.
        is_range = halves[1] == 10 or 10 < halves[1] <= min(19, 3 * halves[0])
        is_sure = not is_range and (has_unit or whole != words or _is_count(phrase, *halves))
    else:
        # Digit by digit. `Two two three` may be a stutter, and `two three four five` a list.
        is_spelt = len(digits) == len(whole) > 3 and digits not in "123456789"
        is_sure = is_spelt and has_unit and whole[0].isalpha()
    fraction = values.amount(["zero", *words[len(whole) :]])
    return Amount(f"{int(digits):,}{fraction.digits[1:]}", scale) if is_sure and fraction else None


def _is_count(phrase: Phrase, hundreds: int, rest: int) -> bool:
    """`added one seventy one branches`, unlike `two twelve packs` and `two fifty milligrams`."""
    after = phrase.after()
    if not is_plural(after) or after in _VERBS or phrase.before() in _BEFORE_TIME:
        return False
    if rest < 60 and not phrase.before():  # It may be a time of day.
        return False
    is_compound = rest > 20 and rest % 10 and rest not in cues.USUAL_CENTS
    return bool(is_compound or hundreds == 1) and not counts_something(phrase)


def shorthand_figure(phrase: Phrase) -> Figure | None:
    if phrase.prefix or phrase.suffix:
        return None
    return _blood_pressure(phrase) or _suffixed(phrase) or _code(phrase)


def _blood_pressure(phrase: Phrase) -> Figure | None:
    low = phrase.next(skip=1) if phrase.after() == "over" and phrase.after(2) else None
    if not low or low.suffix or _whole(phrase) not in _SYSTOLIC or _whole(low) not in _DIASTOLIC:
        return None
    has_unit = low.after() in ("mm", "millimeters", "millimetres")
    if not has_unit and (counts_something(low) or is_plural(low.after())):
        return None
    is_sure = has_unit or phrase.is_near(_OF_PRESSURE)
    is_sure = is_sure or bool(values.pair(phrase.words) and not phrase.is_near(cues.PRICES))
    text = f"{_whole(phrase)}/{_whole(low)}"
    return (
        Figure(phrase.first, low.stop, text) if is_sure and _whole(phrase) > _whole(low) else None
    )


def _whole(phrase: Phrase) -> int:
    if halves := values.pair(phrase.words):
        return 100 * halves[0] + halves[1]
    amount = values.amount(phrase.words)
    return int(amount.digits) if amount and amount.digits.isdecimal() and not amount.scale else 0


def _suffixed(phrase: Phrase) -> Figure | None:
    """`2.5x`, `50K` and `35p`, but not `two X chromosomes`."""
    amount = values.amount(phrase.words) if phrase.after() in _SUFFIXES else None
    if not amount or amount.scale or phrase.words[0] == "point":
        return None
    if phrase.tokens[phrase.stop].follows_pause:
        return None
    letter, following = phrase.after(), phrase.after(2)
    if letter == "x":
        is_sure = following in {"", *_AFTER_MULTIPLE}
    else:  # Not `two p values`, nor `ten p m`.
        is_sure = amount.value >= 10 and (len(following) != 1 or following == "a")
    return phrase.figure(amount.digits + _SUFFIXES[letter], 1) if is_sure else None


def _code(phrase: Phrase) -> Figure | None:
    """`the R2 amount`, but not `plan B two years ago`."""
    letter = phrase.tokens[phrase.first - 1].core if phrase.before() else ""
    number, after = values.cardinal(phrase.words), phrase.after()
    if letter not in _CODE_LETTERS or not number or number > 99:
        return None
    is_count = counts_something(phrase) or is_plural(after) or after in _AFTER_COUNT
    if is_count or len(after) == 1 or phrase.before(2) not in {"", "plus", *FUNCTION_WORDS}:
        return None
    return Figure(phrase.first - 1, phrase.stop, f"{letter}{number}")
