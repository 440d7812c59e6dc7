import shutil

import numpy as np
import pytest

import earmark
from earmark.audio import SAMPLE_RATE
from earmark.decoding.transducer import greedy
from earmark.errors import UsageError
from earmark.systems import download
from earmark.systems.paper import PAPER_SYSTEMS, as_published, differences
from tests.models.nemo_files import HYBRID, NEMOS_OUTPUT, config_with, packed, speech

BOTH = f"{HYBRID}+{HYBRID}"
V2, SMALL = "nvidia/parakeet-tdt-0.6b-v2", "nvidia/parakeet-tdt_ctc-110m"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("EARMARK_HOME", str(tmp_path / "home"))


def published(system, model, **settings):
    return earmark.load(**as_published({"system": system, "model": model, "settings": settings}))


@pytest.mark.parametrize(
    ("given", "model"),
    [(None, f"{V2} + {SMALL}"), ("a/tdt", f"a/tdt + {SMALL}"), ("+b/ctc", f"{V2} + b/ctc")],
)
def test_a_stand_in_replaces_only_its_own_checkpoint(given, model):
    assert as_published({"system": "tdt-ctc-ws", "model": given})["model"] == model


def test_a_system_outside_the_paper_is_left_alone():
    arguments = {"system": "parakeet", "model": None, "settings": {}}
    assert as_published(arguments) == arguments
    assert differences("parakeet", {"model": "any"}, "en") == []


def test_settings_tuned_for_the_changed_method_are_refused():
    with pytest.raises(UsageError, match="published=false"):
        as_published({"system": "ctc-ws", "settings": {"published": False, "bonus": 4}})


def test_published_brings_openbenchs_settings_and_a_change_to_them_is_listed():
    system = published("ctc-ws", str(HYBRID))
    assert system.identity()["settings"] == {
        "bonus": 3.0,
        "beam": 7.0,
        "greedy_bonus": 0.5,
        "published": True,
        "float32": True,
    }
    stand_in, untuned = differences("ctc-ws", system.identity())
    assert stand_in == f"Runs {HYBRID}, where the paper ran nvidia/stt_en_fastconformer_ctc_large."
    assert system.note == f"{stand_in} {untuned}"
    changed = published("ctc-ws", str(HYBRID), bonus=4, float32=False).note
    assert "Uses bonus 4.0, where OpenBench's spotter has 3.0." in changed
    assert "Runs in int8" in changed


@pytest.mark.parametrize("name", PAPER_SYSTEMS)
def test_the_papers_own_checkpoints_are_no_difference_and_published_has_fewer(name):
    model = as_published({"system": name})["model"]
    settings = {"published": True, "float32": True, "guards": False}
    least = differences(name, {"model": model, "settings": settings})
    assert not any(sentence.startswith(("Runs", "Transcribes", "Spots")) for sentence in least)
    assert set(least) < set(differences(name, {"model": model, "settings": {}}))


def test_a_language_and_a_gpus_precision_are_listed():
    found = " ".join(differences("tdt-ctc-ws", {"model": f"{V2}@1 + b/c", "device": "cuda"}, "en"))
    assert found.startswith(f"Spots terms with b/c, where the paper ran {SMALL}. Runs in float16")
    assert "the language is en" in found


def test_by_default_the_identity_has_no_new_setting():
    assert set(earmark.load("ctc-ws", model=HYBRID).identity()["settings"]) == {
        "bonus",
        "beam",
        "greedy_bonus",
    }


def test_the_published_pair_gives_nemos_tokens_and_log_probabilities():
    encoded = published("tdt-ctc-ws", BOTH).encode(speech(), sample_rate=SAMPLE_RATE)
    [(_, encoding)], nemos = encoded.sides[0], np.load(NEMOS_OUTPUT)
    assert [token.id for token in encoding.path.tokens] == nemos["tokens"].tolist()
    np.testing.assert_allclose(encoding.log_probs, nemos["log_probs"], atol=1e-3)


def test_published_neither_shortens_silence_nor_amplifies_nor_decodes_again():
    quiet = np.concatenate([speech(2), np.zeros(8 * SAMPLE_RATE, np.float32), speech(2)]) / 100
    system, ours = published("tdt-ctc-ws", BOTH), earmark.load("tdt-ctc-ws", model=BOTH)
    [(window, encoding)] = system.encode(quiet, sample_rate=SAMPLE_RATE).sides[0]
    [(shortened, _)] = ours.encode(quiet, sample_rate=SAMPLE_RATE).sides[0]
    assert len(shortened.samples) < len(window.samples) == len(quiet)
    tdt = system.acoustic_model.tdt
    assert encoding.path.tokens == greedy(tdt, tdt.encode(quiet)).tokens
    assert not np.allclose(tdt.encode(quiet), tdt.encode(quiet / 2), atol=0.01)


@pytest.mark.parametrize(("name", "model"), [("ctc-ws", str(HYBRID)), ("tdt-ctc-ws", BOTH)])
def test_a_published_spotter_writes_a_term_that_the_ctc_head_supports(name, model):
    system = published(name, model, bonus=12)
    encoded = system.encode(speech(), sample_rate=SAMPLE_RATE)
    transcript = system.decode(encoded, ["Anna"])
    assert "Anna" in transcript.text.split()
    assert {fix.term for fix in transcript.corrections} == {"Anna"}
    assert "Anna" not in system.decode(encoded).text


def test_both_models_are_chosen_and_known_by_their_weights(tmp_path):
    name = "tdt-ctc-ws"
    second = shutil.copy(HYBRID, tmp_path / "ctc.nemo")
    system = earmark.load(name, model=f"{HYBRID}+{second}")
    assert system.model == f"{HYBRID} + {second}"
    assert earmark.load(name, model=system.model).identity() == system.identity()
    assert system.transcribe(speech(), ["Anna"], sample_rate=SAMPLE_RATE).text
    packed(second, config_with({"encoder.xscaling": True}))
    assert earmark.load(name, model=system.model).identity() != system.identity()


def test_downloading_converts_what_the_settings_will_load(tmp_path):
    folders = download("tdt-ctc-ws", model=BOTH, settings={"published": True})
    published("tdt-ctc-ws", BOTH)
    assert set(filter(lambda path: path.is_dir(), (tmp_path / "home/models").iterdir())) == {
        *folders
    }


def test_a_setting_that_the_model_was_loaded_with_cannot_change():
    with pytest.raises(UsageError, match="published can be set only when a system is loaded"):
        earmark.load("ctc-ws", model=HYBRID).with_settings({"published": True})
