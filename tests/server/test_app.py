"""The API as OpenAI's own client meets it, on a running server."""

import errno
import io
import json
import socket
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import openai
import pytest
from openai.types.audio import Transcription, TranscriptionVerbose

from earmark.errors import ModelError
from earmark.server import forms
from earmark.server.app import create_app
from earmark.server.fields import OPENAI_MODELS
from earmark.server.work import WorkQueue
from earmark.transcript import Transcript, Word
from earmark.vocabulary import Vocabulary
from tests.media import media
from tests.server.fakes import PLAIN, Echo, Fixed, Scripted, recording, running, until
from tests.server.serving import serving

CALL = recording()
FIXED = "Welcome to the Kessaryn call. We bought Dravonyx Labs today."
NAMES = ["Kessaryn", "Dravonyx Labs"]
ROUTE = "/v1/audio/transcriptions"
EXAMPLES = Path(__file__).parents[2] / "examples"


def client_of(url, key="unused"):
    return openai.OpenAI(base_url=f"{url}/v1", api_key=key, max_retries=0, timeout=60)


def transcribe(client, file=CALL, model="whisper-1", **fields):
    return client.audio.transcriptions.create(file=file, model=model, **fields)


def refusal(client, **fields):
    with pytest.raises(openai.APIStatusError) as caught:
        transcribe(client, **fields)
    assert set(caught.value.body) == {"message", "type", "param", "code"}
    return caught.value


@contextmanager
def begun_request(url, length, sent=b""):
    """A connection that has sent a request's headers and only `sent` of its body."""
    with socket.create_connection(("127.0.0.1", urlsplit(url).port), timeout=60) as connection:
        kind = "multipart/form-data; boundary=x"
        head = f"POST {ROUTE} HTTP/1.1\r\nHost: localhost\r\nContent-Type: {kind}\r\n"
        connection.sendall(f"{head}Content-Length: {length}\r\n\r\n".encode() + sent)
        yield connection


@pytest.fixture(scope="module")
def system():
    return Scripted()


@pytest.fixture(scope="module")
def url(system):
    with running(system) as address:
        yield address


@pytest.fixture(scope="module")
def client(url):
    with client_of(url) as opened:
        yield opened


def test_each_request_has_its_own_terms(client):
    assert transcribe(client, keywords=NAMES).text == FIXED
    assert transcribe(client).text == PLAIN
    assert transcribe(client, prompt="Kessaryn, Dravonyx Labs").text == FIXED
    assert transcribe(client, prompt="We are Kessaryn, and we bought Dravonyx Labs.").text == FIXED
    assert transcribe(client, keywords=NAMES, extra_body={"strength": 0}).text == PLAIN


def test_json_tells_what_was_corrected_and_what_was_skipped(client):
    answer = transcribe(client.with_raw_response, keywords=["Kessaryn", "Q", "???"])
    body = Transcription.model_validate_json(answer.text)
    assert body.usage.seconds == 5
    assert body.corrections == [
        {"term": "Kessaryn", "replaced": "Kesserin", "start": 1.5, "end": 2.0, "confidence": None}
    ]
    assert body.suggestions is None
    assert [each["term"] for each in body.skipped_terms] == ["???", "Q"]
    assert answer.headers["Earmark-Skipped-Terms"] == "2"


def test_verbose_json_has_the_times_in_the_clients_own_types(client):
    answer = transcribe(
        client.with_raw_response,
        prompt="Kessaryn",
        language="en",
        response_format="verbose_json",
        timestamp_granularities=["word", "segment"],
    )
    body = TranscriptionVerbose.model_validate_json(answer.text)
    assert (body.duration, body.language, body.prompt_terms) == (5, "en", ["Kessaryn"])
    assert (body.words[3].word, body.words[3].start, body.words[3].end) == ("Kessaryn", 1.5, 1.9)
    assert [(each.start, each.end) for each in body.segments] == [(0, 2.4), (2.5, 4.9)]
    assert "".join(each.text for each in body.segments).strip() == body.text


@pytest.mark.parametrize(
    ("said", "name"),
    [(PLAIN, "english"), ("Wir haben das heute gekauft.", "german"), ("Zyntara.", "english")],
)
def test_verbose_json_names_a_language_that_was_not_requested(said, name):
    with running(Fixed(Transcript(said))) as url, client_of(url) as client:
        assert transcribe(client, response_format="verbose_json").language == name


