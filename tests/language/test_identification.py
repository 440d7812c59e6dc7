import pytest

from earmark.language.identification import identify, language_for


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
