from types import SimpleNamespace

import pytest

from earmark.decoding.transducer import greedy
from earmark.recognition.methods import SearchMethod
from earmark.recognition.models import TdtEncoding
from earmark.recognition.options import Options
from tests.decoding.toys import ToyTransducer

TOY = ToyTransducer(["▁Seks", "."])


@pytest.mark.parametrize(
    ("terms", "language", "text"),
    [([], None, "Six."), (["Acme"], "en", "Six."), ([], "da", "Seks."), (["Seks"], None, "Seks.")],
)
def test_a_lone_six_is_english_unless_the_language_or_the_list_says_otherwise(
    terms, language, text
):
    model = SimpleNamespace(tdt=TOY, ctc=None)
    method = SearchMethod(model, Options.of(terms, language=language))
    passage = method.decode(TdtEncoding(greedy(TOY, TOY.frames("▁Seks", "."))))
    assert [word.text for word in passage.words] == [text]
