"""A synthetic cluster as a sacct dump and a tree of `rrdtool dump` files, in which each job's figures are known."""
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime, timezone
from pathlib import Path
from random import Random

CPUS, MEMORY_KIB, IDLE_LOAD = 64, 256 * 2**20, 0.02
START, SLOT, SLOTS = 1_741_000_200, 3000, 400  # Two weeks, in slots that begin with a row of every archive.
END = START + SLOT * SLOTS
STEP = 15
ARCHIVES = ((1, 960), (4, 1440), (40, 2000))  # Steps in a row, and rows: four hours, a day and the two weeks.
RACK = 4
JOB_SIZES = (1, 4, 2, 4)  # The jobs of one rack in one slot are of one size, and fill it.
JOBS_PER_NODE = SLOTS * sum(RACK // size for size in JOB_SIZES) // len(JOB_SIZES) // RACK

METRICS: dict[str, Callable[[float], float]] = {
    "load_one": lambda load: load,
    "cpu_user": lambda load: 97 * load / CPUS,
    "cpu_system": lambda load: 3 * load / CPUS,
    "cpu_num": lambda _: CPUS,
    "mem_free": lambda load: MEMORY_KIB * (1 - load / CPUS / 2),
    "mem_total": lambda _: MEMORY_KIB,
}


@dataclass(frozen=True)
class Job:
    number: int
    slot: int
    first_node: int
    loads: list[float]  # On each of its nodes.


def jobs(nodes: int) -> Iterator[Job]:
    random, number = Random(1), 0
    for slot in range(SLOTS):
        for rack in range(nodes // RACK):
            size = JOB_SIZES[(slot + rack) % len(JOB_SIZES)]
            for first_node in range(rack * RACK, (rack + 1) * RACK, size):
                load = random.uniform(2, CPUS - 1)
                others = IDLE_LOAD if random.random() < 0.1 else load
                number += 1
                yield Job(number, slot, first_node, [load] + [others] * (size - 1))


def write(folder: Path, nodes: int) -> None:
    loads = [[0.0] * SLOTS for _ in range(nodes)]
    rows = ["JobID|User|Account|State|Start|End|NNodes|AllocCPUS|NodeList|TotalCPU"]
    for job in jobs(nodes):
        for node, load in enumerate(job.loads, job.first_node):
            loads[node][job.slot] = load
        start, size = START + job.slot * SLOT, len(job.loads)
        rows.append(f"{job.number}|u{job.number % 97}|a{job.number % 13}|COMPLETED|{start}|{start + SLOT}|{size}|"
                    f"{size * CPUS}|n[{job.first_node:04}-{job.first_node + size - 1:04}]|"
                    f"{round(sum(job.loads) * SLOT / 3600):02}:00:00")
    for node in range(nodes):
        host = folder / "rrds" / f"n{node:04}.example.org"
        host.mkdir(parents=True, exist_ok=True)
        for metric, of_load in METRICS.items():
            (host / f"{metric}.xml").write_text(_dump([of_load(load) for load in loads[node]], Random(node)))
    (folder / "sacct.txt").write_text("\n".join(rows) + "\n")  # Last, so that it marks the tree as whole.


def _rows(steps: int, count: int) -> list[tuple[int, str]]:
    """For each row of an archive, its slot and all that rrdtool prints before its value."""
    stamps = range(END - (count - 1) * steps * STEP, END + 1, steps * STEP)
    return [((stamp - 1 - START) // SLOT,
             f"\t\t\t<!-- {datetime.fromtimestamp(stamp, timezone.utc):%F %T} UTC / {stamp} --> <row><v>")
            for stamp in stamps]


ROWS = {steps: _rows(steps, count) for steps, count in ARCHIVES}


def _dump(by_slot: list[float], random: Random) -> str:
    """Samples waver by a ten-thousandth, so that they compress no better than measured ones."""
    parts = [f'<?xml version="1.0" encoding="utf-8"?>\n<rrd>\n\t<step>{STEP}</step>\n\t<lastupdate>{END}</lastupdate>\n'
             "\t<ds>\n\t\t<name> sum </name>\n\t</ds>\n"]
    waver = 0 if len(set(by_slot)) == 1 else 1e-4
    for steps, rows in ROWS.items():
        parts.append(f"\t<rra>\n\t\t<cf>AVERAGE</cf>\n\t\t<pdp_per_row>{steps}</pdp_per_row>\n\t\t<database>\n")
        parts += [f"{opening}{by_slot[slot] * (1 + waver * random.random()):.10e}</v></row>\n"
                  for slot, opening in rows]
        parts.append("\t\t</database>\n\t</rra>\n")
    return "".join(parts) + "</rrd>\n"
