"""Who runs what. Each workload is one script that one user submits again and again, with a habit of its own."""
from dataclasses import dataclass, replace
from enum import Enum, auto

from .cluster import DAY, GIB, HOUR, MINUTE


class Launch(Enum):
    SCRIPT = auto()  # The batch script does the work, on the first node alone.
    SRUN = auto()  # Steps with one rank a CPU, on every node.
    SSH = auto()  # Ranks on every node, of which Slurm sees only the first node's.


@dataclass(frozen=True)
class Request:
    partition: str
    cpus: int  # On each node, as are memory and GPUs.
    memory: int
    limit: int
    nodes: int = 1
    gpus: int = 0


@dataclass(frozen=True)
class Workload:
    user: str
    account: str
    name: str  # "{}" stands for a sample's number.
    request: Request
    submissions: tuple[int, int]  # In each month.
    run_time: int  # Typical, as are the three figures below.
    busy_cpus: float  # On each working node.
    peak_memory: float  # Bytes on each working node.
    gpu_use: tuple[float, ...] = ()  # Share of the time that each GPU is busy.
    launch: Launch = Launch.SCRIPT
    programs: tuple[str, ...] = ()  # One step each.
    array: int = 0
    failure_rate: float = 0.05
    qos: str = "normal"


def whole_nodes(count: int, limit: int) -> Request:
    return Request("mpi", 32, 128 * GIB, limit, nodes=count)


EFFICIENT = [
    Workload("u003", "climate", "wrf_d{}", whole_nodes(4, 20 * HOUR), (17, 19), 14 * HOUR, 30.8, 84 * GIB,
             launch=Launch.SRUN, programs=("real.exe", "wrf.exe")),
    Workload("u007", "materials", "vasp_relax", whole_nodes(2, DAY), (22, 18), 15 * HOUR, 30.1, 71 * GIB,
             launch=Launch.SRUN, programs=("vasp_std",)),
    Workload("u009", "chemistry", "cp2k_md", whole_nodes(1, 2 * DAY), (11, 13), 33 * HOUR, 29.4, 58 * GIB,
             launch=Launch.SRUN, programs=("cp2k.psmp",), qos="long"),
    Workload("u011", "genomics", "bwa_S{}", Request("cpu", 16, 32 * GIB, 8 * HOUR), (52, 60), 5 * HOUR, 14.6, 22 * GIB),
    Workload("u018", "physics", "montecarlo", Request("cpu", 1, 2 * GIB, 20 * HOUR), (3, 3), 14 * HOUR, 0.99, 1.3 * GIB,
             array=40, failure_rate=0.01),
    Workload("u021", "vision", "train_vit", Request("gpu", 16, 96 * GIB, 2 * DAY, gpus=2), (16, 19), 30 * HOUR, 9.5,
             61 * GIB, gpu_use=(0.92, 0.9), qos="long"),
    Workload("u009", "chemistry", "gmx_prod", Request("gpu", 8, 16 * GIB, DAY, gpus=1), (24, 21), 18 * HOUR, 7.6,
             9 * GIB, gpu_use=(0.81,)),
    # Few cores are busy, but the memory it needs blocks the node anyway.
    Workload("u012", "genomics", "assemble_{}", Request("bigmem", 32, 960 * GIB, 3 * DAY), (6, 7), 44 * HOUR, 7.0,
             790 * GIB, qos="long"),
    # Looks idle to Slurm; only the nodes' own metrics show that it works.
    Workload("u005", "fluids", "cfd_mesh", whole_nodes(2, 12 * HOUR), (7, 8), 8 * HOUR, 30.5, 66 * GIB,
             launch=Launch.SSH),
]

MIDDLING = [
    Workload("u002", "physics", "analysis", Request("cpu", 8, 24 * GIB, 12 * HOUR), (34, 31), 5 * HOUR, 5.1, 11 * GIB),
    Workload("u016", "chemistry", "orca_opt", Request("cpu", 16, 48 * GIB, DAY), (25, 27), 11 * HOUR, 11.2, 21 * GIB),
    Workload("u024", "ecology", "sdm_fit", Request("cpu", 4, 16 * GIB, 10 * HOUR), (3, 4), 4 * HOUR, 2.6, 6 * GIB,
             array=16),
    Workload("u006", "fluids", "openfoam", whole_nodes(2, DAY), (9, 10), 12 * HOUR, 23.0, 33 * GIB,
             launch=Launch.SRUN, programs=("pimpleFoam",)),
    Workload("u028", "language", "embed_{}", Request("gpu", 4, 32 * GIB, 8 * HOUR, gpus=1), (27, 33), 3 * HOUR, 1.7,
             14 * GIB, gpu_use=(0.48,)),
    Workload("u031", "teaching", "lab{}", Request("cpu", 2, 4 * GIB, HOUR), (26, 31), 11 * MINUTE, 1.2, 0.6 * GIB,
             failure_rate=0.25, qos="short"),
]

SERIAL_ON_A_WHOLE_NODE = Workload("u026", "economics", "bootstrap", Request("cpu", 32, 64 * GIB, 2 * DAY), (9, 0),
                                  17 * HOUR, 1.0, 5 * GIB, qos="long")

WASTEFUL = [
    # One thread on sixteen cores.
    Workload("u014", "ecology", "mcmc_chain{}", Request("cpu", 16, 64 * GIB, 3 * DAY), (17, 23), 26 * HOUR, 1.0,
             3.1 * GIB, qos="long"),
    # Four nodes, and no srun to reach three of them.
    Workload("u019", "astro", "nbody", whole_nodes(4, DAY), (6, 9), 16 * HOUR, 29.0, 40 * GIB),
    # Four GPUs for a program that knows one.
    Workload("u023", "language", "finetune", Request("gpu", 16, 192 * GIB, DAY, gpus=4), (8, 13), 13 * HOUR, 2.2,
             35 * GIB, gpu_use=(0.74, 0, 0, 0)),
    # A GPU that is never touched.
    Workload("u027", "vision", "jupyter", Request("gpu", 4, 32 * GIB, 8 * HOUR, gpus=1), (19, 17), 7 * HOUR, 0.1,
             2.4 * GIB, gpu_use=(0,)),
    # Twenty times the memory it needs.
    Workload("u013", "genomics", "gatk_S{}", Request("bigmem", 4, 256 * GIB, DAY), (24, 28), 7 * HOUR, 3.3, 12 * GIB),
    # Too little memory.
    Workload("u017", "astro", "stack_tiles", Request("cpu", 8, 32 * GIB, 6 * HOUR), (19, 22), 3 * HOUR, 6.7, 29 * GIB),
    # Too little time.
    Workload("u008", "materials", "lammps", whole_nodes(1, 12 * HOUR), (13, 12), 11 * HOUR, 31.2, 19 * GIB,
             launch=Launch.SRUN, programs=("lmp",)),
    # Many tasks of a minute, each asking for a day.
    Workload("u029", "economics", "sweep", Request("cpu", 2, 8 * GIB, DAY), (2, 2), 70, 0.9, 0.4 * GIB, array=50),
    SERIAL_ON_A_WHOLE_NODE,
    # The same script, mended in the second month.
    replace(SERIAL_ON_A_WHOLE_NODE, request=Request("cpu", 1, 8 * GIB, 30 * HOUR), submissions=(0, 11)),
]

WORKLOADS = EFFICIENT + MIDDLING + WASTEFUL
