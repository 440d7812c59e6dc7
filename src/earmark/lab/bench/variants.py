"""Which of a run's systems can share one loaded model, and so one encoding of each clip."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from earmark.batch.mapping import Runner
from earmark.errors import EarmarkError, UsageError
from earmark.systems import resolve
from earmark.systems.names import split_name
from earmark.systems.recognizer import Recognizer

Settings = Mapping[str, object]


@dataclass(frozen=True)
class Variant:
    name: str
    settings: Settings | None
    """None for those that the system was loaded with."""
    identity: dict[str, object]
    note: str | None


@dataclass
class Group:
    arguments: Mapping[str, Any]
    """For `load`, with the first variant's settings."""
    settings: dict[str, Settings | None] = field(default_factory=dict)
    """Each variant's, by name."""

    def variants(self, system: Runner) -> list[Variant]:
        """The loaded system is asked, since it may be on a cluster."""
        found = {}
        for (name, _), variant in system.map(_variant, self.settings.items()):
            if isinstance(variant, EarmarkError):
                raise variant
            found[name] = variant
        return [found[name] for name in self.settings]


def grouped(systems: Iterable[Mapping[str, Any]]) -> list[Group]:
    """Takes arguments for `load`. Refuses a wrong name, setting or device; loads no model."""
    groups: dict[str, Group] = {}
    for given in systems:
        key = name = given["system"]
        system, own = split_name(name)
        settings = {**(given.get("settings") or {}), **own}
        try:
            kind, checked = resolve(system, settings, given.get("device", "cpu"))
        except UsageError:
            raise
        except EarmarkError:  # Such as a missing extra. Loading will report it.
            pass
        else:
            if kind.can_encode:
                key = repr((system, given.get("model"), sorted(checked.for_model())))
        group = groups.setdefault(key, Group({**given, "system": system, "settings": settings}))
        group.settings[name] = settings if group.settings else None
    return list(groups.values())


def _variant(system: Recognizer, named: tuple[str, Settings | None]) -> Variant:
    name, settings = named
    system = system if settings is None else system.variant(settings)
    return Variant(name, settings, system.identity(), system.note)
