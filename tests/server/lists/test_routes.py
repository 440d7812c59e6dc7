import json
import random
import socket
from contextlib import ExitStack

import pytest

from earmark import Term, Vocabulary
from earmark.server.lists import routes
from tests.server.fakes import until
from tests.server.lists.using import given, put, refusal, texts, upload


def test_a_list_is_stored_shown_used_and_removed(api, folder):
    karla = {"text": "Karla Duarte", "sounds_like": ["carla do art"], "weight": 2.0, "id": "c-1"}
    stored = put(api, "acme", ["Nguyen | win", karla, {"text": "Exane", "id": 7}])
    shown = api.get("/vocabularies/acme")
    assert (stored.json(), stored.headers["etag"]) == (shown.json(), shown.headers["etag"])
    assert shown.json()["terms"] == [
        {"text": "Nguyen", "sounds_like": ["win"], "weight": 1, "id": None},
        karla,
        {"text": "Exane", "sounds_like": [], "weight": 1, "id": "7"},
    ]
    assert shown.json()["warnings"] == shown.json()["notes"] == []
    assert [each["name"] for each in api.get("/vocabularies").json()["data"]] == ["acme"]
    assert given(api, "acme") == ["Nguyen", "Karla Duarte", "Exane"]
    assert api.put("/vocabularies/acme", json=shown.json()).json() == shown.json()

    assert api.delete("/vocabularies/acme").json()["deleted"] is True
    answers = api.get("/vocabularies/acme"), api.delete("/vocabularies/acme"), upload(api, "acme")
    assert {*map(refusal, answers)} == {(404, "vocabulary_not_found")}
    assert list(folder.iterdir()) == []


def test_an_empty_list_is_a_list(api):
    assert put(api, "acme", []).json()["terms"] == given(api, "acme") == []


def test_the_file_gives_vocab_the_terms_that_the_server_uses(api, folder):
    signs = [*"aB é東Ж'\",;:|#=-\\/[]{}\t\n\x00\ud800\u2028😀3", "->", "n/a", "```", "term"]
    for seed in range(20):
        chance = random.Random(seed)
        words = ["".join(chance.choices(signs, k=chance.randint(1, 5))) for _ in range(30)]
        objects = [
            {"text": words[n], "sounds_like": [words[n + 10]], "weight": n / 3, "id": f"#{n}, é"}
            for n in range(10)
            if words[n].strip()  # An entry with no text is refused.
        ]
        answer = api.put("/vocabularies/a", content=json.dumps({"terms": objects + words[20:]}))
        shown = [Term(**each) for each in answer.json()["terms"]]
        assert shown == list(Vocabulary.read(folder / "a.json").entries())
        assert len(shown) > 3


def test_text_that_means_something_in_other_lists_is_kept(api):
    kept = ["Lee, Ann", "# 1", "Exane:2", "a -> b", "=SUM(1)", "term", '"Weird Al" Y', "Иван", "NO"]
    answer = put(api, "acme", [{"text": text, "id": "007"} for text in kept]).json()
    assert [(term["text"], term["id"]) for term in answer["terms"]] == [(t, "007") for t in kept]


def test_two_contacts_of_one_name_both_come_back(api):
    answer = put(api, "acme", [{"text": "Ann Lee", "id": key} for key in "ab"]).json()
    assert [term["id"] for term in answer["terms"]] == ["a", "b"]


def test_what_the_reader_doubts_or_skips_reaches_the_caller(api):
    answer = put(api, "acme", ["Ann Lee | Bob Ray", "?!"]).json()
    assert "sounds nothing like" in answer["warnings"][0]
    assert [each["term"] for each in answer["skipped_terms"]] == ["?!"]
    assert upload(api, "acme").json()["warnings"] == answer["warnings"]


def test_an_objects_fields_hold_no_list_syntax(api):
    terms = [
        {"text": text, "sounds_like": ["acme, emea", "n/a"][:n], "weight": 1, "id": " 7"}
        for n, text in enumerate(['"Exane"', "Sify | UK", "Acme | emea"])
    ]
    assert put(api, "acme", terms).json()["terms"] == terms


