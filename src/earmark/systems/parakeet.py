"""The three systems that run the Parakeet models."""

from dataclasses import replace

from earmark.audio import Recording
from earmark.channels.correct import correct_sides
from earmark.channels.merge import turns_of
from earmark.channels.transcribe import sides_of, transcribe_sides
from earmark.decoding.pieces import Floats
from earmark.errors import UsageError
from earmark.recognition.lexicons import lexicon_for
from earmark.recognition.methods import (
    CtcSpotterMethod,
    SearchMethod,
    TdtSpotterMethod,
)
from earmark.recognition.models import CtcModel, DualModel, TdtEncoding, TdtModel
from earmark.recognition.options import Options
from earmark.recognition.repair import repairs
from earmark.recognition.settings import BoostSettings, SpotterSettings
from earmark.systems.local import LocalRecognizer
from earmark.transcript import Passage, Transcript
from earmark.transcript.edits import Edit, edited_text


class Parakeet(LocalRecognizer[TdtEncoding]):
    """The default system: a transducer, and Earmark's search."""

    model_type, settings_type = TdtModel, BoostSettings
    acoustic_model: TdtModel
    settings: BoostSettings

    def method_for(self, options: Options) -> SearchMethod:
        return SearchMethod(self.acoustic_model, _boosted(options, self.settings))

    def repairs(
        self, recording: Recording, draft: str, options: Options
    ) -> tuple[list[Edit], Transcript]:
        if not isinstance(draft, str):
            raise UsageError(f"the draft must be the transcript's text, not {type(draft).__name__}")
        options = _boosted(options, self.settings)
        if isinstance(heard := sides_of(recording, options), Recording):
            found, recording = self._find_terms(heard, options), heard
            passage = Passage(words := found.words or [], found.corrections or [])
            made = repairs(draft, passage, lexicon_for(draft, options), options.strength)
        else:
            sides = transcribe_sides(self._find_terms, heard, options)
            made, found = correct_sides(recording.name, sides, draft, options), sides[0].transcript
            words = [word for turn in turns_of(sides) for word in turn.passage.words]
        transcript = Transcript(
            edited_text(draft, made.edits),
            # The words that were heard lend the draft's mentions their times.
            words,
            corrections=made.corrections,
            skipped_terms=found.skipped_terms,
            suggestions=made.suggestions,
            warnings=made.warnings,
        )
        labelled = self._labelled(transcript, options, recording.seconds_read, recording.warnings)
        return made.edits, replace(labelled, words=None)

    def _find_terms(self, recording: Recording, options: Options) -> Transcript:
        """Every term that may have been said is a correction, even where the model had it right."""
        method = SearchMethod(self.acoustic_model, options, all_matches=True)
        return self.session(options, method).run(recording)


class CtcWs(LocalRecognizer[Floats]):
    model_type, settings_type = CtcModel, SpotterSettings
    acoustic_model: CtcModel
    settings: SpotterSettings

    def method_for(self, options: Options) -> CtcSpotterMethod:
        options = _boosted(options, self.settings)
        return CtcSpotterMethod(self.acoustic_model, options, **self.settings.model_dump())


class TdtCtcWs(LocalRecognizer[TdtEncoding]):
    model_type, settings_type = DualModel, SpotterSettings
    acoustic_model: DualModel
    settings: SpotterSettings

    def method_for(self, options: Options) -> TdtSpotterMethod:
        options = _boosted(options, self.settings)
        return TdtSpotterMethod(self.acoustic_model, options, **self.settings.model_dump())


def _boosted(options: Options, settings: BoostSettings) -> Options:
    return replace(options, strength=options.strength * settings.strength)
