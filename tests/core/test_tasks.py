import threading

import pytest

from gol_gpu.core.clock import NO_DEADLINE, Deadline, Throttle
from gol_gpu.core.errors import BoardError
from gol_gpu.core.tasks import (
    BoardUse,
    Progress,
    Scheduler,
    Task,
    complete,
    in_background,
    stop_if_cancelled,
)
from tests.support import TickingClock, until


@pytest.fixture
def errors():
    return []


@pytest.fixture
def tasks(errors):
    """Its clock moves by a second at each reading."""
    return Scheduler(TickingClock(1), errors.append)


def logging(log, name, count):
    try:
        for done in range(count):
            log.append(name)
            yield Progress(name, done, count)
    finally:
        log.append(f"{name} ended")


def frame(tasks):
    tasks.update(Deadline(0, tasks.clock))


def test_a_task_gets_its_slice_of_each_frame_and_reports_progress(tasks):
    log, task = [], Task(logging([], "long", 100), progress=Progress("starting"), slice_seconds=5)
    tasks.start(task, 0)
    tasks.start(Task(logging(log, "unseen", 100)), 0)
    frame(tasks)
    assert (tasks.foreground, task.progress, log) == (task, ("long", 5, 100), ["unseen"] * 2)


def test_a_task_that_moves_the_board_waits_for_one_that_holds_it(tasks):
    log = []
    tasks.start(Task(logging(log, "move", 2), BoardUse.MOVES), 0)
    tasks.start(Task(logging(log, "hold", 2), BoardUse.HOLDS), 0)
    for _ in range(4):
        frame(tasks)
    assert log == ["move", "hold", "hold", "hold ended", "move", "move ended"] and not tasks.running


def test_the_slice_of_a_task_that_holds_the_board_comes_out_of_the_simulations_time(tasks):
    log = []
    tasks.start(Task(logging(log, "count", 100), BoardUse.HOLDS), 0)
    tasks.start(Task(logging(log, "shade", 100), BoardUse.HOLDS, slice_seconds=5), 0)
    log.clear()
    tasks.update(Deadline(5, tasks.clock))
    assert log == ["shade"] * 5 + ["count"]


def test_only_one_task_blocks_at_a_time(tasks):
    first, second = (
        Task(logging([], name, 9), BoardUse.HOLDS, Progress(name)) for name in ("Saving", "Opening")
    )
    tasks.start(first, 0)
    with pytest.raises(BoardError, match="Saving is not done yet"):
        tasks.start(second, 0)
    first.cancel()
    tasks.start(second, 0)
    assert tasks.running == [tasks.blocking] == [second]


def test_a_refusal_goes_to_the_caller_at_first_and_later_to_a_handler(tasks, errors):
    def refusing(steps):
        yield from [None] * steps
        raise BoardError(f"after {steps}")

    own = []
    with pytest.raises(BoardError, match="after 0"):
        tasks.start(Task(refusing(0)), 0)
    tasks.start(Task(refusing(1)), 0)
    tasks.start(Task(refusing(1), on_error=own.append), 0)
    tasks.start(Task(refusing(5), finishes_on_quit=True), 0)
    frame(tasks)
    tasks.shut_down(own.append)
    assert list(map(str, errors + own)) == ["after 1", "after 1", "after 5"]


def test_quitting_cancels_some_tasks_and_finishes_the_others(tasks):
    log = []
    tasks.start(Task(logging(log, "save", 2), finishes_on_quit=True), 0)
    tasks.start(Task(logging(log, "open", 2)), 0)
    tasks.shut_down(pytest.fail)
    assert log == ["save", "open", "open ended", "save", "save ended"]


@pytest.mark.parametrize("waits", [False, True])
def test_cancelling_ends_the_work_of_a_thread(waits):
    go_on, log = threading.Event(), []

    def work():
        try:
            assert go_on.wait(60)
            stop_if_cancelled()
            log.append("went on")
        finally:
            log.append("ended")

    task = Task(in_background(work, wait_if_cancelled=waits))
    task.run(Deadline(0, TickingClock()))
    task.cancel()
    assert task.done != waits
    go_on.set()
    assert task.run(NO_DEADLINE) and until(lambda: log) == ["ended"]


def test_work_that_ends_before_it_sees_the_cancelling_counts_as_done():
    task = Task(in_background(lambda: "saved", wait_if_cancelled=True))
    task.run(Deadline(0, TickingClock()))
    task.cancel()
    assert task.run(NO_DEADLINE) and task.result == "saved" == complete(in_background(lambda: "saved"))


def test_a_throttle_keeps_a_job_to_its_share_without_counting_the_time_between_its_steps():
    clock = TickingClock(0)
    throttle = Throttle(0.1, clock)

    def job():
        for _ in range(2):
            clock.now += 1
            yield

    for _ in range(2):
        started = clock.now
        for _ in throttle.measuring_steps(job()):
            clock.now += 3
    for elapsed, ready in ((19.9, False), (20, True)):
        clock.now = started + elapsed
        assert throttle.ready == ready
