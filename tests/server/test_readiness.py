"""`/ready` follows the model, and nothing else that a client can influence."""

from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from earmark.errors import InputError, ModelError
from earmark.server import readiness
from earmark.server.app import create_app
from earmark.server.work import WorkQueue
from earmark.vocabulary import Vocabulary
from tests.server.fakes import Scripted, running, until
from tests.server.serving import serving
from tests.server.test_observer import post


class Breakable(Scripted):
    """Raises `failure` for recordings of at least `seconds`."""

    failure, seconds = None, 0

    def _heard(self, samples, terms):
        if self.failure and len(samples) >= self.seconds * 16_000:
            raise self.failure
        return super()._heard(samples, terms)


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    monkeypatch.setattr(readiness, "_PATIENCE_SECONDS", 60)


def ready(url):
    return httpx.get(f"{url}/ready", timeout=60).status_code


@pytest.mark.parametrize("failure", [ModelError("out of order"), KeyError("a bug")])
def test_it_fails_with_the_model_and_recovers_with_no_traffic(failure):
    with running(system := Breakable()) as url:
        assert ready(url) == 200
        system.failure = failure
        assert post(url).status_code == 500
        answer = httpx.get(f"{url}/ready")
        assert (answer.status_code, answer.json()["error"]["code"]) == (503, "model_failing")
        assert httpx.get(f"{url}/health").is_success
        system.failure = None
        until(lambda: ready(url) == 200)


def test_it_notices_a_failure_with_no_traffic(monkeypatch):
    monkeypatch.setattr(readiness, "_RECHECK_SECONDS", 0.01)
    with running(system := Breakable()) as url:
        assert ready(url) == 200
        system.failure = ModelError("out of order")
        until(lambda: ready(url) == 503)


@pytest.mark.parametrize(
    ("failure", "seconds"), [(ModelError("too long"), 2), (InputError("no speech"), 0)]
)
def test_bad_audio_does_not_trip_it(failure, seconds):
    with running(system := Breakable()) as url:
        system.failure, system.seconds = failure, seconds
        for _ in range(3):
            assert post(url).is_error
            assert ready(url) == 200


@pytest.mark.parametrize(("is_hosted", "checks"), [(False, 1), (True, 0)])
def test_polling_does_not_keep_the_model_busy_or_run_up_a_bill(monkeypatch, is_hosted, checks):
    if is_hosted:
        monkeypatch.setattr(Breakable, "is_hosted", True)
    with running(system := Breakable()) as url:
        assert [ready(url) for _ in range(3)] == [200] * 3
        assert len(system.requests) == checks
        system.failure = ModelError("out of credit")
        assert (post(url).status_code, ready(url)) == (500, 503)


def test_a_busy_server_is_ready(monkeypatch):
    monkeypatch.setattr(readiness, "_PATIENCE_SECONDS", 0.01)
    system = Scripted()
    system.open.clear()
    with ThreadPoolExecutor() as pool, running(system, queue=1) as url:
        pool.submit(post, url)
        until(lambda: system.requests)
        assert (post(url).status_code, ready(url), len(system.requests)) == (429, 200, 1)


@pytest.mark.model
def test_the_check_reaches_the_real_model(parakeet, monkeypatch):
    with serving(create_app(WorkQueue(parakeet, 32, 10**7), Vocabulary())) as url:
        with monkeypatch.context() as patch:
            patch.setattr(type(parakeet.acoustic_model), "encode", None)
            assert ready(url) == 503
        until(lambda: ready(url) == 200)
