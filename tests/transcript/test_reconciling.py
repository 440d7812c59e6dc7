"""A person edits a saved JSON file."""

import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from earmark import Transcript
from earmark.errors import InputError
from earmark.transcript import Segment, Word
from earmark.transcript.formats import FORMATS, encoded, render, to_dict
from earmark.transcript.formats.stored import from_json
from tests.transcript.talks import talk

FIELDS = ["text", "words", "segments"]
CALL = talk(
    ("Speaker 1", 0, "Zintara bought Dravenick's labs. Sales grew."),
    ("Speaker 2", 65, "They did. Good."),
)


@pytest.fixture(params=["with checksums", "from a release without them"])
def stored(request):
    return to_dict(CALL) | ({} if request.param == "with checksums" else {"checksums": None})


def read(stored):
    return from_json(Transcript, json.dumps(stored).encode(), "a.json")


def edit(stored, field, old, new):
    if field == "text":
        stored["text"] = stored["text"].replace(old, new)
    for each in stored[field] if field != "text" else ():
        each["text"] = each["text"].replace(old, new)


def files(transcript):
    return [encoded(transcript, each) for each in FORMATS]


def test_an_unedited_file_is_read_as_it_was(stored, caplog):
    assert read(stored) == CALL
    assert not caplog.text


@pytest.mark.parametrize("field", FIELDS)
@pytest.mark.parametrize(
    ("old", "new"),
    [("Zintara", "Zyntara"), ("Good.", "Good!"), ("labs", "Labs"), ("Zintara", "Zin Tara")],
)
def test_an_edit_to_any_field_reaches_every_format(stored, field, old, new):
    edit(stored, field, old, new)
    result = read(stored)
    for format in ("txt", "srt", "vtt", "tsv", "json"):
        assert new in render(result, format)
        assert old not in render(result, format)
    # Not subtitles, which give a longer text more time.
    assert render(result, "tsv") == render(CALL, "tsv").replace(old, new)


@pytest.mark.parametrize("field", FIELDS)
def test_what_is_deleted_from_any_field_is_gone_from_all(stored, field):
    if field == "text":
        edit(stored, field, " They did.", "")
    else:
        stored[field] = [each for each in stored[field] if not 65 <= each["start"] < 66]
    assert files(read(stored)) == files(CALL.edited(CALL.text.replace(" They did.", "")))


def test_edits_to_different_places_are_all_kept(stored):
    edit(stored, "text", "Zintara", "Zyntara")
    edit(stored, "words", "Sales", "Prices")
    edit(stored, "segments", "Good", "Very good")
    assert read(stored).text == "Zyntara bought Dravenick's labs. Prices grew. They did. Very good."


def test_edits_that_contradict_each_other_are_shown(stored):
    edit(stored, "text", "did", "rose")
    edit(stored, "words", "did", "fell")
    with pytest.raises(InputError) as error:
        read(stored)
    assert str(error.value).startswith("a.json: its edits contradict each other: at 0:01:0")
    assert """grew. They', "text" has 'rose.' and "words" has 'fell.'""" in str(error.value)


def test_replacing_a_phrase_throughout_the_file_is_not_undone_by_the_words():
    source = render(CALL, "json").replace("Dravenick's labs", "Dravonyx Labs")
    result = read(json.loads(source.replace("Zintara", "Zyntara")))
    assert "Zyntara bought Dravonyx Labs." in render(result, "srt")
    assert result.text.startswith("Zyntara bought Dravonyx Labs.")


def test_a_word_that_was_replaced_everywhere_can_be_edited_again():
    stored = json.loads(render(CALL, "json").replace("Zintara", "Zyntara"))
    edit(stored, "text", "Zyntara", "Zyntara Inc.")
    assert "Zyntara Inc. bought" in render(read(stored), "tsv")


def test_without_checksums_that_case_is_ambiguous_and_says_so(caplog):
    stored = to_dict(CALL) | {"checksums": None}
    edit(stored, "words", "Sales", "Prices")
    read(stored)
    assert """"words" has 'Prices'""" in caplog.text


