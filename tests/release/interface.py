"""Describes the installed Earmark's interface as plain data.

Each description is laid out so that an addition is a new key, which `using.lost` allows.
"""

import dataclasses
import inspect
import json
import pkgutil
import re
import socket
from contextlib import contextmanager
from unittest import mock

import earmark
from tests.release.using import attempt, run, serving

CLASSES = [
    *(f"earmark.transcript:{n}" for n in "Word Segment Correction SkippedTerm Transcript".split()),
    *(f"earmark.errors:{kind}Error" for kind in ("Earmark", "Usage", "Input", "Model")),
]
HOSTED = ["deepgram", "openai", "assemblyai", "elevenlabs"]
SYSTEMS = ["parakeet", "parakeet-dual", "ctc-ws", "tdt-ctc-ws", "whisper", *HOSTED]

_METHODS = ["transcribe", "correct", "encode", "decode", "identity", "with_settings"]
_OPERATORS = ["__add__", "__radd__", "__iter__", "__len__", "__hash__"]
_ECHO = "--system own_system:Echo"
_CALL = "recordings/calls/launch.opus"

COMMAND_LINES = [
    *(f"transcribe {_CALL} {_ECHO} --term Zyntara --format {f}" for f in ("srt", "vtt", "tsv")),
    f"transcribe {_CALL} {_ECHO} --vocab lists/terms.txt --vocab lists/terms.json"
    " --term Ines --term Varga --strength 2 --language en --set first=Said --set last=then",
    f"transcribe {_CALL} recordings/calls/demand.opus {_ECHO} --format json",
    f"transcribe {_CALL} absent.opus --system own_system:Minimal --term Zyntara",
    f"transcribe {_CALL} {_ECHO} --strength -1",
    "score bench/results.jsonl --json",
]
REQUESTS = [
    "",
    *(f"response_format={each}" for each in ("json", "text", "srt", "vtt", "verbose_json")),
    *(f"model={each}" for each in ("own_system:Echo", "gpt-transcribe", "whisper-1", "absent")),
    *(f"model=gpt-4o-{each}" for each in ("transcribe", "mini-transcribe")),
    "model=gpt-4o-mini-transcribe-2025-12-15",
    "keywords[]=Zyntara&keywords[]=Nguyen | win&strength=2&language=en",
    "keywords=Zyntara&keywords[0]=Exane&languages[]=de&temperature=0.2&stream=false",
    "response_format=verbose_json&prompt=Zyntara, Exane&language=en&chunking_strategy=auto"
    "&timestamp_granularities[]=word&timestamp_granularities[]=segment",
    "strength=much",
]


def signature(function):
    """The arguments' places, keywords and defaults, and which of them must be given."""
    made = {f.name: f.default_factory() for f in _fields(function) if callable(f.default_factory)}
    found = {"places": {}, "keywords": {}, "defaults": {}, "required": []}
    for place, (name, each) in enumerate(inspect.signature(function).parameters.items()):
        if each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD):
            continue
        if each.kind != each.KEYWORD_ONLY:
            found["places"][name] = place
        if each.kind != each.POSITIONAL_ONLY:
            found["keywords"][name] = True
        if each.default is each.empty:
            found["required"].append(name)
        else:
            found["defaults"][name] = repr(made.get(name, each.default))
    return found


def _fields(value):
    return dataclasses.fields(value) if dataclasses.is_dataclass(value) else ()


def python_name(name):
    """A function or class, given as `module:name`."""
    value = pkgutil.resolve_name(name)
    if not inspect.isclass(value):
        return signature(value)
    if issubclass(value, BaseException):
        catchers = (earmark.EarmarkError, Exception)
        return {"caught_as": {each.__name__: True for each in catchers if issubclass(value, each)}}
    members = {field.name: "attribute" for field in _fields(value)}
    members |= {each: "operator" for each in _OPERATORS if getattr(value, each, None)}
    for member, held in inspect.getmembers(value):
        if not member.startswith("_"):
            members[member] = signature(held) if callable(held) else "attribute"
    is_protocol = value is earmark.Recognizer
    return {"members": members} | ({} if is_protocol else signature(value))


def system(name):
    """What `earmark.load(name)` returns."""
    # The default Whisper is 1.6 GB, and its size changes nothing that is described here.
    model = "openai/whisper-tiny" if name == "whisper" else None
    with _hosted_on_loopback(name) as url:
        loaded = earmark.load(name, model=model, threads=None if name in HOSTED else 1)
        identity = json.loads(json.dumps(loaded.identity()).replace(url, "BASE_URL"))
    return {
        "methods": {m: signature(getattr(loaded, m)) for m in _METHODS if hasattr(loaded, m)},
        "name": loaded.name,
        "model": loaded.model,
        "device": loaded.device,
        "note": isinstance(loaded.note, str | None),
        "settings": {key: getattr(loaded.settings, key) for key in loaded.settings.model_dump()},
        "identity": identity,
    }


