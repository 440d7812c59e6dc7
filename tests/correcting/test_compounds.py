import pytest

from earmark.correcting import learn


def learnt(old, new):
    texts = (f"We talked about the {words} report for an hour." for words in (old, new))
    return [str(term) for term in learn(*texts)]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        *((old, "10-K") for old in ("10K", "10 K", "ten K", "10k")),
        *((old, "Amazon.com") for old in ("amazon dot com", "Amazon com", "Amazon. Com")),
        *((old, "AT&T") for old in ("AT and T", "ATT", "AT & T", "A T and T")),
        ("P L", "P&L"),
        *((old, "re:Invent") for old in ("reInvent", "reinvent", "re invent")),
        ("Procter and Gamble", "Procter & Gamble"),
        ("OBrien", "O'Brien"),
        ("Obrien", "O’Brien"),
        ("Coca Cola", "Coca-Cola"),
        ("non GAAP", "non-GAAP"),
        ("GPT 4o", "GPT-4o"),
        ("omega 3", "omega-3"),
        ("e commerce", "e-commerce"),
        ("403b", "403(b)"),
        ("TCP IP", "TCP/IP"),
        ("ir at acme dot com", "ir@acme.com"),
        ("Wal-Mart", "Walmart"),
        ("Goldman-Sachs", "Goldman Sachs"),
    ],
)
def test_marks_inside_a_term_are_learnt(old, new):
    assert learnt(old, new) == [new]
    assert learnt(new, new) == []


@pytest.mark.parametrize(
    ("old", "new", "entry"),
    [
        ("post SARS CoV 2", "post-SARS-CoV-2", "SARS-CoV-2"),
        ("B 52 era", "B-52-era", "B-52"),
        ("AT and T's", "AT&T's", "AT&T"),
        ("10 K", "10\N{NON-BREAKING HYPHEN}K", "10-K"),
    ],
)
def test_the_entry_is_the_term_alone_as_a_keyboard_types_it(old, new, entry):
    assert learnt(old, new) == [entry]


@pytest.mark.parametrize(
    ("old", "new", "entry"),
    [
        ("P and L", "P&L", "P&L"),
        ("T Mobile", "T-Mobile", "T-Mobile"),
        ("Booking dot com", "Booking.com", "Booking.com"),
        ("Rolls Royce", "Rolls-Royce", "Rolls-Royce"),
        ("Non GAAP", "Non-GAAP", "non-GAAP"),
        ("T cell", "T-cell", "T-cell"),  # Nothing tells this capital from that of `E-commerce`.
    ],
)
def test_a_term_that_opens_a_sentence_keeps_only_its_own_capital(old, new, entry):
    texts = (f"{words} figures come next week." for words in (old, new))
    assert [str(term) for term in learn(*texts)] == [entry]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("long term", "long-term"),
        ("long-term", "long term"),
        ("Long Term", "Long-Term"),
        ("Kessaryn based", "Kessaryn-based"),
        ("10 Year", "10-Year"),
        ("top 10", "top-10"),
        ("pre IPO", "pre-IPO"),
        ("email", "e-mail"),
        ("b but", "b-but"),
        ("US China", "US-China"),
        ("1000", "1,000"),
        ("Q1 Q2", "Q1-Q2"),
        ("120 80", "120/80"),
        ("and or", "and/or"),
        ("US", "U.S."),
        ("Dont", "Don't"),
        ("Research and Development", "Research & Development"),
        ("Kessaryns", "Kessaryn's"),
        ("costs. Then", "costs.Then"),
        ("Amazon, I think", "Amazon-I think"),
        ("Amazon, Google", "Amazon - Google"),
        ("Amazon, Google", "Amazon—Google"),
        ("Amazon, Google", "Amazon/Google"),
        ("Amazon-Google", "Amazon, Google"),
        ("Amazon Prime", '"Amazon" (Prime)'),
    ],
)
def test_ordinary_punctuation_teaches_nothing(old, new):
    assert learnt(old, new) == []
