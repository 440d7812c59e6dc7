"""Live updates as text: final words for people, or JSON lines for programs."""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import asdict
from typing import TYPE_CHECKING, TypeAlias

from earmark.language.english.sentences import ends_sentence

if TYPE_CHECKING:
    from earmark.recognition.live.stream import Update

Layout: TypeAlias = Callable[["Update", float, bool], str]
"""What to append for an update, given the seconds of audio so far and whether it is the last."""


class Sentences:
    """Final words, a sentence a line. A pause ends a line too."""

    def __init__(self) -> None:
        self._last = ""  # The last word, until its line is ended.

    def __call__(self, update: Update, seconds: float, is_last: bool = False) -> str:
        parts = []
        for word in update.words:
            if self._last:
                parts.append("\n" if ends_sentence(self._last, word.text) else " ")
            parts.append(word.text)
            self._last = word.text
        following = update.pending.partition(" ")[0]
        is_over = ends_sentence(self._last, following) if following else not update.speaking
        if self._last and is_over:
            parts.append("\n")
            self._last = ""
        return "".join(parts)


class Dictated:
    """Final words, in the lines that the speaker asked for."""

    def __init__(self) -> None:
        self._has_text = False

    def __call__(self, update: Update, seconds: float, is_last: bool = False) -> str:
        text = update.text if self._has_text else update.text.lstrip()
        self._has_text |= bool(text)
        return text + "\n" * (is_last and self._has_text)


class JsonLines:
    """An object for each update that brings something new."""

    def __init__(self) -> None:
        self._state = ("", False)

    def __call__(self, update: Update, seconds: float, is_last: bool = False) -> str:
        before, self._state = self._state, (update.pending, update.speaking)
        if before == self._state and not (update.words or update.corrections or update.suggestions):
            return ""
        text = update.text.removeprefix(" ")
        fields = {"seconds": round(seconds, 3), "text": text} | asdict(update)
        del fields["spaces"]  # `text` has them.
        return json.dumps(fields, ensure_ascii=False, default=float) + "\n"


LAYOUTS: dict[str, Callable[[], Layout]] = {"txt": Sentences, "jsonl": JsonLines}


def layout_for(format: str, style: str) -> Layout:
    return Dictated() if (format, style) == ("txt", "dictation") else LAYOUTS[format]()
