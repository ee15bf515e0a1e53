"""The logs of a few jobs, each with the summary that its script prints, and a saved reportseff table of them."""
from pathlib import Path

from .. import cluster
from ..cluster import GIB, GPU_MEMORY
from ..jobs import Job, Run
from .examples import examples
from .slurm_steps import steps_of
from .slurm_text import duration, exit_status, host_list, stamp

RULE = "=" * 80


def write(jobs: list[Job], folder: Path) -> None:
    chosen = examples(jobs)
    for job in chosen:
        run = job.runs[0]
        summary = _jobstats(job, run) if job.workload.request.gpus else _seff(job, run)
        lines = [f"{job.name} on {host_list([use.node for use in run.uses])}", *_verdict(job, run), "", *summary]
        (folder / f"slurm-{job.shown_id}.out").write_text("\n".join(lines) + "\n")
    (folder / "reportseff.txt").write_text("\n".join(_reportseff(chosen)) + "\n")


def _cpus(job: Job) -> int:
    return job.workload.request.cpus * job.workload.request.nodes


def _memory(job: Job) -> int:
    return job.workload.request.memory * job.workload.request.nodes


def _usage(job: Job, run: Run) -> tuple[float, int]:
    """CPU seconds and peak memory, as accounting has them."""
    steps = steps_of(run, job.workload)
    return sum(step.cpu_seconds for step in steps), max(step.memory for step in steps)


def _verdict(job: Job, run: Run) -> list[str]:
    if run.state == "TIMEOUT":
        return [f"slurmstepd: error: *** JOB {job.number} ON {run.uses[0].node.name} CANCELLED AT {stamp(run.end)} "
                "DUE TO TIME LIMIT ***"]
    if run.state == "OUT_OF_MEMORY":
        return [f"slurmstepd: error: Detected 1 oom_kill event in StepId={job.number}.batch. "
                "Some of the step tasks have been OOM Killed."]
    return []


def _seff(job: Job, run: Run) -> list[str]:
    request, (cpu_seconds, peak) = job.workload.request, _usage(job, run)
    held = run.elapsed * _cpus(job)
    return [
        f"Job ID: {job.number}",
        *([] if job.task is None else [f"Array Job ID: {job.shown_id}"]),
        f"Cluster: {cluster.NAME}",
        f"User/Group: {job.workload.user}/{job.workload.account}",
        f"State: {run.state} (exit code {exit_status(run.state)})",
        *(["Cores: 1"] if _cpus(job) == 1 else [f"Nodes: {request.nodes}", f"Cores per node: {request.cpus}"]),
        f"CPU Utilized: {duration(round(cpu_seconds))}",
        f"CPU Efficiency: {round(cpu_seconds) / held:.2%} of {duration(held)} core-walltime",
        f"Job Wall-clock time: {duration(run.elapsed)}",
        f"Memory Utilized: {peak / GIB:.2f} GB",
        f"Memory Efficiency: {peak / _memory(job):.2%} of {_memory(job) / GIB:.2f} GB",
    ]


def _jobstats(job: Job, run: Run) -> list[str]:
    request = job.workload.request
    head = {
        "Job ID": job.number, "User/Account": f"{job.workload.user}/{job.workload.account}", "Job Name": job.name,
        "State": run.state, "Nodes": request.nodes, "CPU Cores": _cpus(job), "CPU Memory": f"{_memory(job) // GIB}GB",
        "GPUs": request.gpus * request.nodes, "QOS/Partition": f"{job.workload.qos}/{request.partition}",
        "Cluster": cluster.NAME, "Start Time": stamp(run.end - run.elapsed, "%a %b %-d, %Y at %-I:%M %p"),
        "Run Time": duration(run.elapsed), "Time Limit": duration(request.limit),
    }
    return [
        RULE, "Slurm Job Statistics".center(len(RULE)).rstrip(), RULE,
        *(f"{label:>15}: {value}" for label, value in head.items()),
        "", "Detailed Utilization".center(len(RULE)).rstrip(), RULE,
        "  CPU utilization per node (CPU time used/run time)",
        *(f"      {use.node.name}: {duration(use.busy_cpus * run.elapsed)}/{duration(request.cpus * run.elapsed)} "
          f"(efficiency={use.busy_cpus / request.cpus:.1%})" for use in run.uses),
        "", "  CPU memory usage per node - used/allocated",
        *(f"      {use.node.name}: {use.peak_memory / GIB:.1f}GB/{request.memory / GIB:.1f}GB" for use in run.uses),
        "", "  GPU utilization per node",
        *(f"      {use.node.name} (GPU {gpu}): {share:.1%}" for use in run.uses for gpu, share in use.gpu_use.items()),
        "", "  GPU memory usage per node - maximum used/total",
        *(f"      {use.node.name} (GPU {gpu}): {used / GIB:.1f}GB/{GPU_MEMORY / GIB:.1f}GB ({used / GPU_MEMORY:.1%})"
          for use in run.uses for gpu, used in use.gpu_memory.items()),
    ]


def _reportseff(jobs: list[Job]) -> list[str]:
    row = "{:>12} {:^15} {:>12} {:^9} {:^8} {:^8}".format
    lines = [row("JobID", "State", "Elapsed", "TimeEff", "CPUEff", "MemEff")]
    for job in jobs:
        run = job.runs[0]
        cpu_seconds, peak = _usage(job, run)
        shares = run.elapsed / job.workload.request.limit, cpu_seconds / run.elapsed / _cpus(job), peak / _memory(job)
        lines.append(row(job.shown_id, run.state, duration(run.elapsed), *(f"{share:.1%}" for share in shares)))
    return [line.rstrip() for line in lines]
