"""DuckDB and Polars, doing the same job as effarchive with the scripts of bench/peers/."""
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from .bench import ROOT
from .process import Measurement, progress, run

SCRIPTS = ROOT / "bench/peers"


@dataclass(frozen=True)
class Peers:
    programs: Path
    work: Path

    @staticmethod
    def prepare(environment: Path | None, work: Path) -> "Peers":
        """Uses the conda environment given, or else makes one."""
        if not environment:
            environment = work / "peers"
            if not (environment / "bin/duckdb").exists():
                _install(environment)
        return Peers(environment / "bin", work)

    @property
    def database(self) -> Path:
        return self.work / "peer.duckdb"

    @property
    def parquet(self) -> Path:
        return self.work / "peer-parquet"

    def versions(self) -> str:
        duckdb = run(self.programs / "duckdb", "--version").output.split()[0].removeprefix("v")
        polars = run(self.programs / "python", "-c", "import polars; print(polars.__version__)").output.strip()
        return f"DuckDB {duckdb} and Polars {polars}"

    def duckdb_ingest(self, dump: Path) -> Measurement:
        self.database.unlink(missing_ok=True)
        return run(self.programs / "duckdb", "-bail", self.database, stdin=SCRIPTS / "duckdb_ingest.sql",
                   environment={"DUMP": str(dump)})

    def duckdb_report(self) -> Measurement:
        return run(self.programs / "duckdb", "-bail", "-readonly", "-csv", self.database,
                   stdin=SCRIPTS / "duckdb_report.sql")

    def polars_ingest(self, dump: Path) -> Measurement:
        shutil.rmtree(self.parquet, ignore_errors=True)
        return run(self.programs / "python", SCRIPTS / "polars_ingest.py", dump, self.parquet)

    def polars_report(self) -> Measurement:
        return run(self.programs / "python", SCRIPTS / "polars_ingest.py", self.parquet)

    def parquet_size(self) -> int:
        return sum(file.stat().st_size for file in self.parquet.iterdir())


def _install(environment: Path) -> None:
    if not shutil.which("micromamba"):
        sys.exit("The peers come from conda-forge: install micromamba, or give --peers an environment that has them.")
    progress("installing DuckDB and Polars")
    run("micromamba", "create", "--yes", "--prefix", environment, "--channel", "conda-forge",
        "python=3.12", "duckdb-cli", "polars")
