"""Lines that are not one term each: terms with commas between them, and sentences."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from earmark.errors import InputError, check_cancelled
from earmark.language.english import term_lists as english
from earmark.language.english.term_lists import is_lower_case, is_sentence
from earmark.vocabulary.cells import ARROW, DEFINITION_MARK, Item, is_only_quotations, unquoted
from earmark.vocabulary.headings import is_plural_category
from earmark.vocabulary.reading import Reading, example
from earmark.vocabulary.terms import MAX_TERMS, too_many_terms

MAX_PROSE_IN_A_PROMPT = 100_000
_ENCLOSED = re.compile(r'"[^"]*"|“[^“”]*”|\([^()]*\)')
# A glossary defines each term once, and a speaker has many turns.
_LEAST_TURNS_A_SPEAKER = 2


class _Fragment(NamedTuple):
    text: str
    is_prose: bool = False
    is_labelled: bool = False
    """It follows a label such as `Terms:`."""


def one_term_each(items: list[Item], reading: Reading) -> list[Item]:
    """Commas separate terms if most lines have them, and always in a prompt.

    Prose gives its names. In a list of a term a line, the odd comma or long phrase stays.
    """
    if reading.is_prompt:
        return _in_prompt(items, reading)
    lines = _split(items, is_prompt=False)
    fragments = [fragment for line in lines for fragment in line]
    if _is_mostly_prose(fragments):
        reading.warn("reads as prose, so only its names are taken; put a long term in quotes")
        entries = [each.text for each in fragments if each.is_labelled or "|" in each.text]
        return [*map(Item, entries), *_names([item.text for item in items], "\n", reading)]
    if not _mostly_have_commas(items, lines, reading.is_file):
        return items
    reading.note("commas are taken to separate terms; put a term that has one in quotes")
    return _with_names(*_terms_and_prose(items, lines), reading)


def _in_prompt(items: list[Item], reading: Reading) -> list[Item]:
    commas = sum(len(english.COMMA.findall(item.text)) for item in items)
    if commas and commas + len(items) > MAX_TERMS:
        raise too_many_terms(reading.name)  # Before the slow part.
    terms, prose = _terms_and_prose(items, _split(items, is_prompt=True))
    # The name in `Kessaryn earnings call` is often said on its own.
    phrases = (item.text for item in terms if not (item.text.islower() or "|" in item.text))
    phrases = (text for text in phrases if is_lower_case(text) and not ARROW.search(text))
    terms += _names([text for text in phrases if " " in text], ".\n", reading)
    if sum(map(len, prose)) > MAX_PROSE_IN_A_PROMPT:
        raise InputError(
            f"{reading.name}: more than {MAX_PROSE_IN_A_PROMPT:,} characters of prose, the limit"
        )
    return _with_names(terms, prose, reading)


def _split(items: list[Item], *, is_prompt: bool) -> list[list[_Fragment]]:
    """Each line's terms and sentences."""
    labels = [item.text.partition(": ")[0] for item in items if ": " in item.text]
    has_speakers = len(labels) > _LEAST_TURNS_A_SPEAKER * len(set(labels))
    return [
        [_Fragment(item.text)]
        if _is_one_entry(item, is_prompt, has_speakers)
        else [*_fragments(item.text, is_prompt)]
        for item in items
    ]


def _terms_and_prose(
    items: list[Item], lines: list[list[_Fragment]]
) -> tuple[list[Item], list[str]]:
    terms = [
        item if each.text == item.text else Item(each.text)
        for item, line in zip(items, lines, strict=True)
        for each in line
        if not each.is_prose
    ]
    return terms, [each.text for line in lines for each in line if each.is_prose]


def _with_names(terms: list[Item], prose: list[str], reading: Reading) -> list[Item]:
    """The terms of lines that were split, and then the names in the prose among them."""
    reading.is_split = True
    if prose:
        say = reading.warn if terms else reading.note  # Among terms, it may be a long one.
        say(f"{example(prose)} reads as prose, so only its names are taken")
    return terms + _names(prose, "\n", reading)


