"""From a transcript and a person's corrected copy, the list that would have got it right."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence, Set

from earmark.correcting.comparison import AlignedTexts
from earmark.correcting.compounds import repunctuated
from earmark.correcting.copies import TranscriptCopy
from earmark.correcting.mistakes import FixKind, kind_of
from earmark.correcting.pairing import Pair
from earmark.correcting.wording import SMALL_WORD_ZIPF, Wording
from earmark.errors import InputError, UsageError
from earmark.language.english.function_words import FUNCTION_WORDS
from earmark.language.english.generic import is_generic
from earmark.language.identification import language_for
from earmark.language.protocol import EVERYDAY_ZIPF, phrase_zipf
from earmark.language.text import letters
from earmark.vocabulary import Term, Vocabulary

# The share of the shorter text's words that the two texts must have in common.
_LEAST_SHARED = 0.2
_WORDS_IN_STEP = 4
# In a longer text, the same words turn up by chance. In a shorter one, all may have been fixed.
_MOST_WORDS_IN_EXCERPT, _MOST_WORDS_IN_NAME = 60, 3
_ALIKE = 0.6

_SAME_SOUND = 0.34  # One phone swapped for a near one.
_LEAST_FOR_ALIAS = 0.5
_FOUND_UNAIDED = 0.7  # The search tries any term that is this like the model's words.


def learn(draft_text: str, edited_text: str) -> Vocabulary:
    """The list entries that would have prevented the mistakes that were fixed in a draft.

    Each text is plain, or the contents of a SubRip, WebVTT or JSON transcript.
    """
    copies = []
    for name, text in (("the draft", draft_text), ("the edited text", edited_text)):
        if not isinstance(text, str):
            raise UsageError(f"{name} must be a transcript's text, not {type(text).__name__}")
        copies.append(TranscriptCopy.parse(text.encode(errors="replace"), name))
    return learn_from(copies[0], copies[1])


def learn_from(
    draft: TranscriptCopy, edited: TranscriptCopy, listed: Iterable[Term] = ()
) -> Vocabulary:
    """`listed` is the list that the draft was made with, if it is known."""
    written = [*draft.corrected_to, *(term.text for term in listed)]
    language = language_for(edited.text)
    # JSON holds the speech up to three times, and a person may have edited any one of them.
    versions = dict.fromkeys(
        (draft.versions.get(key, draft.text), text) for key, text in edited.versions.items()
    )
    compared = (AlignedTexts(old, new, language, written) for old, new in versions)
    if not (related := list(filter(_are_related, compared))):
        raise InputError(
            f"{edited.name} is not an edited copy of {draft.name}: they share too few words"
        )
    found = [term for texts in related for term in _entries(texts)]
    return Vocabulary(Vocabulary(_unambiguous(found)).terms)


def _are_related(texts: AlignedTexts) -> bool:
    """Whether the texts share enough words for one to be an edit of the other."""
    draft, edited, paired = texts.draft, texts.edited, texts.pairs
    shorter, longer = sorted((len(draft.words), len(edited.words)))
    if longer <= _MOST_WORDS_IN_NAME:
        return True
    stretches: list[list[Pair]] = []
    for pair in (pair for pair in paired if pair.likeness >= _ALIKE):
        if stretches and stretches[-1][-1].precedes(pair):
            stretches[-1].append(pair)
        else:
            stretches.append([pair])
    in_step = sum(len(each) for each in stretches if len(each) >= min(_WORDS_IN_STEP, shorter))
    if longer > _MOST_WORDS_IN_EXCERPT:
        return in_step >= _LEAST_SHARED * shorter

    def telling(wording: Wording, span: range) -> int:
        return sum(wording.language.zipf(word) < SMALL_WORD_ZIPF for word in wording.texts(span))

    shared = sum(telling(edited, pair.new) for each in stretches for pair in each)
    fewest = min(telling(each, range(len(each.words))) for each in (draft, edited))
    same = sum(pair.likeness == 1 for pair in paired)
    return shared >= _LEAST_SHARED * fewest or 2 * max(in_step, same) >= shorter


def _unambiguous(terms: Sequence[Term]) -> Iterator[Term]:
    """Without the aliases that are terms too, or that were fixed in two different ways."""
    meanings: dict[str, set[str]] = {}
    for term in terms:
        for text in (term.text, *term.sounds_like):
            meanings.setdefault(text.casefold(), set()).add(term.text.casefold())
    for term in terms:
        yield Term(term.text, tuple(a for a in term.sounds_like if len(meanings[a.casefold()]) < 2))


def _entries(texts: AlignedTexts) -> Iterator[Term]:
    """For each mistake, the entry that would have prevented it and does no harm elsewhere."""
    respelt = filter(texts.is_respelt, texts.pairs)
    fixes = Counter(texts.draft.keys[index] for pair in respelt for index in pair.old)
    marked = list(repunctuated(texts))
    for span, kind in _mistakes(texts, {index for pair in marked for index in pair.new}):
        term = (
            _in_context(texts, span)
            if kind is FixKind.EVERYDAY
            else _alone(texts, span, kind, fixes)
        )
        if term and (len(letters(term.text)) > 1 or not term.text.isalnum()):
            yield term
    yield from (Term(texts.edited.as_term(pair.new)) for pair in marked)


def _mistakes(texts: AlignedTexts, marked: Set[int]) -> list[tuple[range, FixKind]]:
    """Each mistake's kind, and the indexes of its pairs. A changed full name is one mistake.

    `marked` are the edited words of terms that are learnt for their marks, and so with their case.
    """
    found: list[tuple[range, FixKind]] = []
    for index, pair in enumerate(texts.pairs):
        is_learnt = pair.new.start in marked and not texts.is_respelt(pair)
        if is_learnt or not (kind := kind_of(texts, index)):
            continue
        span = range(index, index + 1) if kind is FixKind.EVERYDAY else _whole_word(texts, index)
        if found and _continues(texts, found[-1][0], span):
            earlier, earlier_kind = found.pop()
            span = range(earlier.start, span.stop)
            kind = earlier_kind if kind is FixKind.EVERYDAY else kind
        found.append((span, kind))
    return found


def _continues(texts: AlignedTexts, earlier: range, span: range) -> bool:
    if span.start != earlier.stop:
        return span.start < earlier.stop
    left, right = texts.pairs[earlier[-1]], texts.pairs[span[0]]
    is_one_phrase = left.precedes(right) and texts.edited.goes_on(right.new.start)
    return is_one_phrase and texts.is_name(left) == texts.is_name(right)


def _whole_word(texts: AlignedTexts, index: int) -> range:
    """Widen a pair to the whole of `Jean-Luc`, `Phi-4` or `acme.com`, but not `Kessaryn-based`."""

    def is_tied(later: int, other: int) -> bool:
        if (gap := texts.gap(later)) not in ("", "-", ".", "@"):
            return False
        is_elided = texts.edited.written(texts.pairs[later - 1].new).endswith(("'", "’"))
        is_ordinary = texts.edited.written(texts.pairs[other].new).islower()
        return not is_elided and (gap != "-" or not is_ordinary)

    start, stop = index, index + 1
    while is_tied(start, start - 1):
        start -= 1
    while is_tied(stop, stop):
        stop += 1
    return range(start, stop)


def _alone(texts: AlignedTexts, span: range, kind: FixKind, fixes: Counter[str]) -> Term:
    """The entry for a name or a rare word, which needs no neighbour."""
    pair = texts.joined(span)
    if kind is FixKind.NAME and min(map(texts.zipf, texts.words(pair))) >= EVERYDAY_ZIPF:
        pair = texts.joined(_whole_name(texts, span))  # `Shawn` alone would replace every Sean.
    aliases = _as_heard(texts, pair) if _deserves_alias(texts, pair, fixes) else ()
    return Term(texts.edited.as_term(pair.new), aliases)


def _whole_name(texts: AlignedTexts, span: range) -> range:
    for later, other in ((span.stop, span.stop), (span.start, span.start - 1)):
        if texts.gap(later) == " ":
            new = texts.pairs[other].new
            if texts.edited.is_name(new[0]) and not is_generic(texts.edited.written(new)):
                return range(min(span.start, other), max(span.stop, other + 1))
    return span


def _deserves_alias(texts: AlignedTexts, pair: Pair, fixes: Counter[str]) -> bool:
    """Whether the draft's words can be an alias: something that nobody would really mean."""
    old, new = texts.words(pair)
    if pair.likeness < _LEAST_FOR_ALIAS:
        return False
    kept = set(map(letters, new))
    if unknown := [word for word in old if texts.is_no_word(word) and letters(word) not in kept]:
        for word in unknown:
            # People often fix only the first. One that they read past may be a name of its own.
            left = texts.edited.places(word)
            if left and left[0] < pair.new.start and len(left) >= fixes[letters(word)]:
                return False
        # The word lists lack many drugs and brands, so a lone word has to sound the same as well.
        return len(old) > 1 or texts.distance(pair) <= 1
    # The model made an unlikely phrase of one word, such as `cube control` of `kubectl`.
    return (
        len(old) > len(new)
        and pair.likeness < _FOUND_UNAIDED
        and max(map(texts.language.zipf, old)) < SMALL_WORD_ZIPF
        and phrase_zipf(texts.language, old) < EVERYDAY_ZIPF - 1
    )


