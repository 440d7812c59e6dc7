"""The dictation style: spoken punctuation is obeyed, and the result is made readable."""

import re
from bisect import bisect
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from earmark.language.dictation import CLOSE_QUOTE, OPEN_QUOTE, Command, commands
from earmark.language.english import function_words as small
from earmark.language.english.cues import MONTHS
from earmark.language.english.names import is_unlike_english
from earmark.language.english.parts_of_speech import tags
from earmark.language.english.sentences import ends_sentence
from earmark.language.fillers import is_filler
from earmark.language.frequencies import COUNTED, zipf
from earmark.language.readable import code_for
from earmark.language.tokens import TextToken
from earmark.transcript.records import Segment, Word
from earmark.transcript.segments import segment
from earmark.transcript.style.readable import readable_transcript
from earmark.transcript.timed_text import TextWord, text_of, text_words, with_row
from earmark.transcript.value import Transcript

_STOPS = ".,;:?!…"
_OPENERS, _CLOSERS = (OPEN_QUOTE, "("), (CLOSE_QUOTE, ")")
_STRAIGHT = str.maketrans(OPEN_QUOTE + CLOSE_QUOTE, '""')  # As the model writes them.
# A line with one of these greets or signs off, so the comma at its end is no mere pause.
_SALUTATION = re.compile(r"\b(dear|hi|hello|regards|sincerely|faithfully|wishes|thanks|cheers)\b")
_LONGEST_SALUTATION = 4  # In words.
# A word lasts until its command ends, which is then no pause, unless the command came this late.
_LATE_SECONDS = 1.0
_SMALL_WORD_ZIPF = 6.0  # Once in a thousand words.


def dictated_transcript(transcript: Transcript) -> Transcript:
    warnings = list(dict.fromkeys([*transcript.warnings, *language_warnings(transcript)]))
    row = text_words(transcript)
    tokens = list(_tokens(row, transcript))
    runs = [] if _is_foreign(tokens, transcript) else list(_runs(tokens))
    if runs:
        transcript = with_row(transcript, _obeyed(row, tokens, runs))
    transcript = readable_transcript(transcript)
    if runs and transcript.words and transcript.segments:
        transcript = replace(transcript, segments=line_segments(text_words(transcript)))
    return replace(transcript, style="dictation", warnings=warnings)


def language_warnings(transcript: Transcript) -> list[str]:
    if not transcript.text.strip() or code_for(transcript.text, transcript.language) == "en":
        return []
    return ["this does not seem to be English, and the dictation style knows only English commands"]


def line_segments(row: Sequence[TextWord]) -> list[Segment]:
    """The sentences of a row of words. The end of a line ends one too."""
    starts = [at for at, each in enumerate(row) if at and "\n" in each.space]
    lines = (row[start:stop] for start, stop in pairwise([0, *starts, len(row)]))
    return [found for line in lines for found in segment([each.word for each in line])]


def ends_in_command(words: Sequence[Word]) -> bool:
    """Whether the words end in a spoken mark or line break that nothing later can undo."""
    tokens = [TextToken.of(word.text) for word in words]
    if not (tokens and tokens[-1].has_full_stop):
        return False
    return any(c.stop == len(tokens) and c.mark not in _CLOSERS for c in commands(tokens))


def with_mark(text: str, mark: str) -> str:
    """A word with a mark at its end, in place of the stop or comma that it had."""
    if mark[0] not in _STOPS:
        return text + mark
    bare = _without_stops(text)
    has_ended = bare.rstrip('"”)').endswith((".", "?", "!"))
    return bare + (mark.removeprefix(".") if has_ended else mark)


def _without_stops(text: str) -> str:
    """The full stop of an abbreviation stays."""
    bare = text.rstrip(_STOPS)
    is_short = text.startswith(f"{bare}.") and not ends_sentence(f"{bare}.", "Name")
    return f"{bare}." if is_short and len(bare) > 1 and bare != "No" else bare


def _is_foreign(tokens: Sequence[TextToken], transcript: Transcript) -> bool:
    """A dictated list of names may pass for Italian, but it has none of Italian's small words."""
    code = code_for(transcript.text, transcript.language)
    if code == "en" or code not in COUNTED:
        return False
    return any(zipf(token.word, code, common_only=True) >= _SMALL_WORD_ZIPF for token in tokens)


def _tokens(row: Sequence[TextWord], transcript: Transcript) -> Iterator[TextToken]:
    """A word that the list wrote is no command, and keeps its capitals."""
    fixes = sorted((fix.start, fix.end) for fix in transcript.corrections or [])
    for word, _, _ in row:
        count = bisect(fixes, (word.middle,)) if transcript.words else 0
        is_fixed = count > 0 and word.middle < fixes[count - 1][1]
        yield replace(TextToken.of(word.text), is_fixed=is_fixed)


