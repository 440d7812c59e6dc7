"""A call's lexicon: from memory, from disk, or compiled now."""

from threading import Lock

from earmark.biasing.search.compiling import compiled
from earmark.biasing.search.lexicon import Lexicon
from earmark.language.identification import language_for
from earmark.language.protocol import Language
from earmark.recognition import lexicon_store
from earmark.recognition.caching import ListCache
from earmark.recognition.options import Options
from earmark.vocabulary import Vocabulary

# A shorter list compiles in under a second, which is no reason to put its names on disk.
FEWEST_TERMS_STORED = 500


def lexicon_for(text: str, options: Options) -> Lexicon:
    """The call's list, compiled for the language that was given, or else for that of `text`."""
    return lexicon_of(options.vocabulary, language_for(text, options.primary_language))


def lexicon_of(vocabulary: Vocabulary, language: Language) -> Lexicon:
    return _slot.get(vocabulary.without_ids, language, terms=len(vocabulary)).lexicon()


class _Slot:
    """Threads that want the same lexicon wait for one to make it. Other lists do not wait."""

    def __init__(self, vocabulary: Vocabulary, language: Language) -> None:
        self._vocabulary, self._language, self._lock = vocabulary, language, Lock()
        self._lexicon: Lexicon | None = None

    def lexicon(self) -> Lexicon:
        with self._lock:
            self._lexicon = self._lexicon or _made(self._vocabulary, self._language)
            return self._lexicon


_slot = ListCache(_Slot)


def _made(vocabulary: Vocabulary, language: Language) -> Lexicon:
    if len(vocabulary) < FEWEST_TERMS_STORED:
        return Lexicon(vocabulary, language)
    if not (columns := lexicon_store.read(vocabulary, language)):
        columns = compiled(vocabulary, language)
        lexicon_store.write(vocabulary, language, columns)
    return Lexicon(vocabulary, language, columns)
