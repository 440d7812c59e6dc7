"""Whether the model works, found by having it transcribe a second of noise.

A failed request only brings the next check forward. So one client's audio cannot take a server out
of service, and a server that gets no more requests still notices that it has recovered.
"""

import asyncio
import math
import time
from concurrent.futures import Executor
from contextlib import suppress

import numpy as np

from earmark.audio import SAMPLE_RATE, Recording
from earmark.errors import InputError, UsageError
from earmark.recognition.options import Options
from earmark.server.log import log
from earmark.systems.recognizer import Recognizer

_RECHECK_SECONDS, _RECHECK_FAILING_SECONDS = 15.0, 1.0
# Kubernetes gives a probe one second by default.
_PATIENCE_SECONDS = 0.8


class Readiness:
    def __init__(self, system: Recognizer, pool: Executor) -> None:
        """Checks share the transcriptions' `pool`, since a system may allow one call at a time."""
        self._system, self._pool, self._works = system, pool, True
        self._check: asyncio.Future[None] | None = None
        # A vendor bills each check, so it gets one only after a failure.
        self._interval = math.inf if system.is_hosted else _RECHECK_SECONDS
        self._checked_at, self._is_doubted = -math.inf, False

    def doubt(self) -> None:
        self._is_doubted = True

    async def model_works(self) -> bool:
        """Starts a check if one is due. If that takes long, the previous result stands."""
        interval = self._interval if self._works else _RECHECK_FAILING_SECONDS
        is_due = self._is_doubted or time.monotonic() - self._checked_at > interval
        if is_due and (not self._check or self._check.done()):
            self._is_doubted = False
            self._check = asyncio.wrap_future(self._pool.submit(self._run_check))
            await asyncio.wait([self._check], timeout=_PATIENCE_SECONDS)
        return self._works

    def _run_check(self) -> None:
        # Silence might never reach the model.
        noise = np.random.default_rng(0).normal(0, 0.1, SAMPLE_RATE).astype(np.float32)
        try:
            # A system that objects to the noise itself is working.
            with suppress(InputError, UsageError):
                recording = Recording(noise, SAMPLE_RATE, quiet=True)
                self._system.recognize(recording, Options.of(["Earmark"]))
        except Exception:  # noqa: BLE001  Any other error would fail a request too.
            if self._works:
                log.exception("not ready: the model fails")
            self._works = False
        else:
            if not self._works:
                log.warning("ready: the model works again")
            self._works = True
        self._checked_at = time.monotonic()
