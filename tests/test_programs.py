import fcntl
import signal
import subprocess
import sys
import threading
import time

import pytest

from dislocate import programs
from dislocate.errors import Stopped, ToolError, UnavailableError

# A program whose child holds a lock for as long as it lives.
HOLDER = """
import fcntl, os, pathlib, time
if os.fork() == 0:
    lock = open("lock", "w")
    fcntl.flock(lock, fcntl.LOCK_EX)
    pathlib.Path("held").touch()
time.sleep(120)
"""


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def released(folder):
    with (folder / "lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
    return True


def test_output_is_returned_and_arguments_stay_text(tmp_path):
    assert programs.execute(["echo", "$(id); *", 3], folder=tmp_path) == "$(id); * 3\n"


def test_a_warning_is_no_failure():
    assert programs.execute(["sh", "-c", "echo warning >&2; echo fine"]) == "fine\n"


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("echo broken >&2; exit 3", "sh failed with status 3: broken"),
        ("kill -KILL $$", "sh was killed by signal 9"),
    ],
)
def test_a_failure_names_its_cause(script, message):
    with pytest.raises(ToolError) as caught:
        programs.execute(["sh", "-c", script])
    assert caught.value.message == message


def test_a_missing_program_names_its_package(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(programs, "user_cache_path", lambda name: tmp_path)
    with pytest.raises(UnavailableError, match="ncbi-blast"):
        programs.execute(["psiblast"])


def test_a_program_unpacked_for_the_user_is_found(monkeypatch, tmp_path):
    launcher = tmp_path / "programs" / "bin" / "unpacked"
    launcher.parent.mkdir(parents=True)
    launcher.touch(0o755)
    monkeypatch.setattr(programs, "user_cache_path", lambda name: tmp_path)
    assert programs.find("unpacked") == str(launcher)


def test_a_slow_program_times_out():
    with pytest.raises(ToolError, match=r"within 0\.2 seconds") as caught:
        programs.execute(["sleep", 120], timeout=0.2)
    assert caught.value.code == "tool_timeout"


def test_stopping_kills_the_whole_group(tmp_path):
    stop = threading.Event()
    threading.Thread(target=lambda: (eventually((tmp_path / "held").exists), stop.set())).start()
    with pytest.raises(Stopped):
        programs.execute([sys.executable, "-c", HOLDER], folder=tmp_path, stop=stop)
    eventually(lambda: released(tmp_path))


def test_nothing_outlives_a_killed_caller(tmp_path):
    caller = "import sys, dislocate.programs as p; p.execute([sys.executable, '-c', sys.argv[1]])"
    with subprocess.Popen([sys.executable, "-c", caller, HOLDER], cwd=tmp_path) as process:
        eventually((tmp_path / "held").exists)
        assert not released(tmp_path)
        process.send_signal(signal.SIGKILL)
    eventually(lambda: released(tmp_path))
