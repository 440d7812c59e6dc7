import json
from xml.etree import ElementTree

import pytest

from earmark.errors import InputError, UsageError
from earmark.lab.report import evidence, report_folder, write_report
from tests.lab.report.results import row, run, write_folder, write_rows


def page_of(folder):
    return (folder / "report.html").read_text(encoding="utf-8")


def test_a_folder_gets_a_summary_that_records_how_it_was_scored(tmp_path):
    report_folder(write_folder(tmp_path, [row("hi Dan", "hi Citi")], revision="abc"), "openbench")
    summary = json.loads((tmp_path / "summary.json").read_text())
    assert (summary["format"], summary["rules"], summary["data"]["revision"]) == (
        1,
        "openbench",
        "abc",
    )
    assert summary["normalizer"].startswith("whisper-normalizer 0.")
    assert summary["runs"] == [
        {"system": "ours", "context": "global", "clips": 1, "failed": 0}
        | {"wer": 0.5, "errors": 1, "words": 2, "b_wer": 1.0, "u_wer": 0.0}
        | {"tp": 0, "fp": 0, "fn": 1, "precision": None, "recall": 0.0, "f": 0.0}
        | {"harm": None, "damage": None}
        | {
            "intervals": dict.fromkeys(
                ["wer", "precision", "recall", "f", "b_wer", "u_wer", "harm"]
            )
        }
    ]


def test_the_summary_has_intervals_damage_and_the_papers_statistics(tmp_path):
    rows = run("ours", "none", 12) + run("ours", "local", 6)
    report_folder(write_folder(tmp_path, rows), "paper")
    summary = json.loads((tmp_path / "summary.json").read_text())
    listed = summary["runs"][1]
    # Wilson's and Poisson's score intervals for 6 of 12 and 6 in 36, at their effective sizes.
    assert listed["intervals"]["recall"] == pytest.approx([0.224, 0.776], abs=0.001)
    assert listed["harm"] == pytest.approx(1000 * 6 / 36)
    assert listed["intervals"]["harm"] == pytest.approx([76.4, 363.7], abs=0.1)
    assert (listed["damage"]["broken"], listed["damage"]["broken_outside"]) == (6, 0)
    counts = {"clips": 12, "keyword_instances": 12, "unique_keywords": 1, "calls": 12}
    assert summary["statistics"] == counts | {"source_hours": None}


@pytest.mark.parametrize(("clips", "hours"), [(3, "2.00"), (4, "unknown")])
def test_a_built_set_gives_its_hours_if_all_of_it_was_run(tmp_path, clips, hours):
    built = {"aligner": "ctc", "extractor": "llm", "llm_model": "gpt-5", "source_seconds": 7200}
    write_folder(tmp_path, run("ours", "none", 1, clips=3), clips=clips, built=built)
    table = report_folder(tmp_path, "paper")
    assert f"calls 3 3 1 3 {hours} calls was built with" in " ".join(table.split())
    assert "extractor llm (gpt-5)" in page_of(tmp_path)


@pytest.mark.parametrize("ending", ["html", "csv", "md", "TEX"])
def test_every_format_lists_how_a_system_stored_by_the_release_differs(tmp_path, ending):
    identity = {"model": "nvidia/parakeet-ctc-0.6b@ad09", "settings": {"bonus": 4.0}}
    systems = {"ctc-ws": {"identity": identity, "note": "Runs another model.", "earmark": "0.1.0"}}
    folder = write_folder(tmp_path / "bench", run("ctc-ws", "local", 3), systems)
    rows = write_rows(tmp_path / "rows.jsonl", run("whisper", "local", 3))
    out = tmp_path / f"report.{ending}"
    for _ in "first", "over its own":
        table = write_report([folder, rows], "paper", out)
    for shown in table, out.read_text("utf-8"):
        assert "Runs nvidia/parakeet-ctc-0.6b, where the paper ran" in shown
        assert "Uses bonus 4.0" in shown
        assert "Penalises a detection that ends inside a word." in shown
        assert "settings are not recorded" in shown
    assert ("<html" in out.read_text("utf-8")) == (ending == "html")


@pytest.mark.parametrize("name", ["README.md", "terms.csv", "paper.tex", "logo.svg"])
def test_only_a_report_is_overwritten(tmp_path, name):
    folder = write_folder(tmp_path, run("ours", "none", 3))
    (tmp_path / name).write_text("Mine")
    with pytest.raises(UsageError, match="would overwrite"):
        write_report([folder], "paper", tmp_path / name)
    with pytest.raises(UsageError, match="--figures names a folder"):
        write_report([folder], "paper", None, tmp_path / name)
    assert (tmp_path / name).read_text() == "Mine"


@pytest.mark.parametrize("published", [False, True])
@pytest.mark.parametrize("rules", ["paper", "openbench"])
def test_published_figures_need_their_data_and_their_rules(tmp_path, published, rules):
    table = report_folder(
        write_folder(tmp_path, run("ours", "none", 3), published=published), rules
    )
    for shown in table, page_of(tmp_path):
        assert ("ElevenLabs" in shown) == (published and rules == "openbench")
        assert ("not measured here" in shown) == ("ElevenLabs" in shown)


