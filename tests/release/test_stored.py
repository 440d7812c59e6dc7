"""What a user stored with a release opens whole."""

import base64
import json
import math
from unittest.mock import ANY

import pytest

import earmark
from tests.browser import browser, page  # noqa: F401
from tests.release import editor, opening
from tests.release.using import (
    EXAMPLES,
    FIRST,
    LATEST,
    lost,
    read,
    read_lines,
    run,
    serving,
)

CLIP = ("id", "file_id", "text", "dictionary", "keywords")


def stored_by(release):
    return pytest.mark.parametrize("release", [release], ids=[release.name])


@pytest.fixture
def stored(release):
    return release / "stored"


@pytest.fixture
def opened(release):
    """What the release made of what it stored."""
    return read(release / "opened.json")


@pytest.fixture
def rows(stored):
    return read_lines(stored / "bench/results.jsonl")


@pytest.fixture
def splits(stored):
    return opening.splits(stored / "dataset")


def files(folder):
    """The text of each file that is not hidden."""
    paths = (path for path in folder.rglob("*.*") if ".earmark" not in path.parts)
    return {path.relative_to(folder).as_posix(): path.read_text("utf-8") for path in paths}


def only(keys, rows):
    return [{key: row[key] for key in keys} for row in rows]


def by_result(rows):
    found = {f"{row['system']} {row['context']} {row['id']}": row for row in rows}
    assert len(found) == len(rows)
    return found


def test_each_list_gives_the_same_terms(stored, opened):
    lists = (stored / "lists").iterdir()
    assert {path.name: opening.term_list(path) for path in lists} == opened["lists"]


def test_transcript_json_is_read_whole(stored, tmp_path):
    earmark.Transcript.read(stored / "transcript.json").save(tmp_path / "again.json")
    assert lost(read(stored / "transcript.json"), read(tmp_path / "again.json")) == []


@pytest.mark.model
@stored_by(FIRST)
def test_transcript_json_is_corrected_and_keeps_all_else(folder):
    (folder / "sample.opus").write_bytes((EXAMPLES / "sample.opus").read_bytes())
    stored = (folder / "transcript.json").read_text("utf-8")
    # In the text, in a segment and as a word.
    assert stored.count("Corvia") == 3
    fixed = run(folder, "correct sample.opus transcript.json --term Quorvia").stdout
    assert lost(json.loads(stored.replace("Corvia", "Quorvia")), json.loads(fixed)) == []


@pytest.mark.model
@stored_by(FIRST)
def test_an_out_folder_keeps_its_names_and_its_edits(folder):
    out = folder / "transcripts"
    before = dict.fromkeys(files(out), "Edited.")
    for name, text in before.items():
        (out / name).write_text(text)

    notes = run(folder, opening.TRANSCRIBE_FOLDER).stderr

    terms = {"welcome": "Kessaryn", "launch": "Zyntara", "purchase": "Dravonyx"}
    terms["demand.opus"] = "Quorvia"
    after = files(out)
    assert after.items() >= before.items()
    assert after.keys() - before.keys() == {f"calls/{stem}.new.txt" for stem in terms}
    assert all(term in after[f"calls/{stem}.new.txt"] for stem, term in terms.items())
    assert notes.count("earmark learn") == len(terms)


@pytest.mark.model
@stored_by(LATEST)
def test_receipts_tell_what_may_be_replaced_from_what_was_edited_or_converted(folder):
    before = files(folder / "transcripts")

    run(folder, opening.TRANSCRIBE_CALLS.replace("Ana=", "Zoe="))

    after = files(folder / "transcripts")
    kept = {name for name, text in before.items() if after[name] == text}
    assert kept == {"launch.txt", "welcome.txt", "demand.txt"}
    assert after.keys() - before.keys() == {"launch.new.txt", "welcome.new.txt"}
    assert all("Zoe" in after[name] for name in after.keys() - kept)


@pytest.mark.browser
@stored_by(LATEST)
def test_the_editor_shows_all_that_the_browser_kept(folder, opened, page):  # noqa: F811
    with serving(folder, "serve --system own_system:Minimal") as client:
        url = str(client.base_url)
        editor.load(page, url, read(folder / "browser.json"))
        assert lost(opened["editor"], editor.shown(page, url)) == []


