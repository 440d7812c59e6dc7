import pytest

from earmark.language.codes import SCRIPTS
from earmark.language.european import European
from earmark.language.phones import distance


@pytest.mark.parametrize(
    ("code", "word", "term"),
    [
        ("ru", "Ольгу", "Ольга"),
        ("ru", "поправки", "поправка"),
        ("pl", "Polsce", "Polska"),
        ("de", "Prioritäten", "Priorität"),
        ("el", "Γιώργου", "Γιώργος"),
        ("fr", "hôpitaux", "hôpital"),
    ],
)
def test_an_inflected_form_is_known_as_one(code, word, term):
    assert European(code).is_inflected(word, term)
    assert not European(code).is_inflected(term, term)


def test_an_italian_name_takes_no_ending():
    assert not European("it").is_inflected("Pirandelli", "Pirandello")


@pytest.mark.parametrize(
    ("code", "term", "misheard", "mended"),
    [("ru", "Ольга", "Олгу", "Ольгу"), ("de", "Ratsvorsitz", "Radvorsitzes", "Ratsvorsitzes")],
)
def test_a_misheard_form_is_mended_in_its_stem(code, term, misheard, mended):
    assert European(code).inflection(term, misheard).of(term) == mended


def test_a_latin_term_is_read_in_the_language_s_own_script():
    assert "микрософт" in European("ru").spoken_forms("Microsoft")
    assert "νετφλικσ" in European("el").spoken_forms("Netflix")


def test_different_words_of_another_script_sound_different():
    assert distance(*map(European("ru").phones, ("гитара", "Япония"))) >= 3


TWELVE = """
bg дванадесет cs dvanáct da tolv de zwölf el δώδεκα es doce et kaksteist fi kaksitoista fr douze
hr dvanaest hu tizenkettő it dodici lt dvylika lv divpadsmit mt tnax nl twaalf pl dwanaście pt doze
ro doisprezece ru двенадцать sk dvanásť sl dvanajst sv tolv uk дванадцять
""".split()


@pytest.mark.parametrize("code", sorted(SCRIPTS.keys() - {"en"}))
def test_every_language_knows_its_numbers(code):
    language = European(code)
    assert language.is_number(TWELVE[TWELVE.index(code) + 1].title())
    assert not language.is_number("Olga")


@pytest.mark.parametrize(
    ("code", "word"),
    [("cs", "dvanáctý"), ("uk", "двадцяти"), ("pl", "dwunasty"), ("de", "six"), ("ro", "șase")],
)
def test_inflected_and_english_numbers_count(code, word):
    assert European(code).is_number(word)


@pytest.mark.parametrize(("code", "word"), [("it", "Trento"), ("fr", "une"), ("pl", "ten")])
def test_names_articles_and_other_words_do_not(code, word):
    assert not European(code).is_number(word)
