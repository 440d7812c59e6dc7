"""Describes the installed Earmark's commands and routes as plain data.

Each description is laid out so that an addition is a new key, which `using.lost` allows.
"""

import json
import re

from tests.release.using import attempt, run, serving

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
    *(f"convert transcript.json --format {f}" for f in ("txt", "srt", "vtt", "tsv", "rttm")),
    "convert transcript.json --style readable --line-width 20 --format srt",
    "terms --list lists/learnt.csv",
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
