import pytest
from hypothesis import given
from hypothesis import strategies as st
from whisper_normalizer.basic import BasicTextNormalizer
from whisper_normalizer.english import EnglishTextNormalizer

from earmark import score
from earmark.scoring.normalize import fold, whisper_basic, whisper_english

ENGLISH = EnglishTextNormalizer()
PIECES = [
    *("won't", "let's", "i'ma", "ma'am", "Mr", "st", "gen", "gonna", "'s", "'d", "n't", "been"),
    *("uh", "twenty", "one", "1", ",", ".", "colour", "é", *"()[]<>", " ", " ", " ", "   ", "\n"),
]


@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_the_shortcuts_change_nothing_in_whispers_rules(text):
    assert list(whisper_english(text)) == ENGLISH(text).split()
    assert list(whisper_basic(text)) == BasicTextNormalizer()(text).split()


def test_rules_that_the_package_adds_to_whispers_are_left_out():
    assert whisper_english("the cause") == ("the", "cause")


def test_no_scrap_of_html_comes_out_of_the_spelling_table():
    assert whisper_english("archaeology") == whisper_english("archeology") == ("archeology",)


@pytest.mark.parametrize(
    ("reference", "hypothesis", "errors"),
    [
        ("give <5 mg if the weight is >40 kg", "give 40 kg", 6),
        ("when x<y and the rate is z>w stop", "when x w stop", 6),
        ("give it (not the tablets) daily", "give it daily", 3),
        ("a loss (foreign exchange) here", "a loss here", 2),
        ("give [5 mg] daily", "give daily", 2),
        ("under <5 today [laughter] yes", "under 5 today yes", 0),
        ("we use A+ and C#", "we use A and C", 2),
        ("we use C++", "we use C", 1),
        ("we use C++", "we use C plus plus", 0),
    ],
)
def test_speech_between_brackets_and_symbols_in_names_count(reference, hypothesis, errors):
    assert score(reference, hypothesis).errors == errors


@pytest.mark.parametrize(
    "tag",
    [
        *("<unk>", "</i>", '<font color="red">', "<br />", "<v Ana Reyes>", "<phone ringing>"),
        *("<|endoftext|>", "<00:00:01.500>", "[Operator Instructions]", "[00:01:02]", "[?]"),
        *("(laughs)", "(upbeat music)", "(inaudible 01:02)", "(speaking in foreign language)"),
    ],
)
def test_a_tag_is_no_word(tag):
    assert score(f"we {tag} grew", "we grew").errors == 0


def test_words_in_other_scripts_keep_their_vowel_signs():
    result = score("किताब मेरी है, мой twenty two", "कातिब मेरी है мои 22")
    assert (result.errors, result.words) == (2, 5)


def test_openbench_still_deletes_all_between_brackets():
    reference = "give <5 mg if the weight is >40 kg"
    assert score(reference, "give 40 kg", rules="openbench").errors == 0


def test_c_is_no_hit_for_c_plus_plus():
    result = score("We use C++ and C.", "We use C and C.", keywords=["C++"])
    assert (result.tp, result.fp, result.fn) == (0, 0, 1)


def test_a_number_too_long_to_read_is_one_word():
    assert whisper_english("up " + "9" * 5000) == ("up", "9" * 5000)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Amazon.com, Inc.", ("amazon", "com", "inc")),
        ("Nestle\u0301", ("nestlé",)),
        ("C++, C#, A+ and .NET.", ("c++", "c#", "a+", "and", ".net")),
        ("a+b ...and #5, 5+", ("a", "b", "and", "5", "5")),
        ("STRAßE", ("strasse",)),
        ("Hepsi\u00adburada", ("hepsiburada",)),
        ("uh, thirty six", ("uh", "thirty", "six")),
        ("नमस्ते दुनिया", ("नमस्ते", "दुनिया")),
    ],
)
def test_folding(text, words):
    assert fold(text) == words
