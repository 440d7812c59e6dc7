import json

import pytest

from earmark.correcting import Draft
from tests.correcting.mending import mended


def timed(*words, space=""):
    return [{"word": space + word, "start": start, "end": end} for word, start, end in words]


def whisper(*segments):
    parts = [
        {"id": 0, "text": "".join(f" {w[0]}" for w in words), "words": timed(*words, space=" ")}
        for words in segments
    ]
    return {"text": "".join(part["text"] for part in parts), "segments": parts, "language": "en"}


def whisperx(*segments):
    parts = [
        {"text": " ".join(w[0] for w in words), "words": timed(*words), "speaker": "Zintara"}
        for words in segments
    ]
    return {"segments": parts, "word_segments": [word for s in parts for word in s["words"]]}


@pytest.mark.parametrize("tool", [whisper, whisperx])
@pytest.mark.parametrize("style", [{}, {"indent": 2}, {"separators": (",", ":")}])
@pytest.mark.parametrize(
    ("before", "after"),
    [
        ([[("Zoë's", 0, 1), ("Zintara,", 1, 2)]], [[("Zoë's", 0, 1), ("Zyntara,", 1, 2)]]),
        (
            [[("Kessar", 0, 1), ("in.", 1, 2.5), ("So", 3, 4)]],
            [[("Kessaryn.", 0, 2.5), ("So", 3, 4)]],
        ),
        (
            [[("a", 0, 1), ("Primenow.", 1, 10)]],
            [[("a", 0, 1), ("Prime", 1, 6.0), ("Now.", 6.0, 10)]],
        ),
        ([[("Dravernix", 0, 1)], [("labs", 2, 3)]], [[("Dravonyx", 0, 1)], [("Labs", 2, 3)]]),
        (
            [[("the", 0, 1), ("Kessar", 1, 2)], [("in", 2, 3), ("call", 3, 4)]],
            [[("the", 0, 1), ("Kessaryn", 1, 2)], [("call", 3, 4)]],
        ),
    ],
)
def test_text_segments_and_words_agree_and_the_rest_is_as_written(tool, style, before, after):
    written = mended(json.dumps(tool(*before), **style), "a.json")
    assert written == json.dumps(tool(*after), **style)


def test_numbers_escapes_and_unknown_fields_keep_their_spelling():
    template = '{ "x":[1e-7,NaN,1.50,"Zintara"],"text" :"\\ud83d\\ude00 \\"%s\\"\\n\\u00E9\\/ %s" }'
    source = template % ("Zintara", "Nestle")
    assert Draft(source.encode(), "a.json").text == '😀 "Zintara" é/ Nestle'
    assert mended(source, "a.json") == template % ("Zyntara", "Nestl\\u00e9")


def test_a_term_cannot_break_out_of_its_string():
    source = json.dumps(whisper([("Acme", 0, 1)]))
    assert json.loads(mended(source, "a.json", {"Acme": 'A"\\'})) == whisper([('A"\\', 0, 1)])


def test_words_without_punctuation_or_parted_at_it_are_still_found():
    words = timed(("Yes", 0, 1), ("Zintara", 1, 2), ("based", 2, 3), ("Phi", 3, 4), ("-4", 4, 5))
    source = json.dumps({"text": "Yes, Zintara-based Phi-4.", "words": words})
    stored = json.loads(mended(source, "a.json", {"Zintara": "Zyntara", "Phi-4": "Fy-4"}))
    assert stored["text"] == "Yes, Zyntara-based Fy-4."
    assert stored["words"] == timed(
        ("Yes", 0, 1), ("Zyntara", 1, 2), ("based", 2, 3), ("Fy-4", 3, 5)
    )


def test_a_word_that_whisperx_left_untimed_takes_the_times_of_its_term():
    words = [{"word": "3"}, {"word": "em", "start": 1, "end": 2, "score": 0.5}]
    source = json.dumps({"segments": [{"text": "3 em", "words": words}]})
    (stored,) = json.loads(mended(source, "a.json", {"3 em": "3M"}))["segments"]
    assert stored == {"text": "3M", "words": [{"word": "3M", "start": 1, "end": 2, "score": 0.5}]}


def test_a_copy_that_someone_already_changed_is_left_with_a_warning(caplog):
    stored = whisper([("Zintara", 0, 1), ("and", 1, 2), ("Nestle", 2, 3)]) | {
        "text": "Acme and Nestle"
    }
    assert json.loads(mended(json.dumps(stored), "a.json"))["text"] == "Acme and Nestlé"
    assert "the text and the speech differ at 'Zintara'" in caplog.text
