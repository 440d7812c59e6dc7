"""What a client does with stored lists."""

from tests.server.fakes import recording

CLIP = recording(1.0)


def put(api, name, terms, headers=None):
    return api.put(f"/vocabularies/{name}", json={"terms": terms}, headers=headers)


def texts(api, name):
    return [term["text"] for term in api.get(f"/vocabularies/{name}").json()["terms"]]


def upload(api, name, clip=CLIP, **fields):
    data = {"vocabulary": name, **fields}
    return api.post("/audio/transcriptions", files={"file": clip}, data=data)


def given(api, name, **fields):
    """The terms that `Echo` was given."""
    return upload(api, name, **fields).json()["text"].split("; ")[1:]


def refusal(answer):
    return answer.status_code, answer.json()["error"]["code"]
