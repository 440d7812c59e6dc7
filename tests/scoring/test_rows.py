import json
import logging
import re

import pytest

from earmark.errors import InputError
from earmark.scoring import Score
from earmark.scoring.rows import read_rows, score_file, score_rows

ROWS = [
    {"id": "7_chunk0", "text": "hi Dan", "hypothesis": "hi Dan", "dictionary": ["Dan"]},
    {"id": "7_chunk_1", "text": "ask Zoë", "hypothesis": "ask Dan", "dictionary": ["Zoë"]},
    {"id": "8_chunk0", "text": "well done", "hypothesis": "well Dan", "dictionary": []},
]


@pytest.fixture
def scored(tmp_path):
    def scored(rows, terms="local"):
        path = tmp_path / "rows.jsonl"
        path.write_text("".join(json.dumps(row) + "\n" for row in rows))
        return score_file(path, terms, rules="paper", normalizer="whisper")

    return scored


def test_a_global_list_is_the_union_of_its_calls_lists(scored):
    assert scored(ROWS, "local").fp == 0
    assert scored(ROWS, "global").fp == 1
    assert scored([row | {"file_id": 4423872} for row in ROWS], "global").fp == 2


def test_a_given_global_list_stands_even_when_empty(scored):
    assert scored([row | {"keywords": []} for row in ROWS], "global").f is None


def test_the_rows_of_one_clip_are_scored_on_one_list(scored):
    ours = ROWS[2] | {"system": "ours", "keywords": ["Dan"]}
    assert scored([ours, ROWS[2] | {"system": "theirs"}], "global").fp == 2


@pytest.mark.parametrize("terms", ["local", "global"])
def test_scoring_global_rows_on_the_local_list_is_pointed_out(scored, caplog, terms):
    scored([row | {"context": "Global"} for row in ROWS], terms)
    assert ("3 of 3 rows had the call's list" in caplog.text) == (terms == "local")


def test_a_failed_row_counts_as_empty(scored, caplog):
    result = scored([ROWS[0] | {"error": "timed out", "hypothesis": None}])
    assert (result.wer, result.fn) == (1, 1)
    assert "1 of 1 rows hold an error" in caplog.text


def test_the_chunks_of_a_call_are_joined_against_its_one_reference(scored):
    row = {"text": "from BRI Danareksa", "dictionary": ["BRI Danareksa"]}
    result = scored([row | {"hypothesis": ["from BRI", "Danareksa"]}])
    assert (result.errors, result.tp) == (0, 1)


@pytest.mark.parametrize("tag", ["<unk>", "inaudible", "[Inaudible]", "<crosstalk>"])
def test_false_alarms_where_the_reference_has_a_gap_are_flagged(scored, caplog, tag):
    caplog.set_level(logging.INFO, "earmark")
    assert scored([ROWS[0] | {"text": f"hi {tag}"}, ROWS[0] | {"id": 2, "text": "hi junk"}]).fp == 2
    assert "partly inaudible: 1" in caplog.text


@pytest.mark.parametrize(
    ("rows", "warning"),
    [([ROWS[0], ROWS[0]], "repeat an id"), ([ROWS[0] | {"system": s} for s in "ab"], "2 runs")],
)
def test_rows_that_may_not_belong_together_count_with_a_warning(scored, caplog, rows, warning):
    assert scored(rows).tp == 2
    assert warning in caplog.text


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"reference": "hi", "hypothesis": "hi"}, "no 'text' field; it has: 'reference'"),
        (ROWS[0] | {"hypothesis": None}, "'hypothesis' is null"),
        (ROWS[0] | {"dictionary": "Dan, Zoë"}, "'dictionary' must be a list of strings"),
        (ROWS[0] | {"keywords": [None]}, "'keywords' must be a list of strings"),
    ],
)
def test_a_bad_row_is_named_by_line_and_field(scored, row, message):
    with pytest.raises(InputError, match=f"rows.jsonl, line 2: {message}"):
        scored([ROWS[1], row])


def test_an_empty_file_is_refused(scored):
    with pytest.raises(InputError, match="no rows"):
        scored([])


@pytest.mark.realdata
@pytest.mark.parametrize("terms", ["local", "global"])
def test_every_clip_counts_as_in_openbench(data, terms):
    ours = score_rows(read_rows(data / "scoring/earnings22.jsonl"), terms, rules="openbench")
    theirs = map(json.loads, (data / "scoring/earnings22.openbench.jsonl").read_text().splitlines())
    assert [({"tp": s.tp, "fp": s.fp, "fn": s.fn}, s.errors, s.words) for s in ours] == [
        (clip[terms], clip["errors"], clip["words"]) for clip in theirs
    ]


@pytest.mark.realdata
def test_librispeech_rates_are_the_published_ones(data):
    total = sum(
        score_rows(read_rows(data / "scoring/librispeech.jsonl"), normalizer="none"), Score()
    )
    published = (data / "scoring/librispeech.published.txt").read_text()
    rates = [float(rate) / 100 for rate in re.findall(r"error_rate=([\d.]+)", published)]
    assert [total.wer, total.u_wer, total.b_wer] == pytest.approx(rates)
