"""A corrected copy, carried into its transcript."""

import zipfile
from dataclasses import replace
from pathlib import Path

import docx
import pytest

from earmark import Transcript
from earmark.correcting.carrying import carried
from earmark.correcting.copies import TranscriptCopy
from earmark.errors import InputError
from earmark.transcript import Correction
from earmark.transcript.formats import render
from earmark.transcript.style import restyled
from tests.transcript.talks import talk

FORMATS = ["txt", "docx", "srt", "vtt", "tsv", "json"]
CALL = talk(
    ("Speaker 1", 0, "Welcome to the Kessarin call. It's a fine day. Over to Brian."),
    ("Speaker 2", 8, "Thanks. Um, we sold twenty two plants. Second, costs fell a lot."),
    ("Speaker 1", 16, "That is all for today."),
    recording="call",
    duration=20.0,
    transcribed="2031-02-03",
)
AWKWARD = talk(
    ("agent", 0, "Note: Costs <b> fell & [inaudible] rose. =A1 is 10:30 (1:02) or 2016"),
    ("Lee, Ann: CFO", 9, "- Yes. Speakers: Two. “It’s” 谢谢大家。 Thank you."),
)
OVERLAPPING = talk(
    ("A", 0, "One two three four. Yes. Five six seven eight. Nine and ten."),
    ("B", 1, "Yes. I see that."),
    ("A", 9, "Good."),
)


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def after(*changes, format="txt", transcript=CALL):
    text = render(transcript, format)
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    (path := Path(f"copy.{format}")).write_text(text, "utf-8")
    return carried(transcript, "call.json", path)[0]


def turns(transcript):
    return render(transcript, "txt").strip().split("\n\n")


def times(transcript):
    return [(word.start, word.end) for word in transcript.words]


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize(
    "transcript",
    [CALL, AWKWARD, OVERLAPPING, replace(CALL, words=None), talk((None, 0, "So: It went. " * 70))],
    ids=["call", "awkward", "overlapping", "segments", "no speakers"],
)
def test_an_unedited_copy_changes_nothing(transcript, format):
    transcript.save(path := Path(f"copy.{format}"), timestamps=True, line_width=20, date="May")
    assert carried(transcript, "call.json", path) == (transcript, [f"{path}: changes no words"])


@pytest.mark.parametrize("format", FORMATS)
def test_a_readable_copy_gives_the_readable_transcript(format):
    (readable := restyled(CALL, "readable")).save(path := Path(f"copy.{format}"))
    assert carried(CALL, "call.json", path)[0] == readable != CALL


@pytest.mark.parametrize("format", ["txt", "srt", "vtt", "tsv", "json"])
def test_a_fix_and_a_new_name_keep_the_times(format):
    found = after(("Kessarin", "Kessaryn"), ("Speaker 2", "Brian"), format=format)
    assert found.text == CALL.text.replace("Kessarin", "Kessaryn")
    assert (found.speakers, times(found)) == (["Speaker 1", "Brian"], times(CALL))
    assert [each.speaker for each in found.segments].count("Brian") == 3


@pytest.mark.parametrize(
    "change",
    [
        ("Speaker 2:", "the analyst:"),
        ("Speaker 2:", "Brian Lee, CFO:"),
        ("Over to Brian.\n\nSpeaker 2:", "Over to\n\nSpeaker 2: Brian."),
        ("\n\nSpeaker 2: Thanks. ", " Thanks.\n\nSpeaker 2: "),
        ("\n\nSpeaker 1: That", " That"),
        (" Second,", "\n\nCy: Second,"),
        (" Second,", "\n\nSpeaker 2: Second,"),
    ],
)
def test_labels_may_be_changed_moved_deleted_and_added(change):
    found = after(change)
    assert render(found, "txt") == render(CALL, "txt").replace(*change)
    assert (found.text.split(), times(found)) == (CALL.text.split(), times(CALL))
    assert found == CALL.edited(render(found, "txt"))
    found.save("again.json")
    assert Transcript.read("again.json") == found


@pytest.mark.parametrize("space", ["\n", "\n\n"])
def test_a_spoken_word_before_a_colon_is_no_label(space):
    found = after((" Second, costs", f"{space}Second: Costs"))
    assert turns(found)[2] == "Speaker 2: Second: Costs fell a lot."


def test_one_new_opening_does_not_take_over_all_speakers():
    assert CALL.edited(f"Update: {CALL.text}").speakers == CALL.speakers


def test_joined_paragraphs_stay_joined():
    long = talk(("A", 0, "We sold more this year. " * 50), ("B", 200, "Good."))
    found = after(("\n\nA: ", " "), transcript=long)
    assert (len(turns(long)), len(turns(found))) == (3, 2)


