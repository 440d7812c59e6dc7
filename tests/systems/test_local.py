import gc
import pickle
import subprocess
import sys
import weakref
from pathlib import Path

import pytest

import earmark

SAMPLE = Path(__file__).parents[2] / "examples" / "sample.opus"


@pytest.mark.model
@pytest.mark.parametrize(
    ("name", "model"),
    [
        ("parakeet", None),
        ("tdt-ctc-ws", None),
        ("ctc-ws", None),
        ("whisper", "openai/whisper-tiny"),
    ],
)
def test_an_encoding_survives_pickling_and_no_cache_outlives_the_recogniser(name, model):
    system = earmark.load(name, model=model)
    encoded = system.encode(SAMPLE)
    copy = pickle.loads(pickle.dumps(encoded))
    transcript = system.decode(copy, ["Zyntara"])
    assert "Zyntara" in transcript.text
    assert transcript == system.decode(encoded, ["Zyntara"])

    parts = vars(system.acoustic_model)
    networks = [weakref.ref(parts[key]) for key in parts.keys() & {"tdt", "ctc", "whisper"}]
    assert networks
    del system, parts
    gc.collect()
    assert [network() for network in networks] == [None] * len(networks)


@pytest.mark.model
def test_transcribing_never_imports_the_lab():
    code = f"""
import sys
from earmark.cli import app
app(["transcribe", {str(SAMPLE)!r}, "--term", "Zyntara"], standalone_mode=False)
print([name for name in sys.modules if name.startswith("earmark.lab")])
"""
    printed = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert "Zyntara" in printed
    assert printed.endswith("[]\n")
