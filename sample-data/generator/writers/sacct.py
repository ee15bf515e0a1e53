"""The recommended sacct export, as a cron job writes it early on the first of each month."""
from collections.abc import Iterator
from pathlib import Path

from .. import cluster
from ..cluster import GPU_MODEL, HOUR, MIB, MONTHS, Month
from ..jobs import Job, Run
from ..workloads import Request
from .slurm_steps import Step, steps_of
from .slurm_text import cpu_time, duration, host_list, jobstats_comment

COLUMNS = """JobID JobIDRaw Cluster User Group Account Partition QOS State ExitCode Submit Eligible Start End ElapsedRaw
    Timelimit NNodes AllocCPUS NTasks NodeList ReqMem ReqTRES AllocTRES TotalCPU UserCPU SystemCPU AveCPU MinCPU MaxRSS
    AveRSS AveDiskRead AveDiskWrite ConsumedEnergyRaw TRESUsageInTot TRESUsageInMax TRESUsageOutTot AdminComment
    JobName""".split()
EXPORT_DELAY = 4 * HOUR
JOBSTATS_INSTALLED = cluster.midnight(2025, 10, 13)  # On the GPU nodes only.
EXIT_CODES = {"FAILED": "1:0", "OUT_OF_MEMORY": "0:125"}
STEP_ENDINGS = ("COMPLETED", "FAILED", "OUT_OF_MEMORY")  # In any other state a job's steps are killed.
SYSTEM_SHARE = 0.02
BYTES_READ_PER_CPU_SECOND = 41_000
FIRST_UID = 20000

Row = dict[str, object]


def write(jobs: list[Job], folder: Path) -> None:
    for month in MONTHS:
        (folder / f"{month.name}.txt").write_text(dump(jobs, month))


def dump(jobs: list[Job], month: Month, columns: list[str] = COLUMNS) -> str:
    lines = ["|".join(columns)]
    for job in jobs:
        lines += ["|".join(str(row.get(column, "")) for column in columns) for row in _rows(job, month)]
    return "\n".join(lines) + "\n"


def _rows(job: Job, month: Month) -> Iterator[Row]:
    """Like sacct, gives the runs and steps that overlap the month, as they stand at the time of the export."""
    now = month.end + EXPORT_DELAY
    for run in job.runs:
        if run.submit >= month.end or run.end < month.start:
            continue
        steps = [step for step in steps_of(run, job.workload) if step.start < month.end and step.end >= month.start]
        finished_cpu = sum(step.cpu_seconds for step in steps if step.end <= now)
        yield _job_row(job, run, now) | _cpu_cells(finished_cpu)
        for step in steps:
            yield _step_row(job, run, step, now)


def _job_row(job: Job, run: Run, now: int) -> Row:
    workload, request = job.workload, job.workload.request
    tres = f"billing={(request.cpus + 8 * request.gpus) * request.nodes},{_tres(request, request.nodes)}"
    row: Row = {
        "JobID": job.shown_id, "JobIDRaw": job.number, "Cluster": cluster.NAME, "JobName": job.name,
        "User": workload.user, "Group": workload.account, "Account": workload.account,
        "Partition": request.partition, "QOS": workload.qos, "Submit": run.submit, "Eligible": run.submit,
        "Timelimit": duration(request.limit), "NNodes": request.nodes, "AllocCPUS": request.cpus * request.nodes,
        "ReqMem": f"{request.memory * request.nodes // MIB}M", "ReqTRES": tres,
        "State": f"CANCELLED by {FIRST_UID + int(workload.user[1:])}" if run.state == "CANCELLED" else run.state,
        "ExitCode": EXIT_CODES.get(run.state, "0:0"), "ElapsedRaw": 0, "NodeList": "None assigned",
    }
    if run.start is None:
        return row | {"Start": "None", "End": run.end}
    if run.start > now:
        return row | {"State": "PENDING", "ExitCode": "0:0", "Start": "Unknown", "End": "Unknown"}
    if request.gpus and JOBSTATS_INSTALLED <= run.end <= now:
        row["AdminComment"] = jobstats_comment(run, request)
    row |= {"NodeList": host_list([use.node for use in run.uses]), "AllocTRES": tres}
    return row | _time_cells(run.start, run.end, now)


