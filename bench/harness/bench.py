"""The options of every benchmark, the program under test, and a folder to work in."""
import argparse
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from .process import Argument, Measurement, run

ROOT = Path(__file__).resolve().parents[2]
MEMORY_LIMIT = 256_000_000


def option_parser(description: str | None, jobs: int = 1_000_000, repeats: int = 5) -> argparse.ArgumentParser:
    """A script adds its own options, and hands what was parsed to `Bench.prepare`."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--jobs", type=int, default=jobs, help="size of the input (%(default)s)")
    parser.add_argument("--repeats", type=int, default=repeats, help="runs of each measurement (%(default)s)")
    parser.add_argument("--build", type=Path, help="a build folder to use as it is (default: make build/)")
    parser.add_argument("--work", type=Path, default=ROOT / "build/bench-data",
                        help="where inputs and archives go; inputs are used again (build/bench-data)")
    return parser


@dataclass(frozen=True)
class Bench:
    build: Path
    work: Path
    jobs: int
    repeats: int

    @staticmethod
    def prepare(options: argparse.Namespace) -> "Bench":
        subprocess.run([ROOT / "scripts/install-packages", "bench"], check=True, stdout=sys.stderr)
        if not options.build:
            subprocess.run([ROOT / "scripts/build"], check=True, stdout=sys.stderr)
        options.work.mkdir(parents=True, exist_ok=True)
        return Bench((options.build or ROOT / "build").resolve(), options.work.resolve(), options.jobs, options.repeats)

    @property
    def program(self) -> Path:
        return self.build / "effarchive"

    def tool(self, target: str) -> Path:
        """One of the programs of bench/CMakeLists.txt, built if it is missing."""
        path = self.build / "bench" / target
        if not path.exists():
            run("cmake", "--build", self.build, "--target", target)
        return path

    def effarchive(self, archive: Path, *arguments: Argument) -> Measurement:
        return run(self.program, *arguments, "--archive", archive)

    def ingest_anew(self, archive: Path, *arguments: Argument) -> Measurement:
        archive.unlink(missing_ok=True)
        return self.effarchive(archive, "ingest", *arguments)

    def report(self, archive: Path, *arguments: Argument) -> Measurement:
        return self.effarchive(archive, "report", "--by", "account", "--format", "csv", *arguments)
