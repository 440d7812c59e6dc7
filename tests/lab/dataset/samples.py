"""Small datasets. Clip `n` lasts `n + 1` tenths of a second, so a fake system can tell which."""

import io
import json
import wave

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

TENTH = 1_600
TEXTS = ["thanks Johan", "over to Exane now", "Sify grew", "hello Nestlé"]
TERMS = ["Johan", "Exane", "Sify", "Nestlé"]


def wav(samples):
    buffer = io.BytesIO()
    with wave.open(buffer, "wb") as file:
        file.setparams((1, 2, 16_000, 0, "NONE", ""))
        file.writeframes(np.asarray(samples, "<i2").tobytes())
    return buffer.getvalue()


def tone(number):
    return wav(8_000 * np.sin(np.arange((number + 1) * TENTH) / 5))


def published_rows():
    """Two calls of two clips, in the published columns."""
    return [
        {
            "audio": {"bytes": tone(number), "path": f"{number}.wav"},
            "file_id": ["11_chunk0", "11_chunk_1", "22_chunk0", "22_chunk7"][number],
            "audio_start": 600.0,
            "audio_end": 615.0,
            "duration": 0.01,
            "text": text,
            "norm_text": text.lower(),
            "transcript": text.split(),
            "dictionary": [TERMS[number]],
            "keywords": [*TERMS[number // 2 * 2 :][:2], "Citi"],
            "is_flagged": number == 1,
        }
        for number, text in enumerate(TEXTS)
    ]


def write_parquet(path, rows=None):
    path.parent.mkdir(parents=True, exist_ok=True)
    pq.write_table(pa.Table.from_pylist(published_rows() if rows is None else rows), path)
    return path


def write_manifest(folder, rows=None):
    """`clips.jsonl` beside `0.wav` to `3.wav`."""
    for number in range(len(TEXTS)):
        (folder / f"{number}.wav").write_bytes(tone(number))
    if rows is None:
        rows = [
            {"audio_filepath": f"{number}.wav", "text": text, "dictionary": [TERMS[number]]}
            for number, text in enumerate(TEXTS)
        ]
    path = folder / "clips.jsonl"
    path.write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows), "utf-8")
    return path
