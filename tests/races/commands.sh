#!/bin/bash
# Runs each command that uses threads, on jobs of several segments:  tests/races/commands.sh BUILD
set -euo pipefail
PATH=$(realpath "$1"):$(realpath "$1/bench"):$PATH
sample=$(realpath "$(dirname "$0")/../../sample-data")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

run() {
  echo "effarchive $*"
  effarchive "$@" --threads 4 >out 2>err || { cat err && exit 1; }
}

make_dump 30000 1 truth.csv | grep -E '^(JobID|[0-9]{6}0[0-9][|._+])' >dump.csv # A tenth of the ids.
run ingest dump.csv "$sample"/{sacct,sinfo,slurm,logs,pbs,ganglia,lsf,grid-engine}
run ingest dump.csv --archive other.db --cluster other
run merge other.db
run report --by account
run report --by user,month --fair
run report --by node --month 2025-11
run jobs --columns all --sort core_hours --top 10
run jobs --gpu --month 2025-11
run hist cpu_eff --by partition
echo "work_memory_mib = 0.01" >little.toml
run report --by name,month --config little.toml
run report --by array --fair
run check --allow-failed --max core_hours=1e12 --month 2025-10
run findings
run advise
run capacity --month 2025-11
run review --month 2025-11 --per-account --account physics,chemistry,proj303
run sql 'SELECT count(*), max(s.cpu_s) FROM jobs JOIN steps s USING (job_id)'
run export -o tables/
run forget --user u014,user0729 --yes
run verify --salvage rescued.db
