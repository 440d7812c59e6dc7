"""Speakers through OpenAI's own client: `diarized_json`, known voices and the other formats."""

import base64
import io
import socket
from itertools import groupby

import httpx
import numpy as np
import pytest
from openai.types.audio import TranscriptionDiarized

from earmark.audio import Recording
from earmark.server.app import create_app
from earmark.server.work import WorkQueue
from earmark.transcript import Transcript, Word
from earmark.vocabulary import Vocabulary
from tests.media import media, tone
from tests.server.fakes import PLAIN, Dialogue, Fixed, Pitches, running
from tests.server.serving import serving
from tests.server.test_app import CALL, EXAMPLES, ROUTE, client_of, refusal, transcribe

NAMES, REFERENCES = "known_speaker_names", "known_speaker_references"
TURNS = ["Welcome to the Kesserin call.", "We bought Dravonix labs today."]


def data_url(content, kind="audio/wav", encode=base64.b64encode):
    return f"data:{kind};base64,{encode(content).decode()}"


SPEECH = (EXAMPLES / "sample.opus").read_bytes()
VOICE = data_url(SPEECH, "audio/ogg; codecs=opus")


def diarize(client, **fields):
    model = "gpt-4o-transcribe-diarize"
    return transcribe(client, model=model, response_format="diarized_json", **fields)


@pytest.fixture(scope="module")
def system():
    return Dialogue()


@pytest.fixture(scope="module")
def url(system):
    with running(system, max_bytes=10**8) as address:
        yield address


@pytest.fixture(scope="module")
def client(url):
    with client_of(url) as opened:
        yield opened


def test_diarized_json_is_in_the_clients_own_types(client, system):
    answer = diarize(client.with_raw_response, chunking_strategy="auto")
    body = TranscriptionDiarized.model_validate_json(answer.text)
    assert (body.text, body.duration, body.usage.seconds) == (PLAIN, 5, 5)
    assert [(s.id, s.speaker, s.start, s.end, s.text) for s in body.segments] == [
        ("seg_0", "A", 0, 2.4, TURNS[0]),
        ("seg_1", "B", 2.5, 4.9, TURNS[1]),
    ]
    assert system.requests[-1].speakers == "auto"


def test_a_count_of_speakers_reaches_the_system_and_none_is_the_default(client, system):
    diarize(client, extra_body={"speakers": 2})
    transcribe(client)
    assert [request.speakers for request in system.requests[-2:]] == [2, None]


def test_channels_are_separated_or_mixed_as_asked():
    sides = np.zeros((80_000, 2), "f4")
    sides[:48_000, 0], sides[48_000:, 1] = tone(3, hertz=300), tone(2, hertz=500)
    call = ("call.wav", media("wav", "pcm_s16le", sides))
    with running(Pitches()) as url, client_of(url) as client:
        apart = transcribe(client, file=call, extra_body={"channels": "separate"})
        mixed = transcribe(client, file=call, extra_body={"channels": "mix"})
    turns = [(each["speaker"], each["text"]) for each in apart.segments]
    assert turns == [("Speaker 1", "300"), ("Speaker 2", "500")]
    assert mixed.text == "300"


@pytest.mark.parametrize(("name", "stranger"), [("<b>Zoë</b>", "A"), ("A", "B")])
def test_a_known_speaker_is_named_and_a_stranger_gets_a_free_letter(client, name, stranger):
    answer = diarize(client, **{NAMES: [name], REFERENCES: [VOICE]})
    assert [each.speaker for each in answer.segments] == [name, stranger]


def test_references_pair_with_names_and_may_be_larger_than_other_text(client, system):
    speech = np.tile(Recording(io.BytesIO(SPEECH)).read(), 3)
    long = media("wav", "pcm_f64le", speech[: 30 * 16_000])
    short = media("flac", "flac", speech[: 4 * 16_000])
    urls = [data_url(long), data_url(short, "audio/flac;rate=16000", base64.encodebytes)]
    assert len(urls[0]) > 2_000_000
    transcribe(client, **{NAMES: ["Ana", "Bo"], REFERENCES: urls})
    voices = system.requests[-1].voices
    assert [(v.name, round(len(v.samples) / 16_000)) for v in voices] == [("Ana", 30), ("Bo", 4)]


