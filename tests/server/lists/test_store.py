import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from earmark import Vocabulary
from earmark.biasing.search.compiling import compiled
from earmark.recognition import lexicons
from tests.server.fakes import until
from tests.server.lists.using import given, put, upload

SAMPLE = ("call.opus", (Path(__file__).parents[3] / "examples/sample.opus").read_bytes())


def test_a_requests_terms_come_first_and_the_servers_last(start):
    api = start(terms=["SIFY", "Zyntara"])
    put(api, "acme", ["EXANE", "Sify"])
    put(api, "other", ["Quorvia"])
    assert given(api, "acme", keywords="Exane") == ["Exane", "Sify", "Zyntara"]
    assert given(api, "other") == ["Quorvia", "SIFY", "Zyntara"]


def test_a_list_is_parsed_once_for_each_version(start, monkeypatch):
    names, parse = [], Vocabulary.parse
    monkeypatch.setattr(
        Vocabulary,
        "parse",
        lambda data, name, **how: names.append(name) or parse(data, name, **how),
    )
    api = start()
    for term in ("Exane", "Sify"):
        put(api, "acme", [term])
        assert given(api, "acme") == given(api, "acme", keywords="Ann")[1:] == [term]
    assert names.count("acme.json") == 2


@pytest.mark.model
def test_a_list_is_compiled_once_and_holds_up_no_other(start, parakeet, monkeypatch):
    made, may_end = [], threading.Event()

    def slowly(vocabulary, language):
        made.append(vocabulary.terms[0].text)
        assert made[-1] != "Kessaryn" or may_end.wait(60)
        return compiled(vocabulary, language)

    monkeypatch.setattr(lexicons, "FEWEST_TERMS_STORED", 1)
    monkeypatch.setenv(lexicons.lexicon_store.OFF_SWITCH, "1")
    monkeypatch.setattr(lexicons, "compiled", slowly)
    lexicons._slot.cache_clear()
    api = start(parakeet)
    put(api, "slow", [{"text": "Kessaryn", "id": "c-1"}])
    put(api, "quick", ["Zyntara"])
    with ThreadPoolExecutor(5) as pool:  # More than any pool of the server has threads.
        waiting = [pool.submit(upload, api, "slow", SAMPLE) for _ in range(5)]
        until(lambda: made)
        assert "Zyntara" in upload(api, "quick", SAMPLE).json()["text"]
        assert not any(each.done() for each in waiting)
        may_end.set()
        assert all("Kessaryn" in each.result().json()["text"] for each in waiting)
    assert made == ["Kessaryn", "Zyntara"]
