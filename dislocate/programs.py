"""The one place that finds and runs external programs."""

import os
import shutil
import signal
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path
from threading import Event

from platformdirs import user_cache_path

from dislocate.errors import Stopped, ToolError, UnavailableError

_POLL_SECONDS = 0.1
_PACKAGES = {"mmseqs": "mmseqs2"} | dict.fromkeys(
    ("psiblast", "makeblastdb", "blastdbcmd"), "ncbi-blast+"
)
# The guard leads the program's process group and reads a pipe that only this process holds open.
# However this process ends, SIGKILL included, the pipe closes and the guard kills the group.
_GUARD = ("/bin/sh", "-c", "read _; kill -KILL 0")


def find(name: str) -> str | None:
    """A program on PATH, among PostgreSQL's, or unpacked by `scripts/install-programs.sh`."""
    folders = [
        *os.get_exec_path(),
        *sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True),
        user_cache_path("dislocate") / "programs" / "bin",
    ]
    path = shutil.which(name, path=os.pathsep.join(map(str, folders)))
    return path and str(Path(path).absolute())


def absent(*names: str) -> str | None:
    """A message for the first of the programs that is not installed, or None."""
    for name in names:
        if not find(name):
            how = f": run `make setup`, or install {_PACKAGES[name]}" if name in _PACKAGES else ""
            return f"The program {name} is not installed{how}."
    return None


def execute(
    command: Sequence[str | Path | float],
    *,
    folder: Path | None = None,
    timeout: float | None = None,
    stop: Event | None = None,
) -> str:
    """Run a program in `folder` and return its standard output. Nothing that it starts outlives it.

    Raises `UnavailableError` when it is missing, `ToolError` when it fails or takes more than
    `timeout` seconds, and `Stopped` once `stop` is set.
    """
    name, *arguments = map(str, command)
    path = find(name)
    if not path:
        raise UnavailableError("unavailable", str(absent(name)))
    try:
        with (
            subprocess.Popen(_GUARD, stdin=subprocess.PIPE, process_group=0) as guard,
            subprocess.Popen(
                [path, *arguments],
                cwd=folder,
                # NCBI's builds otherwise report each search to NCBI.
                env=os.environ | {"BLAST_USAGE_REPORT": "false"},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                text=True,
                errors="replace",
                process_group=guard.pid,
            ) as process,
        ):
            try:
                output, complaint = _wait(name, process, timeout, stop or Event())
            finally:
                os.killpg(guard.pid, signal.SIGKILL)
    except OSError as error:
        raise ToolError("tool_failed", f"{name} could not be run: {error}") from error
    if status := process.returncode:
        how = f"was killed by signal {-status}" if status < 0 else f"failed with status {status}"
        last_words = " ".join((complaint.strip() or output).split())[-400:]
        raise ToolError("tool_failed", f"{name} {how}: {last_words}".removesuffix(": "))
    return output


def _wait(
    name: str, process: subprocess.Popen[str], timeout: float | None, stop: Event
) -> tuple[str, str]:
    started = time.monotonic()
    while not stop.is_set():
        try:
            return process.communicate(timeout=_POLL_SECONDS)
        except subprocess.TimeoutExpired:
            if timeout and time.monotonic() - started > timeout:
                raise ToolError(
                    "tool_timeout", f"{name} did not finish within {timeout:g} seconds."
                ) from None
    raise Stopped()
