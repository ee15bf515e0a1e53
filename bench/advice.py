#!/usr/bin/python3
"""Replays advice learnt on January to September on the jobs of October to December, and times `findings`."""
import csv
import io
import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from harness import dumps
from harness.bench import Bench, option_parser
from harness.process import compare
from harness.tables import Result, duration, machine, print_results

FIRST_DAY_REPLAYED = "2025-10-01"
MOST_KILLED, LEAST_FREED = 0.01, 0.75
JOB_COLUMNS = ("user,workload,partition,cpus,gpus,elapsed_s,cpu_s,mem_alloc_bytes,mem_need_bytes,"
               "reclaimable_core_hours,wasted_gpu_hours")

Row = dict[str, str]


@dataclass
class Replay:
    """Worked out here from the two commands' CSV, so that it owes nothing to the program's own back-test."""
    jobs: int = 0
    advised: int = 0
    killed: int = 0
    idle_byte_seconds: float = 0
    freed_byte_seconds: float = 0
    wasted_core_hours: float = 0
    freed_core_hours: float = 0
    wasted_gpu_hours: float = 0
    freed_gpu_hours: float = 0

    def add(self, job: Row, advice: Row | None) -> None:
        held, peak, elapsed = (float(job[column]) for column in ("mem_alloc_bytes", "mem_need_bytes", "elapsed_s"))
        self.jobs += 1
        self.idle_byte_seconds += max(held - peak, 0) * elapsed
        self.wasted_core_hours += float(job["reclaimable_core_hours"] or 0)
        self.wasted_gpu_hours += float(job["wasted_gpu_hours"] or 0)
        if not advice or not advice["directives"]:
            return
        self.advised += 1
        memory = float(advice["mem_bytes"] or held)
        cpus = int(advice["cpus"] or job["cpus"])
        seconds = slowest_time(job, cpus)
        if peak > memory or seconds > float(advice["time_limit_s"] or math.inf):
            self.killed += 1
        else:
            self.freed_byte_seconds += (held - memory) * elapsed
            self._add_freed_cores_and_gpus(job, advice, seconds)

    def _add_freed_cores_and_gpus(self, job: Row, advice: Row, seconds: float) -> None:
        """Two scripts of one user may have the same name, and the advice is for one of them."""
        if (job["cpus"], job["gpus"] or "0") != (advice["current_cpus"], advice["current_gpus"] or "0"):
            return
        cores, gpus = (int(job[name] or 0) * float(job["elapsed_s"]) - int(advice[name] or job[name] or 0) * seconds
                       for name in ("cpus", "gpus"))
        self.freed_core_hours += cores / 3600
        self.freed_gpu_hours += gpus / 3600


def slowest_time(job: Row, cpus: int) -> float:
    """On fewer CPUs, if the job kept either one of its own busy or all."""
    before, elapsed = int(job["cpus"]), float(job["elapsed_s"])
    if cpus >= before:
        return elapsed
    parallel_seconds = max(float(job["cpu_s"]) - elapsed, 0) / (before - 1)
    return elapsed + parallel_seconds * (before / cpus - 1)


def rows_of(bench: Bench, archive: Path, *arguments: str) -> Iterator[Row]:
    return csv.DictReader(io.StringIO(bench.effarchive(archive, *arguments, "--format", "csv").output))


def workload_of(row: Row) -> tuple[str, str, str]:
    return row["user"], row["workload"], row["partition"]


def back_test(bench: Bench, archive: Path) -> Iterator[Result]:
    learnt = rows_of(bench, archive, "advise", "--where", f"end<{FIRST_DAY_REPLAYED}")
    advice = {workload_of(row): row for row in learnt}
    replay = Replay()
    for job in rows_of(bench, archive, "jobs", "--state", "COMPLETED", "--where", f"end>={FIRST_DAY_REPLAYED}",
                       "--columns", JOB_COLUMNS):
        replay.add(job, advice.get(workload_of(job)))
    killed = replay.killed / replay.jobs
    freed = replay.freed_byte_seconds / replay.idle_byte_seconds
    yield Result("completed jobs that the advice kills",
                 f"{killed:.3%} ({replay.killed:,} of {replay.jobs:,}; {replay.advised:,} had advice)", "under 1%",
                 killed < MOST_KILLED)
    yield Result("their idle memory-hours that it frees", f"{freed:.1%}", "at least 75%", freed >= LEAST_FREED)
    yield Result("their wasted core-hours and GPU-hours that it frees",
                 f"{replay.freed_core_hours / replay.wasted_core_hours:.1%}; "
                 f"{replay.freed_gpu_hours / replay.wasted_gpu_hours:.1%}", "none", True)


def main() -> None:
    bench = Bench.prepare(option_parser(__doc__).parse_args())
    dump, archive = dumps.year(bench, bench.jobs), bench.work / "advice.db"
    ingest, findings = compare(bench.repeats, lambda: bench.ingest_anew(archive, dump),
                               lambda: bench.effarchive(archive, "findings", "--format", "csv"))
    speed = Result("`findings` against the ingest", f"{duration(findings.seconds)} against {duration(ingest.seconds)}",
                   "less", findings.seconds < ingest.seconds)
    print(f"On {machine()}; {bench.jobs:,} jobs, whole processes, warm cache, medians of {bench.repeats} runs.\n")
    print_results([*back_test(bench, archive), speed])


if __name__ == "__main__":
    main()
