"""The labels that Earmark writes are not taken for speech."""

import pytest

from earmark.correcting import Draft
from earmark.extraction.terms import terms_in_document
from earmark.transcript.edits import Edit
from earmark.transcript.formats import Layout, encoded
from tests.transcript.talks import interview, talk


@pytest.mark.parametrize("format", ["txt", "srt", "vtt", "json"])
@pytest.mark.parametrize("names", [("Speaker 1", "Speaker 12"), ("Ana", "Dr. Zoë O'Neil")])
def test_a_correction_beside_a_label_leaves_it(format, names):
    transcript = interview(*names)
    written = encoded(transcript, format, Layout(16))
    draft = Draft(written, f"call.{format}")
    assert draft.text == transcript.text
    assert draft.edited([Edit(0, 5, "Hallo", "Hallo")]) == written.replace(b"Hello", b"Hallo")


@pytest.mark.parametrize("format", ["txt", "srt", "vtt", "docx"])
def test_a_name_is_a_term_and_a_numbered_label_is_not(format):
    said = "We bought Zyntara last year."
    transcript = talk(("Speaker 1", 0, said), ("Ines", 5, said), ("Speaker 1", 10, said))
    terms = terms_in_document(encoded(transcript, format), f"call.{format}")
    assert sorted(terms) == ["Ines", "Zyntara"]
