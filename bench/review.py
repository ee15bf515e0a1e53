#!/usr/bin/python3
"""Measures a month's review of a year's archive, beside the ingest that made the archive."""
import csv
import io
from pathlib import Path

from harness import dumps
from harness.bench import Bench, option_parser
from harness.process import compare
from harness.tables import Result, duration, machine, megabytes, print_results

REVIEW_MEMORY_LIMIT = 512_000_000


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
    arguments = "review", "--month", "2025-11", "--budgets", write_budgets(bench, archive), "-o", bench.work / "review"

    ingest, review = compare(bench.repeats, lambda: bench.ingest_anew(archive, dump),
                             lambda: bench.effarchive(archive, *arguments))
    packs = bench.effarchive(archive, *arguments, "--per-account")
    pack_count = len(list((bench.work / "review/accounts").iterdir()))

    share = review.seconds / ingest.seconds
    print(f"{bench.jobs:,} jobs on {machine()}; whole processes, warm cache, medians of {bench.repeats} runs.\n")
    print_results([
        Result("a month's review", f"{duration(review.seconds)}, {share:.0%} of the ingest", "under 100%", share < 1),
        Result("its memory", megabytes(review.peak_bytes), "under 512 MB", review.peak_bytes < REVIEW_MEMORY_LIMIT),
        Result(f"peak memory with {pack_count} accounts' packs",
               f"{megabytes(packs.peak_bytes)} (in {duration(packs.seconds)})", "under 512 MB",
               packs.peak_bytes < REVIEW_MEMORY_LIMIT),
    ])


if __name__ == "__main__":
    main()
