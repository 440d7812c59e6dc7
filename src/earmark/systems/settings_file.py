"""The file that `earmark tune` writes and `--settings` reads."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from earmark.errors import InputError
from earmark.files import parse_json, read_text, write_atomically

_FORMAT = 1


@dataclass(frozen=True)
class SettingsFile:
    system: str
    settings: Mapping[str, object]

    @classmethod
    def read(cls, path: Path) -> "SettingsFile":
        match parse_json(read_text(path), str(path)):
            case {"format": int(version)} if version > _FORMAT:
                raise InputError(f"{path}: format {version} needs a newer Earmark")
            case {"format": 1, "system": str(system), "settings": dict(settings)}:
                return cls(system, settings)
        raise InputError(
            f"{path}: not a settings file, which is "
            '{"format": 1, "system": NAME, "settings": {...}}'
        )

    def write(self, path: Path, **record: object) -> None:
        """`record` is stored beside the settings, to say how they were chosen."""
        stored = {"format": _FORMAT, "system": self.system, "settings": dict(self.settings)}
        write_atomically(path, json.dumps(stored | record, ensure_ascii=False, indent=2) + "\n")


def parse_value(value: str) -> object:
    """`4`, `true`, `null` and `[1, 2]` mean what they do in JSON; anything else is text."""
    try:
        return json.loads(value)
    except (ValueError, RecursionError):
        return value
