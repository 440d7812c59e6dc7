"""`--ray` on real Ray instances that these tests start on loopback, each in its own process."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
from contextlib import suppress
from ipaddress import ip_address

import psutil
import pytest

from earmark.batch import transcribing, workers
from earmark.batch.sources import Source
from earmark.batch.workers import plan
from earmark.errors import InputError, UsageError
from tests.batch.mortals import ROOT, events, mortal
from tests.lab.dataset.samples import tone, write_parquet
from tests.server.fakes import until

ENVIRONMENT = os.environ | {
    "PYTHONPATH": os.pathsep.join([str(ROOT), *filter(None, [os.environ.get("PYTHONPATH")])]),
    "RAY_AUTH_MODE": "token",
    "RAY_AUTH_TOKEN": secrets.token_hex(),
}
# Otherwise Ray swaps a loopback address for the machine's own.
ON_LOOPBACK = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
HEAD = """
from earmark.batch.cluster import connected
with connected("local"):
    import ray
    print(ray.get_runtime_context().gcs_address, int(ray.cluster_resources()["CPU"]), flush=True)
    input()
"""
DYING_TASKS = """
import os, sys, time
from earmark.batch.cluster import connected
with connected(sys.argv[1]):
    import ray
    for _ in range(3):
        ray.wait([ray.remote(max_retries=0)(lambda: os._exit(1)).remote()])
    time.sleep(2)  # Ray's reports come after the tasks have failed.
    print("a transcript")
