#!/usr/bin/python3
"""Measures time and memory on the shapes that real centres have, at their usual size and at ten times that."""
import shlex
import shutil
from collections.abc import Iterator

from harness import shapes
from harness.bench import MEMORY_LIMIT, Bench, option_parser
from harness.process import Measurement, progress, repeat, run
from harness.tables import duration, machine, megabytes, print_table

MOST_GROWTH, MOST_INGESTS = 12, 10
YEAR = "--since 2025-01-01 --until 2025-12-31"
FORGET, EXPORT = "forget --yes --user person0", "export -o OUT/"
CHECK = "check --allow-failed --max core_hours=1e12"
WORST_STEPS = ("sql 'WITH w AS (SELECT job_id FROM jobs ORDER BY idle_core_hours DESC LIMIT 200) "
               "SELECT sum(s.cpu_s) FROM w JOIN steps s USING (job_id)'")

# Each shape's usual size, and what is run on it after its ingest.
CALLS: dict[str, tuple[int, list[str]]] = {
    "ordinary": (100_000, ["review --month 2025-11 -o OUT", f"review {YEAR} -o OUT", CHECK, "advise", WORST_STEPS,
                           "jobs --columns all --sort cpu_eff -o OUT.csv", "report --by node,user -o OUT.csv"]),
    "array": (100_000, [f"job {shapes.FIRST_ID}_5", EXPORT, FORGET, "verify", "merge ARCHIVE", "ingest ONE",
                        "sql 'SELECT sum(cpu_s) FROM steps'"]),
    "throttled": (100_000, [EXPORT, FORGET, WORST_STEPS]),
    "small_arrays": (100_000, [f"review {YEAR} -o OUT", "review --quarter 2025-Q4 -o OUT"]),
    "wide": (1000, ["report --by node --top 10"]),
    "temp_names": (100_000, ["findings", "advise", "report --by name --top 10", "report --by name --top 10 --fair"]),
    "uuid_names": (100_000, ["report --by name --top 10", "findings"]),
    "steps": (100_000, [f"job {shapes.FIRST_ID}"]),
    "scrontab": (10_000, ["forget --yes --until 2025-01-20"]),
    "people": (2000, ["review --month 2025-11 -o OUT", "review --month 2025-11 --per-account -o OUT"]),
    "sparse": (10_000, []),
    "clusters": (100_000, []),
    "wrap": (100_000, []),
    "nights": (365, [CHECK, "advise"]),
    "logs": (50_000, ["ingest INPUT"]),
}


class Shape:
    """One shape at one size, and its archive."""

    def __init__(self, bench: Bench, name: str, count: int) -> None:
        self._bench = bench
        self._input = shapes.input_of(bench, name, count)
        self._archive = bench.work / f"shape-{count}.db"

    def ingest(self) -> Measurement:
        return repeat(self._bench.repeats, lambda: self._bench.ingest_anew(self._archive, self._input))

    def call(self, call: str) -> Measurement:
        return repeat(self._bench.repeats, lambda: self._call_once(call))

    def _call_once(self, call: str) -> Measurement:
        """On a copy of the archive, since some calls change it. Status 3 is the gate's word for running jobs."""
        scratch = self._bench.work / "shape-scratch"
        shutil.rmtree(scratch, ignore_errors=True)
        scratch.mkdir()
        copy = scratch / "copy.db"
        if "ARCHIVE" not in call:
            shutil.copyfile(self._archive, copy)
        one_job = scratch / "one.txt"
        one_job.write_text(f"JobID|Elapsed\n{shapes.FIRST_ID - 1}|01:00:00\n")
        places = {"OUT": scratch / "out", "ARCHIVE": self._archive, "ONE": one_job, "INPUT": self._input}
        for word, path in places.items():
            call = call.replace(word, shlex.quote(str(path)))
        return run(self._bench.program, *shlex.split(call), "--archive", copy, statuses=(0, 3))


def rows_of(bench: Bench, name: str, yardstick: float) -> Iterator[list[str]]:
    count, calls = CALLS[name]
    usual, tenfold = Shape(bench, name, count), Shape(bench, name, 10 * count)
    for call in ["ingest", *calls]:
        progress(f"measuring: {name}, {call}")
        small, large = (one.ingest() if call == "ingest" else one.call(call) for one in (usual, tenfold))
        growth, ingests = large.seconds / small.seconds, large.seconds / yardstick
        may_be_slow = name in shapes.FOLDERS or "--per-account" in call
        yield [f"{name} {10 * count:,}", f"`{call}`", duration(large.seconds),
               marked(megabytes(large.peak_bytes), large.peak_bytes <= MEMORY_LIMIT),
               marked(f"{growth:.1f}", growth <= MOST_GROWTH),
               marked(f"{ingests:.1f}", may_be_slow or ingests <= MOST_INGESTS)]


def marked(figure: str, is_met: bool) -> str:
    return figure if is_met else f"**{figure}, missed**"


def main() -> None:
    parser = option_parser(__doc__, repeats=3)
    parser.add_argument("--shapes", nargs="+", choices=CALLS, default=list(CALLS), help="which to measure (all)")
    options = parser.parse_args()
    bench = Bench.prepare(options)
    yardstick = Shape(bench, "ordinary", 1_000_000).ingest().seconds
    print(f"On {machine()}; medians of {bench.repeats} runs.")
    print(f"The ordinary million is ingested in {duration(yardstick)}.\n")
    print_table(["shape", "call", "time", "memory", "times the usual size's", "times that ingest's"],
                (row for name in options.shapes for row in rows_of(bench, name, yardstick)))


if __name__ == "__main__":
    main()
