import pytest

from earmark.correcting import Draft
from tests.correcting.mending import mended


def srt(*cues):
    return "".join(
        f"{number}\n00:00:0{number},000 --> 00:00:0{number},900\n{text}\n\n".replace(
            "\n\n\n", "\n\n"
        )
        for number, text in enumerate(cues, 1)
    )


def test_only_speech_is_given_to_the_recogniser():
    source = (
        "WEBVTT - Zintara\n\nNOTE Zintara\n\nZintara\n00:01.000 --> 00:02.000 align:start\n"
        "<v Zintara>We <i>sell</i> [Zintara laughs] R&amp;D\n\n"
        "00:03.000 --> 00:04.000\n[SPEAKER_01]: at the cafe\u0301.\n"
    )
    assert Draft(source.encode(), "a.vtt").text == "We sell R&D at the café."
    assert mended(source, "a.vtt") == source


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("[00:01.000 --> 00:02.000]  Zintara,  too", "[00:01.000 --> 00:02.000]  Zyntara,  too"),
        ("Ann Lee  0:03\nOur Zintara's up.", "Ann Lee  0:03\nOur Zyntara's up."),
        ("bought Dravernix\r\n\tlabs. So", "bought Dravonyx\r\n\tLabs. So"),
        ("bought Dravernix  labs", "bought Dravonyx  Labs"),
        ("the Kessar\nin, which grew", "the Kessaryn,\nwhich grew"),
        ("the Kessar [cough] in call", "the Kessaryn [cough] call"),
        ("so\nKessar\nin\ngrew", "so\nKessaryn\ngrew"),
        ("Nestle\u0301 or Nestle, Zintara/Primenow", "Nestle\u0301 or Nestlé, Zyntara/Prime Now"),
    ],
)
def test_plain_text_keeps_its_layout(before, after):
    assert mended(before, "a.txt") == after


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (["bought Dravernix", "labs today"], ["bought Dravonyx", "Labs today"]),
        (["the Kessar", "in call"], ["the Kessaryn", "call"]),
        (["the Kessar", "in."], ["the", "Kessaryn."]),
        (["Kessar", "in."], ["Kessaryn.", ""]),
        (["Kessar\nin\ngrew"], ["Kessaryn\ngrew"]),
        (["<i>Zintara</i>, <b>Z</b>intara"], ["<i>Zyntara</i>, <b>Z</b>yntara"]),
        (["{\\an8}the <i>Kessar</i> in call"], ["{\\an8}the <i>Kessaryn</i> call"]),
        (["our R and D"], ["our R&D"]),
    ],
)
def test_a_term_keeps_clear_of_cues_lines_and_tags(before, after):
    assert mended(srt(*before), "a.srt") == srt(*after)
    assert mended(srt(*after), "a.srt") == srt(*after)


def test_a_term_stays_text_in_subtitles():
    cue = "WEBVTT\n\n00:01.000 --> 00:02.000\n{}\n"
    fixes = {"R and D": "R&D", "bold": "<b> --> x"}
    written = mended(cue.format("R and D, bold"), "a.vtt", fixes)
    assert written == cue.format("R&amp;D, &lt;b&gt; --&gt; x")
    assert mended(srt("bold"), "a.srt", fixes) == srt("<\u2060b> --\u2060> x")


def test_rolling_captions_are_edited_each_time_a_line_is_shown():
    template = (
        "WEBVTT\n\n00:01.000 --> 00:02.000\nwe<00:01.300><c> sell</c><00:01.600><c> {0}</c>\n\n"
        "00:02.000 --> 00:03.000\nwe sell {0}\nto<00:02.500><c> banks</c>\n"
    )
    assert Draft(template.format("it").encode(), "a.vtt").text == "we sell it to banks"
    assert mended(template.format("Zintara"), "a.vtt") == template.format("Zyntara")
