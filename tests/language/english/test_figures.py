import re
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from earmark.language.english.figures import with_figures
from earmark.language.tokens import TextToken
from tests.language.spelling import SCALES, SMALL, spelt

thorough = settings(max_examples=300)
# Groups of three digits, so that round numbers and gaps are as likely as others.
numbers = st.lists(st.integers(0, 999) | st.sampled_from([0, 1, 100]), min_size=1, max_size=5).map(
    lambda groups: sum(group * 1000**place for place, group in enumerate(groups))
)


def written(text):
    tokens = [TextToken.of(word, index) for index, word in enumerate(text.split())]
    return " ".join(token.text for token in with_figures(tokens))


def value(figure):
    digits, scale = re.fullmatch(r"\$?([\d,.]+)(?: (\w+illion))?%?", figure).groups()
    return Decimal(digits.replace(",", "")) * SCALES.get(scale, 1)


@thorough
@given(numbers, st.sampled_from(" -"), st.booleans(), st.sampled_from(["", " dollars"]))
def test_any_number_spelt_out_keeps_its_value(number, joint, british, unit):
    said = f"It was {spelt(number, joint, british)}{unit}."
    # `Two million five` often means two and a half million.
    is_open = number > 10**6 and 0 < number % 10**6 < 10 and not british
    if is_open or (number < 10 and not unit):
        assert written(said) == said
    else:
        assert value(written(said).removeprefix("It was ")[:-1]) == number


@thorough
@given(
    st.integers(0, 999),
    st.text("0123456789", min_size=1, max_size=4),
    st.sampled_from(["", " percent", " million", " billion dollars"]),
)
def test_any_decimal_keeps_its_value_and_its_places(whole, places, unit):
    figure = written(f"{spelt(whole)} point {' '.join(SMALL[int(d)] for d in places)}{unit}")
    scale = next((size for name, size in SCALES.items() if name in unit), 1)
    assert value(figure) == Decimal(f"{whole}.{places}") * scale
    assert f".{places}" in figure


def test_a_recogniser_stuck_in_a_loop_is_left_alone():
    said = "one hundred and " * 2000 + "one"
    assert written(said) == said


def test_every_year_is_itself():
    for year in range(1101, 2100):
        century, rest = divmod(year, 100)
        if rest:
            said = f"in {spelt(century)} {'oh ' * (rest < 10)}{spelt(rest)}"
            assert written(said) == f"in {year}"


@thorough
@given(st.integers(1, 999), st.integers(1, 999), st.sampled_from(["to", "or"]))
def test_a_range_keeps_both_ends_or_its_words(low, high, link):
    said = f"{spelt(low)} {link} {spelt(high)} percent"
    first, second = written(said).split(f" {link} ")
    assert first in (spelt(low), str(low), f"{low}%")
    assert second in (f"{spelt(high)} percent", f"{high}%")


