"""Measure realtime sessions, alone and while the server works on uploads.

    python -m benchmarks.realtime RECORDING
    python -m benchmarks.realtime DATA/names.parquet

RECORDING is speech of five minutes or more. Its first minute is sent in real time, and the delay
is measured by the clock. A dataset's clips are sent at several paces, and their turns compared.
"""

import base64
import json
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import openai

from benchmarks.serving import server
from earmark.audio import SAMPLE_RATE, Recording, encode
from earmark.lab.dataset import open_dataset

SECONDS, PIECES_A_SECOND = 60, 10
CLIPS = 8
# The bytes in a message, the seconds between messages, and whether an upload runs meanwhile.
PACES = {
    "one message": (10**7, 0, False),
    "real time": (SAMPLE_RATE * 2 // 50, 1 / 50, False),
    "odd bursts": (33_333, 0.3, False),
    "at once, busy": (SAMPLE_RATE * 2 // 10, 0, True),
}


def delays(client: openai.OpenAI, samples: np.ndarray) -> list[float]:
    """The seconds from each word's end until the client has it as final."""
    given = {"audio": {"input": {"format": {"rate": SAMPLE_RATE}}}, "earmark": {"updates": True}}
    with client.realtime.connect(model="gpt-live-transcribe") as connection:
        connection.session.update(session=given)
        next(event for event in connection if event.type == "session.updated")
        start = time.monotonic()

        def speak() -> None:
            for count, piece in enumerate(np.split(samples, SECONDS * PIECES_A_SECOND), 1):
                time.sleep(max(0, start + count / PIECES_A_SECOND - time.monotonic()))
                connection.input_audio_buffer.append(audio=base64.b64encode(piece).decode())
            connection.send({"type": "earmark.finish"})

        threading.Thread(target=speak, daemon=True).start()
        found = []
        while (event := connection.recv()).type != "earmark.transcript":
            if event.type == "earmark.update":
                found += [time.monotonic() - start - word["end"] for word in event.words]
    return found


def upload(client: openai.OpenAI, path: Path, stop: threading.Event) -> int:
    """The words that were transcribed until `stop`."""
    count = 0
    while not stop.is_set():
        with client.audio.transcriptions.create(
            file=path, model="whisper-1", stream=True
        ) as events:
            for event in events:
                if stop.is_set():
                    break
                count += len(getattr(event, "delta", "").split())
    return count


def pcm(samples: np.ndarray) -> np.ndarray:
    return (samples.clip(-1, 1) * 32767).astype("<i2")


def turns(client: openai.OpenAI, audio: bytes, terms: list[str], size: int, gap: float) -> str:
    """Each detected turn's start, text and end."""
    given = {"format": {"rate": SAMPLE_RATE}, "transcription": {"keywords": terms}}
    with client.realtime.connect(model="gpt-transcribe") as connection:
        connection.session.update(session={"audio": {"input": given}})
        for first in range(0, len(audio), size):
            piece = audio[first : first + size]
            connection.input_audio_buffer.append(audio=base64.b64encode(piece).decode())
            time.sleep(gap)
        connection.send({"type": "earmark.finish"})
        found = []
        while (event := json.loads(connection.recv_bytes()))["type"] != "earmark.transcript":
            found += [
                event[k] for k in ("audio_start_ms", "audio_end_ms", "transcript") if k in event
            ]
    return str(found)


def compare_paces(path: Path) -> None:
    dataset, alike = open_dataset(str(path)), 0
    clips = dataset.clips[:: len(dataset.clips) // CLIPS][:CLIPS]
    with server() as (client, _), ThreadPoolExecutor() as pool:
        for clip, samples in dataset.audio(clips):
            audio, found = pcm(np.pad(samples, (0, SAMPLE_RATE))).tobytes(), {}
            file = ("a.wav", encode(np.tile(samples, 3), "wav", "pcm_s16le"))
            for name, (size, gap, is_busy) in PACES.items():
                turning = pool.submit(turns, client, audio, list(clip.keywords), size, gap)
                if is_busy:
                    client.audio.transcriptions.create(file=file, model="whisper-1")
                found.setdefault(turning.result(), []).append(name)
            alike += len(found) == 1
            for text, names in found.items():
                print(f"{'all' if len(found) == 1 else ', '.join(names)}: {text}", flush=True)
    print(f"{alike} of {len(clips)} clips have the same turns and times at every pace")


def measure_delay(path: Path) -> None:
    samples = pcm(Recording(path).read()[: SECONDS * SAMPLE_RATE])
    with server() as (client, _), ThreadPoolExecutor() as pool:
        for count in (0, 2):
            stop = threading.Event()
            uploads = [pool.submit(upload, client, path, stop) for _ in range(count)]
            try:
                median, most = np.percentile(delays(client, samples), [50, 95])
            finally:
                stop.set()
            words = sum(each.result() for each in uploads)
            print(f"{count} uploads ({words} words): final after {median:.1f} s, 95% {most:.1f} s")


if __name__ == "__main__":
    source = Path(sys.argv[1])
    (compare_paces if source.suffix == ".parquet" else measure_delay)(source)
