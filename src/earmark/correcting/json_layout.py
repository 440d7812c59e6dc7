"""Drafts in Earmark's, Whisper's or WhisperX's JSON, which hold the speech up to three times."""

import json
import logging
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace

from rapidfuzz.distance import Levenshtein

from earmark.correcting.json_nodes import Node
from earmark.correcting.json_words import WordLists
from earmark.correcting.placing import Splice, spliced, splices, split_at_breaks
from earmark.errors import InputError
from earmark.extraction.excerpt import Excerpt
from earmark.extraction.speech import untagged
from earmark.language.text import letters
from earmark.transcript.edits import Edit

log = logging.getLogger(__name__)


class JsonLayout:
    """Edits refer to the segments' text, if any, and are repeated in the other copies."""

    def __init__(self, source: str, name: str) -> None:
        self._source, self._name = source, name
        self._escapes_accents = source.isascii() and "\\u" in source
        root = Node.parse(source, name)
        segments = array.children if (array := root.array("segments")) else []
        strings = {
            "segments": [string for each in segments if (string := each.string("text"))],
            "text": [string] if (string := root.string("text")) else [],
        }
        if not (array or strings["text"]) or len(strings["segments"]) < len(segments):
            raise InputError(
                f"{name}: not a transcript as Earmark, Whisper or WhisperX writes it, "
                'with "text", or "segments" that each have "text"'
            )
        self._texts = {
            key: untagged(Excerpt.joined(string.contents() for string in found))
            for key, found in strings.items()
        }
        self._word_arrays = {
            "segments' words": [words for each in segments if (words := each.array("words"))],
            **{key: [words] for key in ("words", "word_segments") if (words := root.array(key))},
        }
        self.spoken = self._texts["segments" if self._texts["segments"].text else "text"]
        corrections = listed.children if (listed := root.array("corrections")) else []
        terms = (each.string("term") for each in corrections)
        self.corrected_to = tuple(term.contents().text for term in terms if term)

    def versions(self) -> dict[str, str]:
        texts = {key: text.text for key, text in self._texts.items()}
        texts |= {key: WordLists(arrays, str).text for key, arrays in self._word_arrays.items()}
        return {key: text for key, text in texts.items() if text}

    def edited(self, edits: Sequence[Edit]) -> str:
        edits = list(split_at_breaks(self._source, self.spoken, edits))
        changes: list[Splice] = []
        for key, text in self._texts.items():
            transferred = list(self._transferred(edits, text.text, key))
            changes += splices(self._source, text, transferred, self._escape)
        for key, arrays in self._word_arrays.items():
            words = WordLists(arrays, self._escape)
            changes += words.splices(list(self._transferred(edits, words.text, key)))
        return spliced(self._source, changes)

    def _escape(self, text: str) -> str:
        written = json.dumps(text, ensure_ascii=self._escapes_accents)[1:-1]
        return written.encode(errors="backslashreplace").decode()  # Half a surrogate pair.

    def _transferred(self, edits: Sequence[Edit], copy: str, key: str) -> Iterator[Edit]:
        """Map the edits onto another copy of the speech, whose spaces and punctuation may vary."""
        if not (edits and copy):
            return
        text = self.spoken.text
        ours, theirs = _matched(text, copy)
        for edit in edits:
            old = text[edit.start : edit.stop]
            places = theirs[bisect_left(ours, edit.start) : bisect_left(ours, edit.stop)]
            if places and letters(copy[places[0] : places[-1] + 1]) == letters(old):
                yield replace(edit, start=places[0], stop=places[-1] + 1)
            elif old != edit.text:
                log.warning(
                    "%s: the %s and the speech differ at %r; not edited there", self._name, key, old
                )


def _matched(one: str, other: str) -> tuple[list[int], list[int]]:
    """The places, in each text, of the characters that the two share. Spaces do not count."""
    (ours, our_chars), (theirs, their_chars) = _non_spaces(one), _non_spaces(other)
    # The hint keeps the work near the diagonal, since the copies hardly differ.
    blocks = Levenshtein.editops(our_chars, their_chars, score_hint=64).as_matching_blocks()
    return (
        [place for block in blocks for place in ours[block.a : block.a + block.size]],
        [place for block in blocks for place in theirs[block.b : block.b + block.size]],
    )


def _non_spaces(text: str) -> tuple[list[int], str]:
    places = [place for place, char in enumerate(text) if char != " "]
    return places, "".join(text[place].lower()[0] for place in places)
