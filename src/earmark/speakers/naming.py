"""The label of each speaker: a known name, or a number by first appearance."""

from collections.abc import Container, Iterator, Mapping
from itertools import count

import numpy as np

from earmark.speakers.clustering import separation
from earmark.speakers.voiceprints import Labels, Voiceprints

# With samples of about 5 s from held-out voices, one stranger in a hundred is nearer than this.
_SAME_AS_SAMPLE = 9.0


def named(labels: Labels, speakers: Voiceprints, known: Mapping[str, Voiceprints]) -> list[str]:
    """A label for each of `labels`. `known` has a row for each way that a voice may sound."""
    names = _recognized(speakers, known) if known else {}
    numbers = free_labels(known)
    for speaker in dict.fromkeys(labels.tolist()):
        if speaker not in names:
            names[speaker] = next(numbers)
    return [names[speaker] for speaker in labels.tolist()]


def free_labels(taken: Container[str]) -> Iterator[str]:
    """`Speaker 1`, `Speaker 2` and so on, skipping any that is taken."""
    return (label for number in count(1) if (label := f"Speaker {number}") not in taken)


def _recognized(speakers: Voiceprints, known: Mapping[str, Voiceprints]) -> dict[int, str]:
    """Match speakers to known voices, the nearest pair first, using each of them once."""
    samples = Voiceprints.joined(list(known.values()))
    names = np.array([name for name, rows in known.items() for _ in range(len(rows))], object)
    distances = speakers.squared_distances(samples)
    distances[separation(speakers, samples) > _SAME_AS_SAMPLE] = np.inf
    found = {}
    while np.isfinite(distances).any():
        speaker, sample = divmod(int(distances.argmin()), len(names))
        found[speaker] = names[sample]
        distances[speaker] = distances[:, names == names[sample]] = np.inf
    return found