def _step_row(job: Job, run: Run, step: Step, now: int) -> Row:
    request = job.workload.request
    state = run.state if step.end == run.end else "COMPLETED"
    row: Row = {
        "JobID": f"{job.shown_id}.{step.id}", "JobIDRaw": f"{job.number}.{step.id}", "Cluster": cluster.NAME,
        "JobName": step.name, "Account": job.workload.account, "Submit": step.start, "Eligible": step.start,
        "NNodes": len(step.uses), "AllocCPUS": request.cpus * len(step.uses), "NTasks": step.tasks,
        "NodeList": host_list([use.node for use in step.uses]), "AllocTRES": _tres(request, len(step.uses)),
        "State": state if state in STEP_ENDINGS else "CANCELLED",
        "ExitCode": EXIT_CODES.get(state, "0:0") if state in STEP_ENDINGS else "0:15",
    }
    row |= _time_cells(step.start, step.end, now)
    return row | (_usage_cells(step) if step.end <= now else _cpu_cells(0))


def _time_cells(start: int, end: int, now: int) -> Row:
    if end > now:
        return {"Start": start, "End": "Unknown", "ElapsedRaw": now - start, "State": "RUNNING", "ExitCode": "0:0"}
    return {"Start": start, "End": end, "ElapsedRaw": end - start}


def _cpu_cells(seconds: float) -> Row:
    system = seconds * SYSTEM_SHARE
    return {"TotalCPU": cpu_time(seconds), "UserCPU": cpu_time(seconds - system), "SystemCPU": cpu_time(system)}


def _usage_cells(step: Step) -> Row:
    spread = 0 if step.tasks == 1 else 0.02  # How far the extreme tasks lie from the mean.
    task_cpu, task_memory = step.cpu_seconds / step.tasks, step.memory // step.tasks
    read = int(step.cpu_seconds * BYTES_READ_PER_CPU_SECOND)
    written = read // 7
    max_rss = int(task_memory * (1 + spread))
    return _cpu_cells(step.cpu_seconds) | {
        "AveCPU": duration(task_cpu), "MinCPU": duration(task_cpu * (1 - spread)),
        "MaxRSS": max_rss, "AveRSS": task_memory, "ConsumedEnergyRaw": 0,
        "AveDiskRead": f"{read / step.tasks / MIB:.2f}M", "AveDiskWrite": f"{written / step.tasks / MIB:.2f}M",
        "TRESUsageInTot": _usage(step, step.cpu_seconds, read, step.memory),
        "TRESUsageInMax": _usage(step, task_cpu * (1 + spread), read // step.tasks, max_rss),
        "TRESUsageOutTot": f"energy=0,fs/disk={written}",
    }


def _usage(step: Step, cpu_seconds: float, read: int, memory: int) -> str:
    head = step.uses[0]
    gpu = ""
    if head.gpu_use:
        peak = sum(min(100, round(125 * share)) for share in head.gpu_use.values())  # Slurm records peaks, not means.
        gpu = f"gres/gpumem={sum(head.gpu_memory.values())},gres/gpuutil={peak},"
    return f"cpu={duration(cpu_seconds)},energy=0,fs/disk={read},{gpu}mem={memory},pages=0,vmem={memory + memory // 8}"


def _tres(request: Request, nodes: int) -> str:
    gpus = request.gpus * nodes
    gres = f"gres/gpu:{GPU_MODEL}={gpus},gres/gpu={gpus}," if gpus else ""
    return f"cpu={request.cpus * nodes},{gres}mem={request.memory * nodes // MIB}M,node={nodes}"
