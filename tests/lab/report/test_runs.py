import pytest

from earmark.errors import InputError, UsageError
from earmark.lab.report.runs import build_report
from tests.lab.report.results import row, run, write_folder, write_rows


@pytest.fixture
def report_of(tmp_path):
    return lambda rows, **data: build_report([write_folder(tmp_path, rows, **data)], "paper")


def test_only_global_is_scored_on_the_calls_list(report_of):
    contexts = ["Global ", None, "local", "none"]
    report = report_of([row("hi Dan", "Sify Dan", context=context) for context in contexts])
    assert [(each.context, each.score.fp) for each in report.runs] == [
        *[("none", 0), ("local", 0), ("global", 1), ("unstated", 0)]
    ]


def test_intervals_count_calls_and_not_clips(report_of):
    rows = run("ours", "global", hits=20, clips=40)
    two_calls = [each | {"file_id": f"{n // 20}_chunk{n}"} for n, each in enumerate(rows)]
    assert report_of(rows).runs[0].rates["recall"].interval == pytest.approx((0.35, 0.65), abs=0.03)
    assert report_of(two_calls).runs[0].rates["recall"].interval == pytest.approx((0, 1), abs=0.01)
    assert "only 2 calls" in " ".join(report_of(two_calls).cautions())


def test_runs_are_paired_on_the_clips_they_share(report_of):
    rows = run("theirs", "global", 1, clips=4) + run("ours", "global", 9) + run("ours", "none", 3)
    report = report_of(rows)
    [pair], [gain] = report.between_systems(), report.with_and_without_list()
    assert (pair.first.system, pair.clips, pair.rates["recall"].value) == ("ours", 4, 0.75)
    assert (gain.second.context, gain.clips, gain.rates["recall"].value) == ("none", 12, 0.5)
    assert "different clips" in " ".join(report.cautions())


def test_any_system_can_be_the_baseline(report_of):
    hits = {("a", "none"): 3, ("a", "local"): 6, ("a,strength=2", "local"): 9, ("b", "global"): 1}
    report = report_of([each for key, n in hits.items() for each in run(*key, n)])
    [pair] = report.against("a,strength=2")
    assert (pair.first.system, pair.first.context, pair.second.context) == ("a", "local", "local")
    values = [pair.rates[rate].value for rate in ("f", "wer", "b_wer", "u_wer")]
    assert values == pytest.approx([12 / 18 - 18 / 21, 3 / 36, 3 / 12, 0])
    gains = [pair.rates["recall"].value for pair in report.against("a", "none")]
    assert gains == pytest.approx([3 / 12, 6 / 12, -2 / 12])
    for absent in ("c", None), ("b", "none"):
        with pytest.raises(UsageError, match=", not '"):
            report.against(*absent)


@pytest.mark.parametrize("their_calls", [None, 5, 40])
def test_swapping_two_systems_mirrors_their_difference(report_of, their_calls):
    def compared(our_hits, their_hits):
        ours, theirs = run("a", "local", our_hits, 40), run("b", "local", their_hits, 40)
        rows = [each | {"file_id": f"x{n // 8}"} for n, each in enumerate(ours)]
        rows += [
            r | {"file_id": their_calls and f"y{n % their_calls}"} for n, r in enumerate(theirs)
        ]
        report = report_of(rows)
        return report.against("a")[0].rates, report.against("b")[0].rates

    (forward, backward), (_, other_winner) = compared(30, 20), compared(20, 30)
    assert forward == other_winner
    assert forward["f"].calls == 5
    for rate, each in forward.items():
        low, high = backward[rate].interval
        assert (each.value, each.interval) == (-backward[rate].value, (-high, -low))


@pytest.mark.parametrize("absent", [["keywords"], ["keywords", "id"]])
def test_another_tools_rows_are_scored_on_our_list(tmp_path, absent):
    ours = row("hi Dan so", "hi Dan Sify", file_id="call")
    theirs = {k: v for k, v in ours.items() if k not in ("system", "file_id", *absent)}
    files = [write_rows(tmp_path / "a.jsonl", [theirs]), write_folder(tmp_path / "b", [ours])]
    report = build_report(files, "paper")
    assert [(each.score.fp, each.widened) for each in report.runs] == [(1, 0), (1, 0)]
    assert report.between_systems()[0].rates["f"].value == 0
    assert not report.assumes_calls


