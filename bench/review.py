#!/usr/bin/python3
"""Measures a month's review and the year's reports, beside the ingest that made the archive."""
import csv
import io
from functools import partial
from pathlib import Path

from harness import dumps
from harness.bench import MEMORY_LIMIT, Bench, option_parser
from harness.process import Argument, compare
from harness.tables import Result, duration, machine, megabytes, print_results


def write_budgets(bench: Bench, archive: Path) -> Path:
    """A budget for every account, so that the review also has a year of spending to add up."""
    accounts = csv.DictReader(io.StringIO(bench.report(archive).output))
    path = bench.work / "budgets.csv"
    path.write_text("account,core_hours,start,end\n"
                    + "".join(f"{row['account']},1000000,2025-01-01,2025-12-31\n" for row in accounts))
    return path


def main() -> None:
    bench = Bench.prepare(option_parser(__doc__).parse_args())
    dump, archive = dumps.year(bench, bench.jobs), bench.work / "year.db"
    bench.ingest_anew(archive, dump)
    budgets, folder = write_budgets(bench, archive), bench.work / "review"
    review: list[Argument] = ["review", "--month", "2025-11", "--budgets", budgets, "-o", folder]
    # Each with the most time that it should take, in ingests.
    calls: dict[str, tuple[float, list[Argument]]] = {
        "a month's review": (1, review),
        "budgets": (0.1, ["budgets", budgets]),
        "the year's capacity": (1, ["capacity", "--year", "2025"]),
        "the year's usage report": (3, ["review", "--year", "2025", "--usage", "-o", folder]),
    }
    ingest, *measured = compare(bench.repeats, lambda: bench.ingest_anew(archive, dump),
                                *(partial(bench.effarchive, archive, *arguments) for _, arguments in calls.values()))
    packs = bench.effarchive(archive, *review, "--per-account")

    results = [Result(name, f"{duration(one.seconds)}, {one.seconds / ingest.seconds:.0%} of the ingest; "
                            f"{megabytes(one.peak_bytes)}", f"{most:.0%}; 256 MB",
                      one.seconds <= most * ingest.seconds and one.peak_bytes < MEMORY_LIMIT)
               for (name, (most, _)), one in zip(calls.items(), measured)]
    results.append(Result(f"the review with {len(list((folder / 'accounts').iterdir()))} accounts' packs",
                          f"{duration(packs.seconds)}; {megabytes(packs.peak_bytes)}", "256 MB",
                          packs.peak_bytes < MEMORY_LIMIT))
    print(f"{bench.jobs:,} jobs on {machine()}; whole processes, warm cache, medians of {bench.repeats} runs.\n")
    print_results(results)


if __name__ == "__main__":
    main()
