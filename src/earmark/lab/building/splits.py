"""Split by call, so that no speaker or list is both tuned and tested on."""

import hashlib
from collections.abc import Collection

_DEVELOPMENT_SHARE = 9 / 55  # The paper's. It first rounds to a whole call at four calls.


def development_calls(names: Collection[str]) -> set[str]:
    """Drawn by a hash of the name: the same on every machine, and little moved by a new call."""
    shuffled = sorted(names, key=lambda name: hashlib.sha256(name.encode()).digest())
    return set(shuffled[: round(len(names) * _DEVELOPMENT_SHARE)])
