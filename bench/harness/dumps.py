"""The synthetic sacct dumps of make_dump. Each is written once, and read before use so that the cache is warm."""
import csv
import io
import math
import os
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO

from .bench import Bench
from .process import Argument, progress

SEED = 1
FIRST_JOB_ID = 10_000_000


def year(bench: Bench, jobs: int) -> Path:
    """A year of `jobs` jobs, in order of id."""
    return _generate(bench, f"year-{jobs}", jobs)


def next_day(bench: Bench, jobs: int, more: int) -> Path:
    """The `more` jobs that follow the year of `jobs`."""
    return _generate(bench, f"year-{jobs}-and-{more}", jobs, more)


def shuffled(dump: Path) -> Path:
    """The same rows below the same header, with each step far from its job."""
    def write(output: BinaryIO) -> None:
        with dump.open("rb", buffering=0) as rows:
            output.write(rows.readline())
            output.flush()
            subprocess.run(["shuf"], stdin=rows, stdout=output, check=True)

    return write_once(dump.with_stem(dump.stem + "-shuffled"), write)


def compressed(dump: Path, program: str, suffix: str) -> Path:
    """As the program packs it by default."""
    def write(output: BinaryIO) -> None:
        subprocess.run([program, "--stdout", dump], stdout=output, check=True)

    return write_once(dump.with_name(dump.name + suffix), write)


def with_commas(dump: Path) -> Path:
    """As a spreadsheet saves it, with quotes around the cells that hold a comma."""
    def write(output: BinaryIO) -> None:
        text = io.TextIOWrapper(output, newline="")
        with dump.open() as rows:
            csv.writer(text).writerows(row.removesuffix("\n").split("|") for row in rows)
        text.detach()

    return write_once(dump.with_stem(dump.stem + "-commas"), write)


def largest_error(dump: Path, report: str) -> float:
    """How far any figure of `report --by account --format csv` lies from the generator's own totals."""
    with _truth_of(dump).open() as file:
        truth = {row.pop("account"): row for row in csv.DictReader(file)}
    found = {row["account"]: row for row in csv.DictReader(io.StringIO(report))}
    if found.keys() != truth.keys():
        return math.inf
    return max(_distance(value, found[account][column])
               for account, row in truth.items() for column, value in row.items())


def _distance(expected: str, found: str) -> float:
    if expected and found:
        return abs(float(expected) - float(found))
    return 0 if expected == found else math.inf


def _truth_of(dump: Path) -> Path:
    return dump.with_suffix(".truth")


def _generate(bench: Bench, name: str, jobs: int, *more: int) -> Path:
    dump = bench.work / f"{name}.csv"

    def write(output: BinaryIO) -> None:
        command: list[Argument] = [bench.tool("make_dump"), jobs, SEED, _truth_of(dump), *more]
        subprocess.run([str(word) for word in command], stdout=output, check=True)

    return write_once(dump, write)


def write_once(path: Path, write: Callable[[BinaryIO], None]) -> Path:
    if not path.exists():
        progress(f"writing {path.name}")
        partial = path.with_suffix(".partial")
        with partial.open("wb") as output:
            write(output)
            os.fsync(output)  # Or the kernel would write it out during a measurement.
        partial.rename(path)
    subprocess.run(["cat", path], stdout=subprocess.DEVNULL, check=True)
    return path
