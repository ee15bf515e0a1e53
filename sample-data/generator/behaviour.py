"""What a job does with the nodes it is given, and how it ends."""
from random import Random

from .cluster import GPU_MEMORY, HOUR, MIB, Node
from .jobs import NodeUse, Run
from .workloads import Launch, Workload

REQUEUEING_STATES = ("NODE_FAIL", "REQUEUED")
INTERRUPTIONS_PER_HOUR = 0.0012
CANCEL_RATE = 0.03
PAGE = 4096


def play(workload: Workload, submit: int, start: int, allocation: dict[Node, list[int]], random: Random) -> Run:
    """One run on `allocation`, which gives the numbers of the GPUs held on each node."""
    wanted_memory = workload.peak_memory * random.lognormvariate(0, 0.11)
    state, elapsed = _fate(workload, wanted_memory, random)
    memory = min(wanted_memory, workload.request.memory)
    uses = []
    for index, (node, gpus) in enumerate(allocation.items()):
        if index == 0 or workload.launch is not Launch.SCRIPT:
            uses.append(_work(workload, node, gpus, memory, random))
        else:
            uses.append(NodeUse(node, 0, 0, dict.fromkeys(gpus, 0), dict.fromkeys(gpus, 0)))
    return Run(submit, state, start, start + max(elapsed, 3), uses)


def _fate(workload: Workload, wanted_memory: float, random: Random) -> tuple[str, int]:
    needed = workload.run_time * random.lognormvariate(0, 0.18)
    allowed = min(needed, workload.request.limit)
    if random.random() < workload.failure_rate:
        return "FAILED", int(allowed * random.random() ** 5)  # Most failures come early.
    if wanted_memory > workload.request.memory:
        return "OUT_OF_MEMORY", int(allowed * random.uniform(0.4, 0.9))
    if random.random() < INTERRUPTIONS_PER_HOUR * allowed / HOUR:
        return random.choice(REQUEUEING_STATES), int(allowed * random.random())
    if random.random() < CANCEL_RATE:
        return "CANCELLED", int(allowed * random.random())
    if needed > workload.request.limit:
        return "TIMEOUT", workload.request.limit + random.randrange(30)
    return "COMPLETED", int(needed)


def _work(workload: Workload, node: Node, gpus: list[int], memory: float, random: Random) -> NodeUse:
    gpu_use = {gpu: round(use * random.uniform(0.9, 1.05), 3) for gpu, use in zip(gpus, workload.gpu_use)}
    gpu_memory = {gpu: int(GPU_MEMORY * use * random.uniform(0.7, 0.95)) // MIB * MIB for gpu, use in gpu_use.items()}
    busy_cpus = workload.busy_cpus * random.uniform(0.93, 1)
    return NodeUse(node, busy_cpus, int(memory) // PAGE * PAGE, gpu_use, gpu_memory)
