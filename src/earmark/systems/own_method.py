"""A user's own biasing method, run on the Parakeet models."""

import copy
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, Self

from earmark.errors import ModelError, UsageError
from earmark.recognition.methods import Method, Undecided
from earmark.recognition.models import CtcModel, DualModel, TdtModel
from earmark.recognition.options import Options
from earmark.systems.custom import CustomSettings
from earmark.systems.local import LocalRecognizer
from earmark.systems.names import split_name
from earmark.systems.own_code import OwnCode, check_call, find, users_code
from earmark.transcript import Passage, SkippedTerm


class MethodSettings(CustomSettings):
    given_first = 2

    @classmethod
    def checked(cls, system: str, values: Mapping[str, object]) -> Self:
        settings, method = super().checked(system, values), find(split_name(system)[0]).factory
        check_call(system, "it with (model, options, **settings)", method, None, None, **values)
        return settings


def system_of(name: str, code: OwnCode) -> type[LocalRecognizer[Any]]:
    """The class of the system that runs this method."""
    method = code.factory
    if Method not in method.__mro__:
        raise UsageError(f"{name}: a class with decode must be a subclass of earmark.Method")
    if getattr(method, "model_type", None) not in (CtcModel, TdtModel, DualModel):
        raise UsageError(
            f"{name}: set its model_type to earmark.CtcModel, earmark.TdtModel or earmark.DualModel"
        )

    class OwnMethodRecognizer(LocalRecognizer[Any]):
        model_type, settings_type = method.model_type, MethodSettings

        def method_for(self, options: Options) -> Method[Any]:
            model, settings = self.acoustic_model, self.settings.model_dump()
            return _Guarded(self.name, partial(method, model, options, **settings))

        def _identity(self) -> dict[str, object]:
            return super()._identity() | {"source": code.source}

    return OwnMethodRecognizer


class _Guarded(Method[Any]):
    """A method whose faults fail one input, and which cannot change what other methods decode."""

    def __init__(self, name: str, make: Callable[[], Method[Any]]) -> None:
        with users_code(name):
            self._name, self._method = name, make()
            self.reports_corrections = self._method.reports_corrections
            self.skipped = list(getattr(self._method, "skipped", ()))
        if not all(isinstance(each, SkippedTerm) for each in self.skipped):
            raise UsageError(f"{name}: skipped must hold only earmark.SkippedTerm")

    def decode(self, encoding: Any) -> str | Passage | Undecided:
        with users_code(self._name):
            decoded = self._method.decode(copy.deepcopy(encoding))
        if not isinstance(decoded, str | Passage | Undecided):
            raise ModelError(f"{self._name}: decode must return text, not {decoded!r:.60}")
        return decoded
