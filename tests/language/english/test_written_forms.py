"""Prices, telephone numbers, addresses, abbreviations and numbers said in short."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from earmark.language.english.figures import with_figures
from earmark.language.tokens import TextToken
from tests.language.english.test_figures import thorough, written
from tests.language.spelling import SMALL, spelt


@thorough
@given(
    st.integers(1, 9999),
    st.integers(1, 99),
    st.sampled_from([("dollars", "cents", "$"), ("euros", "cents", "€"), ("pounds", "pence", "£")]),
    st.booleans(),
)
def test_any_price_keeps_its_value_and_its_currency(whole, cents, currency, is_short):
    unit, subunit, sign = currency
    rest = "oh " * (cents < 10) + spelt(cents) if is_short else f"and {spelt(cents)} {subunit}"
    assert written(f"It costs {spelt(whole)} {unit} {rest}.") == (
        f"It costs {sign}{whole:,}.{cents:02}."
    )


@thorough
@given(
    st.lists(st.text("0123456789", min_size=1, max_size=5), min_size=1, max_size=4),
    st.sampled_from(["zero", "oh"]),
)
def test_a_number_read_out_keeps_every_digit_or_its_words(groups, nought):
    names = [nought, *SMALL[1:10]]
    said = ", ".join(" ".join(names[int(digit)] for digit in group) for group in groups)
    text = written(f"Call me on {said}.").removeprefix("Call me on ")[:-1]
    assert text == said or text.replace("-", "").replace(" ", "") == "".join(groups)


@thorough
@given(st.integers(101, 250), st.integers(40, 99), st.booleans())
def test_any_blood_pressure_keeps_both_values(high, low, is_short):
    hundreds, rest = divmod(high, 100)
    short = f"{spelt(hundreds)} {'oh ' * (rest < 10)}{spelt(rest)}"
    said = f"{short if is_short and rest else spelt(high, british=True)} over {spelt(low)}"
    assert written(f"Her pressure is {said}.") == f"Her pressure is {high}/{low}."


def test_any_amount_without_its_hundred_keeps_its_value():
    for hundreds in range(1, 10):
        for rest in range(21, 100):
            said = f"up to {spelt(hundreds)} {spelt(rest)} million dollars"
            assert written(said) == f"up to ${hundreds}{rest} million"


users, hosts = (
    st.lists(st.sampled_from(names.split()), min_size=1, max_size=3)
    for names in ("ana reyes sales b12", "example north mail 3m")
)


@given(users, hosts, st.sampled_from(["com", "org", "co.uk"]), st.sampled_from([" dot ", "."]))
def test_any_address_keeps_its_parts(user, host, ending, dot):
    user, host = ".".join(user), ".".join([*host, ending])
    assert written(f"Write to {user} at {host}".replace(".", dot)) == f"Write to {user}@{host}"
    assert written(f"Go to {host} slash news".replace(".", dot)) == f"Go to {host}/news"


@pytest.mark.parametrize(
    "case",
    """
    That comes to twelve dollars fifty. | That comes to $12.50.
    It was 4 euros 20 at the station | It was €4.20 at the station
    a dollar fifty each, or nine pounds ninety-nine | $1.50 each, or £9.99
    from two dollars fifty to three dollars ten | from $2.50 to $3.10
    Revenue rose to forty million pounds | Revenue rose to £40 million
    a profit of five to six million pounds | a profit of £5 million to £6 million
    ten pounds sterling, five thousand yen | £10, ¥5,000
    five Canadian dollars and nine point five lakh rupees | 5 Canadian dollars and 9.5 lakh rupees
    we paid for ten pounds of apples | we paid for 10 pounds of apples
    the fee applies to bags over fifty pounds | the fee applies to bags over 50 pounds
    we shipped forty million pounds at a profit | we shipped 40 million pounds at a profit
    Call me on five five five, zero one four two. | Call me on 555-0142.
    My number is 415 555 2671. | My number is 415-555-2671.
    Dial one eight hundred, five five five, oh one nine nine | Dial 1-800-555-0199
    Call five five five, twelve thirty-four after lunch | Call 555-1234 after lunch
    Ring oh two oh, seven nine four six, double oh one two | Ring 020 7946 0012
    Reach us at plus four four, two oh, 7946 0958 | Reach us at +44 20 7946 0958
    The phone number is plus 44-20-7946-0012 | The phone number is +44 20 7946 0012
    five dollars twenty or thirty times | five dollars twenty or 30 times
    It's four one five, five five five, two six seven one | It's 415-555-2671
    call nine one one from room four oh two | call 911 from room 402
    my account number is five five five zero one four two | my account number is 5550142
    Write to Anna.ray at example.com. | Write to anna.ray@example.com.
    My email is j smith at example dot co dot U K | My email is jsmith@example.co.uk
    Reach me at mark twenty three at example dot com | Reach me at mark23@example.com
    Please email I R at example.org with questions | Please email ir@example.org with questions
    It's john underscore smith at example dot com | It's john_smith@example.com
    She works at example dot com | She works at example.com
    Email us at example dot com | Email us at example.com
    I wrote to a friend at example dot com | I wrote to a friend at example.com
    your interest in Amazon dot com and | your interest in Amazon.com and
    Go to W W W dot example dot org slash about dash us. | Go to www.example.org/about-us.
    at https colon slash slash docs.example.org | at https://docs.example.org
    on example.com forward slash investors | on example.com/investors
    It was one thirty five over eighty five today | It was 135/85 today
    BP 140 over 95, pulse sixty | BP 140/95, pulse 60
    our annual report on Form 10K and | our annual report on Form 10-K and
    We filed the ten Q and an eight K yesterday. | We filed the 10-Q and an 8-K yesterday.
    in our most recent 10 K and twenty F filings | in our most recent 10-K and 20-F filings
    They filed an S one last week, and their 10Ks | They filed an S-1 last week, and their 10-Ks
    non-gap and comparable gap measures | non-GAAP and comparable GAAP measures
    Non gap EPS rose, and gap earnings fell | Non-GAAP EPS rose, and GAAP earnings fell
    the P and L, our P L, the first quarter PL | the P&L, our P&L, the first quarter P&L
    R and D, S G and A and M and A | R&D, SG&A and M&A
    the Q and A's end, the QA session | the Q&A's end, the Q&A session
    the S and P five hundred, the S and P500 | the S&P 500, the S&P 500
    her four oh one K, his 401k, a five oh one C three | her 401(k), his 401(k), a 501(c)(3)
    B to B and B two C, open twenty four seven | B2B and B2C, open 24/7
    a ten K run for fifty K users | a 10K run for 50K users
    pre-covid nineteen and COVID 19-related | pre-COVID-19 and COVID-19-related
    after COVID nineteen percent left | after COVID 19% left
    we added one seventy one branches | we added 171 branches
    INR eight one eight four crores | INR 8,184 crores
    it was two fifty five point one million | it was 255.1 million
    two point five X in the R two pool | 2.5x in the R2 pool
    I bought it for twenty pounds | I bought it for £20
    It's info at example dot com | It's info@example.com
    Time for Q and a. | Time for Q&A.
    thirty five p a share at ten p m | 35p a share at 10 p m
    It's five five five, zero one four two | It's 555-0142
    The train leaves at seven forty five. | The train leaves at 7:45.
    Gap operating margins fell in F Y 2022 | GAAP operating margins fell in FY 2022
    As noted in the ten K, risks remain | As noted in the 10-K, risks remain
    less than a hundred | less than 100
    """.strip().splitlines(),
)
def test_written_forms(case):
    said, expected = map(str.strip, case.split("|"))
    assert written(said) == expected
    assert written(expected) == expected


@pytest.mark.parametrize(
    "said",
    """
    five dollars twenty times | the baby was nine pounds ten
    the code is five five five, zero one four two
    the calls numbered 555, 1234 | call 250, 1200 times
    count one two three, four five six seven | call five five five, zero one four
    my number is 2500000 people | on the call, 250, 1200 and 1300 were named
    Look at dot com stocks | the dot com bubble | we went to buy dot com stocks | a big dot com
    on early dot com companies | we want to use dot net | at big river dot org | a polka dot co
    The slides are available at example.com | Our email is hosted at example.com
    Send them to look at example.com | Talk to people at example.com | see example.com/twenty
    ten.smith@example.com | John@Example.com | example.com at example.org | Email Ana at noon
    we sold 120 over 80 days | the pressure cost 150 over 90 days | 140 over 95
    a 10K run | 10K users | we filed 10K claims | The SEC fined him 10K. | She ran in our 10K.
    our 8K TVs | $10K | the file is 10K | it was 20 F outside | about 401K users | room 403 B
    options M and A | K, P and L | A P P L E | between R and D | five m and a half | from B to C
    send it to QA | The QA team has questions | an MA in history | the PL season | on Mill Rd
    the cost of PPE | DNA costs fell | we acquired MA members | an SGA baby's growth
    Contact Acme at acme.com | Join us at noon at example.com | we won 24-7
    mind the gap | stop gap measures | the pay gap results from it | shares of Gap earnings
    non-gap acidosis | a gap year | Gap earnings rose as stores opened | add 5 g of salt | 247
    we won twenty four seven | three D batteries | two X chromosomes | plan B two years ago
    five ten million | six twelve months | take two fifty milligrams | it is three fifty dollars
    two fifty million dollar deals | I think two forty five works | at two forty five shares fell
    phase two fifty million | four twenty five percent | we had two twelve packs
    how about twenty fifteen | the call starts at nine oh five | flights start at two forty nine
    Gap earnings rose | a gap financial advisers fill | Upload the file to our S3. | rooms R and D
    The bus was going at one twenty. | At the meeting gas was at three twenty.
    We had questions for QA. | Read the details on the F1. | take plan B to C
    can we do twenty fifteen | Does twenty ten work for you? | let's make it twenty fifteen
    """.replace("\n", "|")
    .strip(" |")
    .split("|"),
)
def test_what_only_looks_like_a_written_form_stays(said):
    assert written(said) == said.strip()


@pytest.mark.parametrize("said", ["on Form ten K", "at Acme dot com", "the P and L"])
@pytest.mark.parametrize("change", [{"is_fixed": True}, {"follows_pause": True}])
def test_nothing_is_joined_to_a_listed_term_or_across_a_pause(said, change):
    *tokens, last = [TextToken.of(word, index) for index, word in enumerate(said.split())]
    last = replace(last, **change)
    assert with_figures([*tokens, last])[-1] == last


def test_a_listed_term_may_be_part_of_an_address():
    at, name, *rest = [TextToken.of(word, n) for n, word in enumerate("at Acme dot com".split())]
    assert with_figures([at, replace(name, is_fixed=True), *rest])[-1].text == "Acme.com"


@pytest.mark.parametrize("loop", ["w dot ", "five, ", "b ", "x at "])
def test_a_loop_is_left_alone(loop):
    said = loop * 3000 + "end"
    assert written(said) == said
