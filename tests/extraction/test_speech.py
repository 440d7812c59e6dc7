import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from earmark.errors import InputError
from earmark.extraction.documents import read_transcript
from earmark.extraction.speech import TRANSCRIPT_SUFFIXES, parse_speech

SAID = "Hello, I'm Zoë. R&D grew in 2021 Thanks."
SAMPLES = {
    ".txt": """[00:00:01] Zoë Marsh: Hello, I'm Zoë.
R&D grew [laughter] in <inaudible>
2021
SPEAKER 2 (00:09): Thanks.
""",
    ".nlp": """token|speaker|ts|endTs|punctuation|prepunctuation|case|tags
Hello|0|||,||UC|[]
I'm|0|||||UC|['1:CONTRACTION']
Zoë|0|||||UC|[]
<laugh>|0|||.||N/A|[]
R&D|0|||||CA|[]
grew|0|||||LC|[]
in|0|||||LC|[]
<unk>|0|||||N/A|[]
2021|0|||||N/A|['0:YEAR']
Thanks|1|||.||UC|[]
""",
    ".srt": """1
00:00:01,000 --> 00:00:03,000
{\\an8}ZOË MARSH: <i>Hello,</i> I'm Zoë.

2
00:00:03,000 --> 00:00:06,000
R&D <font color="red">grew</font> in (inaudible)
2021

3
00:00:09,000 --> 00:00:10,000
- ♪ Thanks.
""",
    ".vtt": """WEBVTT
Kind: captions

STYLE
::cue { color: red }

opening
00:01.000 --> 00:03.000 align:start
<v Zoë Marsh>Hello, I'm Zoë.</v>

NOTE checked
twice

second cue
00:03.000 --> 00:06.000
R&amp;D grew in [crosstalk]
2021

00:09.000 --> 00:10.000
&gt;&gt; Thanks.
""",
}
SAVINGS = {
    "clean": str.encode,
    "utf-8 with a mark": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "windows-1252": lambda text: text.replace("♪", "").encode("cp1252"),
    "decomposed": lambda text: unicodedata.normalize("NFD", text).encode(),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "padded": lambda text: ("\n\n" + text.replace("\n", " \n") + "\n\n").encode(),
    "no last line end": lambda text: text.rstrip().encode(),
}


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("suffix", TRANSCRIPT_SUFFIXES)
def test_every_format_gives_the_spoken_words_however_it_is_saved(tmp_path, suffix, saving):
    path = tmp_path / f"call{suffix.upper()}"
    path.write_bytes(SAVINGS[saving](SAMPLES[suffix]))
    speech = read_transcript(path)
    assert speech.text == SAID
    assert [speech.words[gap] for gap in speech.gaps] == ["2021"]


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace("|", "\t"),
        lambda text: text.replace("|", ";"),
        lambda text: text.replace("|,|", '|","|').replace("|", ","),
        lambda text: text.replace("token|", "TOKEN |").replace("|punctuation", "|Punctuation"),
        lambda text: "Third quarter call\n\n" + text.replace("\n", "\n|||||||\n\n"),
        lambda text: "\n".join("|".join(row.split("|")[::-1]) for row in text.splitlines()),
    ],
)
def test_a_token_table_survives_a_spreadsheet(change):
    assert parse_speech(change(SAMPLES[".nlp"]), ".nlp", "call").text == SAID


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace("\n\n", "\n"),
        lambda text: text.replace("\n", "\n\n"),
        lambda text: text.replace("\n", "\r\r\n"),
        lambda text: text.replace(",000", ".0").replace(" --> ", "->"),
        lambda text: text.replace("00:00:0", "0:0:").replace(",000", ".570"),  # Teams
        lambda text: text.replace(",000", ".0000000"),
        lambda text: "My subtitles\n\n" + text,
    ],
)
@pytest.mark.parametrize("suffix", [".srt", ".txt"])
def test_subtitles_survive_an_editor_and_a_wrong_suffix(change, suffix):
    assert parse_speech(change(SAMPLES[".srt"]), suffix, "call").text == SAID


