"""The paper's six systems: how to load each as published, and how a loaded one differs from it."""

from collections.abc import Iterator, Mapping
from typing import Any

from earmark.errors import UsageError
from earmark.models.pairs import split_pair
from earmark.recognition.settings import PUBLISHED_SPOTTER

# The table's order. `tdt-ctc-ws` is the open counterpart of the paper's Argmax system.
CHECKPOINTS = {
    "deepgram": "nova-3",
    "openai": "whisper-1",
    "assemblyai": "universal-2",
    "whisper": "openai/whisper-large-v3-turbo",
    "ctc-ws": "nvidia/stt_en_fastconformer_ctc_large",
    "tdt-ctc-ws": "nvidia/parakeet-tdt-0.6b-v2+nvidia/parakeet-tdt_ctc-110m",
}
PAPER_SYSTEMS = tuple(CHECKPOINTS)

_FITTED_LIST = (
    "Leaves out terms that exceed the model's limits, and recases a list typed in capitals, "
    "where OpenBench sends the list as it is."
)


def as_published(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """Arguments for `earmark.load`, changed to run the published method on the paper's checkpoints.

    A model or a setting that they already name stays, and so does any system not in the paper.
    """
    name, model = arguments["system"], arguments.get("model")
    if name not in CHECKPOINTS:
        return dict(arguments)
    if name == "tdt-ctc-ws":
        pairs = zip(split_pair(model), split_pair(CHECKPOINTS[name]), strict=True)
        model = " + ".join(str(given or papers) for given, papers in pairs)
    settings = {"published": True, **(arguments.get("settings") or {})}
    if not settings["published"]:
        raise UsageError(
            f"{name}: its settings say published=false, which is not the paper's method"
        )
    return {**arguments, "model": model or CHECKPOINTS[name], "settings": settings}


def differences(name: str, identity: Mapping[str, Any], language: str | None = None) -> list[str]:
    """Each way in which a system differs from the paper's, as a sentence.

    `identity` is the loaded system's, or one that any release stored. `language` is what its calls
    are told. A system that is not in the paper has no differences.
    """
    if name not in CHECKPOINTS:
        return []
    settings = identity.get("settings")
    settings = settings if isinstance(settings, Mapping) else {}
    found = list(_checkpoints(name, str(identity.get("model"))))
    if name in ("ctc-ws", "tdt-ctc-ws"):
        found += [*_precision(name, identity, settings), *_spotter(name, identity, settings)]
    elif name == "whisper":
        found += [*_precision(name, identity, settings), *_whisper(settings)]
    else:
        found += _hosted(name, settings)
    if language and name != "ctc-ws":
        found.append(f"Is told that the language is {language}, where OpenBench names none.")
    return found


def _checkpoints(name: str, model: str) -> Iterator[str]:
    papers = CHECKPOINTS[name].split("+")
    loaded = model.rsplit(" + ", len(papers) - 1)
    verbs = ("Transcribes with", "Spots terms with") if len(papers) > 1 else ("Runs",)
    for verb, ours, theirs in zip(verbs, loaded, papers, strict=False):
        location = ours if ours.startswith("/") else ours.partition("@")[0]
        if location != theirs:
            yield f"{verb} {location}, where the paper ran {theirs}."


def _precision(
    name: str, identity: Mapping[str, Any], settings: Mapping[str, Any]
) -> Iterator[str]:
    if not settings.get("float32"):
        ours = "int8" if identity.get("device", "cpu") == "cpu" else "float16"
        theirs = "the checkpoints are" if name == "tdt-ctc-ws" else "OpenBench ran in"
        yield f"Runs in {ours}, where {theirs} float32."


def _spotter(name: str, identity: Mapping[str, Any], settings: Mapping[str, Any]) -> Iterator[str]:
    if name == "tdt-ctc-ws":
        yield "Stands in for Argmax's closed system, whose merge and settings are not published."
    changed = [key for key, value in PUBLISHED_SPOTTER.items() if settings.get(key, value) != value]
    if changed:
        ours = ", ".join(f"{key} {settings[key]}" for key in changed)
        theirs = ", ".join(str(PUBLISHED_SPOTTER[key]) for key in changed)
        yield f"Uses {ours}, where OpenBench's spotter has {theirs}."
    else:
        yield "Uses OpenBench's spotter settings; the paper's tuned values are not published."
    if (strength := settings.get("strength", 1)) != 1:
        yield f"Uses a strength of {strength}, which multiplies the bonus."
    if settings.get("published"):
        return
    yield "Penalises a detection that ends inside a word."
    yield "Prunes each path against its own best score too, so fewer are lost."
    yield "Leaves no overlapping detections, where NeMo may leave some."
    yield "Finds a term that begins an earlier one, which NeMo cannot."
    yield "Also searches for spoken forms of a term, such as an acronym letter by letter."
    yield "Keeps the punctuation and possessive ending of a word that it replaces."
    yield "Has its own merge, which never drops a word's first letters as NeMo's can."
    if identity.get("device", "cpu") == "cpu" and not settings.get("float32"):
        yield "Leaves out the encoder's least used units."
    yield "May shorten long silences and amplify very quiet audio."
    if name == "tdt-ctc-ws":
        yield "Decodes skipped speech a second time, and removes words that look invented."


def _whisper(settings: Mapping[str, Any]) -> Iterator[str]:
    yield "Decodes with faster-whisper, where the paper ran openai-whisper."
    if settings.get("guards", True):
        yield "Undoes the prompt's side effects: echo, loops, lost speech and a switch of language."
    if not settings.get("published"):
        yield _FITTED_LIST
        yield "Repeats the prompt when Whisper stops early and resumes."
        yield "Amplifies very quiet audio."
        yield "Keeps a word such as Phi-4 whole, where OpenBench parts it as Whisper's timing does."


def _hosted(name: str, settings: Mapping[str, Any]) -> Iterator[str]:
    published = settings.get("published")
    yield "The vendor may have changed the model since the paper's runs of December 2025."
    if not published:
        yield _FITTED_LIST
    if name == "deepgram":
        yield "Sends each term as a keyterm of its own, where OpenBench sent the list as one."
    if name == "openai" and not published:
        yield "Is scored on the reply's text, where OpenBench joined its timed words."
    if name == "assemblyai":
        yield "Names its model in speech_models; the paper's speech_model=universal is retired."
        if not published:
            yield "Asks for language detection, which OpenBench does not."
