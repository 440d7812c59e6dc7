import threading
from collections import Counter
from itertools import count, islice

import pytest

from earmark.batch.mapping import in_order


def always(item):
    return True


def test_results_keep_their_order_though_later_inputs_end_first():
    ended = [threading.Event() for _ in range(4)]

    def work(number):
        if number in (1, 2):
            assert ended[number + 1].wait(30)
        ended[number].set()
        return number

    assert list(in_order(work, range(4), 3, always)) == [0, 1, 2, 3]


def test_the_first_input_and_long_ones_are_alone_in_the_callers_thread():
    caller, started, ended = threading.current_thread(), [], []

    def work(number):
        started.append(number)
        is_alone = sorted(ended) == list(range(number)) and max(started) == number
        ended.append(number)
        return threading.current_thread() is caller and is_alone

    found = in_order(work, range(12), 3, lambda number: number not in (5, 6))
    assert [number for number, is_alone in enumerate(found) if is_alone] == [0, 5, 6]


def test_inputs_are_drawn_only_as_results_are_taken():
    inputs = count()
    assert list(islice(in_order(abs, inputs, 3, always), 100)) == list(range(100))
    assert next(inputs) <= 106


def test_an_exception_comes_after_earlier_results():
    def work(number):
        return 1 / (3 - number)

    results = []
    with pytest.raises(ZeroDivisionError):
        results.extend(in_order(work, range(9), 3, always))
    assert len(results) == 3


def test_an_interrupt_neither_waits_for_work_under_way_nor_starts_more():
    go_on, started, threads = threading.Event(), Counter(), set()

    def inputs():
        yield from range(4)
        raise KeyboardInterrupt

    def work(number):
        started[number] += 1
        if number:
            threads.add(threading.current_thread())
            assert go_on.wait(30)

    with pytest.raises(KeyboardInterrupt):
        list(in_order(work, inputs(), 2, always))
    assert all(thread.is_alive() for thread in list(threads))
    go_on.set()
    for thread in list(threads):
        thread.join()
    assert 3 not in started
