"""Measure `earmark serve`, with the real default model, against the library in the same run.

    python -m benchmarks.serving DATA [load] [throughput] [limits]

DATA holds `names.parquet`. With no check named, all three are run.
"""

import io
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from statistics import median

import httpx
import openai
import psutil
from openai.types.audio import Transcription

import earmark
from benchmarks.stretches import SECONDS, stretches
from earmark.audio import encode
from earmark.lab.dataset import open_dataset

CLIENTS, REQUESTS, SHORT_CLIPS = 8, 400, 23
TIMED_CLIPS, ROUNDS = 16, 3
BAD_FILES = (b"", b"minutes of the meeting", b"RIFF\0\0\0\0WAVE", b"#EXTM3U\npart.ts\n")


@contextmanager
def server(*flags: str) -> Iterator[tuple[openai.OpenAI, psutil.Process]]:
    command = [sys.executable, "-m", "earmark", "serve", "--port", "0", *flags]
    with psutil.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            url = next(
                found[0] for line in process.stderr if (found := re.search(r"http\S+/v1", line))
            )
            ThreadPoolExecutor().submit(sys.stderr.writelines, process.stderr)
            yield openai.OpenAI(base_url=url, api_key="unused", max_retries=0), process
        finally:
            process.terminate()


def ask(client: openai.OpenAI, audio: object, **fields: object) -> Transcription:
    return client.audio.transcriptions.create(file=("a.wav", audio), model="whisper-1", **fields)


def megabytes(process: psutil.Process) -> float:
    return process.memory_info().rss / 1e6


def load(data: Path, client: openai.OpenAI, process: psutil.Process) -> None:
    """Every answer is compared with the library's, and no two requests have the same list."""
    dataset, library = open_dataset(str(data / "names.parquet")), earmark.load()
    clips = sorted(dataset.audio(dataset.clips[:100]), key=lambda each: len(each[1]))[:SHORT_CLIPS]
    files = [encode(samples, "wav", "pcm_s16le") for _, samples in clips]
    encoded = [library.encode(io.BytesIO(file)) for file in files]
    outcomes, memory, answers = Counter(), [], {}

    def terms_of(number: int) -> list[str]:
        clip = clips[number % SHORT_CLIPS][0]
        own = "".join("bdfgklmnpr"[int(digit)] + "ao"[number % 2] for digit in f"{number:03}")
        lists = ((), clip.dictionary, clip.keywords, clip.dictionary)
        return [*lists[number % 4], own.title()] if number % 4 else []

    def request(number: int) -> None:
        is_bad, terms = number % 10 == 9, terms_of(number)
        file = BAD_FILES[number // 10 % 4] if is_bad else files[number % SHORT_CLIPS]
        fields = {"prompt": ", ".join(terms)} if number % 4 == 3 else {"keywords": terms}
        try:
            answers[number] = ask(client, file, **fields).text
        except openai.APIStatusError as error:
            outcomes[f"{'bad' if is_bad else 'GOOD'} file refused with {error.status_code}"] += 1
        memory.append(megabytes(process))

    with ThreadPoolExecutor(CLIENTS) as pool:
        list(pool.map(request, range(REQUESTS)))
    plain = [library.decode(each).text for each in encoded]
    changed = 0
    for number, text in answers.items():
        expected = library.decode(encoded[number % SHORT_CLIPS], terms_of(number)).text
        outcomes["same as the library" if text == expected else "WRONG"] += 1
        changed += text != plain[number % SHORT_CLIPS]
    print(f"{CLIENTS} clients, {REQUESTS} requests: {dict(outcomes)}")
    print(f"  {changed} answers were changed by their list")
    print("  MB after each 50:", *(f"{each:.0f}" for each in memory[49::50]))


def throughput(data: Path, client: openai.OpenAI, process: psutil.Process) -> None:
    library, clips = earmark.load(), stretches(data, TIMED_CLIPS)

    def called(clip: tuple[bytes, list[str]]) -> object:
        return library.transcribe(io.BytesIO(clip[0]), clip[1])

    def served(clip: tuple[bytes, list[str]]) -> object:
        return ask(client, clip[0], keywords=clip[1])

    def speed(transcribe: Callable, at_once: int) -> float:
        start = time.perf_counter()
        with ThreadPoolExecutor(at_once) as pool:
            list(pool.map(transcribe, clips))
        return len(clips) * SECONDS / (time.perf_counter() - start)

    for transcribe in (called, served):
        transcribe(clips[0])
    ways = {
        "library": (called, 1),
        "1 client": (served, 1),
        f"{CLIENTS} clients": (served, CLIENTS),
    }
    rounds = [{name: speed(*way) for name, way in ways.items()} for _ in range(ROUNDS)]
    for name in ways:
        share = median(each[name] / each["library"] for each in rounds)
        print(f"{name:<10} {median(each[name] for each in rounds):5.1f}x real time, {share:.0%}")


def limits(data: Path, client: openai.OpenAI, process: psutil.Process) -> None:
    """Forms are built before the clock starts, since the client's own encoding of them is slow."""
    [(clip, _)] = stretches(data, 1)
    ask(client, clip, prompt="Exane")

    def report(name: str, send: Callable[[], int]) -> None:
        before, start = megabytes(process), time.perf_counter()
        with ThreadPoolExecutor() as pool:
            status, peak = pool.submit(send), before
            while not status.done():
                peak = max(peak, megabytes(process))
                time.sleep(0.005)
        seconds = time.perf_counter() - start
        print(f"{name:<28} {status.result()} in {seconds:.2f} s, {peak - before:+.0f} MB")

    def upload() -> int:
        with tempfile.TemporaryFile() as file:
            file.truncate(3 * 10**9)
            try:
                ask(client, file)
            except openai.APIStatusError as error:
                return error.status_code
        return 200

    report("a 3 GB upload", upload)
    names = [f"Name{number}" for number in range(100_000)]
    forms = {
        "100,000 keywords": {"keywords[]": names},
        "a prompt of 100,000 terms": {"prompt": ", ".join(names)},
        "a prompt of 100 MB": {"prompt": "Exane, " * (10**8 // 7)},
    }
    with httpx.Client(base_url=str(client.base_url)) as http:
        for name, form in forms.items():
            built = http.build_request(
                "POST", "audio/transcriptions", data=form, files={"file": clip}
            )
            built.read()
            report(name, lambda built=built: http.send(built).status_code)


def main(data: Path, names: list[str]) -> None:
    checks = {check.__name__: check for check in (load, throughput, limits)}
    for name in names or checks:
        with server() as (client, process):
            checks[name](data, client, process)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
