"""Samples of the speakers whose names are known."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from earmark.audio import SAMPLE_RATE, Audio, Recording, Samples
from earmark.audio.voicing import voiced
from earmark.errors import InputError, UsageError

_SHORTEST_SECONDS = 1.5
# In a noisy recording of a whole sentence, as little as 0.15 s may be found to be voiced.
_LEAST_VOICED_SECONDS = 0.1
_BLOCK = 30 * SAMPLE_RATE


@dataclass(frozen=True, eq=False)
class Voice:
    name: str
    samples: Samples


def read_voices(given: Mapping[str, Audio] | None, sample_rate: int | None) -> tuple[Voice, ...]:
    """`sample_rate` is that of any arrays among them."""
    if given is None:
        return ()
    if not isinstance(given, Mapping):
        raise UsageError(
            f"voices maps names to samples, as in {{'Ana': 'ana.wav'}}, not {type(given).__name__}"
        )
    names = [_checked_name(name) for name in given]
    if twice := [name for name in names if names.count(name) > 1]:
        raise UsageError(f"voice {twice[0]!r} is given twice")
    return tuple(
        Voice(name, _read(name, audio, sample_rate))
        for name, audio in zip(names, given.values(), strict=True)
    )


def _checked_name(name: object) -> str:
    if not (isinstance(name, str) and len(name.strip().splitlines()) == 1):
        raise UsageError(f"a voice's name is one line of text, not {name!r}")
    return name.strip()


def _read(name: str, audio: Audio, sample_rate: int | None) -> Samples:
    try:
        samples = Recording(audio, sample_rate if isinstance(audio, np.ndarray) else None).read()
    except (InputError, UsageError) as error:
        raise type(error)(f"voice {name!r}: {error}") from error
    if (seconds := len(samples) / SAMPLE_RATE) < _SHORTEST_SECONDS:
        raise InputError(
            f"voice {name!r}: the sample is too short at {seconds:.2f} s; "
            f"give {_SHORTEST_SECONDS} s of speech at least, and 5 s if you can"
        )
    hops = sum(voiced(samples[at : at + _BLOCK]).sum() for at in range(0, len(samples), _BLOCK))
    if hops / 100 < _LEAST_VOICED_SECONDS:
        raise InputError(f"voice {name!r}: the sample is silent, or holds no speech")
    return samples
