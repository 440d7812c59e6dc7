"""Drafts in Earmark's, Whisper's or WhisperX's JSON, which hold the speech up to three times."""

import json
import logging
import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from itertools import pairwise

from rapidfuzz.distance import Levenshtein

from earmark.correcting.placing import (
    Splice,
    by_word,
    shared_ends,
    spliced,
    splices,
    split_at_breaks,
    word_starts,
)
from earmark.errors import InputError
from earmark.extraction.excerpt import Excerpt
from earmark.extraction.speech import untagged
from earmark.files import parse_json
from earmark.language.text import letters
from earmark.transcript import Word
from earmark.transcript.edits import Edit, edited_text, retimed
from earmark.transcript.formats.stored import from_json
from earmark.transcript.mentions import merged
from earmark.transcript.records import TranscriptRecord
from earmark.transcript.term_index import TermIndex
from earmark.transcript.timed_text import with_mentions

_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[\[\]{}]|[^\s\ufeff,:\[\]{}"]+')
_ESCAPE = re.compile(r"(?i:\\ud[89ab]..\\ud[c-f]..)|\\u....|\\.")

log = logging.getLogger(__name__)


@dataclass(slots=True, eq=False)
class _JsonValue:
    """A JSON value and its place, `source[start:stop]`, which the `json` module does not keep."""

    source: str
    start: int
    stop: int
    children: list["_JsonValue"] = field(default_factory=list)
    """An array's items, or an object's keys and values in turn."""

    @classmethod
    def parse(cls, source: str, name: str) -> "_JsonValue":
        parse_json(source.removeprefix("\ufeff"), name)
        stack = [cls(source, 0, 0)]
        for token in _TOKEN.finditer(source):
            if token[0] in ("]", "}"):
                stack.pop().stop = token.end()
                continue
            node = cls(source, *token.span())
            stack[-1].children.append(node)
            if token[0] in ("[", "{"):
                stack.append(node)
        return stack[0].children[0]

    @property
    def written(self) -> str:
        return self.source[self.start : self.stop]

    def member(self, key: str, opening: str) -> "_JsonValue | None":
        """An object's value for `key`, if it opens with one of these characters."""
        pairs = zip(self.children[::2], self.children[1::2], strict=False)
        for name, value in pairs if self.source[self.start] == "{" else ():
            if name.written.lower() == f'"{key}"' and self.source[value.start] in opening:
                return value
        return None

    def string(self, key: str) -> "_JsonValue | None":
        return self.member(key, '"')

    def number(self, key: str) -> "_JsonValue | None":
        return self.member(key, "-0123456789")

    def array(self, key: str) -> "_JsonValue | None":
        return self.member(key, "[")

    def contents(self) -> Excerpt:
        """A string's characters, with single spaces between its words and none at the ends."""
        escaped = Excerpt.of(self.written[1:-1], self.start + 1)
        return escaped.sub(_ESCAPE, lambda text: json.loads(f'"{text}"')).composed().squeezed()


class JsonLayout:
    """Edits refer to the segments' text, if any, and are repeated in the other copies."""

    def __init__(self, source: str, name: str) -> None:
        self._source, self._name = source, name
        self._escapes_accents = source.isascii() and "\\u" in source
        root = _JsonValue.parse(source, name)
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
        texts |= {key: _WordLists(arrays, str).text for key, arrays in self._word_arrays.items()}
        return {key: text for key, text in texts.items() if text}

    def edited(self, edits: Sequence[Edit]) -> str:
        edits = list(split_at_breaks(self._source, self.spoken, edits))
        changes: list[Splice] = []
        for key, text in self._texts.items():
            transferred = list(self._transferred(edits, text.text, key))
            changes += splices(self._source, text, transferred, self._escape)
        for key, arrays in self._word_arrays.items():
            words = _WordLists(arrays, self._escape)
            changes += words.splices(list(self._transferred(edits, words.text, key)))
        return spliced(self._source, changes)

    def with_mentions(self, source: str, index: TermIndex) -> str:
        """Bring up to date the `mentions` in `source`, which is Earmark's JSON as `edited` left it.

        Those of the transcript's own list stay where their words do.
        """
        if not (array := _JsonValue.parse(source, self._name).array("mentions")):
            return source
        try:
            transcript = from_json(TranscriptRecord, source.encode(), self._name, lambda _: None)
        except (InputError, UnicodeEncodeError):
            log.warning("%s: its mentions still describe the draft", self._name)
            return source
        new = with_mentions(transcript, index).mentions
        mentions = [*map(asdict, merged(new or [], transcript.mentions or []))]
        if mentions == json.loads(array.written):
            return source
        indent = 2 if "\n" in source.strip() else None
        written = json.dumps(mentions, ensure_ascii=self._escapes_accents, indent=indent)
        newline = "\r\n" if "\r\n" in source else "\n"
        return source[: array.start] + written.replace("\n", f"{newline}  ") + source[array.stop :]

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


class _WordLists:
    """Arrays of words that follow one another: one for the file, or one for each segment."""

    def __init__(self, arrays: Sequence[_JsonValue], escape: Callable[[str], str]) -> None:
        self._arrays, self._escape = arrays, escape
        self._strings = {
            entry: string
            for array in arrays
            for entry in array.children
            if (string := entry.string("word") or entry.string("text")) and string.contents().text
        }
        self._entries = list(self._strings)
        self._words = [string.contents().text for string in self._strings.values()]
        self.text = " ".join(self._words)
        # Whisper writes a word with the space before it.
        self._space = " " * any(string.written[1] == " " for string in self._strings.values())

    def splices(self, edits: Sequence[Edit]) -> Iterator[Splice]:
        rewritten: dict[_JsonValue, list[str]] = {}
        starts = word_starts(self._words)
        for start, stop, together in by_word(starts, edits):
            first, after = bisect_left(starts, start), bisect_left(starts, stop)
            words = edited_text(self.text[start:stop], together, start).split()
            head, tail = shared_ends(self._words[first:after], words)
            entries = self._entries[first + head : after - tail]
            words = words[head : len(words) - tail]
            if len(words) == len(entries):
                for entry, word in zip(entries, words, strict=True):
                    rewritten[entry] = [self._copy(entry, word)]
            else:
                rewritten |= {entry: [] for entry in entries}
                rewritten[entries[0]] = self._retimed(entries, words)
        for array in self._arrays:
            if any(item in rewritten for item in array.children):
                yield _with_items(array, rewritten)

    def _retimed(self, entries: Sequence[_JsonValue], words: Sequence[str]) -> list[str]:
        """Divide the entries' time among `words` by length. WhisperX leaves some untimed."""
        timed = [
            (entry, start, end)
            for entry in entries
            if (start := entry.number("start")) and (end := entry.number("end"))
        ]
        if not (timed and words):
            return [self._copy(entries[0], word, index > 0) for index, word in enumerate(words)]
        (template, start, end), last_end = timed[0], timed[-1][2]
        whole = Word("", float(start.written), float(last_end.written))
        inner = (str(round(word.start, 3)) for word in retimed([whole], words, None)[1:])
        times = pairwise([start.written, *inner, last_end.written])
        return [
            self._copy(template, word, index > 0, [(start, begins), (end, ends)])
            for index, (word, (begins, ends)) in enumerate(zip(words, times, strict=True))
        ]

    def _copy(
        self,
        entry: _JsonValue,
        word: str,
        added: bool = False,
        values: Sequence[tuple[_JsonValue, str]] = (),
    ) -> str:
        """The entry's JSON text, with its word and the given `values` replaced."""
        string = self._strings[entry]
        contents = string.contents()
        changes = [(node.start, node.stop, text) for node, text in values]
        if added:
            changes.append((string.start, string.stop, f'"{self._space}{self._escape(word)}"'))
        elif word != contents.text:
            changes.append((contents.starts[0], contents.stops[-1], self._escape(word)))
        return spliced(
            entry.written,
            (Splice(start - entry.start, stop - entry.start, new) for start, stop, new in changes),
        )


def _with_items(array: _JsonValue, rewritten: dict[_JsonValue, list[str]]) -> Splice:
    """Replace the array's rewritten items, keeping the comma and indent before each item."""
    source, items = array.source, array.children
    indent = source[array.start + 1 : items[0].start]
    gaps = [source[left.stop : right.start] for left, right in pairwise(items)]
    gaps.insert(0, gaps[0] if gaps else f",{indent or ' '}")
    parts = [
        part
        for gap, item in zip(gaps, items, strict=True)
        for text in rewritten.get(item, [item.written])
        for part in (gap, text)
    ]
    return Splice(items[0].start, items[-1].stop, "".join(parts[1:]))
