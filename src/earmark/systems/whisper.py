"""The paper's open Whisper baseline: the model, and the method that puts terms in its prompt."""

from pathlib import Path

from earmark.audio import SAMPLE_RATE, Samples
from earmark.biasing.prompt.budget import control_token, joined, select, unselected, whisper_budget
from earmark.biasing.prompt.guards import guarded, is_clear_speech
from earmark.errors import UsageError
from earmark.models.scheduling import Scheduler
from earmark.models.whisper import Encoding, Whisper
from earmark.models.whisper_conversion import converted_whisper
from earmark.models.whisper_tokenizer import TURBO
from earmark.models.whisper_words import in_order
from earmark.recognition.methods import Method
from earmark.recognition.options import Options
from earmark.recognition.settings import PromptSettings
from earmark.systems.local import LocalRecognizer
from earmark.transcript import Passage, Word

# With whisper-base, 7 of 7 windows of 8 s of speech or more were this sure of their language.
# Of 108 shorter clips, accented English among them, the surest mistake had 0.8.
_SURE_OF_LANGUAGE = 0.9


class WhisperModel:
    # Whisper's word times are too loose to tell which of two overlapping windows owns a word.
    window_seconds, margin_seconds = 30.0, 0.0
    windows_at_once, skips_silence = 1, False

    def __init__(
        self,
        model: str | None,
        scheduler: Scheduler,
        device: str,
        published: bool = False,
        float32: bool = False,
    ) -> None:
        self.checkpoint = str(TURBO.unless(model))
        self.whisper = Whisper(TURBO.unless(model), scheduler, published, float32)

    @staticmethod
    def download(model: str | None, published: bool = False, float32: bool = False) -> list[Path]:
        return [converted_whisper(TURBO.unless(model), float32)]

    def encode(self, samples: Samples, known: float = 0.0, live: bool = False) -> Encoding:
        return self.whisper.encode(samples)


class PromptMethod(Method[Encoding]):
    def __init__(self, model: WhisperModel, options: Options, settings: PromptSettings) -> None:
        self._whisper, self._guards = model.whisper, settings.guards
        budget = whisper_budget(self._whisper.count_tokens)
        if settings.published:
            self._terms, self.skipped = unselected(options.terms, budget, control_token)
        else:
            self._terms, self.skipped = select(options.terms, budget, control_token)
        self._language = options.primary_language
        # openai-whisper keeps the first language that it detects.
        self._may_change = not (self._language or settings.published)
        if self._language and self._language not in self._whisper.languages:
            known = ", ".join(sorted(self._whisper.languages))
            raise UsageError(f"whisper has no language {self._language!r}; it has: {known}")

    def decode(self, encoding: Encoding) -> Passage:
        language = self._language_of(encoding)
        if self._guards:
            words = self._guarded(encoding, language)
        else:
            words = self._whisper.decode(encoding, joined(self._terms), language)
        if words:
            self._language = language
        return Passage(in_order(words, len(encoding.samples) / SAMPLE_RATE))

    def _language_of(self, encoding: Encoding) -> str:
        """That of the last words, unless this speech is clearly in another.

        Given the wrong language, Whisper translates the speech or leaves it out.
        """
        if self._language and not (self._may_change and encoding.speech.spans):
            return self._language
        found, chance = self._whisper.detect_language(encoding)
        return self._language if self._language and chance < _SURE_OF_LANGUAGE else found

    def _guarded(self, encoding: Encoding, language: str) -> list[Word]:
        speech, decode = encoding.speech, self._whisper.decode
        if language not in encoding.unprompted:
            encoding.unprompted[language] = decode(encoding, "", language, speech.is_over_by)
        plain = encoding.unprompted[language]
        if not speech.spans:
            return plain if is_clear_speech(plain) else []
        if not self._terms:
            return plain
        prompted = decode(encoding, joined(self._terms), language, speech.is_over_by)
        return guarded(prompted, plain, speech, self._terms)


class PromptedWhisper(LocalRecognizer[Encoding]):
    model_type, settings_type, devices = WhisperModel, PromptSettings, ("cpu",)
    can_stream = False  # A short window costs Whisper as much as a long one.
    acoustic_model: WhisperModel
    settings: PromptSettings

    def method_for(self, options: Options) -> PromptMethod:
        return PromptMethod(self.acoustic_model, options, self.settings)