def test_other_data_in_the_report_hides_the_published_figures(tmp_path):
    folder = write_folder(tmp_path / "bench", run("ours", "none", 3), published=True)
    for rows, shown in (run("theirs", "none", 5), True), ([row("other", "words")], False):
        table = write_report(
            [folder, write_rows(tmp_path / "r.jsonl", rows)], "openbench", tmp_path
        )
        assert ("ElevenLabs" in table) == shown


def test_notes_reach_the_table_and_the_page_as_text(tmp_path):
    systems = {"ours": {"identity": {}, "note": "Another checkpoint.\x1b[2J"}}
    table = report_folder(write_folder(tmp_path, [row("", "")], systems), "paper")
    assert r"ours: Another checkpoint.\x1b[2J" in table
    assert "Another checkpoint." in page_of(tmp_path)


def test_a_page_written_elsewhere_leaves_the_folder_alone(tmp_path):
    folder = write_folder(tmp_path / "bench", run("ours", "none", 3))
    write_report([folder], "paper", tmp_path / "new" / "report.html")
    assert "Keyword F" in page_of(tmp_path / "new")
    assert sorted(path.name for path in folder.iterdir()) == ["bench.json", "results.jsonl"]


def test_the_page_never_overwrites_results(tmp_path):
    rows = write_rows(tmp_path / "rows.jsonl", [row("a", "a")])
    with pytest.raises(UsageError, match="--out must end in"):
        write_report([rows], "paper", rows)
    with pytest.raises(UsageError, match="is a file, not a folder"):
        write_report([rows], "paper", f"{rows}/")


@pytest.mark.parametrize("name", ["report.pdf", "report"])
def test_an_unknown_ending_is_refused_with_the_known_ones(tmp_path, name):
    rows = write_rows(tmp_path / "rows.jsonl", [row("a", "a")])
    with pytest.raises(UsageError, match=rf"{name}: --out must end in \.html, \.csv, \.md, "):
        write_report([rows], "paper", tmp_path / name)
    assert list(tmp_path.iterdir()) == [rows]


@pytest.mark.parametrize(
    ("name", "axis"),
    [("figure", "Word error rate"), ("precision-against-recall", "Keyword recall")],
)
def test_an_svg_ending_gets_a_figure(tmp_path, name, axis):
    folder, out = write_folder(tmp_path, run("ours", "none", 3)), tmp_path / f"{name}.svg"
    for _ in "first", "over its own":
        write_report([folder], "paper", out)
    root = ElementTree.parse(out).getroot()
    assert root.tag.endswith("}svg")
    assert axis in root.itertext()


def test_a_figure_that_cannot_be_drawn_is_refused(tmp_path):
    folder = write_folder(tmp_path, run("ours", "none", 3))
    with pytest.raises(InputError, match="nothing to draw"):
        write_report([folder], "paper", tmp_path / "distractors.svg")


@pytest.mark.parametrize("name", ["table.tex", "report.html"])
def test_an_unknown_baseline_is_refused_before_anything_is_written(tmp_path, name):
    folder = write_folder(tmp_path, run("ours", "local", 3) + run("theirs", "local", 3))
    with pytest.raises(UsageError, match=r"ours.*theirs.*not 'thiers'"):
        write_report([folder], "paper", tmp_path / name, baseline="thiers")
    assert not (tmp_path / name).exists()
    assert "minus that of theirs" in write_report([folder], None, tmp_path / name, None, "theirs")


def test_any_other_folder_is_refused(tmp_path):
    with pytest.raises(InputError, match="not a bench folder"):
        write_report([tmp_path], "paper", None)


@pytest.mark.parametrize("name", ["../outside.ogg", "bench.json", "absent.ogg", "\0.ogg", "in.ogg"])
def test_only_audio_inside_the_folder_is_embedded(tmp_path, name):
    folder = write_folder(tmp_path / "bench", [row("hi Dan", "hi Don", audio=name)])
    for path in tmp_path / "outside.ogg", folder / "in.ogg":
        path.write_bytes(b"sound")
    report_folder(folder, "paper")
    assert ("data:audio" in page_of(folder)) == (name == "in.ogg")


def test_audio_past_the_limit_is_left_out_with_a_warning(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(evidence, "MAX_AUDIO_BYTES", 12)
    write_folder(tmp_path, [each | {"audio": "a.ogg"} for each in run("ours", "none", 0, clips=3)])
    (tmp_path / "a.ogg").write_bytes(b"sound")
    report_folder(tmp_path, "paper")
    assert page_of(tmp_path).count("data:audio") == 2
    assert "1 of 3 clips" in caplog.text


def test_the_default_page_replaces_only_an_earlier_report(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = tmp_path / "rows.jsonl"
    rows.write_text('{"text": "Hi Dan", "hypothesis": "Hi Dan", "dictionary": ["Dan"]}')
    for _ in range(2):
        write_report([rows], None, None)
    (page := tmp_path / "report.html").write_text("<h1>Our annual report</h1>")
    with pytest.raises(UsageError, match="not a report"):
        write_report([rows], None, None)
    assert page.read_text() == "<h1>Our annual report</h1>"
