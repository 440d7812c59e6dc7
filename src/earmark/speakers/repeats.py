"""Finding audio that is played more than once, such as a message on hold.

Clustering takes each word for new evidence of a voice. Played often enough, any one sentence
would pass for a speaker.
"""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from earmark.language.text import letters
from earmark.speakers.voiceprints import Voiceprints
from earmark.transcript import Word

_WORDS = 3
_MOST_COMPARED = 16  # For each phrase, so that time stays linear.
# The squared distance of matching words, times their frames. On the development recordings it is
# under 4 for 95% of phrases that are played again, and over 5 for 99% of those that are said again.
_SAME_AUDIO = 5.0


def repeated(words: Sequence[Word], prints: Voiceprints) -> NDArray[np.bool_]:
    """Whether each word is in a phrase that came earlier and sounded just the same."""
    texts = [letters(word.text) for word in words]
    found = np.zeros(len(words), bool)
    earlier: dict[tuple[str, ...], list[int]] = defaultdict(list)
    for start in range(len(words) - _WORDS + 1):
        phrase = prints[start : start + _WORDS]
        places = earlier[tuple(texts[start : start + _WORDS])]
        others = (prints[at : at + _WORDS] for at in places[-_MOST_COMPARED:])
        if any(_distance(phrase, other) < _SAME_AUDIO for other in others):
            found[start : start + _WORDS] = True
        else:
            places.append(start)
    return found


def _distance(one: Voiceprints, other: Voiceprints) -> float:
    return float(np.mean(np.square(one.means - other.means).sum(axis=1) * one.frames))
