"""Abbreviations that have a conventional form: `10-K`, `non-GAAP`, `P&L`, `401(k)`.

The ways in which one may be heard follow from its form. The table says what must stand near it.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from earmark.language.english import cues
from earmark.language.english.figures.patterns import Found, any_of, find, whole_words
from earmark.language.english.figures.phrases import Figure
from earmark.language.english.figures.values import NOUGHTS
from earmark.language.english.function_words import DETERMINERS, FUNCTION_WORDS
from earmark.language.english.numbers import UNITS, continues_number, is_number, number_readings
from earmark.language.tokens import TextToken, word_after, word_before


class _Kind(NamedTuple):
    """Forms that are written if the sentence matches every pattern in `needs`, and not `unless`.

    In these patterns, `□` stands for the abbreviation itself.
    """

    forms: str
    """With spaces between them. `_` is a space inside one."""
    needs: tuple[str, ...] = ()
    unless: str = ""


_NEVER = "(?!)"
_ACCOUNTS = any_of(cues.MONEY | cues.inflected("margin sale quarter fiscal financial operating"))
_FILINGS = (
    any_of(r"forms? file[ds]? filings? sec securities disclos\w+ footnotes? proxy prospectus ipo")
    + r"|(annual|quarterly|current) report|risk factors|registration|□ report"
    + r"|details|described|issued|(noted|stated|discussed|outlined|reported) in"
    + r"|\b(in|see|read|review|refer to) (our|their|its|the company's) (\w+ ){0,2}□|recent □"
)
# A filing is a noun, unlike the amounts in `fined 10K` and `our 10K users`.
_OPENS_NOUN = (
    rf"({any_of(DETERMINERS)}|'s|\d|,|teen|"
    + any_of(r"forms? and or recent latest last next upcoming annual quarterly amended this that")
    + r") □|□ filing"
)
_ENDS_NOUN = (
    rf"□(\W*$|[^\w ]| {any_of(FUNCTION_WORDS)}| \w+(ed|ly)\b| "
    + any_of(
        r"filings? reports? forms? disclosures? registration statement later earlier soon today "
        r"yesterday tomorrow last next before after shows says has includes contains"
    )
    + ")"
)
_MEASURE = (
    r"(earnings|eps|net|operating|gross|diluted|profit\w*|revenues?|margins?|loss|income|tax rate"
    r"|(financial|accounting) (measure|result|statement|rule|standard)s?)\b"
)
_KINDS = [
    # In capitals and with their `and`, those with `&` need no cue. `PL` and `p and l` do.
    _Kind(
        "P&L", (rf"{_ACCOUNTS}|□ statement|(our|throughout|hits?|impact \w+) (the )?□",), "league"
    ),
    _Kind("R&D SG&A", (_ACCOUNTS,)),
    _Kind("G&A T&E O&M", (r"□ expenses?\b",)),
    _Kind("M&A", (r"merger|divest|buyback|□ (activity|deals?|pipeline|transactions?)\b",)),
    _Kind(
        "Q&A",
        (
            r"□ (session|portion)|operator|questions(?! (for|to|from) □)|remarks|with that,"
            r"|(call|lines?|floor) (up )?\w+ □",
        ),
        r"\b(test\w*|bugs?|builds?|release|quality|tickets?|engineers?|team)\b",
    ),
    _Kind("S&P_500"),
    _Kind("S&P", (r"□ (index|global)\b",)),
    _Kind("AT&T D&A D&O E&P FP&A P&C PP&E", (_NEVER,)),  # `DNA` and `PPE` are other things.
    _Kind("10-Q"),
    _Kind(
        "10-K 8-K 6-K 11-K 20-F 40-F",
        (f"{_FILINGS}|10-?q|ten q", f"forms? □|{_OPENS_NOUN}", f"forms? □|{_ENDS_NOUN}"),
        r"(?<!form) □.*\b(run|race|marathon)\b|\b(ran|runs?|running|race|marathon)\b.*(?<!form) □",
    ),
    # `S3` and `F1` are better known as other things.
    _Kind(
        "S-1 S-3 S-4 S-8 F-1 F-4", (r"forms? □|filed an □|\b(sec|registration|prospectus|ipo)\b",)
    ),
    _Kind("W-2 W-4 W-9", (r"\b(forms?|tax\w*|irs|employer|payroll)\b",)),
    _Kind("401(k)", unless=r"\b(about|around|over|than|nearly|was|were) □|□ (users|people|views)"),
    _Kind("403(b) 457(b)", (r"\b(plans?|retire\w*|contribut\w+|accounts?|ira|401)",)),
    _Kind("501(c)(3) COVID-19 CET1 CO2 B2B FY 4G 5G"),
    _Kind("B2C D2C", unless=r"\b(from|a to|grade\w*|point|plan) □"),
    _Kind(
        "24/7", (r"\b(open|availab|support|run|work|operat|monitor|access|service|care|online)",)
    ),
    _Kind("non-GAAP", unless=r"acido|□ (year|metabolic)"),
    _Kind(
        "GAAP",
        (
            rf"□ {_MEASURE}|\ba □ basis|(comparable|our) □ (measure|result)|□ (and|to|or) non\b"
            r"|\b(under|with) (u\.? ?s\.? )?□(\W*$|,)|non.gaa?p (and|to|or) □",
        ),
        r"\b(stop|pay|wage|gender|the|this|that|funding|clos\w+ \w+) □|old navy|stores?\b|retail",
    ),
]
# `Options M and A`, `K, P and L` and `A P P L E` name letters.
_AMONG_LETTERS = (
    r"(?<!and )(?<![&'.\w-])[b-hj-z],? □|□ [b-hj-z](?![\w&'-])|between □(?!.* and )|"
    + any_of(
        "letters? vitamins? options? rows? columns? gates? exhibits? initials? keys? grades? "
        "parts sections plans groups blocks points types variables buildings rooms"
    )
    + " □"
)


def _heard_as(form: str) -> str:
    """A pattern for the ways in which a recogniser may write the form."""
    parts = []
    for part in re.findall(r"non|GAAP|COVID|\d+|[A-Za-z&]", form):
        ways = {"&": ["&", "and", "n", ""], "GAAP": ["GAAP", "gap"]}.get(part, [part])
        if part.isdigit():
            ways += number_readings(part)[: 1 if len(part) < 3 else None]
            ways += ["to"] * (part == "2" and form[-1] in "BC")
        parts.append("|".join(ways).replace(" ", "[ -]").replace("oh", "(?:oh?|zero)"))
    joint = "[ -]" if form == "24/7" else "[ -]?"  # `247` is another number.
    return joint.join(f"(?:{part})" for part in parts)


_FORMS = [(form.replace("_", " "), kind) for kind in _KINDS for form in kind.forms.split()]
_PATTERN = whole_words(
    "(?:" + "|".join(f"({_heard_as(form)})" for form, _ in _FORMS) + ")(?-i:s)??"
)


def abbreviation_figures(tokens: Sequence[TextToken]) -> Iterator[Figure]:
    for found in find(_PATTERN, tokens):
        group = found.match.lastindex or 0
        (form, kind), said = _FORMS[group - 1], found.match[group]
        if _is_meant(found, said, form, kind):
            opens = form.startswith("non") and said[0] == "N"
            yield found.figure(("N" + form[1:] if opens else form) + found.match[0][len(said) :])


def _is_meant(found: Found, said: str, form: str, kind: _Kind) -> bool:
    if _is_in_number(found, said) or _is_a_word(found, said, form):
        return False
    if re.search(r"\b[A-Z]\b", form) and found.has(_AMONG_LETTERS):
        return False
    if "&" in said or "GAAP" in said or re.fullmatch(r"[A-Z -]+[ -]and[ -][A-Z]|P L", said):
        return True
    if re.fullmatch("[A-Z] and a", said) and not word_after(found.tokens, found.stop - 1):
        return True
    return all(map(found.has, kind.needs)) and not (kind.unless and found.has(kind.unless))


def _is_in_number(found: Found, said: str) -> bool:
    """Whether a number goes on outside it: `twenty eight K`, `after COVID nineteen percent`."""
    words = re.findall(r"[a-z]+|\d+", said.lower())
    before = found.prefix[:-1] or word_before(found.tokens, found.first)
    if before == "and":
        before = word_before(found.tokens, found.first, 2)
    after = found.suffix[1:] or word_after(found.tokens, found.stop - 1)
    is_quarter = words[-1] == "q" and after in ("one", "two", "three", "four", "1", "2", "3", "4")
    is_in_code = is_number(words[0]) and before in (*NOUGHTS, *UNITS[:10], "point")
    goes_on = continues_number(before, words[0]) or continues_number(words[-1], after)
    return is_quarter or is_in_code or goes_on


def _is_a_word(found: Found, said: str, form: str) -> bool:
    """Whether its case shows another meaning: `Ma`, `Rd`, `5 g`, `shares of Gap`."""
    if said == "Gap":  # The retailer, unless it opens a sentence in an accountant's words.
        is_technical = found.has(r"□ (eps|net|operating|gross|diluted)\b|per share|\bnon.gaa?p")
        return bool(word_before(found.tokens, found.first)) or not is_technical
    if form == "GAAP":
        return said == "gap" and bool(found.prefix)
    if form[0].isdigit() and form[-1] == "G":
        return said[-1].islower()
    return said.isalpha() and not said.isupper() and "GAAP" not in form
