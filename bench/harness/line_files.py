"""The same synthetic jobs as LSF and Grid Engine record them, a line for each."""
from collections.abc import Callable

from .pbs_files import Job


def lsf_record(job: Job) -> str:
    number, hosts = job.id.split(".")[0], " ".join(f'"{job.cpus_per_host}*{host}"' for host in job.hosts)
    requirement = f"span[ptile={job.cpus_per_host}] rusage[mem=4096MB/task]"
    return (
        f'"JOB_FINISH" "10.108" {job.end} {number} 20001 33882675 {job.cpus} {job.submit} 0 0 {job.start} '
        f'"{job.user}" "work" "{requirement}" "" "" "login1" "/home/{job.user}/runs" "" "%J.out" "%J.err" '
        f'"{job.submit}.{number}" 0 {len(job.hosts)} {hosts} 64 60.0 "{job.name}" '
        f'"#!/bin/bash;#BSUB -J {job.name};#BSUB -n {job.cpus};#BSUB -R ""{requirement}"";./solve {number}.in" '
        f'{job.cpu_seconds}.000000 0.000000 {job.peak_kib} 0 -1 0 0 632426 0 0 4120 12040 -1 0 0 0 6189 359 -1 "" '
        f'"{job.account}" 0 {job.cpus} "" "" 0 {job.peak_kib} 0 "" "" "" "" 0 "" 0 "" -1 "/{job.user}" "" "" "" -1 '
        f'"" "" 6160 "" {job.start} "" "" 4 1041 "jfincache" 1086 "-1 -1 -1 -1 -1 -1 -1 -1 -1 86400 -1 -1 " 1032 "0" '
        f'1033 "0" 0 86400 0 {job.peak_kib // 2} "select[type == any] order[r15s:pg] {requirement} " "" -1 "" -1 0 '
        f'"" 0 0 "" {job.elapsed} "/home/{job.user}/runs" 0 "" 0.000000 0.00 0.00 0.00 0.00 {len(job.hosts)} {hosts} '
        '-1 0 0 0 0 0\n')


def grid_engine_record(job: Job) -> str:
    environment = "mpi" if len(job.hosts) > 1 else "smp"
    return (
        f"work.q:{job.hosts[0]}.hpc.example.org:users:{job.user}:{job.name}:{job.id.split('.')[0]}:sge:0:{job.submit}:"
        f"{job.start}:{job.end}:0:0:{job.elapsed}:{job.cpu_seconds}.000000:0.000000:{job.peak_kib}:0:0:0:0:632426:0:0:"
        f"4120:12040:0:0:0:6189:359:{job.account}:defaultdepartment:{environment}:{job.cpus}:0:"
        f"{job.cpu_seconds}.000000:{job.cpu_seconds / 7:.6f}:0.002004:-U users -l h_rt=86400,h_vmem=4G "
        f"-pe {environment} {job.cpus}:0.000000:NONE:{job.peak_kib * 2048}:0:0\n")


FORMS: dict[str, Callable[[Job], str]] = {"lsb.acct": lsf_record, "Grid Engine accounting": grid_engine_record}