@pytest.mark.parametrize(
    "body",
    [
        "",
        "Exane",
        '["Exane"]',
        '{"terms": "Exane"}',
        '{"terms": [], "keywords": ["Exane"]}',
        '{"terms": [null]}',
        '{"terms": [["Exane"]]}',
        '{"terms": [{"id": "c-1"}]}',
        '{"terms": [{"text": " ", "id": "c-1"}]}',
        '{"terms": [{"text": 5}]}',
        '{"terms": [{"text": "Exane", "soundslike": ["x"]}]}',
        '{"terms": [{"text": "Exane", "weight": -1}]}',
        '{"terms": [{"text": "Exane", "weight": NaN}]}',
        pytest.param(f'{{"terms": [{{"text": "Exane", "weight": {10**400}}}]}}', id="huge"),
        '{"terms": [{"text": "Exane", "id": {}}]}',
        pytest.param("[" * 100_000, id="deep"),
    ],
)
def test_a_bad_body_leaves_the_list_as_it_was(api, body):
    put(api, "acme", ["Sify"])
    assert api.put("/vocabularies/acme", content=body).status_code == 400
    assert texts(api, "acme") == ["Sify"]


def test_a_write_is_checked_against_its_preconditions(api):
    stale, new, old = (412, "precondition_failed"), {"If-None-Match": "*"}, {"If-Match": "*"}
    assert refusal(put(api, "acme", ["A"], old)) == stale
    first = put(api, "acme", ["A"], new).headers["etag"]
    assert refusal(put(api, "acme", ["B"], new)) == stale
    second = put(api, "acme", ["B"], {"If-Match": f'"other", W/{first}'}).headers["etag"]
    for tag in (first, ""):
        assert refusal(put(api, "acme", ["C"], {"If-Match": tag})) == stale
        assert refusal(api.delete("/vocabularies/acme", headers={"If-Match": tag})) == stale
    polls = (api.get("/vocabularies/acme", headers={"If-None-Match": t}) for t in (first, second))
    assert [each.status_code for each in polls] == [200, 304]
    assert texts(api, "acme") == ["B"]
    third = put(api, "acme", ["C"], old).headers["etag"]
    assert api.delete("/vocabularies/acme", headers={"If-Match": third}).status_code == 200


def begin_put(api, length):
    """Sends a PUT's headers, and no body."""
    connection = socket.create_connection((api.base_url.host, api.base_url.port), 60)
    head = f"PUT /v1/vocabularies/a HTTP/1.1\r\nHost: localhost\r\nContent-Length: {length}\r\n\r\n"
    connection.sendall(head.encode())
    return connection


def test_too_much_is_refused_before_it_is_read(api, folder):
    assert refusal(put(api, "a", ["x"] * 50_001)) == (413, "too_large")
    with begin_put(api, 10**7 + 1) as connection:
        assert connection.recv(100).startswith(b"HTTP/1.1 413")
    assert list(folder.iterdir()) == []


def test_writes_at_once_are_limited(start, monkeypatch):
    monkeypatch.setattr(routes, "MAX_WRITES", 2)
    api = start()
    with ExitStack() as stack:
        for _ in range(2):
            stack.enter_context(begin_put(api, 100))
        until(lambda: put(api, "b", []).status_code == 429)
    until(lambda: put(api, "b", []).status_code == 200)


def every_route(api, **headers):
    return [
        api.get("/vocabularies", headers=headers),
        put(api, "acme", ["Exane"], headers),
        api.get("/vocabularies/acme", headers=headers),
        api.delete("/vocabularies/acme", headers=headers),
    ]


def test_without_a_folder_every_route_names_the_flag(start):
    api = start(lists=None)
    for answer in (*every_route(api), upload(api, "acme")):
        assert refusal(answer) == (404, "no_stored_lists")
        assert "--lists DIR" in answer.text


def test_the_key_and_the_guard_cover_every_route(start):
    keyed, local = start(key="sesame"), start(origins=["https://crm.example"])
    for api, headers, status in (
        (keyed, {}, 401),
        (keyed, {"Authorization": "Bearer sesame"}, 200),
        (local, {"Origin": "https://other.example"}, 403),
        (local, {"Host": "other.example"}, 403),
        (local, {"Origin": "https://crm.example"}, 200),
    ):
        assert {each.status_code for each in every_route(api, **headers)} == {status}
    page = {"Origin": "https://crm.example"}
    assert "ETag" in put(local, "acme", [], page).headers["access-control-expose-headers"]
    for method in ("PUT", "DELETE"):
        asking = page | {"Access-Control-Request-Method": method}
        assert local.options("/vocabularies/acme", headers=asking).status_code == 200
