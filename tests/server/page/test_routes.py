"""The routes that serve the page, with no browser."""

import io
import json

import httpx
import pytest

from earmark.audio import Recording
from earmark.server.page.editable import editable
from earmark.server.page.lists import checked, terms_in_file, typed_list
from earmark.transcript import Segment, Transcript, Word
from tests.media import level, media, tone
from tests.server.fakes import PLAIN, Scripted, recording, running

PROSE = (
    "Good morning, and thank you for joining. This year we completed the purchase of Dravonyx "
    "Labs, which makes sensors.\n\nOur margins rose again in the fourth quarter.\n"
)


@pytest.fixture(scope="module")
def client():
    with running(Scripted()) as url, httpx.Client(base_url=f"{url}/page", timeout=60) as opened:
        yield opened


def test_a_job_gives_words_and_a_file_gives_terms(client):
    job = client.post("/jobs/1", files={"file": recording()}).json()
    assert ([word["text"] for word in job["words"]], job["warnings"]) == (PLAIN.split(), [])
    assert client.get("/jobs/1").json() is None
    found = client.post("/terms", files={"file": ("a.txt", b"Nguyen | win\n")}).json()
    assert (found["terms"], found["skipped_terms"], found["warnings"]) == (["Nguyen | win"], [], [])


@pytest.mark.parametrize("name", ["notes.txt", "notes.md"])
def test_of_prose_only_the_names_are_taken_and_the_page_is_told(name):
    found = terms_in_file(PROSE.encode(), name)
    assert found["terms"] == ["Dravonyx Labs"]
    assert "prose" in found["warnings"][0]


@pytest.mark.parametrize(
    "term",
    ["Crosby, Stills & Nash", "Paris - Roubaix", "in -> out", "This is what we sell the most of."],
)
def test_a_term_from_a_file_stays_whole_in_the_box(term):
    (line,) = terms_in_file(f'term\n"{term}"\n'.encode(), "a.csv")["terms"]
    assert checked(line)["lines"] is None
    assert [each.text for each in typed_list(line)] == [term]


def test_the_editor_gets_the_text_where_a_vendors_words_are_spelt_otherwise():
    words = [Word(text, n, n + 1) for n, text in enumerate(["hello", "twenty", "two", "men"])]
    segments = [Segment("Hello.", 0, 1, "Ana"), Segment("22 men!", 1, 4, "Ben")]
    rows = editable(Transcript("Hello. 22 men!", words, segments))["words"]
    assert [(row["text"], row["start"], row["speaker"], "opens" in row) for row in rows] == [
        ("Hello.", 0, "Ana", True),
        ("22", 1, "Ben", True),
        ("men!", 3, "Ben", False),
    ]


def test_the_playable_copy_has_every_track(client):
    video = media("matroska", "flac", tone(2), tone(2, hertz=700), video=2)
    copy = client.post("/playable", files={"file": ("call.mkv", video)})
    samples = Recording(io.BytesIO(copy.content)).read()
    assert len(samples) / 16_000 == pytest.approx(2, abs=0.1)
    assert min(level(samples), level(samples, 700)) > 0.1


@pytest.mark.parametrize(
    ("path", "content", "format", "message"),
    [
        ("/open", {"text": 1}, "", "call.json: not a transcript: text is not text"),
        ("/export", {"text": "Hi"}, "txt", "not as this server expects"),
        ("/names", editable(Transcript("Hi")) | {"about": {"style": 1}}, "", "style is not text"),
        ("/export", editable(Transcript("Hi")), "srt", "gives no times"),
        ("/export", editable(Transcript("Hi")), "pdf", "no format is named 'pdf'"),
        ("/playable", {}, "", "call.json: not a recording"),
    ],
)
def test_bad_input_is_refused_with_its_cause(client, path, content, format, message):
    file = ("call.json", json.dumps(content).encode())
    answer = client.post(path, files={"file": file}, data={"format": format})
    assert answer.status_code == 400
    assert message in answer.json()["error"]["message"]


def test_a_guess_about_an_edited_file_is_told_to_whoever_opens_it(client):
    stored = {"text": "Hi.", "words": [{"text": "Ho.", "start": 0, "end": 1}]}
    answer = client.post("/open", files={"file": ("a.json", json.dumps(stored))}).json()
    assert answer["warnings"][0].startswith("""at 0:00:00, at the start, "text" has 'Hi.'""")
