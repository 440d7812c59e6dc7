import pytest

from earmark.language.identification import as_english_number, identify, language_for


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("We met Olga in Warsaw last week.", "en"),
        ("Wir haben Olga letzte Woche in Warschau getroffen.", "de"),
        ("Nous avons vu Olga la semaine dernière.", "fr"),
        ("Vimos a Olga la semana pasada en su casa.", "es"),
        ("W zeszłym tygodniu spotkaliśmy się z Olgą.", "pl"),
        ("На прошлой неделе мы встретили Ольгу.", "ru"),
        ("Минулого тижня ми зустріли її у місті.", "uk"),
        ("Την περασμένη εβδομάδα είδαμε την Όλγα.", "el"),
        ("", None),
        ("12 345", None),
        ("先週オルガに会いました", None),
    ],
)
def test_the_language_is_found_from_the_words(text, code):
    assert identify(text) == code


def test_a_few_foreign_names_are_searched_as_english():
    assert language_for("Giuseppe Tornatore.").code == "en"


def test_a_language_that_is_given_is_used():
    assert language_for("We met Olga last week.", "de").code == "de"


@pytest.mark.parametrize(
    ("text", "code", "number"),
    [
        ("Sechs.", None, "Six."),
        ("seks", "en", "six"),
        ("Секс.", None, "Six."),
        ("Nein", "en", "Nine"),
        ("Sechs.", "de", None),
        ("Nein", None, None),
        ("neun", None, None),
        ("Saks", "en", None),
        ("Sex.", "en", None),
        ("Sechs Monate.", None, None),
    ],
)
def test_a_lone_english_number_is_not_another_language_s_word(text, code, number):
    assert as_english_number(text, code) == number