@pytest.mark.parametrize(
    "case",
    """
    forty three point seven billion dollars in Q four twenty sixteen | $43.7 billion in Q4 2016
    43.7 billion dollars, or 22 percent | $43.7 billion, or 22%
    Twenty-two per cent, (fifteen percent) | 22%, (15%)
    three Q and H one two thousand twenty-one | 3Q and H1 2021
    two thousand people in two thousand | 2,000 people in 2000
    twenty twenty one's results | 2021's results
    twenty twenty one first quarter | 2021 first quarter
    the nineteen nineties, her mid-forties | the 1990s, her mid-40s
    March thirty first twenty twenty one | March 31, 2021
    June thirty twenty twenty, or the fifth of May | June 30, 2020, or the 5th of May
    June twenty twenty one | June 2021
    ten thirty to eleven a.m., twelve oh five PM | 10:30 to 11 a.m., 12:05 PM
    at three thirty tomorrow, or five o'clock | at 3:30 tomorrow, or 5 o'clock
    ten dollars and five cents, five cents | $10.05, 5 cents
    a billion dollars, a hundred dollar bill | $1 billion, a $100 bill
    four million euros and five pounds | €4 million and 5 pounds
    two and a half percent of twelve hundred | 2.5% of 1,200
    between five and fifteen percent | between 5% and 15%
    two to 3% | 2% to 3%
    between two hundred and three hundred | between 200 and 300
    five to ten million dollars | $5 million to $10 million
    nine hundred to one point two billion dollars | 900 to $1.2 billion
    five hundred thousand to two million dollars | $500,000 to $2 million
    from twenty nineteen to five percent | from 2019 to 5%
    take point five milligrams every twelve hours | take 0.5 milligrams every 12 hours
    one to two milligrams, two puffs | 1 to 2 milligrams, two puffs
    at that point twenty percent left | at that point 20% left
    a twenty-five-year-old in the twenty first century | a 25-year-old in the 21st century
    they won twenty one to three | they won 21 to 3
    two billion, twenty percent higher | 2 billion, 20% higher
    slide five on COVID nineteen | slide 5 on COVID-19
    for fiscal twenty one to forty million dollars | for fiscal 21 to $40 million
    route sixty six to ninety thousand dollars | route 66 to $90,000
    Dim lamp three to twenty percent | Dim lamp 3 to 20%
    option one or twenty percent off | option one or 20% off
    weeks eleven and twelve to fifteen percent | weeks 11 and 12 to 15%
    people over sixty five to seventy percent | people over 65 to 70%
    raise the pension at sixty five to seventy percent | raise the pension at 65 to 70%
    margins rose in twenty one to thirty percent | margins rose in 21 to 30%
    from three hundred to five percent | from 300 to 5%
    we cut it for Q two of twenty three to forty percent | we cut it for Q2 of 23 to 40%
    we cut the weight of tests three to five percent | we cut the weight of tests 3 to 5%
    we raised prices five to ten percent | we raised prices 5% to 10%
    we raised guidance to ten to twelve percent | we raised guidance to 10% to 12%
    an increase of ten to fifteen percent | an increase of 10% to 15%
    we are targeting eight to ten percent | we are targeting 8% to 10%
    the war ended by nineteen forty five | the war ended by 1945
    net zero by twenty fifty | net zero by 2050
    the class of nineteen ninety nine | the class of 1999
    prices doubled since nineteen ninety nine | prices doubled since 1999
    from nineteen thirty nine to nineteen forty five | from 1939 to 1945
    Good morning and welcome to our twenty twenty call | Good morning and welcome to our 2020 call
    the two thousand eight crisis | the 2008 crisis
    about two thousand twenty students | about 2,020 students
    twelve hundred BC | 1200 BC
    ports three thousand and four thousand | ports 3000 and 4000
    go to localhost three thousand | go to localhost 3000
    ISO twenty seven thousand one | ISO 27001
    my account number is forty five thousand two hundred | my account number is 45200
    sixteen hundred Pennsylvania Avenue | 1600 Pennsylvania Avenue
    the seven thousand series | the 7000 series
    the room holds two thousand people | the room holds 2,000 people
    we hired three thousand last year | we hired 3,000 last year
    we meet at two fifteen on Friday | we meet at 2:15 on Friday
    """.strip().splitlines(),
)
def test_figures_are_written_as_in_a_newspaper(case):
    said, expected = map(str.strip, case.split("|"))
    assert written(said) == expected


@pytest.mark.parametrize(
    "said",
    """
    one second | no one | one of the two | which one am I | one-on-one | my two cents
    two five hundred milligram tablets | a thirty second delay
    nine one one | fifty fifty | sixty-forty | five five five, twenty twenty
    ten to five | at ten thirty | it closed at ten thirty today | at fourteen hundred hours
    twenty to thirty thousand | two or three hundred | twenty, thirty thousand
    from thirty to twenty thousand | between one hundred and fifty thousand
    two thirds | a tenth | twenty three hundredths | ten and three quarters | two and a half weeks
    half a million dollars | a million and a half | thanks a million | a couple hundred
    the score was twenty twenty one
    it costs nineteen ninety nine | twenty twenty vision | about twenty thirty minutes
    eleven seventy five to twelve dollars | two million five
    at one point five people left | version one point two point three | five foot ten
    twenty five-year plans | twenty first time buyers | twenty dollar bills | the eleventh hour
    five billion and twenty percent | ten thousand, five hundred more | twenty... five percent
    June twenty two thousand nine | in two thousand nine patients | H one N one
    at Forever Twenty One | Twelve Angry Men | twenty 5 | $5 million dollars | 1500 | 007
    twenty 1st | March 31st | they quoted fifty to sixty thousand dollars
    the total comes to nineteen eighty seven | your bill is twenty eighteen
    I got it for twenty fifteen | shares rose to nineteen sixty two | open until eleven thirty
    the summer pass is nineteen ninety five | be home by twenty thirty | sunset is twenty fifteen
    the train leaves around nineteen forty two | in summer we close by nineteen thirty
    the headphones are nineteen eighty nine | call me after twenty ten | Entry is twenty twenty five
    gas was at three fifty on Monday | up by two fifty yesterday | in fifteen twenty countries
    """.replace("\n", "|")
    .strip(" |")
    .split("|"),
)
def test_idioms_names_and_phrases_with_two_readings_stay(said):
    assert written(said) == said.strip()
