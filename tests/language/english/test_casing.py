import pytest

from earmark.language.english.casing import natural_case, typed_in_capitals

SHOUTED = (
    "APPLE BRIDGE CANDLE DESERT EAGLE FOREST GARDEN HARBOR ISLAND JUNGLE KITCHEN LEMON MARKET "
    "NATURE OCEAN PLANET QUEEN RIVER SILVER TIGER UNION VALLEY WINTER YELLOW ZEBRA"
).split()


@pytest.mark.parametrize(
    "term",
    [
        *("Bank of NYC", "The Home Depot", "IBM Watson", "3M Company", "U.S. Steel", "Henry VIII"),
        *("McDonald's", "O'Neil", "Don't Stop", "We're", "Coca-Cola", "Nestlé", "Газпром"),
        *("AT&T", "S&P Global", "Johnson & Johnson", "21st Century", "1990s", "Amazon.com"),
        *("Mr. Smith", "Acme Ltd"),
    ],
)
def test_a_term_typed_in_capitals_gets_its_case_back(term):
    assert natural_case(term.upper()) == term


@pytest.mark.parametrize(
    ("terms", "expected"),
    [
        (["BRIAN OLSAVSKY", "AWS"], True),
        (["ГАЗПРОМ"], True),
        ([*SHOUTED, "Dan Lee"], True),
        (["IBM", "AWS", "3M"], False),
        (["NASA", "DARPA", "IBM UK"], False),
        (["NASA", "DAN LEE"], True),
        (["NVIDIA", "Dan Lee"], False),
        (["2024"], False),
        ([], False),
    ],
)
def test_whether_a_list_was_typed_in_capitals(terms, expected):
    assert typed_in_capitals(terms) is expected
