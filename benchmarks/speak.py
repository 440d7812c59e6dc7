"""Speak the sentences in `sentences/`, to make two of the sets that the decision is fitted to.

    python benchmarks/speak.py DATA

It writes `spoken-pairs.parquet` and `spoken-phrases.parquet` there. Run it in an environment of its
own with piper-tts, huggingface-hub and pyarrow: piper-tts is under the GPL, so Earmark does not
depend on it.
"""

import csv
import io
import sys
import tomllib
import wave
from itertools import cycle
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from huggingface_hub import hf_hub_download
from piper import PiperVoice

SENTENCES = Path(__file__).with_name("sentences")
VOICES = (
    "en/en_US/ljspeech/medium/en_US-ljspeech-medium",
    "en/en_US/john/medium/en_US-john-medium",
    "en/en_GB/cori/high/en_GB-cori-high",
)


def pairs():
    """Each word of each pair. `keywords` lists it, and `neighbours` the other in its place."""
    for kind in tomllib.loads((SENTENCES / "pairs.toml").read_text("utf-8")).values():
        both, sentences = [p.split("/") for p in kind["pairs"].split()], cycle(kind["sentences"])
        for at, pair in enumerate(both):
            others = [both[at - step][0] for step in range(1, 14)]
            for said, other in (pair, pair[::-1]):
                yield {
                    "file_id": pair[0],
                    "text": next(sentences).format(said),
                    "dictionary": [said],
                    "keywords": [said, *others],
                    "neighbour": other,
                    "neighbours": [other, *others],
                }


def phrases():
    """A name as everyday words, and as the name. The list is the same for both."""
    with (SENTENCES / "phrases.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    for at, row in enumerate(rows):
        listed = [rows[at - step]["term"] for step in range(30)]
        for text, said in ((row["everyday"], []), (row["named"], [row["term"]])):
            if text:
                yield {"file_id": row["term"], "text": text, "dictionary": said, "keywords": listed}


def spoken(row, voice):
    file = io.BytesIO()
    with wave.open(file, "wb") as sound:
        voice.synthesize_wav(row["text"], sound)
        seconds = sound.tell() / sound.getframerate()
    times = {"audio_start": 0.0, "audio_end": seconds, "duration": seconds}
    return row | times | {"audio": {"bytes": file.getvalue(), "path": "clip.wav"}}


def voice(name):
    files = (hf_hub_download("rhasspy/piper-voices", name + end) for end in (".onnx", ".onnx.json"))
    return PiperVoice.load(*files)


if __name__ == "__main__":
    voices = [voice(name) for name in VOICES]
    for rows in (pairs, phrases):
        table = pa.Table.from_pylist(list(map(spoken, rows(), cycle(voices))))
        pq.write_table(table, Path(sys.argv[1]) / f"spoken-{rows.__name__}.parquet")
