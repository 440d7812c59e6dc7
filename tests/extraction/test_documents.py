import sys
import zipfile
import zlib
from concurrent.futures import ThreadPoolExecutor

import docx
import pptx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from earmark.errors import EarmarkError, InputError
from earmark.extraction import documents, office, terms_in_document, terms_in_text
from earmark.extraction.documents import document_text, read_document
from tests.extraction.samples import pdf, saved, zipped

BODY = "word/document.xml"
XML = '<w:p xmlns:w="w"><w:t>We met Zentiva.</w:t></w:p>'


def test_word_text_is_read_from_split_runs_tables_and_headers():
    document = docx.Document()
    paragraph = document.add_paragraph("We met Zen")
    paragraph.add_run("tiva").bold = True
    paragraph.add_run("\tQuenouille")
    document.add_table(1, 2).rows[0].cells[1].text = "Nestlé"
    document.sections[0].header.paragraphs[0].text = "Exane"
    assert terms_in_document(saved(document), "a.DOCX") == [
        "Zentiva",
        "Quenouille",
        "Nestlé",
        "Exane",
    ]


def test_slides_are_read_in_order_with_their_groups_charts_and_notes():
    deck = pptx.Presentation()
    for number in range(1, 12):
        slide = deck.slides.add_slide(deck.slide_layouts[5])
        slide.shapes.title.text = f"Title{number}"
    slide.shapes.add_group_shape().shapes.add_textbox(0, 0, 9, 9).text = "Grouped"
    chart = CategoryChartData()
    chart.categories = ["Category"]
    chart.add_series("Series", [7])
    slide.shapes.add_chart(XL_CHART_TYPE.PIE, 0, 0, 9, 9, chart)
    slide.notes_slide.notes_text_frame.text = "Noted"
    expected = [
        *(f"Title{number}" for number in range(1, 12)),
        "Grouped",
        "Series",
        "Category",
        "7",
        "Noted",
    ]
    assert document_text(saved(deck), "a.pptx").split() == expected


def test_pdfs_are_read_from_several_threads():
    names = ["Zentiva", "Nestlé", "Exane"]
    files = [pdf("Results", f"We met {name}.") for name in names]
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(terms_in_document, files, ["a.pdf"] * 3)) == [[n] for n in names]


def test_a_scan_says_so(caplog):
    picture = zlib.compress(b"600 0 0 700 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI")
    with pytest.raises(InputError, match=r"a\.pdf: has no text; if it is a scan"):
        document_text(pdf(picture), "a.pdf")
    assert terms_in_document(pdf("We met Zentiva.", picture), "a.pdf") == ["Zentiva"]
    assert "no text on 1 of 2 pages" in caplog.text


def test_speakers_count_as_names():
    cue = b"0:01 --> 0:02\n<v Priya Raghunathan>We grew at Bright\nHarvest."
    assert terms_in_document(cue, "a.vtt") == ["Priya Raghunathan", "Bright Harvest"]


def test_the_lines_of_a_plain_text_are_not_run_together():
    notes = b"Exane\r\nBRI Danareksa\r\n[Operator Instructions]\r\n"
    assert terms_in_document(notes, "a.txt") == ["Exane", "BRI Danareksa"]


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.pdf", b"<html>", "not a PDF"),
        ("a.pdf", pdf(*["Hi"] * 2001), "over 2,000 pages"),
        ("a.docx", b"\xd0\xcf\x11\xe0", "password"),
        ("a.docx", zipped("other.xml", XML), "not a Word"),
        ("a.docx", zipped(BODY, XML[:-3]), "damaged"),
        ("a.docx", zipped(BODY, f'<!DOCTYPE p [<!ENTITY a "b">]>{XML}'), "damaged"),
        ("a.docx", zipped(BODY, XML, zipfile.ZIP_BZIP2), "damaged"),
        ("a.docx", saved(docx.Document()), "has no text"),
        ("a.doc", b"Hello", r"save it as \.pdf"),
        ("a.txt", b"", "has no text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_document_is_named_with_its_cause(name, data, cause):
    with pytest.raises(InputError, match=f"{name}: .*{cause}"):
        document_text(data, name)


def test_an_archive_is_not_unpacked_past_the_limit_whatever_size_it_declares(monkeypatch):
    monkeypatch.setattr(office, "MAX_UNPACKED_BYTES", 10**6)
    honest = zipped(BODY, XML + " " * 10**6)
    with pytest.raises(InputError, match="unpacks to over 1 MB"):
        document_text(honest, "a.docx")
    size = (len(XML) + 10**6).to_bytes(4, "little")
    with pytest.raises(InputError, match="damaged"):
        document_text(honest.replace(size, (100).to_bytes(4, "little")), "a.docx")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the memory limit")
def test_a_pdf_that_unpacks_past_the_memory_limit_is_refused(monkeypatch):
    data = pdf(zlib.compress(b" " * 60_000_000 + b"BT /F 10 Tf 40 750 Td (Hi) Tj ET", 1))
    assert document_text(data, "a.pdf") == "Hi"
    monkeypatch.setattr("earmark.extraction.pdf.MAX_MEMORY_BYTES", 50_000_000)
    with pytest.raises(InputError, match="needs over 50 MB"):
        document_text(data, "a.pdf")


def test_a_slow_pdf_is_given_up(monkeypatch):
    monkeypatch.setattr("earmark.extraction.pdf.MAX_SECONDS", 0)
    # A quick machine reads this file before the first check would be due.
    monkeypatch.setattr("earmark.extraction.pdf._SECONDS_BETWEEN_CHECKS", 0)
    with pytest.raises(InputError, match="takes over 0 s"):
        document_text(pdf("Hi"), "a.pdf")


def test_sizes_past_the_limits_are_refused(monkeypatch, tmp_path):
    monkeypatch.setattr(documents, "MAX_CHARACTERS", 10)
    monkeypatch.setattr(documents, "MAX_DOCUMENT_BYTES", 10**6)
    with pytest.raises(InputError, match="over 10 characters"):
        terms_in_text("We met Zentiva.")
    with pytest.raises(InputError, match="over 10 characters"):
        document_text(pdf("We met", "Zentiva.", "Twice."), "a.pdf")
    (tmp_path / "a.pdf").write_bytes(bytes(2 * 10**6))
    with pytest.raises(InputError, match="is over 1 MB"):
        read_document(tmp_path / "a.pdf")


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "pypdfium2", None)
    with pytest.raises(EarmarkError, match=r"\[documents\]"):
        document_text(pdf("Hi"), "a.pdf")


@given(st.integers(0, len(zipped(BODY, XML)) - 1), st.integers(0, 255))
def test_a_damaged_archive_is_read_right_or_refused(place, byte):
    data = bytearray(zipped(BODY, XML))
    data[place] = byte
    try:
        text = document_text(bytes(data), "a.docx")
    except InputError:
        return
    assert text == "We met Zentiva.\n"


@pytest.mark.parametrize(
    "page",
    [
        "<p title='a > b'>Exane &amp; Sify<script>if (a<b) x = '</p>Var'</script>",
        "<!doctype html><!-- <p>Old --><svg/><P>Exane &amp; <b>Sify</b><svg>Logo</svg>",
        '<img src=a.png ALT="Exane &amp; Sify"><a href="never closed>More',
        "Exane & Sify" + "<a " * 100_000,
    ],
    ids=range(4),
)
def test_html_is_read_as_a_browser_shows_it(page):
    assert document_text(page.encode(), "a.html") == "Exane & Sify"
