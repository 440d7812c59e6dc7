"""Methods apply a call's terms to a model's encodings. These are the Parakeet models'."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Protocol, TypeVar

from earmark.biasing.search.evidence import Evidence, Findings
from earmark.biasing.search.greedy_result import GreedyResult
from earmark.biasing.search.insertions import inserted
from earmark.biasing.search.lexicon import Lexicon
from earmark.biasing.search.matches import changes
from earmark.biasing.search.term_search import TermSearch
from earmark.biasing.spotter.merge import merge, started_early
from earmark.biasing.spotter.published import PublishedSpotter, merge_published
from earmark.biasing.spotter.spellings import compile_published_spotter, compile_spotter
from earmark.biasing.spotter.spotter import Detection, Spotter
from earmark.decoding.ctc import greedy_tokens
from earmark.decoding.pieces import UNSPELLABLE, Floats, Pieces, Token
from earmark.decoding.scripts import ScriptFilter
from earmark.errors import UsageError
from earmark.language.identification import as_english_number
from earmark.language.text import letters
from earmark.models.parakeet import ParakeetCtc
from earmark.recognition.lexicons import lexicon_for
from earmark.recognition.models import CtcModel, DualModel, TdtEncoding, TdtModel
from earmark.recognition.options import Options
from earmark.recognition.settings import SpotterSettings
from earmark.recognition.windows import Window
from earmark.transcript import Passage, SkippedTerm
from earmark.transcript.edits import described, edited_words

EncodingT_contra = TypeVar("EncodingT_contra", contravariant=True)

_CTC_LANGUAGES = (None, "en")


class Method(Protocol[EncodingT_contra]):
    """A way of applying terms to a model's output. Subclass it to write your own.

    A subclass sets `model_type` to the model that it runs on. One is made for each call, with the
    arguments `(model, options, **settings)`, as Earmark's own search and spotters are.
    """

    skipped: list[SkippedTerm]
    """The terms that it cannot use. Your own method need not set it."""
    reports_corrections: bool = False
    """Whether `decode` gives passages that say what the list changed."""

    def decode(self, encoding: EncodingT_contra) -> "str | Passage | Undecided":
        """The text of one window of audio. It may be called from several threads at once.

        Plain text takes its times from the model's own words. Earmark's methods return words that
        are timed from the window's start.
        """
        raise NotImplementedError("the method has no decode")


@dataclass(frozen=True)
class Undecided:
    """A window whose terms depend on what the recording's other windows show."""

    findings: Findings
    evidence: Evidence
    strength: float
    all_matches: bool

    def note(self, window: Window) -> None:
        """Add this window to the evidence. Call it for each window in order, from one thread."""
        self.evidence.add(self.findings, window.offset, window.cut)

    def decided(self, window: Window) -> Passage:
        """The passage, by the evidence so far."""
        words, text = self.findings.words, self.findings.text
        written, suggested = self.evidence.verdict(self.findings, window.offset, self.strength)
        if self.all_matches:
            found = (edit for match in written + suggested for edit in match.with_confidence())
            passage = edited_words(words, sorted(found, key=lambda edit: edit.start))
        else:
            passage = edited_words(words, changes(text, written))
            passage.suggestions.extend(described(words, changes(text, suggested)))
        return inserted(passage, self.findings.insertions, self.strength, self.evidence.dilution)


