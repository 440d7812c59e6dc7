import pytest

from benchmarks.extraction import measure
from earmark.extraction import terms_in_text
from earmark.extraction.cleanup import clean
from earmark.extraction.offline import find_names


def names(text):
    return clean(find_names(text), text)


@pytest.mark.parametrize(
    "name",
    [
        "Zentiva",
        "Bright Harvest Foods",
        "Bank of Ireland",
        "Johnson & Johnson",
        "Ludwig van Beethoven",
        "Jean-Luc Alvarez-Pedrosa",
        "Siobhán O'Connor",
        "J.P. Morgan",
        "Mend My Bike",
        "AT&T",
        "3M",
        "GPT-4",
        "Halo 3",
        "iPhone",
        "zentiva.com",
        "Disney+",
    ],
)
def test_a_name_is_found_whole(name):
    assert terms_in_text(f"Yesterday we chose {name}. Margins rose.") == [name]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Quenouille spoke. Michael agreed. Demand rose.", ["Quenouille", "Michael"]),
        ("Although Zentiva's sales fell, I'm glad.", ["Zentiva"]),
        ("Bright Harvest grew. We like Bright Harvest.", ["Bright Harvest"]),
        ("Uh, the Zent- Zentiva Zentiva deal.", ["Zentiva"]),
        ("In March our CFO put EBITDA in Germany at USD5.2M, or 40M.", []),
        ("We sold in the U.S. Demand rose in the Q&A. Nobody left.", []),
        ("Write to Ann@Zentiva.com or see https://zentiva.com/Reports.", []),
        ("DRIVING PROFITABLE GROWTH AT ZENTIVA\n• Launched Ozempic", ["ZENTIVA", "Ozempic"]),
        ("Strong Momentum Across Our Portfolio\nMark Young", ["Mark Young"]),
        (f"{'and so on ' * 7}with Bright\r\nHarvest as well.", ["Bright Harvest"]),
    ],
)
def test_only_a_capital_that_means_something_counts(text, expected):
    assert [name.text for name in names(text)] == expected


@pytest.mark.parametrize(
    "text",
    [
        "The next question comes from Ines Varga from Piper Sandler.",
        "With me is Ines Varga, our CFO, who left Piper Sandler.",
        "We asked Dr. Ines Varga about Piper Sandler.",
        "We hired Ines Varga of Piper Sandler.",
        "Next is Ines Varga, then Piper Sandler. Thanks, Ines.",
    ],
)
def test_a_person_is_known_by_the_words_round_the_name(text):
    kinds = {name.text: name.kind for name in names(text)}
    assert (kinds["Ines Varga"], kinds["Piper Sandler"]) == ("person", None)


def test_a_vocabulary_also_holds_the_parts_of_a_persons_name():
    terms = terms_in_text('"We grew," said Ines J. van Dijk.')
    assert terms == ["Ines J. van Dijk", "Ines", "Dijk"]


@pytest.mark.realdata
def test_most_listed_terms_of_real_calls_are_found_in_short_lists(data):
    results = [measure(path) for path in data.glob("earnings22/*.nlp")]
    assert sum(len(r.found) for r in results) >= 0.9 * sum(len(r.present) for r in results) > 0
    assert sum(r.words for r in results) <= 100 * len(results)


@pytest.mark.realdata
def test_most_listed_terms_of_real_documents_are_found_in_short_lists(data):
    results = [measure(path) for path in data.glob("documents/*.pdf")]
    assert sum(len(r.found) for r in results) >= 0.9 * sum(len(r.present) for r in results) > 0
    assert max(r.words for r in results) <= 100


@pytest.mark.parametrize("name", ["C++", "C#", "F#", ".NET", "A+", "Disney+", "E*TRADE"])
@pytest.mark.parametrize("text", ["We teach {} here.", "{} is what we teach.", "Skills\n{}\n"])
def test_a_sign_that_is_part_of_a_name_stays(name, text):
    assert terms_in_text(text.format(name)) == [name]


def test_a_terminals_colours_are_no_part_of_a_name():
    assert terms_in_text("We met \x1b[1;32mExane\x1b[0m today.") == ["Exane"]
