"""Telling a fixed mishearing from rewording, grammar, punctuation and figures."""

import re
from enum import Enum, auto

from earmark.correcting.comparison import AlignedTexts
from earmark.correcting.pairing import Pair
from earmark.correcting.wording import COMMON_ZIPF, SMALL_WORD_ZIPF
from earmark.language.english.generic import is_generic
from earmark.language.english.language import ENGLISH
from earmark.language.english.sentences import is_title
from earmark.language.inflection import share_a_stem
from earmark.language.protocol import EVERYDAY_ZIPF
from earmark.language.text import letters
from earmark.scoring.normalize import whisper_english

# The least likeness of a mishearing, indexed by `AlignedTexts.framing`. The model is further off
# with a name or a rare word than with a word that it knows.
_LEAST_FOR_NAME = (0.7, 0.55, 0.45)
_LEAST_FOR_WORD = (0.8, 0.7, 0.6)
# Rewording seldom puts one rare word for another, so there a slight likeness is enough.
_LEAST_FOR_JARGON = (0.6, 0.45, 0.3)
_LEAST_FOR_EVERYDAY = 0.75
# A short name, such as `Nguyen` for `win`, may share little and yet be only this many phones away.
_NEAR_PHONES = 3.0
_ENGLISH_ENDING = re.compile(r"(?:(.)\1)?(?:[iey]|i?e[sdnr]|i?est|ing|i?ly|s|n)?$")


class FixKind(Enum):
    NAME = auto()
    WORD = auto()
    """A rare word, or one that a list had wrongly replaced. It is listed alone."""
    EVERYDAY = auto()
    """A common word, which is listed only together with its neighbour."""


def kind_of(texts: AlignedTexts, index: int) -> FixKind | None:
    """The kind of word that a pair puts right, or None if it teaches nothing."""
    pair = texts.pairs[index]
    old, new = texts.words(pair)
    if old == new or is_title(f"{' '.join(new)}.") or all(map(texts.is_figure, new)):
        return None
    is_respelt, framing = texts.is_respelt(pair), texts.framing(index)
    if is_respelt and _is_grammar(texts, pair):
        return None
    if is_respelt and texts.is_listed("".join(old)) and pair.likeness >= _LEAST_FOR_NAME[framing]:
        return FixKind.WORD if texts.zipf(new) < SMALL_WORD_ZIPF else FixKind.EVERYDAY
    is_plain = all(word.istitle() or word.islower() for word in new) and "&" not in new
    if is_plain and texts.is_name(pair) and is_generic(" ".join(new)):
        return None  # Monday, Germany, Chief Financial Officer
    if not is_respelt:
        return _recased(texts, pair)
    kind = (_respelt_name if texts.is_name(pair) else _respelt_word)(texts, pair, framing)
    is_jargon = texts.swaps_jargon(pair) and pair.likeness >= _LEAST_FOR_JARGON[framing]
    return kind or (FixKind.WORD if is_jargon else None)


def _respelt_name(texts: AlignedTexts, pair: Pair, framing: int) -> FixKind | None:
    old, new = texts.words(pair)
    if texts.zipf(old) >= SMALL_WORD_ZIPF:  # `they` is more often reworded than misheard.
        is_alike = pair.likeness >= _LEAST_FOR_WORD[framing]
    else:
        is_near = texts.distance(pair) <= _NEAR_PHONES or any(map(texts.is_no_word, old))
        is_alike = pair.likeness >= _LEAST_FOR_NAME[framing] or (framing == 2 and is_near)
    is_acronym = "".join(new).isupper()
    if not is_alike or (is_acronym and texts.zipf(new) >= COMMON_ZIPF):  # OK, TV
        return None
    was_everyday = len(old) == 1 and texts.zipf(old) >= EVERYDAY_ZIPF and not old[0].isupper()
    return FixKind.EVERYDAY if was_everyday and is_acronym else FixKind.NAME


def _respelt_word(texts: AlignedTexts, pair: Pair, framing: int) -> FixKind | None:
    old, new = texts.words(pair)
    least = _LEAST_FOR_NAME if texts.zipf(new) < EVERYDAY_ZIPF else _LEAST_FOR_WORD
    if pair.likeness < least[framing] or any(map(texts.is_figure, new)):
        return None
    if texts.zipf(new) >= COMMON_ZIPF:
        return None
    # The model seldom writes a rare name for an everyday word, but a list does.
    was_name = any(map(texts.draft.is_name, pair.old)) and not all(map(texts.language.is_word, old))
    if texts.zipf(new) < EVERYDAY_ZIPF or was_name or any(map(texts.is_no_word, old)):
        return FixKind.WORD
    return FixKind.EVERYDAY if framing and pair.likeness >= _LEAST_FOR_EVERYDAY else None


def _recased(texts: AlignedTexts, pair: Pair) -> FixKind | None:
    """For words that differ only in capitals, accents, spaces or marks."""
    draft, edited = texts.draft, texts.edited
    old, new = texts.words(pair)
    before, after = (re.sub("['’]", "", "".join(words)) for words in (old, new))
    is_joined = len(new) < len(draft.written(pair.old).split())
    only_case = before.lower() == after.lower()
    if not is_joined:
        opens = edited.opens_sentence(pair.new[0])
        opens = opens if after[:1].isupper() else draft.opens_sentence(pair.old[0])
        if before == after or (opens and only_case and before[1:] == after[1:]):
            return None
    if only_case and (edited.is_shouted(pair.new[0]) or draft.is_shouted(pair.old[0])):
        return None
    is_rare, is_known = texts.zipf(new) < EVERYDAY_ZIPF, all(map(texts.language.is_word, new))
    if not texts.is_name(pair):
        return FixKind.WORD if is_rare and (is_joined or not is_known) else None
    is_plain = only_case and (after.istitle() or after.isupper())
    if is_rare or is_joined or not (is_plain and is_known):
        return FixKind.NAME
    is_telling = texts.zipf(new) < SMALL_WORD_ZIPF and not is_generic(" ".join(new))
    return FixKind.EVERYDAY if before.islower() and is_telling else None


def _is_grammar(texts: AlignedTexts, pair: Pair) -> bool:
    """Whether the change is to another form of the word, or to another country's spelling."""
    old, new, language = (
        texts.draft.written(pair.old),
        texts.edited.written(pair.new),
        texts.language,
    )
    is_inflected = language.is_inflected(new, old) or language.is_inflected(old, new)
    if texts.is_name(pair):
        is_possessive = texts.edited.words[pair.new[-1]].possessive
        is_kept = bool(texts.edited.places(old))
        return is_inflected and (is_possessive or is_kept or old[:2].isupper())
    if is_inflected or any(map(texts.is_no_word, texts.draft.texts(pair.old))):
        return is_inflected
    if language is not ENGLISH:
        return share_a_stem(old, new) and language.is_word(new)
    stems = {_ENGLISH_ENDING.sub(r"\1", letters(each), 1) for each in (old, new)}
    return len(stems) == 1 or whisper_english(old) == whisper_english(new)