@pytest.mark.parametrize("field", ["text", "segments"])
def test_two_copies_are_enough(field):
    stored = to_dict(replace(CALL, words=None))
    edit(stored, field, "Sales", "Prices")
    result = read(stored)
    assert all("Prices grew." in render(result, each) for each in ("txt", "srt", "tsv"))


@pytest.mark.parametrize(
    "texts", [["up", "3", "5", "non", "gaap"], ["Up", "$3", ".5,", "non", "-GAAP."]]
)
def test_words_that_a_system_wrote_otherwise_are_no_edit(texts):
    words = [{"text": text, "start": at, "end": at + 1} for at, text in enumerate(texts)]
    text = "Up $3.5, non-GAAP."
    result = read({"text": text, "words": words, "segments": [{**words[0], "text": text}]})
    assert [(w.text, w.end) for w in result.words] == [("Up", 1), ("$3.5,", 3), ("non-GAAP.", 5)]


@pytest.mark.parametrize("field", ["words", "segments"])
def test_a_speaker_named_in_one_field_is_named_in_all(stored, field):
    for each in stored[field]:
        each["speaker"] = each["speaker"].replace("Speaker 2", "Ana")
    assert read(stored) == CALL.renamed({"Speaker 2": "Ana"})


@pytest.mark.parametrize("field", ["words", "segments"])
def test_a_sentence_is_given_to_another_speaker(field):
    stored = to_dict(CALL)
    for each in stored[field]:
        each["speaker"] = "Speaker 2" if each["start"] >= 2 else "Speaker 1"
    assert "Speaker 2: Sales grew. They did." in render(read(stored), "txt")
    assert "Sales grew.\tSpeaker 2" in render(read(stored), "tsv")


def test_a_word_given_to_another_speaker_divides_its_segment(stored):
    stored["words"][5]["speaker"] = "Speaker 2"
    assert read(stored).segments[1:3] == [
        Segment("Sales", 2, 2.5, "Speaker 1"),
        Segment("grew.", 2.5, 3, "Speaker 2"),
    ]


def test_two_names_for_one_speaker_are_shown():
    stored = to_dict(CALL)
    stored["segments"][0]["speaker"], stored["words"][0]["speaker"] = "Ana", "Bo"
    with pytest.raises(
        InputError, match=r"at 0:00:00, \"segments\" .* 'Ana' and \"words\" has 'Bo'"
    ):
        read(stored)


@pytest.mark.parametrize("field", ["words", "segments"])
def test_a_time_changed_in_one_field_changes_in_the_other(field):
    stored = to_dict(CALL)
    stored[field][-1] |= {"start": 70, "end": 72}
    result = read(stored)
    assert result.words[-1] == Word("Good.", 70, 72, 0.9, "Speaker 2")
    assert result.segments[-1] == Segment("Good.", 70, 72, "Speaker 2")


@pytest.mark.parametrize("field", ["text", "words"])
def test_a_value_that_a_program_changed_is_written_with_the_change(field):
    new = CALL.edited(CALL.text.replace("Sales", "Prices"))
    changed = replace(CALL, **{field: getattr(new, field)})
    assert all("Prices" in render(changed, each) for each in ("txt", "srt", "tsv"))
    assert read(to_dict(changed)) == new


WORDS = st.lists(st.sampled_from("We we met. met Ana Anna? the,".split()), min_size=1, max_size=12)


@given(WORDS, WORDS, st.sets(st.sampled_from(FIELDS), min_size=1))
def test_the_same_edit_in_any_of_the_fields_gives_that_text(old, new, fields):
    call = talk(("A", 0, " ".join(old)))
    wanted = to_dict(call.edited(" ".join(new)))
    result = read(to_dict(call) | {field: wanted[field] for field in fields})
    assert result.text.split() == [word.text for word in result.words] == new
    assert " ".join(each.text for each in result.segments) == result.text
