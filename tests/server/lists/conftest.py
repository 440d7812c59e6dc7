from contextlib import ExitStack

import httpx
import pytest

from earmark import Vocabulary
from earmark.server.app import create_app
from earmark.server.work import WorkQueue
from tests.server.fakes import Echo
from tests.server.serving import serving


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "lists"


@pytest.fixture
def start(folder):
    """Starts a server on `folder`, and gives a client of its API."""
    with ExitStack() as stack:

        def start(system=None, terms=(), lists=folder, **access):
            queue = WorkQueue(system or Echo(), 32, 10**8)
            url = stack.enter_context(
                serving(create_app(queue, Vocabulary(terms), lists=lists, **access))
            )
            return stack.enter_context(httpx.Client(base_url=f"{url}/v1", timeout=60))

        yield start


@pytest.fixture
def api(start):
    return start()
