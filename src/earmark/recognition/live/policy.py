"""Live text from a model that was made for whole recordings.

The audio whose words are not yet final is decoded again and again, each time with some context
before it. A word is final once two passes agree on it, or a pause follows it.
"""

import math
from collections import deque
from collections.abc import Iterator

import numpy as np

from earmark.audio import SAMPLE_RATE, Samples
from earmark.audio.activity import HOP, LAG_SECONDS, SoundDetector
from earmark.language.english.sentences import ends_sentence
from earmark.recognition.live.phrases import Phrases
from earmark.recognition.live.seams import continuation, divided
from earmark.recognition.models import Model
from earmark.recognition.seams import twin
from earmark.recognition.windows import Window
from earmark.transcript import Passage, Word

# Work falls, and delay rises, with the time between passes.
_STEP_SECONDS = 1.5
# Longer context costs more and changes no fewer words.
_CONTEXT_SECONDS = 4.0
# A word may start this long before its sound is detected.
_LEAD_SECONDS = 0.5
_WORD_LEAD_SECONDS = 0.1
# A word may sound this long after the model ends it: at a full stop, and anywhere else.
_FULL_STOP_DOUBT_SECONDS, _WORDLESS_DOUBT_SECONDS = 0.2, 1.0
# How far behind the edge a word is final: if the pass before had it too, and if not.
_AGREED_SECONDS, _UNAGREED_SECONDS = 1.0, 2.2
# A word that the model doubts, or that may be a term, waits this long for two passes to agree.
_DISPUTED_SECONDS, _SURE_PROBABILITY = 4.0, 0.7
# No word waits longer for the rest of its phrase.
_LATEST_SECONDS = 6.0
# A pause inside a term or a figure must last this long.
_PHRASE_PAUSE_SECONDS = 1.5
# The model guesses at a word that starts this near the edge.
_GUESSED_SECONDS = 0.5
_RECENT_WORDS = 40


