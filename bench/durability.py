#!/usr/bin/python3
"""Kills and signals writers, fills the disk, damages the file and writes from four processes, and counts the faults."""
import itertools
import os
import random
import shutil
import signal
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator

from harness import dumps
from harness.bench import Bench, option_parser
from harness.process import Argument, progress
from harness.tables import Result, print_results

FAULT = "FAULT"
WRITERS = 4
PAGE = 16384

# Each runs "$@" in the folder $0, with room for only $ROOM bytes.
SMALL_DISK = ["unshare", "--map-root-user", "--mount", "sh", "-c", """
    mkdir -p "$0-disk" && mount -t tmpfs -o "size=$ROOM" tmpfs "$0-disk" && cd "$0-disk" && cp "$0"/* . || exit 99
    "$@"; status=$?; cp ./* "$0"; exit $status"""]
SMALL_QUOTA = ["sh", "-c", 'cd "$0"; trap "" XFSZ; exec prlimit --fsize="$ROOM" "$@"']
ENVIRONMENT = {name: value for name, value in os.environ.items() if name.endswith("SAN_OPTIONS")} | {"TZ": "UTC"}


class Durability:
    """Each public method gives some rows of the table."""

    def __init__(self, bench: Bench, trials: int) -> None:
        self._bench, self._trials, self._random = bench, trials, random.Random(1)
        self._folder = bench.work / "trial"
        self._archive = self._folder / "effarchive.db"
        self._original, other = bench.work / "original.db", bench.work / "other.db"
        self._dump = dumps.year(bench, bench.jobs)
        larger_dump = dumps.year(bench, 2 * bench.jobs)  # Its ids overlap, so every stored block is rewritten.
        bench.ingest_anew(self._original, self._dump)
        bench.ingest_anew(other, larger_dump)
        self._changes: dict[str, list[Argument]] = {
            "ingest": ["ingest", larger_dump],
            "merge": ["merge", other],
            "forget": ["forget", "--since", "2025-07-01", "--yes"],
        }
        self._restore()
        self._before = self._jobs()

    def kills(self) -> Iterator[Result]:
        for name, change in self._changes.items():
            seconds, after = self._undisturbed(change)
            outcomes: Counter[str] = Counter()
            while outcomes.total() < (self._trials if name == "ingest" else max(self._trials // 4, 1)):
                self._restore()
                writer = self._start(*change)
                time.sleep(self._random.uniform(0, seconds))
                writer.kill()
                if writer.wait() < 0:
                    had_begun = self._archive.read_bytes() != self._original.read_bytes()
                    state = self._state(after)
                    outcomes["undone by the journal" if had_begun and state == "as before" else state] += 1
            yield _tally(f"`{name}` killed at a random moment", outcomes)

    def signals(self) -> Iterator[Result]:
        outcomes: Counter[str] = Counter()
        for change in self._changes.values():
            seconds, after = self._undisturbed(change)
            for _ in range(max(self._trials // 4, 1)):
                self._restore()
                writer = self._start(*change)
                time.sleep(self._random.uniform(0, seconds))
                number = self._random.choice([signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
                writer.send_signal(number)
                is_tidy = writer.wait() in (0, -number) and list(self._folder.iterdir()) == [self._archive]
                outcomes[self._state(after) if is_tidy else FAULT] += 1
        yield _tally("writers signalled at a random moment, leaving no other file", outcomes)

    def salvage(self) -> Iterator[Result]:
        self._undisturbed(self._changes["ingest"])  # So that blocks have been replaced.
        sound, right = self._archive.read_bytes(), set(self._jobs().splitlines())
        rescued = self._folder / "rescued.db"
        outcomes: Counter[str] = Counter()
        for _ in range(max(self._trials // 2, 1)):
            content = bytearray(sound)
            pages = self._random.sample(range(3), 2) + [self._random.randrange(len(content) // PAGE)]
            for page in pages:
                content[page * PAGE:(page + 1) * PAGE] = self._random.randbytes(PAGE)
            self._archive.write_bytes(content)
            rescued.unlink(missing_ok=True)
            status = self._call("verify", "--salvage", rescued)[0]
            found: set[bytes] = set()
            if rescued.exists():
                rescued.replace(self._archive)
                found = set(self._jobs().splitlines())
            is_right = status == 1 and found <= right
            outcomes[("all jobs" if found == right else "some jobs, all right") if is_right else FAULT] += 1
        yield _tally("salvages without two of the first three pages and one other", outcomes)

    def full_disk(self) -> Iterator[Result]:
        yield self._without_room("writers on a disk that is nearly full", SMALL_DISK)

    def quota(self) -> Iterator[Result]:
        yield self._without_room("writers under a limit on a file's size", SMALL_QUOTA)

    def flips(self) -> Iterator[Result]:
        self._restore()
        readers: list[list[Argument]] = [["report", "--format", "csv"], ["jobs", "--format", "csv"],
                                         ["sql", "SELECT * FROM steps LIMIT 1000", "--format", "csv"]]
        right = [self._call(*reader) for reader in readers]
        outcomes: Counter[str] = Counter()
        for _ in range(self._trials):
            content = bytearray(self._original.read_bytes())
            content[self._random.randrange(len(content))] ^= self._random.randrange(1, 256)
            self._archive.write_bytes(content)
            found = [self._call(*reader) for reader in readers]
            is_wrong = any(one != expected and one[0] != 2 for one, expected in zip(found, right))
            verdict = self._call("verify")[0]
            if not is_wrong and verdict in (1, 2):
                outcomes["reported"] += 1
            else:
                outcomes["harmless" if verdict == 0 and found == right else FAULT] += 1
        yield _tally("single bytes flipped", outcomes)

    def concurrency(self) -> Iterator[Result]:
        header, *rows = self._dump.read_text().splitlines(keepends=True)
        parts = [self._bench.work / f"part-{index}.csv" for index in range(WRITERS)]
        for index, part in enumerate(parts):
            part.write_text(header + "".join(rows[index::WRITERS]))  # Every writer adds to the same jobs.
        report: list[Argument] = ["report", "--by", "all", "--format", "csv"]
        self._archive.unlink()
        possible = {self._call(*report)}  # There is no archive yet.
        for count in range(1, WRITERS + 1):
            for some in itertools.combinations(parts, count):
                self._bench.ingest_anew(self._archive, *some)
                possible.add(self._call(*report))

        outcomes: Counter[str] = Counter()
        readings: Counter[str] = Counter()
        for _ in range(max(self._trials // 20, 1)):
            self._archive.unlink()
            writers = [self._start("ingest", part) for part in parts]
            while any(writer.poll() is None for writer in writers):
                readings["saw whole ingests only" if self._call(*report) in possible else FAULT] += 1
            is_same = all(writer.wait() == 0 for writer in writers) and self._state(None) == "as before"
            outcomes["the same as one after another" if is_same else FAULT] += 1
        yield _tally("four ingests at once", outcomes)
        yield _tally("a reader meanwhile", readings)

    def _without_room(self, measure: str, confine: list[str]) -> Result:
        size = self._original.stat().st_size
        outcomes: Counter[str] = Counter()
        for name, change in self._changes.items():
            _, after = self._undisturbed(change)
            for _ in range(max(self._trials // 10, 1)):
                self._restore()
                room = self._random.randrange(size + 8192, 3 * size)
                command = [*confine, self._folder, self._bench.program, *change]
                status = subprocess.run([str(word) for word in command], stdout=subprocess.DEVNULL,
                                        stderr=subprocess.DEVNULL, env=ENVIRONMENT | {"ROOM": str(room)}).returncode
                outcome = {(0, "as after"): "had room", (2, "as before"): "refused and unchanged"}
                outcomes[outcome.get((status, self._state(after)), FAULT)] += 1
        return _tally(measure, outcomes)

    def _restore(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)
        self._folder.mkdir()
        shutil.copyfile(self._original, self._archive)

    def _undisturbed(self, change: list[Argument]) -> tuple[float, bytes]:
        """How long a change takes, and the jobs that it leaves."""
        self._restore()
        return self._bench.effarchive(self._archive, *change).seconds, self._jobs()

    def _state(self, after: bytes | None) -> str:
        if self._call("verify")[0] != 0:
            return FAULT
        return {self._before: "as before", after: "as after"}.get(self._jobs(), FAULT)

    def _jobs(self) -> bytes:
        return self._bench.effarchive(self._archive, "jobs", "--format", "csv").output.encode()

    def _start(self, *arguments: Argument, output: int = subprocess.DEVNULL) -> subprocess.Popen[bytes]:
        command = [self._bench.program, *arguments, "--archive", self._archive]
        return subprocess.Popen([str(word) for word in command], stdout=output, stderr=output, env=ENVIRONMENT)

    def _call(self, *arguments: Argument) -> tuple[int, bytes]:
        """The status, with the data or else the error."""
        process = self._start(*arguments, output=subprocess.PIPE)
        data, messages = process.communicate()
        return process.returncode, messages if process.returncode == 2 else data


def _tally(measure: str, outcomes: Counter[str]) -> Result:
    counts = ", ".join(f"{count} {outcome}" for outcome, count in outcomes.most_common())
    return Result(f"{measure} ({outcomes.total()})", counts, "no fault", FAULT not in outcomes)


ROWS: dict[str, Callable[[Durability], Iterator[Result]]] = {
    "kills": Durability.kills,
    "signals": Durability.signals,
    "salvage": Durability.salvage,
    "full-disk": Durability.full_disk,
    "quota": Durability.quota,
    "flips": Durability.flips,
    "concurrency": Durability.concurrency,
}


def main() -> None:
    parser = option_parser(__doc__, jobs=30_000)
    parser.add_argument("--trials", type=int, default=200, help="kills and flips; other rows take a share (200)")
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=list(ROWS), help="what to try (all)")
    options = parser.parse_args()
    durability = Durability(Bench.prepare(options), options.trials)
    results: list[Result] = []
    for row in options.rows:
        progress(f"trying: {row}")
        results += ROWS[row](durability)
    print_results(results)
    sys.exit(0 if all(result.met for result in results) else 1)


if __name__ == "__main__":
    main()
