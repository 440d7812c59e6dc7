"""The terms in a prompt, which OpenAI's users write as a list, as prose or as both."""

import re

from earmark.errors import InputError
from earmark.extraction import terms_in_text
from earmark.language.english import term_lists
from earmark.vocabulary.terms import MAX_TERMS

MAX_PROSE_CHARACTERS = 100_000
_COMMENT = re.compile(r"^ *# [^\r\n]*", re.MULTILINE)
_MOST_WORDS = 6


def terms_in_prompt(prompt: str) -> list[str]:
    """List entries are taken as written. From sentences, only the names are taken."""
    prompt = _COMMENT.sub("", prompt)
    parts = term_lists.SEPARATOR.split(prompt)
    if len(parts) > MAX_TERMS and sum(map(bool, map(str.strip, parts))) > MAX_TERMS:
        raise InputError(f"more than {MAX_TERMS:,} terms, which is the limit")
    entries = [entry for part in parts for entry in _without_lead_in(_entry(part)) if entry]
    sentences = [entry for entry in entries if _is_sentence(entry)]
    if 3 * len(sentences) > len(entries):
        return _names(prompt)
    listed = [entry for entry in entries if not _is_sentence(entry) or _is_all_capitalised(entry)]
    wordy = [entry for entry in entries if _is_sentence(entry) or _is_mixed(entry)]
    return list(dict.fromkeys(listed + _names(".\n".join(wordy))))


def _entry(part: str) -> str:
    part = part.strip()
    if label := term_lists.LABEL.match(part):
        part = part[label.end() :]
    return term_lists.FINAL_STOP.sub("", term_lists.ITEM_MARK.sub("", part)).strip(' "“”[]')


def _without_lead_in(entry: str) -> list[str]:
    """Split a list's first term from the sentence that introduces it: `We discuss: Acme`."""
    lead_in, _, term = entry.rpartition(": ")
    return [lead_in, _entry(term)] if lead_in and _is_sentence(lead_in) else [entry]


def _words(entry: str) -> list[str]:
    """The words of the term itself, without the pronunciations that follow a `|`."""
    return entry.partition("|")[0].split()


def _is_sentence(entry: str) -> bool:
    words = _words(entry)
    if _is_all_capitalised(entry) and len(words) > 1:
        return False
    return len(words) > _MOST_WORDS or bool(term_lists.SENTENCE_CUE.search(" ".join(words)))


def _is_all_capitalised(entry: str) -> bool:
    return not any(
        word.islower() and word not in term_lists.LOWER_CASE_IN_NAMES for word in _words(entry)
    )


def _is_mixed(entry: str) -> bool:
    """Mixed case, as in `Kessaryn earnings call`. The name in it is often said on its own."""
    return not (entry.islower() or _is_all_capitalised(entry))


def _names(prose: str) -> list[str]:
    if len(prose) > MAX_PROSE_CHARACTERS:
        raise InputError(f"more than {MAX_PROSE_CHARACTERS:,} characters of prose, the limit")
    return terms_in_text(prose) if prose else []