class LivePolicy:
    backlog, is_live = 0, True

    def __init__(self, model: Model[object], phrases: Phrases, pause_seconds: float) -> None:
        self.phrases = phrases
        self.pending = Passage([])
        """The latest pass's words that are not final."""
        self.speaking = False
        self._longest, self._pause = model.window_seconds, pause_seconds
        self._phrase_pause = max(pause_seconds, _PHRASE_PAUSE_SECONDS)
        self._detector = SoundDetector()
        self._samples, self._sound = np.zeros(0, np.float32), np.zeros(0, bool)
        self._first_hop = 0
        self._recent: deque[Word] = deque(maxlen=_RECENT_WORDS)
        self._settled = self._decoded = 0.0
        """No word before the first time is pending. The latest pass ended at the second."""

    @property
    def seconds(self) -> float:
        return (self._first_hop * HOP + len(self._samples)) / SAMPLE_RATE

    def feed(self, samples: Samples) -> Iterator[Window]:
        self._samples = np.concatenate([self._samples, samples])
        self._sound = np.concatenate([self._sound, self._detector.feed(samples)])
        return self._windows(is_end=False)

    def flush(self) -> Iterator[Window]:
        return self._windows(is_end=True)

    def commit(self, window: Window, passage: Passage) -> Passage:
        sure = sum(word.start < self._decoded - _GUESSED_SECONDS for word in self.pending.words)
        new = continuation(window, passage, self._recent, divided(self.pending, sure)[0])
        quiet = self._quiet(window, new.words)
        final, self.pending = divided(new, self._count_final(new, window.cut, quiet))
        self._recent.extend(final.words)
        self._decoded = window.cut
        self.speaking = bool(self.pending.words) or (
            quiet < self._pause and bool(self.speaking or final.words)
        )
        if self.pending.words:
            self._settled = max(self.pending.words[0].start, window.cut - 2 * _LATEST_SECONDS)
        elif window.last or window.cut - self._sound_end(window.cut) >= self._pause:
            self._settled = window.cut
        else:
            ends = (word.end for word in final.words)
            self._settled = max(self._settled, window.cut - _UNAGREED_SECONDS, *ends)
        return final

    def _windows(self, is_end: bool) -> Iterator[Window]:
        """The windows to decode. Commit each before drawing the next, which depends on it."""
        while window := self._next_window(is_end):
            yield window
        self._forget(self._settled - _CONTEXT_SECONDS - _LEAD_SECONDS - 1)

    def _next_window(self, is_end: bool) -> Window | None:
        if not self.pending.words:
            onset = self._onset()
            if onset is None:
                self._settled = max(self._settled, self.seconds - _LEAD_SECONDS)
                self.speaking &= not is_end and self.seconds - self._recent_end() < self._pause
                return None
            self._settled = max(self._settled, onset - _LEAD_SECONDS)
            self._decoded = max(self._decoded, onset)
        start = self._context_start()
        stop = min(self.seconds, start + self._longest)
        if stop < self.seconds or is_end:
            return self._window(start, stop, last=stop == self.seconds)
        silent_since = self._sound_end(stop)
        pauses = silent_since + self._pause, silent_since + self._phrase_pause
        times = self._decoded + _STEP_SECONDS, *(time for time in pauses if time > self._decoded)
        return self._window(start, stop, last=False) if stop >= min(times) else None

    def _quiet(self, window: Window, words: list[Word]) -> float:
        """The seconds since speech stopped. In noise, only the words can tell."""
        if window.last:
            return math.inf
        wordless = window.cut - (words[-1].end if words else self._recent_end())
        is_full_stop = bool(words) and ends_sentence(words[-1].text, "")
        doubt = _FULL_STOP_DOUBT_SECONDS if is_full_stop else _WORDLESS_DOUBT_SECONDS
        silent = window.cut - self._sound_end(window.cut)
        # The model hears speech that is too faint for the detector.
        return max(min(silent, wordless + _GUESSED_SECONDS), wordless - doubt)

    def _count_final(self, new: Passage, edge: float, quiet: float) -> int:
        words = new.words
        if quiet >= self._phrase_pause:
            return len(words)
        count = len(words)
        if quiet < self._pause:
            count = next(
                (at for at, w in enumerate(words) if edge - w.end < self._wait(w, new)), count
            )
        while count and edge - words[count - 1].end < _LATEST_SECONDS:
            if not self.phrases.is_inside(new, count):
                break
            count -= 1
        return count

    def _wait(self, word: Word, new: Passage) -> float:
        """How far behind the edge the word must be."""
        same = twin(word, self.pending.words, _AGREED_SECONDS)
        if same is not None:
            earlier = self.pending.words[same]
            # One that was only carried over from the pass before has been heard once.
            is_agreed = earlier.text == word.text and earlier != word
            return _AGREED_SECONDS if is_agreed else _UNAGREED_SECONDS
        changes = (c for each in (new, self.pending) for c in each.corrections + each.suggestions)
        may_be_term = any(change.start <= word.middle <= change.end for change in changes)
        is_doubted = (word.confidence or 1) < _SURE_PROBABILITY
        return _DISPUTED_SECONDS if may_be_term or is_doubted else _UNAGREED_SECONDS

    def _recent_end(self) -> float:
        return self._recent[-1].end if self._recent else 0.0

    def _onset(self) -> float | None:
        """The first sound that is not settled."""
        first = self._hop(self._settled)
        found = np.flatnonzero(self._sound[first:])
        return self._time(first + int(found[0])) if len(found) else None

    def _sound_end(self, before: float) -> float:
        found = np.flatnonzero(self._sound[: self._hop(before)])
        return self._time(int(found[-1]) + 1 if len(found) else 0) - LAG_SECONDS

    def _context_start(self) -> float:
        """Just before a word, since the model misreads one that is cut in two."""
        earliest = self._settled - _CONTEXT_SECONDS
        first = next((word.start for word in self._recent if word.start >= earliest), math.inf)
        return self._time(self._hop(min(first - _WORD_LEAD_SECONDS, self._settled - _LEAD_SECONDS)))

    def _window(self, start: float, stop: float, last: bool) -> Window:
        first, count = self._hop(start) * HOP, round((stop - start) * SAMPLE_RATE)
        known = max(0.0, self._recent_end() - start)
        return Window(self._samples[first : first + count], start, stop, last, known)

    def _forget(self, before: float) -> None:
        hops = self._hop(before)
        self._samples, self._sound = self._samples[hops * HOP :].copy(), self._sound[hops:].copy()
        self._first_hop += hops

    def _hop(self, time: float) -> int:
        """An index into the audio that is held."""
        return max(0, round(time * SAMPLE_RATE / HOP) - self._first_hop)

    def _time(self, hop: int) -> float:
        return (self._first_hop + hop) * HOP / SAMPLE_RATE
