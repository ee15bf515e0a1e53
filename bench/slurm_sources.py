#!/usr/bin/python3
"""Measures the ingest of job logs beside `cat`, and of `sacct --json` beside sacct's text."""
import random
import re
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import BinaryIO

from harness import dumps
from harness.bench import MEMORY_LIMIT, ROOT, Bench, option_parser
from harness.process import Measurement, compare, progress, run
from harness.tables import Result, duration, machine, megabytes, print_results

SAMPLES = ROOT / "sample-data"
SAMPLE_ID = re.compile(r"\b48\d{4}\b")
LOGS_IN_FOLDER = 1000
QUICK_REPEATS = 4  # A command of milliseconds is run this many times as often.


def renumbered(text: str, number: int) -> str:
    return SAMPLE_ID.sub(str(dumps.FIRST_JOB_ID + number), text)


def program_output(chance: random.Random, lines: int) -> str:
    return "".join(f"epoch {line:4}  loss {chance.random():.6f}  step time {chance.uniform(1, 9):.3f} s  saved state\n"
                   for line in range(lines))


def sample_logs() -> list[str]:
    return [path.read_text() for path in sorted(SAMPLES.glob("logs/slurm-*.out")) if "_" not in path.name]


def count_jobs(bench: Bench, archive: Path, expected: int) -> None:
    found = len(bench.effarchive(archive, "jobs", "--format", "jobid").output.split())
    if found != expected:
        raise SystemExit(f"the archive has {found} jobs, and should have {expected}")


def small_logs(bench: Bench, count: int) -> Iterator[Result]:
    """Each has up to 120 lines of output, about 4 KB on average, and then a summary."""
    folder, archive = bench.work / f"logs-{count}", bench.work / "logs.db"
    if not folder.exists():
        progress(f"writing {folder.name}")
        chance, summaries = random.Random(dumps.SEED), sample_logs()
        for number in range(count):
            path = folder / str(number // LOGS_IN_FOLDER) / f"slurm-{dumps.FIRST_JOB_ID + number}.out"
            path.parent.mkdir(parents=True, exist_ok=True)
            summary = renumbered(chance.choice(summaries), number)
            path.write_text(program_output(chance, chance.randrange(120)) + summary)
        subprocess.run(["sync"], check=True)

    ours, cat = compare(bench.repeats, lambda: bench.ingest_anew(archive, folder),
                        lambda: run("sh", "-c", 'find "$0" -type f -exec cat {} + >/dev/null', folder))
    count_jobs(bench, archive, count)
    yield _time_against(f"{count:,} small logs, against `cat`", ours, cat, 3)


def long_log(bench: Bench, size: int) -> Iterator[Result]:
    block = program_output(random.Random(dumps.SEED), 10_000).encode()
    summary = renumbered(sample_logs()[0], 0).encode()
    archive = bench.work / "logs.db"

    def log_of(blocks: int, block_size: int) -> Path:
        def write(output: BinaryIO) -> None:
            for _ in range(blocks):
                output.write(block[:block_size])
            output.write(b"\n" + summary)

        folder = bench.work / f"log-{blocks * block_size}"
        folder.mkdir(exist_ok=True)
        return dumps.write_once(folder / f"slurm-{dumps.FIRST_JOB_ID}.out", write)

    small, large = log_of(1, 4000), log_of(size // len(block), len(block))
    of_small, of_large = compare(bench.repeats * QUICK_REPEATS, lambda: bench.ingest_anew(archive, small),
                                 lambda: bench.ingest_anew(archive, large))
    count_jobs(bench, archive, 1)
    yield _time_against(f"a log of {megabytes(large.stat().st_size)}, against a small one", of_large, of_small, 2)


def sacct_json(bench: Bench, size: int) -> Iterator[Result]:
    """The sample's jobs, indented as sacct indents them, again and again under new ids."""
    document = (SAMPLES / "slurm/sacct.json").read_text()
    jobs = re.findall(r"^    \{$.*?^    \}", document, re.MULTILINE | re.DOTALL)
    count = size * len(jobs) // len(document)

    def write(output: BinaryIO) -> None:
        output.write(b'{\n  "jobs": [\n')
        for number in range(count):
            output.write((b",\n" if number else b"") + renumbered(jobs[number % len(jobs)], number).encode())
        output.write(b"\n  ]\n}\n")

    json, text = dumps.write_once(bench.work / f"sacct-{size}.json", write), dumps.year(bench, bench.jobs)
    archive = bench.work / "json.db"
    of_text, of_json = compare(bench.repeats, lambda: bench.ingest_anew(archive, text),
                               lambda: bench.ingest_anew(archive, json))
    count_jobs(bench, archive, count)
    json_rate, text_rate = json.stat().st_size / of_json.seconds, text.stat().st_size / of_text.seconds
    yield Result("`sacct --json`, against sacct's text",
                 f"{json_rate / text_rate:.2f} times the bytes per second "
                 f"({megabytes(int(json_rate))}/s against {megabytes(int(text_rate))}/s)",
                 "at least a third", 3 * json_rate >= text_rate)
    yield Result(f"peak memory, {megabytes(json.stat().st_size)} of `sacct --json`", megabytes(of_json.peak_bytes),
                 "under 256 MB", of_json.peak_bytes < MEMORY_LIMIT)


def _time_against(measure: str, ours: Measurement, other: Measurement, limit: float) -> Result:
    ratio = ours.seconds / other.seconds
    measured = f"{ratio:.2f} times as long ({duration(ours.seconds)} against {duration(other.seconds)})"
    return Result(measure, measured, f"at most {limit}", ratio <= limit)


ROWS: dict[str, Callable[[Bench, int], Iterator[Result]]] = {
    "logs": small_logs,
    "long-log": long_log,
    "json": sacct_json,
}


def main() -> None:
    parser = option_parser(__doc__)
    parser.add_argument("--logs", type=int, default=20_000, help="how many small logs (%(default)s)")
    parser.add_argument("--log-mb", type=int, default=2000, help="size of the long log (%(default)s)")
    parser.add_argument("--json-mb", type=int, default=1000, help="size of the JSON (%(default)s)")
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=list(ROWS), help="what to measure (all)")
    options = parser.parse_args()
    bench = Bench.prepare(options)
    sizes = {"logs": options.logs, "long-log": options.log_mb * 10**6, "json": options.json_mb * 10**6}

    print(f"On {machine()}; whole processes, warm cache, medians of {bench.repeats} runs.\n")
    print_results([result for row in options.rows for result in ROWS[row](bench, sizes[row])])


if __name__ == "__main__":
    main()