def test_a_bench_folder_is_scored_again(folder, stored, rows):
    bench = folder / "bench"
    for name in ("summary.json", "report.html"):
        (bench / name).unlink()
    run(folder, "report bench")

    summary = read(stored / "bench/summary.json")
    del summary["normalizer"]  # The installed version of a dependency.
    # 0.3.0's intervals were wrong, as 1.0 to 1.0 for three terms, and a caution said as much.
    # Each must still be there, as two numbers.
    for each in summary["runs"]:
        for rate, ends in each.get("intervals", {}).items():
            each["intervals"][rate] = ends and [pytest.approx(0, abs=math.inf)] * 2
    if "cautions" in summary:
        summary["cautions"][-1] = ANY
    assert lost(summary, read(bench / "summary.json")) == []
    report = (bench / "report.html").read_text("utf-8")
    shown = [read(bench / "bench.json")["systems"]["parakeet"]["identity"]["model"]]
    shown += [row["error"] for row in rows if row["error"]]
    shown += [base64.b64encode((bench / row["audio"]).read_bytes()).decode() for row in rows]
    assert [text[:80] for text in shown if text not in report] == []


def test_a_bench_folder_takes_another_system_and_keeps_every_result(folder, stored, rows, splits):
    run(folder, "bench dataset --out bench --system own_system:Minimal")
    results = by_result(read_lines(folder / "bench/results.jsonl"))
    assert lost(by_result(rows), results) == []
    assert len(results) == len(rows) + 3 * len(splits["test"])
    assert lost(read(stored / "bench/bench.json"), read(folder / "bench/bench.json")) == []


@pytest.mark.model
def test_a_bench_run_is_resumed(folder, stored, rows):
    absent = rows[0]
    lines = (stored / "bench/results.jsonl").read_bytes().splitlines(keepends=True)
    (folder / "bench/results.jsonl").write_bytes(b"".join(lines[1:]))

    run(folder, "bench dataset --out bench")

    results = by_result(read_lines(folder / "bench/results.jsonl"))
    assert results.keys() == by_result(rows).keys()
    for key, row in by_result(rows).items():
        # Another version may hear differently, so a local system's rows are redone.
        may_be_redone = row is absent or row["system"] == "parakeet"
        [kept] = only(row.keys() - {"hypothesis", "seconds"} if may_be_redone else row, [row])
        assert lost(kept, results[key], key) == []


@pytest.mark.model
def test_a_settings_file_reaches_its_system(folder, stored):
    options = "--system ctc-ws --settings settings.json --limit 1 --context local"
    run(folder, f"bench dataset --out tuned {options}")
    used = read(folder / "tuned/bench.json")["systems"]["ctc-ws"]["identity"]["settings"]
    off = {"published": False, "float32": False}  # A run records these only when they are on.
    assert lost(read(stored / "settings.json")["settings"], off | used) == []


@pytest.mark.parametrize("split", ["test", "dev"])
def test_a_built_dataset_gives_every_clip_with_its_audio(folder, splits, split):
    options = f"--split {split} --system own_system:Minimal --context global"
    run(folder, f"bench dataset --out new {options}")
    results, rows = read_lines(folder / "new/results.jsonl"), splits[split]
    assert only(CLIP, results) == only(CLIP, rows)
    given = [" ".join([f"{row['duration']:.2f}", *row["keywords"]]) for row in rows]
    assert [result["hypothesis"] for result in results] == given


def test_a_review_is_taken_up_where_it_was_left(folder, stored, opened, splits):
    dataset = folder / "dataset"
    for path in dataset.glob("*.parquet"):
        path.unlink()
    with serving(folder, "review dataset") as client:
        assert lost(opened["clips"], opening.reviewed_clips(client)) == []
        # An edit that is made and undone has every file written again from what was read.
        route = f"/clips/{opened['clips']['demand_chunk0']['key']}"
        client.put(route, json={"verdict": "rejected", "text": ""}).raise_for_status()
        client.delete(route).raise_for_status()
    assert lost(read(stored / "dataset/edits.json"), read(dataset / "edits.json")) == []
    assert lost(splits, opening.splits(dataset)) == []


@pytest.mark.model
def test_review_edits_outlast_a_new_build(folder, stored, splits):
    """`edits.json` is the one file that users are told to back up."""
    (folder / "again").mkdir()
    (folder / "dataset/edits.json").rename(folder / "again/edits.json")
    run(folder, "build recordings/calls --out again")
    built = opening.splits(folder / "again")
    assert {split: only(CLIP, rows) for split, rows in built.items()} == {
        split: only(CLIP, rows) for split, rows in splits.items()
    }
    assert lost(read(stored / "dataset/edits.json"), read(folder / "again/edits.json")) == []
