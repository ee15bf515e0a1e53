"""One module for each source of data. A writer fills its own folder, and seeds any chance that it needs itself."""
from collections.abc import Callable
from pathlib import Path

from ..jobs import Job
from . import ganglia, job_logs, lsf_and_grid_engine, pbs, pipeline, sacct, sinfo, slurm_outputs

WRITERS: dict[str, Callable[[list[Job], Path], None]] = {
    "sacct": sacct.write,
    "pbs": pbs.write,
    "lsf": lsf_and_grid_engine.write_lsf,
    "grid-engine": lsf_and_grid_engine.write_grid_engine,
    "slurm": slurm_outputs.write,
    "sinfo": sinfo.write,
    "logs": job_logs.write,
    "ganglia": ganglia.write,
    "pipeline": pipeline.write,
}