@pytest.mark.parametrize(
    ("format", "opening"),
    [("text", f"{FIXED}\n"), ("srt", "1\n00:00:00,000 --> "), ("vtt", "WEBVTT\n\n")],
)
def test_text_and_subtitles(client, format, opening):
    answer = transcribe(client, keywords=NAMES, response_format=format)
    assert answer.startswith(opening)
    assert "Dravonyx Labs" in answer


def test_openais_model_names_stand_for_the_loaded_system(client):
    names = [model.id for model in client.models.list()]
    assert names == ["scripted", *OPENAI_MODELS]
    assert {transcribe(client, model=name).text for name in names} == {PLAIN}


@pytest.mark.parametrize("model", ["gpt-4o-transcribe-diarize", "gpt-live-transcribe"])
def test_every_model_name_takes_keywords(client, model):
    assert transcribe(client, model=model, keywords=NAMES).text == FIXED


@pytest.mark.parametrize("written", [dict, json.dumps])
def test_a_chunking_strategy_is_accepted_and_its_unused_settings_are_named(client, written):
    for strategy in ("auto", None, written({"type": "server_vad"})):
        assert transcribe(client, chunking_strategy=strategy).warnings == []
    tuned = written({"type": "server_vad", "threshold": 0.6})
    answer = transcribe(client, chunking_strategy=tuned)
    assert answer.text == PLAIN
    assert answer.warnings[0].startswith("chunking_strategy[threshold]: not used")


def test_style_is_verbatim_unless_readable_is_asked_for():
    said = "So, um, the the margin was twenty two percent."
    with running(Fixed(Transcript(said, language="en"))) as url, client_of(url) as client:
        assert transcribe(client).text == said
        readable = transcribe(client, extra_body={"style": "readable"}).text
    assert readable.endswith(" the margin was 22%.")
    assert "um" not in readable


def test_readable_text_breaks_at_a_long_pause():
    said = Transcript("Welcome. Goodbye.", [Word("Welcome.", 0, 1), Word("Goodbye.", 4, 5)])
    with running(Fixed(said)) as url, client_of(url) as client:
        assert transcribe(client, response_format="text") == "Welcome. Goodbye.\n"
        readable = transcribe(client, response_format="text", extra_body={"style": "readable"})
    assert readable == "Welcome.\n\nGoodbye.\n"


@pytest.mark.parametrize("model", ["nvidia/parakeet-ctc-0.6b", "os:getcwd", "./folder", "whisper"])
def test_a_request_cannot_choose_what_is_loaded(client, model):
    error = refusal(client, model=model)
    assert (error.status_code, error.param, error.code) == (404, "model", "model_not_found")


@pytest.mark.parametrize(
    ("fields", "param", "cause"),
    [
        ({"stream": True, "response_format": "srt"}, "stream", "needs response_format=json"),
        ({"response_format": "yaml"}, "response_format", "use json, text"),
        ({"response_format": "diarized_json"}, "response_format", "scripted gives no speakers"),
        ({"include": ["words"]}, "include", "use logprobs"),
        ({"include": ["logprobs"], "response_format": "text"}, "include", "ask for json"),
        ({"extra_body": {"style": "neat"}}, "style", "use verbatim, readable"),
        ({"extra_body": {"speakers": "0"}}, "speakers", "'auto' or a count"),
        ({"extra_body": {"channels": "left"}}, "channels", "use auto, mix, separate"),
        ({"chunking_strategy": {"type": "manual"}}, "chunking_strategy[type]", "server_vad"),
        ({"chunking_strategy": {"threshold": "low"}}, "chunking_strategy[threshold]", "a number"),
        ({"chunking_strategy": {"size": 3}}, "chunking_strategy", "[size] is not supported"),
        ({"chunking_strategy": '{"type": '}, "chunking_strategy", "not valid JSON"),
        ({"chunking_strategy": '{"a":' * 1000}, "chunking_strategy", "over 1,000 characters"),
        ({"language": "e" * 1001}, "language", "over 1,000 characters"),
        ({"timestamp_granularities": ["word"]}, "timestamp_granularities", "verbose_json"),
        ({"extra_body": {"hotwords": "Exane"}}, "hotwords", "keywords[]"),
        ({"extra_body": {"strength": "high"}}, "strength", "must be a number"),
        ({"extra_body": {"strength": "nan"}}, "strength", "0 or more"),
        ({"extra_query": {"keywords": "Exane"}}, "keywords", "in the form"),
        ({"prompt": "We are here. " * 10_000}, "prompt", "100,000 characters"),
        ({"prompt": "a," * 50_001}, "prompt", "50,000 terms"),
    ],
)
def test_what_is_not_supported_is_refused_by_name(client, fields, param, cause):
    error = refusal(client, **fields)
    assert (error.status_code, error.type, error.param) == (400, "invalid_request_error", param)
    assert cause in error.body["message"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"minutes of the meeting", "not a recording"),
        (media("mp4", "aac", video=1), "no audio track"),
    ],
    ids=["empty", "text", "silent film"],
)
def test_a_bad_file_is_named_with_its_cause(client, content, cause):
    error = refusal(client, file=("Zürich.mp4", content))
    assert error.status_code == 400
    assert error.body["message"].startswith("Zürich.mp4: ")
    assert cause in error.body["message"]


