"""Submits every workload's jobs over the two months, and lets the scheduler run them."""
from random import Random

from .cluster import DAY, HOUR, MONTHS, Month
from .jobs import Job
from .scheduler import Scheduler
from .workloads import WORKLOADS, Workload

FIRST_JOB_NUMBER = 481200
THURSDAY = 3  # The weekday of day zero.


def simulate(seed: int) -> list[Job]:
    """Every job with its runs, in order of submission."""
    random = Random(seed)
    submissions = [(_submit_time(month, random), workload)
                   for workload in WORKLOADS
                   for month, times in zip(MONTHS, workload.submissions)
                   for _ in range(times)]
    jobs: list[Job] = []
    for submit, workload in sorted(submissions, key=lambda submission: submission[0]):
        jobs += _submit(workload, submit, FIRST_JOB_NUMBER + len(jobs), random)
    Scheduler(random).run(jobs)
    return jobs


def _submit_time(month: Month, random: Random) -> int:
    """Mostly in working hours, and seldom at the weekend."""
    days = range(month.start // DAY, month.end // DAY)
    [day] = random.choices(days, weights=[1 if (day + THURSDAY) % 7 < 5 else 0.25 for day in days])
    return day * DAY + int(random.triangular(6 * HOUR, 23 * HOUR, 14 * HOUR))


def _submit(workload: Workload, submit: int, number: int, random: Random) -> list[Job]:
    name = workload.name.format(random.randrange(1, 400))
    if not workload.array:
        return [Job(number, name, workload, submit)]
    # The last task keeps the array's own number.
    return [Job(number + task % workload.array, name, workload, submit, array_number=number, task=task)
            for task in range(1, workload.array + 1)]