def _runs(tokens: Sequence[TextToken]) -> Iterator[list[Command]]:
    """Commands that follow each other. Each takes in the fillers on both sides of it."""
    run: list[Command] = []
    for mark, first, stop in commands(tokens):
        while first > (run[-1].stop if run else 0) and is_filler(tokens[first - 1].core, "en"):
            first -= 1
        while stop < len(tokens) and is_filler(tokens[stop].core, "en"):
            stop += 1
        if run and run[-1].stop < first:
            yield run
            run = []
        run.append(Command(mark, first, stop))
    if run:
        yield run


def _obeyed(
    row: Sequence[TextWord], tokens: Sequence[TextToken], runs: Sequence[list[Command]]
) -> list[TextWord]:
    """The row with each run of commands turned into marks on the words beside it."""
    new = list(row[: runs[0][0].first])
    for run, end in zip(runs, [*(run[0].first for run in runs[1:]), len(row)], strict=True):
        first, stop, marks = run[0].first, run[-1].stop, [command.mark for command in run]
        said = row[first].word.start, row[stop - 1].word.end
        closing = [mark for mark in marks if mark in _STOPS or mark in _CLOSERS]
        if closing and not new:  # Nothing was said before it, so the mark stands alone.
            new.append(row[first]._replace(word=replace(row[first].word, text=""), space=""))
        if new:
            word = new[-1].word
            text = _closed(word.text, closing) if closing else _left_open(new, marks[0])
            ending = said[1] if said[0] - word.end < _LATE_SECONDS else word.end
            new[-1] = new[-1]._replace(word=replace(word, text=text, end=max(word.end, ending)))
        if stop < end:
            breaks = "".join(mark for mark in marks if mark.isspace())
            is_new = any(
                token.has_full_stop or token.core.istitle() for token in tokens[first:stop]
            )
            text = _opened(tokens[stop : stop + 2], new[-1].word.text if new else "", marks, is_new)
            space = (breaks or row[stop].space or " ") if new else ""
            new.append(row[stop]._replace(word=replace(row[stop].word, text=text), space=space))
            new += row[stop + 1 : end]
    return new


def _closed(text: str, marks: Sequence[str]) -> str:
    """A word with spoken marks in place of the model's."""
    for closer in set(marks) & set(_CLOSERS):
        text = re.sub(f"[{closer}{closer.translate(_STRAIGHT)}][{_STOPS}]*$", "", text)
    text = _without_stops(text)
    for mark in marks:
        text = with_mark(text, mark.translate(_STRAIGHT))
    return text


def _left_open(row: Sequence[TextWord], mark: str) -> str:
    """The last word, before a line break, a quotation or a bracket with no spoken mark.

    The model often writes a spoken mark itself, so one that fits the place stays.
    """
    text = row[-1].word.text
    if mark.isspace():
        line = text_of(row[-_LONGEST_SALUTATION:]).rpartition("\n")[2].lower()
        return text if _SALUTATION.search(line) else text.removesuffix(",")
    return text if mark == OPEN_QUOTE and text.endswith((",", ":")) else _without_stops(text)


def _opened(tokens: Sequence[TextToken], before: str, marks: Sequence[str], is_new: bool) -> str:
    """The first token, after the marks. `is_new` says that the model may have begun a sentence."""
    token = tokens[0]
    lead = "".join(mark for mark in marks if mark in _OPENERS).translate(_STRAIGHT)
    is_speech = OPEN_QUOTE in marks and before.endswith((",", ":"))
    has_ended = any(mark in ".?!" or mark.isspace() for mark in marks)
    if not before or is_speech or has_ended:
        token = token.capitalized()
    elif _is_common(tokens, is_new):
        token = replace(token, core=token.core.lower())
    return replace(token, lead=lead or token.lead).text


def _is_common(tokens: Sequence[TextToken], is_new: bool) -> bool:
    """Whether the first token has a capital only because the model began a sentence with it."""
    token, word = tokens[0], tokens[0].word
    if token.is_fixed or token.core != token.core.capitalize() or word.partition("'")[0] == "i":
        return False
    if token.core in MONTHS or word.endswith("day") != (word in ("today", "yesterday")):
        return False
    if word in small.FUNCTION_WORDS | small.ASIDES:
        return True
    opens_name = not token.trail and tokens[-1] is not token and tokens[-1].core[:1].isupper()
    if not is_new or opens_name or is_unlike_english(word):
        return False
    return not tags([",", word, "."])[1].startswith("NNP")
