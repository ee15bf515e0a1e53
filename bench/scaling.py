#!/usr/bin/python3
"""Measures how the time and memory of ingest, report, merge and verify grow with ten times the jobs."""
from harness import dumps
from harness.bench import MEMORY_LIMIT, Bench, option_parser
from harness.process import Measurement, progress, repeat
from harness.tables import Result, duration, machine, megabytes, print_results

NEWER_SHARE = 100  # The second archive of the merge has one job for every so many of the first.


def measure(bench: Bench, jobs: int) -> dict[str, Measurement]:
    progress(f"measuring: {jobs:,} jobs")
    year, newer, merged = (bench.work / f"{name}.db" for name in ("year", "newer", "merged"))
    bench.ingest_anew(newer, dumps.next_day(bench, jobs, jobs // NEWER_SHARE))

    def ingest() -> Measurement:
        # Asking for the dump warms the cache, from which gigabytes may be dropped between one run and the next.
        return bench.ingest_anew(year, dumps.year(bench, jobs))

    def merge() -> Measurement:
        merged.unlink(missing_ok=True)
        return bench.effarchive(merged, "merge", year, newer)

    return {
        "ingest": repeat(bench.repeats, ingest),
        "report": repeat(bench.repeats, lambda: bench.report(year)),
        "merge": repeat(bench.repeats, merge),
        "verify": repeat(bench.repeats, lambda: bench.effarchive(year, "verify")),
    }


def growth(command: str, small: Measurement, large: Measurement) -> Result:
    ratio, peak = large.seconds / small.seconds, max(small.peak_bytes, large.peak_bytes)
    measured = f"{ratio:.1f} times ({duration(small.seconds)} to {duration(large.seconds)}), in {megabytes(peak)}"
    return Result(f"`{command}`", measured, "at most 12 times, under 256 MB", ratio <= 12 and peak < MEMORY_LIMIT)


def main() -> None:
    bench = Bench.prepare(option_parser(__doc__, repeats=3).parse_args())
    small, large = measure(bench, bench.jobs), measure(bench, 10 * bench.jobs)
    print(f"{10 * bench.jobs:,} jobs against {bench.jobs:,} on {machine()}; medians of {bench.repeats} runs.\n")
    print_results(growth(command, small[command], large[command]) for command in small)


if __name__ == "__main__":
    main()
