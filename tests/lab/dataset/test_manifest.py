import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from earmark.errors import InputError
from earmark.lab.dataset import Clip, clip_audio, open_dataset
from tests.lab.dataset.samples import TENTH, wav, write_manifest

RAMP = np.arange(30_000)


def lengths(dataset):
    return {clip.id: len(audio) for clip, audio in dataset.audio(dataset.clips)}


def test_a_row_names_a_recording(tmp_path):
    dataset = open_dataset(write_manifest(tmp_path))
    assert dataset.clips[3] == Clip("3", "3", "hello Nestlé", ("Nestlé",), ("Nestlé",))
    assert lengths(dataset)["3"] == 4 * TENTH


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("cp1252"),
        lambda text: text.replace("\n", "\r\n\r\n").encode(),
        lambda text: text.replace('"text"', '"Text"').replace("audio_filepath", "AUDIO").encode(),
        lambda text: text.replace('"3.wav"', '".\\\\3.wav"').replace('["', '["", " ').encode(),
        lambda text: json.dumps(list(map(json.loads, text.splitlines())), indent=1).encode(),
    ],
)
def test_a_manifest_reads_the_same_however_it_was_saved(tmp_path, save):
    path = write_manifest(tmp_path)
    clean = open_dataset(path)
    path.write_bytes(save(path.read_text("utf-8")))
    saved = open_dataset(path)
    assert (saved.clips, lengths(saved)) == (clean.clips, lengths(clean))


def test_duration_cuts_only_a_recording_that_has_offsets(tmp_path):
    rows = [
        {"audio_filepath": "3.wav", "text": "", "offset": "0.25", "dictionary": ["B"]},
        {"audio_filepath": "2.wav", "text": "", "duration": 0.1},
        {"audio_filepath": "3.wav", "text": "", "duration": 0.1, "dictionary": ["A"]},
    ]
    dataset = open_dataset(write_manifest(tmp_path, rows))
    assert lengths(dataset) == {"0": 1.5 * TENTH, "1": 3 * TENTH, "2": TENTH}
    assert [clip.keywords for clip in dataset.clips] == [("B", "A"), (), ("B", "A")]


def test_a_recording_is_decoded_once_whatever_the_order_of_its_rows(tmp_path, monkeypatch):
    opened, real = [], clip_audio.Recording
    monkeypatch.setattr(
        clip_audio, "Recording", lambda path, **o: opened.append(path) or real(path, **o)
    )
    rows = [
        {"audio_filepath": name, "text": "", "offset": offset, "duration": 0.1}
        for offset in (0.2, 0.1, 0.15)
        for name in ("2.wav", "3.wav")
    ]
    assert set(lengths(open_dataset(write_manifest(tmp_path, rows))).values()) == {TENTH}
    assert len(opened) == 2


@given(st.lists(st.tuples(st.integers(0, 33_000), st.none() | st.integers(1, 20_000)), max_size=5))
def test_stretches_equal_slices_of_the_whole(stretches):
    content = wav(RAMP)
    spans = [clip_audio.AudioSpan(content, a / 16_000, b and b / 16_000) for a, b in stretches]
    for (start, length), cut in zip(stretches, clip_audio.decode(spans), strict=True):
        if start >= len(RAMP):
            assert "no audio after" in str(cut)
        else:
            np.testing.assert_array_equal(cut * 32_768, RAMP[start:][:length])


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"file": "0.wav", "text": ""}, "line 1: no 'audio_filepath' field; it has: 'file'"),
        ({"audio": "0.wav", "sentence": ""}, "line 1: no 'text' field; it has: .*'sentence'"),
        ({"audio": "0.wav", "text": "", "offset": "1,5"}, "'offset' must be a number of seconds"),
        ({"audio": "0.wav", "text": "", "offset": -1}, "'offset' must be a number of seconds"),
        ({"audio": " ", "text": ""}, "must be the path of a recording"),
    ],
)
def test_a_bad_row_names_the_cause(tmp_path, row, message):
    with pytest.raises(InputError, match=message):
        open_dataset(write_manifest(tmp_path, [row]))
