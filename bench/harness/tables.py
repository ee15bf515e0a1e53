"""Results as Markdown, ready for the docs."""
import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Result:
    measure: str
    measured: str
    target: str
    met: bool


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print("| " + " | ".join(header) + " |")
    print("|" + "---|" * len(header))
    for row in rows:
        print("| " + " | ".join(str(cell) for cell in row) + " |", flush=True)
    print()


def print_results(results: Iterable[Result]) -> None:
    print_table(["measure", "measured", "target", "met"],
                [(result.measure, result.measured, result.target, "yes" if result.met else "**no**")
                 for result in results])


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:.2f} s"


def megabytes(size: int) -> str:
    return f"{size / 1e6:.1f} MB"


def machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return f"{len(os.sched_getaffinity(0))} CPUs ({model[1] if model else os.uname().machine})"
