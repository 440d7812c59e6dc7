from earmark.lab.bench.contexts import given_terms, lookalikes, scored_terms
from earmark.lab.bench.lookalikes import real_swaps
from earmark.lab.dataset import Clip
from earmark.language.english.language import ENGLISH


def test_the_rarest_word_of_a_term_is_exchanged_for_a_near_one():
    swaps = real_swaps(["oral prednisone", "3M"], "Take oral prednisone from 3M", ENGLISH)
    assert swaps == {"oral prednisone": "oral prednisolone"}


def test_a_word_that_is_said_is_no_lookalike():
    swaps = real_swaps(["prednisone"], "Not prednisolone's dose but prednisone", ENGLISH)
    assert "prednisolone" not in swaps.values()


def test_the_list_holds_no_term_that_is_said_and_both_kinds_are_scored():
    said = ("prednisone", "3M")
    clip = Clip(
        id="1", file_id="1", text="3M's prednisone", dictionary=said, keywords=(*said, "Citi")
    )
    assert lookalikes(clip) == ("prednisolone",)
    assert given_terms(clip, "lookalike") == ("Citi", "prednisolone")
    assert scored_terms(clip, "lookalike") == (*said, "prednisolone")
