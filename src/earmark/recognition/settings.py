"""A system's own settings, as `--set` and `--settings` reach them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from earmark.errors import UsageError

PUBLISHED_SPOTTER = {"bonus": 3.0, "beam": 7.0, "greedy_bonus": 0.5}
"""From OpenBench's configuration. The paper does not give the values that it tuned."""


def unknown_setting(system: str, key: str, known: Iterable[str]) -> UsageError:
    return UsageError(f"{system} has no setting {key!r}; it has: {', '.join(known) or 'none'}")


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
                raise unknown_setting(system, key, cls.model_fields) from None
            raise UsageError(f"{system} setting {key!r}: {problem['msg']}") from None

    def for_model(self) -> dict[str, bool]:
        """The settings that a local model is loaded with, less those that are off."""
        return {}

    def identity(self) -> dict[str, object]:
        return self.model_dump(mode="json")


class BoostSettings(Settings):
    """The settings that the Parakeet systems share."""

    strength: float = Field(1.0, ge=0)
    """Multiplies the strength of every call."""

    def identity(self) -> dict[str, object]:
        """Results that were stored before this setting existed must still match."""
        return {k: v for k, v in super().identity().items() if (k, v) != ("strength", 1)}


class BaselineSettings(Settings):
    """The settings that the paper's local systems share."""

    published: bool = Field(False, strict=True)
    """Run the method as published, with none of Earmark's changes."""
    float32: bool = False
    """Run the model in float32, and not in int8 or a GPU's float16."""

    published_defaults: ClassVar[Mapping[str, object]] = {}

    @model_validator(mode="before")
    @classmethod
    def _with_published_defaults(cls, values: Any) -> Any:
        if isinstance(values, Mapping) and values.get("published") is True:
            return {"float32": True, **cls.published_defaults, **values}
        return values

    def for_model(self) -> dict[str, bool]:
        return {key: True for key in BaselineSettings.model_fields if getattr(self, key)}

    def identity(self) -> dict[str, object]:
        """Results that were stored before these settings existed must still match."""
        others = self.model_dump(mode="json", exclude=set(BaselineSettings.model_fields))
        return others | self.for_model()


class SpotterSettings(BoostSettings, BaselineSettings):
    """The defaults are what `earmark tune` chose; see docs/figures.md."""

    bonus: float = Field(5.0, ge=0)
    """What a term earns for each frame that is not blank, in nats."""
    beam: float = Field(7.0, gt=0, le=30)
    greedy_bonus: float = 1.5
    """What the model's own words earn for each token."""

    grid = {"bonus": (3, 4, 5, 6, 7), "beam": (7, 12), "greedy_bonus": (0.5, 1.5, 2.5, 3.5)}
    published_defaults = PUBLISHED_SPOTTER


class PromptSettings(BaselineSettings):
    guards: bool = True
    """Undo the prompt's side effects. The paper does not."""

    published_defaults = {"guards": False}
