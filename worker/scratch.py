"""A folder for each process's temporary files, cleared even if the process is killed.

External programs are handed sequences as files. The owner of a folder holds a lock on it, which
the kernel drops when it dies, so a free lock also tells at once that its claims are void.
"""

import errno
import fcntl
import os
import secrets
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

DISK_FULL = {errno.ENOSPC, errno.EDQUOT, errno.EFBIG}


class Scratch:
    """While it is open, `tempfile` uses it."""

    def __init__(self, root: Path) -> None:
        self.name = secrets.token_hex(8)
        self._folder = root.absolute() / self.name
        with _exclusive(root):
            self._folder.mkdir()
            self._lock = os.open(self._folder, os.O_RDONLY)
            fcntl.flock(self._lock, fcntl.LOCK_EX)
        self._previous, tempfile.tempdir = tempfile.tempdir, str(self._folder)

    def close(self) -> None:
        tempfile.tempdir = self._previous
        shutil.rmtree(self._folder, ignore_errors=True)
        os.close(self._lock)


def clear_abandoned(root: Path) -> list[str]:
    """Remove the folders of dead processes, and return their names."""
    names = []
    with _exclusive(root):
        for folder in root.iterdir():
            with suppress(BlockingIOError, FileNotFoundError), _locked(folder, fcntl.LOCK_NB):
                shutil.rmtree(folder, ignore_errors=True)
                names.append(folder.name)
    return names


@contextmanager
def _exclusive(root: Path) -> Iterator[None]:
    """Keeps a folder from being taken for abandoned between its creation and its locking."""
    root.mkdir(mode=0o700, parents=True, exist_ok=True)
    with _locked(root):
        yield


@contextmanager
def _locked(folder: Path, flags: int = 0) -> Iterator[None]:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | flags)
        yield
    finally:
        os.close(descriptor)
