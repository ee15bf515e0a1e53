"""sacct dumps in the shapes that strain a program's memory. Each takes the count of whatever there is much of."""
import string
import uuid
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from random import Random
from typing import BinaryIO, NamedTuple

from .bench import Bench
from .dumps import write_once

DAY = 86_400
NEW_YEAR, YEAR = 1_735_689_600, 365 * DAY
NOVEMBER = NEW_YEAR + 304 * DAY
FIRST_ID = 2_000_000
HEADER = ("JobID|JobIDRaw|Cluster|User|Account|Partition|State|ExitCode|Submit|Start|End|ElapsedRaw|TimelimitRaw|"
          "NNodes|AllocCPUS|NTasks|NodeList|AllocTRES|TotalCPU|MaxRSS|JobName\n")
CPUS_PER_NODE = 4


class Job(NamedTuple):
    raw_id: int
    submit: int
    wait: int
    elapsed: int
    user: int
    name: str
    hosts: str
    efficiency: float
    state: str
    shown_id: str = ""
    cluster: str = "north"
    nodes: int = 1
    steps: int = 0
    accounts: int = 75


def _clock(seconds: float) -> str:
    minutes, second = divmod(int(seconds), 60)
    return f"{minutes // 1440}-{minutes // 60 % 24:02}:{minutes % 60:02}:{second:02}"


