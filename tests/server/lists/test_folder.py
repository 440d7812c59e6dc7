import errno
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

import httpx
import pytest

from tests.server.lists.using import given, put, refusal, texts, upload


def test_a_name_is_never_a_path_and_is_safe_on_any_disk(api, folder):
    (folder.parent / "outside.json").write_text('["Exane"]')
    names = [
        "../outside",
        "..\\outside",
        str(folder.parent / "outside"),
        "a/b",
        "c:a",
        "a\0",
        "a b",
    ]
    for name in (*names, "Acme", "é", ".a", "-a", "con", "nul.x", "com1", "a" * 101):
        in_url = quote(name, safe="")
        assert refusal(put(api, in_url, ["Sify"])) == (400, "invalid_name")
        url = f"/vocabularies/{in_url}"
        for answer in (api.get(url), api.delete(url), upload(api, name)):
            assert refusal(answer) == (404, "vocabulary_not_found")
    assert sorted(path.name for path in folder.parent.rglob("*")) == ["lists", "outside.json"]
    for name in ("acme.com", "console", "7", "a.json", "a" * 100):
        assert (put(api, name, [name]).status_code, texts(api, name)) == (200, [name])


def test_a_file_that_is_copied_in_or_edited_is_served(api, folder):
    path = folder / "acme.csv"
    path.write_text("Name;ID\r\nZoë Exane;c-1\r\n", "utf-16")
    before, state = api.get("/vocabularies/acme"), path.stat()
    assert [(term["text"], term["id"]) for term in before.json()["terms"]] == [("Zoë Exane", "c-1")]
    path.write_text("Name;ID\r\nZoë Axane;c-1\r\n", "utf-16")
    os.utime(path, ns=(state.st_atime_ns, state.st_mtime_ns))  # As `cp -p` does.
    assert given(api, "acme") == ["Zoë Axane"]
    assert put(api, "acme", [], {"If-Match": before.headers["etag"]}).status_code == 412
    put(api, "acme", ["Sify"])
    assert [each.name for each in folder.iterdir()] == ["acme.json"]


def test_files_that_are_not_served_are_named(api, folder):
    put(api, "acme", ["Sify"])
    for name in ("acme.txt", "My List.txt", "deck.pdf", ".hidden"):
        (folder / name).write_text("Exane")
    listing = api.get("/vocabularies").json()
    assert [each["name"] for each in listing["data"]] == ["acme"]
    named = sorted(warning.split("'")[1] for warning in listing["warnings"])
    assert (named, texts(api, "acme")) == (["My List.txt", "acme.txt", "deck.pdf"], ["Sify"])
    api.delete("/vocabularies/acme")
    assert upload(api, "acme").status_code == 404


def test_a_broken_file_says_where_and_can_be_replaced(api, folder):
    (folder / "acme.json").write_text('{"terms": [\n"Exane",\n]}')
    for answer in (api.get("/vocabularies/acme"), upload(api, "acme")):
        assert refusal(answer) == (422, "vocabulary_unreadable")
        assert "acme.json, line" in answer.text
    put(api, "acme", ["Sify"])
    assert given(api, "acme") == ["Sify"]


def test_a_full_disk_is_reported_and_keeps_the_old_list(api, folder, monkeypatch):
    def refuse(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    put(api, "acme", ["Sify"])
    monkeypatch.setattr(os, "fsync", refuse)
    answer = put(api, "acme", ["Exane"])
    assert (answer.status_code, texts(api, "acme")) == (507, ["Sify"])
    assert "No space" in answer.text
    assert str(folder) not in answer.text


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot flush a folder")
def test_a_change_is_on_the_disk_before_it_is_answered(api, folder, monkeypatch):
    flushed = []
    monkeypatch.setattr(os, "fsync", lambda descriptor: flushed.append(os.fstat(descriptor).st_ino))
    put(api, "acme", ["Sify"])
    file = (folder / "acme.json").stat().st_ino
    api.delete("/vocabularies/acme")
    assert flushed == [file, folder.stat().st_ino, folder.stat().st_ino]


@contextmanager
def replica(folder):
    system = ["--system", "tests.server.fakes:Held", "--set", f"folder={folder}"]
    command = [sys.executable, "-m", "earmark", "serve", "--port", "0", "--lists", folder, *system]
    root = Path(__file__).parents[3]
    with subprocess.Popen(command, cwd=root, stderr=subprocess.PIPE, text=True) as server:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+/v1", server.stderr.readline())[0]
            ThreadPoolExecutor().submit(server.stderr.read)
            with httpx.Client(base_url=url, timeout=60) as api:
                yield api
        finally:
            server.kill()


def test_two_servers_on_one_folder_lose_no_write(folder):
    def add(api, term):
        while True:
            found = api.get("/vocabularies/acme")
            terms = [*found.json()["terms"], term]
            answer = put(api, "acme", terms, {"If-Match": found.headers["etag"]})
            if answer.status_code != 412:
                return answer.status_code

    wanted = [f"Name{number:02}" for number in range(60)]
    with replica(folder) as one, replica(folder) as other, ThreadPoolExecutor(4) as pool:
        put(one, "acme", [])
        assert {*pool.map(add, [one, other] * 30, wanted)} == {200}
        assert sorted(texts(one, "acme")) == sorted(texts(other, "acme")) == wanted
        other.delete("/vocabularies/acme")
        assert upload(one, "acme").status_code == 404
    assert list(folder.iterdir()) == []
