"""The simulated machine and the period that it is watched for. Times are seconds since 1970; the zone is UTC."""
from dataclasses import dataclass
from datetime import datetime, timezone

MINUTE, HOUR, DAY = 60, 3600, 86400
MIB, GIB = 2**20, 2**30

NAME = "cedar"
GPU_MODEL = "a100"
GPU_MEMORY = 40 * GIB


@dataclass(frozen=True)
class Node:
    name: str
    partition: str
    cpus: int
    memory: int
    gpus: int = 0


@dataclass(frozen=True)
class Month:
    name: str
    start: int
    end: int


def midnight(year: int, month: int, day: int) -> int:
    return int(datetime(year, month, day, tzinfo=timezone.utc).timestamp())


NODES = (
    [Node(f"cn{number:02}", "cpu", 32, 128 * GIB) for number in range(1, 5)]
    + [Node(f"cn{number:02}", "mpi", 32, 128 * GIB) for number in range(5, 13)]
    + [Node("bm01", "bigmem", 32, 1024 * GIB)]
    + [Node(f"gpu{number:02}", "gpu", 32, 256 * GIB, gpus=4) for number in range(1, 3)]
)

MONTHS = [
    Month("2025-10", midnight(2025, 10, 1), midnight(2025, 11, 1)),
    Month("2025-11", midnight(2025, 11, 1), midnight(2025, 12, 1)),
]
