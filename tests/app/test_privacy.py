import json
import logging
import os
import shutil

from tests.fixtures.services import ROOT, until
from tests.fixtures.stores import LYSOZYME
from worker.logs import Formatter

TEXT = f">unpublished\n{LYSOZYME}\n"


def stored(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())


def test_reuse_is_by_client_options_and_models_and_goes_with_the_job(launcher, tmp_path, cache_dir):
    """A psiblast that fails shows whether an answer was computed or reused."""
    programs, models = tmp_path / "programs", tmp_path / "models"
    programs.mkdir()
    shutil.copytree(ROOT / "models" / "dislocate", models / "dislocate")
    cached_before = set(cache_dir.rglob("*"))
    path = f"{programs}:{os.environ['PATH']}"
    server = launcher.server(env={"PATH": path}, models_dir=models, log_level="DEBUG")
    jobs = [server.submit(TEXT)]
    (original,) = server.results(jobs[0])
    (programs / "psiblast").symlink_to(shutil.which("false"))

    jobs.append(server.submit(f">renamed\n{LYSOZYME.lower()}"))
    assert server.results(jobs[-1]) == [original | {"id": "renamed"}]
    # Other options need a new prediction, but not a new profile.
    jobs.append(server.submit(TEXT, unbonded=[6]))
    assert server.results(jobs[-1])[0]["known"]["unbonded"] == [6]

    stranger = {"X-Forwarded-For": "a stranger"}
    jobs.append(server.http.post("/api/v1/jobs", content=TEXT, headers=stranger).json()["id"])
    assert server.status(jobs[-1], wait=120)["error"]["code"] == "tool_failed"
    log = server.output()

    assert server.stop() == 0
    (models / "dislocate" / "retrained.json").write_text("{}")
    server.start()
    jobs.append(server.submit(TEXT))
    assert server.results(jobs[-1])[0]["versions"] != original["versions"]

    data = launcher.defaults["data_dir"]
    assert b"unpublished" in stored(data)
    for job in jobs:
        server.http.delete(f"/api/v1/jobs/{job}").raise_for_status()
    assert not any(trace.encode() in stored(data) for trace in ("unpublished", "renamed", *jobs))
    assert set(cache_dir.rglob("*")) == cached_before
    assert server.status(server.submit(TEXT), wait=120)["status"] == "failed"

    events = [json.loads(line) for line in log.splitlines() if line.startswith("{")]
    assert {"request", "job accepted", "chunk done", "job failed"} <= {e["event"] for e in events}
    assert not any(secret in log for secret in (LYSOZYME[:12], "unpublished", *jobs))


def test_a_job_is_erased_when_it_expires(launcher):
    server = launcher.server(keep_days=3 / 86_400)
    job, data = server.submit(TEXT), launcher.defaults["data_dir"]
    assert server.status(job, wait=120)["status"] == "done"
    assert b"unpublished" in stored(data)
    until(lambda: b"unpublished" not in stored(data), "the job to be erased")
    assert server.http.get(f"/api/v1/jobs/{job}").status_code == 404


def test_an_exception_is_logged_without_its_message():
    try:
        int(LYSOZYME)
    except ValueError as error:
        record = logging.makeLogRecord({"msg": "failed", "exc_info": (ValueError, error, None)})
    for as_json in True, False:
        line = Formatter(as_json).format(record)
        assert "ValueError" in line
        assert "test_privacy.py" in line
        assert LYSOZYME[:12] not in line


def test_every_response_has_the_strict_headers(live_server):
    for path in "/", "/docs", "/static/base.css", "/missing", "/api/v1/jobs/none":
        headers = live_server.http.get(path).headers
        policy = headers["Content-Security-Policy"]
        assert policy.startswith("default-src 'none'; script-src 'self';")
        assert "unsafe" not in policy
        assert headers["Referrer-Policy"] == "no-referrer"
    assert headers["Cache-Control"] == "no-store"
    assert live_server.url.startswith("http://127.0.0.1:")
