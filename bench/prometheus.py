#!/usr/bin/python3
"""Measures `ingest` of a month of Prometheus's samples, for a cluster and for one five times as large."""
import json
from collections.abc import Callable, Iterator
from functools import partial
from itertools import accumulate
from pathlib import Path
from random import Random
from typing import BinaryIO

from harness import dumps
from harness.bench import MEMORY_LIMIT, Bench, option_parser
from harness.process import compare
from harness.tables import Result, duration, machine, megabytes, print_results

NODES, GROWTH, CPUS = 500, 5, 2
MOST_TIME_GROWTH = 1.25 * GROWTH
START, STEP, STEPS_IN_DAY, DAYS = 1_761_955_200, 300, 288, 30
HOST = "HOST"  # Every node has the same samples, since making them is what takes the time.

Labels = dict[str, str]


def series_of_node() -> Iterator[tuple[Labels, list[float]]]:
    """In the order of a dump."""
    random = Random(1)
    busy = [random.random() for _ in range(DAYS * STEPS_IN_DAY)]
    target = {"instance": f"{HOST}:9100", "job": "node"}
    for cpu in range(CPUS):
        for mode, base, slope in ("idle", 1, -1), ("system", 0, 0.1), ("user", 0, 0.9):
            seconds = accumulate(STEP * (base + slope * share) for share in busy)
            yield {"__name__": "node_cpu_seconds_total", "cpu": str(cpu), **target, "mode": mode}, list(seconds)
    yield {"__name__": "node_load1", **target}, [CPUS * share for share in busy]
    yield {"__name__": "node_memory_MemAvailable_bytes", **target}, [2**36 * (1 - share / 2) for share in busy]
    yield {"__name__": "node_memory_MemTotal_bytes", **target}, [2**36 for _ in busy]


def for_each_node(text: str, nodes: int) -> Iterator[bytes]:
    return (text.encode().replace(HOST.encode(), b"n%04d" % node) for node in range(nodes))


def write_dump(nodes: int, output: BinaryIO) -> None:
    for labels, values in series_of_node():
        opening = "{" + ", ".join(f'{name}="{value}"' for name, value in labels.items()) + "}"
        lines = (f"{opening} {value:.2f} {1000 * (START + STEP * i)}\n" for i, value in enumerate(values))
        output.writelines(for_each_node("".join(lines), nodes))


def write_answers(nodes: int, output: BinaryIO) -> None:
    """One for each day and node."""
    series = list(series_of_node())
    for first in range(0, DAYS * STEPS_IN_DAY, STEPS_IN_DAY):
        steps = range(max(first - 1, 0), first + STEPS_IN_DAY)
        result = [{"metric": labels, "values": [[START + STEP * i, f"{values[i]:.2f}"] for i in steps]}
                  for labels, values in series]
        answer = {"status": "success", "data": {"resultType": "matrix", "result": result}}
        output.writelines(for_each_node(json.dumps(answer, separators=(",", ":")) + "\n", nodes))


FORMS: dict[str, Callable[[int, BinaryIO], None]] = {"query_range": write_answers, "tsdb dump": write_dump}


def measure(bench: Bench, form: str) -> Iterator[Result]:
    def file_of(nodes: int) -> Path:
        return dumps.write_once(bench.work / f"{form.replace(' ', '-')}-{nodes}.txt", partial(FORMS[form], nodes))

    files = file_of(NODES // GROWTH), file_of(NODES)
    small, large = compare(bench.repeats, *(partial(bench.ingest_anew, bench.work / "nodes.db", one) for one in files))
    growth = large.seconds / small.seconds
    yield Result(f"{form}, {megabytes(files[1].stat().st_size)}: time on {NODES} nodes against {NODES // GROWTH}",
                 f"{growth:.1f} times ({duration(large.seconds)} against {duration(small.seconds)})",
                 f"at most {MOST_TIME_GROWTH} times", growth <= MOST_TIME_GROWTH)
    yield Result(f"{form}, peak memory", megabytes(large.peak_bytes), "under 256 MB", large.peak_bytes < MEMORY_LIMIT)


def main() -> None:
    bench = Bench.prepare(option_parser(__doc__, repeats=3).parse_args())
    print(f"On {machine()}; whole processes, warm cache, medians of {bench.repeats} runs.\n")
    print_results([result for form in FORMS for result in measure(bench, form)])


if __name__ == "__main__":
    main()
