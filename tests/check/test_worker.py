"""The limits end the work itself, not only the wait for it."""

import operator

import pytest

from derivations.check import worker
from derivations.notation.parse import parse_scope

SCOPE = parse_scope("let a: real")


class Costly:
    """Stands for a costly task: unpickling it, which the worker does, makes the call."""

    def __init__(self, function, *arguments):
        self.call = function, arguments

    def __reduce__(self):
        return self.call


def warm_worker():
    worker.run("satisfiable", SCOPE, seconds=10)
    return worker._idle[-1].child


def test_a_worker_is_reused():
    assert warm_worker() is warm_worker()


def test_one_long_multiplication_is_stopped_and_the_next_task_runs():
    child = warm_worker()
    with pytest.raises(worker.Stopped, match=r"limit of 0\.1 s"):
        worker.run("satisfiable", Costly(pow, 9, 10**8), seconds=0.1)
    assert child.poll() is not None
    assert worker.run("satisfiable", SCOPE, seconds=10).status == "agreed"


def test_a_task_that_wants_a_gigabyte_is_stopped():
    with pytest.raises(worker.Stopped, match="memory"):
        worker.run("satisfiable", Costly(operator.lshift, 1, 8 * 2**30), seconds=10)


def test_a_fault_in_a_task_is_reported_and_is_no_answer():
    with pytest.raises(worker.Stopped, match="fault in the checker"):
        worker.run("satisfiable", None, seconds=10)


def test_a_worker_that_died_while_idle_is_replaced():
    child = warm_worker()
    child.kill()
    child.wait()
    assert worker.run("satisfiable", SCOPE, seconds=10).status == "agreed"
