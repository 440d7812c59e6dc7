"""A system's own settings, as `--set` and `--settings` reach them."""

from collections.abc import Mapping, Sequence
from typing import ClassVar, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from earmark.errors import UsageError


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    grid: ClassVar[Mapping[str, Sequence[object]]] = {}
    """The values that `earmark tune` tries for each setting."""

    @classmethod
    def checked(cls, system: str, values: Mapping[str, object]) -> Self:
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            problem = error.errors()[0]
            key = ".".join(map(str, problem["loc"]))
            if problem["type"] == "extra_forbidden":
                known = ", ".join(cls.model_fields) or "none"
                raise UsageError(f"{system} has no setting {key!r}; it has: {known}") from None
            raise UsageError(f"{system} setting {key!r}: {problem['msg']}") from None


class SpotterSettings(Settings):
    """The defaults are what `earmark tune` chose; see docs/results.md."""

    bonus: float = Field(5.0, ge=0)
    """What a term earns for each frame that is not blank, in nats."""
    beam: float = Field(7.0, gt=0, le=30)
    greedy_bonus: float = 1.5
    """What the model's own words earn for each token."""

    grid = {"bonus": (3, 4, 5, 6, 7), "beam": (7, 12), "greedy_bonus": (0.5, 1.5, 2.5, 3.5)}


class PromptSettings(Settings):
    guards: bool = True
    """Undo the prompt's side effects. The paper does not."""
