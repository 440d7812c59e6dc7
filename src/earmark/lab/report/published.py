"""Others' results on the published dataset, from OpenBench's BENCHMARKS.md at ca95a2b."""

from typing import NamedTuple

CREDIT = (
    "Published by OpenBench (BENCHMARKS.md, runs of 2025-12-12) and not measured here. "
    "It does not say whether they cover the paper's 630 test clips or the dataset's 772."
)


class Published(NamedTuple):
    system: str
    context: str
    wer: float
    precision: float
    recall: float
    f: float


PUBLISHED = (
    Published("Deepgram nova-3", "none", 0.1534, 0.98, 0.61, 0.75),
    Published("Deepgram nova-3", "local", 0.1328, 0.99, 0.89, 0.94),
    Published("Deepgram nova-3", "global", 0.1385, 0.96, 0.83, 0.89),
    Published("OpenAI whisper-1", "none", 0.2069, 0.97, 0.53, 0.68),
    Published("OpenAI whisper-1", "local", 0.3197, 0.98, 0.70, 0.82),
    Published("OpenAI whisper-1", "global", 0.2837, 0.93, 0.79, 0.86),
    Published("AssemblyAI", "none", 0.1258, 0.97, 0.55, 0.70),
    Published("AssemblyAI", "local", 0.1167, 0.99, 0.69, 0.81),
    Published("AssemblyAI", "global", 0.1180, 0.96, 0.68, 0.80),
    Published("Whisper OSS turbo", "none", 0.1540, 0.97, 0.53, 0.69),
    Published("Whisper OSS turbo", "local", 0.2124, 0.96, 0.77, 0.86),
    Published("Whisper OSS turbo", "global", 0.1469, 0.94, 0.82, 0.87),
    Published("Argmax Parakeet v2", "none", 0.1469, 0.97, 0.47, 0.63),
    Published("Argmax Parakeet v2", "local", 0.1246, 0.98, 0.85, 0.91),
    Published("Argmax Parakeet v2", "global", 0.1257, 0.96, 0.82, 0.88),
    Published("ElevenLabs", "none", 0.1053, 0.97, 0.75, 0.84),
    Published("ElevenLabs", "local", 0.0913, 0.99, 0.96, 0.97),
    Published("ElevenLabs", "global", 0.0908, 0.96, 0.94, 0.95),
)

# A letter labels each system in the figures, where the points are too close for names.
LETTERS = dict(zip(dict.fromkeys(each.system for each in PUBLISHED), "DOAWXE", strict=True))
