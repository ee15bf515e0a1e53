"""Runs of one Nextflow pipeline in December, a dump each: five for a baseline, a good one and a regressed one."""
from dataclasses import replace
from pathlib import Path
from random import Random

from ..cluster import DAY, GIB, HOUR, MINUTE, NODES, Month, midnight
from ..jobs import Job, NodeUse, Run
from ..workloads import Request, Workload
from . import sacct

DECEMBER = Month("2025-12", midnight(2025, 12, 1), midnight(2026, 1, 1))
COLUMNS = """JobID User Account Partition State Submit Start End Timelimit NTasks AllocTRES TotalCPU MaxRSS
    JobName""".split()
FIRST_JOB_NUMBER = 490000
SAMPLES = ("liver_1", "liver_2", "lung_1", "lung_2")
RUN_NOISE, JOB_NOISE = 0.02, 0.04


def _stage(process: str, cpus: int, gib: int, minutes: int, busy_cpus: float, peak_gib: float) -> Workload:
    request = Request("cpu", cpus, gib * GIB, 2 * HOUR)
    name = f"nf-{process}_({{}})"
    return Workload("ci", "genomics", name, request, (0, 0), minutes * MINUTE, busy_cpus, peak_gib * GIB)


TRIM = _stage("TRIM", 4, 4, 12, 3.4, 1.9)
ALIGN = _stage("ALIGN", 16, 64, 48, 14.2, 27)
SORT = _stage("SORT", 4, 16, 20, 3.1, 9)
COUNT = _stage("COUNT", 2, 8, 15, 1.7, 4.5)
USUAL = [TRIM, ALIGN, SORT, COUNT]

RUNS = {f"baseline-{number}": USUAL for number in range(1, 6)} | {
    "good": USUAL,
    # ALIGN takes twice the memory, and SORT has become faster.
    "regressed": [TRIM, replace(ALIGN, peak_memory=2 * ALIGN.peak_memory), replace(SORT, run_time=13 * MINUTE), COUNT],
}


def write(_cluster_jobs: list[Job], folder: Path) -> None:
    random = Random(12)
    for day, (name, stages) in enumerate(RUNS.items()):
        jobs = _run(stages, FIRST_JOB_NUMBER + 100 * day, DECEMBER.start + day * DAY + 9 * HOUR, random)
        (folder / f"{name}.txt").write_text(sacct.dump(jobs, DECEMBER, COLUMNS))


def _run(stages: list[Workload], first_number: int, start: int, random: Random) -> list[Job]:
    """Each sample goes through the stages in turn, on a node of its own."""
    pace = random.gauss(1, RUN_NOISE)
    ready = dict.fromkeys(SAMPLES, start)
    jobs: list[Job] = []
    for stage in stages:
        for sample, node in zip(SAMPLES, NODES):
            submit = ready[sample]
            ready[sample] += int(stage.run_time * pace * random.gauss(1, JOB_NOISE))
            use = NodeUse(node, stage.busy_cpus, int(stage.peak_memory * random.gauss(1, JOB_NOISE)), {}, {})
            run = Run(submit, "COMPLETED", submit, ready[sample], [use])
            jobs.append(Job(first_number + len(jobs), stage.name.format(sample), stage, submit, runs=[run]))
    return jobs
