"""The few jobs that the small examples describe."""
from collections.abc import Callable

from ..cluster import MONTHS
from ..jobs import Job

WANTED: list[Callable[[Job], bool]] = [
    lambda job: job.workload.user == "u003" and job.runs[0].state == "COMPLETED",
    lambda job: job.workload.user == "u014" and job.runs[0].state == "COMPLETED",
    lambda job: job.workload.user == "u023" and job.runs[0].state == "COMPLETED",
    lambda job: job.task == 3,
    lambda job: job.runs[0].state == "FAILED",
    lambda job: job.runs[0].state == "TIMEOUT",
    lambda job: job.runs[0].state == "OUT_OF_MEMORY",
]


def examples(jobs: list[Job]) -> list[Job]:
    """The first of each kind that ran once, within the last month."""
    month = MONTHS[-1]
    ran = [job for job in jobs if len(job.runs) == 1 and job.runs[0].elapsed > 0
           and month.start <= job.submit and job.runs[0].end < month.end]
    return sorted((next(filter(wanted, ran)) for wanted in WANTED), key=lambda job: job.number)
