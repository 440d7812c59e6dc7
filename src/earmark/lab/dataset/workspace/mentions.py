"""Find mentions: where terms occur among words, matched as the scorer matches them."""

from collections.abc import Sequence

from earmark.language.english.sounds import zipf
from earmark.language.protocol import EVERYDAY_ZIPF
from earmark.scoring.normalize import fold
from earmark.scoring.terms import finder_for


def find_mentions(words: Sequence[str], terms: Sequence[str]) -> list[tuple[str, range]]:
    """Each mention's term and word indexes. Case matters only for names like `Command`."""
    parts = [(index, part) for index, word in enumerate(words) for part in fold(word)]
    has_capitals = any(word != word.lower() for word in words)
    mentions = []
    for term, span in finder_for(tuple(terms), fold).find(tuple(part for _, part in parts)):
        place = range(parts[span[0]][0], parts[span[-1]][0] + 1)
        written = " ".join(words[place.start : place.stop])
        if not (has_capitals and written.islower() and _is_everyday_word_as_name(term)):
            mentions.append((term, place))
    return mentions


def terms_in(text: str, terms: Sequence[str]) -> list[str]:
    """In order of first mention."""
    return list(dict.fromkeys(term for term, _ in find_mentions(text.split(), terms)))


def _is_everyday_word_as_name(term: str) -> bool:
    return not term.islower() and all(zipf(word) >= EVERYDAY_ZIPF for word in fold(term))
