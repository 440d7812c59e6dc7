"""The paper's two-model system: a CTC spotter's finds, merged into a transducer's transcript."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path as Folder
from typing import TypeAlias

from earmark.audio import Samples
from earmark.decoding.merge import merge
from earmark.decoding.pieces import Floats
from earmark.decoding.scripts import within_script
from earmark.decoding.transducer import Path
from earmark.decoding.windows import Passage
from earmark.systems.base import Request, Setup
from earmark.systems.ctc_ws import SpotterSettings, spotting
from earmark.systems.pair import Pair
from earmark.systems.windowed import WindowedSystem
from earmark.transcript import SkippedTerm

_Encoding: TypeAlias = tuple[Path, Floats]


class TdtCtcWs(WindowedSystem[SpotterSettings, _Encoding]):
    settings_type = SpotterSettings
    devices = ("cpu", "cuda")
    note = (
        "Runs Parakeet TDT 0.6B v3 with Parakeet CTC 0.6B and NeMo's merge, where the paper ran "
        "TDT 0.6B v2 with TDT-CTC 110M and an unpublished merge."
    )

    @classmethod
    def download(cls, model: str | None) -> list[Folder]:
        return Pair.download(model)

    def _load(self, setup: Setup) -> None:
        self._pair = Pair(setup)
        self.model, self.windows_at_once = str(self._pair), self._pair.windows_at_once

    def _encode(self, samples: Samples) -> _Encoding:
        return self._pair.hear(samples)

    def _decoder(
        self, request: Request
    ) -> tuple[Callable[[_Encoding], Passage], list[SkippedTerm]]:
        tdt, ctc = self._pair.tdt, self._pair.ctc
        restrict = within_script(tdt, request.primary_language)
        spot, skipped = spotting(ctc, request, self.settings)

        def decode(encoding: _Encoding) -> Passage:
            path, log_probs = encoding
            # The method times a word by its tokens' frames, and not by the jumps that follow.
            tokens = [replace(token, end=token.frame + 1) for token in restrict(path).tokens]
            words = tdt.pieces.words(tokens)
            # As the method has it: a transducer emits a word a frame before a CTC model does.
            finds = [
                replace(find, frames=range(find.frames.start - 1, find.frames.stop))
                for find in spot(log_probs)
            ]
            return merge(words, finds, ctc.pieces.frame_seconds)

        return decode, skipped
