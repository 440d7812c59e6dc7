"""Telling a checkpoint's architecture before its weights are read, and which systems run it."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from earmark.errors import ModelError
from earmark.models.store import Checkpoint, download

# The system that has its own runtime for each of these `model_type`s.
_SYSTEMS = {"parakeet_tdt": "parakeet", "parakeet_ctc": "ctc-ws", "whisper": "whisper"}
# What the speech pipeline of transformers 5.27 runs, by `model_type` or by the ending of its class.
# These only decide the advice, which must also be given where transformers is not installed.
PIPELINE_TYPES = """
    canary cohere_asr cohere_asr_v2 kyutai_speech_to_text moonshine moonshine_streaming seamless_m4t
    seamless_m4t_v2 speech-encoder-decoder speech_to_text whisper
""".split()
_PIPELINE_HEADS = ("ForCTC", "ForTDT", "ForRNNT", "ForSpeechToText")


@dataclass(frozen=True)
class Architecture:
    name: str
    model_types: Sequence[str]
    """As transformers names them. A `.nemo` file has those that it can be converted to."""
    head: str | None = None
    """The class that saved it, or empty if its config does not say. None for a `.nemo` file."""
    has_own_code: bool = False

    @property
    def systems(self) -> list[str]:
        """Those that run it."""
        own = [_SYSTEMS[each] for each in self.model_types if each in _SYSTEMS]
        if self.head is None or self.has_own_code:
            return own
        is_run = self.model_types[0] in PIPELINE_TYPES or self.head.endswith(_PIPELINE_HEADS)
        return [*own, "transformers"] if is_run else own

    def refusal(self, checkpoint: Checkpoint, needed: str) -> ModelError:
        flags = " or ".join(f"--system {system}" for system in self.systems)
        advice = f"run it with {flags}" if flags else "no system of Earmark's runs it"
        code = " with code of its own" if self.has_own_code else ""
        return ModelError(
            f"{checkpoint.location}: its architecture is {self.name}{code}, "
            f"where {needed} is needed; {advice}"
        )


def require(model_type: str, checkpoint: Checkpoint) -> None:
    """Raise a `ModelError` that says what would run the checkpoint, unless it is of this type."""
    if model_type not in (found := architecture_of(checkpoint)).model_types:
        raise found.refusal(checkpoint, model_type)


def architecture_of(checkpoint: Checkpoint) -> Architecture:
    """Of a model on the hub, this downloads only the config."""
    from earmark.models import nemo  # It imports onnx, which is slow.

    location, revision = checkpoint.location, checkpoint.revision
    source = checkpoint.path or download(location, revision, ["config.json"])
    if archive := nemo.archive_in(source):
        return Architecture(*nemo.architecture(archive))
    found = _in_config(source / "config.json")
    if not (checkpoint.path or (found and found.systems)):
        in_archive = nemo.architecture_on_hub(location, revision)
        found = Architecture(*in_archive) if in_archive else found
    if found is None:
        raise ModelError(
            f"{location}: has neither a config.json with a model_type nor a .nemo file, "
            "so no system of Earmark's runs it"
        )
    return found


def _in_config(path: Path) -> Architecture | None:
    try:
        config = json.loads(path.read_bytes())
    except FileNotFoundError:
        return None
    except OSError as error:
        raise ModelError(f"{path}: cannot read: {error.strerror}") from error
    except ValueError as error:
        raise ModelError(f"{path}: not JSON: {error}") from error
    if not (isinstance(config, dict) and isinstance(model_type := config.get("model_type"), str)):
        return None
    classes = config.get("architectures")
    head = str(classes[0]) if classes and isinstance(classes, list) else ""
    # A repository may keep its code after transformers has taken the architecture in.
    has_own_code = "auto_map" in config and model_type not in PIPELINE_TYPES
    name = f"{model_type} ({head})" if head else model_type
    return Architecture(name, [model_type], head, has_own_code)
