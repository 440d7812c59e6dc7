"""Edits to a JSON draft's lists of timed words."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, pairwise

from earmark.correcting.json_nodes import Node
from earmark.correcting.placing import Splice, by_word, shared_ends, spliced, word_starts
from earmark.transcript.edits import Edit, edited_text


class WordLists:
    """Arrays of words that follow one another: one for the file, or one for each segment."""

    def __init__(self, arrays: Sequence[Node], escape: Callable[[str], str]) -> None:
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
        rewritten: dict[Node, list[str]] = {}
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

    def _retimed(self, entries: Sequence[Node], words: Sequence[str]) -> list[str]:
        """Divide the entries' time among `words` by length. WhisperX leaves some untimed."""
        timed = [
            (entry, start, end)
            for entry in entries
            if (start := entry.number("start")) and (end := entry.number("end"))
        ]
        if not (timed and words):
            return [self._copy(entries[0], word, index > 0) for index, word in enumerate(words)]
        (template, start, end), last_end = timed[0], timed[-1][2]
        origin, seconds = float(start.written), float(last_end.written) - float(start.written)
        *lengths, total = accumulate(map(len, words))
        inner = (str(round(origin + seconds * length / total, 3)) for length in lengths)
        times = pairwise([start.written, *inner, last_end.written])
        return [
            self._copy(template, word, index > 0, [(start, begins), (end, ends)])
            for index, (word, (begins, ends)) in enumerate(zip(words, times, strict=True))
        ]

    def _copy(
        self, entry: Node, word: str, added: bool = False, values: Sequence[tuple[Node, str]] = ()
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


def _with_items(array: Node, rewritten: dict[Node, list[str]]) -> Splice:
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
