"""Both Parakeet models, for the systems that use the two together."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path as Folder

from earmark.audio import Samples
from earmark.decoding.pieces import Floats
from earmark.decoding.recovery import hear
from earmark.decoding.transducer import Path
from earmark.models.parakeet import ParakeetCtc, ParakeetTdt
from earmark.models.runtime import cores
from earmark.systems.base import Setup


class Pair:
    """They hear a window side by side, each on half the threads."""

    def __init__(self, setup: Setup) -> None:
        self._threads = setup.threads or cores()
        half = self._threads // 2
        self.tdt = ParakeetTdt(setup.model, self._threads - half, setup.device)
        self.ctc = ParakeetCtc(None, max(half, 1), setup.device)
        # A second window takes up the cores of whichever model is done first.
        self.windows_at_once = max(self.tdt.windows_at_once, min(self._threads, 2))

    def __str__(self) -> str:
        return f"{self.tdt.checkpoint} + {self.ctc.checkpoint}"

    @staticmethod
    def download(model: str | None) -> list[Folder]:
        return [ParakeetTdt.download(model), ParakeetCtc.download()]

    def hear(self, samples: Samples) -> tuple[Path, Floats]:
        """The transducer's plain path, and the CTC model's log-probabilities."""
        if self._threads == 1:
            return hear(self.tdt, samples), self.ctc.encode(samples)
        with ThreadPoolExecutor(1) as aside:
            log_probs = aside.submit(self.ctc.encode, samples)
            return hear(self.tdt, samples), log_probs.result()
