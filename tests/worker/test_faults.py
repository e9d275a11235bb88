"""No accepted job is lost or stuck, whatever is killed, hung or filled."""

import os
import resource
import signal
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
import redis

from dislocate.programs import find
from tests.fixtures.services import until
from tests.fixtures.stores import LYSOZYME, fasta, random_proteins
from worker.broker import TASK, create_celery
from worker.settings import WorkerSettings

BATCH = random_proteins(6)
CHUNKED = {"small_job_residues": 130, "chunk_residues": 130}
"""Lysozyme is a small job, and `BATCH` is three chunks."""


class Gate:
    """Stands before the real psiblast, and can hold it up or kill the process that started it."""

    def __init__(self, folder):
        self.folder = folder
        self.env = {"PATH": f"{folder}{os.pathsep}{os.environ['PATH']}"}
        folder.mkdir()
        (folder / "calls").touch()
        (folder / "psiblast").write_text(
            f"""#!/bin/sh
            case "$*" in *-version*) exec "{find("psiblast")}" "$@";; esac
            echo $$ $PPID >> "{folder}/calls"
            if [ -e "{folder}/deadly" ]; then kill -9 $PPID; exit 1; fi
            call=$(wc -l < "{folder}/calls")
            while [ $call -gt $(cat "{folder}/allowed") ]; do sleep 0.05; done
            exec "{find("psiblast")}" "$@"
            """
        )
        (folder / "psiblast").chmod(0o755)
        self.allow(10**6)

    def allow(self, calls=10**6):
        (self.folder / "next").write_text(str(calls))
        (self.folder / "next").replace(self.folder / "allowed")

    def calls(self):
        """The process id of each psiblast so far, and of what started it."""
        lines = (self.folder / "calls").read_text().splitlines()
        return [tuple(map(int, line.split())) for line in lines]

    def await_call(self, number):
        return until(lambda: self.calls()[number - 1 :], f"psiblast call {number}")[0]


def gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def ids(results):
    return [result["id"] for result in results]


@pytest.fixture
def gate(tmp_path):
    gate = Gate(tmp_path / "gate")
    yield gate
    gate.allow()


@pytest.fixture
def on_redis(launcher, redis_server):
    launcher.defaults |= {"broker_url": redis_server.url, "lease_seconds": 8} | CHUNKED
    return launcher


def test_embedded_server_resumes_where_a_kill_or_a_shutdown_stopped_it(launcher, gate):
    gate.allow(2)
    server = launcher.server(env=gate.env, max_attempts=2, **CHUNKED)
    job = server.submit(fasta(BATCH))
    gate.await_call(3)
    until(lambda: server.status(job)["stage"] == "profile", "the stage")
    assert server.status(job)["finished"] == 2
    scratch = launcher.defaults["data_dir"] / "scratch"
    (abandoned,) = scratch.iterdir()
    server.kill()

    server.start()
    held, _ = gate.await_call(4)
    assert not abandoned.exists()
    assert server.stop(signal.SIGINT) == 0
    assert gone(held)
    assert not list(scratch.iterdir())

    gate.allow()
    server.start()
    assert ids(server.results(job)) == [protein.id for protein in BATCH]
    assert len(gate.calls()) == len(BATCH) + 2


def test_a_job_that_keeps_killing_the_embedded_server_fails(launcher, gate):
    server = launcher.server(env=gate.env, max_attempts=1)
    (gate.folder / "deadly").touch()
    job = server.submit(LYSOZYME)
    assert server.popen.wait(120) == -signal.SIGKILL
    server.start()
    assert server.status(job, wait=120)["error"]["code"] == "worker_lost"
    assert server.http.get(f"/api/v1/jobs/{job}/result").status_code == 409


@pytest.mark.parametrize("mode", ["embedded", "redis"])
def test_a_hung_psiblast_blocks_no_small_job_and_dies_with_its_own(mode, request, launcher, gate):
    if mode == "redis":
        request.getfixturevalue("on_redis").worker(env=gate.env)
    server = launcher.server(env=gate.env, **CHUNKED)
    gate.allow(0)
    batch = server.submit(fasta(BATCH))
    first, _ = gate.await_call(1)
    os.killpg(os.getpgid(first), signal.SIGSTOP)
    gate.allow()
    assert ids(server.results(server.submit(f">small\n{LYSOZYME}"))) == ["small"]
    assert server.status(batch)["finished"] == 0

    assert server.http.delete(f"/api/v1/jobs/{batch}").json()["status"] == "cancelled"
    until(lambda: gone(first), "psiblast to be killed")
    assert server.http.get(f"/api/v1/jobs/{batch}").status_code == 404
    assert len(server.results(server.submit(fasta(BATCH[:3])))) == 3


@pytest.mark.parametrize(
    ("mode", "limit"), [("embedded", "program_timeout"), ("redis", "chunk_timeout")]
)
def test_a_time_out_fails_the_job_and_kills_psiblast(mode, limit, request, launcher, gate):
    launcher.defaults[limit] = 5
    if mode == "redis":
        request.getfixturevalue("on_redis").worker(env=gate.env)
    server = launcher.server(env=gate.env)
    gate.allow(0)
    status = server.status(server.submit(LYSOZYME), wait=120)
    assert status["status"] == "failed"
    assert "timeout" in status["error"]["code"]
    until(lambda: all(gone(pid) for pid, _ in gate.calls()), "psiblast to be killed")
    assert len(gate.calls()) <= 1


