from earmark.lab.bench.trials import SharedClock


def test_jobs_that_overlap_divide_that_time_between_them():
    real = [0.0]
    clock = SharedClock(lambda: real[0])
    with clock:
        first = clock.now()
        real[0] += 1
        with clock:
            second = clock.now()
            real[0] += 4
            assert clock.now() - second == 2
        real[0] += 1
        assert clock.now() - first == 4
