#!/usr/bin/python3
"""Asks effarchive and DuckDB the same questions about a year's jobs. None of them is answered from stored subtotals.

Each file of peers/questions/ is DuckDB's query, with effarchive's command in its first line.
"""
import shlex
from pathlib import Path

from harness import dumps
from harness.bench import Bench, option_parser
from harness.peers import SCRIPTS, Peers
from harness.process import compare, progress, run
from harness.tables import Result, duration, machine, print_results

QUESTIONS = {"every_job": "a ranking of every job", "arrays": "a ranking of arrays", "worst_jobs": "the ten worst jobs",
             "histogram": "a histogram", "all_as_csv": "every job as CSV"}
TARGET = 2


def ask(bench: Bench, peers: Peers, archive: Path, question: str) -> Result:
    progress(f"asking for {QUESTIONS[question]}")
    query = SCRIPTS / "questions" / f"{question}.sql"
    arguments = shlex.split(query.read_text().splitlines()[0].removeprefix("-- effarchive"))
    ours, theirs = compare(
        bench.repeats, lambda: run(bench.program, *arguments, "--archive", archive, keeps_output=False),
        lambda: run(peers.programs / "duckdb", "-bail", "-readonly", "-csv", peers.database, stdin=query,
                    keeps_output=False))
    ratio = theirs.seconds / ours.seconds
    measured = f"{ratio:.1f} times as fast ({duration(ours.seconds)} against {duration(theirs.seconds)})"
    return Result(QUESTIONS[question], measured, f"at least {TARGET}", ratio >= TARGET)


def main() -> None:
    parser = option_parser(__doc__, repeats=21)
    parser.add_argument("--peers", type=Path, help="a conda environment with duckdb-cli (default: make one)")
    options = parser.parse_args()
    bench = Bench.prepare(options)
    peers = Peers.prepare(options.peers, bench.work)
    dump, archive = dumps.year(bench, bench.jobs), bench.work / "year.db"
    bench.ingest_anew(archive, dump)
    peers.duckdb_ingest(dump)
    print(f"{bench.jobs:,} jobs on {machine()}, beside {peers.versions()}; medians of {bench.repeats} runs.\n")
    print_results([ask(bench, peers, archive, question) for question in QUESTIONS])


if __name__ == "__main__":
    main()
