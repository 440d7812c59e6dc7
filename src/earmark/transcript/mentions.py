"""A transcript's mentions: finding them among its words, and keeping them true through edits."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Generic, NamedTuple, TypeVar

from earmark.language.codes import primary_code
from earmark.language.identification import language_for
from earmark.language.protocol import Language
from earmark.language.text import letters
from earmark.transcript.alignment import TOKEN
from earmark.transcript.records import Correction, Mention, Segment, TranscriptRecord, Word
from earmark.transcript.term_index import TermIndex

_SpanT = TypeVar("_SpanT", bound=Word | Segment | Mention)

NEIGHBOURS = 4  # Words on each side of a change that may be part of the same name.


class _Known(NamedTuple):
    """A term of the list, as far as a mention shows it."""

    text: str
    id: str | None
    sounds_like: tuple[str, ...] = ()


class _ByTime(Generic[_SpanT]):
    """Spans, searchable by their middles. Where two talk at once, words are not in that order."""

    def __init__(self, spans: Sequence[_SpanT]) -> None:
        self._spans = spans
        self._order = sorted(range(len(spans)), key=lambda at: spans[at].middle)
        self._times = [spans[at].middle for at in self._order]

    def places(self, within: Correction | Mention) -> list[int]:
        first, stop = bisect_left(self._times, within.start), bisect_right(self._times, within.end)
        return sorted(self._order[first:stop])

    def spans(self, within: Correction | Mention) -> list[_SpanT]:
        return [self._spans[at] for at in self.places(within)]


def mentions_in(
    words: Sequence[Word], index: TermIndex, code: str | None, written: Iterable[Correction] = ()
) -> list[Mention]:
    """`code` is the language, if it is known, and `written` the list's changes to these words."""
    if not index.terms:
        return []
    return [mention for mention, _ in _found(words, index, _language(words, code), written)]


def attributed(
    changes: Sequence[Correction], words: Sequence[Word], index: TermIndex, code: str | None
) -> list[Correction]:
    """Give each change that wrote only part of a term to the term that the words round it show.

    The search names such a change by the part, and so it stays if they show none.
    """
    if all(index.lists(change.term) for change in changes):
        return list(changes)
    by_time, language = _ByTime(words), _language(words, code)

    def placed(change: Correction) -> Correction:
        if index.lists(change.term) or not (places := by_time.places(change)):
            return change
        # Another speaker's words may lie in the same time.
        first, last = places[0], max(at for at in places if at - places[0] < NEIGHBOURS)
        start, stop = max(first - NEIGHBOURS, 0), last + 1 + NEIGHBOURS
        old = _text(words[first : last + 1])
        text = old if change.term in old else old.replace(change.replaced, change.term, 1)
        new = [replace(words[first], text=each, end=words[last].end) for each in text.split()]
        near = [*words[start:first], *new, *words[last + 1 : stop]]
        for mention, _ in _found(near, index, language, [change]):
            if mention.start <= new[0].middle <= mention.end:
                whole = mention.term.replace(change.term, change.replaced, 1)
                # Accepting a suggestion writes its term over `replaced`, so that is the whole name.
                if text != old and whole in _text(words[start:stop]):
                    change = replace(change, replaced=whole).at(mention.start, mention.end)
                return replace(change, term=mention.term)
        owner = index.sole_owner(change.term) if change.term.islower() else None
        return replace(change, term=owner or change.term)

    return [*map(placed, changes)]


def followed(old: TranscriptRecord, words: Sequence[Word]) -> list[Mention] | None:
    """The mentions of `old`, once its words have become these.

    The list is no longer at hand, so only the terms that were mentioned are looked for. Part of a
    name might also be another term's, and so it counts only where it did before.
    """
    if not old.mentions:
        return old.mentions
    index = TermIndex([*dict.fromkeys(_Known(each.term, each.id) for each in old.mentions)])
    language, written = _language(words, old.language), old.corrections or ()
    before, was = old.words or _words_of(old.segments or ()), _ByTime(old.mentions)
    found, result = _found(words, index, language, written), []
    if old.words is None and old.segments is None:
        # As from `correct`. With no times to go by, they stand only if they are all still there.
        terms = Counter(each.term for each in old.mentions)
        wholes = Counter(each.term for each, is_whole in found if is_whole)
        return old.mentions if wholes <= terms <= Counter(each.term for each, _ in found) else None
    for mention, is_whole in found:
        if same := [each for each in was.spans(mention) if each.term == mention.term]:
            result.append(replace(mention, id=same[0].id))
        elif is_whole:
            result.append(mention)
    # Others stand where an alias was said, and last as long as their words do.
    known = _ByTime([*result, *(each for each, _ in _found(before, index, language, written))])
    earlier, later = _ByTime(before), _ByTime(words)
    for mention in old.mentions:
        said = [letters(_text(each.spans(mention))) for each in (earlier, later)]
        is_known = any(each.term == mention.term for each in known.spans(mention))
        if not is_known and said[0] and said[0] == said[1]:
            result.append(mention)
    return sorted(result, key=lambda mention: mention.start)


def moved(old: TranscriptRecord, words: Sequence[Word]) -> list[Mention] | None:
    """The mentions of `old`, once each of its words has the time that it has here."""
    before = old.words or []
    starts = {a.start: b.start for a, b in zip(before, words, strict=True)}
    ends = {a.end: b.end for a, b in zip(before, words, strict=True)}
    return old.mentions and [
        replace(each, start=starts.get(each.start, each.start), end=ends.get(each.end, each.end))
        for each in old.mentions
    ]


def merged(new: Sequence[Mention], old: Sequence[Mention]) -> list[Mention]:
    """The mentions of two lists. Where two overlap the new one stays, with any id it had."""
    newer, older = _ByTime(new), _ByTime(old)
    ids = {each.term: each.id for each in old}
    covered = {at for each in new for at in older.places(each)}
    kept = [each for at, each in enumerate(old) if at not in covered and not newer.places(each)]
    found = [*kept, *(replace(each, id=each.id or ids.get(each.term)) for each in new)]
    return sorted(found, key=lambda mention: mention.start)


def _found(
    words: Sequence[Word], index: TermIndex, language: Language, written: Iterable[Correction]
) -> list[tuple[Mention, bool]]:
    """Each mention, and whether it has the whole term."""
    tokens, places = [], []
    for at, (before, word) in enumerate(pairwise([*words[:1], *words])):
        for step, token in enumerate(TOKEN.findall(word.text)):
            tokens.append(("\n" if before.speaker != word.speaker and not step else " ") + token)
            places.append(at)
    by_time = _ByTime(words)
    changed = {at for change in written for at in by_time.places(change)}
    ours = {token for token, at in enumerate(places) if at in changed}
    mentions = []
    for find in index.find(tokens, language, ours):
        own = words[places[find.first] : places[find.stop - 1] + 1]
        known = [word.confidence for word in own if word.confidence is not None]
        confidence = min(known) if len(known) == len(own) else None
        mention = Mention(find.term, find.id, own[0].start, own[-1].end, confidence)
        mentions.append((mention, find.is_whole))
    return sorted(mentions, key=lambda each: each[0].start)


def _language(words: Sequence[Word], code: str | None) -> Language:
    return language_for(_text(words), code and primary_code(code))


def _words_of(segments: Iterable[Segment]) -> list[Word]:
    return [Word(each.text, each.start, each.end, None, each.speaker) for each in segments]


def _text(words: Iterable[Word]) -> str:
    return " ".join(word.text for word in words)
