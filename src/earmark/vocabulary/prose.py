"""Lines that are not one term each: terms with commas between them, and sentences."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from earmark.errors import InputError, check_cancelled
from earmark.extraction import terms_in_text
from earmark.language.english import term_lists as english
from earmark.language.english.term_lists import is_lower_case, is_sentence
from earmark.vocabulary.cells import ARROW, DEFINITION_MARK, Line, is_only_quotations, unquoted
from earmark.vocabulary.headings import is_plural_category
from earmark.vocabulary.notes import Reading
from earmark.vocabulary.terms import MAX_TERMS, too_many_terms

MAX_PROSE_IN_A_PROMPT = 100_000
_ENCLOSED = re.compile(r'"[^"]*"|“[^“”]*”|\([^()]*\)')
# Tells `Ann: hello` from `Exane: a broker`: a glossary defines each term once.
_LEAST_TURNS_A_SPEAKER = 2


class _Piece(NamedTuple):
    """One term or one sentence of a line."""

    text: str
    term_ends: int = 0
    is_prose: bool = False
    is_labelled: bool = False
    """Whether it follows a label such as `Terms:`."""


def one_term_each(lines: list[Line], reading: Reading) -> list[Line]:
    """Split the lines at their commas, and replace prose by the names in it.

    A prompt is always split. Any other list is left alone unless most of it has commas or is prose.
    """
    if reading.is_prompt:
        commas = sum(len(english.COMMA.findall(line.text)) for line in lines)
        if commas and commas + len(lines) > MAX_TERMS:
            raise too_many_terms(reading.name)  # Before the slow part.
    by_line = [*_pieces_by_line(lines, reading.is_prompt)]
    pieces = [piece for each in by_line for piece in each]
    terms = [Line(piece.text, piece.term_ends) for piece in pieces if not piece.is_prose]
    prose = [piece.text for piece in pieces if piece.is_prose]
    if reading.is_prompt:
        if sum(map(len, prose)) > MAX_PROSE_IN_A_PROMPT:
            limit = f"{MAX_PROSE_IN_A_PROMPT:,} characters of prose"
            raise InputError(f"{reading.name}: more than {limit}, the limit")
        # The name in `Kessaryn earnings call` is often said on its own.
        terms += _names(".\n".join(line.text for line in terms if _is_phrase(line.text)), reading)
    elif _is_mostly_prose(pieces):
        reading.warn("reads as prose, so only its names are taken; put a long term in quotes")
        terms = [Line(piece.text) for piece in pieces if piece.is_labelled or "|" in piece.text]
        return terms + _names("\n".join(line.text for line in lines), reading)
    elif _mostly_have_commas(lines, by_line, reading.is_file):
        reading.note("commas are taken to separate terms; put a term that has one in quotes")
    else:
        return lines
    reading.is_split = True
    say = reading.warn if terms else reading.note  # Among terms, a sentence may be a long term.
    say("{example} reads as prose, so only its names are taken", cases=prose)
    return terms + _names("\n".join(prose), reading)


def _names(prose: str, reading: Reading) -> list[Line]:
    if not prose:
        return []
    reading.is_split = True
    return [Line(name, len(name)) for name in terms_in_text(prose, name=reading.name)]


def _is_phrase(text: str) -> bool:
    """Whether it mixes capitals with everyday words, and has no alias."""
    is_mixed = " " in text and not text.islower() and is_lower_case(text)
    return is_mixed and "|" not in text and not ARROW.search(text)


def _pieces_by_line(lines: list[Line], is_prompt: bool) -> Iterator[list[_Piece]]:
    labels = [line.text.partition(": ")[0] for line in lines if ": " in line.text]
    has_speakers = len(labels) > _LEAST_TURNS_A_SPEAKER * len(set(labels))
    for line in lines:
        if _is_one_entry(line, is_prompt, has_speakers):
            yield [_Piece(line.text, line.term_ends)]
        else:
            yield [*_pieces(line.text, is_prompt)]


def _is_one_entry(line: Line, is_prompt: bool, has_speakers: bool) -> bool:
    """Whether quotes, emphasis, an alias or a definition show that the line is not to be split."""
    text = line.text
    if text.isalnum() or line.term_ends or is_only_quotations(text):
        return True
    if is_prompt or len(ARROW.findall(text)) > 1:
        return False
    if "|" in text or ARROW.search(text):
        return True
    if len(_split_at_commas(text)) > 1:
        text = _ENCLOSED.sub("", text)  # `Exane (a broker), Sify` is two terms.
    mark = None if has_speakers else DEFINITION_MARK.search(text)
    term = text[: mark.start()] if mark else ""
    return bool(term) and not (english.COMMA.search(term) or is_sentence(term) or _is_label(term))


def _pieces(text: str, is_prompt: bool) -> Iterator[_Piece]:
    """Split a line into sentences, and each sentence that is only a list into its terms."""
    is_labelled = False
    for sentence in english.SENTENCE_END.split(text):
        check_cancelled()
        lead_in, colon, rest = sentence.partition(": ")
        if colon and _is_label(lead_in):
            sentence, is_labelled = rest, True
        elif colon and is_sentence(f"{lead_in}:"):
            yield _Piece(f"{lead_in}:", is_prose=True)
            sentence = rest
        parts = _split_at_commas(sentence)
        clauses = sum(map(is_sentence, parts))
        is_wordy = 3 * clauses > len(parts) or (clauses and sentence.count(" ") >= 4 * len(parts))
        if (is_wordy and not is_labelled) or english.GREETING.match(sentence):
            # On a line of its own, `Where is my order` may be a phrase to listen for.
            is_long_or_ended = sentence.count(" ") > 6 or not sentence[-1].isalnum()
            is_prose = is_long_or_ended or (is_prompt and not sentence.islower())
            yield _Piece(sentence, is_prose=is_prose)
            continue
        for part in parts:
            if part[0].isupper() and is_sentence(part):
                yield _Piece(part, is_prose=True)
            elif term := english.FINAL_STOP.sub("", english.ITEM_MARK.sub("", part)):
                yield _Piece(term, is_labelled=is_labelled)


def _split_at_commas(sentence: str) -> list[str]:
    """Commas inside quotes and brackets do not count."""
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


def _is_mostly_prose(pieces: list[_Piece]) -> bool:
    """Whether prose makes up over a third of the pieces, and over half of the characters."""
    prose = [len(piece.text) for piece in pieces if piece.is_prose]
    total = sum(len(piece.text) for piece in pieces)
    return 3 * len(prose) > len(pieces) and 2 * sum(prose) > total


def _mostly_have_commas(lines: list[Line], by_line: list[list[_Piece]], is_file: bool) -> bool:
    """Whether most lines hold several entries. In a file, `Crosby, Stills & Nash` holds one."""
    counts = []
    for line, pieces in zip(lines, by_line, strict=True):
        may_be_a_name = is_file and ";" not in line.text and len(ARROW.findall(line.text)) < 2
        if len(pieces) > (2 if may_be_a_name else 1) and english.COMMA.search(line.text):
            counts.append(len(pieces))
    is_a_column = len(counts) > 2 and max(counts) == 2  # Of `Lee, Ann` or `Portland, Oregon`.
    return 2 * len(counts) > len(lines) and not is_a_column
