"""The steps that Slurm's accounting sees of a run."""
from dataclasses import dataclass

from ..cluster import MIB
from ..jobs import NodeUse, Run
from ..workloads import Launch, Workload

SHELL_CPU_SECONDS = 0.042
SHELL_MEMORY = 6 * MIB
PREPARATION_SHARE = 0.04  # Of the run, for each step but the last.


@dataclass(frozen=True)
class Step:
    id: str
    name: str
    start: int
    end: int
    uses: list[NodeUse]
    tasks: int
    cpu_seconds: float
    memory: int  # The sum of its tasks' peaks.


def steps_of(run: Run, workload: Workload) -> list[Step]:
    if run.start is None:
        return []
    head = run.uses[0]
    if workload.launch is not Launch.SRUN:
        return [Step("batch", "batch", run.start, run.end, [head], 1, head.busy_cpus * run.elapsed, head.peak_memory)]

    steps = [Step("batch", "batch", run.start, run.end, [head], 1, SHELL_CPU_SECONDS, SHELL_MEMORY)]
    busy_cpus = sum(use.busy_cpus for use in run.uses)
    memory = sum(use.peak_memory for use in run.uses)
    tasks = workload.request.cpus * workload.request.nodes
    start = run.start
    for number, program in enumerate(workload.programs):
        is_last = number == len(workload.programs) - 1
        end = run.end if is_last else start + int(run.elapsed * PREPARATION_SHARE)
        peak = memory if is_last else memory // 4
        steps.append(Step(str(number), program, start, end, run.uses, tasks, busy_cpus * (end - start), peak))
        start = end
    return steps
