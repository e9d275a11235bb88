"""Times the queue with real processes: `python -m training.benchmark.service --data DIR`.

Run it in a checkout, on a quiet machine, after `dislocate setup`. It needs Redis and PostgreSQL.
"""

import argparse
import json
import random
import signal
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from statistics import median
from typing import Any

from dislocate.settings import Settings
from training.benchmark.interfaces import fasta, services
from training.data import Record, load

Row = tuple[str, str]


def timed(server: Any, records: list[Record], methods: list[str]) -> tuple[float, str]:
    """Seconds from submitting a job to holding its results and its page, and the job's id."""
    started = time.perf_counter()
    job = server.submit(fasta(records), methods=methods)
    server.status(job, wait=600)
    server.results(job)
    server.http.get(f"/jobs/{job}").raise_for_status()
    return time.perf_counter() - started, job


def one_behind_many(
    launcher: Any, records: list[Record], methods: list[str], repeats: int
) -> Iterator[Row]:
    one = next(
        record
        for record in records
        if record.compartment == "secretory"
        and 240 <= len(record.sequence) <= 260
        and len(record.cysteines) >= 6
    )
    server = launcher.server(threads=Settings().threads)
    _, job = timed(server, [one], methods)
    ran = ", ".join(server.status(job)["options"]["methods"])
    idle, added = [], []
    for _ in range(repeats):
        seconds, job = timed(server, [one], methods)
        done = server.expect(f'{{.*"chunk done", "job": "{job[:8]}".*}}')[0]
        idle.append(seconds)
        added.append(seconds - json.loads(done)["seconds"])
    batch = server.submit(fasta(records[:1000]), methods=methods)
    behind = []
    for _ in range(repeats):
        # So that the tries meet the batch in different stages.
        time.sleep(3)
        behind.append(timed(server, [one], methods)[0])
    if server.status(batch)["status"] != "running":
        raise SystemExit("The batch did not run for as long as the measurement.")
    server.stop()
    yield f"One sequence of {len(one.sequence)} residues ({ran}), idle", f"{median(idle):.2f} s"
    share = median(added) / median(idle)
    yield "Of that, HTTP, the queue and the page", f"{median(added):.3f} s ({share:.1%})"
    for name, seconds in ("median", median(behind)), (f"slowest of {repeats}", max(behind)):
        ratio = seconds / median(idle)
        yield f"The same behind 1,000 proteins, {name}", f"{seconds:.2f} s ({ratio:.1f} times idle)"


def two_workers(launcher: Any, records: list[Record], proteins: int) -> Iterator[Row]:
    """Each worker has one core and a folder of its own, and is timed with its model loaded."""
    batch = [record for record in records if len(record.sequence) <= 1000][:proteins]
    with ExitStack() as stack:
        redis = services.Redis(launcher.folder).start()
        stack.callback(redis.kill)
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        postgres = services.Postgres(folder).start()
        stack.callback(postgres.stop, signal.SIGINT)
        launcher.defaults |= {"broker_url": redis.url, "database_url": postgres.new_database()}
        server = launcher.server()
        stack.callback(server.stop)
        models = launcher.folder / "models"
        models.mkdir()
        (models / "dislocate").symlink_to(Settings().models_dir / "dislocate")
        seconds = []
        for name in "one", "two":
            worker = launcher.worker(
                data_dir=launcher.folder / name, models_dir=models, warm_up=True
            )
            stack.callback(worker.stop)
            worker.expect("(?s)models loaded.*models loaded")
            seconds.append(timed(server, batch, ["dislocate"])[0])
    residues = sum(len(record.sequence) for record in batch)
    work = f"{len(batch)} proteins, {residues:,} residues (dislocate)"
    yield f"{work}, one one-core worker", f"{seconds[0]:.1f} s"
    yield "The same, two such workers", f"{seconds[1]:.1f} s (gain {seconds[0] / seconds[1]:.2f})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="The data folder.")
    parser.add_argument("--method", action="append", default=[], help="Default: the server's.")
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--proteins", type=int, default=80, help="For the workers to share.")
    arguments = parser.parse_args()
    records = load(arguments.data, "localization")
    random.Random(0).shuffle(records)
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        launcher = services.Launcher(Path(folder), stack, {"reuse": False})
        rows = [
            *one_behind_many(launcher, records, arguments.method, arguments.repeats),
            *two_workers(launcher, records, arguments.proteins),
        ]
    print("| Work | Time |\n|---|---|")
    for work, seconds in rows:
        print(f"| {work} | {seconds} |")


if __name__ == "__main__":
    main()
