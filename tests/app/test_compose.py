"""The compose file's own commands, environment and health checks, as local processes."""

import os
import subprocess
import sys
from pathlib import Path

import httpx
import yaml

from dislocate.programs import find
from tests.fixtures.services import ROOT, Process, free_port, until
from tests.fixtures.stores import LYSOZYME


def test_the_services_together_run_a_job(launcher, tmp_path):
    web_port, redis_port = str(free_port()), str(free_port())
    text = (ROOT / "docker-compose.yml").read_text()
    assert "ports" not in yaml.safe_load(text)["services"]["redis"]
    for inside, here in {
        "0.0.0.0": "127.0.0.1",
        "8000": web_port,
        "redis:6379": f"127.0.0.1:{redis_port}",
        "[redis-server,": f"[{find('redis-server')}, --bind, 127.0.0.1, --port, '{redis_port}',",
        "redis-cli,": f"{find('redis-cli')}, -p, '{redis_port}',",
        "/tmp/": f"{tmp_path}/",
    }.items():
        assert inside in text
        text = text.replace(inside, here)
    services = yaml.safe_load(text)["services"]
    image = os.environ | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "DISLOCATE_DATA_DIR": str(tmp_path / "data"),
    }

    def healthy(name):
        kind, *check = services[name]["healthcheck"]["test"]
        run = subprocess.run(check, shell=kind == "CMD-SHELL", env=image, capture_output=True)
        return run.returncode == 0

    processes = {}
    for name in "redis", "web", "worker":
        assert not healthy(name)
        env = image | services[name].get("environment", {})
        process = Process(services[name]["command"], tmp_path / name, env=env, cwd=tmp_path)
        launcher.stack.callback(process.kill)
        processes[name] = process.start()
    for name in processes:
        until(lambda name=name: healthy(name), f"{name} to be healthy")

    with httpx.Client(
        base_url=f"http://127.0.0.1:{web_port}", timeout=150, trust_env=False
    ) as http:
        location = http.post("/api/v1/jobs", json={"sequence": LYSOZYME}).headers["Location"]
        assert http.get(f"{location}?wait=120").json()["status"] == "done"
    assert [processes[name].stop() for name in ("web", "worker", "redis")] == [0, 0, 0]
