"""The cluster's nodes, as `sinfo -N -o '%N|%R|%c|%m|%Z|%G'` lists them."""
from pathlib import Path

from .. import cluster
from ..jobs import Job


def write(_jobs: list[Job], folder: Path) -> None:
    lines = ["NODELIST|PARTITION|CPUS|MEMORY|THREADS|GRES"]
    for node in cluster.NODES:
        gres = f"gpu:{cluster.GPU_MODEL}:{node.gpus}" if node.gpus else "(null)"
        lines.append(f"{node.name}|{node.partition}|{node.cpus}|{node.memory // cluster.MIB}|1|{gres}")
    (folder / "sinfo.txt").write_text("\n".join(lines) + "\n")
