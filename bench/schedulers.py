#!/usr/bin/python3
"""Measures `ingest` of what PBS, LSF and Grid Engine write, beside a sacct dump of the same size."""
import csv
import io
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from harness import dumps, line_files, pbs_files
from harness.bench import MEMORY_LIMIT, Bench, option_parser
from harness.process import compare
from harness.tables import Result, machine, megabytes, print_results

FORMS = pbs_files.FORMS | line_files.FORMS


def write_form(path: Path, lines_of: Callable[[pbs_files.Job], str], size: int) -> Path:
    def write(output: BinaryIO) -> None:
        for job in pbs_files.jobs():
            output.write(lines_of(job).encode())
            if output.tell() >= size:
                return

    return dumps.write_once(path, write)


def has_right_totals(bench: Bench, archive: Path, file: Path, form: str) -> bool:
    """Whether the archive holds every job of the file, with the core-hours and CPU time that they were given."""
    with file.open("rb") as lines:
        jobs = sum(form in line_files.FORMS or b"Exit_status" in line for line in lines)
    core_seconds = cpu_seconds = 0
    for job in islice(pbs_files.jobs(), jobs):
        core_seconds += job.elapsed * job.cpus
        cpu_seconds += job.cpu_seconds
    [row] = csv.DictReader(io.StringIO(bench.effarchive(archive, "report", "--by", "all", "--format", "csv").output))
    expected = {"jobs": jobs, "core_hours": core_seconds / 3600, "cpu_eff": 100 * cpu_seconds / core_seconds}
    return all(abs(float(row[column]) - value) < 0.01 for column, value in expected.items())


def measure(bench: Bench, form: str, dump: Path) -> Iterator[Result]:
    size = dump.stat().st_size
    file = write_form(bench.work / f"pbs-{form.replace(' ', '')}-{bench.jobs}.txt", FORMS[form], size)
    archive = bench.work / "scheduler.db"
    sacct, other = compare(bench.repeats, lambda: bench.ingest_anew(archive, dump),
                           lambda: bench.ingest_anew(archive, file))
    share, least = sacct.seconds / other.seconds, 1 / 2 if form in line_files.FORMS else 1 / 3
    speeds = f"{size / other.seconds / 1e6:.0f} MB/s against {size / sacct.seconds / 1e6:.0f} MB/s"
    yield Result(f"{form}, bytes a second against sacct", f"{share:.0%} ({speeds})", f"at least {least:.0%}",
                 share >= least)
    yield Result(f"{form}, peak memory on {megabytes(size)}", megabytes(other.peak_bytes), "under 256 MB",
                 other.peak_bytes < MEMORY_LIMIT)
    right = has_right_totals(bench, archive, file, form)
    yield Result(f"{form}, totals against the generator's", "equal" if right else "different", "equal", right)


def main() -> None:
    bench = Bench.prepare(option_parser(__doc__, jobs=1_150_000, repeats=3).parse_args())
    dump = dumps.year(bench, bench.jobs)
    print(f"On {machine()}; whole processes, warm cache, medians of {bench.repeats} runs.\n")
    print_results([result for form in FORMS for result in measure(bench, form, dump)])


if __name__ == "__main__":
    main()
