"""Failures that users of other tools' custom vocabularies report, on the default system.

The audio is the sample, or is cut from it. Whisper's failures are in `test_whisper.py`.
"""

import io
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from wordfreq import top_n_list

from earmark import Term, Vocabulary
from earmark.audio import SAMPLE_RATE, Recording
from tests.media import media

pytestmark = pytest.mark.model

EXAMPLES = Path(__file__).parents[2] / "examples"
TERMS = ["Kessaryn", "Zyntara", "Dravonyx Labs", "Quorvia"]


@pytest.fixture(scope="module")
def samples():
    return Recording(EXAMPLES / "sample.opus").read()


@pytest.fixture(scope="module")
def heard(parakeet):
    """The sample's transcript under any list. It is encoded once."""
    encoded = parakeet.encode(EXAMPLES / "sample.opus")
    return lambda *terms, **options: parakeet.decode(encoded, terms, **options)


def cut(samples, *spans):
    parts = (samples[int(start * SAMPLE_RATE) : int(end * SAMPLE_RATE)] for start, end in spans)
    return np.concatenate(list(parts))


def hiss(seconds, level):
    noise = np.random.default_rng(0).normal(0, level, int(seconds * SAMPLE_RATE))
    return noise.astype(np.float32)


def changed(plain, transcript):
    """The words that the plain transcript does not have."""
    before = plain.text.split()
    return [word for word in transcript.text.split() if word not in before]


@pytest.mark.parametrize("level", [0, 0.003])
def test_silence_gives_nothing_whatever_the_list(parakeet, level):
    transcript = parakeet.transcribe(hiss(3, level), TERMS, sample_rate=SAMPLE_RATE, strength=5)
    assert (transcript.text, transcript.corrections) == ("", [])


def test_a_term_that_is_all_that_was_said_is_kept(parakeet, samples):
    sound = np.concatenate([hiss(0.5, 1e-4), cut(samples, (4.5, 5.4)), hiss(1, 1e-4)])
    assert parakeet.transcribe(sound, TERMS, sample_rate=SAMPLE_RATE).text.strip(",.") == "Zyntara"


@pytest.mark.parametrize(
    "terms",
    [
        pytest.param(["Exane", "BRI Danareksa", "Nestlé"], id="unrelated"),
        pytest.param(["Kohl", "DIS", "Nuu", "Stron", "Wii", "Fore", "LAPS"], id="short"),
        pytest.param(["Billington", "Platfora", "Porchise", "Kwarta"], id="alike"),
        pytest.param(["ERN", "Form", "Plete", "Mains"], id="inside a word"),
        pytest.param(["Billingstuff | billing stuff", "Demandware"], id="half said"),
    ],
)
def test_a_list_of_what_was_not_said_changes_nothing(heard, terms):
    assert replace(heard(*terms), suggestions=[]) == heard()


def test_a_short_list_is_written_only_where_it_was_said(heard):
    assert changed(heard(), heard("Codex", "Zyntara")) == ["Zyntara,"]


def test_a_list_leaves_the_other_words_their_punctuation_and_their_times(heard):
    plain, listed = heard(), heard(*TERMS)
    # Unaided, the model is torn between labs and Labs, so the term's words are taken by position.
    terms = {6: "Kessaryn", 13: "Zyntara,", 23: "Dravonyx", 24: "Labs.", 27: "Quorvia"}
    assert {at: listed.words[at].text for at in terms} == terms
    before, after = (
        [w for at, w in enumerate(t.words) if at not in terms] for t in (plain, listed)
    )
    assert after == before


def test_a_term_of_one_word_takes_the_place_of_all_that_were_said_for_it(heard):
    assert "purchase of DravonyxLabs. Demand" in heard("DravonyxLabs").text


def test_a_second_pass_changes_nothing(parakeet, heard):
    text = heard(*TERMS).text
    again = parakeet.correct(EXAMPLES / "sample.opus", text, TERMS)
    assert (again.text, again.corrections) == (text, [])


def test_a_plural_keeps_its_ending(heard):
    assert "purchase of Dravonyx Labs. Demand" in heard("Dravonyx Lab").text


