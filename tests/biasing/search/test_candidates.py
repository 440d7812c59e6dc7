import pytest

from earmark import Vocabulary
from earmark.biasing.search.candidates import spelt_alike, spotted
from earmark.biasing.search.greedy_result import GreedyResult
from earmark.biasing.search.lexicon import Lexicon
from earmark.biasing.search.phone_scores import PhoneScores
from earmark.biasing.search.spans import spans
from earmark.biasing.search.term_search import TermSearch
from earmark.decoding.transducer import greedy
from earmark.language.english.language import ENGLISH
from earmark.language.words import words_in
from tests.biasing.search.searching import MODEL, phone_logits, written


def found(said, decoded, terms):
    """The candidates by sound and by spelling, as pairs of decoded words and terms."""
    lexicon, words = Lexicon(Vocabulary(terms), ENGLISH), words_in(decoded)
    runs = list(spans(decoded, lexicon, words, range(len(words))))
    logits = phone_logits("_".join(map(ENGLISH.phones, said.split())))
    scores = PhoneScores(logits, [ENGLISH.phones(word[0]) for word in words])
    return [
        {(" ".join(c.span.words), " ".join(entry.written for entry in c.entries)) for c in each}
        for each in (spotted(runs, scores, lexicon), spelt_alike(runs, [9] * len(runs), lexicon))
    ]


@pytest.mark.parametrize("distractors", [0, 3000])
def test_a_term_is_a_candidate_however_unlike_it_the_decoded_word_is(distractors):
    others = [
        f"Wugga{chr(97 + n % 26)}{chr(97 + n // 26 % 26)}{chr(97 + n // 676)}"
        for n in range(distractors)
    ]
    by_sound, by_spelling = found(
        "thanks to Bose today", "thanks to folks today", [*others, "Bose"]
    )
    assert ("folks", "Bose") in by_sound - by_spelling


@pytest.mark.parametrize("decoded", ["Takashimoreno", "Taka Shimo Reno"])
def test_two_names_are_found_in_one_word_or_in_three(decoded):
    by_sound, _ = found("ask Takashi Moreno now", f"ask {decoded} now", ["Moreno", "Takashi"])
    assert (decoded, "Takashi Moreno") in by_sound


def test_two_words_that_already_spell_two_names_are_not_replaced_together():
    by_sound, _ = found("we will target it", "we will target it", ["Will", "Target"])
    assert ("will target", "Will Target") not in by_sound


def test_two_names_spelt_rightly_but_without_a_space_are_a_candidate():
    result = GreedyResult(greedy(MODEL, MODEL.saying("Ask Briangong now")), MODEL.pieces)
    search = TermSearch(MODEL, Lexicon(Vocabulary(["Brian", "Gong"]), ENGLISH))
    cases = search.candidates(result, search.spans(result.text), [], None)
    assert ["Brian", "Gong"] in [[e.written for e in case.candidate.entries] for case in cases]


@pytest.mark.parametrize(
    ("script", "terms", "expected"),
    [
        ("See www.zent[ea]ra.com today", ["Zentara"], "See www.Zentara.com today"),
        ("Try Zent[ea]ra's app", ["Zentara's"], "Try Zentara's app"),
        ("The Turk Cell team", ["Turk", "Turkcell"], "The Turkcell team"),
        ("Use Zorvex Analy[zs]er now", ["Zorvex Analyser"], "Use Zorvex Analyser now"),
        ("The Zorvex six trial", ["Zorvex VI"], "The Zorvex VI trial"),
        ("The Zorvex nine trial", ["Zorvex IX"], "The Zorvex IX trial"),
        ("The Zorvex five trial", ["Zorvex V"], "The Zorvex V trial"),
        ("The Zorvex four trial", ["Zorvex VI"], "The Zorvex four trial"),
    ],
)
def test_the_kinds_of_term_that_recur(script, terms, expected):
    assert written(script, *terms) == expected
