"""The review of the sample data, made once, and the reports that it must agree with."""
import atexit
import csv
import functools
import io
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

SAMPLE_DATA = Path(__file__).resolve().parents[2] / "sample-data"
FOLDER = Path(tempfile.mkdtemp(prefix="effarchive-review-"))
atexit.register(shutil.rmtree, FOLDER)

NOVEMBER = ("--month", "2025-11")
COMPARED = (*NOVEMBER, "--compare", "previous")
# A user of two accounts, with a job that a spreadsheet would run and one that a browser would.
HOSTILE_NAMES = ["=1+1", "<img src=x onerror=document.title=1>"]
HEADER = "JobID|Cluster|User|Account|Partition|JobName|State|Submit|Start|End|Elapsed|AllocTRES|TotalCPU|MaxRSS\n"
HOSTILE_DUMP = HEADER + "".join(
    f"{number}|cedar|u014|astro|cpu|{name}|COMPLETED|2025-11-03T00:00:00|2025-11-03T00:00:00|2025-11-04T00:00:00"
    "|1-00:00:00|cpu=32,mem=1M,node=1|01:00:00|\n" for number, name in enumerate(HOSTILE_NAMES, 1))

# Each section's sheet, its key columns, and the report that has its figures.
RANKINGS = {
    "accounts": ("Accounts", ["account"], COMPARED),
    "departments": ("Departments", ["department"], COMPARED),
    "users": ("Users", ["user"], COMPARED),
    "members": ("Users by account", ["account", "user"], NOVEMBER),
    "tenants": ("Use of partitions", ["account", "partition"], NOVEMBER),
    "partitions": ("Partitions", ["partition"], COMPARED),
    "losses": ("Losses and waits", ["account"], NOVEMBER),
    "arrays": ("Arrays", ["array", "account", "user", "workload"], NOVEMBER),
    "gpus": ("GPUs", ["account", "user"], (*NOVEMBER, "--where", "gpus>0")),
}


def effarchive(*arguments):
    environment = os.environ | {"TZ": "UTC", "EFFARCHIVE_ARCHIVE": str(FOLDER / "sample.db"),
                                "EFFARCHIVE_CONFIG": str(SAMPLE_DATA / "site.toml")}
    done = subprocess.run([os.environ["EFFARCHIVE"], *arguments], cwd=FOLDER, env=environment, capture_output=True,
                          text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@functools.cache
def review(*options):
    """The folder of November's review."""
    if not (FOLDER / "sample.db").exists():
        (FOLDER / "hostile.txt").write_text(HOSTILE_DUMP)
        effarchive("ingest", SAMPLE_DATA / "sacct", SAMPLE_DATA / "sinfo", "hostile.txt")
    folder = FOLDER / "".join(["review", *options])
    effarchive("review", *NOVEMBER, "--budgets", SAMPLE_DATA / "budgets.csv", "-o", folder, *options)
    return folder


def rows(*arguments):
    review()
    return list(csv.DictReader(io.StringIO(effarchive(*arguments, "--format", "csv"))))


def report(keys, *options):
    """By the values of the keys."""
    found = rows("report", "--fair", "--by", ",".join(keys), *options)
    by_key = {tuple(row[key] for key in keys): row for row in found if row["jobs"] != "0"}
    if keys in (["account"], ["department"], ["user"], ["partition"], ["account", "partition"], ["month"]):
        for row in rows("report", "--by", ",".join(keys), "--columns", ",".join([*keys, "service_units"]), *options):
            by_key.get(tuple(row[key] for key in keys), {}).update(row)
    return by_key
