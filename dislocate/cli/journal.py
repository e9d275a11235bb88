"""Keeps each result as soon as it exists, so that an interrupted run can be resumed.

The first line holds everything besides the input that decides a result. Each further line holds a
digest of one input record, a tab, and that record's result.
"""

import fcntl
import hashlib
import json
from collections.abc import Callable, Generator, Iterable, Iterator
from itertools import tee
from pathlib import Path
from types import TracebackType
from typing import Any, Self

import typer
from pydantic import TypeAdapter, ValidationError

from dislocate.cli.failures import say
from dislocate.errors import InputError
from dislocate.protein import Protein
from dislocate.result import Refusal, Result

Predict = Callable[[Iterable[Protein | Refusal]], Iterator[Result | Refusal]]

_FORMAT = {"dislocate journal": 1}
_ANSWER: TypeAdapter[Result | Refusal] = TypeAdapter(Result | Refusal)


class Journal:
    def __init__(self, path: Path, conditions: dict[str, Any], *, resume: bool) -> None:
        self._path = path
        self._conditions = _FORMAT | conditions
        self._resume = resume
        self._kept = 0
        self._is_ours = False
        """Whether the file is known to belong to this input and these options."""

    def __enter__(self) -> Self:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        self._file = self._path.open("a+b")
        try:
            self._open()
        except BaseException:
            self._file.close()
            raise
        return self

    def _open(self) -> None:
        try:
            fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError("busy", f"Another run is writing {self._path}.") from None
        except OSError:
            pass  # Some network file systems have no locks.
        self._file.seek(0)
        first = self._file.readline()
        earlier = _parsed(first)
        if first and not _FORMAT.items() <= earlier.items():
            raise InputError("cannot_resume", f"{self._path} is in the way: move or delete it.")
        if not self._file.peek(1):
            self._file.truncate(0)
            self._append(json.dumps(self._conditions))
            self._is_ours = True
        elif not self._resume:
            raise InputError(
                "unfinished",
                f"{self._path} holds the results of an interrupted run. Add --resume to continue "
                "it, or delete that file to start again.",
            )
        elif changed := [
            name
            for name in self._conditions | earlier
            if self._conditions.get(name) != earlier.get(name)
        ]:
            raise self._mismatch(f"it had another {changed[0]} ({earlier.get(changed[0])})")
        self._start = self._file.tell()

    def __exit__(
        self, kind: type[BaseException] | None, error: object, trace: TracebackType | None
    ) -> None:
        with self._file:
            empty = self._path.stat().st_size == self._start
            # A run that refuses every record may drop its own results, but no earlier ones.
            refused = kind is typer.Exit and not self._kept
            if self._is_ours and (kind is None or empty or refused):
                self._path.unlink()
            elif self._is_ours:
                say(f"Results so far are in {self._path}. Add --resume to continue.")

    def results(
        self, records: Iterator[Protein | Refusal], predict: Predict
    ) -> Generator[Result | Refusal, None, None]:
        """The kept results, and then those of the remaining records."""
        # Everything is checked first, so that a mismatch is found before any output is written.
        self._kept = self._check(records)
        self._is_ours = True
        self._file.seek(self._start)
        for _ in range(self._kept):
            yield _ANSWER.validate_json(self._file.readline().partition(b"\t")[2])
        self._file.truncate(self._file.tell())
        waiting, ahead = tee(records)
        for result in predict(ahead):
            self._append(f"{_digest(next(waiting))}\t{result.model_dump_json()}")
            yield result

    def _check(self, records: Iterator[Protein | Refusal]) -> int:
        """Count the lines before the first torn one, taking their records from the input."""
        kept = 0
        for line in self._file:
            digest, _, answer = line.partition(b"\t")
            try:
                _ANSWER.validate_json(answer if line.endswith(b"\n") else b"")
            except ValidationError:
                break
            kept += 1
            record = next(records, None)
            if record is None or _digest(record).encode() != digest:
                raise self._mismatch(f"its input had another record {kept:,}")
        if kept:
            say(f"Resuming after record {kept:,}.")
        return kept

    def _append(self, line: str) -> None:
        self._file.write(f"{line}\n".encode())
        self._file.flush()

    def _mismatch(self, cause: str) -> InputError:
        return InputError(
            "cannot_resume",
            f"The interrupted run cannot be resumed: {cause}. Repeat its command, or delete "
            f"{self._path} to start again.",
        )


def _parsed(line: bytes) -> dict[str, Any]:
    try:
        return dict(json.loads(line))
    except (ValueError, TypeError):
        return {}


def _digest(record: Protein | Refusal) -> str:
    return hashlib.sha256(record.model_dump_json().encode()).hexdigest()[:32]
