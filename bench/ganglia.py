#!/usr/bin/python3
"""Measures `ingest` of RRD dumps and their join to jobs, on a cluster and on one five times as large."""
import csv
import io
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from harness import rrd_tree
from harness.bench import MEMORY_LIMIT, Bench, option_parser
from harness.process import Measurement, compare, progress
from harness.tables import Result, duration, machine, megabytes, print_results

GROWTH = 5
MOST_TIME_GROWTH = 1.25 * GROWTH


def cluster(bench: Bench, nodes: int) -> Path:
    folder = bench.work / f"ganglia-{nodes}"
    if not (folder / "sacct.txt").exists():
        progress(f"Writing {folder}")
        rrd_tree.write(folder, nodes)
    return folder


def ingest(bench: Bench, folder: Path) -> Measurement:
    return bench.ingest_anew(folder.with_suffix(".db"), folder)


def join(bench: Bench, folder: Path) -> Measurement:
    return bench.effarchive(folder.with_suffix(".db"), "jobs", "--columns", "job_id,avg_node_load,idle_nodes",
                            "--format", "csv")


def rank(bench: Bench, folder: Path) -> Measurement:
    return bench.effarchive(folder.with_suffix(".db"), "report", "--by", "node", "--format", "csv")


STAGES: dict[str, Callable[[Bench, Path], Measurement]] = {"ingest": ingest, "join": join, "report --by node": rank}


def count_wrong_jobs(listing: str, nodes: int) -> int:
    found = {row["job_id"]: row for row in csv.DictReader(io.StringIO(listing))}

    def is_right(job: rrd_tree.Job) -> bool:
        row = found.get(str(job.number), {})
        load_error = abs(float(row.get("avg_node_load") or "inf") - sum(job.loads) / len(job.loads))
        return load_error < 0.01 and row["idle_nodes"] == str(job.loads.count(rrd_tree.IDLE_LOAD))

    return sum(not is_right(job) for job in rrd_tree.jobs(nodes))


def measure(bench: Bench, nodes: int) -> Iterator[Result]:
    folders = cluster(bench, nodes // GROWTH), cluster(bench, nodes)
    for name, stage in STAGES.items():
        small, large = compare(bench.repeats, *(partial(stage, bench, folder) for folder in folders))
        growth = large.seconds / small.seconds
        yield Result(f"{name}, time on {nodes} nodes against {nodes // GROWTH}",
                     f"{growth:.1f} times ({duration(large.seconds)} against {duration(small.seconds)})",
                     f"at most {MOST_TIME_GROWTH} times", growth <= MOST_TIME_GROWTH)
        yield Result(f"{name}, peak memory", megabytes(large.peak_bytes), "under 256 MB",
                     large.peak_bytes < MEMORY_LIMIT)
    wrong = count_wrong_jobs(join(bench, folders[1]).output, nodes)
    yield Result("jobs whose load or idle nodes differ from the generator's", str(wrong), "0", wrong == 0)


def main() -> None:
    bench = Bench.prepare(option_parser(__doc__, jobs=100_000, repeats=3).parse_args())
    unit = GROWTH * rrd_tree.RACK
    nodes = max(1, bench.jobs // rrd_tree.JOBS_PER_NODE // unit) * unit
    print(f"On {machine()}; {nodes} nodes x {len(rrd_tree.METRICS)} metrics and {nodes * rrd_tree.JOBS_PER_NODE:,} "
          f"jobs; whole processes, warm cache, medians of {bench.repeats} runs.\n")
    print_results(list(measure(bench, nodes)))


if __name__ == "__main__":
    main()
