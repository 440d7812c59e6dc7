from dataclasses import replace

import pytest

from earmark.decoding.transducer import greedy
from earmark.lab.fitting.examples import Label, Said, examples
from earmark.lab.fitting.lists import without_homophones
from earmark.lab.fitting.sets import EncodedClip
from tests.biasing.search.searching import MODEL, sound


def searched(said, script, keywords, dictionary=()):
    row = {"text": said, "dictionary": list(dictionary), "keywords": keywords}
    clip = EncodedClip("names", "clean", row, greedy(MODEL, sound(script, 2)), None)
    return list(examples(MODEL, clip, None, ["Acme"]))


def labels(example):
    words = (" ".join(case.candidate.span.words) for case in example.cases)
    return dict(zip(words, example.labels, strict=True))


@pytest.mark.parametrize(
    ("name", "said"),
    [("Olsavsky", Said.TERM), ("Olsovsky", Said.DECODED), ("Orlovsky", Said.OTHER)],
)
def test_a_case_is_labelled_by_what_was_said(name, said):
    example, *_ = searched(f"Ask {name} now", "Ask Ols[oa]vsky now", ["Olsavsky"])
    assert labels(example)["Olsovsky"] == Label(said)


def test_a_span_that_would_swallow_a_right_word_is_harm():
    example, *_ = searched("Go to Olsavsky now", "Go to Ols[oa]vsky now", ["Olsavsky"])
    assert labels(example)["to Olsovsky"] == Label(Said.DECODED, swallows=True)


def test_adding_a_word_to_right_ones_is_harm():
    example, *_ = searched("Try Zentara today", "Try Zent[ae]ra today", ["Zentara Go"])
    example = replace(
        example,
        cases=example.search.candidates(
            example.result, example.search.spans(example.result.text), [], None
        ),
    )
    assert labels(example)["Zentara"] == Label(Said.DECODED)


def test_a_list_of_lookalikes_cannot_be_told_by_its_size():
    found = searched(
        "Ask Kowalski now", "Ask Kowals[kt]i now", ["Kowalski", "Sify", "Acme"], ["Kowalski"]
    )
    cases = [case for each in found if each.swaps for case in each.cases]
    assert {case.features.list_size for case in cases} == {
        cases[0].in_list_of(3).features.list_size
    }


def test_another_spelling_of_a_name_is_no_distractor():
    row = {"text": "Thanks, Sean.", "keywords": ["Shaun", "Sean", "Shane Corp"]}
    assert without_homophones(row) == ["Sean", "Shane Corp"]
