#!/usr/bin/python3
"""Measures `ingest` and `report --by account` on a year's sacct dump, beside DuckDB and Polars."""
import os
import shutil
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from harness import dumps
from harness.bench import MEMORY_LIMIT, Bench, option_parser
from harness.peers import Peers
from harness.process import Measurement, compare, progress, repeat
from harness.tables import Result, duration, machine, megabytes, print_results, print_table

QUICK_REPEATS = 4  # A command of milliseconds is run this many times as often.
NEWER_JOBS = 3000


class MainJob:
    """Each public method measures some rows of the table."""

    def __init__(self, bench: Bench, peer_environment: Path | None) -> None:
        self._bench = bench
        self._peer_environment = peer_environment
        self._dump = dumps.year(bench, bench.jobs)
        self._archive = bench.work / "year.db"
        self._other_archive = bench.work / "other.db"
        self._ingest()

    def peers(self) -> Iterator[Result]:
        bench, peers = self._bench, Peers.prepare(self._peer_environment, self._bench.work)
        ingests = compare(bench.repeats, self._ingest, lambda: peers.duckdb_ingest(self._dump),
                          lambda: peers.polars_ingest(self._dump))
        reports = compare(bench.repeats * QUICK_REPEATS, self._report, peers.duckdb_report, peers.polars_report,
                          lambda: bench.report(self._archive, "--where", "cpus >= 0"))
        sizes = [self._archive.stat().st_size, peers.database.stat().st_size, peers.parquet_size()]
        print(f"The peers are {peers.versions()}.\n")
        print_table(["", "ingest", "its memory", "report", "its memory", "stored", "largest error"], [
            (name, duration(ingest.seconds), megabytes(ingest.peak_bytes), duration(report.seconds),
             megabytes(report.peak_bytes), megabytes(size), f"{dumps.largest_error(self._dump, report.output):.4f}")
            for name, ingest, report, size in zip(["effarchive", "DuckDB", "Polars"], ingests, reports, sizes)])
        print(f"With a filter that makes it read every job, the report takes {duration(reports[-1].seconds)}.\n")

        yield _speed_up("ingest, against the faster peer", ingests[0], min(one.seconds for one in ingests[1:]), 8)
        yield _speed_up("report, against DuckDB", reports[0], reports[1].seconds, 5)
        share = sizes[0] / sizes[2]
        yield Result("archive size, against Parquet", f"{share:.0%}", "at most 100%", share <= 1)

    def compressed(self) -> Iterator[Result]:
        bench, peers = self._bench, Peers.prepare(self._peer_environment, self._bench.work)
        for program, suffix in ("zstd", ".zst"), ("gzip", ".gz"):
            packed = dumps.compressed(self._dump, program, suffix)
            ours, *theirs = compare(bench.repeats, partial(bench.ingest_anew, self._other_archive, packed),
                                    partial(peers.duckdb_ingest, packed), partial(peers.polars_ingest, packed))
            fastest = min(one.seconds for one in theirs)
            yield _speed_up(f"ingest from {program}, against the faster peer", ours, fastest, 5)

    def commas(self) -> Iterator[Result]:
        bench, dump = self._bench, dumps.with_commas(self._dump)
        pipes, commas = compare(bench.repeats, self._ingest, lambda: bench.ingest_anew(self._other_archive, dump))
        ratio = commas.cpu_seconds / pipes.cpu_seconds
        same = bench.report(self._other_archive).output == self._report().output
        yield Result("CPU time of commas, against pipes", f"{ratio:.2f} times{'' if same else ', with other totals'}",
                     "at most 1.5", same and ratio <= 1.5)

    def threads(self) -> Iterator[Result]:
        bench = self._bench
        one, two = compare(bench.repeats, lambda: bench.ingest_anew(self._other_archive, self._dump, "--threads", 1),
                           lambda: bench.ingest_anew(self._archive, self._dump, "--threads", 2))
        yield _speed_up("ingest, two threads against one", two, one.seconds, 1.7)

        def outputs(archive: Path, threads: int) -> list[str]:
            return [bench.report(archive, "--threads", threads).output,
                    bench.effarchive(archive, "jobs", "--format", "csv", "--threads", threads).output]

        same = outputs(self._other_archive, 1) == outputs(self._archive, 2)
        yield Result("output, two threads against one", "identical" if same else "different", "identical", same)

    def totals(self) -> Iterator[Result]:
        error = dumps.largest_error(self._dump, self._report().output)
        yield Result("totals, against the generator's", f"within {error:.4f}", "within 0.05", error <= 0.05)

    def update(self) -> Iterator[Result]:
        bench = self._bench
        newer = dumps.next_day(bench, bench.jobs, NEWER_JOBS)
        middle_job = dumps.FIRST_JOB_ID + bench.jobs // 2

        def add_newer() -> Measurement:
            shutil.copyfile(self._archive, self._other_archive)
            os.sync()  # Or the ingest's commit would pay for writing the copy out.
            return bench.effarchive(self._other_archive, "ingest", newer)

        whole, added, shown = compare(bench.repeats, self._ingest, add_newer,
                                      lambda: bench.effarchive(self._archive, "job", middle_job))
        for name, part in (f"adding {NEWER_JOBS:,} newer jobs", added), ("`job ID`", shown):
            share = part.seconds / whole.seconds
            yield Result(name, f"{duration(part.seconds)}, {share:.1%} of the ingest", "under 5%", share < 0.05)

    def memory(self) -> Iterator[Result]:
        yield self._memory_on(self._dump, "in order", self._dump)
        yield self._memory_on(dumps.shuffled(self._dump), "rows shuffled", self._dump)

    def tenfold(self) -> Iterator[Result]:
        jobs = 10 * self._bench.jobs
        dump = dumps.year(self._bench, jobs)
        yield self._memory_on(dump, f"{jobs:,} jobs", dump)

    def _ingest(self) -> Measurement:
        return self._bench.ingest_anew(self._archive, self._dump)

    def _report(self) -> Measurement:
        return self._bench.report(self._archive)

    def _memory_on(self, dump: Path, label: str, original: Path) -> Result:
        ingest = self._bench.ingest_anew(self._other_archive, dump)
        report = repeat(self._bench.repeats, lambda: self._bench.report(self._other_archive))
        right = dumps.largest_error(original, report.output) <= 0.05
        measured = (f"ingest {megabytes(ingest.peak_bytes)} (in {duration(ingest.seconds)}), "
                    f"report {megabytes(report.peak_bytes)}{'' if right else ', with wrong totals'}")
        met = right and max(ingest.peak_bytes, report.peak_bytes) < MEMORY_LIMIT
        return Result(f"peak memory, {label}", measured, "under 256 MB", met)