def test_wrapped_lines_and_missing_labels_change_nothing():
    assert after(("a fine", "a\nfine"), ("day. ", "day.\n")) == CALL
    assert after(("Speaker 1: ", ""), ("Speaker 2: ", "")) == CALL


def test_a_label_that_went_with_its_cue_still_counts():
    found = after(("Speaker 2: Thanks.\n", ""), format="srt")
    assert turns(found)[1].startswith("Speaker 2: Um, we")


def test_what_word_does_to_typing_is_undone():
    transcript = talk(("A", 0, "It's so. We're here. That is the plan for non GAAP."))
    changes = ("That is", "That’s"), ("the plan", "the\xa0pl\xadan"), ("non G", "non\u2011G")
    found = after(*changes, transcript=transcript)
    assert found.text == "It's so. We're here. That's the plan for non-GAAP."
    assert after(("'", "’"), transcript=transcript).text.startswith("It’s so. We’re")


def test_only_the_accepted_speech_of_a_word_file_counts():
    CALL.save("call.docx")
    document = docx.Document("call.docx")
    *_, second, third = document.paragraphs
    document.add_comment(second.runs[-1], "Check this figure")
    second.insert_paragraph_before("The results", "Heading 1")
    document.sections[0].header.paragraphs[0].text = "Confidential"
    third.runs[0].text = ""
    document.save("call.docx")
    tracked = "</w:t></w:r><w:del><w:r><w:delText>i</w:delText></w:r></w:del>"
    tracked += "<w:ins><w:r><w:t>y</w:t></w:r></w:ins><w:r><w:t>"
    with zipfile.ZipFile("call.docx") as source, zipfile.ZipFile("copy.docx", "w") as target:
        for name in source.namelist():
            xml = source.read(name).decode().replace("Kessarin", f"Kessar{tracked}n")
            if name == "word/document.xml":
                head, style, tail = xml.rsplit('"TranscriptText"/>', 2)
                xml = '"TranscriptText"/>'.join([head, f"<w:rPr><w:del/></w:rPr>{style}", tail])
            target.writestr(name, xml)
    found = carried(CALL, "call.json", Path("copy.docx"))[0]
    expected = CALL.text.replace("Kessarin", "Kessaryn")
    assert found.text == TranscriptCopy.read(Path("copy.docx")).text == expected
    assert turns(found)[1].endswith("a lot. That is all for today.")


def test_a_word_file_saved_as_text_loses_its_title_block():
    CALL.save("call.docx", title="Our Call")
    lines = [each.text for each in docx.Document("call.docx").paragraphs]
    Path("copy.txt").write_text("\r\n".join(lines), "utf-16")
    assert carried(CALL, "call.json", Path("copy.txt"))[0] == CALL
    assert TranscriptCopy.read(Path("copy.txt")).text == CALL.text


def test_a_bare_word_file_with_a_break_inside_a_sentence_changes_nothing():
    document = docx.Document()
    for text in render(CALL, "txt").replace("sold ", "sold\n\nSpeaker 2: ").strip().split("\n\n"):
        document.add_paragraph(text)
    document.save("copy.docx")
    assert carried(CALL, "call.json", Path("copy.docx"))[0] == CALL


def test_changes_that_no_longer_stand_are_dropped():
    name, day = Correction("Kessarin", "cast iron", 1.5, 2), Correction("Dey", "day", 4, 4.5)
    brian, lot = Correction("Brian", "brine", 5.5, 6), Correction("Lott", "lot", 13.5, 14)
    transcript = replace(CALL, corrections=[name, brian], suggestions=[day, lot])
    changes = ("Kessarin", "cast iron"), ("day. O", "Dey. O"), ("Brian.", "Brian!")
    found = after(*changes, transcript=transcript)
    assert (found.corrections, found.suggestions) == ([brian], [lot])
    assert transcript.edited(found.text) == found


def test_a_large_cut_or_addition_is_pointed_out():
    sentences = [f"Plant {n} made {n + 100} parts." for n in range(30)]
    transcript = talk((None, 0, " ".join(sentences)))
    Path("copy.txt").write_text(" ".join([*sentences[10:], "And some more here. " * 10]))
    found, notes = carried(transcript, "call.json", Path("copy.txt"))
    assert found.words[0].start == 25
    assert (
        notes[1]
        == 'warning: copy.txt: leaves out 50 words at 0:00:00 ("Plant 0 made 100 parts. ...")'
    )
    assert "adds 40 words at 0:01:15" in notes[2]


@pytest.mark.parametrize("text", ["The patient has had a cough.", "Welcome to the zoo. " * 20])
def test_a_copy_of_another_recording_is_refused(text):
    Path("copy.txt").write_text(text)
    with pytest.raises(InputError, match=r"copy\.txt is not an edited copy of call\.json"):
        carried(CALL, "call.json", Path("copy.txt"))
