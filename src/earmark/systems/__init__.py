"""From a system's name to a loaded system. Nothing heavy is imported until one is asked for."""

from __future__ import annotations

import os
import pkgutil
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from earmark.errors import UsageError

if TYPE_CHECKING:
    from earmark.systems.recognizer import Recognizer

# Each name's class, as a module and a name in this folder.
SYSTEMS = {
    "parakeet": "parakeet:Parakeet",
    "ctc-ws": "parakeet:CtcWs",
    "tdt-ctc-ws": "parakeet:TdtCtcWs",
    "whisper": "whisper:PromptedWhisper",
    "transformers": "transformers:Transformers",
    "deepgram": "hosted.deepgram:Deepgram",
    "openai": "hosted.openai:OpenAI",
    "assemblyai": "hosted.assemblyai:AssemblyAI",
    "elevenlabs": "hosted.elevenlabs:ElevenLabs",
}


def load(
    system: str = "parakeet",
    *,
    model: str | os.PathLike[str] | None = None,
    device: str = "cpu",
    threads: int | None = None,
    settings: Mapping[str, object] | None = None,
) -> Recognizer:
    """Load a system by name, or a user's own as `module:factory`.

    A local model is downloaded and converted on first use. `model` is another hub id, folder or
    `.nemo` file of the same family, or `TRANSDUCER+CTC` for a system that has both. The result may
    be called from several threads.
    """
    from earmark.systems.recognizer import LoadOptions

    options = LoadOptions(system, None if model is None else os.fspath(model), device, threads)
    kind = _class_of(system)
    if device not in kind.devices:
        raise UsageError(f"{system} runs on the device {' or '.join(kind.devices)}, not {device!r}")
    construct: Callable[..., Recognizer] = kind
    return construct(options, kind.settings_type.checked(system, settings or {}))


def download(
    system: str = "parakeet",
    *,
    model: str | None = None,
    settings: Mapping[str, object] | None = None,
) -> list[Path]:
    """Fetch and convert what a system needs, and return the folders that hold it."""
    kind = _class_of(system)
    return kind.download(model, kind.settings_type.checked(system, settings or {}))


def _class_of(system: str) -> type[Recognizer]:
    location = "custom:CustomRecognizer" if ":" in system else SYSTEMS.get(system)
    if location is None:
        raise UsageError(
            f"no system is named {system!r}; choose from {', '.join(SYSTEMS)}, "
            "or give your own as module:factory"
        )
    found: type[Recognizer] = pkgutil.resolve_name(f"earmark.systems.{location}")
    return found
