"""A few jobs as `sacct --json` (Slurm 24.05), the jobcomp log and `scontrol show job` give them."""
import json
from pathlib import Path

from .. import cluster
from ..cluster import MIB, MINUTE
from ..jobs import Job, Run
from ..workloads import Request
from .examples import examples
from .sacct import FIRST_UID
from .slurm_steps import Step, steps_of
from .slurm_text import duration, exit_status, host_list, stamp

Json = dict[str, object]


def write(jobs: list[Job], folder: Path) -> None:
    chosen = examples(jobs)
    document = {"jobs": [_json_job(job, job.runs[0]) for job in chosen],
                "meta": {"plugin": {"data_parser": "data_parser/v0.0.41",
                                    "accounting_storage": "accounting_storage/slurmdbd"}},
                "errors": [], "warnings": []}
    (folder / "sacct.json").write_text(json.dumps(document, indent=2) + "\n")
    (folder / "jobcomp.log").write_text("".join(_jobcomp(job, job.runs[0]) for job in chosen))
    (folder / "scontrol.txt").write_text("".join(_scontrol(job, job.runs[0]) for job in chosen))


def _held(request: Request, nodes: int) -> dict[str, int]:
    held = {"cpu": request.cpus * nodes, "mem": request.memory * nodes // MIB, "node": nodes}
    return held | ({"gres/gpu": request.gpus * nodes} if request.gpus else {})


def _tres_text(request: Request) -> str:
    return ",".join(f"{name}={count}{'M' * (name == 'mem')}" for name, count in _held(request, request.nodes).items())


def _owner(job: Job) -> str:
    uid = FIRST_UID + int(job.workload.user[1:])
    return f"UserId={job.workload.user}({uid}) GroupId={job.workload.account}({FIRST_UID})"


def _array_keys(job: Job) -> str:
    return "" if job.task is None else f"ArrayJobId={job.array_number} ArrayTaskId={job.task} "


def _jobcomp(job: Job, run: Run) -> str:
    request = job.workload.request
    return (f"JobId={job.number} {_owner(job)} Name={job.name} JobState={run.state} Partition={request.partition} "
            f"TimeLimit={request.limit // MINUTE} StartTime={stamp(run.end - run.elapsed)} EndTime={stamp(run.end)} "
            f"NodeList={host_list([use.node for use in run.uses])} NodeCnt={request.nodes} "
            f"ProcCnt={request.cpus * request.nodes} WorkDir=/home/{job.workload.user} ReservationName= "
            f"Tres={_tres_text(request)} Account={job.workload.account} QOS={job.workload.qos} WcKey= "
            f"Cluster={cluster.NAME} SubmitTime={stamp(run.submit)} EligibleTime={stamp(run.submit)} "
            f"{_array_keys(job)}DerivedExitCode=0:0 ExitCode={exit_status(run.state)}:0 \n")


def _scontrol(job: Job, run: Run) -> str:
    request = job.workload.request
    return f"""JobId={job.number} {_array_keys(job)}JobName={job.name}
   {_owner(job)} MCS_label=N/A
   Priority=1000 Nice=0 Account={job.workload.account} QOS={job.workload.qos}
   JobState={run.state} Reason=None Dependency=(null)
   Requeue=1 Restarts=0 BatchFlag=1 Reboot=0 ExitCode={exit_status(run.state)}:0
   RunTime={duration(run.elapsed)} TimeLimit={duration(request.limit)} TimeMin=N/A
   SubmitTime={stamp(run.submit)} EligibleTime={stamp(run.submit)}
   StartTime={stamp(run.end - run.elapsed)} EndTime={stamp(run.end)} Deadline=N/A
   Partition={request.partition} AllocNode:Sid=login1:4711
   NodeList={host_list([use.node for use in run.uses])}
   NumNodes={request.nodes} NumCPUs={request.cpus * request.nodes} CPUs/Task=1 ReqB:S:C:T=0:0:*:*
   ReqTRES={_tres_text(request)}
   AllocTRES={_tres_text(request)}
   MinCPUsNode=1 MinMemoryNode={request.memory // MIB}M MinTmpDiskNode=0
   WorkDir=/home/{job.workload.user}

"""


def _wrapped(number: int | None) -> Json:
    return {"set": number is not None, "infinite": False, "number": number or 0}


def _json_tres(counts: dict[str, int]) -> list[Json]:
    return [{"type": name.partition("/")[0], "name": name.partition("/")[2], "count": count}
            for name, count in counts.items()]


def _json_cpu_time(seconds: float) -> Json:
    return {"seconds": int(seconds), "microseconds": int(seconds % 1 * 1e6)}


def _json_exit(state: str) -> Json:
    return {"status": ["ERROR" if exit_status(state) else "SUCCESS"], "return_code": _wrapped(exit_status(state)),
            "signal": {"id": _wrapped(None), "name": ""}}


def _json_step(job: Job, run: Run, step: Step) -> Json:
    state = run.state if step.end == run.end else "COMPLETED"
    total = {"cpu": int(step.cpu_seconds * 1000), "mem": step.memory, "vmem": step.memory, "pages": 0}
    mean = _json_tres({name: count // step.tasks for name, count in total.items()})
    return {
        "time": {"elapsed": step.end - step.start, "end": _wrapped(step.end), "start": _wrapped(step.start),
                 "total": _json_cpu_time(step.cpu_seconds)},
        "exit_code": _json_exit(state),
        "nodes": {"count": len(step.uses), "range": host_list([use.node for use in step.uses])},
        "tasks": {"count": step.tasks},
        "state": ["CANCELLED" if state == "TIMEOUT" else state],
        "step": {"id": f"{job.number}.{step.id}", "name": step.name},
        "tres": {"requested": {"max": mean, "min": mean, "average": mean, "total": _json_tres(total)},
                 "allocated": _json_tres(_held(job.workload.request, len(step.uses)))},
    }


def _json_job(job: Job, run: Run) -> Json:
    workload, request = job.workload, job.workload.request
    steps = steps_of(run, workload)
    held = _json_tres(_held(request, request.nodes))
    return {
        "account": workload.account, "allocation_nodes": request.nodes,
        "array": {"job_id": job.array_number or 0, "task_id": _wrapped(job.task), "task": ""},
        "cluster": cluster.NAME,
        "time": {"elapsed": run.elapsed, "eligible": run.submit, "end": run.end, "start": run.start,
                 "submission": run.submit, "limit": _wrapped(request.limit // MINUTE),
                 "total": _json_cpu_time(sum(step.cpu_seconds for step in steps))},
        "exit_code": _json_exit(run.state), "group": workload.account,
        "het": {"job_id": 0, "job_offset": _wrapped(None)},
        "job_id": job.number, "name": job.name, "nodes": host_list([use.node for use in run.uses]),
        "partition": request.partition, "qos": workload.qos, "state": {"current": [run.state], "reason": "None"},
        "steps": [_json_step(job, run, step) for step in steps],
        "tres": {"allocated": held, "requested": held}, "user": workload.user,
    }
