"""The system that runs any model of transformers' speech pipeline, with terms as its prompt."""

from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from earmark.audio import SAMPLE_RATE, Recording, Samples
from earmark.audio.activity import SoundDetector
from earmark.audio.voicing import voiced
from earmark.biasing.prompt.budget import control_token, joined, select, whisper_budget
from earmark.biasing.prompt.guards import VoiceActivity, guarded
from earmark.errors import UsageError
from earmark.models.scheduling import Scheduler
from earmark.models.store import Checkpoint
from earmark.models.whisper_words import in_order
from earmark.recognition.methods import Method
from earmark.recognition.options import Options
from earmark.recognition.policy import FilePolicy
from earmark.recognition.session import Session
from earmark.recognition.settings import Settings
from earmark.systems.local import LocalRecognizer
from earmark.transcript import Passage, SkippedTerm, Transcript, Word

_NO_PROMPT = "the model takes no prompt, so the list is not used"
_FLAGS_A_SECOND = 100  # As `voiced` gives them.
# Consonants have no pitch, so speech is taken to reach 0.1 s to each side of a voiced sound.
_REACH = 10


@dataclass
class Heard:
    """One window. The pipeline has no step to share between lists, so this keeps the audio."""

    samples: Samples
    speech: VoiceActivity
    is_silent: bool
    unprompted: dict[str | None, list[Word]] = field(default_factory=dict)
    """The words decoded with no prompt, by the language that the model was told."""


class PipelineModel:
    windows_at_once, skips_silence = 1, True

    def __init__(self, model: str | None, scheduler: Scheduler, device: str) -> None:
        checkpoint = _checkpoint(model)
        from earmark.models.speech_pipeline import SpeechPipeline  # It needs the extra.

        self.checkpoint = str(checkpoint)
        self.pipeline = pipeline = SpeechPipeline(checkpoint, scheduler.threads, device)
        # Other decoders stop at about 200 tokens, which 30 s of fast speech can exceed.
        self.window_seconds = 30.0 if pipeline.is_whisper else 20.0
        # Only CTC's times are exact enough to tell which of two overlapping windows owns a word.
        self.margin_seconds = 1.0 if pipeline.has_times and not pipeline.is_whisper else 0.0

    @staticmethod
    def download(model: str | None) -> list[Path]:
        checkpoint = _checkpoint(model)
        from earmark.models.speech_pipeline import fetched

        return [] if checkpoint.path else [fetched(checkpoint)]

    def encode(self, samples: Samples, known: float = 0.0, live: bool = False) -> Heard:
        near_voice = np.convolve(np.append(voiced(samples), False), np.ones(2 * _REACH + 1)) > 0
        edges = np.flatnonzero(np.diff(near_voice, prepend=False, append=False)) - _REACH
        spans = tuple(
            (start, end) for start, end in (edges.reshape(-1, 2) / _FLAGS_A_SECOND).tolist()
        )
        is_silent = not (spans or SoundDetector().feed(samples).any())
        return Heard(samples, VoiceActivity(spans), is_silent)


def _checkpoint(model: str | None) -> Checkpoint:
    if not model:
        raise UsageError(
            "transformers needs --model: a Hugging Face id such as openai/whisper-tiny, or a folder"
        )
    return Checkpoint("").unless(model)


class PipelineSettings(Settings):
    guards: bool = True
    """Undo the prompt's side effects."""


class PipelineMethod:
    reports_corrections = False

    def __init__(self, model: PipelineModel, options: Options, settings: PipelineSettings) -> None:
        self._pipeline, self._guards = model.pipeline, settings.guards
        self._language, known = options.primary_language, model.pipeline.languages
        if options.speakers:
            raise UsageError("transformers cannot label speakers; parakeet and tdt-ctc-ws can")
        if options.strength not in (0, 1):
            raise UsageError(f"transformers takes a strength of 0 or 1, not {options.strength:g}")
        if self._language and self._language not in known:
            choice = f"it has: {', '.join(sorted(known))}" if known else "it takes none"
            raise UsageError(
                f"{model.checkpoint} cannot be told the language {self._language!r}; {choice}"
            )
        if self._pipeline.is_whisper:
            budget = whisper_budget(self._pipeline.count_tokens)
            self._terms, self.skipped = select(options.terms, budget, control_token)
        else:
            self._terms, self.skipped = [], [SkippedTerm(t.text, _NO_PROMPT) for t in options.terms]

    def decode(self, heard: Heard) -> Passage:
        if heard.is_silent:  # A model that generates would invent words.
            return Passage([])
        if self._terms:
            words = self._pipeline.transcribe(heard.samples, joined(self._terms), self._language)
            if self._guards:
                words = guarded(words, self._unprompted(heard), heard.speech, self._terms)
        else:
            words = self._unprompted(heard)
        return Passage(in_order(words, len(heard.samples) / SAMPLE_RATE))

    def _unprompted(self, heard: Heard) -> list[Word]:
        if (language := self._language) not in heard.unprompted:
            heard.unprompted[language] = self._pipeline.transcribe(heard.samples, "", language)
        return heard.unprompted[language]


class _UntimedSession(Session[Heard]):
    """For a model that gives no times. Those that its words have only keep them in order."""

    def finish(self) -> Transcript:
        return replace(super().finish(), words=None, segments=None)


class Transformers(LocalRecognizer[Heard]):
    model_type, settings_type = PipelineModel, PipelineSettings
    can_stream = False
    acoustic_model: PipelineModel
    settings: PipelineSettings

    @property
    def note(self) -> str | None:
        if self.acoustic_model.pipeline.is_whisper:
            return None
        return f"Uses no list in any context, because {self.model} takes no prompt."

    def _identity(self) -> dict[str, object]:
        return super()._identity() | {"takes_list": self.acoustic_model.pipeline.is_whisper}

    def method_for(self, options: Options) -> PipelineMethod:
        return PipelineMethod(self.acoustic_model, options, self.settings)

    def session(self, options: Options, method: Method[Heard] | None = None) -> Session[Heard]:
        model, method = self.acoustic_model, method or self.method_for(options)
        if model.pipeline.has_times:
            return super().session(options, method)
        return _UntimedSession(model, method, FilePolicy(model), options.progress)

    def recognize_mono(self, recording: Recording, options: Options) -> Transcript:
        transcript = super().recognize_mono(recording, options)
        if options.terms and not self.acoustic_model.pipeline.is_whisper:
            return replace(transcript, warnings=[_NO_PROMPT])
        return transcript
