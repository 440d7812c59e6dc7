"""How English words sound, and how common they are."""

import re
import sqlite3
from base64 import b64decode, b64encode
from contextlib import closing
from functools import cache, lru_cache
from threading import Lock

import gruut_lang_en
import pycrfsuite

from earmark.language import frequencies
from earmark.language.english.numbers import number_readings
from earmark.language.text import fold

# One character a phone. Vowels that many accents do not tell apart are one.
_ONE_CHARACTER = dict(
    pair.split("=") for pair in "oʊ=o eɪ=e aɪ=I aʊ=W ɔɪ=Y d͡ʒ=J t͡ʃ=C ɚ=əɹ ʌ=ə ɔ=ɑ _=".split()
)
_LETTER_NAMES = dict(
    zip(
        "abcdefghijklmnopqrstuvwxyz",
        "e bi si di i ɛf Ji eC I Je ke ɛl ɛm ɛn o pi kju ɑɹ ɛs ti ju vi dəbəlju ɛks wI zi".split(),
        strict=True,
    )
)
_SYMBOLS = {"&": "ænd", "%": "pəɹsɛnt", "'s": "z"}
_TAGGER_LOCK = Lock()


def zipf(word: str) -> float:
    return frequencies.zipf(word, "en")


@lru_cache(100_000)
def phones(word: str) -> str:
    """From the dictionary, or else from the spelling. Initialisms are said letter by letter."""
    key = fold(word).replace("’", "'")
    if key in _SYMBOLS:
        return _SYMBOLS[key]
    parts = re.findall(r"[a-z]+(?:'[a-z]+)*|[0-9]+", key)
    if parts != [key]:
        cased = re.findall(r"[^\W\d_]+|[0-9]+", word) if re.search("[0-9]", key) else parts
        return "".join(phones(part) for part in cased if part != word)
    if key.isdigit():
        return "".join(map(phones, number_readings(key)[0].split()))
    if key in _lexicon() and not (word.isupper() and len(key) == 2):
        return _compact(_lexicon()[key].split())
    if (word.isupper() and len(key) <= 3) or not re.search("[aeiouy]", key):
        return spelled(key)
    return _guessed(key)


def is_word(word: str) -> bool:
    """Whether the dictionary has it, other than as a row of initials."""
    key = fold(word)
    return key in _lexicon() and phones(key) != spelled(key)


def spelled(word: str) -> str:
    return "".join(_LETTER_NAMES.get(letter, "") for letter in fold(word))


def _compact(symbols: list[str]) -> str:
    plain = (symbol.lstrip("ˈˌ") for symbol in symbols)
    return "".join(_ONE_CHARACTER.get(symbol, symbol) for symbol in plain)


def _guessed(word: str) -> str:
    """Phones from the spelling, by a tagger whose features are base64 letters and neighbours."""
    coded = [b64encode(letter.encode()).decode() for letter in word]
    features = [
        ["bias", *["begin"] * (place == 0), *["end"] * (place == len(word) - 1)]
        + [
            f"grapheme{f'{step:+}' if step else ''}:{coded[place + step]}"
            for step in range(-3, 4)
            if 0 <= place + step < len(word)
        ]
        for place in range(len(word))
    ]
    with _TAGGER_LOCK:
        labels = _tagger().tag(features)
    return _compact([part for label in labels for part in b64decode(label).decode().split("|")])


@cache
def _lexicon() -> dict[str, str]:
    """The pronouncing dictionary. It is read whole, because its table has no index."""
    address = f"{(gruut_lang_en.get_lang_dir() / 'lexicon.db').as_uri()}?immutable=1"
    with closing(sqlite3.connect(address, uri=True)) as database:
        return dict(
            database.execute("SELECT word, phonemes FROM word_phonemes WHERE pron_order = 0")
        )


@cache
def _tagger() -> pycrfsuite.Tagger:
    tagger = pycrfsuite.Tagger()
    tagger.open_inmemory(_tagger_model())  # `open` fails on a path outside ASCII on Windows.
    return tagger


@cache
def _tagger_model() -> bytes:
    """Cached to keep it alive: the tagger reads these bytes in place, and does not own them."""
    model: bytes = (gruut_lang_en.get_lang_dir() / "g2p" / "model.crf").read_bytes()
    return model