@pytest.mark.parametrize(
    "label",
    [
        "Ann Lee: ",
        "Ann Lee (00:01:02):\n",
        "Ann Lee  1:02\n",
        "00:01:02 Ann Lee: ",
        "Ann Lee -- Chief Financial Officer\n",
        "Ann Lee, CFO: ",
        "[Ann Lee]: ",
    ],
)
def test_speaker_labels_are_kept_apart(label):
    speech = parse_speech(f"Good day.\n{label}We grew.", ".txt", "call")
    assert (speech.text, speech.speakers) == ("Good day. We grew.", ("Ann Lee",))


def test_a_bare_name_is_a_label_when_it_comes_again():
    speech = parse_speech("Operator\nGo on.\nOperator\nThat was\nAnn Lee\nspeaking.", ".txt", "c")
    assert speech.text == "Go on. That was Ann Lee speaking."


@pytest.mark.parametrize(
    "said",
    [
        "10:30 suits me (or later).",
        "The reason is this: costs fell to <5% and sales rose >9%.",
        "Give <five mg if Ann weighs >forty kg (foreign exchange) [5 mg].",
        "Second: costs fell.",
        "Thanks, Ann",
        "Thank you, Ann: that helps.",
        "-3% was the low.",
    ],
)
def test_speech_that_looks_like_markup_stays(said):
    assert parse_speech(said, ".txt", "call").text == said


def test_rolling_captions_say_each_line_once_and_others_may_repeat():
    cues = ["so<00:00:01.500><c> we</c>", "so we", "so we\ngrew<00:00:03.500><c> fast</c>"]
    rolling = "".join(f"\n00:01.000 --> 00:02.000\n{cue}\n" for cue in cues)
    assert parse_speech(rolling, ".vtt", "call").text == "so we grew fast"
    assert parse_speech("\n00:01.000 --> 00:02.000\nNo.\n" * 2, ".vtt", "call").text == "No. No."


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("call.srt", b"Just prose.", "no cue times"),
        ("call.srt", b"0:01 --> 0:02\nHi\n\n2\n0:0x --> 0:04\nthere", "0:0x"),
        ("call.nlp", b"Hello|0|||,||UC|[]", "no header"),
        ("call.nlp", b"token|case\n" + b"x" * 200_000, "line 2"),
        ("call.txt", b"\0\1\2\3" * 50, "not"),
        ("call.vtt", b"WEBVTT\n", "no spoken words"),
        ("call.rtf", b"Hello", "save it as"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_an_unreadable_transcript_is_named_with_its_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=f"{name}: .*{cause}"):
        read_transcript(tmp_path / name)


WORD = st.sampled_from(["we", "café,", "grew.", "2", "2021", "Yes", "NOTE"])


@given(st.lists(st.lists(WORD, min_size=1, max_size=3), max_size=5), st.booleans())
def test_no_word_of_any_cue_is_lost(cues, numbered):
    text = "".join(
        f"{number if numbered else ''}\n00:01.000 --> 00:02.000\n" + "\n".join(cue) + "\n\n"
        for number, cue in enumerate(cues)
    )
    assert parse_speech(text, ".vtt", "c").words == tuple(word for cue in cues for word in cue)


SCRAPS = st.sampled_from([*'\n|"<>[]:.1 ', "token", "Ann", "0:01 --> 0:02", "<unk>", "NOTE"])


@given(st.lists(SCRAPS, max_size=25).map("".join), st.sampled_from(TRANSCRIPT_SUFFIXES))
def test_any_text_is_read_or_refused(text, suffix):
    try:
        speech = parse_speech(text, suffix, "call")
    except InputError:
        return
    assert speech.words == tuple(speech.text.split())
    assert all(0 <= gap <= len(speech.words) for gap in speech.gaps)
