"""Whether a client may add a job now."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock, Semaphore

from app.errors import Busy
from app.settings import ServerSettings
from worker.store.jobs import Backlog

SMALL_BODY_BYTES = 128 * 1024
"""A body of this size is never held up, so that uploads cannot shut out a pasted sequence."""


class RateLimit:
    """Allows each client `per_minute` calls at once, and as many a minute from then on."""

    def __init__(self, per_minute: int) -> None:
        self._per_minute = per_minute
        self._debts: dict[str, float] = {}
        """When each client's allowance is whole again, the least recently seen first."""
        self._lock = Lock()

    def spend(self, client: str) -> None:
        now = time.monotonic()
        with self._lock:
            whole = max(self._debts.get(client, now), now) + 60 / self._per_minute
            if (excess := whole - now - 60) > 1e-6:
                cause = f"This server takes {self._per_minute} jobs a minute from one address."
                raise Busy("rate_limited", cause, excess)
            self._debts.pop(client, None)
            self._debts[client] = whole
            while self._debts[oldest := next(iter(self._debts))] < now:
                del self._debts[oldest]


class ReadingLine:
    """Large inputs are read one at a time, which bounds memory, and only a few wait their turn."""

    def __init__(self) -> None:
        self._places = Semaphore(8)
        self._turn = Lock()

    @contextmanager
    def turn(self, source: str | bytes) -> Iterator[None]:
        compressed = isinstance(source, bytes) and source.startswith(b"\x1f\x8b")
        if len(source) <= SMALL_BODY_BYTES and not compressed:
            yield
            return
        if not self._places.acquire(blocking=False):
            raise uploads_busy()
        try:
            with self._turn:
                yield
        finally:
            self._places.release()


def uploads_busy() -> Busy:
    return Busy("busy", "The server is taking other large uploads.", 10)


def check_room(backlog: Backlog, small: bool, settings: ServerSettings) -> None:
    """Small jobs and batches are counted apart, so that neither shuts the other out."""
    seconds = 10 if small else 60
    if backlog.client_jobs >= settings.max_client_jobs:
        cause = (
            f"This address already has {backlog.client_jobs} unfinished jobs, which is the limit."
        )
        raise Busy("too_many_jobs", cause, seconds)
    if backlog.jobs >= settings.max_queued_jobs or backlog.residues >= settings.max_queued_residues:
        raise Busy("queue_full", "The queue is full.", seconds)