def test_a_cut_file_is_transcribed_with_a_warning(client):
    (warning,) = transcribe(client, file=("cut.wav", CALL[1][:50_000])).warnings
    assert warning.startswith("cut.wav: cut short")
    assert transcribe(client).warnings == []


def test_a_request_cannot_name_a_file_on_the_server(url, client, tmp_path, monkeypatch):
    (private := tmp_path / "private.wav").write_bytes(CALL[1])
    monkeypatch.chdir(tmp_path)
    as_text = httpx.post(url + ROUTE, files={"file": (None, str(private))})
    assert (as_text.status_code, as_text.json()["error"]["param"]) == (400, "file")
    assert "is empty" in refusal(client, file=(str(private), b"")).message
    playlist = b"ffconcat version 1.0\nfile private.wav\n"
    assert refusal(client, file=("list.ffconcat", playlist)).status_code == 400


def test_a_playlist_cannot_send_the_decoder_to_a_host(client):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        part = f"http://127.0.0.1:{listener.getsockname()[1]}/part.ts"
        playlist = f"#EXTM3U\n#EXT-X-TARGETDURATION:5\n#EXTINF:5,\n{part}\n#EXT-X-ENDLIST\n"
        assert refusal(client, file=("list.m3u8", playlist.encode())).status_code == 400
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


@pytest.mark.parametrize("name", ["keywords[]", "keywords", "keywords[0]"])
def test_other_clients_spell_a_list_in_other_ways(url, name):
    answer = httpx.post(url + ROUTE, files={"file": CALL}, data={name: NAMES, "prompt": ""})
    assert answer.json()["text"] == FIXED


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_saved_list_may_be_sent_as_the_prompt(url, system, encoding):
    """As by curl's `-F 'prompt=<terms.txt'`."""
    saved = "# guests, mostly\r\nO’Néill\r\n\r\nŠkoda | shkoda\r\n".encode(encoding)
    httpx.post(url + ROUTE, files={"file": CALL, "prompt": (None, saved)}).raise_for_status()
    assert list(map(str, system.requests[-1].vocabulary)) == ["O’Néill", "Škoda | shkoda"]


@pytest.mark.parametrize(
    ("field", "value", "doubt"),
    [
        ("prompt", "Zürich\nGenève\n".encode("cp1252"), "not Unicode"),
        ("prompt", b"Ann Lee | Bob Ray", "sounds nothing like"),
        ("keywords[]", b"Ann Lee | Bob Ray", "sounds nothing like"),
    ],
)
def test_a_doubt_about_the_list_is_in_the_answer(url, field, value, doubt):
    answer = httpx.post(url + ROUTE, files={"file": CALL, field: (None, value)})
    (warning,) = answer.json()["warnings"]
    assert doubt in warning


def test_a_keyword_of_combining_marks_is_skipped_before_it_is_normalised(client, monkeypatch):
    lengths, normalize = [], unicodedata.normalize
    monkeypatch.setattr(
        unicodedata, "normalize", lambda form, s: lengths.append(len(s)) or normalize(form, s)
    )
    marks = "a" + "\u0315\u0300" * 40_000
    answer = transcribe(client, keywords=["Zürich", marks], prompt=f"Genève, {marks}")
    assert "longer than 200" in answer.skipped_terms[0]["reason"]
    assert max(lengths) < 5000


