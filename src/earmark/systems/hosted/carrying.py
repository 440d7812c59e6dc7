"""Keeping labels the same across uploads, for a vendor that recognises samples of voices."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from earmark.audio import SAMPLE_RATE
from earmark.files import Warn
from earmark.recognition.voices import Voice
from earmark.recognition.windows import Window
from earmark.transcript import Segment, Transcript

# OpenAI's limits on `known_speaker_references`.
MOST_VOICES, SHORTEST_SECONDS, LONGEST_SECONDS = 4, 2, 10


class CarriedVoices:
    """The user's voices, and then a sample of each speaker that earlier uploads had."""

    def __init__(self, warn: Warn, given: Sequence[Voice]) -> None:
        self._warn, self.voices = warn, list(given)
        taken = {voice.name for voice in given}
        self._names = (name for number in count(1) if (name := f"voice{number}") not in taken)

    def learn(self, part: Transcript, window: Window) -> Transcript:
        """The part, with a name for each new speaker that no other part's speaker has."""
        known = {voice.name for voice in self.voices}
        spoken: dict[str | None, list[Segment]] = {}
        for each in part.segments or ():
            if each.speaker not in known:
                spoken.setdefault(each.speaker, []).append(each)
        names = {speaker: next(self._names) for speaker in spoken}
        for speaker in sorted(spoken, key=lambda each: -sum(map(_seconds, spoken[each]))):
            if not window.last:
                self._keep(names[speaker], max(spoken[speaker], key=_seconds), window)
        segments = [
            replace(s, speaker=names.get(s.speaker, s.speaker)) for s in part.segments or ()
        ]
        return replace(part, segments=segments)

    def _keep(self, name: str, longest: Segment, window: Window) -> None:
        first = max(round((longest.start - window.offset) * SAMPLE_RATE), 0)
        length = round(min(_seconds(longest), LONGEST_SECONDS) * SAMPLE_RATE)
        samples = window.samples[first : first + length].copy()
        if len(self.voices) < MOST_VOICES and len(samples) >= SHORTEST_SECONDS * SAMPLE_RATE:
            self.voices.append(Voice(name, samples))
        else:
            self._warn(
                f"it is sent in parts, and a speaker may get a second label: only {MOST_VOICES} "
                f"who speak for {SHORTEST_SECONDS} s are known from one part to the next"
            )


def _seconds(segment: Segment) -> float:
    return segment.end - segment.start
