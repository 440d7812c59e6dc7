"""A session's speakers: it keeps how each final word sounded, and labels them all at the end."""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace

from earmark.audio.filters import telephone_band
from earmark.decoding.pieces import Floats
from earmark.errors import InputError, UsageError
from earmark.recognition.models import DualModel, Model, TdtEncoding, TdtModel
from earmark.recognition.options import Options
from earmark.recognition.voices import Voice
from earmark.recognition.windows import Window, split
from earmark.speakers.diarization import diarized
from earmark.speakers.naming import named
from earmark.speakers.voiceprints import Voiceprints
from earmark.transcript import Word

# In a sample of a voice. Its length does not tell, since it may be mostly silence.
_FEWEST_WORDS = 3


class Diarizer:
    def __init__(self, model: Model[object], options: Options) -> None:
        if not isinstance(model, TdtModel | DualModel):
            name = model.checkpoint.partition("@")[0]
            raise UsageError(f"{name} cannot label speakers; the system parakeet can")
        if "voices" not in model.tdt.probes:
            raise UsageError(
                f"{model.tdt.checkpoint} cannot label speakers: that needs the weights of "
                f"{model.tdt.default.location}, or a light fine-tuning of them"
            )
        self._model = model
        self._count = options.speakers if isinstance(options.speakers, int) else None
        self._known = {voice.name: self._voiceprints(voice) for voice in options.voices}
        self._prints: list[Voiceprints] = []
        self._frames: deque[Floats] = deque()

    def hear(self, encoding: object) -> None:
        """Keep a window's voices until `add` brings its words."""
        assert isinstance(encoding, TdtEncoding)
        self._frames.append(encoding.probed["voices"])

    def add(self, window: Window, words: Sequence[Word]) -> None:
        """`words` became final with this window, and are on the clock of its `offset`."""
        moved = [word.shifted(-window.offset) for word in words]
        self._prints.append(self._of_words(moved, self._frames.popleft()))

    def labelled(self, words: Sequence[Word]) -> list[Word]:
        """`words` are all that were added."""
        if not words:
            return []
        labels, speakers = diarized(words, Voiceprints.joined(self._prints), self._count)
        names = named(labels, speakers, self._known)
        return [replace(word, speaker=name) for word, name in zip(words, names, strict=True)]

    def _voiceprints(self, voice: Voice) -> Voiceprints:
        """Voiceprints of a sample, full-band and telephone-band: the two do not match."""
        tdt, words, as_recorded, on_telephone = self._model.tdt, [], [], []
        for window in split([voice.samples], self._model.window_seconds, 0):
            encoding = TdtEncoding.of(tdt, window.samples, known=0)
            found = tdt.pieces.words(encoding.path.tokens)
            _, narrow = tdt.encode_and_probe(telephone_band(window.samples))
            as_recorded.append(self._of_words(found, encoding.probed["voices"]))
            on_telephone.append(self._of_words(found, narrow["voices"]))
            words += found
        if len(words) < _FEWEST_WORDS:
            raise InputError(f"voice {voice.name!r}: the speech in the sample is too short")
        prints = map(Voiceprints.joined, (as_recorded, on_telephone))
        return Voiceprints.joined([diarized(words, each, 1)[1] for each in prints])

    def _of_words(self, words: Sequence[Word], voice_frames: Floats) -> Voiceprints:
        return Voiceprints.of_words(words, voice_frames, self._model.tdt.pieces.frame_seconds)
