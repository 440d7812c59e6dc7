"""How people write a list of terms in running English, and what marks a sentence instead."""

import re

from earmark.language.english.function_words import CONTRACTIONS, SUBJECTS
from earmark.language.english.names import (
    COMPANY_ENDING,
    GENERATION,
    PARTICLES,
    SHORT_COMPANY_ENDING,
    TITLE,
)


def _not_after(words: str) -> str:
    return "".join(rf"(?<!\b{word}\.)" for word in words.split("|"))


# Does not split `Amazon.com, Inc.` or `1,000`.
COMMA = re.compile(
    r"[;，、；]|(?:(?<!\d),|,(?!\d))"
    rf"(?! ?(?:{COMPANY_ENDING}|{GENERATION})\b(?![-\w]))"
)
# Does not split `St. Jude`, `J. Crew` or `Yahoo! Finance`.
SENTENCE_END = re.compile(
    rf"(?:(?<=\w{{3}}\.){_not_after(f'{TITLE}|{SHORT_COMPANY_ENDING}|Bros')}"
    r"|(?<=[?…])|(?<=\.\.\.)) "
)
LABEL = re.compile(
    r"(?:\w+ ){0,4}(?:glossary|vocabulary|terms|keywords|words|names|speakers|spellings?)",
    re.IGNORECASE,
)
ITEM_MARK = re.compile(r"^(?:and|or|[-*•]|\d{1,3}[.)]) ")
FINAL_STOP = re.compile(rf"\.$(?<!\.\w\.){_not_after(f'{SHORT_COMPANY_ENDING}|{GENERATION}')}")
GREETING = re.compile(r"(?:Hello|Hi|Okay|Um+|Uh|Hm+|Well|So|Yes|Yeah|Thanks)(?:[,!] [a-zI]|[.!]$)")
# `Nguyen (pronounced "win")`
PRONOUNCED = re.compile(
    r"[-–—:(;,] ?(?:pronounced(?: as| like)?|pronunciation:|sounds like|say:|say(?= [\"“]))"
    r":? [\"“'‘]?([^\"“”(),;.]{0,200}[^\"“”'’(),;. ])",
    re.IGNORECASE,
)

LOWER_CASE_IN_TITLES = PARTICLES | set(
    "a an and at by di du for from in la le of on or the to vs with".split()
)
_WORD = re.compile(r"[^\W\d_](?:[\w'’-]|\.(?=\w))*+")
# Prepositions are no sign of a sentence: `cash flow from operations` is a term.
_ONLY_IN_SENTENCES = (
    SUBJECTS | CONTRACTIONS | set("is are was were has have this these please thank thanks".split())
)
_OFTEN_IN_SENTENCES = frozenset(
    "the a an it that you your our my me us will can do about today welcome".split()
)
_LONG_TERM_WORDS, _LONGEST_TERM_WORDS = 8, 12


def is_lower_case(text: str) -> bool:
    """Whether it has a lower-case word that a title, such as `Gone with the Wind`, would not."""
    words = _WORD.findall(text)
    return any(word.islower() and word not in LOWER_CASE_IN_TITLES for word in words)


def is_sentence(text: str) -> bool:
    """Whether it has a subject or a verb such as `is`, or else a capital and two weaker signs."""
    text = text.partition("|")[0].strip()
    if " " not in text or not is_lower_case(text):
        return False
    first, *rest = _WORD.findall(text.replace("’", "'"))
    words = [first.lower(), *rest]
    # The last word does not count, for `nice to have`.
    if len(words) > _LONGEST_TERM_WORDS or _ONLY_IN_SENTENCES.intersection(words[:-1]):
        return True
    if first in ("It", "There"):
        return True
    signs = len(_OFTEN_IN_SENTENCES.intersection(words)) + (len(words) > _LONG_TERM_WORDS)
    signs += len(words) > 3 and text.endswith((".", "!", "?", ":", "…"))
    return first[0].isupper() and signs > 1
