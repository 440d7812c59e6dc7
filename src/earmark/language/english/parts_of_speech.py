"""Parts of speech, from the tagger that comes with the pronouncing dictionary."""

import string
from base64 import b64encode
from collections.abc import Sequence
from functools import cache
from threading import Lock

import gruut_lang_en
import pycrfsuite

_TAGGER_LOCK = Lock()


def tags(words: Sequence[str]) -> list[str]:
    """The Penn Treebank tag of each word of a sentence. A punctuation mark counts as a word."""
    features = [
        {"BOS": at == 0, "EOS": at == len(words) - 1}
        | {
            f"{step:+}:{name}" if step else name: value
            for step in range(-2, 3)
            if 0 <= at + step < len(words)
            for name, value in _features(words[at + step]).items()
        }
        for at in range(len(words))
    ]
    with _TAGGER_LOCK:
        found: list[str] = _tagger()[0].tag(features)
    return found


def is_adjective(word: str) -> bool:
    """Whether the word is mostly an adjective. At the end of a phrase, many get a noun's tag."""
    return tags(["a", word, "and", "good", "one"])[1].startswith("JJ")


def _features(word: str) -> dict[str, str | float]:
    """Named as they were when the tagger was fitted."""
    word = word.encode(errors="replace").decode()
    return {
        "bias": 1,
        "word": b64encode(word.encode()).decode(),
        "len(word)": len(word),
        "word.ispunctuation": word in string.punctuation,
        "word.isdigit()": word.isdigit(),
        **{f"word[:{count}]": word[:count] for count in (2, 3)},
        **{f"word[-{count}:]": word[-count:] for count in (2, 3)},
    }


@cache
def _tagger() -> tuple[pycrfsuite.Tagger, bytes]:
    """With its model, which must be kept alive: the tagger reads those bytes in place."""
    model = (gruut_lang_en.get_lang_dir() / "pos" / "model.crf").read_bytes()
    tagger = pycrfsuite.Tagger()
    tagger.open_inmemory(model)  # `open` fails on a path outside ASCII on Windows.
    return tagger, model
