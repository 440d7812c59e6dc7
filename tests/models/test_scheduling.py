import os
import queue
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest
from onnx import TensorProto
from threadpoolctl import threadpool_info, threadpool_limits

from earmark.errors import ModelError
from earmark.models import scheduling
from earmark.models.graph import Graph
from earmark.models.runtime import open_graph
from earmark.models.scheduling import Scheduler

WIDTH = 256
RANDOM = np.random.default_rng(0)
WINDOWS = [RANDOM.normal(size=(100 + n, WIDTH)).astype("f") for n in range(40)]


@pytest.fixture
def path(tmp_path):
    graph, x = Graph(tmp_path / "layers.onnx"), "x"
    for _ in range(4):
        x = graph.linear(x, RANDOM.normal(size=(WIDTH, WIDTH)).astype("f"), np.ones(WIDTH, "f"))
    graph.save({"x": TensorProto.FLOAT}, {"y": x})
    return tmp_path / "layers.onnx"


@pytest.mark.parametrize("threads", [1, 2, 3, 4, 8])
def test_each_caller_gets_exactly_what_one_thread_alone_would_give(path, threads):
    alone, shared, scheduler = open_graph(path, 1), open_graph(path, threads), Scheduler(threads)
    with ThreadPoolExecutor(6) as callers:
        together = callers.map(lambda window: scheduler.run(shared, {"x": window}), WINDOWS)
    for window, output in zip(WINDOWS, together, strict=True):
        np.testing.assert_array_equal(output, alone.run(None, {"x": window}))


def test_a_run_that_fails_beside_another_gives_an_error_and_frees_its_lane(path, monkeypatch):
    session, started, go_on = open_graph(path, 2), threading.Event(), threading.Event()
    run = session.run

    def held(*arguments):
        started.set()
        go_on.wait(30)
        return run(*arguments)

    monkeypatch.setattr(session, "run", held)
    run_in_turn, feed = partial(Scheduler(2).run, session), {"x": WINDOWS[0]}
    with ThreadPoolExecutor(1) as other:
        first = other.submit(run_in_turn, feed)
        started.wait(30)
        with pytest.raises(ModelError, match="the model failed"):
            run_in_turn({"x": np.zeros((2, WIDTH + 1), "f")})
        second = run_in_turn(feed)
        assert not first.done()
        go_on.set()
    np.testing.assert_array_equal(first.result(), second)


class HeldSession:
    """Runs that start in the pool stay there until the test ends them."""

    def __init__(self):
        self.pooled = queue.Queue()

    def run(self, names, feed):
        return ["in the caller"]

    def run_async(self, names, feed, complete, result):
        self.pooled.put(lambda: complete(["in the pool"], result, ""))


def test_a_live_run_never_waits_and_others_then_leave_it_a_core(monkeypatch):
    monkeypatch.setattr("earmark.models.scheduling._RESERVED_SECONDS", 1e9)
    session = HeldSession()
    run = partial(Scheduler(2).run, session, {})
    with ThreadPoolExecutor(1) as live, ThreadPoolExecutor(3) as files:
        assert files.submit(run).result() == ["in the caller"]
        live.submit(run, live=True).result()
        uploads = [files.submit(run) for _ in range(3)]
        for _ in uploads:
            end_run = session.pooled.get(timeout=30)
            assert live.submit(run, live=True).result(30) == ["in the caller"]
            assert session.pooled.empty()
            end_run()
    assert [each.result() for each in uploads] == [["in the pool"]] * 3


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_child_does_not_wait_for_its_parents_threads(path):
    script = f"""
import os, signal, sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
import numpy as np
from earmark.models.scheduling import Scheduler
from earmark.models.runtime import open_graph

run = partial(Scheduler(2).run, open_graph(sys.argv[1], 2))
if os.fork():
    sys.exit(os.waitstatus_to_exitcode(os.wait()[1]))
signal.alarm(30)
with ThreadPoolExecutor(2) as callers:
    list(callers.map(run, [{{"x": np.ones((2000, {WIDTH}), "f")}}] * 20))
os._exit(0)
"""
    assert subprocess.run([sys.executable, "-c", script, path], check=False).returncode == 0


V1 = "4:memory:/other\n3:cpuset:/other\n2:cpu,cpuacct:/docker/a1\n0::/\n"


def v1_quota(group, quota):
    return {f"{group}/cpu.cfs_quota_us": f"{quota}\n", f"{group}/cpu.cfs_period_us": "100000\n"}


@pytest.fixture
def cgroups(tmp_path, monkeypatch):
    """Lays out control groups on a machine of 8 cores. The file `own` names the process's."""

    def lay_out(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)

    monkeypatch.setattr(scheduling, "_CGROUPS", tmp_path)
    monkeypatch.setattr(scheduling, "_OWN_CGROUPS", tmp_path / "own")
    monkeypatch.setattr("os.sched_getaffinity", lambda _: range(8), raising=False)
    with threadpool_limits():  # Restores the limits afterwards.
        yield lay_out


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({}, 8),
        ({"own": "0::/\n", "cpu.max": "max 100000\n"}, 8),
        ({"own": "0::/\n", "cpu.max": "250000 100000\n"}, 3),
        ({"own": "0::/\n", "cpu.max": "50000 100000\n"}, 1),
        ({"own": "0::/\n", "cpu.max": "1600000 100000\n"}, 8),
        ({"own": "0::/a/b:c\n", "a/cpu.max": "max 1000", "a/b:c/cpu.max": "3000 1000"}, 3),
        ({"own": "0::/a/b\n", "a/cpu.max": "2000 1000", "a/b/cpu.max": "3000 1000"}, 2),
        ({"own": "0::/a\n", "other/cpu.max": "2000 1000"}, 8),
        ({"own": V1} | v1_quota("cpu", -1) | v1_quota("cpu/other", 100000), 8),
        ({"own": V1} | v1_quota("cpu", 200000), 2),
        ({"own": V1} | v1_quota("cpu", -1) | v1_quota("cpu/docker/a1", 400000), 4),
    ],
)
def test_the_count_of_cores_keeps_to_the_least_cpu_quota(files, expected, cgroups):
    cgroups(files)
    assert Scheduler().threads == expected


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has control groups")
@pytest.mark.parametrize(
    ("before", "quota", "after"), [(8, "2000", 2), (1, "2000", 1), (8, "max", 8)]
)
def test_blas_is_lowered_to_the_quota_and_otherwise_left_alone(before, quota, after, cgroups):
    cgroups({"own": "0::/\n", "cpu.max": f"{quota} 1000"})
    threadpool_limits(before)
    Scheduler()
    assert {pool["num_threads"] for pool in threadpool_info()} == {after}


@pytest.mark.parametrize(("threads", "expected"), [(1, [1, 1]), (2, [1, 1]), (5, [3, 2])])
def test_two_encoders_get_half_the_threads_each(threads, expected):
    assert [half.threads for half in Scheduler(threads).halves()] == expected
