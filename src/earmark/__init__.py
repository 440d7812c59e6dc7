"""Speech-to-text that gets your names right, and the benchmark that proves it."""

import importlib
import os

# These libraries report on their use by default, and read the switch once, as they are imported.
# Every process that runs Earmark's code passes here first, Ray's workers included.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"  # Also read by hf-xet and transformers.

TYPE_CHECKING = False  # Importing typing would take longer than all the rest of this file.
if TYPE_CHECKING:
    from earmark.correcting import learn
    from earmark.errors import EarmarkError
    from earmark.recognition.methods import Method
    from earmark.recognition.models import CtcModel, DualModel, TdtEncoding, TdtModel
    from earmark.recognition.options import Options
    from earmark.scoring import Score, score
    from earmark.systems import load
    from earmark.systems.recognizer import Recognizer
    from earmark.transcript import SkippedTerm, Transcript
    from earmark.vocabulary import Term, Vocabulary

    __version__: str

__all__ = [
    "CtcModel",
    "DualModel",
    "EarmarkError",
    "Method",
    "Options",
    "Recognizer",
    "Score",
    "SkippedTerm",
    "TdtEncoding",
    "TdtModel",
    "Term",
    "Transcript",
    "Vocabulary",
    "learn",
    "load",
    "score",
]

# Each is imported on first use, so that the command can answer Ctrl+C from its start.
_MODULES = {
    "correcting": ["learn"],
    "errors": ["EarmarkError"],
    "recognition.methods": ["Method"],
    "recognition.models": ["CtcModel", "DualModel", "TdtEncoding", "TdtModel"],
    "recognition.options": ["Options"],
    "scoring": ["Score", "score"],
    "systems": ["load"],
    "systems.recognizer": ["Recognizer"],
    "transcript": ["SkippedTerm", "Transcript"],
    "vocabulary": ["Term", "Vocabulary"],
}

if not TYPE_CHECKING:  # Or else type checkers would accept any name.

    def __getattr__(name: str) -> object:
        if name == "__version__":
            return importlib.import_module("importlib.metadata").version("earmark")
        for module, names in _MODULES.items():
            if name == module or name in names:
                found = importlib.import_module(f"{__name__}.{module}")
                return found if name == module else getattr(found, name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__, "__version__"})
