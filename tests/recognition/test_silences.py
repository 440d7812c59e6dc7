import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from earmark.recognition.windows import Splitter
from tests.recognition.tones import GAP_SECONDS, RATE, WORD_SECONDS, said, speech, tone_system

SCRIPTS = st.lists(st.sampled_from(["we sell boats", "and cars", "0.7", "2.3", "31"]), min_size=1)


@settings(max_examples=25, deadline=None)
@given(SCRIPTS)
def test_words_keep_their_times(script):
    text, clock, starts = " ".join(["0.3", *script]), 0, []
    for each in text.split():
        starts += [clock] * each.isalpha()
        clock += WORD_SECONDS + GAP_SECONDS if each.isalpha() else float(each)
    system, reports = tone_system(), []
    transcript = system.transcribe(
        speech(text), sample_rate=RATE, progress=lambda *report: reports.append(report)
    )
    assert transcript.text == said(text)
    assert [word.start for word in transcript.words] == pytest.approx(starts, abs=0.02)
    assert reports[-1] == pytest.approx((clock, clock))
    assert system.decode(system.encode(speech(text), sample_rate=RATE)) == transcript


@settings(max_examples=25, deadline=None)
@given(SCRIPTS, st.lists(st.floats(0, 1), max_size=30))
def test_the_windows_do_not_depend_on_how_the_audio_was_divided(script, places):
    samples = speech(" ".join(script))

    def windows(pieces):
        found = Splitter(6, 1, skips_silence=True).split(pieces)
        return [(each.samples.tobytes(), each.offset, each.cut, each.skips) for each in found]

    pieces = np.split(samples, sorted(int(place * len(samples)) for place in places))
    assert windows(pieces) == windows([samples])


def test_a_term_across_a_long_silence_spans_its_words():
    transcript = tone_system().transcribe(
        speech("9 acme 9 global"), ["Acme Global"], sample_rate=RATE
    )
    [fix], (first, last) = transcript.corrections, transcript.words
    assert (fix.start, fix.end) == (first.start, last.end) == pytest.approx((9, 18.7), abs=0.02)


@pytest.mark.parametrize("noise", [0, 0.0005])
def test_silence_is_not_encoded_and_a_speaker_40_db_down_is(noise):
    samples = np.concatenate([speech("we sell 30"), speech("boats 30", gain=0.003)])
    samples += np.random.default_rng(0).normal(0, noise, len(samples)).astype(np.float32)
    system = tone_system()
    assert system.transcribe(samples, sample_rate=RATE).text == "we sell boats"
    assert system.acoustic_model.seconds_encoded < 8


def test_a_job_can_be_given_up_in_a_long_silence():
    def give_up(done, total):
        raise TimeoutError(done)

    with pytest.raises(TimeoutError, match=r"^0\.0$"):
        tone_system().transcribe(np.zeros(700 * RATE, np.int16), sample_rate=RATE, progress=give_up)