"""


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    """A cluster whose workers start in an empty folder, where no relative path finds a file."""
    with subprocess.Popen(
        [sys.executable, "-c", HEAD],
        cwd=tmp_path_factory.mktemp("elsewhere"),
        env=ENVIRONMENT,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as head:
        found, cpus = head.stdout.readline().split()
        try:
            if int(cpus) < 2:
                pytest.skip("two workers need two CPUs")
            yield found
        finally:
            head.communicate("\n")


@pytest.fixture
def run(run_earmark, tmp_path):
    """A command, beside the recordings `calls/0.wav` to `calls/3.wav`."""
    (tmp_path / "calls").mkdir()
    for number in range(4):
        (tmp_path / "calls" / f"{number}.wav").write_bytes(tone(number))
    environment = ENVIRONMENT | ON_LOOPBACK
    return lambda *arguments: run_earmark(*arguments, cwd=tmp_path, env=environment, timeout=300)


@pytest.mark.parametrize(
    ("system", "threads"),
    [
        ("parakeet,strength=2", 3),
        ("tests.systems.test_own_method:Ctc", 3),
        ("tests.batch.mortals:Mortal", None),
    ],
)
def test_all_but_a_users_factory_keep_to_the_workers_cpus(system, threads, monkeypatch):
    def load(**arguments):
        given.update(arguments)
        raise InputError("stop here")

    given = {}
    monkeypatch.setattr(workers, "load", load)
    monkeypatch.setattr(workers.logging.getLogger("earmark"), "setLevel", lambda level: None)
    workers._Actor().load({"system": system, "threads": None}, 3)
    assert given["threads"] == threads


def transcripts(folder, suffix="txt"):
    return {str(p.relative_to(folder)): p.read_text() for p in folder.rglob(f"*.{suffix}")}


def problems(result):
    return sorted(line for line in result.stderr.splitlines() if line.startswith(("earm", "warn")))


def test_transcribe_gives_what_one_process_gives(run, address, tmp_path):
    (tmp_path / "calls" / "notes.mp3").write_bytes(b"minutes")
    (tmp_path / "calls" / "cut.wav").write_bytes(tone(20)[:20_000])
    (tmp_path / "more").mkdir()
    (tmp_path / "more" / "1.wav").write_bytes(tone(9))
    (tmp_path / "more" / "2.wav").write_bytes(tone(8))
    command = ["transcribe", "calls", "more", "--term", "Exane", *mortal(tmp_path)]
    command += ["--format", "txt", "--format", "json", "--style", "readable"]
    alone = run(*command, "--out", "alone")
    (tmp_path / "events").unlink()
    (tmp_path / "hang-1").touch()  # So that calls/1.wav ends after more/1.wav.
    spread = run(*command, "--out", "spread", "--ray", address)

    assert transcripts(tmp_path / "spread") == transcripts(tmp_path / "alone")
    assert transcripts(tmp_path / "spread")["1.wav.txt"] == "clip 9 Exane\n"
    assert (spread.returncode, problems(spread)) == (1, problems(alone))
    assert len(problems(spread)) == 2
    assert transcripts(tmp_path / "spread", "json") == transcripts(tmp_path / "alone", "json")
    assert "note on clip 9" in spread.stderr.splitlines()
    loads = events(tmp_path, "load")
    assert len(loads) == len({each["pid"] for each in loads}) >= 2
    assert str(tmp_path) not in {each["folder"] for each in loads}


def test_bench_gives_what_one_process_gives_though_a_worker_is_killed(run, address, tmp_path):
    def rows(folder):
        lines = (tmp_path / folder / "results.jsonl").read_text().splitlines()
        return sorted(json.dumps(json.loads(line) | {"seconds": 0}) for line in lines)

    command = ["bench", write_parquet(tmp_path / "clips.parquet"), *mortal(tmp_path)]
    assert run(*command, "--out", "alone").returncode == 0
    (tmp_path / "die-once-2").touch()
    spread = run(*command, "--out", "spread", "--ray", address)
    assert spread.returncode == 0
    assert spread.stderr.count("a Ray worker was lost") == 1
    assert rows("spread") == rows("alone")
    assert len(rows("spread")) == 12


def test_a_recording_that_kills_every_worker_fails_alone(run, address, tmp_path):
    (tmp_path / "die-1").touch()
    result = run("transcribe", "calls", "--out", "out", "--ray", address, *mortal(tmp_path))
    assert (result.returncode, result.stdout) == (1, "")
    assert "1.wav: 3 Ray workers in turn died" in result.stderr
    assert set(transcripts(tmp_path / "out")) == {"0.txt", "2.txt", "3.txt"}


def test_rays_reports_of_lost_workers_stay_off_standard_output(address):
    """Ray prints the first report at once, and holds repeats back until it shuts down."""
    command = [sys.executable, "-c", DYING_TASKS, address]
    environment = ENVIRONMENT | ON_LOOPBACK
    printed = subprocess.check_output(command, env=environment, text=True, timeout=300)
    assert printed == "a transcript\n"


def test_a_lost_input_does_not_wait_for_the_lost_workers_replacement(run, address, tmp_path):
    """A replacement never comes if its node is gone and the others are full."""
    for cue in "load-twice", "die-once-2":
        (tmp_path / cue).touch()
    result = run("transcribe", "calls", "--out", "out", "--ray", address, *mortal(tmp_path))
    assert (result.returncode, len(transcripts(tmp_path / "out"))) == (0, 4)
    assert "a Ray worker was lost" in result.stderr


def test_a_node_that_cannot_load_is_left_out(run, address, tmp_path):
    (tmp_path / "load-once").touch()
    result = run("transcribe", "calls", "--out", "out", "--ray", address, *mortal(tmp_path))
    assert (result.returncode, len(transcripts(tmp_path / "out"))) == (0, 4)
    assert "one worker fewer: no weights on this node" in result.stderr


def test_wrong_usage_on_a_worker_is_one_line(run, address):
    result = run("transcribe", "calls", "--ray", address, "--set", "colour=red")
    assert result.returncode == 2
    assert result.stderr.splitlines()[-1].startswith("earmark: parakeet has no setting 'colour'")


def test_a_wrong_address_is_one_line(run):
    result = run("transcribe", "calls", "--ray", "2")
    assert (result.returncode, len(result.stderr.splitlines())) == (2, 1)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        result = run("transcribe", "calls", "--ray", f"127.0.0.1:{unused.getsockname()[1]}")
    assert (result.returncode, len(result.stderr.splitlines())) == (1, 1)
    assert "no cluster answers there" in result.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="Ray's processes outlive a kill there")
def test_a_local_instance_keeps_to_this_machine_and_dies_with_its_command(run, tmp_path):
    (tmp_path / "hang-3").touch()
    command = ["transcribe", "calls", "--out", "out", *mortal(tmp_path)]
    driver = psutil.Popen(
        [sys.executable, "-m", "earmark", *command, "--ray", "local"], cwd=tmp_path, env=ENVIRONMENT
    )
    try:
        until(lambda: len(transcripts(tmp_path / "out")) == 3)
        children, commands, hosts = driver.children(recursive=True), [], set()
        for process in [driver, *children]:
            with suppress(psutil.NoSuchProcess):
                commands += process.cmdline()
                for link in process.net_connections():
                    hosts.update(ip_address(end.ip) for end in (link.laddr, link.raddr) if end)
    finally:
        driver.kill()
        driver.wait()
    assert {(getattr(host, "ipv4_mapped", None) or host).is_loopback for host in hosts} == {True}
    assert any("gcs_server" in word for word in commands)
    assert not any("UsageStatsHead" in word for word in commands)
    workers = {each["pid"] for each in events(tmp_path, "load")}
    until(lambda: not any(is_alive(each) for each in children if each.pid in workers))
    for process in children:  # Two small agents of Ray's would stay for another minute.
        with suppress(psutil.NoSuchProcess):
            process.kill()

    (tmp_path / "hang-3").unlink()
    assert run(*command).stderr.count("already done") == 3
    assert len(transcripts(tmp_path / "out")) == 4


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


@pytest.mark.model
def test_the_real_model_gives_the_same_on_a_worker(run, address, tmp_path):
    shutil.copy(ROOT / "examples" / "sample.opus", tmp_path)
    terms = ROOT / "examples" / "sample.terms.txt"
    command = ["transcribe", "sample.opus", "--vocab", terms, "--format", "json"]
    alone, spread = run(*command), run(*command, "--ray", address)
    assert "earnings call" in json.loads(spread.stdout)["text"].lower()
    assert spread.stdout == alone.stdout


def test_a_recording_too_large_to_send_is_refused_unread(tmp_path, monkeypatch):
    monkeypatch.setattr(transcribing, "MAX_SENT_BYTES", 100)
    (tmp_path / "a.wav").write_bytes(tone(0))
    with pytest.raises(InputError, match=r"a\.wav: over .* the limit with --ray"):
        transcribing._contents(Source(tmp_path / "a.wav"))


@pytest.mark.parametrize(
    ("nodes", "threads", "on_gpu", "expected"),
    [
        ([{"CPU": 1}], None, False, (1, 1)),
        ([{"CPU": 2}], None, False, (1, 2)),
        ([{}, {"CPU": 16}, {"CPU": 10}], None, False, (4, 6)),
        ([{"CPU": 16}, {"CPU": 4}], 8, False, (8, 2)),
        ([{"CPU": 4, "GPU": 2}, {"CPU": 32}], None, True, (2, 2)),
    ],
)
def test_workers_fill_the_nodes(nodes, threads, on_gpu, expected):
    assert plan(nodes, threads, on_gpu) == expected


@pytest.mark.parametrize(("threads", "on_gpu"), [(3, False), (0, False), (None, True)])
def test_a_worker_that_fits_no_node_is_refused_and_not_waited_for(threads, on_gpu):
    with pytest.raises(UsageError, match=r"no node|1 or more"):
        plan([{"CPU": 2}, {"CPU": 2}], threads, on_gpu)
