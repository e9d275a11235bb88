"""Where results go. A file is replaced only by a complete one."""

import os
import shutil
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from dislocate.errors import InputError
from dislocate.outputs import Format
from dislocate.outputs.delivery import Export


@dataclass(frozen=True)
class Destination:
    kind: Literal["standard output", "device", "file", "zip", "folder"]
    path: Path = Path()

    @property
    def journal(self) -> Path | None:
        """Where finished results wait until the output is complete."""
        if self.kind == "folder":
            return self.path / "dislocate.partial"
        if self.kind in ("file", "zip"):
            return self.path.with_name(f"{self.path.name}.partial")
        return None

    @property
    def is_terminal(self) -> bool:
        return self.kind == "standard output" and sys.stdout.isatty()

    def write(self, export: Export) -> None:
        if self.kind == "standard output":
            for piece in export.text():
                print(piece, end="", flush=True)
        elif self.kind == "device":
            with self.path.open("a", encoding="utf-8", buffering=1) as device:
                device.writelines(export.text())
        elif self.kind == "folder":
            for name, text in export.files():
                _replace(self.path / name, [text.encode()])
        elif self.kind == "zip":
            _replace(self.path, export.zipped())
        else:
            _replace(self.path, (piece.encode() for piece in export.text()))


def destination(output: str | None, source: str, format: Format, *, several: bool) -> Destination:
    """Choose before anything is predicted, so that a wrong call costs nothing."""
    needs_folder = several and not format.several
    path = Path(output or "-")
    if output in (None, "-", "/dev/stdout"):
        target = Destination("standard output")
    elif path.is_dir() or str(output).endswith(os.sep):
        target = Destination("folder", path)
    elif path.exists() and not path.is_file():
        target = Destination("device", path)
    elif path.suffix.lower() == ".zip":
        target = Destination("zip", path.resolve())
    elif needs_folder and not path.exists():
        target = Destination("folder", path)
    else:
        target = Destination("file", path.resolve())
    if needs_folder and target.kind not in ("folder", "zip"):
        raise InputError(
            "several_records",
            f"The {format.name} format needs a file for each protein. "
            "Name a folder or a .zip file with --output.",
        )
    if target.kind in ("file", "zip") and path.exists():
        read_from = os.fstat(sys.stdin.fileno()) if source == "-" else Path(source).stat()
        if os.path.samestat(path.stat(), read_from):
            raise InputError("bad_option", f"--output names the input file, {path}.")
    return target


def _replace(path: Path, content: Iterable[bytes]) -> None:
    draft = path.with_name(f".{path.name}.draft")
    try:
        with draft.open("wb") as file:
            if path.exists():
                shutil.copymode(path, draft)
            file.writelines(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
