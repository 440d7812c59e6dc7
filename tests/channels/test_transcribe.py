import io
import pickle
import sys
from types import SimpleNamespace

import pytest

import earmark
from earmark.errors import InputError, UsageError
from tests.channels.stereo import delayed, leaking, stacked, talks
from tests.media import media

RATE = {"sample_rate": 16_000}
TERMS = ["Kessaryn", "Zyntara", "Dravonyx"]


@pytest.fixture
def own(monkeypatch):
    """A user's system that gives text alone, and the keywords of each call to it."""
    calls = []

    def transcribe(audio, vocabulary, sample_rate, **keywords):
        calls.append(keywords)
        return f"Um, this is call {'ABC'[len(calls) - 1]}."

    module = SimpleNamespace(
        load=lambda: SimpleNamespace(transcribe=transcribe),
        released=lambda: SimpleNamespace(transcribe=lambda audio, vocabulary, sample_rate: "Hi."),
    )
    monkeypatch.setitem(sys.modules, "own_sides", module)
    return earmark.load("own_sides:load"), calls


def test_a_users_system_gets_the_mix_and_a_warning_says_what_that_loses(own, caplog):
    system, calls = own
    system.transcribe(stacked(*talks()), channels="mix", **RATE)
    assert not caplog.text
    assert system.transcribe(stacked(*talks()), **RATE).segments is None
    assert calls == [{}, {}]
    assert "different speech and are mixed" in caplog.text


def test_separating_and_restyling_are_done_for_a_users_system(own, caplog):
    system, calls = own
    transcript = system.transcribe(
        stacked(*talks()), channels="separate", style="readable", speakers=2, **RATE
    )
    assert calls == [{}, {}]
    assert [(each.speaker, each.text) for each in transcript.segments] == [
        ("Speaker 1", "This is call A."),
        ("Speaker 2", "This is call B."),
    ]
    assert "gives no times" in caplog.text


def test_a_late_copy_is_left_out_for_a_users_system_too(own, caplog):
    a, _ = talks()
    assert own[0].transcribe(stacked(delayed(a, 3), a), **RATE).text == "Um, this is call A."
    assert caplog.messages == [
        "the recording: only channel 2 is used; the others repeat it or hold no speech"
    ]


def test_separating_one_channel_says_that_there_is_one(own, caplog):
    assert own[0].transcribe(talks()[0], channels="separate", **RATE).text == "Um, this is call A."
    assert "has one channel" in caplog.text


def test_too_many_channels_are_mixed_with_a_warning_and_cannot_be_separated(own, caplog):
    many = stacked(*[talks()[0][:1000]] * 17)
    own[0].transcribe(many, **RATE)
    assert "its 17 channels are mixed" in caplog.text
    with pytest.raises(InputError, match="has 17 channels; up to 16"):
        own[0].transcribe(many, channels="separate", **RATE)


def test_a_users_system_gets_speakers_and_voices_only_as_they_were_set(own, caplog):
    system, calls = own
    a, b = talks()
    system.transcribe(a, speakers=3, **RATE)
    system.transcribe(a, voices={"Ana": b}, **RATE)
    assert calls[0] == {"speakers": 3}
    assert list(calls[1]) == ["voices"]
    assert (calls[1]["voices"]["Ana"] == b).all()
    assert "its transcript has none" in caplog.text
    with pytest.raises(UsageError, match=r"own_sides:released: cannot call transcribe.*speakers"):
        earmark.load("own_sides:released").transcribe(a, speakers="auto", **RATE)


@pytest.fixture(scope="module")
def call():
    """Both talk at once, and the one on the right starts first."""
    a, b = talks()
    return stacked(*leaking(delayed(b, 1)[:128_000], a[:128_000], -25))


@pytest.mark.model
def test_both_sides_of_a_call_are_written_by_every_route(parakeet, call, caplog):
    reports = []
    file = io.BytesIO(media("wav", "pcm_f32le", call))
    transcript = parakeet.transcribe(file, TERMS, progress=lambda *each: reports.append(each))
    first, second = (
        " ".join(word.text for word in transcript.words if word.speaker == f"Speaker {number}")
        for number in (1, 2)
    )
    assert "welcome to the Kessaryn" in first
    assert "fourth quarter" in second
    assert "welcome" not in second
    assert reports == [(4, 8), (8, 8)]
    assert "2 channels carry different speech" in caplog.text
    encoded = pickle.loads(pickle.dumps(parakeet.encode(call, **RATE)))
    assert parakeet.decode(encoded, TERMS) == transcript


@pytest.mark.model
def test_a_draft_is_corrected_where_turns_overlap(parakeet, call):
    draft = (
        "Good morning, and welcome to the Kessarin earnings call. "
        "Thanks. How did it do in the fourth quarter? "
        "This quarter we launched Zintara, our new billing platform."
    )
    fixed = parakeet.correct(call, draft, TERMS, **RATE)
    assert fixed.text == draft.replace("Kessarin", "Kessaryn").replace("Zintara", "Zyntara")
    assert [fix.start for fix in fixed.corrections] == pytest.approx([1.5, 4.4], abs=0.3)
