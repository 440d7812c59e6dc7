import re
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from earmark import Term, Vocabulary
from earmark.biasing.search.lexicon import Lexicon
from earmark.language.english.language import ENGLISH
from earmark.recognition.repair import repairs
from earmark.transcript import Correction, Passage, Word
from earmark.transcript.edits import edited_text
from earmark.transcript.formats.subtitles import srt_text

TERMS = ["Olsavsky", "Inge", "Bjorn", "Dravonyx Labs", "Sify", "Command", "Darin", "Darren", "R&D"]
TERMS += ["Windows 11", "prednisolone", "A100", "C++"]
LEXICON = Lexicon(Vocabulary(TERMS), ENGLISH)


def passage(script, confidence=0.95):
    """A word a second. Terms that were found in the audio stand in brackets."""
    texts = re.sub(r"[][]", "", script).split()
    finds = []
    for found in re.finditer(r"\[(.+?)\]", script):
        first = script.count(" ", 0, found.start())
        finds.append(Correction(found[1], "", first, first + len(found[1].split()), confidence))
    return Passage([Word(text, i, i + 1, confidence) for i, text in enumerate(texts)], finds)


def repaired(draft, script):
    return edited_text(draft, repairs(draft, passage(script), LEXICON).edits)


@pytest.mark.parametrize(
    ("draft", "script", "expected"),
    [
        ("ask,  Olsofsky!\nNow", "Ask [Olsavsky] now.", "ask,  Olsavsky!\nNow"),
        ("ask um old sofsky uh now", "Ask [Olsavsky] now.", "ask um Olsavsky uh now"),
        ("Ask Ingaborn now", "Ask [Inge] [Bjorn] now", "Ask Inge Bjorn now"),
        ("Ask Inga Byorn now", "Ask [Inge] [Bjorn] now", "Ask Inge Bjorn now"),
        ("at dravonyx labs now", "at [Dravonyx Labs] now", "at Dravonyx Labs now"),
        ("It is Siffy’s turn", "It is [Sify]'s turn", "It is Sify’s turn"),
        ("It is Siffys turn", "It is [Sify]'s turn", "It is Sify's turn"),
        ("in C plus plus, not C", "in [C++], not C", "in C++, not C"),
        ("in C, not C", "in [C++], not C", "in C++, not C"),
        ("our r and d costs", "our [R&D] costs", "our R&D costs"),
        (
            "in command of the command app",
            "in command of the [Command] app",
            "in command of the Command app",
        ),
    ],
)
def test_a_term_replaces_the_words_that_stand_for_it(draft, script, expected):
    assert repaired(draft, script) == expected
    assert repairs(expected, passage(script), LEXICON) == ([], [], [], [])


@pytest.mark.parametrize(
    ("draft", "script"),
    [
        pytest.param("Ask Olsofsky now", "Ask old socks now", id="not heard"),
        pytest.param("Ask now", "Ask [Olsavsky] now", id="left out"),
        pytest.param("Ask him now", "Ask [Olsavsky] now", id="nothing alike"),
        pytest.param("Ask Darren now", "Ask [Darin] now", id="another listed name"),
        pytest.param("Olsofsky we then ask now", "we then ask [Olsavsky] now", id="elsewhere"),
        pytest.param("on Windows 7 now", "on [Windows 11] now", id="another number"),
        pytest.param("by a 1000 now", "by [A100] now", id="another figure"),
        pytest.param("", "Ask [Olsavsky] now", id="no draft"),
        pytest.param("Ask Olsofsky now", "", id="no speech"),
    ],
)
def test_the_draft_stays_as_it_is(draft, script):
    assert repaired(draft, script) == draft


def test_a_correction_says_what_was_replaced_and_when():
    [fix] = repairs("so ask Olsofsky", passage("Ask [Olsavsky]."), LEXICON).corrections
    assert replace(fix, confidence=None) == Correction("Olsavsky", "Olsofsky", 1, 2)
    assert 0.5 < fix.confidence <= 0.95


def test_a_doubtful_find_is_only_suggested_unless_the_strength_is_raised():
    doubtful = passage("Ask [Olsavsky].", confidence=0.3)
    suggestion = Correction("Olsavsky", "Olsofsky", 1, 2, 0.3)
    assert repairs("ask Olsofsky", doubtful, LEXICON) == ([], [], [suggestion], [])
    assert repairs("ask Olsofsky", doubtful, LEXICON, strength=2).corrections == [suggestion]


def test_another_real_word_gives_way_only_to_a_sure_find():
    unsure, sure = (passage("on [prednisolone] now", confidence) for confidence in (0.7, 0.99))
    assert repairs("on prednisone now", unsure, LEXICON).edits == []
    assert len(repairs("on prednisone now", sure, LEXICON).edits) == 1


def test_a_draft_of_another_recording_gets_a_warning():
    made = repairs("The weather is fine", passage("Ask [Olsavsky] about it now"), LEXICON)
    assert "few words in common" in made.warnings[0]


PAIRS = st.sampled_from(
    [
        *((word, word) for word in ("we", "the", "in", "now.")),
        ("um", ""),
        ("", "a"),
        ("Olsofsky,", "[Olsavsky]"),
        ("Ingaborn", "[Inge] [Bjorn]"),
        ("Inga", "[Inge]"),
        ("Dravernix labs", "[Dravonyx Labs]"),
        ("", "[Sify]"),
    ]
)


@given(st.lists(PAIRS, max_size=10))
def test_a_second_pass_changes_nothing(pairs):
    draft, script = (" ".join(pair[side] for pair in pairs if pair[side]) for side in (0, 1))
    once = repaired(draft, script)
    assert repaired(once, script) == once


@pytest.mark.parametrize(
    "term", ["<b>Olsavsky</b>", "Olsavsky<b>", "Ols<b>avsky", "{\\an8}Olsavsky", "Olsavsky;Y"]
)
def test_a_term_that_holds_markup_is_written_once(term):
    lexicon = Lexicon(Vocabulary([Term(term, sounds_like=["Olsavsky"])]), ENGLISH)
    heard = passage(f"Ask [{term}] now.")
    draft = "ask Olsavski now"
    assert edited_text(draft, repairs(draft, heard, lexicon).edits) == f"ask {term} now"
    for written in (term, srt_text(term)):
        assert not repairs(f"ask {written} now", heard, lexicon).edits


def test_a_term_whose_tags_are_hidden_in_the_draft_is_not_tagged_again():
    lexicon = Lexicon(Vocabulary([Term("<b>Olsavsky</b>", sounds_like=["Olsavsky"])]), ENGLISH)
    assert not repairs("ask Olsavsky now", passage("Ask [<b>Olsavsky</b>] now."), lexicon).edits