def _speed_up(measure: str, ours: Measurement, their_seconds: float, target: float) -> Result:
    ratio = their_seconds / ours.seconds
    measured = f"{ratio:.2f} times as fast ({duration(ours.seconds)} against {duration(their_seconds)})"
    return Result(measure, measured, f"at least {target}", ratio >= target)


ROWS: dict[str, Callable[[MainJob], Iterator[Result]]] = {
    "peers": MainJob.peers,
    "compressed": MainJob.compressed,
    "commas": MainJob.commas,
    "threads": MainJob.threads,
    "totals": MainJob.totals,
    "update": MainJob.update,
    "memory": MainJob.memory,
    "tenfold": MainJob.tenfold,
}


def main() -> None:
    parser = option_parser(__doc__)
    parser.add_argument("--peers", type=Path, help="a conda environment with duckdb-cli and polars (default: make one)")
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=list(ROWS), help="what to measure (all)")
    options = parser.parse_args()
    bench = Bench.prepare(options)
    main_job = MainJob(bench, options.peers)

    print(f"{bench.jobs:,} jobs on {machine()}; whole processes, warm cache, medians of {bench.repeats} runs.\n")
    results: list[Result] = []
    for row in options.rows:
        progress(f"measuring: {row}")
        results += ROWS[row](main_job)
    print_results(results)


if __name__ == "__main__":
    main()
