#!/usr/bin/python3
"""Counts the false alarms and the catches of `check` on simulated runs of a noisy pipeline."""
import csv
import io
import string
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

from harness.bench import Bench, option_parser
from harness.process import run
from harness.tables import Result, print_results

STAGES, JOBS_PER_STAGE, BASELINE_RUNS = 12, 8, 5
JOB_NOISE, RUN_NOISE = 0.05, 0.03
RISE = 1.3
CPUS = 8
MOST_FALSE_ALARMS, LEAST_CAUGHT = 0.02, 0.98


@dataclass(frozen=True)
class Stage:
    name: str
    elapsed_s: float
    cpu_s: float
    mem_peak_bytes: float


def draw_pipeline(random: Random) -> list[Stage]:
    times = [random.uniform(300, 7200) for _ in range(STAGES)]
    return [Stage(f"nf-STAGE_{letter}", time, time * CPUS * random.uniform(0.3, 0.7), random.uniform(1, 32) * 2**30)
            for letter, time in zip(string.ascii_uppercase, times)]


def write_run(path: Path, stages: list[Stage], random: Random) -> Path:
    """Each metric has its own noise, for the run as a whole and for each job."""
    pace = [random.gauss(1, RUN_NOISE) for _ in range(3)]
    lines = ["JobID|JobName|State|ElapsedRaw|AllocTRES|TotalCPU|NTasks|MaxRSS"]
    for number in range(len(stages) * JOBS_PER_STAGE):
        stage = stages[number // JOBS_PER_STAGE]
        elapsed, cpu, peak = (round(usual * factor * random.gauss(1, JOB_NOISE))
                              for usual, factor in zip((stage.elapsed_s, stage.cpu_s, stage.mem_peak_bytes), pace))
        figures = f"COMPLETED|{elapsed}|cpu={CPUS},mem=64G,node=1|{cpu // 3600:02}:{cpu // 60 % 60:02}:{cpu % 60:02}"
        lines += [f"{number + 1}|{stage.name}_(s{number})|{figures}||",
                  f"{number + 1}.batch|batch|{figures}|1|{peak // 1024}K"]
    path.write_text("\n".join(lines) + "\n")
    return path


def alarms(bench: Bench, baseline: Path, stages: list[Stage], random: Random) -> set[tuple[str, str]]:
    """The stages and metrics that keep a new run from passing."""
    dump = write_run(bench.work / "gate-run.txt", stages, random)
    output = run(bench.program, "check", dump, "--baseline", baseline, "--format", "csv", statuses=(0, 1, 3)).output
    return {(row["stage"], row["metric"]) for row in csv.DictReader(io.StringIO(output))
            if row["outcome"] in ("regressed", "cannot_tell")}


def trial(bench: Bench, random: Random) -> tuple[bool, bool, bool]:
    """With a new pipeline and a new baseline: a false alarm, a rise in memory caught, a rise in CPU time caught."""
    stages = draw_pipeline(random)
    baseline = bench.work / "gate-baseline.json"
    runs = [write_run(bench.work / f"gate-{number}.txt", stages, random) for number in range(BASELINE_RUNS)]
    run(bench.program, "baseline", *runs, "-o", baseline)
    victim, *others = random.sample(stages, len(stages))
    more_memory = replace(victim, mem_peak_bytes=victim.mem_peak_bytes * RISE)
    more_cpu = replace(victim, cpu_s=victim.cpu_s * RISE)
    return (bool(alarms(bench, baseline, stages, random)),
            (victim.name, "mem_peak_bytes") in alarms(bench, baseline, [more_memory, *others], random),
            (victim.name, "cpu_s") in alarms(bench, baseline, [more_cpu, *others], random))


def main() -> None:
    parser = option_parser(__doc__, repeats=1000)
    parser.add_argument("--seed", type=int, default=1, help="of the simulation (%(default)s)")
    options = parser.parse_args()
    bench, random = Bench.prepare(options), Random(options.seed)
    trials = [trial(bench, random) for _ in range(bench.repeats)]
    false_alarms, memory, cpu = (sum(outcomes) / len(trials) for outcomes in zip(*trials))
    print(f"{len(trials):,} pipelines of {STAGES} stages of {JOBS_PER_STAGE} jobs, each with a baseline of its own.\n")
    print_results([
        Result("unchanged runs that fail", f"{false_alarms:.1%}", "at most 2%", false_alarms <= MOST_FALSE_ALARMS),
        Result("a 30% rise in one stage's memory, caught", f"{memory:.1%}", "at least 98%", memory >= LEAST_CAUGHT),
        Result("a 30% rise in one stage's CPU time, caught", f"{cpu:.1%}", "at least 98%", cpu >= LEAST_CAUGHT),
    ])


if __name__ == "__main__":
    main()
