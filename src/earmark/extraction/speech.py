"""What was said in a transcript, without the labels, times and tags written around it."""

import csv
import html
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from earmark.errors import InputError
from earmark.extraction.excerpt import Excerpt
from earmark.language.english.transcripts import NAME, ROLE, TIME, may_be_speaker
from earmark.language.markup import GAP, TAG

TRANSCRIPT_SUFFIXES = (".txt", ".nlp", ".srt", ".vtt")

# Beside an arrow, the digits need no padding: Microsoft Teams writes 0:0:3.570.
_CUE_TIME = r"-?\d+(?::\d\d?){1,2}(?:[.,:]\d+)?"
CUE_TIMES = re.compile(rf"{_CUE_TIME} ?[-–—]{{1,2}} ?> ?{_CUE_TIME}")
_VTT_BLOCK = re.compile(r"NOTE\b|STYLE$|REGION$|WEBVTT\b")
VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s([^<>]{1,80})>")
_MARKUP = re.compile(
    rf"(?=</?(?:[bciuv]|font|lang|ruby|span)\b|<\d|\{{)(?:{TAG.pattern})", TAG.flags
)
# A bare 10:30 that opens a line of prose is more likely spoken than a time stamp.
_STAMP = re.compile(rf"[\[(]{TIME}(?: ?[-–>]+ ?{TIME})?[\])]|^\d\d?:\d\d:[\d.,]+|^{TIME}$")
_LABEL = re.compile(rf"\[?({NAME}){ROLE}?(?: {TIME})?\]? ?:(?: |$)")
_OPENING = re.compile(r"(\S.{0,59}?):(?: |$)")
_LEAD_IN = re.compile(r"[A-Z][a-z]+: [a-z]")  # As in `Second: costs fell`.
_HEADING = re.compile(rf"({NAME})(?P<role>{ROLE})?(?P<time> {TIME})?(?<![.?!])")
_TURN_MARK = re.compile(r"^(?:>>+|:|[-–—](?!\d)) ?")
_ENTITY = re.compile(r"&#?\w{1,32};?")
_BYTE_ORDER_MARK = re.compile("\ufeff")
_CLOSING = re.compile(r"[.,;:?!…]+")


@dataclass(frozen=True)
class Speech:
    words: tuple[str, ...]
    """As written, with their punctuation."""
    gaps: tuple[int, ...] = ()
    """The index of the word after each tag for missing speech, such as `<inaudible>`."""
    speakers: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        return " ".join(self.words)

    @property
    def labelled_text(self) -> str:
        """The speakers' labels and then the text, so that an extractor finds the speakers too."""
        return "\n".join([*(f"{speaker}:" for speaker in self.speakers), self.text])


@dataclass
class _NonSpeech:
    """Collects the speaker labels and repeated caption lines that are taken out of the text."""

    speakers: list[str] = field(default_factory=list)
    repeats: list[tuple[Excerpt, Excerpt]] = field(default_factory=list)


def parse_speech(text: str, suffix: str, name: str) -> Speech:
    """The speech in a transcript of the format that `suffix` names."""
    text = unicodedata.normalize("NFC", text).replace("\ufeff", "")
    non_speech = _NonSpeech()
    if suffix == ".nlp":
        spoken = " ".join(_nlp_tokens(text.splitlines(), name))
    else:
        spoken = _spoken_lines(text, suffix, name, non_speech).text
    words, gaps = _without_tags(spoken)
    return Speech(
        tuple(words), tuple(dict.fromkeys(gaps)), tuple(dict.fromkeys(non_speech.speakers))
    )


def locate_speech(
    text: str, suffix: str, name: str
) -> tuple[Excerpt, list[tuple[Excerpt, Excerpt]]]:
    """The speech in a txt, srt or vtt file, with its positions.

    Also returns a (first, repeat) pair for each line that rolling captions show again.
    """
    non_speech = _NonSpeech()
    return untagged(_spoken_lines(text, suffix, name, non_speech)), non_speech.repeats


def untagged(spoken: Excerpt) -> Excerpt:
    return spoken.sub(TAG, " ").squeezed()


def _spoken_lines(text: str, suffix: str, name: str, non_speech: _NonSpeech) -> Excerpt:
    lines = list(Excerpt.of(text).sub(_BYTE_ORDER_MARK).composed().lines())
    if suffix != ".txt" or any(CUE_TIMES.match(line.text) for line in lines):
        non_speech.speakers += map(html.unescape, VOICE.findall(text))
        labelled = cue_lines(lines, name, non_speech.repeats)
    else:
        labelled = _without_headings(lines, non_speech.speakers)
    return Excerpt.joined(_without_labels(labelled, non_speech.speakers))


