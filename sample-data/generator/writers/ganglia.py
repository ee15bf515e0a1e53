"""Two days of every node's metrics as ganglia-web's CSV: a file for each metric, with a column for each host."""
from collections.abc import Callable
from datetime import datetime, timezone
from pathlib import Path
from random import Random

from ..cluster import DAY, GIB, GPU_MEMORY, MIB, MINUTE, MONTHS, NODES, Node
from ..jobs import Job, NodeUse

STEP, LENGTH = 20 * MINUTE, 2 * DAY
KIB = 1024
SYSTEM_MEMORY = 3 * GIB
SHOWN_USERS = {"u005", "u019", "u023"}  # Ranks over ssh; idle nodes; idle GPUs.

Column = Callable[[int], float]  # From the end of a row's interval to its mean.


def write(jobs: list[Job], folder: Path) -> None:
    start = _first_day(jobs)
    stamps = range(start + STEP, start + LENGTH + 1, STEP)
    files: dict[str, dict[str, Column]] = {}
    for node in NODES:
        for metric, column in _metrics(node, jobs, Random(node.name)).items():
            if metric.startswith("gpu"):
                files.setdefault("gpus", {})[f"{node.name} {metric}"] = column
            else:
                files.setdefault(metric, {})[node.name] = column
    for name, columns in files.items():
        lines = [",".join(["Timestamp", *columns])]
        for stamp in stamps:
            moment = datetime.fromtimestamp(stamp, timezone.utc).isoformat()
            lines.append(",".join([moment, *(f"{round(column(stamp), 2):.10g}" for column in columns.values())]))
        (folder / f"{name}.csv").write_text("\n".join(lines) + "\n")


def _first_day(jobs: list[Job]) -> int:
    """The first of the last month from which the export holds a whole run of each of SHOWN_USERS."""
    def users_within(start: int) -> set[str]:
        return {job.workload.user for job in jobs for run in job.runs
                if run.state == "COMPLETED" and start <= (run.start or 0) and run.end <= start + LENGTH}

    return next(day for day in range(MONTHS[-1].start, MONTHS[-1].end, DAY) if SHOWN_USERS <= users_within(day))


def _metrics(node: Node, jobs: list[Job], random: Random) -> dict[str, Column]:
    stays = [(run.start or 0, run.end, use) for job in jobs for run in job.runs for use in run.uses if use.node == node]

    def mean(figure: Callable[[NodeUse], float], stamp: int) -> float:
        return sum(figure(use) * max(0, min(end, stamp) - max(start, stamp - STEP)) for start, end, use in stays) / STEP

    def busy_cpus(stamp: int) -> float:
        return mean(lambda use: use.busy_cpus, stamp) * random.uniform(0.98, 1.02) + random.uniform(0.01, 0.06)

    def free_memory(stamp: int) -> float:
        return max(0, node.memory - SYSTEM_MEMORY - 0.9 * mean(lambda use: use.peak_memory, stamp)) // KIB

    def gpu_metrics(gpu: int) -> dict[str, Column]:
        return {
            f"gpu{gpu}_util": lambda stamp: 100 * mean(lambda use: use.gpu_use.get(gpu, 0), stamp),
            f"gpu{gpu}_fb_memory": lambda stamp: mean(lambda use: use.gpu_memory.get(gpu, 0), stamp) // MIB,
            f"gpu{gpu}_mem_total": lambda _: GPU_MEMORY // MIB,
        }

    metrics: dict[str, Column] = {
        "load_one": busy_cpus,
        "cpu_idle": lambda stamp: max(0, 100 - 100 * busy_cpus(stamp) / node.cpus),
        "cpu_num": lambda _: node.cpus,
        "mem_total": lambda _: node.memory // KIB,
        "mem_available": free_memory,
    }
    for gpu in range(node.gpus):
        metrics |= gpu_metrics(gpu)
    return metrics
