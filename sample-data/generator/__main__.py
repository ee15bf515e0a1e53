"""Rewrites the sample data:  cd sample-data && python3 -m generator"""
import argparse
from pathlib import Path

from .simulation import simulate
from .writers import WRITERS


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 -m generator", description="Write the sample cluster's files.")
    parser.add_argument("--seed", type=int, default=2025, help="the same seed gives the same files (%(default)s)")
    parser.add_argument("--output", type=Path, default=Path(__file__).parent.parent, help="folder (sample-data)")
    options = parser.parse_args()

    jobs = simulate(options.seed)
    for name, write in WRITERS.items():
        folder = options.output / name
        folder.mkdir(parents=True, exist_ok=True)
        write(jobs, folder)


if __name__ == "__main__":
    main()
