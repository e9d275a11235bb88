"""A cache of small values in the user's own folder."""

import os
import tempfile
from contextlib import suppress
from pathlib import Path


class DiskCache:
    """One file a key, readable only by its owner, and safe to share between processes.

    A cache that cannot be read or written costs time, never the result.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def get(self, key: str) -> bytes | None:
        try:
            return self._path(key).read_bytes()
        except OSError:
            return None

    def put(self, key: str, value: bytes) -> None:
        path = self._path(key)
        with suppress(OSError):
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            path.parent.mkdir(mode=0o700, exist_ok=True)
            descriptor, draft = tempfile.mkstemp(dir=path.parent)
            try:
                with os.fdopen(descriptor, "wb") as file:
                    file.write(value)
                Path(draft).replace(path)
            finally:
                Path(draft).unlink(missing_ok=True)

    def _path(self, key: str) -> Path:
        return self.folder / key[:2] / key
