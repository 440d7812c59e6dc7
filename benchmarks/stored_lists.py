"""Measure `earmark serve --lists`, with the real default model.

    python -m benchmarks.stored_lists [length] [many] [customers] [--clips DATASET]

With no check named, all three are run. `length` also times some clips of DATASET, each with its own
list and with a long one. `customers` exits with an error if an answer or a metric is
wrong, or if memory grows.
"""

import argparse
import random
import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from pathlib import Path
from statistics import median

import openai
import psutil
from prometheus_client.parser import text_string_to_metric_families
from wordfreq import top_n_list

from benchmarks.serving import ask, megabytes, server
from earmark.audio import SAMPLE_RATE, Recording, encode
from earmark.lab.dataset import Dataset, open_dataset

SAMPLE = Path(__file__).parents[1] / "examples/sample.opus"
SHORT_LIST, LONG_LIST, ROUNDS = 46, 20_000, 7
LISTS, TIMED_CLIPS = 1000, 45
CLIENTS, REQUESTS, CLIP_SECONDS, REWRITE_SECONDS = 8, 1000, 2, 0.5
MOST_GROWTH = 1.05  # Of the memory, over the second half of the requests.


def clip(seconds: int) -> bytes:
    """From "welcome to the Kessaryn earnings call"."""
    samples = Recording(SAMPLE).read()[SAMPLE_RATE : (1 + seconds) * SAMPLE_RATE]
    return encode(samples, "wav", "pcm_s16le")


@cache
def rare_words() -> list[str]:
    words = top_n_list("en", 120_000)[20_000:]
    return [word.title() for word in words if word.isascii() and word.isalpha()]


def contacts(count: int, owner: str) -> list[dict[str, str]]:
    """Kessaryn, which the model misspells unaided, and pairs of rare words. Ids name the owner."""
    choose, words = random.Random(owner).choice, rare_words()
    first_names = words[:3000]
    names = ["Kessaryn", *(f"{choose(first_names)} {choose(words)}" for _ in range(count - 1))]
    return [{"text": name, "id": f"{owner}/{number}"} for number, name in enumerate(names)]


def store(client: openai.OpenAI, name: str, terms: list[dict[str, str]]) -> None:
    client.put(f"/vocabularies/{name}", body={"terms": terms}, cast_to=object)


