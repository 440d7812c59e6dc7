import numpy as np
import pytest

import earmark
from earmark.systems.hosted import retry
from tests.systems.hosted.vendors import KEY, VENDORS


class Clock:
    """Stands in for the `time` module, so that no test sleeps through a back-off."""

    def __init__(self):
        self.sleeps = []

    def monotonic(self):
        return sum(self.sleeps)

    def sleep(self, seconds):
        self.sleeps.append(seconds)


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    monkeypatch.setattr(retry, "time", Clock())
    monkeypatch.setattr(retry, "pause", retry.time.sleep)
    return retry.time


@pytest.fixture(params=VENDORS)
def name(request):
    return request.param


@pytest.fixture(autouse=True)
def vendor(name, monkeypatch):
    """Every test here has every system pointed at loopback, whatever else it sets."""
    with VENDORS[name]() as server:
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        for each in VENDORS:
            monkeypatch.setenv(f"{each.upper()}_API_KEY", KEY)
            monkeypatch.setenv(f"{each.upper()}_BASE_URL", server.url)
        yield server
        server.shutdown()


@pytest.fixture
def transcribe(name):
    """Load the system with these settings, and give it a second of sound."""

    def run(terms=None, *, model=None, settings=None, seconds=1, **options):
        sound = np.random.default_rng(0).uniform(-0.5, 0.5, seconds * 16_000).astype(np.float32)
        system = earmark.load(name, model=model, settings=settings)
        return system.transcribe(sound, terms, sample_rate=16_000, **options)

    return run
