"""A local system is a row: a model, and a method that applies terms to the model's output."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from earmark.audio import Recording
from earmark.errors import UsageError
from earmark.models.pairs import split_pair
from earmark.models.store import weights_digest
from earmark.recognition.models import Model, model_for
from earmark.recognition.options import Options
from earmark.recognition.pipeline import MethodType, Pipeline
from earmark.recognition.settings import Settings
from earmark.systems.backend import Setup
from earmark.transcript import Transcript


class LocalBackend:
    concurrency = 1

    def __init__(self, pipeline: Pipeline[Any], weights: str | None = None) -> None:
        """`weights` is the digest of a local model, whose path may be trained over."""
        self.pipeline, self.model, self._weights = pipeline, pipeline.model.checkpoint, weights

    def transcribe(self, recording: Recording, options: Options) -> Transcript:
        pipeline = replace(self.pipeline, model=model_for(self.pipeline.model, options))
        return pipeline.transcribe(recording, options)

    def identity(self) -> dict[str, object]:
        weights = {"weights": self._weights} if self._weights else {}
        return {**weights, "settings": self.pipeline.settings.identity()}

    def with_settings(self, settings: Settings) -> "LocalBackend":
        if changed := settings.for_model().keys() ^ self.pipeline.settings.for_model().keys():
            raise UsageError(f"{min(changed)} can be set only when a system is loaded")
        return LocalBackend(replace(self.pipeline, settings=settings), self._weights)


@dataclass
class LocalRow:
    model: type[Model[Any]]
    method: MethodType
    settings_type: type[Settings] = Settings
    draft_method: MethodType | None = None
    can_stream: bool = True
    """Whether a short window costs less than a long one, as live text needs."""

    def __post_init__(self) -> None:
        self.devices = self.model.devices

    def download(self, model: str | None, settings: Settings) -> list[Path]:
        return self.model.download(model, **settings.for_model())

    def __call__(self, setup: Setup, settings: Settings) -> LocalBackend:
        model = self.model(setup.model, setup.threads, setup.device, **settings.for_model())
        pipeline = Pipeline(model, self.method, settings, self.draft_method, self.can_stream)
        digests = filter(None, map(weights_digest, split_pair(setup.model)))
        return LocalBackend(pipeline, " + ".join(digests))
