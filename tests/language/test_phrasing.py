import pytest

from earmark.language.bonds import Bond
from earmark.language.phrasing import bonds


def bond(text, code="en", terms=()):
    """The bond at the bar."""
    before, after = (side.split() for side in text.split("|"))
    return bonds(before + after, code, terms)[len(before) - 1]


@pytest.mark.parametrize(
    "text",
    [
        *("We opened the | store.", "It grew in | Asia.", "We met the firm's | owner."),
        *(
            "Sales have | grown.",
            "They | agreed.",
            "It did not | grow.",
            "We opened the uh | store.",
        ),
        *("Ask Dr. | Okafor.", "Ask Karla | Duarte.", "Karla | Duarte agreed.", "Ask J. | Okafor."),
        *("It is with Bank | of America.", "Ask Anna van | Dijk.", "We bought Acme, | Inc. then."),
        *("It cost $4.5 | million.", "It rose 20 | basis points.", "It rose 20 basis | points."),
        *("It rose twenty | two percent.", "It rose 5 | to 7%.", "Take 50 | mg daily."),
        *("It ends on March | 3rd.", "It ended March 3, | 2021.", "It ends on the 3rd | of March."),
        "Come at 3 | p.m. today.",
    ],
)
def test_words_that_no_line_may_divide(text):
    assert bond(text) >= Bond.FUNCTION_WORD


@pytest.mark.parametrize(
    "text",
    [
        *("It grew. | We hired.", "Last year, | we hired.", "We hired | because it grew."),
        *(
            "Sales grew fast | and we hired.",
            "We opened a store | in Asia.",
            "Our sales | have grown.",
        ),
        *("We met the team | who built it.", "Thank you, Karla, | Brian will go on."),
        *("We sold it in 2020, | 300 stores in all.", "We hired Karla | I think."),
        "It is on our website. | you will find it.",
    ],
)
def test_places_where_a_line_may_end(text):
    assert bond(text) <= Bond.PHRASE


@pytest.mark.parametrize(
    "text", ["We saw strong | demand.", "It fell 2% year | on year.", "It is 9 cents | per share."]
)
def test_words_that_are_divided_only_for_want_of_a_better_place(text):
    assert bond(text) >= Bond.MODIFIER


def test_a_listed_term_holds_together_whatever_its_case():
    text = "We discussed the cost | to serve's growth."
    assert bond(text) < bond(text, terms=["Cost to Serve"]) == Bond.UNIT


@pytest.mark.parametrize(
    ("code", "good", "bad"),
    [
        ("de", "Wir sprechen | mit der Leitung.", "Wir sprechen mit der | Leitung."),
        ("fr", "Nous parlons | de la vente.", "Vous venez demain | ?"),
        ("ru", "Мы работаем | в городе.", "Мы работаем в | городе."),
        ("und", "Aa bb, | cc dd.", "Aa bb 20 | cc."),
    ],
)
def test_other_languages(code, good, bad):
    assert bond(good, code) <= Bond.PHRASE
    assert bond(bad, code) >= Bond.FUNCTION_WORD
