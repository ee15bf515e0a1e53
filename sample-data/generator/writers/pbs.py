"""The cluster's last days under OpenPBS: its accounting logs, and what qstat showed shortly before the change.

The same people ran the same work then, so these are October's first jobs, a week earlier and under other numbers.
"""
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from ..cluster import DAY, HOUR, MINUTE, MONTHS
from ..jobs import Job, Run
from ..workloads import Launch

SERVER = "cedar-pbs"
EARLIER = 7 * DAY
NUMBER_OFFSET = 400000
LAST_END = MONTHS[0].start + 3 * DAY
SNAPSHOT = MONTHS[0].start + 2 * DAY + 15 * HOUR
EXIT_STATUSES = {"COMPLETED": 0, "FAILED": 1, "CANCELLED": 271, "TIMEOUT": -29, "OUT_OF_MEMORY": -27, "REQUEUED": -11,
                 "NODE_FAIL": -20}
FOLD_AT = 78

Attributes = dict[str, object]


def write(jobs: list[Job], folder: Path) -> None:
    jobs = [job for job in jobs if job.runs[-1].end < LAST_END]
    days = defaultdict(list)
    for moment, line in sorted(event for job in jobs for event in _events(job)):
        days[_stamp(moment, "%Y%m%d")].append(f"{_stamp(moment, '%m/%d/%Y %H:%M:%S')};{line}\n")
    (folder / "accounting").mkdir(exist_ok=True)
    for day, lines in days.items():
        (folder / "accounting" / day).write_text("".join(lines))

    running = [(job, run) for job in jobs for run in job.runs if run.start and run.start < SNAPSHOT < run.end]
    (folder / "qstat-f.txt").write_text("".join(_listing(job, run) for job, run in running))


def _events(job: Job) -> Iterator[tuple[int, str]]:
    def line(kind: str, pairs: Attributes) -> str:
        return f"{kind};{_id(job)};" + " ".join(f"{name}={value}" for name, value in pairs.items())

    workload = job.workload
    yield job.submit, line("Q", {"queue": workload.request.partition})
    for count, run in enumerate(job.runs, 1):
        if run.state == "CANCELLED":
            yield run.end, line("D", {"requestor": f"{workload.user}@login"})
        if run.start is None:
            continue
        started: Attributes = {
            "user": workload.user, "group": workload.account, "project": workload.account, "jobname": job.name,
            "queue": workload.request.partition, "ctime": job.submit - EARLIER, "etime": job.submit - EARLIER,
            "start": run.start - EARLIER, **_held(job, run),
        }
        ended: Attributes = {"end": run.end - EARLIER, "Exit_status": EXIT_STATUSES[run.state]}
        ended |= _used(job, run, run.elapsed)
        yield run.start, line("S", started)
        yield run.end, line("E" if run is job.runs[-1] else "R", started | ended | {"run_count": count})


def _listing(job: Job, run: Run) -> str:
    assert run.start
    workload = job.workload
    attributes: Attributes = {
        "Job_Name": job.name, "Job_Owner": f"{workload.user}@login", **_used(job, run, SNAPSHOT - run.start),
        "job_state": "R", "queue": workload.request.partition, "server": SERVER, "ctime": _stamp(job.submit, "%c"),
        **_held(job, run), "stime": _stamp(run.start, "%c"), "substate": 42,
        "Variable_List": f"PBS_O_HOME=/home/{workload.user},PBS_O_SHELL=/bin/bash,PBS_O_PATH=/usr/local/bin:/usr/bin",
        "etime": _stamp(job.submit, "%c"), "project": workload.account,
    }
    lines = (_fold(f"    {name} = {value}") for name, value in attributes.items())
    return f"Job Id: {_id(job)}\n{''.join(lines)}\n"


def _held(job: Job, run: Run) -> Attributes:
    request = job.workload.request
    chunk = f"ncpus={request.cpus}:mem={request.memory // 1024}kb" + (f":ngpus={request.gpus}" if request.gpus else "")
    return {
        "exec_host": "+".join(f"{use.node.name}/0*{request.cpus}" for use in run.uses),
        "exec_vnode": "+".join(f"({use.node.name}:{chunk})" for use in run.uses),
        "Resource_List.mem": f"{request.memory * request.nodes // 1024}kb",
        "Resource_List.ncpus": request.cpus * request.nodes,
        "Resource_List.ngpus": request.gpus * request.nodes,
        "Resource_List.nodect": request.nodes,
        "Resource_List.place": "scatter:excl" if request.partition == "mpi" else "pack",
        "Resource_List.select": f"{request.nodes}:{chunk}",
        "Resource_List.walltime": _duration(request.limit),
    }


def _used(job: Job, run: Run, elapsed: int) -> Attributes:
    seen = run.uses if job.workload.launch is Launch.SRUN else run.uses[:1]
    return {
        "resources_used.cput": _duration(int(sum(use.busy_cpus for use in seen) * elapsed)),
        "resources_used.mem": f"{sum(use.peak_memory for use in seen) // 1024}kb",
        "resources_used.walltime": _duration(elapsed),
    }


def _id(job: Job) -> str:
    task = "" if job.task is None else f"[{job.task}]"
    return f"{(job.array_number or job.number) - NUMBER_OFFSET}{task}.{SERVER}"


def _stamp(moment: int, form: str) -> str:
    return time.strftime(form, time.gmtime(moment - EARLIER))


def _duration(seconds: int) -> str:
    return f"{seconds // HOUR:02}:{seconds % HOUR // MINUTE:02}:{seconds % MINUTE:02}"


def _fold(line: str) -> str:
    return "\n\t".join(line[start:start + FOLD_AT] for start in range(0, len(line), FOLD_AT)) + "\n"
