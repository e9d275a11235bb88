"""The four ways in which a user gets a result. Each call returns once the answer is in hand."""

import os
import subprocess
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import Any

import dislocate
from dislocate.result import Refusal, Result
from dislocate.settings import Settings
from training.data import Record

# The tests' own way of starting servers, which has no type annotations.
services: Any = import_module("tests.fixtures.services")

INTERFACES = ("python", "command", "rest", "page")

# A child's peak memory counts its parent's, so the command is started by a small parent.
_WATCHER = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


def fasta(records: Sequence[Record]) -> str:
    return "".join(f">{record.id}\n{record.sequence}\n" for record in records)


class Interfaces:
    """Nothing is reused between calls, except that Python and the server keep their models."""

    def __init__(self, folder: Path, stack: ExitStack) -> None:
        self.launcher = services.Launcher(folder, stack, {"reuse": False})
        self.results: list[Result | Refusal] = []
        """Of the last call of `python`."""
        self.peak_bytes = 0
        """Of the last call of `command`: the largest of its processes, mapped files included."""

    @cached_property
    def server(self) -> Any:
        return self.launcher.server(threads=Settings().threads)

    def python(self, text: str, methods: Sequence[str]) -> None:
        settings = Settings(reuse=False)
        self.results = list(dislocate.predict_many(text, methods=methods, settings=settings))

    def command(self, text: str, methods: Sequence[str]) -> None:
        program = Path(sys.executable).with_name("dislocate")
        words = [str(program), "predict", "-", "--format", "jsonl"]
        done = subprocess.run(
            [sys.executable, "-c", _WATCHER, *words, *(f"--method={name}" for name in methods)],
            input=text.encode(),
            capture_output=True,
            check=True,
            env=os.environ | {"DISLOCATE_REUSE": "false"},
        )
        self.peak_bytes = int(done.stdout) * (1 if sys.platform == "darwin" else 1024)

    def rest(self, text: str, methods: Sequence[str]) -> None:
        job = self.server.submit(text, methods=methods)
        self._await(job)
        self.server.results(job)

    def page(self, text: str, methods: Sequence[str]) -> None:
        """From posting the form to holding the result page's HTML."""
        posted = self.server.http.post("/jobs", data={"sequence": text, "methods": list(methods)})
        address = posted.headers["location"]
        self._await(address.rpartition("/")[2])
        self.server.http.get(address, follow_redirects=True).raise_for_status()

    def _await(self, job: str) -> None:
        while (status := self.server.status(job, wait=60)["status"]) != "done":
            if status not in ("queued", "running"):
                raise RuntimeError(f"The job is {status}.")