@contextmanager
def _hosted_on_loopback(name):
    with socket.create_server(("127.0.0.1", 0)) as unused:
        url = f"http://127.0.0.1:{unused.getsockname()[1]}"
        variables = {f"{name.upper()}_API_KEY": "key", f"{name.upper()}_BASE_URL": url}
        with mock.patch.dict("os.environ", variables if name in HOSTED else {}):
            yield url


def commands():
    return [entry.split()[0] for entry in _help_entries(run(None, "--help").stdout, "Commands")]


def command(name):
    """A command's arguments and flags, read from its help."""
    text = run(None, f"{name} --help").stdout
    found = {"places": {}, "flags": {}, "required": []}
    for place, entry in enumerate(_help_entries(text, "Arguments")):
        head = entry.split()[0]
        argument = head.strip("[]{}.")
        found["places"][argument] = {"place": place, "default": _default(entry)}
        found["places"][argument] |= {"several": True} if "..." in head else {}
        found["required"] += [argument] * _is_required(entry)
    for entry in _help_entries(text, "Options"):
        head = re.split(r"\s{2,}", entry)[0]
        flags = re.findall(r"(?<![\w-])--?[a-z][\w-]*", head)
        value = head.rpartition(flags[-1])[2]
        choices = re.findall(r"[a-z][\w-]*", value) if "|" in value else []
        about = {"takes_value": bool(value), "default": _default(entry)}
        about |= {"choices": dict.fromkeys(choices, True)} if choices else {}
        found["flags"] |= dict.fromkeys(flags, about)
        found["required"] += flags * _is_required(entry)
    return found


def _help_entries(text, heading):
    section = re.search(rf"^{heading}:\n(.*?)(?=^\S|\Z)", text, re.MULTILINE | re.DOTALL)
    return re.split(r"^  (?=\S)", section[1], flags=re.MULTILINE)[1:] if section else []


def _default(entry):
    """Without white space, since the help may wrap anywhere."""
    found = re.search(r"\[default:\(?(.*?)\)?[;\]]", "".join(entry.split()))
    return found and found[1]


def _is_required(entry):
    return bool(re.search(r"[\[;]required\]", "".join(entry.split())))


def command_line(folder, line):
    """What a script that runs `earmark LINE` can rely on. Notes are for people."""
    done = attempt(folder, line)
    is_json = done.stdout.startswith("{")
    output = list(map(json.loads, done.stdout.splitlines())) if is_json else done.stdout
    return {"status": done.returncode, "output": output}


def routes(folder):
    """The server's answers. The routes under /page serve the page alone, and may change."""
    audio = (folder / _CALL).read_bytes()

    def post(client, form="", content=audio, **options):
        fields = [(key, (None, value)) for key, value in re.findall(r"([^&=]+)=([^&]*)", form)]
        files = [("file", ("launch.opus", content)), *fields]
        return _answer(client.post("/v1/audio/transcriptions", files=files, **options))

    with serving(folder, f"serve {_ECHO} --term Kessaryn") as client:
        found = {f"POST {form}".strip(): post(client, form) for form in REQUESTS}
        found["POST what is not audio"] = post(client, content=b"text")
        for route in ("GET /", "GET /health", "HEAD /health", "GET /v1/models"):
            found[route] = _answer(client.request(*route.split()))
    with serving(folder, f"serve {_ECHO}", key="sesame") as client:
        found["POST with the key"] = post(client, headers={"Authorization": "Bearer sesame"})
        found["POST without the key"] = post(client)
        found["GET /health without the key"] = _answer(client.get("/health"))
    return found


def _answer(response):
    kind = response.headers["Content-Type"].partition(";")[0]
    found = {"status": response.status_code, "type": kind}
    found |= {key: value for key, value in response.headers.items() if key.startswith("earmark-")}
    if kind == "text/html" or not response.content:
        return found
    if kind != "application/json":
        return found | {"body": response.text}
    body = response.json()
    # A message's wording and the server's starting time are free to change; their types are not.
    if "error" in body:
        body["error"]["message"] = type(body["error"]["message"]).__name__
    if "data" in body:
        body["data"] = {m["id"]: m | {"created": type(m["created"]).__name__} for m in body["data"]}
    return found | {"body": body}
