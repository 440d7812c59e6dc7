import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from earmark import Term
from earmark.audio import Recording
from earmark.errors import UsageError
from tests.recognition.tones import LEXICON, RATE, said, speech, tone_system

EXAMPLES = Path(__file__).parents[3] / "examples"
TALK = "we sell boats and cars to people in the group who like boats and cars"
COMPANY = "Acme Global Widget Holdings Group"


@pytest.fixture
def system():
    return tone_system()


def fed(stream, samples, size=RATE // 10):
    return [stream.feed(samples[at : at + size]) for at in range(0, len(samples), size)]


def texts(updates):
    return [" ".join(word.text for word in update.words) for update in updates if update.words]


@settings(max_examples=40, deadline=None)
@given(
    st.lists(st.sampled_from([*LEXICON, "0.5", "1", "6"]), min_size=1, max_size=90),
    st.lists(st.floats(0, 1), max_size=120),
)
def test_every_word_is_final_once_however_the_audio_is_divided(script, places):
    samples, stream = speech("0.3 " + " ".join(script)), tone_system().stream()
    pieces = np.split(samples, sorted(int(place * len(samples)) for place in places))
    early = [word for piece in pieces for word in stream.feed(piece).words]
    transcript = stream.finish()
    assert transcript.text.lower() == said(" ".join(script))
    assert early == transcript.words[: len(early)]
    times = [time for word in transcript.words for time in (word.start, word.end)]
    assert times == sorted(times)
    assert transcript.duration == pytest.approx(len(samples) / RATE, abs=1e-3)


def test_words_are_pending_and_then_final_within_seconds(system):
    updates = fed(system.stream(), speech(f"{TALK} " * 4))
    delays = [at / 10 - word.end for at, each in enumerate(updates, 1) for word in each.words]
    assert len(delays) > 50
    assert max(delays) < 4
    assert updates[19].pending.startswith("we sell boats")


@pytest.mark.parametrize("pause", [0.3, 0.8, 3])
def test_a_pause_makes_every_word_final_and_ends_the_speaking(system, pause):
    stream = system.stream(pause_seconds=pause)
    updates = fed(stream, speech(f"{TALK} {pause - 0.3}"))
    assert updates[-1].speaking
    updates += fed(stream, speech("0.4"))
    assert " ".join(texts(updates)) == TALK
    assert (updates[-1].pending, updates[-1].speaking) == ("", False)


def test_a_dictated_command_may_follow_a_long_pause(system):
    samples = speech(
        "we sell boats in the north. 6 comma 3 and cars period. 3 new line 3 to people 3"
    )
    stream = system.stream(style="dictation")
    live = "".join(update.text for update in [*fed(stream, samples), stream.flush()])
    whole = system.transcribe(samples, sample_rate=RATE, style="dictation").text
    assert live.lstrip() == stream.finish().text == whole
    assert whole == "we sell boats in the north, and cars.\nTo people"


@pytest.mark.parametrize("noise", [0, 0.0005])
def test_silence_is_not_decoded(system, noise):
    stream = system.stream()
    samples = np.random.default_rng(0).normal(0, noise, 60 * RATE).astype(np.float32)
    assert not any(each.words or each.pending or each.speaking for each in fed(stream, samples))
    assert stream.finish().text == ""
    assert system.acoustic_model.seconds_encoded < 3


def test_a_speaker_40_db_below_the_last_is_heard(system):
    stream = system.stream()
    fed(stream, np.concatenate([speech("we sell 0.5"), speech("boats 5 and cars", gain=0.003)]))
    assert stream.finish().text == "we sell boats and cars"


@pytest.mark.parametrize("lead", range(5))
@pytest.mark.parametrize("hesitation", ["", "1"])
def test_a_term_of_several_words_is_final_whole(system, lead, hesitation):
    before = " ".join(TALK.split()[: 3 + lead])
    stream = system.stream([COMPANY])
    updates = fed(stream, speech(f"{before} acme global widget {hesitation} holdings group and 2"))
    [update] = [each for each in updates if "acme" in " ".join(texts([each])).lower()]
    assert COMPANY in texts([update])[0]
    assert [fix.term for fix in update.corrections] == [COMPANY]
    assert stream.finish().corrections == update.corrections


def test_the_start_of_a_term_is_not_held_for_ever(system):
    assert (
        " ".join(texts(fed(system.stream([COMPANY]), speech("we sell acme 2")))) == "we sell acme"
    )


def test_the_list_changes_for_the_words_that_are_not_yet_final(system):
    stream = system.stream([Term("Kessaryn", sounds_like=("kessarin",))])
    fed(stream, speech("we sell kessarin 2 we like kessarin"))
    stream.set_vocabulary([Term("Quessarine", sounds_like=("kessarin",))])
    fed(stream, speech("2"))
    stream.set_vocabulary(None)
    fed(stream, speech("kessarin"))
    assert stream.finish().text == "we sell Kessaryn we like Quessarine kessarin"


@pytest.mark.parametrize("failing", range(1, 5))
def test_a_pass_that_gives_nothing_loses_and_doubles_no_word(system, failing):
    system.acoustic_model.fails_on = (failing,)
    stream = system.stream()
    fed(stream, speech(f"{TALK} {TALK}"))
    assert stream.finish().text == f"{TALK} {TALK}"


def test_a_caller_that_has_fallen_behind_catches_up_at_about_a_files_cost(system):
    text = " ".join([TALK] * 30)
    stream, samples = system.stream(), speech(text)
    assert len(stream.feed(samples).words) > len(text.split()) - 8
    assert stream.finish().text == text
    assert system.acoustic_model.seconds_encoded < 1.5 * len(samples) / RATE


@pytest.mark.parametrize("lead", range(4))
def test_the_readable_style_is_what_a_file_would_get(system, lead):
    samples = speech(
        f"{'we ' * (lead > 0)}{'sell boats to ' * lead}um twenty five percent of them. 2"
    )
    stream = system.stream(style="readable")
    text = " ".join(texts(fed(stream, samples)))
    assert "25%" in text
    assert text == stream.finish().text
    assert text == system.transcribe(samples, sample_rate=RATE, style="readable").text


@pytest.mark.parametrize("rate", [8000, 11025, 44100, 48000])
def test_any_sample_rate_and_16_bit_stereo(system, rate):
    samples = (speech(TALK, rate) * 32767).astype(np.int16)
    stream = system.stream(sample_rate=rate)
    fed(stream, np.stack([samples, samples], axis=1), 1021)
    assert stream.finish().text == TALK


def test_memory_does_not_grow_with_length(system):
    stream, samples = system.stream(), speech("we sell boats 60")
    tracemalloc.start()
    try:
        held = []
        for _ in range(8):
            fed(stream, samples, RATE)
            held.append(tracemalloc.get_traced_memory()[0])
    finally:
        tracemalloc.stop()
    assert held[-1] - held[1] < RATE * 4  # One second of audio.


def test_flush_keeps_the_stream_open_and_finish_ends_it(system):
    stream = system.stream()
    stream.feed(speech("we sell"))
    assert texts([stream.flush()]) == ["we sell"]
    stream.feed(speech("boats"))
    assert stream.transcript().text == "we sell"
    assert stream.finish().text == stream.finish().text == "we sell boats"
    with pytest.raises(UsageError, match="has ended"):
        stream.feed(speech("cars"))


@pytest.mark.parametrize(
    ("option", "message"),
    [({"sample_rate": 16}, "hertz"), ({"pause_seconds": 0}, "pause"), ({"style": "x"}, "style")],
)
def test_a_bad_option_is_refused_at_once(system, option, message):
    with pytest.raises(UsageError, match=message):
        system.stream(**option)


def test_a_system_that_cannot_stream_says_so_by_name(system):
    system.can_stream = False
    with pytest.raises(UsageError, match="tones cannot transcribe live"):
        system.stream()


@pytest.mark.model
def test_the_real_model_writes_the_listed_names_live(parakeet):
    stream = parakeet.stream(["Zyntara"])
    updates = fed(stream, Recording(EXAMPLES / "sample.opus").read(), RATE // 2)
    assert len(texts(updates)) > 2
    assert [fix.term for fix in stream.finish().corrections] == ["Zyntara"]


def test_pending_words_have_the_time_at_which_they_start(system):
    stream = system.stream()
    first = next(update for update in fed(stream, speech(f"2 {TALK}")) if update.pending)
    assert first.pending_start == pytest.approx(2, abs=0.1)
    assert stream.flush().pending_start is None
