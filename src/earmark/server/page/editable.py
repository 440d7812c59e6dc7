"""A transcript as the editor holds it: one row of words, whatever its system could give."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from earmark.transcript import Transcript, formats
from earmark.transcript.segments import sentences
from earmark.transcript.timed_text import text_words

_SPEECH = ("text", "words", "segments", "checksums")


def editable(transcript: Transcript) -> dict[str, Any]:
    """`words` are those of the text, and `about` is every other field of the transcript's JSON.

    `timed` says what the times are of: `words`, `segments` or nothing.
    """
    stored = formats.to_dict(transcript)
    timed = "words" if transcript.words else "segments" if transcript.segments else None
    about = {key: stored[key] for key in stored if key not in _SPEECH}
    return {"about": about, "timed": timed, "words": list(_rows(transcript))}


def _rows(transcript: Transcript) -> Iterator[dict[str, Any]]:
    row = text_words(transcript)
    openers = {id(sentence[0]) for sentence in sentences([each.word for each in row])}
    for index, each in enumerate(row):
        space = each.space if index else " "
        if transcript.segments:
            opens = not index or each.segment != row[index - 1].segment
        else:
            opens = id(each.word) in openers or "\n" in space
        yield {
            **asdict(each.word),
            **({"opens": True} if opens else {}),
            **({"space": space} if space != " " else {}),
        }