@pytest.mark.parametrize(
    ("names", "references", "param", "cause"),
    [
        (["Ana"], [], REFERENCES, "one reference for each name"),
        ([], [VOICE], NAMES, "one reference for each name"),
        (["Ana", "Ana"], [VOICE] * 2, NAMES, "'Ana' is given twice"),
        (["Ana", " "], [VOICE] * 2, NAMES, "1 to 100 characters"),
        (list("abcdefghijklmnopq"), ["data:"] * 17, NAMES, "the limit is 16"),
        (["Ana"], ["data:audio/wav;base64,@@"], REFERENCES, "'Ana': not valid base64"),
        (["Ana"], [data_url(b"")], REFERENCES, "'Ana': the file is empty"),
        (["Ana"], [data_url(b"minutes")], REFERENCES, "'Ana': not a recording"),
        (["Ana"], [data_url(media("flac", "flac", tone(31)))], REFERENCES, "longer than 30 s"),
        (["Ana"], [data_url(media("flac", "flac", tone(0.2)))], REFERENCES, "is too short"),
        (["Ana"], [data_url(media("flac", "flac", tone(5) * 0))], REFERENCES, "is silent"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_known_speaker_is_refused_with_its_cause(client, names, references, param, cause):
    error = refusal(client, **{NAMES: names, REFERENCES: references})
    assert (error.status_code, error.param) == (400, param)
    assert cause in error.body["message"]


def test_references_past_the_limit_are_refused(client):
    error = refusal(client, **{NAMES: ["Ana", "Bo"], REFERENCES: ["a" * (10**7 + 1)] * 2})
    assert error.status_code == 413
    assert "over 20 MB in all" in error.message


def test_a_reference_is_never_fetched_or_opened(client, tmp_path):
    (path := tmp_path / "ana.wav").write_bytes(CALL[1])
    with socket.create_server(("127.0.0.1", 0)) as listener:
        link = f"http://127.0.0.1:{listener.getsockname()[1]}/ana.wav"
        for reference in (link, str(path), path.as_uri()):
            error = refusal(client, **{NAMES: ["Ana"], REFERENCES: [reference]})
            assert "not a data URL" in error.message
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_a_reference_sent_as_a_file_is_told_to_be_a_data_url(url):
    answer = httpx.post(url + ROUTE, files={"file": CALL, f"{REFERENCES}[]": CALL})
    assert answer.status_code == 400
    assert "takes data URLs" in answer.json()["error"]["message"]


def test_speakers_show_in_every_other_format(client):
    def ask(format):
        return transcribe(client, response_format=format, **{NAMES: ["Ana"], REFERENCES: [VOICE]})

    plain, verbose, both = ask("json"), ask("verbose_json"), ["Ana", "Speaker 1"]
    assert plain.text == PLAIN
    assert [each["speaker"] for each in plain.segments] == both
    assert [each.speaker for each in verbose.segments] == both
    assert [verbose.words[0].speaker, verbose.words[-1].speaker] == both
    assert f"<v Ana>{TURNS[0]}" in ask("vtt")
    for format in ("text", "srt"):
        assert f"Ana: {TURNS[0]}" in ask(format)
    assert "segments" not in transcribe(client).to_dict()


def test_more_speakers_than_letters_are_still_told_apart():
    words = [Word("Yes.", n, n + 1, speaker=f"Speaker {n + 1}") for n in range(28)]
    with running(Fixed(Transcript("Yes. " * 28, words))) as url, client_of(url) as client:
        assert [each.speaker for each in diarize(client).segments][-3:] == ["Z", "AA", "AB"]


def test_silence_has_no_segments():
    with running(Fixed(Transcript("", [], []))) as url, client_of(url) as client:
        assert diarize(client).segments == []


@pytest.mark.model
def test_the_real_model_names_a_known_voice_and_letters_the_other(parakeet):
    """The voice of `sample.opus` gives the answer in `dialogue.opus`."""
    app = create_app(WorkQueue(parakeet, 32, 10**7), Vocabulary())
    with serving(app) as url, client_of(url) as client:
        known = {NAMES: ["Ana"], REFERENCES: [VOICE]}
        answer = diarize(client, file=EXAMPLES / "dialogue.opus", **known)
    assert [name for name, _ in groupby(each.speaker for each in answer.segments)] == ["A", "Ana"]
