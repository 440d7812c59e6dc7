import shutil

import pytest

from tests.lab.dataset.tones import rows

SAID = (
    "Good morning, and welcome to the Kessaryn earnings call. This quarter we launched Zyntara, "
    "our new billing platform, and completed the purchase of Dravonyx Labs. Demand for Quorvia "
    "remains strong."
)


@pytest.mark.parametrize(
    "aligner",
    [
        pytest.param("parakeet", marks=pytest.mark.model),
        pytest.param("wav2vec2", marks=pytest.mark.reference),
    ],
)
def test_builds_from_real_speech_and_reports_the_rest(run_earmark, tmp_path, pytestconfig, aligner):
    for name in ("sample", "untranscribed"):
        shutil.copy(pytestconfig.rootpath / "examples" / "sample.opus", tmp_path / f"{name}.opus")
    (tmp_path / "sample.txt").write_text(f"Speaker 1: {SAID}")
    done = run_earmark("build", tmp_path, "--out", tmp_path / "set", "--aligner", aligner)
    assert (done.returncode, "untranscribed.opus: no transcript" in done.stderr) == (1, True)
    assert "Keyword instances" in done.stdout
    (row,) = rows(tmp_path / "set")
    assert (row["text"], row["doubts"]) == (SAID, [])
    assert row["dictionary"] == ["Kessaryn", "Zyntara", "Dravonyx Labs", "Quorvia"]


def test_names_a_folder_that_is_not_there(run_earmark, tmp_path):
    done = run_earmark("build", tmp_path / "calls", "--out", tmp_path / "set")
    assert (done.returncode, done.stderr.count("\n"), "calls: " in done.stderr) == (1, 1, True)
    assert not list(tmp_path.iterdir())
