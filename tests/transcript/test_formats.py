import csv
import html
import io
import json
import re
from itertools import pairwise

import av
import pytest
from hypothesis import given
from hypothesis import strategies as st

from earmark import Transcript
from earmark.errors import UsageError
from earmark.transcript import Correction, Segment, SkippedTerm, Word, segment
from earmark.transcript.formats import render


def timed(words, **fields):
    return Transcript(" ".join(word.text for word in words), words, segment(words), **fields)


def said(text, start=0.0):
    return timed([Word(w, start + n / 2, start + (n + 1) / 2) for n, w in enumerate(text.split())])


def cues(subtitles):
    def seconds(clock):
        hours, minutes, rest = clock.replace(",", ".").split(":")
        return int(hours) * 3600 + int(minutes) * 60 + float(rest)

    found = re.findall(r"^(\S+) --> (\S+)\n(.+?)\n\n", subtitles, re.MULTILINE | re.DOTALL)
    return [(seconds(start), seconds(end), text) for start, end, text in found]


def test_each_format_of_a_short_transcript():
    transcript = said("R&D grew. Nestlé agreed.", start=3599.5)
    assert render(transcript, "txt") == "R&D grew. Nestlé agreed.\n"
    assert render(transcript, "srt") == (
        "1\n00:59:59,500 --> 01:00:00,500\nR&D grew.\n\n"
        "2\n01:00:00,500 --> 01:00:01,500\nNestlé agreed.\n\n"
    )
    assert render(transcript, "vtt").startswith(
        "WEBVTT\n\n00:59:59.500 --> 01:00:00.500\nR&amp;D grew.\n\n"
    )
    assert render(transcript, "tsv").startswith("start\tend\ttext\n3599.500\t3600.500\tR&D grew.\n")


@pytest.mark.parametrize("format", ["srt", "vtt"])
def test_a_player_reads_markup_as_text(format):
    subtitles = render(said("Say <i>a</i> --> b"), format)
    with av.open(io.BytesIO(subtitles.encode())) as container:
        packet = next(container.demux())
        (cue,) = packet.decode()
    assert cue.ass.decode().replace("\u2060", "").endswith(",Say <i>a</i> --> b")


@pytest.mark.parametrize("text", ["=SUM(A1)", "+1 here", "-5%", "@home"])
def test_a_spreadsheet_reads_tsv_as_text(text):
    assert render(said(text), "tsv").endswith(f"\t'{text}\n")


def test_a_quote_tab_or_line_break_stays_in_its_cell():
    transcript = Transcript("x", segments=[Segment('"Go\ton\nnow', 0, 1), Segment("Yes", 1, 2)])
    rows = csv.DictReader(io.StringIO(render(transcript, "tsv")), delimiter="\t")
    assert [row["text"] for row in rows] == ['"Go on now', "Yes"]


def test_paragraphs_break_at_the_long_pause():
    first, second = "One more thing here. " * 20, "Then we took questions. " * 30
    transcript = timed(said(first).words + said(second, start=43).words)
    assert render(transcript, "txt") == f"{first.strip()}\n\n{second.strip()}\n"


def test_a_system_with_no_times_still_gets_paragraphs_but_no_subtitles():
    transcript = Transcript("We met Mr. Lee today. " * 100, system="openai")
    paragraphs = render(transcript, "txt").strip().split("\n\n")
    assert " ".join(paragraphs) == transcript.text.strip()
    assert all(len(each.split()) <= 150 and each.endswith("today.") for each in paragraphs)
    assert json.loads(render(transcript, "json"))["words"] is None
    for format in ("srt", "vtt", "tsv"):
        with pytest.raises(UsageError, match="openai gives no times"):
            render(transcript, format)


def test_silence_gives_files_with_nothing_in_them():
    rendered = [render(Transcript(""), format) for format in ("txt", "srt", "vtt", "tsv")]
    assert rendered == ["", "", "WEBVTT\n\n", "start\tend\ttext\n"]


def test_json_has_the_documented_fields():
    transcript = timed(
        [Word("Nestlé.", 0.0, 1.5, 0.9)],
        corrections=[Correction("Nestlé", "nestle", 0.0, 1.5)],
        skipped_terms=[SkippedTerm("?", "has no letter")],
        system="parakeet",
        duration=2.0,
    )
    stored = json.loads(render(transcript, "json"))
    assert set(stored.pop("checksums")) == {"words", "segments"}
    assert stored == {
        "format": 1,
        "system": "parakeet",
        "duration": 2.0,
        "text": "Nestlé.",
        "words": [
            {"text": "Nestlé.", "start": 0.0, "end": 1.5, "confidence": 0.9, "speaker": None}
        ],
        "segments": [{"text": "Nestlé.", "start": 0.0, "end": 1.5, "speaker": None}],
        "mentions": None,
        "corrections": [
            {"term": "Nestlé", "replaced": "nestle", "start": 0.0, "end": 1.5, "confidence": None}
        ],
        "suggestions": None,
        "language": None,
        "style": "verbatim",
        "recording": None,
        "transcribed": None,
        "skipped_terms": [{"term": "?", "reason": "has no letter"}],
        "warnings": [],
    }


@given(
    st.lists(
        st.tuples(st.text("aB,.&<>-", min_size=1, max_size=20), st.integers(0, 3), st.floats(0, 2)),
        max_size=40,
    )
)
def test_cues_are_readable_in_order_and_lose_no_word(parts):
    words, clock = [], 0.0
    for text, pause, length in parts:
        words.append(Word(text, clock + pause, clock := clock + pause + length))
    found = cues(render(timed(words), "vtt"))
    texts = [html.unescape(text) for _, _, text in found]
    assert " ".join(texts).split() == [word.text for word in words]
    assert all(text.count("\n") < 2 and max(map(len, text.split("\n"))) <= 42 for text in texts)
    assert all(0 < end - start < 7.01 for start, end, _ in found)
    assert all(first[1] <= second[0] for first, second in pairwise(found))
