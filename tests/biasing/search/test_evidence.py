import math

import pytest

from earmark import Vocabulary
from earmark.biasing.search.candidates import Candidate
from earmark.biasing.search.decision import Odds
from earmark.biasing.search.evidence import Evidence, Findings
from earmark.biasing.search.features import Scored, features
from earmark.biasing.search.lexicon import Lexicon
from earmark.biasing.search.spans import spans
from earmark.language.english.language import ENGLISH
from earmark.language.words import words_in
from earmark.transcript import Word

LEXICON = Lexicon(Vocabulary(["Tavrin"]), ENGLISH)


class ByLoss:
    def decide(self, found):
        return [Odds(-each.loss - each.list_size) for each in found]


def window(word, chance):
    """One word, which is the term with this probability if the window is all there is."""
    [span], [entry] = spans(word, LEXICON, words_in(word), range(1)), LEXICON.entries
    candidate = Candidate(span, (entry,), entry.forms[0])
    known = features(candidate, 1, 1, 1)._replace(loss=math.log(1 / chance - 1))
    return Findings([Word(word, 0, 0.5)], word, [], [Scored(candidate, known)], ByLoss())


def is_written(*places, apart=5):
    windows, evidence = [window(*place) for place in places], Evidence()
    for number, each in enumerate(windows):
        evidence.add(each, number * apart, number * apart + max(apart, 1))
    return [bool(evidence.verdict(each, n * apart, 1).written) for n, each in enumerate(windows)]


def test_a_sure_mention_makes_a_doubtful_one_likelier_before_and_after_it():
    assert is_written(("Tavern", 0.3)) == [False]
    assert is_written(("Tavern", 0.3), ("Tavren", 0.99), ("Tavern", 0.3)) == [True] * 3


def test_it_does_not_overturn_a_word_that_was_clearly_another():
    assert is_written(("Tavren", 0.99), ("tavern", 0.02)) == [True, False]


def test_doubtful_spellings_of_one_sound_add_up():
    assert is_written(("Tavren", 0.3), ("Tavrun", 0.3), ("Tavren", 0.3)) == [True] * 3


def test_a_real_name_that_is_said_again_and_again_does_not():
    assert not any(is_written(*[("Travis", 0.3)] * 6))


def test_a_rare_spelling_has_one_fate():
    assert is_written(("Tavren", 0.9), ("Tavren", 0.01)) == [True, True]


def test_a_later_pass_over_the_same_audio_is_no_second_mention():
    assert not any(is_written(("Tavren", 0.45), ("Tavrun", 0.45), apart=0))


@pytest.mark.parametrize(("seconds", "expected"), [(15, True), (1800, False)])
def test_a_list_that_is_never_found_is_trusted_less(seconds, expected):
    assert is_written(("Tavren", 0.8), apart=seconds) == [expected]