@pytest.mark.parametrize(
    ("context", "field"),
    [("global", "keywords"), ("local", "dictionary"), ("lookalike", "lookalikes")],
)
def test_runs_that_state_different_lists_are_scored_on_both_and_say_so(report_of, context, field):
    lists = {"ours": ["Dan", "Nico"], "theirs": ["Dan"]}
    report = report_of([row("hi Dan", "Nico Dan", s, context, **{field: lists[s]}) for s in lists])
    assert [each.score.fp for each in report.runs] == [1, 1]
    assert [each for each in report.cautions() if "fewer terms" in each] == [
        f"theirs, {context} lists fewer terms than another run on 1 of 1 clips, "
        "and is scored on the terms of both."
    ]


def test_clips_that_share_only_a_reference_keep_their_own_lists(report_of):
    rows = [row("hi", "Sify", id="a"), row("hi", "Sify", id="b", keywords=[])]
    rows.append(row("hi", "Sify", "theirs", id=None, keywords=None))
    assert [each.score.fp for each in report_of(rows).runs] == [1, 0]


def test_a_list_that_changes_nothing_makes_no_difference(report_of):
    report = report_of([row("hi Dan", "Sify Dan", context=each) for each in ("none", "global")])
    assert [each.score.fp for each in report.runs] == [0, 1]
    assert {each.value for each in report.with_and_without_list()[0].rates.values()} == {0}


def test_clips_that_share_only_an_id_are_not_paired(report_of):
    assert report_of([row("a", "a", "ours"), row("b", "b", "theirs")]).between_systems() == []


def test_a_whole_run_needs_no_caution(report_of):
    assert list(report_of(run("ours", "global", 9), clips=12).cautions()) == []


def test_failed_missing_and_cut_results_are_pointed_out(report_of):
    rows = run("ours", "global", 9)
    rows[0]["error"], rows[1]["skipped_terms"] = "timed out", [{"term": "Citi"}]
    assert list(report_of(rows, clips=20).cautions()) == [
        "ours, global is incomplete: 1 of 12 clips failed and count as empty.",
        "ours, global left out part of the list on 1 of 12 clips.",
        "Only 12 of the dataset's 20 clips were run.",
    ]


def test_a_variant_of_a_papers_system_is_set_against_that_system(tmp_path):
    name, settings = "ctc-ws,bonus=4,strength=2", {"bonus": 4.0, "strength": 2.0}
    systems = {name: {"identity": {"model": "m", "settings": settings}}}
    folder = write_folder(tmp_path, run(name, "local", 3), systems)
    found = build_report([folder], "paper").differences[name]
    assert "Uses bonus 4.0, where OpenBench's spotter has 3.0." in found
    assert "Uses a strength of 2.0, which multiplies the bonus." in found


def test_one_system_in_two_folders_stays_two_runs(tmp_path):
    folders = [write_folder(tmp_path / name, run("ours", "none", 1)) for name in ("old", "new")]
    report = build_report([*folders, folders[0]], "paper")
    assert report.systems == ["ours (old)", "ours (new)"]


def test_files_of_one_name_or_one_stem_stay_apart(tmp_path):
    paths = [tmp_path / name for name in ("a.jsonl", "a.json")]
    report = build_report([write_rows(path, run(None, None, 1)) for path in paths], "paper")
    assert report.systems == ["a (a.jsonl)", "a (a.json)"]


@pytest.mark.parametrize(
    ("rows", "data", "message"),
    [
        ([], {}, "no results yet"),
        (
            [row("a", "a", context="file")],
            {},
            "must be none, local, global, lookalike, distractors:N or missing:P, not 'file'",
        ),
        ([row("a", "a")], {"clips": "many"}, "bench.json: data.clips"),
    ],
)
def test_unusable_results_are_refused(report_of, rows, data, message):
    with pytest.raises(InputError, match=message):
        report_of(rows, **data)


def test_rows_that_do_not_name_their_distractors_are_pointed_out(report_of):
    rows = run("ours", "distractors:2", 9)
    rows[0]["distractors"] = ["Don", "Citi"]
    [caution] = report_of(rows).cautions()
    assert "too few distractors on 11 of 12 clips" in caution


def test_a_field_named_distractors_is_scored_only_under_that_context(report_of):
    contexts = "local", "distractors:1"
    rows = [row("hi Dan", "hi Dan Acme", context=each, distractors=["Acme"]) for each in contexts]
    assert [each.score.fp for each in report_of(rows).runs] == [0, 1]
