"""The limits end the work itself, not only the wait for it, and no worker's fate decides an answer."""

import operator
import os
import signal
import threading
import time

import psutil
import pytest

from derivations.check import pool
from derivations.check.runner import Stopped


def die_once(marker):
    if not marker.exists():
        marker.touch()
        os.kill(os.getpid(), signal.SIGKILL)
    return "answered"


def hoard(megabytes):
    """Keeps what it takes, as a cache would."""
    globals().setdefault("hoarded", []).append(bytearray(megabytes * 2**20))
    return "answered"


def announce_and_sleep(marker):
    marker.with_suffix(".draft").write_text(str(os.getpid()))
    marker.with_suffix(".draft").rename(marker)
    time.sleep(600)


def pid_of_a_task_within():
    return os.getpid(), pool.run(os.getpid)


def test_a_worker_is_reused_until_it_is_retired():
    first = pool.run(os.getpid)
    assert pool.run(os.getpid) == first != os.getpid()
    pool.retire()
    assert not psutil.pid_exists(first)


def test_one_long_multiplication_is_stopped_and_the_next_task_runs():
    pid = pool.run(os.getpid)
    with pytest.raises(Stopped, match=r"limit of 0\.1 s"):
        pool.run(pow, 9, 10**8, seconds=0.1)
    assert not psutil.pid_exists(pid)
    assert pool.run(pow, 9, 2, seconds=10) == 81


def test_time_spent_waiting_for_a_busy_machine_is_not_counted():
    assert pool.run(time.sleep, 0.4, seconds=0.1) is None


def test_a_task_that_wants_a_gigabyte_is_stopped():
    with pytest.raises(Stopped, match="memory"):
        pool.run(operator.lshift, 1, 8 * 2**30, seconds=10)


def test_memory_that_an_earlier_task_kept_does_not_stop_a_later_one():
    assert [pool.run(hoard, megabytes, seconds=10) for megabytes in (280, 560)] == ["answered"] * 2


def test_a_fault_in_a_task_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        pool.run(divmod, 1, 0, seconds=10)


def test_a_worker_that_died_while_idle_is_replaced():
    os.kill(pool.run(os.getpid), signal.SIGKILL)
    assert pool.run(pow, 9, 2, seconds=10) == 81


def test_a_task_whose_worker_is_killed_is_run_again(tmp_path):
    assert pool.run(die_once, tmp_path / "died", seconds=10) == "answered"


def test_a_task_in_a_worker_starts_no_other():
    outer, inner = pool.run(pid_of_a_task_within)
    assert outer == inner


def test_each_keeps_the_order_and_the_number_of_workers():
    pool.retire()
    found = list(pool.each(lambda k: (pool.run(pow, k, 2), pool.run(os.getpid)), range(200)))
    assert [square for square, _ in found] == [k * k for k in range(200)]
    assert len({pid for _, pid in found}) <= pool.SIZE


def test_work_that_nobody_waits_for_is_stopped(tmp_path):
    def interrupted():
        yield tmp_path / "pid"
        while not (tmp_path / "pid").exists():
            time.sleep(0.01)
        workers.append(psutil.Process(int((tmp_path / "pid").read_text())))
        raise KeyboardInterrupt

    workers = []
    with pytest.raises(KeyboardInterrupt):
        list(pool.each(lambda marker: pool.run(announce_and_sleep, marker), interrupted()))
    assert psutil.wait_procs(workers, timeout=60)[1] == []


def test_the_worker_that_was_warmed_up_takes_the_first_task():
    pool.stop()
    before = set(threading.enumerate())
    pool.warm_up()
    for thread in set(threading.enumerate()) - before:
        if thread.name.endswith("(start)"):
            thread.join()
    [worker] = pool._workers.idle
    assert pool.run(os.getpid) == worker.process.pid
