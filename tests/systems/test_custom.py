import sys

import numpy as np
import pytest

import earmark
from earmark.errors import ModelError, UsageError

AUDIO = np.zeros(1_600, np.float32)
MODULE = """
import earmark

print("loading")

class Echo:
    def __init__(self, **settings):
        self.settings = settings

    def transcribe(self, audio, vocabulary, **options):
        return earmark.Transcript(f"{len(audio)} {vocabulary} {options} {self.settings}")

class Plain:
    def transcribe(self, audio, vocabulary, sample_rate):
        return {"text": "hello", "none": None}[vocabulary[0]]

class Timed:
    def transcribe(self, audio, vocabulary, sample_rate):
        from earmark.transcript import Segment, Word
        words = [Word("five", 0, 1), Word("dollars", 1, 2)]
        return earmark.Transcript("$5.", words, [Segment("$5.", 0, 2)])
"""


@pytest.fixture(autouse=True)
def module_in_the_current_folder(tmp_path, monkeypatch):
    (tmp_path / "own.py").write_text(MODULE)
    (tmp_path / "broken.py").write_text("import absent_library")
    (tmp_path / "json.py").write_text(MODULE)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    yield
    sys.modules.pop("own", None)


def test_it_gets_samples_strings_and_only_what_the_user_set(capsys):
    system = earmark.load("own:Echo", model="big", settings={"bonus": 2})
    transcript = system.transcribe(AUDIO, ["Nguyen | win"], sample_rate=16_000)
    assert transcript.text == "1600 ['Nguyen'] {'sample_rate': 16000} {'model': 'big', 'bonus': 2}"
    assert (transcript.system, transcript.duration) == ("own:Echo", 0.1)
    assert "'language': 'de'" in system.transcribe(AUDIO, language="de", sample_rate=16_000).text
    assert capsys.readouterr().out == ""


def test_it_may_be_named_by_its_file_and_with_settings(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path.parent)
    name = f"{tmp_path.name}/own.py:Echo,strength=2,sizes=[1, 2],kind=big"
    transcript = earmark.load(name, settings={"kind": "small"}).transcribe(
        AUDIO, sample_rate=16_000
    )
    assert transcript.text.endswith("{'kind': 'big', 'strength': 2, 'sizes': [1, 2]}")
    assert transcript.system == name


def test_its_faults_become_one_line():
    system = earmark.load("own:Plain")
    assert system.transcribe(AUDIO, ["text"], sample_rate=16_000).text == "hello"
    with pytest.raises(ModelError, match=r"KeyError: 'other' \(own.py, line 15\)"):
        system.transcribe(AUDIO, ["other"], sample_rate=16_000)
    with pytest.raises(ModelError, match="must return an earmark"):
        system.transcribe(AUDIO, ["none"], sample_rate=16_000)
    with pytest.raises(UsageError, match=r"cannot call transcribe.*strength"):
        system.transcribe(AUDIO, ["text"], strength=2, sample_rate=16_000)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("absent.py:Echo", "there is no file absent.py"),
        ("json.py:Echo", "another module is named json"),
        ("own:Plain,bonus=2", "has no setting 'bonus'; it has: none"),
        ("./own:Echo", "give your system as module:factory"),
        ("own:Absent", "has no function or class Absent"),
        ("builtins:dict", "has no transcribe method"),
        ("broken:load", "No module named 'absent_library'"),
    ],
)
def test_a_wrong_name_says_what_is_wrong(name, message):
    with pytest.raises(earmark.EarmarkError, match=message):
        earmark.load(name)


def test_its_words_follow_its_text():
    transcript = earmark.load("own:Timed").transcribe(AUDIO, sample_rate=16_000)
    assert [(word.text, word.start, word.end) for word in transcript.words] == [("$5.", 0, 2)]
