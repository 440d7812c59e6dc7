"""Any speech model that transformers' pipeline runs, on torch."""

import shutil
import warnings
from dataclasses import replace
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np

from earmark.audio import SAMPLE_RATE, Samples
from earmark.errors import ModelError, needs_extra
from earmark.models.architectures import architecture_of
from earmark.models.failures import check_memory, running
from earmark.models.store import Checkpoint, Recipe, converted
from earmark.models.whisper_words import whole_words
from earmark.transcript import Word

with needs_extra("torch"):
    import torch
    import transformers
    from transformers.models.auto import modeling_auto

_FILES = ("*.json", "*.txt", "*.model", "model.safetensors", "model-*.safetensors")
_OLDER_WEIGHTS = ("pytorch_model.bin", "pytorch_model-*.bin")
# The class that transcribes, for each `model_type`.
_CLASSES = (
    modeling_auto.MODEL_FOR_CTC_MAPPING_NAMES
    | modeling_auto.MODEL_FOR_TDT_MAPPING_NAMES
    | modeling_auto.MODEL_FOR_RNNT_MAPPING_NAMES
    | modeling_auto.MODEL_FOR_SPEECH_SEQ_2_SEQ_MAPPING_NAMES
)
_SHORTEST = SAMPLE_RATE // 4  # Convolutions fail on less, so it is padded with silence.


def fetched(checkpoint: Checkpoint) -> Path:
    """The checkpoint's own folder, or else a copy from the hub in Earmark's cache."""
    if checkpoint.path:
        return checkpoint.path

    def copy(source: Path, target: Path) -> None:
        for path in (path for pattern in _FILES + _OLDER_WEIGHTS for path in source.glob(pattern)):
            shutil.copyfile(path, target / path.name)

    return converted(checkpoint, Recipe("transformers", 1, _FILES, copy, _OLDER_WEIGHTS, _class_of))


def _class_of(checkpoint: Checkpoint) -> str:
    """The name of the class that transcribes with this checkpoint."""
    found = architecture_of(checkpoint)
    name: str = "" if found.head is None else _CLASSES.get(found.model_types[0], "")
    # An encoder that was only pretrained has the `model_type` of the CTC models made from it.
    if not name or (name.endswith("ForCTC") and found.head not in ("", name)):
        # Without its head, the advice does not name this system again.
        raise replace(found, head=None).refusal(checkpoint, "a speech model that transformers has")
    return name


class SpeechPipeline:
    def __init__(self, checkpoint: Checkpoint, threads: int, device: str) -> None:
        if device == "cuda" and not torch.cuda.is_available():
            raise ModelError("device cuda needs an NVIDIA GPU, and a build of torch with CUDA")
        self._threads, self._lock = threads, Lock()
        torch.set_num_threads(threads)
        self._pipeline = pipeline = _loaded(checkpoint, device)
        generation = getattr(pipeline.model, "generation_config", None)
        self.is_whisper: bool = pipeline.type == "seq2seq_whisper"
        """Of the pipeline's models, only Whisper takes a prompt or a language."""
        self.has_times = (
            hasattr(generation, "alignment_heads")
            if self.is_whisper
            else isinstance(pipeline.tokenizer, transformers.Wav2Vec2CTCTokenizer)
            and hasattr(pipeline.model.config, "inputs_to_logits_ratio")
        )
        self.languages = [token.strip("<|>") for token in getattr(generation, "lang_to_id", ())]
        """Those that it can be told."""
        if self.is_whisper and not getattr(generation, "is_multilingual", True):
            self.languages = ["en"]

    def count_tokens(self, text: str) -> int:
        with self._lock:
            return len(self._pipeline.tokenizer.encode(text, add_special_tokens=False))

    def transcribe(self, samples: Samples, prompt: str, language: str | None) -> list[Word]:
        """Up to 30 s, decoded greedily. Without `has_times`, the words are spread evenly."""
        pipeline, seconds = self._pipeline, len(samples) / SAMPLE_RATE
        padded = np.pad(samples, (0, max(0, _SHORTEST - len(samples))))
        # A pipeline changes its model's and its tokenizer's state as it runs.
        with self._lock, running():
            torch.set_num_threads(self._threads)  # Another system may have changed it.
            result = pipeline(
                {"raw": padded, "sampling_rate": SAMPLE_RATE},
                return_timestamps="word" if self.has_times else None,
                generate_kwargs=self._generation(prompt, language),
            )
        if not self.has_times:
            texts = result["text"].split()
            step = seconds / max(len(texts), 1)
            return [Word(text, n * step, (n + 1) * step) for n, text in enumerate(texts)]
        pieces = []
        for chunk in result["chunks"]:
            # Whisper may leave its last word without an end.
            start, end = (float(seconds if at is None else at) for at in chunk["timestamp"])
            pieces.append(Word(chunk["text"], start, end))
        return list(whole_words(pieces)) if self.is_whisper else pieces

    def _generation(self, prompt: str, language: str | None) -> dict[str, Any]:
        pipeline = self._pipeline
        options: dict[str, Any] = {"num_beams": 1}
        if self.is_whisper:
            # The pipeline's default of 256 new tokens would not fit beside a long prompt.
            options["max_length"] = pipeline.model.config.max_target_positions
        if len(self.languages) > 1:
            options |= {"language": language, "task": "transcribe"}
        if prompt:
            ids = pipeline.tokenizer.get_prompt_ids(prompt, return_tensors="pt")
            options["prompt_ids"] = ids.to(pipeline.device)
        return options


def _loaded(checkpoint: Checkpoint, device: str) -> Any:
    """The pipeline, built from its parts, so that no code comes from a repository."""
    folder = fetched(checkpoint)
    name = _class_of(Checkpoint(str(folder.resolve())))
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    # A transducer sets its own limit from the audio's length, which this takes for a default.
    warnings.filterwarnings("ignore", "Using the model-agnostic default `max_length`")
    try:
        model, report = getattr(transformers, name).from_pretrained(
            folder,
            dtype=torch.float32,
            output_loading_info=True,
            # By default, and by a config's choice of attention, kernels are fetched from the hub.
            use_kernels=False,
            attn_implementation="eager",
        )
        # These would be left random. `masked_spec_embed` is used only in training.
        if missing := [key for key in report["missing_keys"] if "masked_spec_embed" not in key]:
            raise ValueError(f"it has no tensor {min(missing)}")
        parts = (
            part.from_pretrained(folder, trust_remote_code=False)
            for part in (transformers.AutoFeatureExtractor, transformers.AutoTokenizer)
        )
        return transformers.AutomaticSpeechRecognitionPipeline(model, *parts, device=device)
    except Exception as error:  # The library's errors share no narrower base.
        check_memory(error)
        cause = str(error).strip().partition("\n")[0]
        raise ModelError(f"{checkpoint.location}: cannot be loaded as {name}: {cause}") from error