class SearchMethod(Method[TdtEncoding]):
    """Earmark's search.

    With `all_matches`, suggestions are written, and terms that the model had right are reported.
    """

    model_type, reports_corrections = TdtModel, True

    def __init__(self, model: TdtModel, options: Options, *, all_matches: bool = False) -> None:
        self._tdt, self._all_matches, self._has_terms = model.tdt, all_matches, bool(options.terms)
        self._options, self._evidence = options, Evidence()
        self._script = ScriptFilter(model.tdt, options.primary_language)

    @property
    def skipped(self) -> list[SkippedTerm]:  # type: ignore[override]
        """The first reading compiles the list."""
        if not self._has_terms:
            return []
        # Python 3.11's `cached_property` would make every call wait while any list is compiled.
        return _unspellable(lexicon_for("", self._options), self._tdt.pieces)

    def decode(self, encoding: TdtEncoding) -> Passage | Undecided:
        options = self._options
        result = GreedyResult(self._script.apply(encoding.path), self._tdt.pieces)
        number = len(result.words) == 1 and as_english_number(result.text, options.primary_language)
        if number and all(letters(term.text) != letters(result.text) for term in options.terms):
            return Passage([replace(result.words[0], text=number)])
        if not self._has_terms:
            return Passage(result.words)
        # A recording may switch languages, so each window has its own lexicon.
        search = TermSearch(self._tdt, lexicon_for(result.text, options), options.strength)
        findings = search.findings(result, encoding.probed.get("phones"))
        return Undecided(findings, self._evidence, options.strength, self._all_matches)


class CtcSpotterMethod(Method[Floats]):
    """The paper's CTC-WS: a CTC model transcribes, and spotted terms replace its words."""

    model_type, reports_corrections = CtcModel, True

    def __init__(self, model: CtcModel, options: Options, **settings: object) -> None:
        if options.primary_language not in _CTC_LANGUAGES:
            raise UsageError(f"ctc-ws knows English only, not {options.language!r}")
        if options.speakers:
            raise UsageError("ctc-ws cannot label speakers; parakeet and tdt-ctc-ws can")
        self._pieces, self._spotting = model.ctc.pieces, _Spotting(model.ctc, options, settings)
        self.skipped = self._spotting.skipped

    def decode(self, encoding: Floats) -> Passage:
        tokens, detections = (
            greedy_tokens(encoding, self._pieces.blank),
            self._spotting.spot(encoding),
        )
        return self._spotting.merge(tokens, detections, self._pieces, transducer=False)


class TdtSpotterMethod(Method[TdtEncoding]):
    """The paper's two-model method: terms spotted by CTC replace a transducer's words."""

    model_type, reports_corrections = DualModel, True

    def __init__(self, model: DualModel, options: Options, **settings: object) -> None:
        self._model, self._script = model, ScriptFilter(model.tdt, options.primary_language)
        self._spotting = _Spotting(model.ctc, options, settings)
        self.skipped = self._spotting.skipped

    def decode(self, encoding: TdtEncoding) -> Passage:
        # As published, a word is timed by its tokens' frames, and not by the jumps that follow.
        tokens = [replace(t, end=t.frame + 1) for t in self._script.apply(encoding.path).tokens]
        spotted = [] if encoding.log_probs is None else self._spotting.spot(encoding.log_probs)
        return self._spotting.merge(tokens, spotted, self._model.tdt.pieces, transducer=True)


class _Spotting:
    def __init__(self, ctc: ParakeetCtc, options: Options, values: dict[str, object]) -> None:
        self._settings = settings = SpotterSettings.checked("the spotter", values)
        compiled = compile_published_spotter if settings.published else compile_spotter
        self._spotter: Spotter | PublishedSpotter
        self._spotter, self.skipped = compiled(
            ctc.pieces, ctc.tokenize, options.terms, settings.bonus * options.strength
        )

    def spot(self, log_probs: Floats) -> list[Detection]:
        return self._spotter.spot(log_probs, self._settings.beam, self._settings.greedy_bonus)

    def merge(
        self, tokens: list[Token], detections: list[Detection], pieces: Pieces, transducer: bool
    ) -> Passage:
        if self._settings.published:
            return merge_published(tokens, detections, pieces, transducer)
        if transducer:
            detections = list(map(started_early, detections))
        return merge(pieces.words(tokens), detections, pieces.frame_seconds)


@lru_cache(16)
def _unspellable(lexicon: Lexicon, pieces: Pieces) -> list[SkippedTerm]:
    alphabet = set("".join(pieces.by_letters))
    return [SkippedTerm(term.text, UNSPELLABLE) for term in lexicon.unspellable(alphabet)]
