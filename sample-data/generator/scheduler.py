"""A small scheduler: the oldest waiting job that fits starts first, and no node gives out more than it has."""
import heapq
from dataclasses import dataclass
from itertools import count
from random import Random

from . import behaviour
from .cluster import HOUR, NODES, Node
from .jobs import Job, Run
from .workloads import Request

CYCLE = 2  # Seconds between an event and the scheduler's answer.
REQUEUE_DELAY = 120
PATIENCE = 6 * HOUR  # A job that has waited this long is no longer overtaken on its partition.
GIVE_UP_RATE = 0.015


@dataclass
class FreeShare:
    """What is left of a node."""
    node: Node
    cpus: int
    memory: int
    gpus: list[int]

    def fits(self, request: Request) -> bool:
        return (self.node.partition == request.partition and self.cpus >= request.cpus
                and self.memory >= request.memory and len(self.gpus) >= request.gpus)

    def take(self, request: Request) -> list[int]:
        self.cpus -= request.cpus
        self.memory -= request.memory
        taken, self.gpus = self.gpus[:request.gpus], self.gpus[request.gpus:]
        return taken

    def give_back(self, request: Request, gpus: list[int]) -> None:
        self.cpus += request.cpus
        self.memory += request.memory
        self.gpus = sorted(self.gpus + gpus)


class Scheduler:
    def __init__(self, random: Random) -> None:
        self._random = random
        self._free = {node: FreeShare(node, node.cpus, node.memory, list(range(node.gpus))) for node in NODES}
        self._waiting: list[tuple[int, Job]] = []
        self._events: list[tuple[int, int, Job, Run | None]] = []  # A run that ends, or else a job that arrives.
        self._order = count()

    def run(self, jobs: list[Job]) -> None:
        """Fills in the runs of every job."""
        for job in jobs:
            if self._random.random() < GIVE_UP_RATE:
                job.runs.append(Run(job.submit, "CANCELLED", end=job.submit + 1))
            else:
                self._expect(job.submit, job)
        while self._events:
            now, _, job, ended = heapq.heappop(self._events)
            if ended:
                self._finish(job, ended)
            else:
                self._waiting.append((now, job))
            self._start_what_fits(now + CYCLE)

    def _expect(self, time: int, job: Job, ending: Run | None = None) -> None:
        heapq.heappush(self._events, (time, next(self._order), job, ending))

    def _finish(self, job: Job, run: Run) -> None:
        for use in run.uses:
            self._free[use.node].give_back(job.workload.request, list(use.gpu_use))
        if run.state in behaviour.REQUEUEING_STATES:
            self._expect(run.end + REQUEUE_DELAY, job)

    def _start_what_fits(self, now: int) -> None:
        still_waiting = []
        reserved = set()
        for submit, job in self._waiting:
            request = job.workload.request
            shares = [share for share in self._free.values() if share.fits(request)]
            if len(shares) < request.nodes or request.partition in reserved:
                still_waiting.append((submit, job))
                if now - submit > PATIENCE:
                    reserved.add(request.partition)
                continue
            fullest = sorted(shares, key=lambda share: share.cpus)[:request.nodes]
            allocation = {share.node: share.take(request) for share in fullest}
            run = behaviour.play(job.workload, submit, now, allocation, self._random)
            job.runs.append(run)
            self._expect(run.end, job, run)
        self._waiting = still_waiting
