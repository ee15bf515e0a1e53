"""Runs whole processes, and measures their time and memory."""
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

Argument = str | int | Path


@dataclass(frozen=True)
class Measurement:
    seconds: float
    peak_bytes: int
    output: str
    cpu_seconds: float = 0


def run(*command: Argument, stdin: Path | None = None, environment: Mapping[str, str] | None = None,
        statuses: Sequence[int] = (0,), keeps_output: bool = True) -> Measurement:
    """Measures one process from start to exit. An exit status outside `statuses` ends the benchmark."""
    words = [str(argument) for argument in command]
    # Linux counts a parent's memory in its child's peak, so the small `time` stands between Python and the command.
    with tempfile.NamedTemporaryFile("r") as usage, open(stdin or os.devnull) as source:
        started = time.perf_counter()
        process = subprocess.run(["time", "--quiet", "--format=%M %U %S", f"--output={usage.name}", *words],
                                 stdin=source, stdout=subprocess.PIPE if keeps_output else subprocess.DEVNULL,
                                 stderr=subprocess.PIPE, text=True,
                                 env={**os.environ, "TZ": "UTC", **(environment or {})})
        seconds = time.perf_counter() - started
        if process.returncode not in statuses:
            sys.exit(f"{shlex.join(words)} ended with status {process.returncode}:\n{process.stderr}")
        peak_kib, user, system = usage.read().split()
        return Measurement(seconds, int(peak_kib) * 1024, process.stdout or "", float(user) + float(system))


def compare(repeats: int, *trials: Callable[[], Measurement]) -> list[Measurement]:
    """Each trial's median times and highest peak. The trials take turns, so a busy moment hits them alike."""
    rounds = [[trial() for trial in trials] for _ in range(repeats)]
    return [Measurement(statistics.median(one.seconds for one in runs), max(one.peak_bytes for one in runs),
                        runs[-1].output, statistics.median(one.cpu_seconds for one in runs)) for runs in zip(*rounds)]


def repeat(repeats: int, trial: Callable[[], Measurement]) -> Measurement:
    return compare(repeats, trial)[0]


def progress(message: str) -> None:
    print(message, file=sys.stderr, flush=True)
