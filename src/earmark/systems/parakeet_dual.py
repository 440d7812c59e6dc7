"""`parakeet`, with Parakeet CTC as a further proposer and a witness."""

from pathlib import Path

from earmark.audio import Samples
from earmark.decoding.witness import Witness
from earmark.systems.base import Request, Setup
from earmark.systems.ctc_ws import SpotterSettings, spotting
from earmark.systems.pair import Pair
from earmark.systems.parakeet import Encoding, Parakeet

# Keener than the spotter would be on its own, as here it only proposes.
_SPOTTER = SpotterSettings(bonus=5, beam=12, greedy_bonus=0.5)


class ParakeetDual(Parakeet):
    @classmethod
    def download(cls, model: str | None) -> list[Path]:
        return Pair.download(model)

    def _load_models(self, setup: Setup) -> None:
        self._pair = Pair(setup)
        self.tdt = self._pair.tdt
        self.model, self.windows_at_once = str(self._pair), self._pair.windows_at_once

    def _encode(self, samples: Samples) -> Encoding:
        return Encoding(*self._pair.hear(samples))

    def witness(self, encoding: Encoding, request: Request) -> Witness | None:
        if encoding.log_probs is None or request.primary_language not in (None, "en"):
            return None  # The CTC model knows English only.
        ctc = self._pair.ctc
        spot, _ = spotting(ctc, request, _SPOTTER)
        finds = spot(encoding.log_probs)
        return Witness(encoding.log_probs, ctc.pieces.blank, ctc.tokenize, finds)
