import pytest

from earmark.lab.report.mistakes import MistakeKind, find_mistakes
from earmark.scoring import Row

SAID = "our next question comes from Dan with Exane so please go ahead"
TERMS = ("Dan", "Exane", "Sify", "Citi", "Nico")


def mistakes(hypothesis, text=SAID, baseline=None, had_list=True, error=None):
    row = Row("1", text, hypothesis, TERMS, error=error)
    baseline_row = None if baseline is None else Row("1", text, baseline, TERMS)
    found = find_mistakes(row, row.assess("local"), had_list=had_list, baseline=baseline_row)
    return [(mistake.kind, mistake.summary) for mistake in found]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("Dan", "Dan", []),
        ("Dan", "Don", [(MistakeKind.NEAR_MISS, "written as “don”")]),
        ("Exane", "ex ane", [(MistakeKind.NEAR_MISS, "written as “ex ane”")]),
        ("Dan", "Philip", [(MistakeKind.OTHER, "written as “philip”")]),
        ("Dan", "", [(MistakeKind.OTHER, "left out")]),
        ("so", "Sify", [(MistakeKind.DISTRACTOR, "written for “so”")]),
        ("so", "so Sify", [(MistakeKind.DISTRACTOR, "written where nothing was said")]),
        (
            "Dan",
            "Citi",
            [
                (MistakeKind.OTHER, "written as “citi”"),
                (MistakeKind.DISTRACTOR, "written for “dan”"),
            ],
        ),
    ],
)
def test_errors_on_one_term(old, new, expected):
    assert mistakes(SAID.replace(old, new)) == expected


@pytest.mark.parametrize(
    ("hypothesis", "symptom"),
    [
        ("", "no output"),
        ("our next question comes from", "most of the speech is missing"),
        (SAID + " thank you Sify" * 5, "repeats itself"),
        (
            "vår nästa fråga kommer från Dan på Exane så varsågod",
            "another language, or unrelated text",
        ),
        ("Sify, Citi, Nico. " + SAID, "recites the list"),
    ],
)
def test_a_derailed_clip_is_one_side_effect_only_if_the_list_did_it(hypothesis, symptom):
    assert mistakes(hypothesis, baseline=SAID) == [(MistakeKind.SIDE_EFFECT, symptom)]
    for blameless in (
        mistakes(hypothesis, baseline=hypothesis),
        mistakes(hypothesis, had_list=False),
    ):
        assert {kind for kind, _ in blameless} <= {MistakeKind.OTHER}


def test_a_term_written_for_silence_is_a_side_effect():
    assert mistakes("Sify.", text="") == [(MistakeKind.SIDE_EFFECT, "recites the list")]


def test_a_speaker_may_repeat_themselves():
    assert mistakes("no no no no Dan", text="no no no no no Dan") == []


def test_a_failed_clip_is_not_a_side_effect():
    assert mistakes("", error="timed out") == [(MistakeKind.FAILED, "timed out")]