FILE_PART = b'--x\r\nContent-Disposition: form-data; name="file"; filename="a.wav"\r\n\r\n'
PROMPT_PART = b'\r\n--x\r\nContent-Disposition: form-data; name="prompt"\r\n\r\nKessa'


@pytest.mark.parametrize(
    ("kind", "body"),
    [
        ("application/json", b'{"file": "call.wav"}'),
        ("multipart/form-data", b"no boundary"),
        ("multipart/form-data; boundary=x", b"no parts"),
        ("multipart/form-data; boundary=x", b""),
        ("multipart/form-data; boundary=x", FILE_PART + CALL[1] + PROMPT_PART),
        ("multipart/form-data; boundary=x", (FILE_PART + b"a\r\n") * 2 + b"--x--\r\n"),
        ("multipart/form-data; boundary=x", b"--x\r\nContent-Type: a/b\r\n\r\na\r\n--x--\r\n"),
    ],
    ids=["json", "no boundary", "no parts", "empty", "cut short", "two files", "no name"],
)
def test_a_broken_form_is_the_clients_error(url, kind, body):
    answer = httpx.post(url + ROUTE, content=body, headers={"Content-Type": kind})
    assert (answer.status_code, answer.json()["error"]["type"]) == (400, "invalid_request_error")


def test_the_headers_of_the_parts_are_limited_too(url):
    part = PROMPT_PART.replace(b'"prompt"', b'"keywords[]"; a=' + b"a" * 4000)
    body = FILE_PART + CALL[1] + part * 600 + b"\r\n--x--\r\n"
    kind = {"Content-Type": "multipart/form-data; boundary=x"}
    assert "headers are over 2 MB" in httpx.post(url + ROUTE, content=body, headers=kind).text


def test_a_full_disk_is_the_servers_error_and_the_file_is_closed(client, monkeypatch):
    class FullDisk(io.BytesIO):
        def write(self, data):
            raise OSError(errno.ENOSPC, "No space left")

    file = FullDisk()
    monkeypatch.setattr(forms, "SpooledTemporaryFile", lambda size: file)
    error = refusal(client, file=("a.wav", b"a"))
    assert (error.status_code, file.closed) == (507, True)
    assert "No space left" in error.message


def test_other_routes_fail_in_the_same_shape(url):
    answer = httpx.post(f"{url}/v1/audio/translations", files={"file": CALL})
    assert answer.status_code == 404
    assert answer.json()["error"]["message"] == "Not Found: POST /v1/audio/translations"


def test_an_upload_past_the_limit_is_refused_before_it_is_sent(url, client):
    with begun_request(url, 10**12) as connection:
        assert connection.recv(12) == b"HTTP/1.1 413"
    error = refusal(client, file=("big.wav", io.BytesIO(bytes(30 * 10**6))))
    assert (error.status_code, error.code) == (413, "too_large")
    assert "over 10 MB" in error.message


def test_an_upload_of_no_stated_length_is_cut_off_at_the_limit(url):
    blocks = iter([FILE_PART, *[bytes(10**6)] * 500])
    kind = {"Content-Type": "multipart/form-data; boundary=x"}
    assert httpx.post(url + ROUTE, content=blocks, headers=kind).status_code == 413
    assert len(list(blocks)) > 400


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"keywords": ["a"] * 10_001}, "10,000 keywords"),
        ({"keywords": ["a" * 10**5] * 21}, "over 2 MB"),
        ({"prompt": "a" * 2_000_001}, "over 2 MB"),
    ],
)
def test_a_list_past_the_limit_is_refused(client, fields, cause):
    error = refusal(client, **fields)
    assert error.status_code == 413
    assert cause in error.message


def test_a_requests_terms_go_on_top_of_the_servers():
    with running(Echo(), ["EXANE", "Sify"]) as url, client_of(url) as client:
        assert transcribe(client, keywords=["Exane", "Ana"]).text == "440; Exane; Ana; Sify"
        assert transcribe(client).text == "440; EXANE; Sify"


def test_times_that_a_system_lacks_are_not_made_up():
    with running(Echo()) as url, client_of(url) as client:
        verbose = transcribe(client, response_format="verbose_json")
        assert (verbose.words, verbose.segments, verbose.corrections) == (None, None, None)
        assert "gives no segment times" in refusal(client, response_format="srt").message