def test_a_possessive_keeps_its_ending_and_either_apostrophe(parakeet, samples):
    # The 's is the last sound of "remains".
    sound = cut(samples, (3.15, 3.76), (10.5, 11.05), (11.49, 11.6), (5.68, 7.1))
    assert "Quorvia's new" in parakeet.transcribe(sound, TERMS, sample_rate=SAMPLE_RATE).text
    draft = "This quarter, Corvia’s new billing platform."
    fixed = parakeet.correct(sound, draft, TERMS, sample_rate=SAMPLE_RATE)
    assert fixed.text == "This quarter, Quorvia’s new billing platform."


@pytest.mark.parametrize(
    ("term", "written"),
    [
        # These are everyday words, which only a weight makes a name.
        (Term("Morning&Welcome", weight=2), "Good Morning&Welcome to"),
        ("4Quorvia", "Demand 4Quorvia remains"),
        ("Zyn-Tara", "launched Zyn-Tara, our"),
        ("Quórvià", "for Quórvià remains"),
        ("Żyntäřa", "launched Żyntäřa, our"),
        ("X Æ A-12 | zin tara", "launched X Æ A-12, our"),
    ],
)
def test_symbols_digits_and_accents_are_matched_as_said_and_written_as_listed(heard, term, written):
    assert written in heard(term).text


def test_a_term_that_the_model_cannot_spell_is_reported(heard):
    transcript = heard("東芝", "Zyntara")
    assert [each.term for each in transcript.skipped_terms] == ["東芝"]
    assert "Zyntara" in transcript.text


def test_terms_in_code_and_in_a_file_do_the_same_on_a_short_clip(parakeet, samples):
    lists = (TERMS, Vocabulary.read(EXAMPLES / "sample.terms.txt"))
    sound = cut(samples, (9.9, 12.3))
    one, other = (parakeet.transcribe(sound, terms, sample_rate=SAMPLE_RATE) for terms in lists)
    assert one == other
    assert [correction.term for correction in one.corrections] == ["Quorvia"]


def test_a_huge_weight_never_leaves_part_of_a_term(heard):
    transcript = heard(Term("Billingsgatehouse", weight=1000), Term("Zyntara", weight=1000))
    new = {word.strip(".,") for word in changed(heard(), transcript)}
    assert "Zyntara" in new
    assert new <= {"Zyntara", "Billingsgatehouse"}


def test_a_thousand_terms_are_all_used_and_do_no_harm(heard):
    others = [word.title() for word in top_n_list("en", 42_000)[40_000:] if word.isalpha()]
    transcript = heard(*others[:996], *TERMS)
    assert (transcript.text, transcript.skipped_terms) == (heard(*TERMS).text, [])


def test_no_word_is_lost_or_doubled_and_every_term_is_helped_for_seven_minutes(parakeet, samples):
    # Without the pauses between sentences, seams fall in speech, and each in another place.
    sentence = cut(samples, (3.15, 5.1), (5.5, 6.95), (7.15, 9.8))
    repeats = 70
    sound = np.tile(sentence, repeats)
    assert len(sound) > 7 * 60 * SAMPLE_RATE
    transcript = parakeet.transcribe(sound, TERMS, sample_rate=SAMPLE_RATE)
    said = "this quarter we launched zyntara our new billing platform and completed the purchase of"
    words = [word.text.strip(".,").lower() for word in transcript.words]
    assert words == [*said.split(), "dravonyx", "labs"] * repeats


def test_quiet_telephone_speech_on_the_right_channel_is_heard(parakeet, samples):
    right = samples[: len(samples) // 2 * 2].reshape(-1, 2).mean(axis=1) / 100
    call = media("wav", "pcm_s16le", np.stack([0 * right, right], 1), rate=8_000)
    text = parakeet.transcribe(io.BytesIO(call), TERMS).text
    assert "we launched Zyntara, our new billing platform" in text


def test_an_array_is_heard_at_its_own_rate(parakeet, samples):
    stereo = np.repeat(cut(samples, (9.9, 12.3)), 3)[:, None].repeat(2, axis=1)
    assert "Demand for Quorvia" in parakeet.transcribe(stereo, TERMS, sample_rate=48_000).text