def _is_one_entry(item: Item, is_prompt: bool, has_speakers: bool) -> bool:
    """Quotes, emphasis, an alias or a definition show where a term ends."""
    text = item.text
    if text.isalnum() or item.term_ends or is_only_quotations(text):
        return True
    if is_prompt or len(ARROW.findall(text)) > 1:
        return False
    if "|" in text or ARROW.search(text):
        return True
    text = _ENCLOSED.sub("", text) if len(_parts(text)) > 1 else text  # `Exane (a broker), Sify`
    mark = None if has_speakers else DEFINITION_MARK.search(text)
    term = text[: mark.start()] if mark else ""
    return bool(term) and not (english.COMMA.search(term) or is_sentence(term) or _is_label(term))


def _fragments(line: str, is_prompt: bool) -> Iterator[_Fragment]:
    is_labelled = False
    for sentence in english.SENTENCE_END.split(line):
        check_cancelled()
        lead_in, colon, rest = sentence.partition(": ")
        if colon and _is_label(lead_in):
            sentence, is_labelled = rest, True
        elif colon and is_sentence(f"{lead_in}:"):
            yield _Fragment(f"{lead_in}:", is_prose=True)
            sentence = rest
        parts = _parts(sentence)
        clauses = sum(map(is_sentence, parts))
        is_wordy = 3 * clauses > len(parts) or (clauses and sentence.count(" ") >= 4 * len(parts))
        if (is_wordy and not is_labelled) or english.GREETING.match(sentence):
            # On a line of its own, `Where is my order` may be a phrase to listen for.
            is_long_or_ended = sentence.count(" ") > 6 or not sentence[-1].isalnum()
            yield _Fragment(sentence, is_long_or_ended or (is_prompt and not sentence.islower()))
            continue
        for part in parts:
            if part[0].isupper() and is_sentence(part):
                yield _Fragment(part, is_prose=True)
            elif term := english.FINAL_STOP.sub("", english.ITEM_MARK.sub("", part)):
                yield _Fragment(term, is_labelled=is_labelled)


def _parts(sentence: str) -> list[str]:
    """Split at the commas that are outside quotes and brackets."""
    if sentence[:1] + sentence[-1:] == "[]" and sentence.count("[") == 1:
        sentence = sentence[1:-1]
    hidden = _ENCLOSED.sub(lambda found: "_" * len(found[0]), sentence)
    ends = [found.start() for found in english.COMMA.finditer(hidden)]
    parts = (
        sentence[start + 1 : end] for start, end in zip([-1, *ends], [*ends, None], strict=True)
    )
    return [part.strip() for part in parts if unquoted(part)]


def _is_label(text: str) -> bool:
    return bool(english.LABEL.fullmatch(text)) or is_plural_category(text)


def _is_mostly_prose(fragments: list[_Fragment]) -> bool:
    """Over a third of the fragments are, with over half of the characters."""
    prose = [len(each.text) for each in fragments if each.is_prose]
    total = sum(len(each.text) for each in fragments)
    return 3 * len(prose) > len(fragments) and 2 * sum(prose) > total


def _mostly_have_commas(items: list[Item], lines: list[list[_Fragment]], is_file: bool) -> bool:
    """Whether most lines hold several entries. In a file, `Crosby, Stills & Nash` holds one."""

    def may_be_one_name(text: str) -> bool:
        return is_file and ";" not in text and len(ARROW.findall(text)) < 2

    counts = [
        len(line)
        for item, line in zip(items, lines, strict=True)
        if len(line) > 1 + may_be_one_name(item.text) and english.COMMA.search(item.text)
    ]
    is_a_column = len(counts) > 2 and max(counts) == 2  # As of `Lee, Ann` or `Portland, Oregon`.
    return 2 * len(counts) > len(items) and not is_a_column


def _names(texts: list[str], separator: str, reading: Reading) -> list[Item]:
    if not texts:
        return []
    from earmark.extraction import terms_in_text

    reading.is_split = True
    prose = separator.join(texts)
    return [Item(name, len(name)) for name in terms_in_text(prose, name=reading.name)]