def test_clients_at_once_each_get_their_own_answer():
    def ask(number):
        if number % 8 == 7:
            return refusal(client, file=(f"{number}.wav", b"junk")).body["message"].split(".")[0]
        terms = [f"Term{number}x{each}" for each in range(number % 4)]
        heard = transcribe(client, file=recording(0.1, 200 + 10 * number), keywords=terms).text
        assert heard == "; ".join([str(200 + 10 * number), *terms])
        return str(number)

    with running(Echo()) as url, client_of(url) as client, ThreadPoolExecutor(8) as pool:
        assert list(pool.map(ask, range(80))) == list(map(str, range(80)))


def test_a_key_is_needed_for_all_but_health_and_the_pages_files():
    with running(Scripted(), key="sesame") as url:
        assert transcribe(client_of(url, "sesame")).text == PLAIN
        error = refusal(client_of(url, "sesam"))
        assert (error.status_code, error.code) == (401, "invalid_api_key")
        for path in (ROUTE, "/page/terms", "/page/jobs/1"):
            assert httpx.post(url + path, files={"file": CALL}).status_code == 401
        statuses = [httpx.get(url + path).status_code for path in ("/v1/models", "/health", "/")]
        assert statuses == [401, 200, 200]


@pytest.mark.parametrize(
    ("header", "remedy"),
    [
        ({"Origin": "https://example.org"}, "--allow-origin"),
        ({"Host": "example.org"}, "EARMARK_API_KEY"),
    ],
)
def test_with_no_key_other_sites_pages_are_kept_out(url, header, remedy):
    answer = httpx.post(url + ROUTE, files={"file": CALL}, headers=header)
    assert (answer.status_code, remedy in answer.text) == (403, True)


def test_a_full_queue_says_when_to_retry_and_health_still_answers():
    system = Echo()
    system.open.clear()
    with running(system, queue=2) as url, client_of(url) as client, ThreadPoolExecutor() as pool:
        held = [pool.submit(transcribe, client) for _ in range(2)]
        until(lambda: len(system.requests) == 2)
        error = refusal(client, file=recording(200))
        health = httpx.get(f"{url}/health").json()
        system.open.set()
        assert [each.result().text for each in held] == ["440", "440"]
        assert transcribe(client).text == "440"
    assert isinstance(error, openai.RateLimitError)
    assert error.response.headers["Retry-After"] == "2"
    assert health == {"status": "ok"}


def test_work_stops_when_its_client_leaves():
    system = Scripted()
    system.open.clear()
    body = FILE_PART + CALL[1] + b"\r\n--x--\r\n"
    with running(system) as url:
        for count in (1, 2):  # There is one lane, so the second starts only if the first stopped.
            with begun_request(url, len(body), body):
                until(lambda count=count: len(system.requests) == count)
        assert len(system.requests) == 2


def test_a_stalled_upload_loses_its_place(monkeypatch):
    with running(Scripted(), queue=1) as url:
        with monkeypatch.context() as patch:
            patch.setattr(forms, "_STALL_TIMEOUT_SECONDS", 0.05)
            with begun_request(url, 1000, FILE_PART) as connection:
                assert connection.recv(12) == b"HTTP/1.1 408"
        assert transcribe(client_of(url)).text == PLAIN


@pytest.mark.parametrize(
    ("failure", "message"),
    [(ModelError("out of credit"), "out of credit"), (KeyError("secret"), "the server failed;")],
)
def test_a_failing_system_is_the_servers_error(client, system, monkeypatch, failure, message):
    def fail(samples, terms):
        raise failure

    with monkeypatch.context() as patch:
        patch.setattr(system, "_heard", fail)
        error = refusal(client)
    assert (error.status_code, error.type) == (500, "server_error")
    assert error.body["message"].startswith(message)
    assert transcribe(client).text == PLAIN


@pytest.mark.model
def test_the_real_model_answers_as_the_library_does(parakeet):
    sample, terms = EXAMPLES / "sample.opus", Vocabulary.read(EXAMPLES / "sample.terms.txt")
    with serving(create_app(WorkQueue(parakeet, 32, 10**7), Vocabulary())) as url:
        answer = transcribe(client_of(url), file=sample, keywords=list(map(str, terms)))
    assert "earnings call" in answer.text.lower()
    assert answer.text == parakeet.transcribe(sample, terms).text
