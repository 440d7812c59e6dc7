"""The real SDK against a server on this machine."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from earmark.errors import ModelError, UsageError
from earmark.extraction import llm
from earmark.extraction.cleanup import clean
from earmark.extraction.names import Name
from earmark.extraction.terms import load_extractor, terms_in_text

TEXT = "Ines Varga of Zentiva spoke."


def completion(content, finish_reason="stop", refusal=None):
    message = {"role": "assistant", "content": content, "refusal": refusal}
    return 200, {"choices": [{"index": 0, "finish_reason": finish_reason, "message": message}]}


def listing(*names):
    return completion(json.dumps({"names": [{"text": t, "kind": k} for t, k in names]}))


def capitalised_pairs(piece):
    return listing(*((name, "person") for name in re.findall(r"[A-Z]\w+ [A-Z]\w+", piece)))


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append({**request, "path": self.path, "headers": self.headers})
        status, reply = self.server.answer(request["messages"][-1]["content"])
        if status is None:
            return
        body = reply.encode() if isinstance(reply, str) else json.dumps(reply).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.send_header("retry-after-ms", "1")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def server(monkeypatch, tmp_path):
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.answer = [], capitalised_pairs
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("OPENAI_API_KEY", "test-key")
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("EARMARK_HOME", str(tmp_path))
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_structured_output_is_asked_for_and_invented_names_are_dropped(server):
    server.answer = lambda _: listing(("Zentiva", "company"), ("Exane", "company"))
    assert clean(load_extractor("llm")(TEXT), TEXT) == [Name("Zentiva", "company")]
    (request,) = server.requests
    assert (request["path"], request["model"]) == ("/v1/chat/completions", "gpt-5")
    assert request["headers"]["Authorization"] == "Bearer test-key"
    assert request["response_format"]["json_schema"]["strict"]


def test_a_long_text_goes_in_pieces_and_no_name_is_lost_at_a_seam(server):
    people = [f"Ann{number} Lee{number}" for number in range(1500)]
    found = {name.text for name in load_extractor("llm")(", ".join(people))}
    assert found >= set(people)
    sizes = [len(request["messages"][-1]["content"]) for request in server.requests]
    assert len(sizes) == 3
    assert max(sizes) <= llm.PIECE_CHARACTERS


def test_replies_are_cached_by_model_and_a_damaged_one_is_asked_again(server, tmp_path):
    for model, asked in [("a", 1), ("a", 1), ("b", 2)]:
        assert load_extractor("llm", model)(TEXT) == [Name("Ines Varga", "person")]
        assert len(server.requests) == asked
    for path in tmp_path.glob("llm/*"):
        path.write_text("{")
    assert load_extractor("llm", "a")(TEXT) == [Name("Ines Varga", "person")]
    assert len(server.requests) == 3


@pytest.mark.parametrize(
    "too_long",
    [
        completion('{"names": [{"te', "length"),
        (400, {"error": {"message": "too long", "code": "context_length_exceeded"}}),
        (400, {"error": {"message": "too long", "type": "exceed_context_size_error"}}),
    ],
)
def test_a_piece_that_is_too_long_is_halved(server, too_long):
    server.answer = lambda piece: too_long if len(piece) > 2000 else capitalised_pairs(piece)
    text = f"Ines Varga {'spoke ' * 500}to Omar Haddad"
    assert [name.text for name in load_extractor("llm")(text)] == ["Ines Varga", "Omar Haddad"]


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (completion(None, refusal="I can't\nhelp."), "refused: I can't help."),
        (completion('{"names": [', "length"), "cut off"),
        (completion(None, "content_filter"), "content filter"),
        (completion(None), "empty"),
        (completion("Sure! Here are the names."), "not the JSON"),
        (completion('{"names": ["Zentiva"]}'), "not the JSON"),
        ((200, "<html>"), "not the JSON"),
        ((200, {}), "not the JSON"),
        ((200, {"choices": []}), "not the JSON"),
        ((200, {"choices": [{"message": None}]}), "not the JSON"),
        ((401, {"error": {"message": "Incorrect API key"}}), "HTTP 401: Incorrect API key"),
        ((503, "busy"), "HTTP 503: busy"),
        ((None, None), "Connection error"),
    ],
)
def test_a_failure_is_one_line_and_is_not_cached(server, reply, cause):
    extract = load_extractor("llm")
    server.answer = lambda _: reply
    with pytest.raises(ModelError, match=cause):
        extract(TEXT)
    server.answer = capitalised_pairs
    assert terms_in_text(TEXT, extract) == ["Ines Varga", "Ines", "Varga"]


def test_a_rate_limit_is_waited_out(server):
    replies = iter([(429, {"error": {"message": "slow down"}}), listing(("Zentiva", "company"))])
    server.answer = lambda _: next(replies)
    assert load_extractor("llm")(TEXT) == [Name("Zentiva", "company")]


def test_only_a_server_that_was_named_may_go_without_a_key(server, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY")
    monkeypatch.delenv("OPENAI_BASE_URL")
    with pytest.raises(UsageError, match="needs OPENAI_API_KEY"):
        load_extractor("llm")
    with pytest.raises(UsageError, match="must start with http"):
        load_extractor("llm", base_url=server.url.removeprefix("http://"))
    assert load_extractor("llm", base_url=server.url)(TEXT) == [Name("Ines Varga", "person")]


def test_the_command_passes_its_options_on(server, run_earmark, tmp_path):
    (tmp_path / "call.txt").write_text(TEXT)
    options = ["--extractor", "llm", "--llm-model", "small", "--llm-url", f"{server.url}/other"]
    done = run_earmark("terms", tmp_path / "call.txt", *options)
    assert (done.returncode, done.stdout) == (0, "Ines Varga\nInes\nVarga\n")
    (request,) = server.requests
    assert (request["model"], request["path"]) == ("small", "/v1/other/chat/completions")
