import re
import socket
from types import SimpleNamespace

import pytest
from fastapi.testclient import TestClient
from prometheus_client.parser import text_string_to_metric_families

from app.main import create_app
from app.server import serve
from app.settings import ServerSettings
from dislocate.errors import DislocateError
from tests.fixtures.stores import LYSOZYME
from worker.main import run_worker


def client_of(**settings):
    return TestClient(create_app(ServerSettings(warm_up=False, **settings)))


def test_readiness_names_missing_models(tmp_path, profile_database):
    with client_of(data_dir=tmp_path, cache_dir=tmp_path / "empty") as client:
        assert client.get("/healthz").status_code == 200
        assert client.get("/readyz").status_code == 503
        assert "dislocate setup" in client.get("/readyz").text
        assert client.post("/api/v1/jobs", json={"sequence": LYSOZYME}).status_code == 503
    with client_of(data_dir=tmp_path, required_methods="esm, dislocate") as client:
        (problem,) = client.get("/readyz").json()["problems"]
        assert problem.startswith("Method esm is unavailable")
        methods = {method["name"]: method for method in client.get("/api/v1/methods").json()}
        assert (methods["dislocate"]["default"], methods["esm"]["available"]) == (True, False)


def test_a_job_whose_results_would_fill_the_disk_is_refused(
    tmp_path, profile_database, monkeypatch
):
    disk = SimpleNamespace(total=10_000_000, free=1_100_000)
    monkeypatch.setattr("shutil.disk_usage", lambda path: disk)
    with client_of(data_dir=tmp_path) as client:
        refused = client.post("/api/v1/jobs", content=LYSOZYME * 100)
        assert (refused.status_code, refused.json()["error"]["code"]) == (503, "disk_full")
        assert client.post("/api/v1/jobs", content=LYSOZYME).status_code == 202
        assert client.get("/readyz").status_code == 200
        disk.free = 900_000
        assert "too full" in client.get("/readyz").json()["problems"][0]


def test_metrics_count_jobs_and_hold_no_id(live_server):
    job = live_server.submit(LYSOZYME)
    live_server.results(job)
    text = live_server.http.get("/metrics").text
    samples = {
        (sample.name, *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
    }
    assert samples["dislocate_workers",] == samples["dislocate_method_workers", "dislocate"] == 1
    assert samples["dislocate_jobs", "done"] >= 1
    assert samples["dislocate_http_requests_total", "GET", "/api/v1/jobs/{id}", "200"] >= 1
    assert job not in text


def test_a_path_prefix_works_whether_or_not_the_proxy_strips_it(tmp_path, profile_database):
    with client_of(data_dir=tmp_path, root_path="tools/ss/") as client:
        for passed in "", "/tools/ss":
            location = client.post(f"{passed}/api/v1/jobs", content=LYSOZYME).headers["Location"]
            assert location.startswith("/tools/ss/api/v1/jobs/")
            assert client.get(f"{location}?wait=120").json()["status"] == "done"
            assert client.get(f"{passed}/api/v1/jobs/none").json()["error"]["code"] == "unknown_job"
            assert client.get(f"{passed}/openapi.json").json()["servers"] == [{"url": "/tools/ss"}]
            links = re.findall(r'(?:href|src)="(/[^"]*)"', client.get(f"{passed}/").text)
            assert len(links) > 2
            for link in links:
                assert link.startswith("/tools/ss/")
                assert client.get(passed + link.removeprefix("/tools/ss")).status_code == 200


def test_a_wrong_start_is_told_the_cause(monkeypatch, tmp_path):
    monkeypatch.setattr("app.server.configure_logging", lambda settings: None)
    with pytest.raises(DislocateError, match="set DISLOCATE_BROKER_URL"):
        run_worker()
    with (
        socket.create_server(("127.0.0.1", 0)) as taken,
        pytest.raises(DislocateError, match="already in use"),
    ):
        serve(*taken.getsockname())
    for name in "broker_url", "database_url":
        with pytest.raises(DislocateError, match=f"{name.upper()} must look like"):
            create_app(ServerSettings(data_dir=tmp_path, **{name: "localhost"}))
