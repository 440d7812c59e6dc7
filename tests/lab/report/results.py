"""Small results to report on."""

import json


def row(text, hypothesis, system="ours", context="global", id="1", **more):
    terms = {"dictionary": ["Dan", "Exane"], "keywords": ["Dan", "Exane", "Sify", "Citi"]}
    run = {"system": system, "context": context}
    return {"id": id, "text": text, "hypothesis": hypothesis, **terms, **run, **more}


def write_rows(path, rows):
    path.write_text("".join(json.dumps(each) + "\n" for each in rows))
    return path


def write_folder(path, rows, systems=None, **data):
    path.mkdir(exist_ok=True)
    write_rows(path / "results.jsonl", rows)
    record = {"format": 1, "data": {"name": "calls", **data}, "systems": systems or {}}
    (path / "bench.json").write_text(json.dumps(record))
    return path


def run(system, context, hits, clips=12):
    """A call a clip, of which the first `hits` get their one term right."""
    return [
        row("we thank Dan", f"we thank {'Dan' if n < hits else 'Don'}", system, context, f"c{n}")
        for n in range(clips)
    ]
