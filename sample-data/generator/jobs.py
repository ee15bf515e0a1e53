"""What truly happened, before any tool wrote it down: the simulation's result and every writer's input."""
from dataclasses import dataclass, field

from .cluster import Node
from .workloads import Workload


@dataclass(frozen=True)
class NodeUse:
    """What one run did on one of its nodes, steadily from start to end."""
    node: Node
    busy_cpus: float
    peak_memory: int
    gpu_use: dict[int, float]  # By the GPU's number on its node.
    gpu_memory: dict[int, int]


@dataclass
class Run:
    """One attempt at a job. One that was cancelled in the queue has no start and no nodes."""
    submit: int
    state: str
    start: int | None = None
    end: int = 0
    uses: list[NodeUse] = field(default_factory=list)

    @property
    def elapsed(self) -> int:
        return 0 if self.start is None else self.end - self.start


@dataclass
class Job:
    number: int
    name: str
    workload: Workload
    submit: int
    array_number: int | None = None
    task: int | None = None
    runs: list[Run] = field(default_factory=list)

    @property
    def shown_id(self) -> str:
        return str(self.number) if self.task is None else f"{self.array_number}_{self.task}"
