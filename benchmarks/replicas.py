"""Stop replicas under load, behind HAProxy with the configuration in deploy/.

    python -m benchmarks.replicas

The replicas are processes with the Compose file's arguments, on loopback, with one thread each.
In a round, a client changes a name's spelling in its stored list, and then sends a clip with that
name. No client retries. First, rounds write to one replica and transcribe on the other. Then they
go through the proxy, while each replica in turn gets SIGTERM and is started again. Last, one gets
SIGKILL, to show that a lost request would be counted.
"""

import base64
import os
import secrets
import socket
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from itertools import count, takewhile
from pathlib import Path
from threading import Event

import httpx
import numpy as np
import openai
import yaml

from earmark.audio import SAMPLE_RATE, Recording, encode

ROOT = Path(__file__).parents[1]
CLIENTS, LOAD_SECONDS, START_SECONDS = 4, 6, 120
CLIP = Recording(ROOT / "examples/sample.opus").read()[: int(3.5 * SAMPLE_RATE)]
SPELLINGS = ("Kessaryn", "Kessarinn")
KEY = secrets.token_hex()


def free_address() -> str:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return f"127.0.0.1:{listener.getsockname()[1]}"


class Replica:
    def __init__(self, service: dict, folder: Path, name: str) -> None:
        self.address, self.log = free_address(), folder / f"{name}.log"
        given = [word.replace("/srv/earmark", str(folder)) for word in service["command"]]
        self._arguments = [*given, "--port", self.address.partition(":")[2], "--threads", "1"]

    def start(self) -> None:
        command = [sys.executable, "-m", "earmark", "serve", *self._arguments]
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                command, stderr=log, env=os.environ | {"EARMARK_API_KEY": KEY}
            )

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()


def wait_until_ready(address: str) -> None:
    for _ in range(START_SECONDS):
        with suppress(httpx.TransportError):
            if httpx.get(f"http://{address}/ready", timeout=START_SECONDS).is_success:
                return
        time.sleep(1)
    sys.exit(f"{address} never got ready")


def one_round(http: httpx.Client, writer: str, user: str, name: str, number: int) -> str:
    spelling, audio = SPELLINGS[number % 2], encode(CLIP, "wav", "pcm_s16le")
    try:
        http.put(
            f"http://{writer}/v1/vocabularies/{name}", json={"terms": [spelling]}
        ).raise_for_status()
        answer = http.post(
            f"http://{user}/v1/audio/transcriptions",
            files={"file": ("a.wav", audio)},
            data={"vocabulary": name},
        ).raise_for_status()
    except httpx.HTTPError:
        return "lost"
    return "right" if spelling in answer.json()["text"] else "wrong"


def connect() -> httpx.Client:
    return httpx.Client(headers={"Authorization": f"Bearer {KEY}"}, timeout=60)


def across(a: Replica, b: Replica) -> Counter:
    with connect() as http:
        tally = Counter(
            one_round(http, writer.address, user.address, "shared", number)
            for writer, user in ((a, b), (b, a))
            for number in range(4)
        )
    print(f"across: {dict(tally)}", flush=True)
    return tally


def under_load(proxy: str, replicas: list[Replica], disturb: Callable) -> Counter:
    stop = Event()

    def client(name: str) -> Counter:
        with connect() as http:
            numbers = takewhile(lambda _: not stop.is_set(), count())
            return Counter(one_round(http, proxy, proxy, name, number) for number in numbers)

    with ThreadPoolExecutor(CLIENTS) as pool:
        tallies = pool.map(client, [f"customer-{number}" for number in range(CLIENTS)])
        try:
            time.sleep(LOAD_SECONDS)
            disturb(replicas)
        finally:
            stop.set()
    tally = sum(tallies, Counter())
    print(f"{disturb.__name__}: {dict(tally)}", flush=True)
    return tally


def restart_each(replicas: list[Replica]) -> None:
    for replica in replicas:
        replica.process.terminate()
        assert replica.process.wait() == 0
        replica.start()
        wait_until_ready(replica.address)
        time.sleep(LOAD_SECONDS)


def kill_one(replicas: list[Replica]) -> None:
    replicas[0].kill()
    time.sleep(1)


def other_protocols(proxy: str) -> None:
    """A streamed answer to an upload, and a realtime session, through the proxy."""
    api = openai.OpenAI(base_url=f"http://{proxy}/v1", api_key=KEY, max_retries=0)
    audio = encode(np.pad(CLIP, (0, 60 * SAMPLE_RATE)), "wav", "pcm_s16le")
    *_, done = api.audio.transcriptions.create(
        file=("a.wav", audio), model="gpt-transcribe", stream=True
    )
    print(f"Streamed, {len(audio) / 1e6:.0f} MB: {done.text}")
    at_24_khz = np.interp(np.arange(0, len(CLIP), SAMPLE_RATE / 24000), range(len(CLIP)), CLIP)
    with api.realtime.connect(model="gpt-live-transcribe") as connection:
        pcm = (at_24_khz * 32767).astype("<i2").tobytes()
        connection.input_audio_buffer.append(audio=base64.b64encode(pcm).decode())
        connection.input_audio_buffer.commit()
        turn = next(event for event in connection if event.type.endswith("completed"))
    print(f"Realtime: {turn.transcript}")


def main() -> None:
    services = yaml.safe_load((ROOT / "deploy/compose.yaml").read_text())["services"]
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        a, b = replicas = [
            Replica(services[name], folder, name) for name in ("replica-a", "replica-b")
        ]
        for replica in replicas:
            replica.start()
            stack.callback(replica.kill)
        for replica in replicas:
            wait_until_ready(replica.address)
        proxy = free_address()
        variables = {"LISTEN": proxy, "REPLICA_A": a.address, "REPLICA_B": b.address}
        haproxy = ["haproxy", "-f", ROOT / "deploy/haproxy.cfg"]
        stack.callback(subprocess.Popen(haproxy, env=os.environ | variables).terminate)
        wait_until_ready(proxy)
        other_protocols(proxy)
        tally = across(a, b) + under_load(proxy, replicas, restart_each)
        under_load(proxy, replicas, kill_one)
    if tally["lost"] or tally["wrong"]:
        sys.exit("A request was lost, or had a stale list.")


if __name__ == "__main__":
    main()
