"""Which settings `earmark tune` tries."""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import product

from earmark.errors import UsageError
from earmark.systems.recognizer import Recognizer
from earmark.systems.settings_file import parse_value

MAX_COMBINATIONS = 1_000


def parse_grid(given: Iterable[str]) -> dict[str, list[object]]:
    """From strings such as `bonus=3,4,5`. Values mean what they do in JSON, or else are text."""
    grid: dict[str, list[object]] = {}
    for entry in given:
        key, _, listed = entry.partition("=")
        values = [parse_value(value.strip()) for value in listed.split(",") if value.strip()]
        if not (key.strip() and values):
            raise UsageError(f"--grid takes KEY=A,B,C, not {entry!r}")
        grid.setdefault(key.strip(), []).extend(values)
    return grid


def combinations(
    system: Recognizer, given: Mapping[str, Sequence[object]], fixed: Collection[str] = ()
) -> list[dict[str, object]]:
    """Each change to the system's settings, from the given grid or else its own less `fixed`."""
    own = system.settings.grid
    grid = given or {key: values for key, values in own.items() if key not in fixed}
    if not grid:
        why = "all that it tunes is already set" if own else "it has no grid of its own"
        raise UsageError(f"nothing to tune in {system.name}: {why}; give --grid KEY=A,B,C")
    if (count := math.prod(map(len, grid.values()))) > MAX_COMBINATIONS:
        raise UsageError(f"the grid has {count:,} combinations; the limit is {MAX_COMBINATIONS:,}")
    current = system.settings.model_dump(mode="json")
    found: list[dict[str, object]] = []
    for values in product(*grid.values()):
        # A bad value is refused now, and not after hours of work.
        checked = system.checked(current | dict(zip(grid, values, strict=True)))
        settings = checked.model_dump(mode="json")
        changes = {key: settings[key] for key in grid}
        if settings != current and changes not in found:
            found.append(changes)
    return found
