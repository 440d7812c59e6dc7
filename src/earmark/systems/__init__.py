"""From a system's name to a loaded system. Nothing heavy is imported until one is asked for."""

from __future__ import annotations

import os
import pkgutil
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from earmark.errors import UsageError
from earmark.systems.names import split_name

if TYPE_CHECKING:
    from earmark.recognition.settings import Settings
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
    """Load a system by name, or a user's own system or method as `module:factory`.

    Settings may follow the name, as in `parakeet,strength=2`, and then win over `settings`.

    A local model is downloaded and converted on first use. `model` is another hub id, folder or
    `.nemo` file of the same family, or `TRANSDUCER+CTC` for a system that has both. The result may
    be called from several threads.
    """
    from earmark.systems.recognizer import LoadOptions

    options = LoadOptions(system, None if model is None else os.fspath(model), device, threads)
    kind, checked = resolve(system, settings, device)
    construct: Callable[..., Recognizer] = kind
    return construct(options, checked)


def download(
    system: str = "parakeet",
    *,
    model: str | None = None,
    settings: Mapping[str, object] | None = None,
) -> list[Path]:
    """Fetch and convert what a system needs, and return the folders that hold it."""
    kind, checked = resolve(system, settings)
    return kind.download(model, checked)


def resolve(
    name: str, settings: Mapping[str, object] | None, device: str = "cpu"
) -> tuple[type[Recognizer], Settings]:
    """A system's class and its checked settings, with no model loaded."""
    system, own = split_name(name)
    kind = _class_of(system)
    if device not in kind.devices:
        raise UsageError(f"{system} runs on the device {' or '.join(kind.devices)}, not {device!r}")
    return kind, kind.settings_type.checked(system, {**(settings or {}), **own})


def _class_of(system: str) -> type[Recognizer]:
    location = SYSTEMS.get(system)
    if ":" in system:
        from earmark.systems.own_code import find

        code, location = find(system), "custom:CustomRecognizer"
        kind = code.factory
        if isinstance(kind, type) and hasattr(kind, "decode") and not hasattr(kind, "transcribe"):
            from earmark.systems.own_method import system_of

            return system_of(system, code)
    if location is None:
        raise UsageError(
            f"no system is named {system!r}; choose from {', '.join(SYSTEMS)}, "
            "or give your own as module:factory"
        )
    found: type[Recognizer] = pkgutil.resolve_name(f"earmark.systems.{location}")
    return found
