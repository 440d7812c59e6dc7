"""Telling the end of a sentence from the end of an abbreviation."""

import re

from earmark.language.english.names import GENERATION, SAINT, SHORT_COMPANY_ENDING, TITLE

_QUOTES_AND_BRACKETS = "\"'“”‘’«»()[]"
_TITLE = re.compile(rf"({TITLE}|vs|cf|e\.g|i\.e)\.")
_ABBREVIATION = re.compile(
    rf"({SHORT_COMPANY_ENDING}|{GENERATION}|{SAINT}|Bros|Ave|Dept|Ph\.D|etc|approx"
    r"|Jan|Feb|Aug|Sept?|Oct|Nov|Dec|[A-Z]|([A-Za-z]\.)+[A-Za-z])\."
)
# After `Inc.` or `U.S.`, a capital alone does not tell a new sentence from the rest of a name.
_OPENER = re.compile(
    r"(A|An|And|As|At|But|For|He|How|However|I|If|In|It|Let|Now|On|Our|Please|She|So|Thanks?|That"
    r"|The|There|These|They|This|Those|Today|We|What|When|With|Yes|You|Your)\b(?!\.)"
)


def is_title(word: str) -> bool:
    return bool(_TITLE.fullmatch(word))


def ends_sentence(word: str, following: str) -> bool:
    text, after = (each.strip(_QUOTES_AND_BRACKETS) for each in (word, following))
    if _TITLE.fullmatch(text) or (text == "No." and after[:1].isdigit()):
        return False
    if _ABBREVIATION.fullmatch(text):
        return bool(_OPENER.match(after))
    return text.endswith((".", "?", "!", "…", "。", "？", "！")) and not after.islower()
