"""How Slurm and jobstats spell values."""
import base64
import gzip
import json
from datetime import datetime, timezone
from itertools import groupby

from ..cluster import DAY, GPU_MEMORY, HOUR, MINUTE, Node
from ..jobs import NodeUse, Run
from ..workloads import Request

JOBSTATS_SHORTEST_RUN = 60


def duration(seconds: float) -> str:
    whole = int(seconds)
    clock = f"{whole % DAY // HOUR:02}:{whole % HOUR // MINUTE:02}:{whole % MINUTE:02}"
    return f"{whole // DAY}-{clock}" if whole >= DAY else clock


def cpu_time(seconds: float) -> str:
    """Milliseconds are shown only under an hour."""
    whole, milliseconds = divmod(int(seconds * 1000), 1000)
    if whole >= HOUR or milliseconds == 0:
        return duration(whole)
    return f"{whole // MINUTE:02}:{whole % MINUTE:02}.{milliseconds:03}"


def stamp(moment: int, form: str = "%Y-%m-%dT%H:%M:%S") -> str:
    return datetime.fromtimestamp(moment, timezone.utc).strftime(form)


def exit_status(state: str) -> int:
    return 1 if state == "FAILED" else 0


def host_list(nodes: list[Node]) -> str:
    """Nodes of one partition, such as cn[05-07,10]."""
    if len(nodes) == 1:
        return nodes[0].name
    numbers = sorted(int(node.name[-2:]) for node in nodes)
    ranges = []
    for _, neighbours in groupby(enumerate(numbers), key=lambda entry: entry[1] - entry[0]):
        first, *rest = (number for _, number in neighbours)
        ranges.append(f"{first:02}-{rest[-1]:02}" if rest else f"{first:02}")
    return f"{nodes[0].name[:-2]}[{','.join(ranges)}]"


def jobstats_comment(run: Run, request: Request) -> str:
    """The AdminComment that jobstats leaves when a job ends."""
    if run.elapsed < JOBSTATS_SHORTEST_RUN:
        return "JS1:Short"
    summary = {"nodes": {use.node.name: _jobstats_node(use, run, request) for use in run.uses},
               "total_time": run.elapsed, "gpus": request.gpus * request.nodes}
    packed = gzip.compress(json.dumps(summary, separators=(",", ":")).encode(), mtime=0)
    return "JS1:" + base64.b64encode(packed).decode()


def _jobstats_node(use: NodeUse, run: Run, request: Request) -> dict[str, object]:
    return {
        "total_memory": request.memory,
        "used_memory": use.peak_memory,
        "total_time": round(use.busy_cpus * run.elapsed, 1),
        "cpus": request.cpus,
        "gpu_total_memory": dict.fromkeys(use.gpu_use, GPU_MEMORY),
        "gpu_used_memory": use.gpu_memory,
        "gpu_utilization": {gpu: round(100 * share, 1) for gpu, share in use.gpu_use.items()},
    }
