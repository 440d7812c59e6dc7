"""Parakeet TDT with Earmark's own search."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path as Folder

from earmark.audio import Recording, Samples
from earmark.decoding.biasing import Bias, changes
from earmark.decoding.edits import Edit, edited_text, edited_words
from earmark.decoding.findings import Finding
from earmark.decoding.pieces import UNSPELLABLE, Floats, Pieces
from earmark.decoding.plain import Plain
from earmark.decoding.recovery import hear
from earmark.decoding.repair import repairs
from earmark.decoding.scripts import within_script
from earmark.decoding.transducer import Path
from earmark.decoding.windows import Passage, join
from earmark.decoding.witness import Witness
from earmark.errors import UsageError
from earmark.models.parakeet import ParakeetTdt
from earmark.systems.base import Request, Settings, Setup
from earmark.systems.windowed import WindowedSystem
from earmark.transcript import SkippedTerm, Transcript
from earmark.vocabulary.glossary import Glossary, glossary_of
from earmark.vocabulary.sounds import read_tables


@dataclass(frozen=True)
class Encoding:
    path: Path
    log_probs: Floats | None = None
    """A second model's, if there is one."""


class Parakeet(WindowedSystem[Settings, Encoding]):
    settings_type = Settings
    devices = ("cpu", "cuda")

    @classmethod
    def download(cls, model: str | None) -> list[Folder]:
        return [ParakeetTdt.download(model)]

    def _load(self, setup: Setup) -> None:
        with ThreadPoolExecutor(1) as aside:
            aside.submit(read_tables)
            self._load_models(setup)

    def _load_models(self, setup: Setup) -> None:
        self.tdt = ParakeetTdt(setup.model, setup.threads, setup.device)
        self.model = str(self.tdt.checkpoint)
        self.windows_at_once = self.tdt.windows_at_once

    def _encode(self, samples: Samples) -> Encoding:
        return Encoding(hear(self.tdt, samples))

    def _decoder(self, request: Request) -> tuple[Callable[[Encoding], Passage], list[SkippedTerm]]:
        find, skipped = self._finder(request)

        def decode(encoding: Encoding) -> Passage:
            plain, findings = find(encoding)
            return edited_words(plain.words, changes(plain.text, findings))

        return decode, skipped

    def repairs(
        self, recording: Recording, draft: str, request: Request
    ) -> tuple[list[Edit], Transcript]:
        if not isinstance(draft, str):
            raise UsageError(f"the draft must be the transcript's text, not {type(draft).__name__}")
        find, skipped = self._finder(request)

        def decode(encoding: Encoding) -> Passage:
            plain, findings = find(encoding)
            return edited_words(plain.words, [edit for each in findings for edit in each.edits])

        heard = join(self._heard(recording, decode, request.progress))
        made = repairs(draft, heard, glossary_of(request.vocabulary))
        edits = [edit for edit, _ in made]
        fixed = Transcript(
            edited_text(draft, edits), corrections=[fix for _, fix in made], skipped_terms=skipped
        )
        return edits, self._stamped(fixed, request, recording.seconds_read)

    def _finder(
        self, request: Request
    ) -> tuple[Callable[[Encoding], tuple[Plain, list[Finding]]], list[SkippedTerm]]:
        restrict = within_script(self.tdt, request.primary_language)
        bias = Bias(self.tdt, glossary_of(request.vocabulary), request.strength)
        listening = bool(request.terms)

        def find(encoding: Encoding) -> tuple[Plain, list[Finding]]:
            plain = Plain(restrict(encoding.path), self.tdt.pieces)
            return plain, bias.findings(plain, self.witness(encoding, request)) if listening else []

        return find, _unspellable(bias.glossary, self.tdt.pieces)

    def witness(self, encoding: Encoding, request: Request) -> Witness | None:
        return None


@lru_cache(16)
def _unspellable(glossary: Glossary, pieces: Pieces) -> list[SkippedTerm]:
    alphabet = set("".join(pieces.by_letters))
    return [
        SkippedTerm(term, UNSPELLABLE)
        for term, entry in glossary.by_term.items()
        if not any(alphabet.issuperset(form.letters) for form in entry.forms)
    ]
