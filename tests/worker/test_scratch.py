import subprocess
import sys
import tempfile

from worker.scratch import Scratch, clear_abandoned

DIES = """
import os, pathlib, sys, tempfile
from worker.scratch import Scratch
print(Scratch(pathlib.Path(sys.argv[1])).name, flush=True)
tempfile.mkstemp()
os._exit(1)
"""


def test_only_a_dead_process_loses_its_temporary_files(tmp_path):
    dead = subprocess.run([sys.executable, "-c", DIES, tmp_path], capture_output=True, text=True)
    assert len(list(tmp_path.glob("*/tmp*"))) == 1
    scratch = Scratch(tmp_path)
    try:
        kept = tempfile.mkdtemp()
        assert clear_abandoned(tmp_path) == [dead.stdout.strip()]
        assert list(map(str, tmp_path.glob("*/*"))) == [kept]
    finally:
        scratch.close()
    assert not list(tmp_path.iterdir())
