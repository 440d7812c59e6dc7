"""How English writes proper names, and what it attaches to them."""

import re

POSSESSIVE = "'s"
NEGATION = "'t"
# Parts of regular expressions, without their full stops. All patterns for titles and company
# endings are built from these.
PERSONAL_TITLE = "Mrs|Mr|Ms|Dr|Prof"
TITLE = f"{PERSONAL_TITLE}|Messrs|Mme|Sra|Sen|Gov|Rev|Mt"
SAINT = "St"  # Or `Street`, which may end a sentence.
GENERATION = "Jr|Sr"
SHORT_COMPANY_ENDING = "Inc|Corp|Cos|Co|Ltd"
COMPANY_ENDING = rf"{SHORT_COMPANY_ENDING}|LLC|L\.?L?P|(?i:plc)|AG|S\.?A|N\.?V|GmbH"
# What may follow a comma in a person's name: `Ann Lee, Jr.`, `Ann Lee, III`, `Ann Lee, PhD`.
NAME_SUFFIX = rf"(?:{GENERATION})\b|I+$|Ph\.?D|M\.?D\b"
# Titles and endings that have no vowel, and would pass for acronyms if typed in capitals. `MS` and
# `SR` are left out, since they often are acronyms.
VOWELLESS_ABBREVIATIONS = frozenset({"MR", "MRS", "DR", "JR", "LTD"})

HONORIFIC = re.compile(rf"^(?:{PERSONAL_TITLE}|Miss)\.? ")
LEGAL_FORM = re.compile(rf",? (?:& )?(?:{COMPANY_ENDING})$")
INITIAL = re.compile(rf"\b(?:[A-Z]|{SAINT})\.")
# A full stop that does not end the sentence.
ABBREVIATION = re.compile(rf"(?<![\w&-])({TITLE}|{SAINT}|[A-Z])\.(?= \w)(?<!U\.[SK]\.)(?<!S\.A\.)")
# An ending that is not part of the name: Acme's, Acme-based.
CLITIC = re.compile(r"'(?i:s|ll|d|m|re|ve)$|-(?:based|owned|led|backed|related|branded|[a-z]{6,})$")
# Has capitals but is no name: 5M, 10AM, USD1.5.
QUANTITY = re.compile(r"(?:[A-Z]{3})?\d[\d.,]*(?:[KMB]|[AP]M)|[A-Z]{3}\d[\d.,]+")
# Words that stay in lower case inside a name.
PARTICLES = frozenset({"de", "del", "da", "van", "von", "der"})
JOINERS = PARTICLES | {"&", "di", "du", "bin", "al"}
_INSTITUTION = re.compile("Bank|College|Department|Hospital|Institute|Ministry|School|University")


def is_company(name: str) -> bool:
    """Whether the name ends in a legal form, such as `Inc.`"""
    return bool(LEGAL_FORM.search(name.rstrip(".")))


def joins_name(word: str, previous: str) -> bool:
    """`of` joins only after a word like `Bank`. Elsewhere it usually divides person from firm."""
    return word in JOINERS or (word == "of" and bool(_INSTITUTION.fullmatch(previous)))


# Both are on the Zipf scale, where 3 is once in a million words and 1 more is ten times as often.
_RARE = 3.0
_MORE_ENGLISH = 0.8


def is_unlike_english(word: str) -> bool:
    """Rare in English, or about as common in Finnish, which borrows names but few other words.

    The lists are lower-cased, so frequency alone cannot tell Michael from margin.
    """
    from wordfreq import zipf_frequency

    zipf = zipf_frequency(word, "en")
    return zipf < _RARE or zipf - zipf_frequency(word, "fi", "small") < _MORE_ENGLISH
