"""Chromium for the tests marked `browser`, and for taking the pictures in the docs."""

import shutil
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import sync_playwright

NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome")


def find_chromium():
    return next(filter(None, map(shutil.which, NAMES)), None)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        flags = ["--disable-gpu", "--disable-quic", "--mute-audio"]
        with playwright.chromium.launch(executable_path=find_chromium(), args=flags) as launched:
            yield launched


# Playwright runs an event loop while it is open, which `asyncio.run` in other modules would refuse.
@pytest.fixture(scope="module")
def browser():
    if find_chromium() is None:
        pytest.skip("no Chromium on PATH")
    with chromium() as launched:
        yield launched


@pytest.fixture
def page(browser):
    """A fresh page. A script error or a request to another site fails the test."""
    problems = []

    def refuse(route):
        problems.append(f"requested {route.request.url}")
        route.abort()

    with browser.new_context(viewport={"width": 1280, "height": 900}) as context:
        context.set_default_timeout(20_000)
        context.route(_is_another_site, refuse)
        opened = context.new_page()
        opened.on("pageerror", lambda error: problems.append(str(error)))
        yield opened
    assert not problems


def _is_another_site(url):
    return urlsplit(url).hostname not in (None, "127.0.0.1", "localhost", "::1")


@contextmanager
def held_up(tab, pattern):
    """Requests to matching addresses get no answer until the block ends. Gives those that wait."""
    waiting = []
    tab.route(pattern, lambda route: waiting.append(route))
    yield waiting
    tab.unroute(pattern)  # This lets them go on.
