import time
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier, Event

import pytest

from earmark.models.batching import Batcher, Gatherer


def queued_behind_one(items, size, work):
    """The batches run, and each item's future, when `items` arrive while the device is busy."""
    batches, started, release = [], Event(), Event()

    def run_batch(batch):
        started.set()
        release.wait()
        batches.append(batch)
        return work(batch)

    batcher = Batcher(run_batch, size)
    with ThreadPoolExecutor(len(items) + 1) as pool:
        pool.submit(batcher.run, 0)
        started.wait()
        futures = []
        for item in items:
            futures.append(pool.submit(batcher.run, item))
            while len(batcher._waiting) < len(futures):
                time.sleep(0.001)
        release.set()
    return batches, futures


def test_a_lone_call_does_not_wait_for_company():
    assert Batcher(lambda batch: [-item for item in batch], 16).run(3) == -3


def test_waiting_calls_run_together_in_order_and_each_gets_its_own_result():
    batches, futures = queued_behind_one(range(1, 8), 3, lambda batch: [-item for item in batch])
    assert batches == [[0], [1, 2, 3], [4, 5, 6], [7]]
    assert [future.result() for future in futures] == [-1, -2, -3, -4, -5, -6, -7]


def test_a_failure_reaches_the_calls_of_its_batch_and_no_others():
    def work(batch):
        if 1 in batch:
            raise MemoryError
        return batch

    _, futures = queued_behind_one(range(1, 7), 2, work)
    assert [type(future.exception()) for future in futures[:2]] == [MemoryError] * 2
    assert [future.result() for future in futures[2:]] == [3, 4, 5, 6]


def test_a_batch_that_comes_back_short_fails_and_leaves_nobody_waiting():
    _, futures = queued_behind_one([1, 2], 2, lambda batch: batch[:1])
    for future in futures:
        with pytest.raises(ValueError, match="shorter"):
            future.result()


def gathered(makers, size, work=lambda batch: [-item for item in batch]):
    """The sizes of the batches, and each item's future, when all are being made at once."""
    sizes, all_started = [], Barrier(len(makers))

    def run_batch(batch):
        sizes.append(len(batch))
        return work(batch)

    def run(make):
        return gatherer.run(lambda: (all_started.wait(30), make())[1])

    gatherer = Gatherer(run_batch, size)
    with ThreadPoolExecutor(len(makers)) as pool:
        return sizes, [pool.submit(run, make) for make in makers]


def test_a_lone_item_is_not_held():
    assert Gatherer(lambda batch: [-item for item in batch], 3).run(lambda: 5) == -5


def test_items_made_side_by_side_fill_batches_and_the_rest_are_not_left_waiting():
    sizes, futures = gathered([lambda n=n: n for n in range(7)], 3)
    assert sorted(sizes) == [1, 3, 3]
    assert [future.result() for future in futures] == [0, -1, -2, -3, -4, -5, -6]


def test_an_item_that_cannot_be_made_fails_alone_and_frees_those_that_waited_for_it():
    def fail():
        time.sleep(0.05)
        raise MemoryError

    sizes, futures = gathered([lambda: 1, fail, lambda: 2], 3)
    assert sizes == [2]
    assert isinstance(futures.pop(1).exception(), MemoryError)
    assert [future.result() for future in futures] == [-1, -2]


def test_a_gathered_batch_that_fails_reaches_each_of_its_callers():
    _, futures = gathered([lambda: 1, lambda: 2], 2, lambda batch: [1 / 0])
    assert [type(future.exception()) for future in futures] == [ZeroDivisionError] * 2