def _in_context(texts: AlignedTexts, span: range) -> Term | None:
    """The entry for an everyday word, with a neighbour so that it applies only there."""
    own = texts.joined(span)
    is_acronym = texts.is_name(own) and texts.is_respelt(own)
    if len(span) == 1:
        if (neighbour := _neighbour(texts, span[0])) is None:
            is_safe_alone = is_acronym or texts.swaps_jargon(own)
            return Term(texts.edited.as_term(own.new)) if is_safe_alone else None
        span = range(min(span[0], neighbour), max(span[0], neighbour) + 1)
    pair = texts.joined(span)
    # Only words that no ear tells apart: `severe hypotension` is no way of saying its opposite.
    is_alias = is_acronym or texts.distance(own) <= _SAME_SOUND
    return Term(texts.edited.as_term(pair.new), _as_heard(texts, pair) if is_alias else ())


def _neighbour(texts: AlignedTexts, index: int) -> int | None:
    """The pair to list beside this one: one joined by a hyphen, else a name, else the rarer."""
    found = []
    for other in (index - 1, index + 1):
        if (gap := texts.gap(max(index, other))) not in ("-", " "):
            continue
        pair = texts.pairs[other]
        words = texts.edited.texts(pair.new)
        is_telling = texts.zipf(words) < SMALL_WORD_ZIPF and words[0].isalpha()
        is_telling = is_telling and words[0].lower() not in FUNCTION_WORDS
        if not (texts.is_respelt(pair) or texts.is_figure(words[0])) and (gap == "-" or is_telling):
            # The word after is more often of the same phrase, so the one before must be far rarer.
            rank = texts.zipf(words) + (other < index)
            found.append((gap != "-", not texts.is_name(pair), rank, other))
    return min(found)[-1] if found else None


def _as_heard(texts: AlignedTexts, pair: Pair) -> tuple[str, ...]:
    """The draft's words as an alias, unless they cannot be one or add nothing."""
    heard, written = texts.draft.written(pair.old), texts.edited.written(pair.new)
    if texts.edited.words[pair.new[-1]].possessive > texts.draft.words[pair.old[-1]].possessive:
        heard = heard.removesuffix("s")
    is_needless = letters(heard) == letters(written) or texts.language.is_inflected(heard, written)
    is_broken = re.search(r"[,;:|?!]|\.\s", heard)
    return () if is_needless or is_broken or texts.is_listed(heard) else (heard,)
