import threading

import pytest

from dropfour_client.workers.jobs import JobFailed, WorkerLost, in_order
from dropfour_client.workers.local import LocalWorkers


class Two(LocalWorkers):
    def count(self):
        return 2


def test_answers_come_in_order_and_a_lost_job_is_run_again():
    second_is_done, calls = threading.Event(), []

    def work(job, factor):
        calls.append(job)
        if job == 1 and calls.count(1) == 1:
            raise WorkerLost("gone")
        second_is_done.set() if job == 2 else job or second_is_done.wait()
        return job * factor

    assert list(in_order(Two(), work, range(4), 10)) == [0, 10, 20, 30]


def test_a_job_that_loses_every_worker_fails():
    def work(job):
        raise WorkerLost("gone")

    with pytest.raises(JobFailed, match=r"failed 3 times \(gone\)"):
        list(in_order(Two(), work, [1]))


def test_closing_stops_the_calls_that_still_run_and_waits_for_them():
    workers, has_begun, ended = Two(), threading.Event(), []

    def work(job, stop):
        if job:
            has_begun.set()
            ended.append(stop.wait(60))
        return has_begun.wait(60)

    next(in_order(workers, work, range(2), workers.stop))
    workers.close()

    assert ended == [True]
