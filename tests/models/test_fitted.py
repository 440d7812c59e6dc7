import pytest

from earmark.models import fitted
from earmark.models.parakeet import ParakeetCtc, ParakeetTdt
from tests.models.checkpoints import write_checkpoint


@pytest.mark.usefixtures("home")
@pytest.mark.parametrize("name", ["calibration", "voices", "phones"])
def test_a_new_fit_converts_again_only_the_model_that_uses_it(tmp_path, monkeypatch, name):
    kinds, installed = (ParakeetTdt, ParakeetCtc), fitted.installed
    sources = [write_checkpoint(tmp_path / kind.model_type, kind.model_type) for kind in kinds]

    def folders():
        return [kind.download(source) for kind, source in zip(kinds, sources, strict=True)]

    before = folders()
    # The arrays stay the same, since a ZIP file may have bytes after its end.
    monkeypatch.setattr(fitted, "installed", lambda each: installed(each) + b" " * (each == name))
    after = folders()
    assert after[0] != before[0]
    assert after[1] == before[1]
