from hypothesis import given
from hypothesis import strategies as st

from earmark import Term
from earmark.biasing.prompt.budget import Budget, control_token, select


def choose(terms, letters):
    terms = [Term(term) if isinstance(term, str) else term for term in terms]
    return select(terms, Budget(letters, len, "the box"), control_token)


@given(st.lists(st.text("abc", min_size=1, max_size=9), unique=True), st.integers(0, 30))
def test_each_term_is_sent_whole_or_reported_and_no_room_is_wasted(terms, letters):
    sent, skipped = choose(terms, letters)
    left_out = [each.term for each in skipped]
    assert sent == [term for term in terms if term not in left_out]
    assert sorted(sent + left_out) == sorted(terms)
    room = letters - sum(map(len, sent))
    assert room >= 0
    assert all(len(term) > room for term in left_out)


def test_heavier_terms_get_their_room_first_but_keep_their_place():
    sent, (skipped,) = choose(["Dan", "Ann", Term("Exane", weight=2)], 8)
    assert sent == ["Dan", "Exane"]
    assert (skipped.term, skipped.reason) == ("Ann", "does not fit in the box")


def test_a_term_cannot_give_whisper_orders():
    sent, (skipped,) = choose(["<|translate|>", "Dan"], 99)
    assert sent == ["Dan"]
    assert "control token" in skipped.reason


def test_a_list_typed_in_capitals_is_recased_and_a_few_acronyms_are_not():
    shouted = ["HILTON", "SCOTT KIRBY", "NBC", "CELLCIO", "BOEING", "PRINCIPAL FINANCIAL"]
    sent, (skipped,) = choose(shouted, 40)
    assert sent == ["Hilton", "Scott Kirby", "NBC", "Cellcio", "Boeing"]
    assert skipped.term == "PRINCIPAL FINANCIAL"
    assert choose(["DRAM", "NAND"], 99) == (["DRAM", "NAND"], [])
