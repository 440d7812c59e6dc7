"""Paragraphs, and what a Word file has round them."""

import io
import zipfile
from dataclasses import replace
from datetime import date

import docx
import pytest

from earmark import Transcript
from earmark.errors import InputError, UsageError
from earmark.transcript.formats import Layout, encoded, render
from tests.transcript.talks import interview, talk

CALL = interview("Ana", "Bo Li", recording="q4", duration=3725.2, transcribed="2031-02-03")


def word(transcript, **layout):
    data = encoded(transcript, "docx", Layout(**layout))
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    return docx.Document(io.BytesIO(data)), parts


def test_a_word_file_has_a_title_block_styles_and_page_numbers():
    document, parts = word(CALL, timestamps=True, date="2 February 2031")
    assert [(each.style.name, each.text) for each in document.paragraphs[:7]] == [
        ("Title", "Transcript of q4"),
        ("Transcript Details", "Date:\t2 February 2031"),
        ("Transcript Details", "Transcribed:\t3 February 2031"),
        ("Transcript Details", "Length:\t1 h 2 min 5 s"),
        ("Transcript Details", "Speakers:\tAna, Bo Li"),
        ("Transcript Text", "[00:00:00] Ana: Hello there. Sales grew?"),
        ("Transcript Text", "[00:00:02] Bo Li: They did."),
    ]
    assert [run.style.name for run in document.paragraphs[5].runs[:2]] == ["Timestamp", "Speaker"]
    assert b'<w:fldSimple w:instr="PAGE">' in parts["word/footer1.xml"]


def test_the_properties_are_the_transcripts_and_not_the_templates():
    document, parts = word(replace(CALL, language="de"), title="Q4 <call> & more")
    found = document.core_properties
    assert (found.title, found.language, found.author) == ("Q4 <call> & more", "de", "")
    assert found.created.date() == found.modified.date() == date(2031, 2, 3)
    assert document.styles.element.xpath("w:docDefaults//w:lang/@w:val") == ["de"]
    assert [name for name in parts if name.startswith("docProps")] == ["docProps/core.xml"]
    assert not any(b"python-docx" in part for part in parts.values())


def test_what_is_not_known_is_left_out():
    document, parts = word(Transcript("Hello.", language="not a code"))
    assert [each.text for each in document.paragraphs] == ["Transcript", "Hello."]
    assert b"dcterms:created" not in parts["docProps/core.xml"]
    assert document.core_properties.language == ""


def test_a_stored_day_must_be_a_date(tmp_path):
    (tmp_path / "a.json").write_text('{"text": "Hi.", "transcribed": "yesterday"}')
    with pytest.raises(InputError, match="transcribed is not a date"):
        Transcript.read(tmp_path / "a.json")


def test_text_can_have_times_if_the_system_gave_any(tmp_path):
    talk((None, 3725.9, "Hello.")).save(tmp_path / "a.txt", timestamps=True)
    assert (tmp_path / "a.txt").read_text() == "[01:02:05] Hello.\n"
    with pytest.raises(UsageError, match="gives no times"):
        Transcript("Hello.").save(tmp_path / "b.docx", timestamps=True)


@pytest.mark.parametrize("style", ["verbatim", "readable"])
def test_no_paragraph_ends_inside_a_sentence(style):
    first, rest = "We met Mr. Lee and", "then we went on and on " * 40 + "until noon."
    turns = ("A", 0, first), ("A", 20, rest), ("A", 150, "That is all.")
    assert render(talk(*turns, style=style), "txt") == f"A: {first} {rest}\n\nA: That is all.\n"


def test_text_without_full_stops_is_still_divided():
    found = render(talk((None, 0, "and so on " * 150)), "txt").split("\n\n")
    assert 50 < max(len(each.split()) for each in found) <= 150


def test_lines_that_a_person_laid_out_stay():
    text = "Dear Ana,\nall is well.\n\n" + "We sold more. " * 80
    assert render(Transcript(text), "txt") == f"{text.strip()}\n"