def length(client: openai.OpenAI, process: psutil.Process, dataset: Dataset | None) -> None:
    """The server's processor time for a long list against a short one, taking turns."""

    def cost(audio: bytes, name: str, **fields: object) -> float:
        before = sum(process.cpu_times()[:2])
        ask(client, audio, extra_body={"vocabulary": name}, **fields)
        return sum(process.cpu_times()[:2]) - before

    audio = clip(CLIP_SECONDS)
    for name, count in (("short", SHORT_LIST), ("long", LONG_LIST)):
        store(client, name, contacts(count, name))
    cost(audio, "short")
    with ThreadPoolExecutor() as pool:
        first, waits = pool.submit(cost, audio, "long"), []
        while not first.done():
            start = time.perf_counter()
            cost(audio, "short")
            waits.append(time.perf_counter() - start)
    print(f"Compiling {LONG_LIST:,} terms took {sum(waits):.1f} s, in which another list had")
    print(f"  {len(waits)} answers, the slowest in {max(waits):.1f} s")
    print(f"With a new keyword as well: {cost(audio, 'long', keywords=['Exane']):.1f} s")
    for seconds in (CLIP_SECONDS, 5, 10):
        audio = clip(seconds)
        rounds = [(cost(audio, "short"), cost(audio, "long")) for _ in range(ROUNDS)]
        short, long = map(median, zip(*rounds, strict=True))
        ratio = median(slow / quick for quick, slow in rounds)
        print(f"A clip of {seconds} s: {short:.2f} s and {long:.2f} s, {ratio:.2f} times")
    if not dataset:
        return
    clips = dataset.clips[:: max(1, len(dataset.clips) // TIMED_CLIPS)]
    said = [{"text": term} for term in sorted({term for each in clips for term in each.dictionary})]
    store(client, "long", said + contacts(LONG_LIST - len(said), "long"))
    cost(audio, "long")
    rounds = []
    for each, samples in dataset.audio(clips):
        store(client, "short", [{"text": term} for term in each.keywords])
        cost(clip(1), "short")
        audio = encode(samples, "wav", "pcm_s16le")
        rounds.append((cost(audio, "short"), cost(audio, "long")))
    short, long = map(sum, zip(*rounds, strict=True))
    ratio = median(slow / quick for quick, slow in rounds)
    print(f"{len(clips)} clips: {long / short:.2f} times in all, and {ratio:.2f} at the median")


def many(client: openai.OpenAI, process: psutil.Process) -> None:
    """Memory while many lists are stored and compiled. The clip is a brief silence."""
    silence, memory = encode(Recording(SAMPLE).read()[:1600] * 0, "wav", "pcm_s16le"), []
    for number in range(LISTS):
        store(client, str(number), contacts(SHORT_LIST, str(number)))
        ask(client, silence, extra_body={"vocabulary": str(number)})
        memory.append(megabytes(process))
    print(f"{LISTS:,} lists, MB after each 100:", *(f"{each:.0f}" for each in memory[99::100]))


def customers(client: openai.OpenAI, process: psutil.Process) -> None:
    """All lists hold the name that is said, under an id that names the customer and the version."""
    audio, versions, is_over = clip(CLIP_SECONDS), [0] * CLIENTS, threading.Event()
    memory = []

    def rewrite(customer: int) -> None:
        version = versions[customer] + 1
        store(client, str(customer), contacts(SHORT_LIST, f"{customer}/{version}"))
        versions[customer] = version

    def keep_rewriting() -> None:
        while not is_over.wait(REWRITE_SECONDS):
            rewrite(sum(versions) % CLIENTS)

    def request(number: int) -> str:
        customer = number % CLIENTS
        oldest = versions[customer]
        answer = ask(client, audio, extra_body={"vocabulary": str(customer)})
        memory.append(megabytes(process))
        ids = [[*map(int, each["id"].split("/"))] for each in answer.mentions]
        if any(owner != customer for owner, _, _ in ids):
            return "CROSSED"
        if any(version < oldest for _, version, _ in ids):
            return "STALE"
        return "right" if any(contact == 0 for _, _, contact in ids) else "MISSED"

    for customer in range(CLIENTS):
        rewrite(customer)
    with ThreadPoolExecutor(CLIENTS + 1) as pool:
        rewriting = pool.submit(keep_rewriting)
        try:
            outcomes = Counter(pool.map(request, range(REQUESTS)))
        finally:
            is_over.set()
        rewriting.result()
    sent = {"POST 200": REQUESTS, "PUT 200": sum(versions), "audio": REQUESTS * CLIP_SECONDS}
    counted, tenth = metrics(client), REQUESTS // 10
    levels = [median(memory[at : at + tenth]) for at in range(0, REQUESTS, tenth)]
    print(f"{CLIENTS} clients, {REQUESTS:,} requests: {dict(outcomes)}")
    print(f"  sent {sent}, counted {counted}")
    print("  MB in each tenth:", *(f"{each:.0f}" for each in levels))
    if outcomes["right"] != REQUESTS or counted != sent or levels[-1] > MOST_GROWTH * levels[4]:
        sys.exit("FAILED")


def metrics(client: openai.OpenAI) -> dict[str, float]:
    """The requests by method and status, and the seconds of audio, as the server counted them."""
    text = client.get(str(client.base_url.join("/metrics")), cast_to=str)
    counted = Counter()
    for family in text_string_to_metric_families(text):
        for name, labels, value, *_ in family.samples:
            if name == "earmark_requests_total":
                counted[f"{labels['method']} {labels['status']}"] += value
            elif name == "earmark_audio_seconds_total":
                counted["audio"] += value
    return dict(counted)


def main(names: list[str], clips: str | None) -> None:
    dataset = open_dataset(clips) if clips else None
    checks = {"length": partial(length, dataset=dataset), "many": many, "customers": customers}
    for name in names or checks:
        with tempfile.TemporaryDirectory() as folder:
            flags = ["--lists", folder, "--threads", "1", "--log-level", "warning", "--drain", "0"]
            with server(*flags) as (client, process):
                checks[name](client, process)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("checks", nargs="*")
    parser.add_argument("--clips", metavar="DATASET")
    given = parser.parse_args()
    main(given.checks, given.clips)
