"""English as a `Language`."""

from earmark.language.english import sounds, spoken
from earmark.language.protocol import Language


class English:
    zipf = staticmethod(sounds.zipf)
    is_word = staticmethod(sounds.is_word)
    phones = staticmethod(sounds.phones)
    spelled = staticmethod(sounds.spelled)
    spoken_forms = staticmethod(spoken.spoken_forms)
    short_forms = staticmethod(spoken.short_forms)

    def is_always_capital(self, word: str) -> bool:
        return word == "I" or word.startswith("I'")

    def ending(self, word: str) -> str:
        return "s" if word.endswith("s") else ""

    def inflected_phones(self, phones: str) -> str:
        voiceless = phones.endswith(tuple("ptkfθ"))
        return phones + ("s" if voiceless else "z")


ENGLISH: Language = English()
