"""Two days of the same work as two other centres would have recorded it: one under LSF, one under Grid Engine.

They are October's first jobs, in August and under other numbers.
"""
from collections.abc import Iterator
from pathlib import Path

from ..cluster import DAY, MONTHS
from ..jobs import Job, Run

EARLIER = 56 * DAY
LAST_END = MONTHS[0].start + 2 * DAY
LSF_OFFSET, GRID_OFFSET = 300000, 200000
# The job's status, its wait status and the reason for its end.
LSF_ENDS = {"COMPLETED": (64, 0, 0), "FAILED": (32, 1 << 8, 0), "CANCELLED": (32, 130 << 8, 14),
            "TIMEOUT": (32, 140 << 8, 5), "OUT_OF_MEMORY": (32, 130 << 8, 16), "REQUEUED": (32, 130 << 8, 11),
            "NODE_FAIL": (32, 0, 19)}
# `failed` and the exit status.
GRID_ENDS = {"COMPLETED": (0, 0), "FAILED": (0, 1), "CANCELLED": (100, 137), "TIMEOUT": (37, 137),
             "OUT_OF_MEMORY": (100, 137), "REQUEUED": (25, 137), "NODE_FAIL": (25, 137)}


def write_lsf(jobs: list[Job], folder: Path) -> None:
    (folder / "lsb.acct").write_text("".join(_lsf_record(job, run) for job, run in _runs(jobs)))


def write_grid_engine(jobs: list[Job], folder: Path) -> None:
    records = (record for job, run in _runs(jobs) for record in _grid_records(job, run))
    (folder / "accounting").write_text("# Version: 8.6.0\n" + "".join(records))


def _runs(jobs: list[Job]) -> list[tuple[Job, Run]]:
    runs = [(job, run) for job in jobs if job.runs[-1].end < LAST_END for run in job.runs if run.start]
    return sorted(runs, key=lambda pair: pair[1].end)


def _lsf_record(job: Job, run: Run) -> str:
    workload, request = job.workload, job.workload.request
    status, wait_status, reason = LSF_ENDS[run.state]
    slots, hosts = request.cpus * request.nodes, [f"{request.cpus}*{use.node.name}" for use in run.uses]
    gpus = f":ngpus_physical={request.gpus}.00" if request.gpus else ""
    requirement = f"rusage[mem={request.memory >> 20}MB/host{gpus}] span[ptile={request.cpus}]"
    cpu_seconds = round(sum(use.busy_cpus for use in run.uses) * run.elapsed, 2)
    fields = [
        "JOB_FINISH", "10.1", run.end - EARLIER, (job.array_number or job.number) - LSF_OFFSET, 1000, 0, slots,
        job.submit - EARLIER, 0, 0, run.end - run.elapsed - EARLIER, workload.user, request.partition, requirement,
        *[""] * 8, 0, len(hosts), *hosts, status, 1.0, job.name, "./run", cpu_seconds, 0.0, *[0] * 17,
        "", workload.account, wait_status, slots, "", "", 0 if job.task is None else job.task + 1,
        sum(use.peak_memory for use in run.uses) >> 10, 0, "", "", "", "", 0, "", reason,
        "", -1, "", "", "", "", -1, "", "", 0, "", 0, "", "", 0, 0, request.limit, 0, 0, requirement,
    ]
    return " ".join(f'"{field}"' if isinstance(field, str) else str(field) for field in fields) + "\n"


def _grid_records(job: Job, run: Run) -> Iterator[str]:
    """On several nodes, the tasks on the others have records of their own."""
    workload, request = job.workload, job.workload.request
    slots, environment = request.cpus * request.nodes, "mpi" if request.nodes > 1 else "smp"
    gpus = f",gpu={request.gpus * request.nodes}" if request.gpus else ""
    category = f"-l h_rt={request.limit},m_mem_free={request.memory // request.cpus >> 20}M{gpus}"
    for place, use in reversed(list(enumerate(run.uses))):
        stamps = (0 if place else job.submit - EARLIER, run.end - run.elapsed - EARLIER, run.end - EARLIER)
        fields = [
            request.partition, use.node.name, workload.account, workload.user, job.name,
            (job.array_number or job.number) - GRID_OFFSET, "sge", 0, *(1000 * stamp for stamp in stamps),
            *GRID_ENDS[run.state], run.elapsed, *[0] * 17, workload.account, "defaultdepartment", environment, slots,
            0 if job.task is None else job.task + 1, f"{use.busy_cpus * run.elapsed:.3f}", 0, 0,
            f"{category} -pe {environment} {slots}", 0, f"1.{use.node.name}" if place else "NONE", 2 * use.peak_memory,
            0, 0, "NONE", "qdel" if run.state == "CANCELLED" else "NONE", use.peak_memory, 0, "login", "NONE", "qsub",
        ]
        yield ":".join(map(str, fields)) + "\n"
