import pytest

from earmark import Vocabulary
from earmark.biasing.search.candidates import placings
from earmark.biasing.search.lexicon import Lexicon
from earmark.biasing.search.spans import spans
from earmark.language.english.language import ENGLISH
from earmark.language.european import European
from earmark.language.words import words_in


def may_replace(marked, term, language=ENGLISH):
    """Whether the term could take the words in brackets, however well it fits the audio."""
    text, start, stop = marked.replace("[", "").replace("]", ""), marked.find("["), marked.find("]")
    lexicon, words = Lexicon(Vocabulary([term]), language), words_in(text)
    runs = spans(text, lexicon, words, range(len(words)))
    return any(
        list(placings(span, entry, form))
        for span in runs
        if span.start <= start and stop - 1 <= span.stop
        for entry in lexicon.entries
        if entry.written == term
        for form in entry.forms
    )


@pytest.mark.parametrize(
    ("marked", "term"),
    [
        ("on [H one hundred] chips", "H100"),
        ("on [Windows eleven] now", "Windows 11"),
        ("on [Pithon 3.12] now", "Python 3.12"),
        ("in [three sixty five] now", "365"),
        ("by [a hundred basis point] rise", "a 100 basis point"),
        ("in [B to B] sales", "B2B"),
        ("at [ten cent] today", "Tencent"),
        ("King [Henry the eighth] ruled", "Henry the 8th"),
    ],
)
def test_a_term_may_respell_the_number_that_was_said(marked, term):
    assert may_replace(marked, term)


@pytest.mark.parametrize(
    ("marked", "term"),
    [
        ("on [Windows 7] now", "Windows 11"),
        ("on [Windows seven] now", "Windows 11"),
        ("on [Python 3.11] now", "Python 3.12"),
        ("on [H two hundred] chips", "H100"),
        ("we ran [GPT-4] then", "GPT-4o"),
        ("it cost $[3.65] then", "365"),
        ("it cost $[365] then", "M365"),
        ("down to minus [forty] now", "WD-40"),
        ("we ran [G P T four] then", "GPT-4V"),
        ("down [forty percent] now", "WD-40"),
        ("on [Python 312] now", "Python 3.12"),
        ("up [twenty] five percent", "G20"),
        ("King [Henry VII] ruled", "Henry VIII"),
        ("give [4] tablets", "IV"),
    ],
)
def test_a_term_never_changes_a_value_a_sign_a_unit_or_a_point(marked, term):
    assert not may_replace(marked, term)


@pytest.mark.parametrize(
    ("code", "marked", "term"),
    [
        ("de", "wir haben [sechs] Wagen", "Sixt"),
        ("de", "es sind [dreihundertzwölf] Stück", "Dreihund"),
        ("de", "das [iPhone six] ist alt", "iPhone SE"),
        ("de", "bei minus [sieben] Grad", "Siebenstein"),
        ("fr", "il y a [treize rivières] ici", "Trois-Rivières"),
        ("fr", "il a [vingt] et un ans", "Vingtage"),
        ("es", "son [doce] euros", "Dolce"),
        ("it", "sono [settanta] euro", "Sessanta"),
        ("pl", "mam [dziewięć] lat", "Dziesięć"),
        ("ru", "около [пятисот] человек", "Пятигорск"),
        ("el", "έχω [επτά] παιδιά", "Έψα"),
    ],
)
def test_a_number_in_another_language_s_words_is_guarded_too(code, marked, term):
    assert not may_replace(marked, term, European(code))


@pytest.mark.parametrize(
    ("code", "marked", "term"),
    [
        ("fr", "il habite [trois rivière] depuis", "Trois-Rivières"),
        ("de", "Herr [Drei er] kommt", "Dreier"),
        ("es", "leo a [una muno] hoy", "Onamuno"),
        ("pl", "to [ten is] jest", "Dennis"),
    ],
)
def test_a_term_may_hold_such_a_number_or_replace_an_article(code, marked, term):
    assert may_replace(marked, term, European(code))
