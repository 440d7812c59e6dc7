import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from earmark import Transcript
from earmark.correcting import Draft, draft
from earmark.errors import InputError
from earmark.transcript import Word, formats, segment
from earmark.transcript.edits import Edit, edited_text
from tests.correcting.mending import edits_of, mended

TEXTS = {
    "a.txt": "Zoë Zintara: We sell {}’s café.\n\n  Thanks.\n",
    "a.srt": "1\n00:00:01,000 --> 00:00:02,000\nZoë Zintara: We sell {}’s café.\n\n",
    "a.vtt": "WEBVTT\n\n00:01.000 --> 00:02.000\n<v Zoë Zintara>We sell {}’s café.\n",
    "a.json": '{{\n  "speaker": "Zoë Zintara",\n  "text": "We sell {}’s café."\n}}\n',
}


@pytest.mark.parametrize("name", TEXTS)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("encoding", "mark"),
    [
        ("utf-8", ""),
        ("utf-8", "\ufeff"),
        ("utf-16-le", "\ufeff"),
        ("utf-16-be", "\ufeff"),
        ("cp1252", ""),
    ],
)
def test_only_the_term_changes_however_the_file_was_saved(name, line_end, encoding, mark):
    template = mark + TEXTS[name].replace("\n", line_end)
    assert mended(template.format("Zintara"), name, encoding=encoding) == template.format("Zyntara")


def test_a_term_that_the_encoding_lacks_is_written_in_utf8_with_a_warning(caplog):
    found = Draft("Zoë met Wookash.".encode("cp1252"), "a.txt")
    assert found.edited(edits_of(found.text, {"Wookash": "Łukasz"})).decode() == "Zoë met Łukasz."
    assert "a.txt: written in UTF-8, since Windows-1252 has no Ł" in caplog.text


@pytest.mark.parametrize("name", ["a.srt", "a.vtt", "a.json"])
def test_the_format_is_known_under_a_txt_ending_or_none(name):
    for other in ("A.TXT", "63"):
        assert Draft(TEXTS[name].format("it").encode(), other).text == "We sell it’s café."


@pytest.mark.parametrize(
    ("data", "name", "message"),
    [
        (b"", "a.txt", "a.txt: has no spoken words"),
        (b"[Music]\n", "a.txt", "has no spoken words"),
        (b"RIFF\0\0\0", "a.txt", "not a text file"),
        (b"RIFF", "call.wav", "call.wav: not a kind of transcript"),
        (b"Hello there.", "a.srt", "has no cue times"),
        (b'{"text": "Hel', "a.json", "a.json, line 1: not valid JSON"),
        (b"\r\n", "a.json", "a.json: the file is empty"),
        (b'["Exane"]', "a.json", "not a transcript as Earmark, Whisper or WhisperX"),
        (b'{"segments": [{"words": "Hello"}]}', "a.json", 'that each have "text"'),
        (b"x" * 101, "a.txt", "the limit"),
    ],
)
def test_a_file_that_is_no_draft_says_why(data, name, message, monkeypatch):
    monkeypatch.setattr(draft, "MAX_BYTES", 100)
    with pytest.raises(InputError, match=message):
        Draft(data, name)


WORDS = st.sampled_from(["we", "in,", "sell.", "r&d", "café", "a/b", "supercalifragilistic"])


@st.composite
def edited_speech(draw):
    """Words, and edits that may start and stop anywhere but at a space."""
    words = draw(st.lists(WORDS, min_size=1, max_size=25))
    text = " ".join(words)
    places = [at for at, char in enumerate(text) if char != " "]
    ends = sorted(draw(st.lists(st.sampled_from(places), max_size=6, unique=True)))
    terms = st.lists(WORDS, min_size=1, max_size=3).map(" ".join)
    pairs = zip(ends[::2], ends[1::2], strict=False)
    return words, [Edit(start, last + 1, draw(terms), "") for start, last in pairs]


@pytest.mark.parametrize("format", ["txt", "srt", "vtt", "json"])
@given(edited_speech(), st.sampled_from([0.3, 3.0]))
def test_a_written_draft_reads_back_as_the_edited_speech(format, speech, seconds):
    texts, edits = speech
    words = [Word(text, at * seconds, at * seconds + 0.25) for at, text in enumerate(texts)]
    source = formats.render(Transcript(" ".join(texts), words, segment(words)), format)
    found = Draft(source.encode(), f"a.{format}")
    assert (found.text, found.edited([])) == (" ".join(texts), source.encode())

    written, expected = found.edited(edits).decode(), edited_text(found.text, edits)
    assert Draft(written.encode(), f"a.{format}").text == expected
    cues = [[line for line in each.splitlines() if "-->" in line] for each in (source, written)]
    assert cues[0] == cues[1]
    if format == "json":
        stored = json.loads(written)
        assert stored["text"] == expected
        assert [word["text"] for word in stored["words"]] == expected.split()
        times = [word[key] for word in stored["words"] for key in ("start", "end")]
        assert times == sorted(times)


SCRAPS = st.sampled_from(
    [
        *("\n", "\r\n", " ", "\t", "1", "00:00:01,000 --> 00:00:02,000\n", "WEBVTT", "Ann: "),
        *("<i>", "</i>", "<00:01.000><c>", "[noise]", " &amp; ", " e\u0301", "\ufeff", "- "),
        *("Kessar", "in", "Kessar in", "Kessar\nin", "Zintara", "Primenow", "."),
    ]
)


@given(st.lists(SCRAPS, max_size=25).map("".join), st.sampled_from(["a.txt", "a.srt", "a.vtt"]))
def test_any_text_is_refused_or_edited_with_its_times_and_tags_intact(source, name):
    source = "00:00:00,000 --> 00:00:01,000\n" * (name != "a.txt") + source
    with suppress(InputError):
        written = mended(source, name)
        for kept in ("-->", "<i>", "</i>", "<c>", "[noise]", "Ann:", "&amp;", "e\u0301", "\ufeff"):
            assert written.count(kept) == source.count(kept)
