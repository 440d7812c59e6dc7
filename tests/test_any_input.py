"""Whatever a user's file holds, its reader gives a result or an `InputError` that names it."""

import io
import json
from contextlib import contextmanager

import pytest
from hypothesis import given
from hypothesis import strategies as st

from earmark import Vocabulary
from earmark.audio import Recording
from earmark.correcting import Draft
from earmark.errors import InputError
from earmark.lab.dataset import open_dataset
from earmark.scoring.rows import score_file
from tests.correcting.mending import edits_of
from tests.lab.dataset.samples import wav
from tests.media import media, tone
from tests.vocabulary.test_files import ROWS, workbook

TEXTS = st.sampled_from(["", " ", "Kessar in", "Primenow", "a.wav", "1,5", "\0", "\ud83d", "/"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | TEXTS | st.just(10**400),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXTS, inner, max_size=2),
    max_leaves=4,
)


def spoiled(*extra_keys, **fields):
    """A good object, with anything at all in a few of its fields."""
    faults = st.dictionaries(st.sampled_from([*fields, *extra_keys]), VALUES, max_size=2)
    return st.builds(dict.__or__, st.fixed_dictionaries(fields), faults)


def damaged(data):
    """With a few bytes overwritten, and perhaps cut short."""

    def overwrite(changes, length):
        return bytes(changes.get(at, byte) for at, byte in enumerate(data[:length]))

    places = st.integers(0, len(data) - 1)
    changes = st.dictionaries(places, st.integers(0, 255), max_size=4)
    return st.builds(overwrite, changes, st.none() | places)


@contextmanager
def or_an_error_naming(name):
    message = name
    try:
        yield
    except InputError as error:
        message = str(error)
    assert name in message


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("any")
    (folder / "a.wav").write_bytes(wav(range(1600)))
    return folder


@given(st.lists(spoiled("sounds_like", "weight", term=TEXTS) | VALUES, max_size=3))
def test_a_list_in_json(items):
    with or_an_error_naming("a.json"):
        assert len(Vocabulary.parse(json.dumps(items).encode(), "a.json")) <= len(items)


@given(damaged(workbook(ROWS)))
def test_a_workbook(data):
    with or_an_error_naming("a.xlsx"):
        assert len(Vocabulary.parse(data, "a.xlsx")) <= 3


ROW = {"text": TEXTS, "dictionary": st.lists(TEXTS, max_size=2)}


@given(st.lists(spoiled("id", "keywords", "file_id", "error", hypothesis=TEXTS, **ROW), max_size=2))
def test_score_rows(folder, rows):
    (path := folder / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    with or_an_error_naming("rows.jsonl"):
        total = score_file(path, "global", rules="paper", normalizer="whisper")
        assert json.loads(json.dumps(total.to_dict(), allow_nan=False))["errors"] >= 0


@given(st.lists(spoiled("id", "keywords", "offset", "duration", audio=TEXTS, **ROW), max_size=2))
def test_a_manifest(folder, rows):
    (path := folder / "clips.jsonl").write_text("\n".join(map(json.dumps, rows)))
    with or_an_error_naming("clips.jsonl"):
        dataset = open_dataset(path)
        assert len(list(dataset.audio(dataset.clips))) == len(rows)


WORDS = st.lists(spoiled(word=TEXTS, start=st.just(1), end=st.just(2)), max_size=3)


@given(spoiled(text=TEXTS, words=WORDS, segments=st.lists(spoiled(text=TEXTS, words=WORDS))))
def test_a_draft_in_json(stored):
    with or_an_error_naming("a.json"):
        draft = Draft(json.dumps(stored).encode(), "a.json")
        assert json.loads(draft.edited(edits_of(draft.text))).keys() == stored.keys()


@pytest.mark.parametrize(
    ("container", "codec"),
    [("wav", "pcm_s16le"), ("mp3", "libmp3lame"), ("ogg", "libopus"), ("mp4", "aac")],
)
@given(data=st.data())
def test_a_recording(container, codec, data):
    content = data.draw(damaged(media(container, codec, tone(0.02 if container == "wav" else 0.2))))
    with or_an_error_naming("call"):
        assert Recording(io.BytesIO(content), name="call").read().size
