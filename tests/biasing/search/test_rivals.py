import pytest

from earmark import Vocabulary
from earmark.biasing.search.candidates import candidates
from earmark.biasing.search.lexicon import Lexicon
from earmark.biasing.search.rivals import differs_in_syllables, rivals
from earmark.biasing.search.term_search import TermSearch
from earmark.language.english.language import ENGLISH
from tests.biasing.search.searching import MODEL


def candidate(text, term):
    lexicon = Lexicon(Vocabulary([term]), ENGLISH)
    runs = TermSearch(MODEL, lexicon).spans(text)
    found = candidates(runs, [1.0] * len(runs), lexicon)
    return next(each for each in found if " ".join(each.span.words) == text)


@pytest.mark.parametrize(
    ("text", "term", "rival", "differs"),
    [
        ("pridenisone", "prednisolone", "prednisone", True),
        ("oral pridenisone dose", "oral prednisolone dose", "oralprednisonedose", True),
        ("hycotension", "hypertension", "hypotension", False),
        ("mild hycotension", "mild hypertension", "mildhypotension", False),
    ],
)
def test_a_rivals_syllables_are_compared_with_the_terms(text, term, rival, differs):
    found = candidate(text, term)
    assert rival in rivals(found)
    assert differs_in_syllables(found, rival) == differs
