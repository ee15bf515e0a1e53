"""Synthetic PBS Pro files of any size, with lines as long and as many as real servers write."""
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count
from random import Random

YEAR_START = 1_735_689_600
SECONDS_BETWEEN_JOBS = 30
FIRST_JOB_NUMBER = 4_000_000
FOLD_AT = 78

Attributes = dict[str, object]


@dataclass(frozen=True)
class Job:
    id: str
    name: str
    user: str
    account: str
    submit: int
    start: int
    elapsed: int
    hosts: list[str]
    cpus_per_host: int
    cpu_seconds: int
    peak_kib: int

    @property
    def end(self) -> int:
        return self.start + self.elapsed

    @property
    def cpus(self) -> int:
        return self.cpus_per_host * len(self.hosts)


def jobs() -> Iterator[Job]:
    """Always the same ones, without end."""
    random = Random(1)
    for number in count():
        user = int(900 * random.random() ** 2)
        submit = YEAR_START + SECONDS_BETWEEN_JOBS * number
        elapsed = 1 + int(86_400 * random.random() ** 3)
        first_host, hosts = random.randrange(2000), random.choice([1] * 12 + [2, 2, 4, 16])
        cpus = 64 if hosts > 1 else random.choice([1, 1, 4, 16, 64])
        yield Job(f"{FIRST_JOB_NUMBER + number}.head.hpc.example.org", f"run{user % 37}_{random.randrange(500)}",
                  f"u{user:04}", f"p{user // 6:03}", submit, submit + random.randrange(7200), elapsed,
                  [f"cn{first_host + i:04}" for i in range(hosts)], cpus,
                  int(elapsed * cpus * hosts * random.uniform(0.05, 1)), random.randrange(1000, 2_000_000 * cpus))


def accounting_lines(job: Job) -> str:
    def line(moment: int, kind: str, pairs: Attributes) -> str:
        stamp = time.strftime("%m/%d/%Y %H:%M:%S", time.gmtime(moment))
        return f"{stamp};{kind};{job.id};{' '.join(f'{name}={value}' for name, value in pairs.items())}\n"

    queued: Attributes = {"user": job.user, "group": "users", "account": f'"{job.account}"',
                          "project": "_pbs_project_default", "jobname": job.name, "queue": "work", "ctime": job.submit,
                          "qtime": job.submit, "etime": job.submit}
    started = queued | {"start": job.start} | _placement(job) | _request(job)
    ended = started | {"session": 4711, "end": job.end, "Exit_status": 0} | _usage(job) | {"run_count": 1}
    return line(job.submit, "Q", {"queue": "work"}) + line(job.start, "S", started) + line(job.end, "E", ended)


def qstat_lines(job: Job) -> str:
    def stamp(moment: int) -> str:
        return time.asctime(time.gmtime(moment))

    folder = f"/scratch/{job.account}/{job.user}"
    attributes: Attributes = {
        "Job_Name": job.name, "Job_Owner": f"{job.user}@login.hpc.example.org", **_usage(job), "job_state": "F",
        "queue": "work", "server": "head.hpc.example.org", "Account_Name": job.account, "Checkpoint": "u",
        "ctime": stamp(job.submit), "Error_Path": f"login:{folder}/{job.name}.e{job.id[:7]}", **_placement(job),
        "Hold_Types": "n", "Join_Path": "n", "Keep_Files": "n", "Mail_Points": "a", "mtime": stamp(job.end),
        "Output_Path": f"login:{folder}/{job.name}.o{job.id[:7]}", "Priority": 0, "qtime": stamp(job.submit),
        "Rerunable": "True", **_request(job), "stime": stamp(job.start), "obittime": stamp(job.end),
        "session_id": 4711, "jobdir": f"/home/{job.user}", "substate": 92,
        "Variable_List": f"PBS_O_HOME=/home/{job.user},PBS_O_LANG=en_US.UTF-8,PBS_O_LOGNAME={job.user},PBS_O_PATH="
                         f"/home/{job.user}/bin:/opt/pbs/bin:/usr/local/bin:/usr/bin:/usr/local/sbin:/usr/sbin,"
                         f"PBS_O_SHELL=/bin/bash,PBS_O_WORKDIR={folder},PBS_O_SYSTEM=Linux,PBS_O_QUEUE=work",
        "comment": f"Job run at {stamp(job.start)} on ({job.hosts[0]}) and finished", "etime": stamp(job.submit),
        "run_count": 1, "Exit_status": 0, "Submit_arguments": "job.sh", "project": "_pbs_project_default",
    }
    lines = (f"    {name} = {value}" for name, value in attributes.items())
    folded = ("\n\t".join(line[start:start + FOLD_AT] for start in range(0, len(line), FOLD_AT)) for line in lines)
    return f"Job Id: {job.id}\n" + "\n".join(folded) + "\n\n"


FORMS: dict[str, Callable[[Job], str]] = {"accounting log": accounting_lines, "qstat -f": qstat_lines}


def _placement(job: Job) -> Attributes:
    cpus = job.cpus_per_host
    return {"exec_host": "+".join(f"{host}/0*{cpus}" for host in job.hosts),
            "exec_vnode": "+".join(f"({host}:ncpus={cpus}:mem={2_097_152 * cpus}kb)" for host in job.hosts)}


def _request(job: Job) -> Attributes:
    return {"Resource_List.mem": f"{2 * job.cpus}gb", "Resource_List.ncpus": job.cpus,
            "Resource_List.nodect": len(job.hosts), "Resource_List.place": "scatter",
            "Resource_List.select": f"{len(job.hosts)}:ncpus={job.cpus_per_host}:mem={2 * job.cpus_per_host}gb",
            "Resource_List.walltime": "24:00:00"}


def _usage(job: Job) -> Attributes:
    def duration(seconds: int) -> str:
        return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"

    return {"resources_used.cpupercent": 100 * job.cpu_seconds // job.elapsed,
            "resources_used.cput": duration(job.cpu_seconds), "resources_used.mem": f"{job.peak_kib}kb",
            "resources_used.ncpus": job.cpus, "resources_used.vmem": f"{2 * job.peak_kib}kb",
            "resources_used.walltime": duration(job.elapsed)}