def _lines(job: Job) -> Iterator[str]:
    cpus, start = CPUS_PER_NODE * job.nodes, job.submit + job.wait
    shown, account = job.shown_id or job.raw_id, f"group{job.user % job.accounts}"
    ending = f"{job.state}|{int(job.state == 'FAILED')}:0"
    held, place = f"{job.nodes}|{cpus}", f"{job.hosts}|cpu={cpus},mem={4 * cpus}G,node={job.nodes}"
    used = job.efficiency * job.elapsed * cpus
    end = "Unknown" if job.state == "RUNNING" else start + job.elapsed
    yield (f"{shown}|{job.raw_id}|{job.cluster}|person{job.user}|{account}|main|{ending}|{job.submit}|{start}|{end}|"
           f"{job.elapsed}|43200|{held}||{place}|{_clock(used)}||{job.name}\n")

    def step(name: object, first: int, seconds: int, cpu: float) -> str:
        return (f"{shown}.{name}|{job.raw_id}.{name}|{job.cluster}||{account}||{ending}|{first}|{first}|"
                f"{first + seconds}|{seconds}||{held}|1|{place}|{_clock(cpu)}|"
                f"{int(9e6 * job.efficiency) + 900}K|step\n")

    if job.state != "RUNNING":
        yield step("batch", start, job.elapsed, 0 if job.steps else used)
    for number in range(job.steps):
        yield step(number, start + number * job.elapsed // job.steps, job.elapsed // job.steps, used / job.steps)


def ordinary(count: int, users: int = 500) -> Iterator[Job]:
    """Jobs with consecutive ids, over a year."""
    random = Random(7).random
    for number in range(count):
        user = int(users * random() * random())
        yield Job(FIRST_ID + number, NEW_YEAR + number * (YEAR - DAY) // count, int(900 * random()),
                  45 + int(18_000 * random() ** 3), user, f"{string.ascii_lowercase[(user + number % 3) % 9]}sim",
                  f"c{int(1000 * random()):03}", random(), "FAILED" if random() < 0.1 else "COMPLETED")


def array(count: int) -> Iterator[Job]:
    """The tasks of one array."""
    for task, job in enumerate(ordinary(count, users=1)):
        yield job._replace(raw_id=FIRST_ID + (task + 1) % count, shown_id=f"{FIRST_ID}_{task}", name="scan",
                           submit=NOVEMBER, wait=task * 20 * DAY // count)


def throttled(count: int) -> Iterator[Job]:
    """Arrays of 1,000 that take turns a hundred at a time, so that a task's raw id is far from its array's."""
    for number, job in enumerate(ordinary(count)):
        wave, place = divmod(number, 100_000)
        task, owner = divmod(place, 100)
        submit = NEW_YEAR + wave * 100_000 * (YEAR - DAY) // count
        yield job._replace(shown_id=f"{FIRST_ID + wave * 100_000 + owner}_{task}", user=owner, name="scan",
                           submit=submit, wait=job.submit - submit)


def small_arrays(count: int) -> Iterator[Job]:
    """Arrays of three tasks."""
    for job in ordinary(count // 3):
        for task in range(3):
            yield job._replace(raw_id=3 * job.raw_id + task, shown_id=f"{3 * job.raw_id}_{task}",
                               efficiency=job.efficiency / (task + 1))


def wide(count: int) -> Iterator[Job]:
    """Jobs on half of 10,000 nodes."""
    for job in ordinary(count):
        first = int(5000 * job.efficiency)
        yield job._replace(nodes=5000, steps=1, hosts=f"x[{first:04}-{first + 4999:04}]")


def _named(count: int, name: Callable[[Random], str]) -> Iterator[Job]:
    random = Random(11)
    return (job._replace(name=name(random)) for job in ordinary(count))


def temp_names(count: int) -> Iterator[Job]:
    """Jobs whose names are all different workloads."""
    return _named(count, lambda random: "tmp." + "".join(random.choices(string.ascii_letters, k=10)))


def uuid_names(count: int) -> Iterator[Job]:
    """Jobs whose names are all different, but one workload."""
    return _named(count, lambda random: str(uuid.UUID(bytes=random.randbytes(16))))


def steps(count: int) -> Iterator[Job]:
    """The steps of one job."""
    yield next(ordinary(1))._replace(submit=NOVEMBER, elapsed=14 * DAY, steps=count)


def scrontab(count: int) -> Iterator[Job]:
    """The runs of one id, five minutes apart."""
    job = next(ordinary(1))
    return (job._replace(submit=NEW_YEAR + 300 * run, wait=280, elapsed=15, state="COMPLETED") for run in range(count))


def people(count: int) -> Iterator[Job]:
    """Users, with fifty jobs each on average."""
    return (job._replace(accounts=3 * count // 20) for job in ordinary(50 * count, users=count))


def sparse(count: int) -> Iterator[Job]:
    """Jobs whose ids are 4,000 apart."""
    return (job._replace(raw_id=1 + 4000 * (job.raw_id - FIRST_ID)) for job in ordinary(count))


def clusters(count: int) -> Iterator[Job]:
    """Jobs of five clusters that use the same ids."""
    return (job._replace(cluster=name) for name in ("a", "b", "c", "d", "e") for job in ordinary(count // 5))


def wrap(count: int) -> Iterator[Job]:
    """Jobs whose ids start again after 99,999."""
    return (job._replace(raw_id=1 + job.raw_id % 99_999) for job in ordinary(count))


def _write(jobs: Iterable[Job], output: BinaryIO) -> None:
    output.write(HEADER.encode())
    for job in jobs:
        output.writelines(line.encode() for line in _lines(job))


def _write_nights(count: int, folder: Path) -> None:
    """A dump of 1,000 new jobs for each night. One in fifty runs for days, and is in each dump until it ends."""
    unfinished: list[Job] = []
    jobs = ordinary(1000 * count)
    for night in range(count):
        dusk = NEW_YEAR + YEAR - (count - night) * DAY
        unfinished += (next(jobs)._replace(submit=dusk + 80 * number) for number in range(1000))
        unfinished[-20:] = (job._replace(elapsed=int(27 * DAY * job.efficiency)) for job in unfinished[-20:])
        seen = [(job, dusk + DAY - job.submit - job.wait) for job in unfinished]
        with (folder / f"night-{night:04}.txt").open("wb") as output:
            _write((job._replace(state="RUNNING", elapsed=ran) if ran < job.elapsed else job for job, ran in seen),
                   output)
        unfinished = [job for job, ran in seen if ran < job.elapsed]


def _write_logs(count: int, folder: Path) -> None:
    """Logs that end in seff's summary."""
    for job in ordinary(count):
        log = folder / str(job.raw_id // 500) / f"slurm-{job.raw_id}.out"
        log.parent.mkdir(exist_ok=True)
        held = CPUS_PER_NODE * job.elapsed
        log.write_text(f"Job ID: {job.raw_id}\nUser/Group: person{job.user}/users\nState: COMPLETED (exit code 0)\n"
                       f"Cores: {CPUS_PER_NODE}\nCPU Utilized: {_clock(job.efficiency * held)}\n"
                       f"CPU Efficiency: {100 * job.efficiency:.2f}% of {_clock(held)} core-walltime\n"
                       f"Job Wall-clock time: {_clock(job.elapsed)}\nMemory Utilized: 2.00 GB\n"
                       "Memory Efficiency: 12.50% of 16.00 GB\n")


_SHAPES: list[Callable[[int], Iterator[Job]]] = [ordinary, array, throttled, small_arrays, wide, temp_names, uuid_names,
                                                 steps, scrontab, people, sparse, clusters, wrap]
DUMPS = {shape.__name__: shape for shape in _SHAPES}
FOLDERS = {"nights": _write_nights, "logs": _write_logs}


def input_of(bench: Bench, shape: str, count: int) -> Path:
    """A dump or a folder, written if it is not there."""
    path = bench.work / f"{shape}-{count}"
    if shape in DUMPS:
        return write_once(path, lambda output: _write(DUMPS[shape](count), output))
    if not path.exists():
        partial = path.with_suffix(".partial")
        partial.mkdir(exist_ok=True)
        FOLDERS[shape](count, partial)
        partial.rename(path)
    return path
