"""A system's name, which may carry settings of its own: `ctc-ws,bonus=3,beam=12`."""

import re

from earmark.errors import UsageError
from earmark.systems.settings_file import parse_value

_COMMA_OUTSIDE_LIST = re.compile(r",(?![^[]*\])")


def split_name(name: str) -> tuple[str, dict[str, object]]:
    """The system that a name begins with, and the settings that follow it."""
    system, *assignments = (part.strip() for part in _COMMA_OUTSIDE_LIST.split(name))
    settings: dict[str, object] = {}
    for assignment in assignments:
        key, _, value = (part.strip() for part in assignment.partition("="))
        if not (key and value):
            raise UsageError(f"{name}: a comma must be followed by KEY=VALUE, not {assignment!r}")
        if key in settings:
            raise UsageError(f"{name}: {key} is given twice")
        settings[key] = parse_value(value)
    return system, settings
