import threading
from pathlib import Path

import pytest

import earmark
from earmark.audio import SAMPLE_RATE, Recording, encode
from earmark.batch.mapping import InProcess
from earmark.batch.sources import find_sources
from earmark.batch.transcribing import transcribe_all
from earmark.recognition.options import Options

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.mark.model
def test_a_folder_of_short_clips_gives_what_one_at_a_time_gives(
    parakeet, tmp_path, caplog, monkeypatch
):
    samples = Recording(EXAMPLES / "sample.opus").read()
    for number in range(5):
        wav = encode(samples[number * SAMPLE_RATE :][: 2 * SAMPLE_RATE], "wav", "pcm_s16le")
        (tmp_path / f"{number}.wav").write_bytes(wav[:40_000] if number in (1, 2) else wav)
    (tmp_path / "3.wav").write_bytes(b"minutes")
    options = Options.of(earmark.Vocabulary.read(EXAMPLES / "sample.terms.txt"))
    sources, _ = find_sources([tmp_path])

    def run(clips_at_once):
        monkeypatch.setattr(parakeet, "clips_at_once", clips_at_once)
        seen, threads = [], set()

        def progress(done, total):
            threads.add(threading.current_thread())

        for done in transcribe_all(InProcess(parakeet), sources, options, None, progress):
            seen += [*caplog.messages, repr(done)]
            caplog.clear()
        return seen, len(threads)

    (alone, one), (together, several) = run(1), run(3)
    assert together == alone
    assert sum("cut short" in line for line in alone) == 2
    assert one == 1 < several