def test_jobs_on_redis_outlive_the_server_the_worker_and_its_children(on_redis, gate):
    server, worker = on_redis.server(), on_redis.worker(env=gate.env)
    gate.allow(2)
    job = server.submit(fasta(BATCH))
    _, child = gate.await_call(3)
    server.kill()
    server.start()
    os.kill(child, signal.SIGKILL)
    gate.allow(5)
    gate.await_call(6)
    worker.kill()
    worker.start()
    held, _ = gate.await_call(7)
    assert worker.stop() == 0
    assert gone(held)
    assert server.status(job)["finished"] == 4
    gate.allow()
    worker.start()
    assert ids(server.results(job)) == [protein.id for protein in BATCH]

    (gate.folder / "deadly").touch()
    before = len(gate.calls())
    error = server.status(server.submit(LYSOZYME), wait=120)["error"]
    assert error["code"] == "worker_lost"
    assert len(gate.calls()) == before + 3
    (gate.folder / "deadly").unlink()
    assert len(server.results(server.submit(LYSOZYME))) == 1


def test_jobs_outlive_redis_and_repeated_messages_change_nothing(on_redis, redis_server, gate):
    server = on_redis.server()
    assert "No worker" in server.http.get("/readyz").json()["problems"][0]
    on_redis.worker(env=gate.env)
    assert server.http.get("/readyz").status_code == 200
    gate.allow(0)
    running = server.submit(fasta(BATCH))
    gate.await_call(1)
    redis_server.kill()
    accepted = server.submit(LYSOZYME)
    gate.allow()
    until(lambda: server.http.get("/readyz").status_code == 503, "readiness to fail")
    assert server.http.get("/healthz").status_code == 200

    redis_server.start()
    with create_celery(WorkerSettings(broker_url=redis_server.url)) as celery:
        for _ in range(20):
            celery.send_task(TASK)
    assert ids(server.results(running)) == [protein.id for protein in BATCH]
    assert len(server.results(accepted)) == 1
    assert len(gate.calls()) == len(BATCH) + 1

    gate.allow(len(gate.calls()))
    emptied = server.submit(fasta(random_proteins(4, seed=1)))
    gate.await_call(len(BATCH) + 2)
    with redis.Redis.from_url(redis_server.url) as client:
        client.flushall()
    gate.allow()
    assert len(server.results(emptied)) == 4


def test_two_machines_share_a_job_with_only_redis_and_postgresql(
    on_redis, postgres, gate, tmp_path
):
    on_redis.defaults["database_url"] = postgres.new_database()
    (tmp_path / "bare").mkdir()
    server = on_redis.server(models_dir=tmp_path / "bare", data_dir=tmp_path / "web")
    assert server.http.post("/api/v1/jobs", json={"sequence": LYSOZYME}).status_code == 503
    workers = [on_redis.worker(env=gate.env, data_dir=tmp_path / name) for name in ("one", "two")]
    gate.allow(0)
    job = server.submit(fasta(BATCH))
    gate.await_call(2)
    assert all("chunk started" in worker.output() for worker in workers)

    # The frozen worker's lease lapses, the other does its chunk, and its own results come too late.
    workers[0].send(signal.SIGSTOP)
    gate.allow()
    results = server.results(job)
    assert ids(results) == [protein.id for protein in BATCH]
    workers[0].send(signal.SIGCONT)
    workers[0].expect("chunk dropped")
    assert server.results(job) == results

    postgres.stop(signal.SIGINT)
    try:
        away = server.http.post("/api/v1/jobs", json={"sequence": LYSOZYME})
        assert (away.status_code, away.json()["error"]["code"]) == (503, "store_unavailable")
    finally:
        postgres.start()
    assert len(server.results(server.submit(LYSOZYME))) == 1
    assert not list(tmp_path.rglob("*.sqlite"))


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="limits another process, as Linux can")
@pytest.mark.parametrize("mode", ["embedded", "redis"])
def test_a_full_disk_refuses_new_jobs_and_loses_no_accepted_one(mode, request, launcher, gate):
    """A limit on file size makes every further write to the store fail, as on a full disk."""
    launcher.defaults |= {"lease_seconds": 4} | CHUNKED
    processes = []
    if mode == "redis":
        processes.append(request.getfixturevalue("on_redis").worker(env=gate.env))
    server = launcher.server(env=gate.env)
    gate.allow(2)
    job = server.submit(fasta(BATCH))
    _, child = gate.await_call(3)

    def limit(size):
        for pid in {server.popen.pid, child, *(process.popen.pid for process in processes)}:
            with suppress(ProcessLookupError):
                resource.prlimit(pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    limit(Path(launcher.defaults["data_dir"], "jobs.sqlite-wal").stat().st_size // 2)
    refused = server.http.post("/api/v1/jobs", json={"sequence": LYSOZYME})
    assert (refused.status_code, refused.json()["error"]["code"]) == (503, "disk_full")
    assert refused.headers["Retry-After"]
    gate.allow()
    (processes or [server])[0].expect("store unavailable|chunk dropped|attempt failed")
    assert server.status(job)["status"] == "running"
    limit(resource.RLIM_INFINITY)
    assert ids(server.results(job)) == [protein.id for protein in BATCH]
