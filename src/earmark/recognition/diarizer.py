"""A session's speakers: it keeps how each final word sounded, and labels them all at the end."""

from collections.abc import Sequence
from dataclasses import replace

from earmark.errors import InputError, UsageError
from earmark.recognition.models import DualModel, Model, TdtEncoding, TdtModel
from earmark.recognition.options import Options
from earmark.recognition.voices import Voice
from earmark.recognition.windows import Window, split
from earmark.speakers.diarization import diarized
from earmark.speakers.naming import named
from earmark.speakers.voiceprints import Voiceprints
from earmark.transcript import Word


class Diarizer:
    def __init__(self, model: Model[object], options: Options) -> None:
        if not isinstance(model, TdtModel | DualModel):
            name = model.checkpoint.partition("@")[0]
            raise UsageError(f"{name} cannot label speakers; the system parakeet can")
        if not model.tdt.has_probe:
            raise UsageError(
                f"{model.tdt.checkpoint} cannot label speakers: that needs the weights of "
                f"{model.tdt.default.location}, or a light fine-tuning of them"
            )
        self._model, self._frame_seconds = model, model.tdt.pieces.frame_seconds
        self._count = options.speakers if isinstance(options.speakers, int) else None
        self._known = {voice.name: self._voiceprint(voice) for voice in options.voices}
        self._prints: list[Voiceprints] = []

    def add(self, window: Window, encoding: object, words: Sequence[Word]) -> None:
        """`words` became final with this window, and are on the recording's clock."""
        offset = window.offset
        moved = [replace(word, start=word.start - offset, end=word.end - offset) for word in words]
        self._prints.append(self._of_words(moved, encoding))

    def labelled(self, words: Sequence[Word]) -> list[Word]:
        """`words` are all that were added."""
        if not words:
            return []
        labels, speakers = diarized(words, Voiceprints.joined(self._prints), self._count)
        names = named(labels, speakers, self._known)
        return [replace(word, speaker=name) for word, name in zip(words, names, strict=True)]

    def _voiceprint(self, voice: Voice) -> Voiceprints:
        model, words, prints = self._model, [], []
        for window in split([voice.samples], model.window_seconds, 0):
            encoding = TdtEncoding.of(model.tdt, window.samples)
            found = model.tdt.pieces.words(encoding.path.tokens)
            prints.append(self._of_words(found, encoding))
            words += found
        if not words:
            raise InputError(f"voice {voice.name!r}: no words were heard in the sample")
        return diarized(words, Voiceprints.joined(prints), 1)[1]

    def _of_words(self, words: Sequence[Word], encoding: object) -> Voiceprints:
        assert isinstance(encoding, TdtEncoding)
        assert encoding.voice_frames is not None
        return Voiceprints.of_words(words, encoding.voice_frames, self._frame_seconds)
