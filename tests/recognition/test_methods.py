from types import SimpleNamespace

import numpy as np
import pytest

from earmark.decoding.transducer import greedy
from earmark.recognition.methods import SearchMethod
from earmark.recognition.models import TdtEncoding
from earmark.recognition.options import Options
from earmark.recognition.policy import FilePolicy
from earmark.recognition.session import Session
from earmark.recognition.windows import Window
from tests.biasing.search.searching import MODEL, sound
from tests.decoding.toys import ToyTransducer
from tests.recognition.tones import ToneModel

TOY = ToyTransducer(["▁Seks", "."])


@pytest.mark.parametrize(
    ("terms", "language", "text"),
    [([], None, "Six."), (["Acme"], "en", "Six."), ([], "da", "Seks."), (["Seks"], None, "Seks.")],
)
def test_a_lone_six_is_english_unless_the_language_or_the_list_says_otherwise(
    terms, language, text
):
    model = SimpleNamespace(tdt=TOY)
    method = SearchMethod(model, Options.of(terms, language=language))
    passage = method.decode(TdtEncoding(greedy(TOY, TOY.frames("▁Seks", "."))))
    passage = passage.decided(Window(None, 0, 1, True)) if terms == ["Seks"] else passage
    assert [word.text for word in passage.words] == [text]


@pytest.mark.parametrize("is_awaited", [False, True])
def test_a_file_is_decided_when_all_is_heard_and_a_stream_as_it_comes(is_awaited):
    """The model doubts its spelling of the name only in the second of three windows."""
    model, sent = ToneModel(), []
    model.tdt = MODEL
    method = SearchMethod(model, Options.of(["Olsavsky"]))
    windows = [
        (
            Window(np.zeros(0), 5 * at, 5 * at + 5, at == 2),
            TdtEncoding(greedy(MODEL, sound(script, odds))),
        )
        for at, (script, odds) in enumerate(
            [("Ask Ols[oa]vsky", 1e14), ("or Ols[oa]vsky", 2), ("and Ols[oa]vsky", 1e14)]
        )
    ]
    session = Session(
        model, method, FilePolicy(model), on_final=sent.append if is_awaited else None
    )
    text = session.run_encoded(windows).text
    assert text == f"Ask {'Olsovsky' if is_awaited else 'Olsavsky'} or Olsavsky and Olsavsky"
    assert " ".join(passage.text for passage in sent) == text * is_awaited