def _nlp_tokens(lines: list[str], name: str) -> Iterator[str]:
    """Rev's format: a table with a token a row, and its punctuation in other columns."""
    for start, line in enumerate(lines):
        if "token" in (cell.strip(' "').casefold() for cell in re.split("[|\t,;]", line)):
            body, separator = lines[start:], max("|\t,;", key=line.count)
            break
    else:
        raise InputError(f"{name}: has no header line with a token column")
    # Rev's own files quote nothing, and a token may be a quotation mark. Spreadsheets do quote.
    quoted = separator != "|" or '"' in body[0]
    rows = csv.reader(
        body, delimiter=separator, quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
    )
    try:
        columns = [cell.strip().casefold() for cell in next(rows)]
        for cells in rows:
            row = dict(zip(columns, map(str.strip, cells), strict=False))
            if row.get("token") and [cell.casefold() for cell in row.values()] != columns:
                yield row.get("prepunctuation", "") + row["token"] + row.get("punctuation", "")
    except csv.Error as error:
        raise InputError(f"{name}: line {start + rows.line_num}: {error}") from error


def cue_lines(
    located: list[Excerpt], name: str, repeats: list[tuple[Excerpt, Excerpt]]
) -> Iterator[Excerpt]:
    """The text of SubRip or WebVTT cues. Split at the time lines: blank lines are unreliable."""
    lines = [line.text for line in located]
    starts = [number for number, line in enumerate(lines) if CUE_TIMES.match(line)]
    if not starts and any(line and not _VTT_BLOCK.match(line) for line in lines):
        raise InputError(f"{name}: has no cue times, such as 00:00:01,000 --> 00:00:02,000")
    # Automatic captions, known by their word times, repeat the previous line at the top of a cue.
    rolling = any("><c>" in line for line in lines)
    last: Excerpt | None = None
    for start, end in pairwise([*starts, len(lines)]):
        cue = located[start + 1 : end]
        if end < len(lines):
            _drop_identifier(cue)
        for before, line in pairwise([located[start], *cue]):
            if not before.text and _VTT_BLOCK.match(line.text):
                break
            if "-->" in line.text:
                raise InputError(f"{name}: cannot read the cue times {line.text[:80]!r}")
            shown = line.sub(_MARKUP).sub(_ENTITY, html.unescape).squeezed()
            if rolling and last and shown.text == last.text:
                repeats.append((last, shown))
            elif shown.text:
                yield (last := shown)


def _drop_identifier(cue: list[Excerpt]) -> None:
    """Remove the next cue's number or name from the end of this one's lines."""
    filled = [index for index, line in enumerate(cue) if line.text]
    if not filled:
        return
    index = filled[-1]
    set_apart = index > 0 and not cue[index - 1].text
    touches_times = index == len(cue) - 1
    is_number = cue[index].text.isdecimal()
    if (set_apart and touches_times) or ((set_apart or touches_times) and is_number):
        del cue[index]


def _without_headings(lines: list[Excerpt], speakers: list[str]) -> Iterator[Excerpt]:
    """Drop speaker headings: a name alone on a line that has a role or a time, or recurs."""
    counts = Counter(line.text for line in lines)
    between_sentences = True
    for located in lines:
        if not (line := located.text):
            continue
        heading = _HEADING.fullmatch(line)
        if (
            heading
            and may_be_speaker(heading[1])
            and (heading["time"] or (between_sentences and (heading["role"] or counts[line] > 1)))
        ):
            speakers.append(heading[1])
        else:
            between_sentences = line[-1] in '.?!…"”])'
            yield located


def _without_labels(lines: Iterable[Excerpt], speakers: list[str]) -> Iterator[Excerpt]:
    unstamped = [line.sub(_STAMP).squeezed().sub(_TURN_MARK) for line in lines]
    found = [_OPENING.match(line.text) for line in unstamped if line.text]
    openings = Counter(each[1] for each in found if each)
    # Labels not shaped like a name, such as `agent:`. Only a file that opens with one has any.
    recurring = {opening for opening, count in openings.items() if count > 1 and found[0]}
    for spoken in unstamped:
        label = _LABEL.match(spoken.text)
        if not (label and may_be_speaker(label[1])) or (
            _LEAD_IN.match(spoken.text) and openings[label[1]] == 1
        ):
            opening = _OPENING.match(spoken.text)
            label = opening if opening and opening[1] in recurring else None
        if label:
            speakers.append(label[1])
            spoken = spoken[label.end() :]
        yield spoken


def _without_tags(text: str) -> tuple[list[str], list[int]]:
    words: list[str] = []
    gaps: list[int] = []
    for index, part in enumerate(re.split(f"({TAG.pattern})", text, flags=TAG.flags)):
        if index % 2:
            if GAP.search(part):
                gaps.append(len(words))
            continue
        for word in part.split():
            if any(char.isalnum() or char in "&%+=$€£" for char in word):
                words.append(word)
            elif _CLOSING.fullmatch(word) and words and words[-1][-1] not in ",;:?!…":
                # The stop after a tag still ends the sentence.
                words[-1] += "" if words[-1].endswith(word) else word
    return words, gaps
